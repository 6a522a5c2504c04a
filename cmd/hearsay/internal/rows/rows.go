// Package rows holds a query's answer in memory, with addresses masked, for pages and charts.
package rows

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

// An Answer is some rows of a query.
type Answer struct {
	Columns []warehouse.Column
	Rows    [][]any
	More    bool // there are more rows after these

	ids map[string]kinds
}

var errEnough = errors.New("enough rows")

// Ask runs a query and keeps at most some rows.
func Ask(ctx context.Context, w *warehouse.Warehouse, most int, query string, args ...any) (*Answer, error) {
	first := &Answer{}
	err := InBatches(ctx, w, most, query, func(a *Answer) error {
		first = a
		return errEnough
	}, args...)
	if errors.Is(err, errEnough) {
		err = nil
	}
	return first, err
}

// InBatches runs a query and hands over its rows, at most so many at a time. The last batch may have none.
func InBatches(ctx context.Context, w *warehouse.Warehouse, most int, query string, take func(*Answer) error, args ...any) error {
	var batch [][]any
	m := newMasker(ctx, w)
	finish := func(columns []warehouse.Column, more bool) error {
		a := &Answer{Columns: columns, Rows: batch, More: more}
		if err := a.identify(ctx, w); err != nil {
			return err
		}
		for _, values := range a.Rows {
			if err := m.row(columns, values, a.ids); err != nil {
				return err
			}
		}
		batch = nil
		return take(a)
	}
	columns, err := w.Query(ctx, query, func(columns []warehouse.Column, values []any) (err error) {
		if len(batch) == most {
			err = finish(columns, true)
		}
		batch = append(batch, values)
		return err
	}, args...)
	if err != nil {
		return err
	}
	return finish(columns, false)
}

// Masked passes rows on with their addresses masked.
func Masked(ctx context.Context, w *warehouse.Warehouse, row func([]warehouse.Column, []any) error) func([]warehouse.Column, []any) error {
	m := newMasker(ctx, w)
	return func(columns []warehouse.Column, values []any) error {
		if err := m.row(columns, values, nil); err != nil {
			return err
		}
		return row(columns, values)
	}
}

// A masker reads the warehouse's Message-IDs only once a value needs them.
type masker struct {
	ids mask.IDs
	err error
}

func newMasker(ctx context.Context, w *warehouse.Warehouse) *masker {
	m, load := &masker{}, sync.OnceValues(func() (func(string) bool, error) { return w.MessageIDs(ctx) })
	m.ids = func(word string) bool {
		var has func(string) bool
		has, m.err = load()
		return m.err == nil && has(word)
	}
	return m
}

func (m *masker) row(columns []warehouse.Column, values []any, ids map[string]kinds) error {
	for i, c := range columns {
		if text, ok := values[i].(string); ok && ids[text] != nil {
			continue
		}
		if values[i] != nil && (strings.Contains(c.Type, "MAP(") || strings.Contains(c.Type, "UNION(")) {
			values[i] = render.Text(values[i], c)
		}
		values[i] = m.ids.Value(c.Name, values[i])
	}
	return m.err
}

// First returns the answer cut to some rows.
func (a *Answer) First(most int) *Answer {
	return &Answer{a.Columns, a.Rows[:min(most, len(a.Rows))], a.More || len(a.Rows) > most, a.ids}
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

// Number returns a value as a number, where a date is a year and its fraction. It is NaN for a null.
func (a *Answer) Number(row int, column string) float64 {
	if n, err := strconv.ParseFloat(a.Text(row, column), 64); err == nil {
		return n
	}
	if i := a.Index(column); i >= 0 {
		if t, ok := a.Rows[row][i].(time.Time); ok {
			return float64(t.Year()) + float64(t.YearDay()-1)/366
		}
	}
	return math.NaN()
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
