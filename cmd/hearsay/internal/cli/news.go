package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/news"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) newsCommand() *cobra.Command {
	var since time.Time
	var format string
	cmd := &cobra.Command{
		Use:   "news",
		Short: "Tell what came since the last look, by thread",
		Long: `News lists the mail and commits that came to the warehouse since it last ran: slowdowns, claims whose figures
differ, gains, patch versions that changed a result, commits and reverts. The first look covers the newest
week of mail, and a back-fill of old mail is left out.

Once it has written the news it stores the look, unless --since is given.` + statuses + ".",
		Example: "  hearsay news\n  hearsay news --since 2w --format markdown",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.news(cmd.Context(), since, format) },
	}
	a.dbFlag(cmd)
	cmd.Flags().Var(date{&since, period.Start}, "since", "what came or was sent on this `date` or later: "+period.Forms)
	formatFlag(cmd, &format, "how to write it", "text", "markdown", "json")
	return cmd
}

func (a *app) news(ctx context.Context, since time.Time, format string) error {
	var d *news.Digest
	hints := a.hints()
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		if d, err = news.Gather(ctx, w, since); err != nil {
			return err
		}
		return news.AddReplays(ctx, w, hints, d.Entries())
	})
	if err != nil {
		return err
	}
	switch format {
	case "json":
		err = a.writeJSON(render.NewNewsJSON(d, hints))
	case "markdown":
		a.out.NewsMarkdown(d, hints)
	default:
		a.out.News(d, hints)
	}
	if err != nil || a.stdout.err != nil || d.Basis == news.Date {
		return err
	}
	// The look is of the loads that were read, so mail that came meanwhile is still news next time.
	if err := a.changing(ctx, func(w *warehouse.Warehouse) error { return w.SaveLook(ctx, d.Look) }); err != nil {
		return fmt.Errorf("the look was not stored, so this news will come again (--since stores none): %w", err)
	}
	return nil
}
