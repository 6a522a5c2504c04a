package render

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// A Table is text in rows and columns.
type Table struct {
	Heads []string
	Right []bool // for each column, whether it is aligned right
	Rows  [][]string
}

// withoutEmptyColumns returns the table without the columns that say nothing.
func (t Table) withoutEmptyColumns() Table { return t.Without(t.Heads...) }

// Without returns the table without those of the named columns that say nothing.
func (t Table) Without(heads ...string) Table {
	out := Table{Rows: make([][]string, len(t.Rows))}
	for j, head := range t.Heads {
		if slices.Contains(heads, head) && !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[j] != "" }) {
			continue
		}
		out.Heads, out.Right = append(out.Heads, head), append(out.Right, t.Right[j])
		for i, row := range t.Rows {
			out.Rows[i] = append(out.Rows[i], row[j])
		}
	}
	return out
}

// width returns the screen columns that a table takes, with its cells cut to widest.
func (t Table) width(widest int) (total int) {
	for j, head := range t.Heads {
		width := runewidth.StringWidth(head)
		for _, row := range t.Rows {
			width = max(width, runewidth.StringWidth(row[j]))
		}
		total += min(width, widest) + 2
	}
	return total
}

// records writes each row as a list of names and values, for a table that is wider than the screen.
func (t *Terminal) records(table Table) {
	for i, row := range table.Rows {
		record := Table{Heads: []string{"row", number(i + 1)}, Right: make([]bool, 2)}
		for j, value := range row {
			record.Rows = append(record.Rows, []string{table.Heads[j], value})
		}
		t.Table(record, "", t.Width-24)
		t.Printf("\n")
	}
}

// Table writes a table in aligned columns. Cells wider than widest are cut, unless that is 0.
func (t *Terminal) Table(table Table, indent string, widest int) {
	widths := make([]int, len(table.Heads))
	cells := make([][]string, 1+len(table.Rows))
	heads := cutApart(each(table.Heads, func(_ int, head string) string { return Safe(head) }), widest)
	for j := range table.Heads {
		column := cutApart(each(table.Rows, func(_ int, row []string) string { return Safe(row[j]) }), widest)
		for i, cell := range append([]string{heads[j]}, column...) {
			cells[i], widths[j] = append(cells[i], cell), max(widths[j], runewidth.StringWidth(cell))
		}
	}
	for i, row := range cells {
		for j, cell := range row {
			if table.Right[j] {
				row[j] = runewidth.FillLeft(cell, widths[j])
			} else if j < len(row)-1 {
				row[j] = runewidth.FillRight(cell, widths[j])
			}
		}
		line := strings.TrimRight(strings.Join(row, "  "), " ")
		if i == 0 {
			line = t.styled(dim, line)
		}
		t.Printf("%s%s\n", indent, line)
	}
}

// MarkdownTable writes a table in Markdown.
func (t *Terminal) MarkdownTable(table Table) {
	line := func(cells []string, convert func(string) string) {
		t.Printf("| %s |\n", strings.Join(each(cells, func(_ int, c string) string { return convert(c) }), " | "))
	}
	line(table.Heads, Markdown)
	line(each(table.Right, func(_ int, right bool) string {
		if right {
			return "---:"
		}
		return "---"
	}), Safe)
	for _, row := range table.Rows {
		line(row, Markdown)
	}
}
