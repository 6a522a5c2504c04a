package result

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Change is one that the author worked out and printed, as in a diff column.
type Change struct {
	token.Quantity
	Block  *layout.Block
	Column *layout.Label // nil outside a table
	From   []*Result     // what it may have been worked out from
}

// rows returns a block's figures, line by line.
func (b *block) rows() [][]*Result {
	var rows [][]*Result
	for from, i := 0, 1; i <= len(b.results); i++ {
		if i == len(b.results) || b.results[i].Row != b.results[from].Row {
			rows, from = append(rows, b.results[from:i]), i
		}
	}
	return rows
}

func (r *Result) column() *layout.Label {
	if r.Block.Layout != layout.Table {
		return nil
	}
	return r.Labels[len(r.Labels)-1]
}

// widest bounds the rows in which every pair of cells is tried.
const widest = 12

// markRatioColumn finds a table's last column to be a printed change when, in every row, it is one cell over another.
func (b *block) markRatioColumn() {
	if b.Layout != layout.Table {
		return
	}
	rows := b.rows()
	for _, row := range rows {
		last, rest := row[len(row)-1], row[:len(row)-1]
		if len(rows) < 2 || len(rest) < 2 || len(rest) > widest || last.Unit != nil || last.Step >= 1 || last.column().Form == gloss.Side {
			return
		}
		if !slices.ContainsFunc(rest, func(base *Result) bool {
			return slices.ContainsFunc(rest, func(other *Result) bool {
				ratio := other.Value / base.Value
				return base != other && min(math.Abs(ratio-last.Value), math.Abs(math.Abs(ratio-1)*100-math.Abs(last.Value))) <= last.Step+1e-6
			})
		}) {
			return
		}
	}
	for _, row := range rows {
		row[len(row)-1].seem(true, aChange)
	}
}

// changes ties each change that is printed in a block to the results beside it, or above it.
func (b *block) changes() []Change {
	if b.Layout != layout.Table && b.Layout != layout.Labelled {
		return nil
	}
	var out []Change
	above := map[*layout.Label][]*Result{}
	for _, row := range b.rows() {
		beside := slices.DeleteFunc(slices.Clone(row), func(r *Result) bool { return !r.Kept })
		for _, r := range row {
			switch column := r.column(); {
			case r.Kept:
				above[column] = append(above[column][max(0, len(above[column])-widest):], r)
				for _, q := range r.Beside {
					if q.Factor || q.Percent && q.Signed {
						out = append(out, Change{q, b.Block, column, []*Result{r}})
					}
				}
			case r.Seems != aChange || !r.Signed && !r.anyLabel(func(l *layout.Label) bool { return l.Delta }): // a share, for all we know
			case len(beside) > 0:
				out = append(out, Change{r.printed(), b.Block, column, beside})
			case len(above[column]) > 0:
				out = append(out, Change{r.printed(), b.Block, nil, above[column]})
			}
		}
	}
	return out
}

// printed returns a change with the percent sign that its label gives it.
func (r *Result) printed() token.Quantity {
	q := r.Quantity
	q.Percent = q.Percent || slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Relative })
	return q
}
