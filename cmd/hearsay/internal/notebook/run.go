package notebook

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/warehouse"
)

// mostRows bounds what one query may bring into a page.
const mostRows = 5000

// Parameters returns the names that the queries use as $name.
func (n *Notebook) Parameters() (names []string) {
	for _, c := range n.Cells {
		names = append(names, rows.Parameters(c.SQL)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// An UnknownError is a parameter's value that names nothing in the warehouse.
type UnknownError struct{ Parameter, Value string }

func (e *UnknownError) Error() string { return "no such " + e.Parameter + ": " + e.Value }

// Run answers the queries. A parameter without a value takes its first choice, or else is null.
func (n *Notebook) Run(ctx context.Context, w *warehouse.Warehouse, values map[string]string) error {
	for name := range values {
		if !slices.Contains(n.Parameters(), name) {
			return fmt.Errorf("%s has no parameter $%s", n.Name, name)
		}
	}
	n.Values = map[string]string{}
	maps.Copy(n.Values, values)
	var palette chart.Palette
	for _, c := range n.Cells {
		if c.SQL == "" {
			continue
		}
		if err := c.run(ctx, w, n.Values, &palette); err != nil {
			return fmt.Errorf("%s, line %d: %w", n.Name, c.Line, err)
		}
		if name := c.fence.finds; n.Values[name] != "" && len(c.Answer.Rows) == 0 {
			return &UnknownError{name, n.Values[name]}
		}
		if a, name := c.Answer, c.Chooses(); name != "" && n.Values[name] == "" && len(a.Rows) > 0 {
			n.Values[name] = a.Text(0, a.Columns[0].Name)
		}
	}
	n.Cells = slices.DeleteFunc(n.Cells, func(c *Cell) bool { return c.fence.optional && len(c.Answer.Rows) == 0 })
	return nil
}

func (c *Cell) run(ctx context.Context, w *warehouse.Warehouse, values map[string]string, palette *chart.Palette) error {
	all, err := rows.Ask(ctx, w, mostRows, c.SQL, rows.Arguments(c.SQL, values)...)
	if err != nil {
		return err
	}
	if c.Answer = all.First(c.fence.rows); all.More {
		c.Cut = fmt.Sprintf("Only the first %d of over %d rows are shown.", len(c.Answer.Rows), mostRows)
	} else if c.Answer.More {
		c.Cut = fmt.Sprintf("Only the first %d of %d rows are shown.", len(c.Answer.Rows), len(all.Rows))
	}
	if c.fence.kind == "" {
		return nil
	}
	asked, err := c.fence.chart(all)
	if err != nil {
		return err
	}
	if c.Charts = asked.Sheets(palette, c.fence.drawn); all.More {
		last := &c.Charts[len(c.Charts)-1]
		last.Note = strings.TrimSpace(fmt.Sprintf("Only the query's first %d rows were read. %s", mostRows, last.Note))
	}
	return nil
}
