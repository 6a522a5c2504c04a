package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) schemaCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "schema [VIEW...]",
		Short:   "Describe the SQL views and their columns",
		Long:    "Schema prints the views that sql, export and notebooks read, with each column's type and meaning." + statuses + ".",
		Example: "  hearsay schema\n  hearsay schema results claims",
		RunE:    func(cmd *cobra.Command, names []string) error { return a.schema(cmd.Context(), names, format) },
	}
	a.dbFlag(cmd) // every warehouse has the same views, but scripts pass it to every command
	formatFlag(cmd, &format, "how to write it", "text", "json", "markdown")
	return cmd
}

func (a *app) schema(ctx context.Context, names []string, format string) error {
	views, err := warehouse.Views(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(views, func(v warehouse.View) bool { return v.Name == name }) {
			return fmt.Errorf("there is no view %s; 'hearsay schema' lists them", name)
		}
	}
	views = slices.DeleteFunc(views, func(v warehouse.View) bool { return len(names) > 0 && !slices.Contains(names, v.Name) })
	if format == "json" {
		return a.writeJSON(views)
	}
	a.out.Views(views, format == "markdown")
	return nil
}
