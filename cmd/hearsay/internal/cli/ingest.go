package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) ingestCommand() *cobra.Command {
	var commits []string
	cmd := &cobra.Command{
		Use:   "ingest [PATH...] [--commits REPO]",
		Short: "Load mail, or a git history, into the warehouse",
		Long: `Ingest loads mail, with its results, claims and verdicts, into the warehouse, and creates that if
need be. Mail that is there already is passed over, so after an interruption the same command
finishes the job. What cannot be read is listed in the problems view.

A PATH is a mail, an mbox, saved text, a saved page, a Maildir, a public-inbox repository, a folder
or archive of those, compressed or not; the URL of a message page or an mbox; or - for standard input.

With --commits it loads the commit messages of a repository's current branch, and links each to the
threads that its Discussion trailers cite, whichever is loaded first. Commits that an amend, a reset
or a rebase has dropped from the branch are taken out.` + statuses + ".",
		Example: "  hearsay ingest examples/\n  hearsay ingest --db hackers.duckdb archive/\n  hearsay ingest --commits ~/postgres",
		Args: func(cmd *cobra.Command, args []string) error {
			return needs("mail to load: files, folders, or - for standard input")(cmd, slices.Concat(args, commits))
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.ingest(cmd.Context(), args, commits) },
	}
	cmd.Flags().StringArrayVar(&commits, "commits", nil, "load the commit messages of the git repository in this `folder`; may be repeated")
	a.dbFlag(cmd)
	return cmd
}

func (a *app) ingest(ctx context.Context, paths, commits []string) error {
	all := slices.Concat(paths, commits)
	// A mistyped path should not leave an empty warehouse behind.
	if !slices.ContainsFunc(all, func(path string) bool { return path == "-" || ingest.IsURL(path) || exists(path) }) {
		for _, path := range all {
			for _, err := range ingest.Files(path) {
				a.warn("%v", err)
			}
		}
		return errReported
	}
	return a.writing(ctx, func(w *warehouse.Warehouse) error {
		const mostWarnings = 20
		warnings := 0
		progress, done := a.progressBar()
		summary, err := w.Ingest(ctx, paths, warehouse.IngestOptions{Commits: commits, Stdin: a.in, Progress: progress, Problem: func(p *ingest.Problem) {
			if warnings++; warnings <= mostWarnings {
				a.warn("%v", p)
			}
		}})
		done()
		if ctx.Err() != nil {
			return errors.New("interrupted; the same command finishes the job")
		} else if err != nil {
			return err
		}
		if summary.Unreadable < len(all) {
			err = a.summarise(ctx, w, summary)
		}
		if err == nil && summary.Unreadable > 0 {
			return errReported
		}
		return err
	})
}

func (a *app) summarise(ctx context.Context, w *warehouse.Warehouse, s warehouse.Summary) error {
	read := phrase.Count(s.Messages-s.Commits, "message")
	if s.Commits > 0 {
		read = strings.TrimPrefix(read+" and ", "0 messages and ") + phrase.Count(s.Commits, "commit")
	}
	parts := []string{"Read " + read, phrase.Count(s.New, "new one")}
	if s.UnchangedFiles > 0 {
		parts = append(parts, "passed over "+phrase.Count(s.UnchangedFiles, "unchanged file"))
	}
	a.out.Printf("%s.\n", strings.Join(parts, ", "))
	a.account(s)
	if s.Dropped > 0 {
		a.out.Printf("Took out %s that the history no longer has; replays and corrections are kept.\n", phrase.Count(s.Dropped, "commit"))
	}
	if s.Commits > 0 {
		c, err := w.CommitTotals(ctx)
		if err != nil {
			return err
		}
		a.out.Printf("Of %s, %d cite mail, and %d cite a thread that is loaded.\n", phrase.Count(c.Commits, "commit"), c.Citing, c.Linked)
	}
	return a.writeTotals(ctx, w)
}

// account says where every mail of the inputs went, unless each simply became a message.
func (a *app) account(s warehouse.Summary) {
	if s.New < s.Messages || s.Skipped+s.Enclosed > 0 {
		met := phrase.Count(s.Messages+s.Skipped-s.Enclosed, "mail")
		if s.Enclosed > 0 {
			met += fmt.Sprintf(" + %d inside them", s.Enclosed)
		}
		a.out.Printf("%s = %d new + %s + %d unreadable.\n", met, s.New, phrase.Count(s.Messages-s.New, "repeat"), s.Skipped)
	}
	see := "see: " + render.Safe(a.hints().Problems())
	if s.Problems > 0 {
		a.out.Printf("%s could not be read whole", phrase.Count(s.Problems, "input"))
		if kept := s.Problems - s.Skipped; kept > 0 {
			a.out.Printf(", %d of them in mail that is kept", kept)
		}
		a.out.Printf("; %s\n", see)
	}
	if s.Clashes > 0 {
		clashes := phrase.Count(s.Clashes, "message")
		a.out.Printf("%s had the Message-ID of a different mail, and both are kept; %s\n", clashes, see)
	}
}

func (a *app) writeTotals(ctx context.Context, w *warehouse.Warehouse) error {
	t, err := w.Totals(ctx)
	if err == nil {
		a.out.Printf("%s holds %s, %s, %s, %s and %s.\n", render.Safe(a.db), phrase.Count(t.Messages, "message"), phrase.Count(t.Results, "result"),
			phrase.Count(t.Comparisons, "comparison"), phrase.Count(t.Claims, "claim"), phrase.Count(t.Findings, "finding"))
		err = a.noteUnapplied(ctx, w, "no_longer_fits")
	}
	return err
}
