package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) replaysCommand() *cobra.Command {
	var format string
	var remove bool
	cmd := &cobra.Command{
		Use:     "replays [ID]",
		Short:   "List the stored replays, or show or delete one",
		Long:    "Replays lists the replays in the warehouse, oldest first. Given an id, or the start of one, it shows that replay." + statuses + ".",
		Example: "  hearsay replays\n  hearsay replays 7c41d0 --format markdown\n  hearsay replays 7c41d0 --delete",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && remove:
				return usageError("give the id of the replay to delete")
			case len(args) == 0:
				return a.listReplays(cmd.Context(), format)
			case remove:
				return a.deleteReplay(cmd.Context(), args[0])
			}
			return a.reading(cmd.Context(), func(w *warehouse.Warehouse) error {
				r, err := w.Replay(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return a.writeReplay(r, format)
			})
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().BoolVar(&remove, "delete", false, "delete the replay; it cannot be derived again")
	formatFlag(cmd, &format, "how to write it", "text", "json", "markdown")
	return cmd
}

func (a *app) listReplays(ctx context.Context, format string) error {
	var all []*replay.Report
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		all, err = w.Replays(ctx, "")
		return err
	})
	switch {
	case err != nil:
		return err
	case format == "json":
		return a.writeJSON(append([]*replay.Report{}, all...))
	case len(all) == 0:
		a.warn("no replays yet; 'hearsay replay' runs one")
	default:
		a.out.Replays(all, format == "markdown")
	}
	return nil
}

func (a *app) deleteReplay(ctx context.Context, id string) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		r, err := w.Replay(ctx, id)
		if err == nil {
			err = w.DeleteReplay(ctx, r.ID)
		}
		if err == nil {
			a.out.Printf("Deleted replay %s.\n", r.ID)
		}
		return err
	})
}
