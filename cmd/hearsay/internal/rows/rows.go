// Package rows holds a query's answer in memory, with addresses masked, for pages and charts.
package rows

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/warehouse"
)

// An Answer is the first rows of a query.
type Answer struct {
	Columns []warehouse.Column
	Rows    [][]any
	More    bool // there were more rows than these
}

var errEnough = errors.New("enough rows")

// Ask runs a query and keeps at most some rows.
func Ask(ctx context.Context, w *warehouse.Warehouse, most int, query string, args ...any) (*Answer, error) {
	a := &Answer{}
	var err error
	a.Columns, err = w.Query(ctx, query, Masked(func(_ []warehouse.Column, values []any) error {
		if a.More = len(a.Rows) == most; a.More {
			return errEnough
		}
		a.Rows = append(a.Rows, values)
		return nil
	}), args...)
	if a.More {
		err = nil
	}
	return a, err
}

// Masked passes rows on with their addresses masked.
func Masked(row func([]warehouse.Column, []any) error) func([]warehouse.Column, []any) error {
	return func(columns []warehouse.Column, values []any) error {
		for i, c := range columns {
			if strings.HasPrefix(c.Type, "MAP") || strings.HasPrefix(c.Type, "UNION") {
				values[i] = render.Text(values[i], c)
			}
			values[i] = mask.Value(c.Name, values[i])
		}
		return row(columns, values)
	}
}

// Index returns the position of a column, or -1.
func (a *Answer) Index(column string) int {
	return slices.IndexFunc(a.Columns, func(c warehouse.Column) bool { return c.Name == column })
}

// Text returns a value as text. It is empty for a null, and for a column that is not there.
func (a *Answer) Text(row int, column string) string {
	i := a.Index(column)
	if i < 0 {
		return ""
	}
	return render.Text(a.Rows[row][i], a.Columns[i])
}

// CanPlace reports whether a column holds numbers or dates.
func (a *Answer) CanPlace(column string) bool {
	c := a.Columns[a.Index(column)]
	return render.IsNumeric(c) || c.Type == "DATE" || strings.HasPrefix(c.Type, "TIMESTAMP")
}

// Number returns a value as a number, where a date is a year and its fraction.
func (a *Answer) Number(row int, column string) (float64, bool) {
	if i := a.Index(column); i >= 0 {
		if t, ok := a.Rows[row][i].(time.Time); ok {
			return float64(t.Year()) + float64(t.YearDay()-1)/366, true
		}
	}
	n, err := strconv.ParseFloat(a.Text(row, column), 64)
	return n, err == nil
}

// Table returns the answer as text, with nulls empty.
func (a *Answer) Table() render.Table {
	var t render.Table
	for _, c := range a.Columns {
		t.Heads, t.Right = append(t.Heads, c.Name), append(t.Right, render.IsNumeric(c))
	}
	for _, row := range a.Rows {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = render.Text(v, a.Columns[i])
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}
