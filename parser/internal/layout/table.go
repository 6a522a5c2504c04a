package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// tableReader reads rows and columns, whether drawn with rules, pipes, commas, tabs or spaces.
type tableReader struct{}

type row struct {
	segment    int
	cells      []cell
	figures    int // how many cells at its end are figures
	subheading int // the segment of one above it, or -1
}

type table struct {
	delimiter delimiter
	cut       cut
	rows      []row
	heads     []head // one for each column, or none
	first     int    // segment
}

func (t *table) last() row { return t.rows[len(t.rows)-1] }

func (tableReader) read(p *Page) []*Block {
	var blocks []*Block
	for i := 0; i < len(p.Segments); {
		t, next := p.tableAt(i)
		if t != nil {
			if b := p.tableBlock(t); b != nil {
				blocks = append(blocks, b)
			}
		}
		i = next
	}
	return blocks
}

// tableAt reads the table whose first line with figures is segment i. It also returns where to look next.
func (p *Page) tableAt(i int) (*table, int) {
	if !p.mayBeRow(i) {
		return nil, i + 1
	}
	d := delimiterOf(&p.Segments[i])
	first, ok := p.rowAt(i, d)
	if !ok || p.headsRows(first, d) {
		return nil, i + 1
	}
	t := &table{delimiter: d, rows: []row{first}, first: i}
	p.adjoin(t)
	p.align(t)
	if p.findHeads(t) {
		rows := len(t.rows)
		for p.resume(t) {
			p.adjoin(t)
		}
		if len(t.rows) > rows {
			p.align(t)
		}
	} else if !t.isSweep() {
		return nil, t.last().segment + 1
	}
	return t, t.last().segment + 1
}

// mayBeRow reports whether segment i has figures. In a sheet, a date in one cell and a clock in another are no moment.
func (p *Page) mayBeRow(i int) bool {
	return p.figured(i) || p.free(i) && p.Segments[i].isRecord() && p.Segments[i].Tokens.Any((*token.Token).Numeric)
}

// longestRow bounds the lines that are tried as rows.
const longestRow = 2000

// rowAt reads segment i as a row of data.
func (p *Page) rowAt(i int, d delimiter) (row, bool) {
	if !p.mayBeRow(i) {
		return row{}, false
	}
	s := &p.Segments[i]
	if len(s.Text) > longestRow || delimiterOf(s) != d && d != ',' {
		return row{}, false
	}
	function := s.Tokens.Count(vocab.Function)
	if d == spaces && (function > 2 && s.Genre != outline.Table || !token.HasDigit(s.Text[max(0, len(s.Text)-24):]) || strings.HasSuffix(s.Text, ".")) {
		return row{}, false
	}
	if d == spaces && strings.Contains(s.Text, ", ") && !isGapped(s.Text) {
		return row{}, false // a list
	}
	r := row{segment: i, cells: p.split(i, d, atAnySpace), subheading: -1}
	numbers := 0
	for j, c := range slices.Backward(r.cells) {
		note := j == len(r.cells)-1 && j >= 3 && c.end-c.start < 12 && !gloss.NamesDimension(c.words)
		if c.numeric() {
			numbers++
		} else if c.filled() && d == spaces && !note {
			break
		}
		r.figures++
	}
	if d == spaces && (isLabelledLine(s, r) || statesCount(s.Tokens) || function > 0 && numbers < 2 && !isGapped(s.Text)) {
		return row{}, false
	}
	return r, numbers > 0 && len(r.cells) > 1
}

// isLabelledLine reports whether a line is one label and one value, as "run 1: 1412.6" and "work_mem  4MB" are.
func isLabelledLine(s *Segment, r row) bool {
	l := s.Unbulleted()
	for j := len(l) - 1; j > 0; j-- {
		dash := l[j].Text == "-" && !l.At(j+1).Glued() && l[j-1].Kind == token.Word
		if dash || l[j].In(":", "=", "..", "=>", "->") {
			q := slices.DeleteFunc(l[j+1:].Quantities(), token.Quantity.Relative)
			return len(q) == 1 && q[0].First == 0 && (q[0].Next == len(l[j+1:]) || !dash)
		}
	}
	return strings.Contains(s.Text, "bench -") || len(r.cells) == 2 && vocab.IsSetting(l.At(0).Text)
}

// statesCount reports whether a line is a heading such as "Scale factor 300".
func statesCount(l token.List) bool {
	return len(l) == 2 && l[0].Is(vocab.Count) && l[1].Whole() && l[1].Gap < token.Wide
}

func (r row) numbers() (n int) {
	for i := range r.cells {
		if r.cells[i].numeric() {
			n++
		}
	}
	return n
}

// isPercentiles reports whether a line's numbers are all such as head the columns of latencies.
func (r row) isPercentiles() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool {
		return c.numeric() && !slices.Contains([]float64{50, 90, 95, 99, 99.9, 99.99, 99.999}, c.values[0].Value)
	})
}

// headsRows reports whether a line of figures is itself the head of the rows below, as in "clients 1 8 32".
func (p *Page) headsRows(r row, d delimiter) bool {
	below, ruled := r.segment+1, false
	for ; below < r.segment+3 && (p.is(below, outline.Rule) || p.is(below, outline.Blank)); below++ {
		ruled = ruled || p.is(below, outline.Rule)
	}
	next, ok := p.rowAt(below, d)
	if !ok {
		return false
	}
	if d != spaces && r.isPercentiles() && next.numbers() > r.numbers() {
		return true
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
	if p.is(above, outline.Rule) {
		above--
	}
	if p.fitHeads(&table{delimiter: d, rows: []row{r}}, above, exactly) != nil {
		return false
	}
	corner := r.cells[0]
	rising := slices.IsSorted(sweep) && len(sweep) >= 2 && sweep[0] < sweep[len(sweep)-1]
	switch {
	case ruled && (!p.is(r.segment-1, outline.Rule) || !corner.numeric() && !corner.words.Has(vocab.Role)):
		return true
	case gloss.NamesDimension(corner.words):
		return next.cells[0].words.String() != corner.words.String() && (rising || len(sweep) == 1 || corner.words.Has(vocab.Count))
	case d != spaces && len(sweep) < next.numbers():
		return !slices.ContainsFunc(r.cells[1:], func(c cell) bool { return !c.filled() })
	}
	doubling := rising && len(sweep) >= 3 && sweep[0] <= 8 && sweep[1] == 2*sweep[0] && sweep[2] == 2*sweep[1]
	return !corner.words.Has(vocab.Role) && doubling || rising && corner.numeric() && !next.cells[0].numeric() && len(next.cells) > len(r.cells)
}

// adjoin adds the rows that follow the last one, over rules and single blank lines.
func (p *Page) adjoin(t *table) {
	for i, blanks := t.last().segment+1, 0; i < len(p.Segments) && blanks < 2; i++ {
		switch p.Segments[i].Genre {
		case outline.Blank:
			blanks++
		case outline.Rule:
		default:
			r, ok := p.rowAt(i, t.delimiter)
			if !ok || !p.alike(t, r) || blanks > 0 && (r.figures != t.last().figures || p.headsRows(r, t.delimiter)) {
				return
			}
			r.subheading = t.last().subheading
			t.rows, blanks = append(t.rows, r), 0
		}
	}
}

func (p *Page) alike(t *table, r row) bool {
	model := t.rows[0]
	switch {
	case p.Segments[r.segment].Voice != p.Segments[model.segment].Voice:
		return false
	case t.delimiter != spaces:
		return len(r.cells) == len(model.cells) || t.delimiter != ',' && len(r.cells) == len(model.cells)-1
	}
	return r.figures*2 >= model.figures && model.figures*2 >= r.figures
}

// resume carries a table on past a few short lines of text, which then head the rows below them.
func (p *Page) resume(t *table) bool {
	last, subheading := t.last(), -1
	for i := last.segment + 1; i < min(len(p.Segments), last.segment+6); i++ {
		if p.is(i, outline.Blank) || p.is(i, outline.Rule) {
			continue
		}
		r, ok := p.rowAt(i, t.delimiter)
		if ok && (r.numbers() > 1 || r.isPercentiles()) && p.headsRows(r, t.delimiter) {
			return false // the next table's heads
		}
		if ok && subheading >= 0 && r.figures == last.figures && r.figures > 1 && p.alike(t, r) {
			r.subheading = subheading
			t.rows = append(t.rows, r)
			return true
		}
		if !p.isSubheading(i) || p.fitHeads(t, i, exactly) != nil {
			return false
		}
		subheading = i
	}
	return false
}

func (p *Page) isSubheading(i int) bool {
	const longest = 48
	return p.free(i) && len(strings.TrimSpace(p.Segments[i].Text)) <= longest && !strings.HasSuffix(p.Segments[i].Text, ".")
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
	return len(t.rows) >= 3 && t.rows[0].cells[0].values[0].Value <= 16
}
