package cli

import (
	"cmp"
	"context"
	"os"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/reader"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

type rereadOptions struct {
	reader      readerOptions
	ids         []string
	filter      warehouse.ClaimFilter
	limit, jobs int
	dryRun      bool
}

func (o rereadOptions) isFiltered() bool { return !reflect.ValueOf(o.filter).IsZero() }

func (a *app) rereadCommand() *cobra.Command {
	var o rereadOptions
	cmd := &cobra.Command{
		Use:   "reread [--reader CMD] [ID...]",
		Short: "Have a language model read stored mail, and keep its readings",
		Long: `Reread sends mail to a language model, checks each answer against the text, and stores it in place of the
parser's reading. The arithmetic and the verdicts stay hearsay's. Use a command that has no tools: mail can give orders.

It reads the mails that the IDs name, or those with claims that pass the filters. With neither, it reads those where
it helps most: with claims or results that the parser left unpaired, unlinked or in doubt.

It first says how much it will send. Each answer is stored as it comes, and no text that has one is sent again, so
the same command goes on where it stopped. A mail that fails keeps the parser's reading, gets a row in the view
problems, and is tried last next time. A mail that a person has corrected is passed over.` +
			statuses + ". It is 1 if every mail failed.",
		Example: "  hearsay reread --dry-run\n  hearsay reread --reader ./ask-model --limit 50 --jobs 4\n" +
			"  hearsay reread --reader ./ask-model --cause figures_differ --since 2024\n  HEARSAY_READER=./ask-model hearsay reread lock-1@example.org",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.ids, o.limit, o.filter.Limit = args, o.filter.Limit, 0
			if cmd.Flags().Changed("limit") && o.limit < 1 {
				return usageError("--limit must be 1 or more")
			}
			return a.reread(cmd.Context(), o)
		},
	}
	a.dbFlag(cmd)
	o.reader.addFlags(cmd, "the `command` that gets a prompt and prints a model's answer; $HEARSAY_READER sets the default")
	filterFlags(cmd, &o.filter, "")
	cmd.Flags().Lookup("limit").Usage = "send at most `N` mails"
	cmd.Flags().IntVar(&o.jobs, "jobs", 1, "run the reader on `N` mails at once")
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say how much would be sent, and stop")
	return cmd
}

func (a *app) reread(ctx context.Context, o rereadOptions) error {
	o.reader.line = cmp.Or(o.reader.line, os.Getenv("HEARSAY_READER"))
	model, err := o.reader.command()
	switch {
	case err != nil:
		return err
	case model == nil && !o.dryRun:
		return usageError("name the model's command with --reader or $HEARSAY_READER")
	case o.jobs < 1:
		return usageError("--jobs must be 1 or more")
	case len(o.ids) > 0 && o.isFiltered():
		return usageError("give ids or filters, not both")
	}
	if err := checkFilter(o.filter); err != nil {
		return err
	}
	var list *readingList
	err = a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		list, err = a.listToReread(ctx, w, o)
		return cmp.Or(err, a.noteNoCommits(ctx, w, o.filter.Committed))
	})
	if err != nil {
		return err
	}
	if len(list.ids) == 0 {
		a.out.Printf("No mail is left to read.\n")
		return nil
	}
	size := phrase.Count(list.sent, "mail") + ", about " + phrase.Count(list.tokens, "token")
	if o.dryRun {
		a.out.Printf("Would send %s.\n", size)
		return nil
	}
	a.warn("sending %s", size)
	return (&rereading{app: a, model: model, jobs: o.jobs, readingList: list}).run(ctx)
}

// chosenToReread returns the ids of the mails that the user means, whether or not they are read already.
func (a *app) chosenToReread(ctx context.Context, w *warehouse.Warehouse, o rereadOptions) (ids []string, _ error) {
	if o.isFiltered() {
		claims, _, err := w.Claims(ctx, o.filter)
		for _, c := range claims {
			ids = append(ids, c.MessageID)
		}
		return ids, err
	} else if len(o.ids) == 0 {
		return w.InDoubt(ctx)
	}
	for _, id := range o.ids {
		found, err := w.Find(ctx, id)
		if err != nil {
			return nil, err
		}
		if checked.OverrulesModel(found.Message) {
			a.warn("%s is passed over: a person has corrected it, and a model yields to that", found.Message.ID)
		}
		ids = append(ids, found.Message.ID)
	}
	return ids, nil
}

// A readingList is the mail that a run is to read.
type readingList struct {
	ids          []string
	sent, tokens int               // without those that are refused, or whose text has an answer
	known        map[string]string // answers, by their questions' digests
}

func (a *app) listToReread(ctx context.Context, w *warehouse.Warehouse, o rereadOptions) (*readingList, error) {
	ids, err := a.chosenToReread(ctx, w, o)
	if err != nil {
		return nil, err
	}
	stored, err := w.Readings(ctx)
	if err != nil {
		return nil, err
	}
	list := &readingList{known: map[string]string{}}
	for _, r := range stored {
		list.known[r.Question] = r.Answer
	}
	counted := map[string]bool{}
	for m, err := range w.Unanswered(ctx, ids) {
		if err != nil {
			return nil, err
		}
		if q, err := reader.NewQuestion(m); err == nil && !counted[q.Digest()] && list.answerTo(q) == "" {
			if o.limit > 0 && list.sent == o.limit {
				break
			}
			counted[q.Digest()], list.sent, list.tokens = true, list.sent+1, list.tokens+q.Tokens()
		}
		list.ids = append(list.ids, m.ID)
	}
	return list, nil
}

// answerTo returns the answer that a mail's text has had, as when it was sent twice, or "".
func (l *readingList) answerTo(q *reader.Question) string {
	if answer := l.known[q.Digest()]; answer != "" && q.Accepts(answer) {
		return answer
	}
	return ""
}
