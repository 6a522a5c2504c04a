package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/follow"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) forgetCommand() *cobra.Command {
	var o warehouse.ForgetOptions
	cmd := &cobra.Command{
		Use:   "forget ID|SOURCE...",
		Short: "Take a mail, or all that a source gave, out of the warehouse",
		Long: `Forget takes mail out of the warehouse, with its results and claims. Its thread, and the replies that
drew on it, are derived again. Its replays, corrections and readings are kept unless a flag says otherwise,
and hold again if the mail is loaded again.

ID is a Message-ID. A SOURCE is a file, URL or repository that ingest has read, a folder above some, or
- for standard input; it need not exist any more. A mail that another source had too stays.
If a name is neither, nothing changes. Follow does not bring the mail back, and stops following a SOURCE.` + statuses + ".",
		Example: "  hearsay forget lock-1@example.org\n  hearsay forget downloads/general.mbox\n  hearsay forget lock-1@example.org --replays --corrections",
		Args:    needs("a Message-ID or a source"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.forget(cmd.Context(), args, o) },
	}
	a.dbFlag(cmd)
	cmd.Flags().BoolVar(&o.Replays, "replays", false, "delete the mail's replays too; they cannot be derived again")
	cmd.Flags().BoolVar(&o.Corrections, "corrections", false, "delete the mail's corrections too")
	cmd.Flags().BoolVar(&o.Readings, "readings", false, "delete a model's readings of the mail too")
	return cmd
}

func (a *app) forget(ctx context.Context, names []string, o warehouse.ForgetOptions) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		followed, err := w.Sources(ctx)
		if err != nil {
			return err
		}
		for i, name := range names {
			if s, err := follow.Find(followed, name); err == nil {
				names[i] = s.Name
			}
		}
		done, err := w.Forget(ctx, names, o)
		if err != nil {
			return err
		}
		a.out.Printf("Forgot %s.\n", phrase.Count(done.Messages, "message"))
		for _, name := range done.Unfollowed {
			a.out.Printf("No longer following %s.\n", render.Safe(name))
		}
		if done.Shared > 0 {
			a.out.Printf("Kept %s that another source had too.\n", phrase.Count(done.Shared, "message"))
		}
		account := func(n int, noun string, deleted bool) {
			if n > 0 && deleted {
				a.out.Printf("Deleted %s.\n", phrase.Count(n, noun))
			} else if n > 0 {
				a.out.Printf("Kept %s; see: %s\n", phrase.Count(n, noun), render.Safe(a.hints().Command(noun+"s")))
			}
		}
		account(done.Replays, "replay", o.Replays)
		account(done.Corrections, "correction", o.Corrections)
		account(done.Readings, "reading", o.Readings)
		return a.writeTotals(ctx, w)
	})
}
