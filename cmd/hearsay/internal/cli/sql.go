package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) sqlCommand() *cobra.Command {
	var format, file string
	cmd := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Run read-only SQL on the warehouse",
		Long: `Sql runs a query in DuckDB's dialect. It can change nothing and reach no other file. With no query
it reads one from standard input or, on a terminal, is a prompt. Of several statements, the last
one's answer is written. As in psql, \d lists the views and \d NAME describes one.` + statuses + ".",
		Example: `  hearsay sql "SELECT verdict, count(*) FROM claims GROUP BY ALL"
  hearsay sql --format csv --file gains.sql`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) > 1 || len(args) == 1 && file != "":
				return usageError("give one query, in quotes, or else --file")
			case len(args) == 1 && args[0] != "-":
				return a.query(cmd.Context(), format, args[0])
			case len(args) == 0 && file == "" && term.IsTerminal(int(os.Stdin.Fd())):
				return a.prompt(cmd.Context(), format)
			}
			return a.queryFile(cmd.Context(), format, file)
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().StringVarP(&file, "file", "f", "", "read the query from this `file`")
	formatFlag(cmd, &format, "how to write the rows", "table", "csv", "json", "markdown")
	return cmd
}

func (a *app) queryFile(ctx context.Context, format, file string) (err error) {
	var text []byte
	if file == "" || file == "-" {
		text, err = io.ReadAll(a.in)
	} else {
		text, err = os.ReadFile(file)
	}
	if err != nil {
		return err
	}
	return a.query(ctx, format, strings.TrimPrefix(string(text), "\ufeff"))
}

func (a *app) query(ctx context.Context, format, query string) error {
	if strings.Trim(query, "; \t\r\n") == "" {
		return usageError("give a query")
	} else if rows.IsDescribe(query) {
		return a.describe(ctx, format, query)
	}
	return a.writeOutput("", func(out *render.Terminal) error {
		answer := render.NewAnswer(out, format)
		var columns []warehouse.Column
		err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
			columns, err = w.Query(ctx, query, answer.Row)
			return err
		})
		if err != nil {
			return err
		}
		return answer.End(columns)
	})
}

func (a *app) describe(ctx context.Context, format, query string) error {
	views, err := warehouse.Views(ctx)
	if err != nil {
		return err
	}
	answer, err := rows.Describe(views, query)
	if err != nil {
		return err
	}
	return a.writeRows(format, answer.Table().Heads, answer.Rows)
}
