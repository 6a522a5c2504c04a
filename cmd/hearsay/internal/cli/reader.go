package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/command"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/reader"
	"github.com/hearsay/hearsay/internal/mail/checked"
)

// readerOptions name the command through which a language model is asked.
type readerOptions struct {
	line    string
	timeout time.Duration
}

func (o *readerOptions) addFlags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&o.line, "reader", "", usage)
	cmd.Flags().DurationVar(&o.timeout, "reader-timeout", command.DefaultTimeout, "how long the reader may take over one prompt")
}

// command returns nil if the user named none.
func (o readerOptions) command() (*command.Command, error) {
	if o.timeout <= 0 {
		return nil, usageError("--reader-timeout must be above 0")
	}
	if o.line == "" {
		return nil, nil
	}
	c, err := command.New(o.line, o.timeout)
	if err != nil {
		return nil, usageError("--reader: %v", err)
	}
	return c, nil
}

// readByModel returns a mail as a model reads it or, with a warning, as it was. It fails only if it is interrupted.
func (a *app) readByModel(ctx context.Context, model reader.Model, source string, m *checked.Mail) (*checked.Mail, error) {
	read, err := askModel(ctx, model, m)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		a.warn("%s: the parser's reading of %s stands: %v", source, m.ID, err)
		return m, nil
	}
	return read, nil
}

func askModel(ctx context.Context, model reader.Model, m *checked.Mail) (*checked.Mail, error) {
	question, err := reader.NewQuestion(m.Message)
	if err != nil {
		return nil, err
	}
	answer, err := question.Ask(ctx, model)
	if err != nil {
		return nil, err
	}
	return checked.WithReading(m.Message, answer)
}
