package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/draft"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/verify"
)

type checkOptions struct {
	format  string
	source  string
	failOn  []string
	explain bool
	draft   bool
	reader  readerOptions
}

type checkedJSON struct {
	render.MailJSON
	Asks []draft.Ask `json:"asks,omitzero"`
}

// asks returns nil unless the mail is a draft.
func (o checkOptions) asks(m *checked.Mail) []draft.Ask {
	if !o.draft {
		return nil
	}
	return draft.Review(m)
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check FILE|REVISION...",
		Short: "Check a mail's claims against its own figures",
		Long: `Check reads mail and says, for each claim of a change in speed, whether the mail's figures bear it
out. It needs no warehouse. A FILE is anything that ingest takes; - is standard input.
With --source, a REVISION stands for that commit's message.
With --fail-on, it fails if any part of the input was not read.` + statuses + ", 3 --fail-on matched.",
		Example: "  hearsay check examples/\n  hearsay check --format json --fail-on overstated,contradicted mail.eml\n  hearsay check --draft draft.txt\n  hearsay check --reader ./ask-model mail.eml\n" +
			"  hearsay check --source ~/postgres HEAD",
		Args: needs("a mail to check, or - for standard input"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), o, args) },
	}
	formatFlag(cmd, &o.format, "how to write the report", "text", "json", "markdown")
	sourceFlag(cmd, &o.source)
	cmd.Flags().StringSliceVar(&o.failOn, "fail-on", nil, "exit with 3 if a claim gets one of these `verdicts`, and with 1 if part of the input was not read")
	cmd.Flags().BoolVar(&o.explain, "explain", false, "show, line by line, how each mail was read")
	cmd.Flags().BoolVar(&o.draft, "draft", false, "for a mail that is not yet sent: list what a reviewer would ask for")
	o.reader.addFlags(cmd, "have a language model read each mail: a `command` that takes a prompt on standard input and prints the answer")
	return cmd
}

func (a *app) check(ctx context.Context, o checkOptions, paths []string) error {
	if err := checkWords("fail-on", o.failOn, checked.Verdicts); err != nil {
		return err
	}
	if o.explain && o.format != "text" {
		return usageError("--explain goes only with --format text")
	}
	if o.explain && o.reader.line != "" {
		return usageError("--explain shows the parser's reading, so it does not go with --reader")
	}
	model, err := o.reader.command()
	if err != nil {
		return err
	}
	report := struct {
		Messages []checkedJSON `json:"messages"`
	}{[]checkedJSON{}}
	var first *checked.Mail
	read, shown, matched, whole := 0, 0, false, true
	commits, unlike, err := commitsNamed(ctx, o.source, paths)
	if err != nil {
		return err
	}
	inputs, unreadable := pipeline.FindAmong(paths, commits)
	err = pipeline.Read(ctx, inputs, pipeline.Options{Stdin: a.in}, func(e pipeline.Event) (err error) {
		if e.Problem != nil {
			a.warn("%v%s", e.Problem, unlike[e.Input.Path])
			whole = false
		}
		m := e.Mail
		if m == nil {
			return nil
		}
		if model != nil {
			if m, err = a.readByModel(ctx, model, e.Input.Path, m); err != nil {
				return err
			}
			whole = whole && m.Reading != ""
		}
		if read++; first == nil {
			first = m
		}
		matched = matched || slices.ContainsFunc(m.Verified.Judgements, func(j verify.Judgement) bool { return slices.Contains(o.failOn, string(j.Verdict)) })
		if o.format == "json" {
			report.Messages = append(report.Messages, checkedJSON{render.NewMailJSON(m), o.asks(m)})
		} else if len(m.Parsed.Results)+len(m.Parsed.Claims) > 0 || o.explain {
			a.writeMail(o, m, shown)
			shown++
		}
		return a.stdout.err
	})
	switch {
	case err != nil || read == 0 && unreadable() > 0:
	case o.format == "json":
		err = a.writeJSON(report)
	case read == 1 && shown == 0:
		a.writeMail(o, first, 0)
	case read > shown:
		a.out.Printf("\n%s of %d had no benchmark results or claims.\n", phrase.Count(read-shown, "mail"), read)
	}
	switch {
	case err != nil:
		return err
	case unreadable() > 0:
		return errReported
	case !whole && len(o.failOn) > 0:
		return errors.New("part of the input was not read, so --fail-on cannot answer for it")
	case matched:
		return &exitError{status: exitMatched}
	}
	return nil
}

// commitsNamed returns the message of each argument that is a revision, and what to add to the error of one that is nothing.
func commitsNamed(ctx context.Context, checkout string, names []string) (map[string]*ingest.Message, map[string]string, error) {
	commits, unlike := map[string]*ingest.Message{}, map[string]string{}
	for _, name := range names {
		// Asking git about each of a shell pattern's files would take longer than reading them.
		if len(names) > 20 && exists(name) {
			continue
		}
		switch change, err := commitNamed(ctx, checkout, name); {
		case errors.As(err, new(*exitError)):
			return nil, nil, err
		case err != nil:
			unlike[name] = "; " + err.Error()
		case change != nil:
			commits[name] = change.Messages()[0]
		}
	}
	return commits, unlike, nil
}

func (a *app) writeMail(o checkOptions, m *checked.Mail, shown int) {
	if shown > 0 {
		a.out.Printf("\n")
	}
	if o.explain {
		a.out.Explanation(m)
	}
	if o.format == "markdown" {
		a.out.MailMarkdown(m)
	} else {
		a.out.Mail(m, -1)
	}
	if o.draft {
		a.out.Asks(m, o.asks(m), o.format == "markdown")
	}
}
