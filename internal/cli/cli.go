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
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/internal/render"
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
	db       string
	queue    string // its URL, which may hold a password
}

func (a *app) warn(format string, args ...any) {
	a.log.Printf("hearsay: %s\n", render.SafeLines(fmt.Sprintf(format, args...)))
}

func (a *app) writeJSON(v any) error {
	e := json.NewEncoder(a.out)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(v)
}

func (a *app) dbFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.db, "db", cmp.Or(os.Getenv("HEARSAY_DB"), "hearsay.duckdb"), "the warehouse `file`; $HEARSAY_DB sets the default")
}

// tuneCollector trades memory for speed: parsing makes much garbage and keeps little. The user's own settings win.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(400 << 20)
	}
}

// Main runs the command line and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	tuneCollector()
	a := &app{in: os.Stdin, out: render.NewTerminal(os.Stdout), log: render.NewTerminal(os.Stderr)}
	root, started := a.root(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := root.ExecuteContextC(ctx)
	var exit *exitError
	switch {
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
		exit.message = password.ReplaceAllString(exit.message, "$1$2") + fmt.Sprintf("; see '%s --help'", cmd.CommandPath())
	}
	if exit.message != "" {
		a.warn("%s", exit.message)
	}
	return exit.status
}

// password finds one in a misplaced URL, which a usage error quotes.
var password = regexp.MustCompile(`(://[^:/@\s]*):\S*(@)|[?&]password=[^&\s"]*`)

const statuses = "\n\nExit status: 0 done, 1 could not do it, 2 wrong usage"

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "hearsay",
		Short: "Check, store and replay the benchmark claims in PostgreSQL list mail",
		Long: `Hearsay reads the benchmark results in list mail, checks each claimed speedup against the
figures, stores it all in DuckDB, and replays the configuration on live builds.` + statuses + ".",
		Example:       "  hearsay check mail.eml\n  hearsay ingest archive/\n  hearsay claims --verdict overstated",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(a.checkCommand(), a.ingestCommand(), a.sqlCommand(), a.claimsCommand(), a.showCommand(),
		a.planCommand(), a.replayCommand(), a.replaysCommand(), a.buildsCommand(), a.workerCommand(), a.jobsCommand(), a.collectCommand(),
		a.notebookCommand(), a.serveCommand(), a.schemaCommand(), a.exportCommand(), a.reparseCommand())
	return root
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func formatFlag(cmd *cobra.Command, value *string, usage string, allowed ...string) {
	const name = "format"
	*value = allowed[0]
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// checkWords makes sure that a list flag holds only known words.
func checkWords(flag string, given, allowed []string) error {
	for _, word := range given {
		if !slices.Contains(allowed, word) {
			return usageError("--%s: %q is not one of %s", flag, word, strings.Join(allowed, ", "))
		}
	}
	return nil
}

func needs(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usageError("give %s", what)
		}
		return nil
	}
}

func needsOne(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError("give %s, as one argument", what)
		}
		return nil
	}
}
