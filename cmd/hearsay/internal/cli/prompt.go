package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/warehouse"
)

const promptHelp = `End a query with a semicolon. \d lists the views, \d NAME describes one, and \q or Ctrl-D quits.`

func historyPath() string {
	dir := os.Getenv("XDG_STATE_HOME")
	if home, err := os.UserHomeDir(); dir == "" && err == nil {
		dir = filepath.Join(home, ".local", "state")
	}
	if dir == "" {
		return os.DevNull
	}
	return filepath.Join(dir, "hearsay", "history")
}

// prompt runs queries as they are typed. The warehouse is open only while one runs.
func (a *app) prompt(ctx context.Context, format string) error {
	if err := a.reading(ctx, func(*warehouse.Warehouse) error { return nil }); err != nil {
		return err
	}
	views, err := warehouse.Views(ctx)
	if err != nil {
		return err
	}
	signal.Reset(syscall.SIGTERM, syscall.SIGHUP) // nothing could stop the wait for a line
	ctx = context.WithoutCancel(ctx)              // Ctrl-C ends a query, not the prompt
	line := liner.NewLiner()
	defer line.Close()
	line.SetCtrlCAborts(true)
	line.SetMultiLineMode(true)
	line.SetWordCompleter(completer(views))
	if past, err := os.Open(historyPath()); err == nil {
		_, _ = line.ReadHistory(past) // history is a convenience
		_ = past.Close()
	}
	a.log.Printf("%s\n", promptHelp)
	for query := ""; ; {
		lead := "hearsay> "
		if query != "" {
			lead = "      -> "
		}
		typed, err := line.Prompt(lead)
		switch query = strings.TrimSpace(query + "\n" + typed); {
		case errors.Is(err, liner.ErrPromptAborted):
			query = ""
		case errors.Is(err, io.EOF), slices.Contains([]string{`\q`, "quit", "exit"}, strings.TrimSuffix(query, ";")):
			return nil
		case err != nil:
			return err
		case strings.HasPrefix(query, `\`) || strings.HasSuffix(query, ";") || query == "help":
			remember(line, query)
			a.answer(ctx, format, query)
			query = ""
		}
	}
}

func (a *app) answer(ctx context.Context, format, query string) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	var err error
	switch words := strings.Fields(strings.TrimSuffix(query, ";")); {
	case len(words) == 0:
	case words[0] == `\d` && len(words) > 1: // a terminal would cut the meanings in a table
		err = a.schema(ctx, words[1:], "text")
	case query[0] == '\\' && !rows.IsDescribe(query) || query == "help":
		a.log.Printf("%s\n", promptHelp)
	default:
		err = a.query(ctx, format, query)
	}
	if errors.Is(err, context.Canceled) {
		a.warn("interrupted")
	} else if err != nil {
		a.warn("%v", err)
	}
}

func remember(line *liner.State, query string) {
	line.AppendHistory(strings.ReplaceAll(query, "\n", " "))
	_ = os.MkdirAll(filepath.Dir(historyPath()), 0o700) // history is a convenience
	if f, err := os.OpenFile(historyPath(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		_, _ = line.WriteHistory(f)
		_ = f.Close()
	}
}

// completer completes the names of views and columns.
func completer(views []warehouse.View) liner.WordCompleter {
	var names, viewNames []string
	for _, v := range views {
		names, viewNames = append(names, v.Name), append(viewNames, v.Name)
		for _, c := range v.Columns {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return func(line string, at int) (head string, completions []string, tail string) {
		before, tail := string([]rune(line)[:at]), string([]rune(line)[at:])
		head = strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz_")
		word := before[len(head):]
		fitting := names
		if lead := strings.ToLower(head); strings.HasSuffix(lead, "from ") || strings.HasSuffix(lead, "join ") || lead == `\d ` {
			fitting = viewNames
		}
		return head, slices.DeleteFunc(slices.Clone(fitting), func(name string) bool { return word == "" || !strings.HasPrefix(name, word) }), tail
	}
}
