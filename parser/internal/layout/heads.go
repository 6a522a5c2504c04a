package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A head is the text above one column.
type head struct {
	text  string
	start int
	group *cell // a head above it that spans several columns
}

// findHeads looks above a table's first row for the heads of its columns.
func (p *Page) findHeads(t *table) bool {
	above := func(i int) int {
		for skipped := 0; i > 0 && skipped < 3; skipped++ {
			if i--; p.Segments[i].Kind != lines.Rule && (p.Segments[i].Kind != lines.Blank || skipped > 0 && p.Segments[i+1].Kind == lines.Blank) {
				return i
			}
		}
		return -1
	}
	line := above(t.first)
	t.heads = p.fitHeads(t, line, true)
	if t.heads == nil && p.isSubheading(line) && t.rows[0].figures > 1 {
		section := line
		line = above(line)
		if t.heads = p.fitHeads(t, line, true); t.heads != nil && strings.Contains(p.Segments[t.first-1].Text, "--") {
			// The rule stands below, so this is the tail of a wrapped head.
			t.heads[len(t.heads)-1].text += " " + strings.TrimSpace(p.Segments[section].Text)
		} else if t.heads != nil {
			for i := range t.rows {
				t.rows[i].section = section
			}
		}
	}
	if t.heads == nil {
		return false
	}
	for t.first = line; t.first > line-2 && p.addUpperHeads(t, t.first-1); {
		t.first--
	}
	return true
}

// columns returns the screen extent of each column.
func (t *table) columns() []cell {
	out := make([]cell, len(t.rows[0].cells))
	for _, r := range t.rows[:min(len(t.rows), 50)] {
		for j, c := range r.cells[:min(len(r.cells), len(out))] {
			if c.end > c.start && out[j].to == 0 {
				out[j] = c
			} else if c.end > c.start {
				out[j].from, out[j].to = min(out[j].from, c.from), max(out[j].to, c.to)
			}
		}
	}
	return out
}

// fitHeads reads segment i as one head for each column, or returns nil. Unless loose, the counts must agree.
func (p *Page) fitHeads(t *table, i int, loose bool) []head {
	if !p.Free(i) || p.Segments[i].Voice != p.Segments[t.rows[0].segment].Voice {
		return nil
	}
	text, columns := p.Segments[i].Text, t.columns()
	if p.statesCount(i) {
		return nil
	}
	if t.delimiter != ' ' {
		if !strings.Contains(text, string(rune(t.delimiter))) {
			return nil
		}
		return headsByCount(p.split(i, t.delimiter, false), columns, len(columns)-1)
	}
	gapped := isGapped(text)
	figures := t.figureColumns()
	if len(text) > longestRow || strings.HasSuffix(text, ".") || strings.HasSuffix(text, ":") && !gapped || p.Terms(i).Count(vocab.Function) > 1+len(columns)/4 && !gapped {
		return nil
	}
	if first := t.rows[0].cells; strings.ContainsAny(first[0].text, ":=") && (figures < 2 || !gapped && strings.Contains(text, ":")) {
		return nil // labelled lines under a heading
	}
	wide, narrow := p.split(i, ' ', false), p.split(i, ' ', true)
	if len(wide) > 0 && strings.Trim(wide[0].text, "#") == "" {
		wide, narrow = wide[1:], narrow[1:]
	}
	if _, isRow := p.rowAt(i, ' '); isRow && !loose || len(wide) == 0 || wide[len(wide)-1].numeric() && wide[len(wide)-1].values[0].Measures() {
		return nil
	}
	short := max(2, min(figures, len(columns)-1)) // heads may stand over the figures only
	if gapped && len(wide) == short && len(wide) < len(columns) && overlapsEach(wide, columns[len(columns)-short:]) {
		return headsByCount(wide, columns, short)
	}
	for _, cells := range [][]cell{wide, narrow, p.groupWords(narrow)} {
		if len(cells) == len(columns) && (len(cells) > 2 || gapped || p.headsTwoColumns(cells)) {
			return headsByCount(cells, columns, 0)
		}
	}
	for _, cells := range [][]cell{wide, p.groupWords(narrow), narrow} {
		if h := headsByCount(cells, columns, short); h != nil && len(cells) < len(columns) && (gapped || p.Terms(i).Has(vocab.Role|vocab.Off|vocab.Clients) || len(cells) > 2) {
			return h
		}
		if gapped && loose && !t.narrow {
			break
		}
	}
	if loose && gapped {
		if h := headsByPosition(narrow, columns); h != nil && !slices.ContainsFunc(h[len(h)-figures:], func(h head) bool { return h.text == "" }) {
			return h
		}
	}
	if loose && gapped && len(wide) >= 2 && len(wide) <= figures && len(columns)-len(wide) <= 3 && overlapsEach(wide, columns[len(columns)-len(wide):]) {
		return headsByCount(wide, columns, len(wide))
	}
	if loose && gapped && len(wide) == figures {
		return headsByCount(wide, columns, figures)
	}
	return nil
}

// statesCount reports whether a line is a heading such as "Scale factor 300".
func (p *Page) statesCount(i int) bool {
	l := p.Terms(i)
	return len(l) == 2 && l[0].Is(vocab.Scale|vocab.Clients|vocab.Threads) && l[1].Whole() && !p.wideGap(l, 1)
}

func overlapsEach(heads, columns []cell) bool {
	for j, h := range heads {
		if len(overlapped(h, columns[j:j+1])) == 0 {
			return false
		}
	}
	return true
}

// headsTwoColumns tells "clients tps" from a heading that happens to have two words.
func (p *Page) headsTwoColumns(cells []cell) bool {
	left, right := token.Terms(p.Doc.Text, cells[0].start, cells[0].end), token.Terms(p.Doc.Text, cells[1].start, cells[1].end)
	measured := right.Has(vocab.Metric) || slices.ContainsFunc(right, func(t token.Token) bool { return t.Unit != nil })
	return namesDimension(left) || measured && !left.Has(vocab.Role) || left.Has(vocab.Role) && right.Has(vocab.Role)
}

// figureColumns returns how many columns at the table's right hold figures.
func (t *table) figureColumns() int {
	cells := t.rows[0].cells
	n := 0
	for n < len(cells) && (cells[len(cells)-1-n].numeric() || !cells[len(cells)-1-n].filled()) {
		n++
	}
	return n
}

// headsByCount sets the cells over the columns from the right. There must be one for each, or just short many.
func headsByCount(cells, columns []cell, short int) []head {
	if len(cells) != len(columns) && (len(cells) != short || short == 0 || short > len(columns)) {
		return nil
	}
	heads := make([]head, len(columns))
	for j, c := range cells {
		heads[len(columns)-len(cells)+j] = head{text: c.text, start: c.start}
	}
	return heads
}

// headsByPosition gives each word to the column that it stands over, or nearest to.
func headsByPosition(words, columns []cell) []head {
	heads := make([]head, len(columns))
	for _, w := range words {
		best, overlap := 0, -1<<30
		for j, c := range columns {
			if o := min(w.to, c.to) - max(w.from, c.from); o > overlap {
				best, overlap = j, o
			}
		}
		if heads[best].text == "" {
			heads[best].start = w.start
		}
		heads[best].text = strings.TrimSpace(heads[best].text + " " + w.text)
	}
	return heads
}

// groupWords joins the words of a line of heads whose alignment was lost, where the wording shows that they belong together.
func (p *Page) groupWords(words []cell) []cell {
	var out []cell
	var previous token.List
	for _, w := range words {
		l := token.Terms(p.Doc.Text, w.start, w.end)
		if len(out) > 0 && len(l) > 0 && len(previous) > 0 && belongTogether(previous, l, len(out) == 1) && w.start-out[len(out)-1].end == 1 {
			last := &out[len(out)-1]
			*last = cell{start: last.start, end: w.end, from: last.from, to: w.to, text: p.Doc.Text[last.start:w.end]}
		} else {
			out = append(out, w)
		}
		previous = l
	}
	return out
}

func belongTogether(left, right token.List, first bool) bool {
	a, b := left[len(left)-1], right[0]
	version := b.Kind == token.Version || b.Kind == token.Word && len(b.Text) > 1 && b.Text[0] == 'v' && token.IsDigit(b.Text[1])
	switch {
	case a.Text == "with" || a.Text == "without" || a.Text == "no" || a.Text == "+" || b.Text == "+" && len(right) == 1 || a.Text == "%" && len(left) == 1:
		return true
	case len(right) == 1 && vocab.Switch.Has(b.Text):
		return a.Kind == token.Word && !a.Is(vocab.On|vocab.Off|vocab.Clients) && !first
	case a.Kind == token.Number && len(left) == 1:
		return b.Is(vocab.Clients | vocab.Threads | vocab.Dimension | vocab.Machine)
	case b.Kind == token.Number && len(right) == 1:
		return a.Is(vocab.Repeat) || a.Text == "pg" || a.Text == "postgresql"
	case b.Unit != nil || b.Is(vocab.Throughput|vocab.Time):
		return a.Is(vocab.Role|vocab.Aggregate|vocab.Time) && (!first || !a.Is(vocab.Variant))
	}
	return a.Text == "patch" && version || a.Is(vocab.Delta) && b.Text == "%" || a.Is(vocab.Aggregate) && b.Is(vocab.Metric)
}

// addUpperHeads takes segment i as an earlier line of the heads, if it is one.
func (p *Page) addUpperHeads(t *table, i int) bool {
	if !p.Free(i) || strings.HasSuffix(p.Segments[i].Text, ":") || strings.HasSuffix(p.Segments[i].Text, ".") {
		return false
	}
	text, columns := p.Segments[i].Text, t.columns()
	if t.delimiter != ' ' && !strings.Contains(text, string(rune(t.delimiter))) {
		return false
	}
	cells := p.split(i, t.delimiter, false)
	if t.delimiter == ' ' && len(cells) < 2 {
		return false
	}
	filled := slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.text == "" })
	if t.spanHeads(filled) {
		return true
	}
	upper := headsByCount(cells, columns, len(columns)-1)
	if t.delimiter == ' ' && len(cells) < len(columns) && !overlapsEach(cells, columns[len(columns)-len(cells):]) {
		upper = nil
	}
	if upper == nil && t.delimiter == ' ' {
		upper = headsByPosition(p.split(i, ' ', true), columns)
	}
	for j, h := range upper {
		if h.text != "" {
			t.heads[j].text, t.heads[j].start = strings.TrimSpace(h.text+" "+t.heads[j].text), h.start
		}
	}
	return upper != nil
}

// spanHeads sets each cell over one round of heads that repeat, as master and patched over "tps lat tps lat".
func (t *table) spanHeads(cells []cell) bool {
	for groups := len(cells); groups >= max(2, len(cells)-1); groups-- {
		for width := (len(t.heads)) / groups; width >= 2; width-- {
			first := len(t.heads) - groups*width
			if t.heads[first].text == "" || t.heads[first].text != t.heads[first+width].text || t.heads[first+1].text != t.heads[first+width+1].text {
				continue
			}
			for j := first; j < len(t.heads); j++ {
				t.heads[j].group = &cells[len(cells)-groups+(j-first)/width]
			}
			return true
		}
	}
	return false
}
