package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/follow"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

type followOptions struct {
	since        time.Time
	pause        time.Duration
	list, forget bool
	format       string
}

func (a *app) followCommand() *cobra.Command {
	var o followOptions
	cmd := &cobra.Command{
		Use:   "follow [SOURCE...]",
		Short: "Load a list, a mailbox or a repository, and keep it up to date",
		Long: `Follow loads a source and remembers it. With no SOURCE it brings all of them up to date, and without
a terminal it then writes only what failed. After an interruption the same command finishes the job.

A SOURCE is a list on www.postgresql.org, such as pgsql-hackers; a list's address on any pgarchives
site, which ends in /list/NAME/; a public-inbox clone, a Maildir, an mbox or a folder of mail; or a git
repository, for its commit messages. Clones are only read: pull them yourself.

A list needs the login that the archive publishes for scripts, in views.py of
github.com/postgres/pgarchives. Give it once, in HEARSAY_USER and HEARSAY_PASSWORD or in the address.
It is kept for that site in hearsay/logins.json in your configuration folder, not in the warehouse.

Exit status: 0 done, 1 a source or a month failed (the others are still loaded), 2 wrong usage.`,
		Example: "  hearsay follow pgsql-hackers --since 2024\n  hearsay follow ~/postgres\n  hearsay follow\n  hearsay follow --list\n  hearsay follow --forget pgsql-hackers",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch err := o.check(cmd, args); {
			case err != nil:
				return err
			case o.list:
				return a.listFollowed(cmd.Context(), o.format)
			case o.forget:
				return a.unfollow(cmd.Context(), args)
			}
			return a.follow(cmd.Context(), args, o)
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().Var(date{&o.since, period.Start}, "since", "start at this `date`, or for a list at its month: "+period.Forms)
	cmd.Flags().DurationVar(&o.pause, "pause", 2*time.Second, "the `time` to wait between requests to a site")
	cmd.Flags().BoolVar(&o.list, "list", false, "list the sources that are followed")
	cmd.Flags().BoolVar(&o.forget, "forget", false, "stop following the sources, and keep their mail")
	formatFlag(cmd, &o.format, "how to write --list", "table", "csv", "json", "markdown")
	return cmd
}

func (o followOptions) check(cmd *cobra.Command, sources []string) error {
	switch {
	case o.list && (o.forget || len(sources) > 0):
		return usageError("--list takes no source, and no --forget")
	case o.forget && len(sources) == 0:
		return usageError("give the source to stop following")
	case !o.since.IsZero() && (o.forget || len(sources) == 0):
		return usageError("--since belongs to a source to follow; name it")
	case o.since.After(time.Now()):
		return usageError("--since is in the future")
	case o.pause < 0:
		return usageError("--pause is negative")
	case cmd.Flags().Changed("format") && !o.list:
		return usageError("--format is for --list")
	}
	return nil
}

func (a *app) follow(ctx context.Context, names []string, o followOptions) error {
	// Cron mails whatever is written.
	quiet := len(names) == 0 && !a.log.IsTerminal && !a.out.IsTerminal
	status := a.log.Status
	open := a.openOptions(false)
	if warn := open.Waiting; quiet {
		status, open.Waiting = func(string) {}, nil
	} else {
		open.Waiting = func() { status(""); warn() }
	}
	run, err := follow.Start(follow.Options{DB: a.db, Open: open, Pause: o.pause, Now: time.Now, Status: status, Bar: a.progressBar})
	if err != nil {
		return err
	}
	defer run.Close()
	targets, err := run.Targets(ctx, names, o.since)
	if errors.Is(err, warehouse.ErrMissing) || err == nil && len(targets) == 0 {
		return fmt.Errorf("%s follows nothing yet; name a source, such as pgsql-hackers", a.db)
	} else if err != nil {
		return err
	}
	var failed error
	for _, t := range targets {
		result, err := run.Update(ctx, t)
		if ctx.Err() != nil {
			return errors.New("interrupted; the same command finishes the job")
		}
		if !quiet && (err == nil || result.Messages > 0) {
			a.writeUpdate(t.Name, result)
		}
		if err != nil {
			a.warn("%s: %v", t.Name, err)
			failed = errReported
		}
	}
	if quiet || failed != nil {
		return failed
	}
	return a.reading(ctx, func(w *warehouse.Warehouse) error { return a.writeTotals(ctx, w) })
}

func (a *app) writeUpdate(name string, r follow.Result) {
	parts := []string{phrase.Count(r.New, "new message")}
	add := func(n int, noun, format string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf(format, phrase.Count(n, noun)))
		}
	}
	add(r.Fetched, "month", "%s fetched")
	add(r.MaybeEmpty, "month", "%s likely empty (500), to be asked for again")
	add(r.Forgotten, "forgotten mail", "%s left out")
	add(r.Dropped, "commit", "%s taken out that the history no longer has")
	a.out.Printf("%s: %s.\n", render.Safe(name), strings.Join(parts, "; "))
	if r.Problems > 0 {
		see := a.hints().Command("sql", "'FROM problems'")
		a.out.Printf("%s could not be read whole; see: %s\n", phrase.Count(r.Problems, "input"), render.Safe(see))
	}
}

func (a *app) listFollowed(ctx context.Context, format string) error {
	if format == "table" {
		return a.query(ctx, format, follow.Overview)
	}
	return a.query(ctx, format, "FROM followed ORDER BY source")
}

func (a *app) unfollow(ctx context.Context, names []string) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		followed, err := w.Sources(ctx)
		sources := make([]warehouse.Source, len(names))
		for i := 0; err == nil && i < len(names); i++ {
			sources[i], err = follow.Find(followed, names[i])
		}
		for i := 0; err == nil && i < len(sources); i++ {
			if err = w.Unfollow(ctx, sources[i].Name); err == nil {
				a.out.Printf("No longer following %s. Its mail stays.\n", render.Safe(sources[i].Name))
			}
		}
		return err
	})
}
