package parser

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

type line struct {
	block *layout.Block
	row   int
}

// byLine groups figures by the row that they stand in.
func byLine(all []*figure) map[line][]*figure {
	rows := map[line][]*figure{}
	for _, f := range all {
		if f.block.Run == nil && f.dropped == "" {
			rows[line{f.block, f.Row}] = append(rows[line{f.block, f.Row}], f)
		}
	}
	return rows
}

func (f *figure) lastLabel() *layout.Label {
	if len(f.Labels) == 0 {
		return nil
	}
	return f.Labels[len(f.Labels)-1]
}

// basesOfChanges finds, for each table with a column of percentages, the column that they were worked out from.
func (r *reading) basesOfChanges(all []*figure) map[*layout.Axis]*layout.Label {
	const widest = 12
	rows := byLine(all)
	votes, changes := map[*layout.Label]int{}, map[*layout.Axis]int{}
	bases := map[*layout.Axis]*layout.Label{}
	for _, c := range all {
		row := rows[line{c.block, c.Row}]
		if !c.change || c.Factor || c.block.Layout != layout.Table || len(row) > widest || math.Abs(c.Quantity.Value) < 1 {
			continue
		}
		axis := c.lastLabel().Axis
		changes[axis]++
		for i, a := range row {
			gives := func(b *figure) bool {
				return !b.change && math.Abs(math.Abs(b.Quantity.Value/a.Quantity.Value-1)*100-math.Abs(c.Quantity.Value)) <= max(0.5, c.Quantity.Step)
			}
			if base := a.lastLabel(); !a.change && slices.ContainsFunc(row[i+1:], gives) {
				if votes[base]++; bases[axis] == nil || votes[base] > votes[bases[axis]] {
					bases[axis] = base
				}
			}
		}
	}
	for axis, base := range bases {
		if 3*votes[base] < 2*changes[axis] {
			delete(bases, axis)
		}
	}
	return bases
}

// printedChanges ties each change that the author printed to the results beside it.
func (r *reading) printedChanges(all []*figure) []PrintedChange {
	var out []PrintedChange
	rows := byLine(all)
	type printedAs struct {
		block *layout.Block
		label *layout.Label
	}
	columns, above := map[printedAs]int{}, map[printedAs][]*figure{}
	add := func(q token.Quantity, percent bool, as printedAs, from []*figure) {
		c := PrintedChange{Number: Number{q.Value, q.Step}, Percent: percent, Source: r.source(q.Start, q.End)}
		for _, f := range from {
			if f.ID > 0 && f.compared {
				c.Results = append(c.Results, f.ID)
			}
		}
		if columns[as] == 0 {
			columns[as] = len(columns) + 1
		}
		if c.Column = columns[as]; len(c.Results) > 0 {
			out = append(out, c)
		}
	}
	for _, f := range all {
		column := printedAs{block: f.block}
		if f.block.Layout == layout.Table {
			column.label = f.lastLabel()
		}
		for _, q := range f.Beside {
			if q.Factor || q.Percent && q.Signed {
				add(q, q.Percent, column, []*figure{f})
			}
		}
		if !f.change {
			above[column] = append(above[column][max(0, len(above[column])-8):], f)
			continue
		}
		delta := slices.IndexFunc(f.Labels, func(l *layout.Label) bool { return r.meaning(l).delta })
		if delta < 0 && !f.Signed {
			continue // a share, for all we know
		}
		percent := f.Percent || slices.ContainsFunc(f.Labels, func(l *layout.Label) bool { return r.meaning(l).relative })
		if row := rows[line{f.block, f.Row}]; slices.ContainsFunc(row, func(f *figure) bool { return !f.change }) {
			add(f.Quantity, percent, column, row)
		} else {
			add(f.Quantity, percent, printedAs{block: f.block}, above[column])
		}
	}
	return out
}

// markRatioColumns finds a table's last column to be a printed change when, in every row, it is one cell over another.
func (r *reading) markRatioColumns(all []*figure) {
	columns, fails := map[*layout.Label][]*figure{}, map[*layout.Label]bool{}
	for at, row := range byLine(all) {
		last := row[len(row)-1]
		if at.block.Layout != layout.Table || len(row) < 3 || len(row) > 12 || last.Quantity.Unit != nil || r.meaning(last.lastLabel()).words.Has(vocab.Role) {
			continue
		}
		isRatio := slices.ContainsFunc(row[:len(row)-1], func(a *figure) bool {
			return slices.ContainsFunc(row[:len(row)-1], func(b *figure) bool {
				return a != b && math.Abs(b.Quantity.Value/a.Quantity.Value-last.Quantity.Value) <= last.Quantity.Step+1e-6
			})
		})
		columns[last.lastLabel()] = append(columns[last.lastLabel()], last)
		fails[last.lastLabel()] = fails[last.lastLabel()] || !isRatio || last.Quantity.Step >= 1
	}
	for label, column := range columns {
		for _, f := range column {
			f.change = f.change || !fails[label] && len(column) > 1
		}
	}
}
