// Package cli is hearsay's commands, one in each file.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitMatched = 3
)

// An exitError ends the program with a status. Its message, if it has one, is for the user.
type exitError struct {
	status  int
	message string
}

func (e *exitError) Error() string { return e.message }

func usageError(format string, args ...any) error {
	return &exitError{exitUsage, fmt.Sprintf(format, args...)}
}

// errReported ends a command whose problems have been written out already.
var errReported = &exitError{status: exitFailed}

// An app is what every command works with.
type app struct {
	in       io.Reader
	out, log *render.Terminal
	stdout   watchedWriter // what out writes to
	db       string
	queue    string // its URL, which may hold a password

	notedOutdated bool
}

func (a *app) warn(format string, args ...any) {
	a.log.Printf("hearsay: %s\n", render.SafeLines(a.hints().Complete(password.ReplaceAllString(fmt.Sprintf(format, args...), "$1$2"))))
}

func (a *app) writeJSON(v any) error {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	if err := e.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(a.out, render.SafeJSON(text.String()))
	return err
}

func (a *app) dbFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.db, "db", cmp.Or(os.Getenv("HEARSAY_DB"), "hearsay.duckdb"), "the warehouse `file`; $HEARSAY_DB sets the default")
}

// Main runs the command line and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	tuneCollector()
	a := &app{in: os.Stdin, out: render.NewTerminal(os.Stdout), log: render.NewTerminal(os.Stderr)}
	a.stdout.Writer, a.out.Writer = a.out.Writer, &a.stdout
	root, started := a.root(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := root.ExecuteContextC(ctx)
	var exit *exitError
	switch lost := a.stdout.err; {
	case lost != nil:
		if err != nil && !errors.Is(err, lost) && err.Error() != "" {
			a.warn("%v", err)
		}
		exit = &exitError{exitFailed, lost.Error()}
	case err == nil:
		return exitDone
	case errors.As(err, &exit):
	case !started:
		exit = &exitError{exitUsage, err.Error()}
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		exit = &exitError{exitFailed, "interrupted"}
	default:
		exit = &exitError{exitFailed, err.Error()}
	}
	if exit.status == exitUsage {
		exit.message = strings.Join(strings.Fields(exit.message), " ") + fmt.Sprintf("; see '%s --help'", cmd.CommandPath())
	}
	if exit.message != "" {
		a.warn("%s", exit.message)
	}
	return exit.status
}

// password finds one in a misplaced URL, which an error may quote.
var password = regexp.MustCompile(`(://[^:/@\s]*):\S*(@)|[?&](?:ssl)?password=[^&\s"]*`)
