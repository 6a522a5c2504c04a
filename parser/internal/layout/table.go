package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// tableReader reads rows and columns, whether drawn with rules, pipes, commas, tabs or spaces.
type tableReader struct{}

type row struct {
	segment int
	cells   []cell
	figures int // how many cells at its end are figures
	section int // the segment of a subheading above it, or -1
}

type table struct {
	delimiter delimiter
	narrow    bool
	rows      []row
	heads     []head // one for each column, or none
	first     int    // segment
}

func (tableReader) Read(p *Page) []*Block {
	var blocks []*Block
	for i := 0; i < len(p.Segments); i++ {
		if !p.Free(i) || !p.Segments[i].Figured {
			continue
		}
		t, next := p.tableAt(i)
		if t != nil {
			if b := p.tableBlock(t); b != nil {
				blocks = append(blocks, b)
			}
		}
		i = next - 1
	}
	return blocks
}

// rowAt reads segment i as a row of data.
func (p *Page) rowAt(i int, d delimiter) (row, bool) {
	if !p.Free(i) || !p.Segments[i].Figured {
		return row{}, false
	}
	text := p.Segments[i].Text
	if len(text) > longestRow || !token.HasNumber(text) || delimiterOf(text) != d && d != ',' || d == ' ' && (strings.Contains(text, " real ") && strings.HasSuffix(text, " sys") || !token.HasDigit(text[max(0, len(text)-24):]) || strings.HasSuffix(text, ".")) {
		return row{}, false
	}
	r := row{segment: i, cells: p.split(i, d, true), section: -1}
	numbers := 0
	for j, c := range slices.Backward(r.cells) {
		note := j == len(r.cells)-1 && j >= 3 && len(c.text) < 12 && !namesDimension(token.Terms(c.text, 0, len(c.text)))
		if c.numeric() {
			numbers++
		} else if c.filled() && d == ' ' && !note {
			break
		}
		r.figures++
	}
	if d == ' ' && (p.isLabelledLine(i, r) || p.statesCount(i)) {
		return row{}, false
	}
	if function := p.Terms(i).Count(vocab.Function); d == ' ' && (function > 2 || function > 0 && numbers < 2 && !isGapped(text)) {
		return row{}, false
	}
	return r, numbers > 0 && len(r.cells) > 1
}

// isLabelledLine reports whether a line is one label and one value, as "run 1: 1412.6" and "work_mem  4MB" are.
func (p *Page) isLabelledLine(i int, r row) bool {
	l := p.Unbulleted(i)
	for j := len(l) - 1; j > 0; j-- {
		if t := l[j]; t.Text == ":" || t.Text == "=" || t.Text == ".." || t.Text == "=>" || t.Text == "->" || t.Text == "-" && !l.At(j+1).Glued && l[j-1].Kind == token.Word {
			q := slices.DeleteFunc(p.quantities(l[j+1:]), token.Quantity.Relative)
			return len(q) == 1 && (q[0].Next == len(l[j+1:]) || t.Text != "-") && q[0].Start == l.At(j+1).Start
		}
	}
	return strings.Contains(p.Segments[i].Text, "bench -") || len(r.cells) == 2 && vocab.IsSetting(l.At(0).Text)
}

// isGapped reports whether a line has the wide gaps of aligned columns. Two spaces after a full stop are none.
func isGapped(text string) bool {
	text = strings.TrimSpace(text)
	return strings.Count(text, "  ") > strings.Count(text, ".  ") || strings.Contains(text, "\t")
}

// tableAt reads the table whose first line with figures is segment i. It also returns where to look next.
func (p *Page) tableAt(i int) (*table, int) {
	d := delimiterOf(p.Segments[i].Text)
	first, ok := p.rowAt(i, d)
	if !ok || p.headsRows(first, d) {
		return nil, i + 1
	}
	t := &table{delimiter: d, rows: []row{first}, first: i}
	p.adjoin(t)
	end := t.rows[len(t.rows)-1].segment + 1
	p.align(t)
	if !p.findHeads(t) {
		if len(t.rows) < 3 || !t.isSweep() {
			return nil, end
		}
		return t, end
	}
	for p.resume(t) {
		p.adjoin(t)
	}
	p.align(t)
	return t, t.rows[len(t.rows)-1].segment + 1
}

// headsRows reports whether a line of figures is itself the head of the rows below, as in "clients 1 8 32".
func (p *Page) headsRows(r row, d delimiter) bool {
	below, ruled := r.segment+1, false
	for ; below < min(len(p.Segments), r.segment+3) && (p.Segments[below].Kind == lines.Rule || p.Segments[below].Kind == lines.Blank); below++ {
		ruled = ruled || p.Segments[below].Kind == lines.Rule
	}
	next, ok := p.rowAt(below, d)
	if !ok {
		return false
	}
	var sweep []float64
	for _, c := range r.cells {
		if c.numeric() {
			if q := c.values[0]; q.Measures() || q.Step < 1 && q.Value > 30 {
				return false
			}
			sweep = append(sweep, c.values[0].Value)
		}
	}
	above := r.segment - 1
	if above >= 0 && p.Segments[above].Kind == lines.Rule {
		above--
	}
	if p.Free(above) && p.fitHeads(&table{delimiter: d, rows: []row{r}}, above, false) != nil {
		return false
	}
	corner := token.Terms(p.Doc.Text, r.cells[0].start, r.cells[0].end)
	rising := slices.IsSorted(sweep) && len(sweep) >= 2 && sweep[0] < sweep[len(sweep)-1]
	switch {
	case ruled && p.Segments[max(0, r.segment-1)].Kind != lines.Rule || ruled && !r.cells[0].numeric() && !corner.Has(vocab.Role):
		return true
	case namesDimension(corner):
		return next.cells[0].text != r.cells[0].text
	case d != ' ' && len(sweep) < next.numbers():
		return !slices.ContainsFunc(r.cells[1:], func(c cell) bool { return !c.filled() })
	}
	doubling := rising && len(sweep) >= 3 && sweep[0] <= 8 && sweep[1] == 2*sweep[0] && sweep[2] == 2*sweep[1]
	return !corner.Has(vocab.Role) && doubling || rising && r.cells[0].numeric() && !next.cells[0].numeric() && len(next.cells) > len(r.cells)
}

func (r row) numbers() (n int) {
	for _, c := range r.cells {
		if c.numeric() {
			n++
		}
	}
	return n
}

// namesDimension reports whether a head names something that is swept over, and no one value of it.
func namesDimension(l token.List) bool {
	const dimensions = vocab.Clients | vocab.Threads | vocab.Scale | vocab.Dimension | vocab.Repeat | vocab.Machine
	for _, t := range l {
		if t.Kind == token.Number || t.Text == "=" || t.Text == "no" && len(l) > 1 || t.Is(vocab.Metric|vocab.Role) || t.Unit != nil && t.Unit.Class != vocab.OtherMetric || t.Kind == token.Word && token.HasDigit(t.Text) {
			return false
		}
	}
	return l.Has(dimensions) || slices.ContainsFunc(l, func(t token.Token) bool {
		first, _, _ := strings.Cut(t.Text, "_")
		return vocab.IsSetting(t.Text) || t.IsSetting() && vocab.Of(t.Text[strings.LastIndexByte(t.Text, '_')+1:])&dimensions != 0 ||
			token.IsCompound(t.Text) && (vocab.Of(first)|vocab.Of(t.Text[strings.LastIndexByte(t.Text, '_')+1:]))&dimensions != 0
	})
}

// adjoin adds the rows that follow the last one, over rules and single blank lines.
func (p *Page) adjoin(t *table) {
	for i, blanks := t.rows[len(t.rows)-1].segment+1, 0; i < len(p.Segments) && blanks < 2; i++ {
		switch p.Segments[i].Kind {
		case lines.Blank:
			blanks++
		case lines.Rule:
		default:
			r, ok := p.rowAt(i, t.delimiter)
			last := t.rows[len(t.rows)-1]
			if !ok || !p.alike(t, r) || blanks > 0 && (r.figures != last.figures || p.headsRows(r, t.delimiter)) {
				return
			}
			r.section = last.section
			t.rows, blanks = append(t.rows, r), 0
		}
	}
}

func (p *Page) alike(t *table, r row) bool {
	model := t.rows[0]
	if p.Segments[r.segment].Voice != p.Segments[model.segment].Voice {
		return false
	}
	if t.delimiter != ' ' {
		return len(r.cells) == len(model.cells) || t.delimiter == '|' && len(r.cells) == len(model.cells)-1
	}
	return r.figures*2 >= model.figures && model.figures*2 >= r.figures
}

// resume carries a table on past a few short lines of text, which then head the rows below them.
func (p *Page) resume(t *table) bool {
	last, section := t.rows[len(t.rows)-1], -1
	for i := last.segment + 1; i < min(len(p.Segments), last.segment+6); i++ {
		if k := p.Segments[i].Kind; k == lines.Blank || k == lines.Rule {
			continue
		}
		r, ok := p.rowAt(i, t.delimiter)
		if ok && r.numbers() > 1 && p.headsRows(r, t.delimiter) {
			return false // the next table's heads
		}
		if ok && section >= 0 && r.figures == last.figures && r.figures > 1 && p.alike(t, r) && !p.headsRows(r, t.delimiter) {
			r.section = section
			t.rows = append(t.rows, r)
			return true
		}
		if !p.isSubheading(i) || p.fitHeads(t, i, false) != nil {
			return false
		}
		section = i
	}
	return false
}

func (p *Page) isSubheading(i int) bool {
	const longest = 48
	return p.Free(i) && len(strings.TrimSpace(p.Segments[i].Text)) <= longest && !strings.HasSuffix(p.Segments[i].Text, ".")
}

// align gives every row of a table drawn with white space the same columns.
func (p *Page) align(t *table) {
	if t.delimiter != ' ' {
		return
	}
	split := func(narrow bool) (widest row, even bool) {
		even = true
		for i := range t.rows {
			r := &t.rows[i]
			r.cells = p.split(r.segment, ' ', narrow)
			even = even && len(r.cells) == len(t.rows[0].cells) && r.numbers() > 0
			if len(r.cells) > len(widest.cells) {
				widest = *r
			}
		}
		return widest, even
	}
	widest, even := split(false)
	if t.narrow = false; even || placeUnder(t.rows, widest.cells) {
		return
	}
	t.narrow = true
	if _, even = split(true); !even {
		p.mergeLabels(t)
	}
}

// placeUnder spreads the cells of shorter rows under those of the widest, if each stands under just one.
func placeUnder(rows []row, columns []cell) bool {
	placed := make([][]cell, len(rows))
	for i, r := range rows {
		placed[i] = make([]cell, len(columns))
		for _, c := range r.cells {
			under := overlapped(c, columns)
			if len(under) != 1 || placed[i][under[0]].text != "" || r.numbers() == 0 {
				return false
			}
			placed[i][under[0]] = c
		}
	}
	for i := range rows {
		rows[i].cells = placed[i]
	}
	return true
}

func overlapped(c cell, columns []cell) (under []int) {
	for j, col := range columns {
		if c.from < col.to && col.from < c.to {
			under = append(under, j)
		}
	}
	return under
}

// mergeLabels makes one cell of the words before each row's figures.
func (p *Page) mergeLabels(t *table) {
	// A row that lacks only its printed change, as the baseline's often does, is not short of a figure.
	absolute := func(r row) int {
		n := r.figures
		for n > 0 && r.cells[len(r.cells)-1-(r.figures-n)].numeric() && r.cells[len(r.cells)-1-(r.figures-n)].values[0].Relative() {
			n--
		}
		return n
	}
	fewest, width := len(t.rows[0].cells), 0
	for _, r := range t.rows {
		if n := absolute(r); n > 0 {
			fewest = min(fewest, n)
		}
	}
	for i := range t.rows {
		r := &t.rows[i]
		words := len(r.cells) - r.figures + max(0, absolute(*r)-fewest)
		label := cell{}
		if words > 0 {
			first, last := r.cells[0], r.cells[words-1]
			label = cell{start: first.start, end: last.end, from: first.from, to: last.to, text: p.Doc.Text[first.start:last.end]}
		}
		r.cells = append([]cell{label}, r.cells[words:]...)
		width = max(width, len(r.cells))
	}
	for i := range t.rows {
		t.rows[i].cells = append(t.rows[i].cells, make([]cell, width-len(t.rows[i].cells))...)
	}
}

// isSweep reports whether rows without heads are figures against a rising count, as in "1 8173.5", "2 15738.2".
func (t *table) isSweep() bool {
	previous := -1.0
	for _, r := range t.rows {
		if r.numbers() != len(r.cells) || len(r.cells) > 6 || r.cells[0].values[0].Step != 1 || r.cells[0].values[0].Value <= previous {
			return false
		}
		previous = r.cells[0].values[0].Value
	}
	return t.rows[0].cells[0].values[0].Value <= 16
}
