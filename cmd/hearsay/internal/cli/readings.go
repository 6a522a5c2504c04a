package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) readingsCommand() *cobra.Command {
	var format, remove string
	cmd := &cobra.Command{
		Use:   "readings [--delete ID...]",
		Short: "List or delete a language model's stored readings",
		Long: `Readings lists what 'hearsay reread' has stored. Each is applied, is overruled by a correction, is waiting
for its mail, or no longer fits, as when a fuller copy of the mail has come.

Deleting one brings back the parser's reading, and lets reread ask again.
'hearsay corrections' exports and imports them.` + statuses + ".",
		Example: "  hearsay readings\n  hearsay readings --delete lock-1@example.org",
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("delete") {
				return a.deleteReadings(cmd.Context(), append([]string{remove}, args...))
			} else if len(args) > 0 {
				return usageError("%s: give --delete before it", args[0])
			}
			return a.listReadings(cmd.Context(), format)
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().StringVar(&remove, "delete", "", "delete the reading of the mail with this `id`, and of any that follow")
	formatFlag(cmd, &format, "how to write the list", "table", "csv", "json", "markdown")
	return cmd
}

func (a *app) readings(ctx context.Context) (all []warehouse.Reading, err error) {
	err = a.reading(ctx, func(w *warehouse.Warehouse) error {
		all, err = w.Readings(ctx)
		return err
	})
	return all, err
}

func (a *app) listReadings(ctx context.Context, format string) error {
	all, err := a.readings(ctx)
	if err != nil {
		return err
	}
	table := render.Table{Heads: []string{"mail", "read", "status", "problem"}, Right: make([]bool, 4)}
	var rows [][]any
	for _, r := range all {
		rows = append(rows, []any{r.MessageID, r.Read, r.Status, orNil(r.Problem), r.Answer})
		table.Rows = append(table.Rows, []string{r.MessageID, r.Read.Format(time.DateOnly), strings.ReplaceAll(r.Status, "_", " "), r.Problem})
	}
	switch {
	case format != "table":
		return a.writeRows(format, []string{"message_id", "read_at", "status", "problem", "answer"}, rows)
	case len(all) == 0:
		a.warn("no readings yet; 'hearsay reread' stores them")
	default:
		a.out.Table(table.Without("problem"), "", 0)
	}
	return nil
}

func (a *app) deleteReadings(ctx context.Context, ids []string) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		for i, id := range ids {
			ids[i] = strings.Trim(id, "<>")
			if found, err := w.Find(ctx, id); err == nil { // its mail need not be loaded
				ids[i] = found.Message.ID
			}
		}
		deleted, err := w.DeleteReadings(ctx, ids...)
		if err != nil {
			return err
		}
		a.out.Printf("Deleted %s.\n", phrase.Count(deleted, "reading"))
		return a.noteUnapplied(ctx, w, "no_longer_fits") // a correction may have built on one
	})
}

// noteUnappliedReadings says how many readings are kept but not in use. There may be thousands.
func (a *app) noteUnappliedReadings(ctx context.Context, w *warehouse.Warehouse) error {
	all, err := w.Readings(ctx)
	unapplied := 0
	for _, r := range all {
		if r.Status != "applied" {
			unapplied++
		}
	}
	if unapplied > 0 {
		a.warn("kept, but not in use: %s; 'hearsay readings' says why", phrase.Count(unapplied, "reading"))
	}
	return err
}
