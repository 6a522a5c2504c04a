package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) sqlCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "sql QUERY",
		Short: "Run read-only SQL on the warehouse",
		Long: `Sql runs a query in DuckDB's dialect. It can change nothing and reach no other file.
"SHOW TABLES" lists the views.` + statuses + ".",
		Example: `  hearsay sql "SELECT verdict, count(*) FROM claims GROUP BY ALL"
  hearsay sql --format csv "FROM results WHERE headline AND tool = 'pgbench'"`,
		Args: needsOne("the query in quotes"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.query(cmd.Context(), format, args[0]) },
	}
	a.dbFlag(cmd)
	formatFlag(cmd, &format, "how to write the rows", "table", "csv", "json", "markdown")
	return cmd
}

func (a *app) query(ctx context.Context, format, query string) error {
	return a.reading(ctx, func(w *warehouse.Warehouse) error {
		answer := render.NewAnswer(a.out, format)
		columns, err := w.Query(ctx, query, answer.Row)
		if err != nil {
			return err
		}
		return answer.End(columns)
	})
}
