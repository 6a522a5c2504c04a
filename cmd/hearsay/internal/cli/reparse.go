package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) reparseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reparse",
		Short: "Derive results, claims and verdicts again from the stored mail",
		Long: `Reparse reads the stored text with this version's parser, as you will want after an upgrade.
It needs none of the original files, and it keeps the replays, corrections and readings.` + statuses + ".",
		Example: "  hearsay reparse --db hackers.duckdb",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.reparse(cmd.Context()) },
	}
	a.dbFlag(cmd)
	return cmd
}

func (a *app) reparse(ctx context.Context) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		err := w.Reparse(ctx, func(done, total int) {
			if a.log.IsTerminal {
				a.log.Status(fmt.Sprintf("%d of %d messages", done, total))
			}
		})
		if a.log.Status(""); err != nil {
			return err
		}
		return a.writeTotals(ctx, w)
	})
}
