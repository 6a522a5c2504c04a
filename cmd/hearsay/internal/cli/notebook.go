package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/notebook"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/web"
	"github.com/hearsay/hearsay/warehouse"
)

type notebookOptions struct {
	format, output string
	values         map[string]string
}

func (a *app) notebookCommand() *cobra.Command {
	var o notebookOptions
	var names []string
	for _, n := range notebook.Shipped() {
		names = append(names, n.Name)
	}
	cmd := &cobra.Command{
		Use:   "notebook [NAME|FILE]",
		Short: "Run an analysis and write it as a page",
		Long: `Notebook runs Markdown with fenced SQL, read-only, and writes one self-contained HTML file, or Markdown
with SVG. With no argument it lists the notebooks that ship. On a terminal it writes to NAME.html.` + statuses + ".",
		Example:   "  hearsay notebook claims -o audit.html\n  hearsay notebook thread --set thread=partitions-v1@example.org -o story.md",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				a.listNotebooks()
				return nil
			}
			if formats := map[string]string{"": "html", ".html": "html", ".htm": "html", ".md": "markdown"}; !cmd.Flags().Changed("format") {
				if o.format = formats[strings.ToLower(filepath.Ext(o.output))]; o.format == "" {
					return unknownExtension(o.output)
				}
			}
			return a.notebook(cmd.Context(), o, args[0])
		},
	}
	a.dbFlag(cmd)
	outputFlag(cmd, &o.output)
	formatFlag(cmd, &o.format, "how to write it", "html", "markdown")
	cmd.Flags().StringToStringVar(&o.values, "set", nil, "give a query's $name a value, as `name=value`")
	return cmd
}

func (a *app) listNotebooks() {
	table := render.Table{Heads: []string{"notebook", "about"}, Right: make([]bool, 2)}
	for _, n := range notebook.Shipped() {
		table.Rows = append(table.Rows, []string{n.Name, n.About})
	}
	a.out.Table(table, "", 0)
}

func findNotebook(name string) (*notebook.Notebook, error) {
	if n := notebook.Named(name); n != nil {
		return n, nil
	}
	source, err := os.ReadFile(name)
	switch {
	case os.IsNotExist(err):
		return nil, fmt.Errorf("%s is neither a file nor a notebook that ships; 'hearsay notebook' lists those", name)
	case err != nil:
		return nil, err
	case !utf8.Valid(source):
		return nil, fmt.Errorf("%s is not Markdown in UTF-8", name)
	}
	return notebook.Parse(name, source)
}

func (a *app) notebook(ctx context.Context, o notebookOptions, name string) error {
	n, err := findNotebook(name)
	if err != nil {
		return err
	}
	if o.output != "" && filepath.Clean(o.output) == filepath.Clean(name) && exists(name) {
		return usageError("--output would replace the notebook itself")
	}
	if err := a.reading(ctx, func(w *warehouse.Warehouse) error { return n.Run(ctx, w, o.values) }); err != nil {
		return err
	}
	if o.output == "" && o.format == "html" && a.out.IsTerminal {
		o.output = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) + ".html"
	}
	err = a.writeOutput(o.output, func(out *render.Terminal) error {
		if o.format == "html" {
			return web.WriteNotebook(out, n)
		}
		return n.WriteMarkdown(out, a.pictures(o.output))
	})
	if err == nil && o.output != "" && o.output != "-" {
		a.log.Printf("Wrote %s.\n", render.Safe(o.output))
	}
	return err
}

// pictures puts charts in files beside a Markdown file, which is what most viewers show, or else in the text.
func (a *app) pictures(output string) func(svg string) (string, error) {
	count := 0
	return func(svg string) (string, error) {
		if output == "" || output == "-" {
			return strings.ReplaceAll(svg, "\n", " "), nil
		}
		count++
		path := fmt.Sprintf("%s-%d.svg", strings.TrimSuffix(output, filepath.Ext(output)), count)
		err := a.writeOutput(path, func(out *render.Terminal) error {
			_, err := io.WriteString(out, svg)
			return err
		})
		return fmt.Sprintf("![chart %d](%s)", count, url.PathEscape(filepath.Base(path))), err
	}
}
