package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/bisect"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) bisectionsCommand() *cobra.Command {
	var format string
	var remove bool
	cmd := &cobra.Command{
		Use:     "bisections [ID]",
		Short:   "List the stored bisections, or show or delete one",
		Long:    "Bisections lists the searches in the warehouse, oldest first. Given an id, or the start of one, it shows that search." + statuses + ".",
		Example: "  hearsay bisections\n  hearsay bisections 7c41d0 --format markdown\n  hearsay bisections 7c41d0 --delete",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && remove:
				return usageError("give the id of the bisection to delete")
			case len(args) == 0:
				return a.listBisections(cmd.Context(), format)
			case remove:
				return a.deleteBisection(cmd.Context(), args[0])
			}
			return a.showBisection(cmd.Context(), args[0], format)
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().BoolVar(&remove, "delete", false, "delete the bisection; it cannot be derived again")
	formatFlag(cmd, &format, "how to write it", "text", "json", "markdown")
	return cmd
}

func (a *app) showBisection(ctx context.Context, id, format string) error {
	var b *bisect.Bisection
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		b, err = bisect.Load(ctx, w, id)
		return err
	})
	if err != nil {
		return err
	}
	return a.writeBisection(b, format)
}

func (a *app) listBisections(ctx context.Context, format string) error {
	var all []*bisect.Bisection
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		all, err = bisect.List(ctx, w)
		return err
	})
	switch {
	case err != nil:
		return err
	case format == "json":
		return a.writeJSON(all)
	case len(all) == 0:
		a.warn("no bisections yet; 'hearsay bisect' runs one")
	case format == "markdown":
		a.out.MarkdownTable(render.BisectionList(all))
	default:
		a.out.Table(render.BisectionList(all), "", 0)
	}
	return nil
}

func (a *app) deleteBisection(ctx context.Context, id string) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		b, err := w.Bisection(ctx, id)
		if err == nil {
			err = w.DeleteBisection(ctx, b.ID)
		}
		if err == nil {
			a.out.Printf("Deleted bisection %s.\n", render.Safe(b.ID))
		}
		return err
	})
}
