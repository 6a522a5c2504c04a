package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) searchCommand() *cobra.Command {
	var filter warehouse.MailFilter
	var format string
	cmd := &cobra.Command{
		Use:   "search [WORD...]",
		Short: "Find the mails whose own text has all the words",
		Long: `Search finds the mails and commits that have all the words, in any order, in the subject, the author's
name or the author's own text. It takes whole words, without regard to case or accents. Words in
quotes are a phrase. Mail with results comes first, and then the newest. A Message-ID, a commit's
hash or a claim's id finds its own mail first.

With no words it lists the mail of the period that --since and --until give.` + statuses + ".",
		Example: "  hearsay search alvaro \"lock contention\"\n  hearsay search --since 7d pgbench\n  hearsay search --committed=false --format json prefetch",
		RunE: func(cmd *cobra.Command, args []string) error {
			if filter.Words = typedWords(args); strings.TrimSpace(filter.Words) == "" && filter.Since.IsZero() && filter.Until.IsZero() {
				return usageError("give words to search for, or --since or --until")
			}
			if filter.Limit < 0 {
				return usageError("--limit cannot be negative")
			}
			if err := checkPeriod(filter.Since, filter.Until); err != nil {
				return err
			}
			return a.search(cmd.Context(), filter, format)
		},
	}
	a.dbFlag(cmd)
	dateFlags(cmd, &filter.Since, &filter.Until, "")
	cmd.Flags().VarPF(maybe{&filter.Committed}, "committed", "", "only commits, and threads that one cites; =false for the other mail").NoOptDefVal = "true"
	cmd.Flags().IntVar(&filter.Limit, "limit", 50, "at most `N` mails; 0 for all")
	formatFlag(cmd, &format, "how to write the list", "text", "csv", "json", "markdown")
	return cmd
}

// typedWords puts back the quotes that the shell took off a phrase.
func typedWords(args []string) string {
	var typed []string
	for _, arg := range args {
		if len(strings.Fields(arg)) > 1 && !strings.ContainsAny(arg, `"“”„`) {
			arg = `"` + arg + `"`
		}
		typed = append(typed, arg)
	}
	return strings.Join(typed, " ")
}

func (a *app) search(ctx context.Context, filter warehouse.MailFilter, format string) error {
	limit := filter.Limit
	if limit > 0 {
		filter.Limit++ // to tell whether there are more
	}
	var matches []warehouse.Match
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		matches, err = w.Matches(ctx, filter)
		return cmp.Or(err, a.noteNoCommits(ctx, w, filter.Committed))
	})
	if err != nil {
		return err
	}
	if limit > 0 && len(matches) > limit {
		matches = matches[:limit]
		defer a.warn("more mails match; --limit 0 lists them all")
	}
	if format == "text" {
		if len(matches) == 0 {
			a.warn("no mail matches")
		}
		a.out.Matches(matches)
		return nil
	}
	var rows [][]any
	for _, m := range matches {
		rows = append(rows, []any{m.ID, m.ThreadID, orNil(m.Sent), orNil(m.Author), orNil(m.Subject), m.Results, orNil(m.Commit), m.Before + m.Found + m.After, orNil(m.RevertedBy)})
	}
	return a.writeRows(format, []string{"message_id", "thread_id", "sent_at", "author", "subject", "results", "commit", "excerpt", "reverted_by"}, rows)
}

// writeRows writes a listing as the answer to a query is written.
func (a *app) writeRows(format string, names []string, rows [][]any) error {
	var columns []warehouse.Column
	for _, name := range names {
		columns = append(columns, warehouse.Column{Name: name})
	}
	answer := render.NewAnswer(a.out, format)
	for _, row := range rows {
		if err := answer.Row(columns, row); err != nil {
			return err
		}
	}
	return answer.End(columns)
}
