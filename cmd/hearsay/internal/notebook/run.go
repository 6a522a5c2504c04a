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
		if a, name := c.Answer, c.Chooses(); name != "" && n.Values[name] == "" && len(a.Rows) > 0 {
			n.Values[name] = a.Text(0, a.Columns[0].Name)
		}
	}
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
	if c.Chart = asked.Draw(palette); all.More {
		c.Chart.Note = strings.TrimSpace(fmt.Sprintf("Only the query's first %d rows were read. %s", mostRows, c.Chart.Note))
	}
	return nil
}
