package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/export"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) exportCommand() *cobra.Command {
	var format, output string
	cmd := &cobra.Command{
		Use:   "export [VIEW|QUERY]",
		Short: "Write a view or a query as Parquet, CSV, JSON Lines or for benchstat",
		Long: `Export writes a view (results, unless you name another) or a query's answer. Mail addresses are masked,
and a CSV cell that a spreadsheet would run stays text. The format follows the output file's extension.` + statuses + ".",
		Example: `  hearsay export claims -o claims.parquet
  hearsay export --format jsonl "FROM comparisons WHERE evidence = 'significant'"
  hearsay export --format benchstat | benchstat -col /variant -`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("format") {
				if format = exportFormats[strings.ToLower(filepath.Ext(output))]; format == "" {
					return unknownExtension(output)
				}
			}
			return a.export(cmd.Context(), append(args, "results")[0], format, output)
		},
	}
	a.dbFlag(cmd)
	outputFlag(cmd, &output)
	formatFlag(cmd, &format, "how to write the rows", "csv", "jsonl", "json", "parquet", "benchstat")
	return cmd
}

var exportFormats = map[string]string{
	"": "csv", ".csv": "csv", ".txt": "csv", ".parquet": "parquet", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".bench": "benchstat",
}

var viewName = regexp.MustCompile(`^\w+$`)

func (a *app) export(ctx context.Context, query, format, output string) error {
	if own := export.BenchstatQueries[query]; format == "benchstat" && own != "" {
		query = own
	} else if viewName.MatchString(query) {
		query = "FROM " + query
	}
	if format == "parquet" && output == "" && a.out.IsTerminal {
		return usageError("Parquet is not text; name a file with --output")
	}
	return a.writeOutput(output, func(out *render.Terminal) error {
		if format == "parquet" {
			return a.exportParquet(ctx, query, out)
		}
		answer := render.NewAnswer(out, format)
		if format == "benchstat" {
			answer = &export.Benchstat{Out: out}
		}
		return a.reading(ctx, func(w *warehouse.Warehouse) error {
			columns, err := w.Query(ctx, query, rows.Masked(ctx, w, answer.Row))
			if err != nil {
				return err
			}
			return answer.End(columns)
		})
	})
}

func (a *app) exportParquet(ctx context.Context, query string, out io.Writer) error {
	// The export opens the warehouse by itself, and would not tell of outdated rows.
	if err := a.reading(ctx, func(*warehouse.Warehouse) error { return nil }); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "hearsay-export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "rows.parquet")
	if err := warehouse.ExportParquet(ctx, a.db, query, path, a.openOptions(false)); err != nil {
		return err
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(out, f)
	return err
}
