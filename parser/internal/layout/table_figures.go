package layout

import (
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// tableBlock turns a table's cells into figures, each labelled by its row and its column.
func (p *Page) tableBlock(t *table) *Block {
	width := len(t.rows[0].cells)
	if len(t.heads) != width {
		t.heads = make([]head, width)
	}
	t.settleCounts()
	keys := t.keyColumns()
	if !slices.Contains(keys, false) {
		return nil
	}
	b := &Block{Layout: Table, Start: p.Segments[t.first].Start, End: p.Segments[t.last().segment].End()}
	p.joinLoneSubheadings(t, keys)
	parts := t.partLabels()
	rows, columns := p.rowLabels(t, keys), t.columnLabels(keys)
	for i, r := range t.rows {
		for j, c := range r.cells[:min(width, len(r.cells))] {
			if keys[j] {
				continue
			}
			for n, q := range c.values {
				labels := slices.Concat(rows[i], columns[j])
				if len(parts[j]) == len(c.values) {
					labels = append(labels, parts[j][n])
				} else {
					q.Unit = c.unit(q)
				}
				b.Figures = append(b.Figures, &Figure{Quantity: q, Labels: labels, Row: r.segment, Beside: c.beside})
			}
		}
	}
	if len(b.Figures) == 0 {
		return nil
	}
	p.settleCells(b.Figures, p.Segments[t.rows[0].segment].Separator)
	for i := t.first; i <= t.last().segment; i++ {
		if p.free(i) {
			p.Segments[i].Taken = Table
		}
	}
	return b
}

// unit returns the unit of one of a cell's values: its own, or the one after the last of them if they are alike.
func (c *cell) unit(q token.Quantity) *vocab.Unit {
	if last := c.values[len(c.values)-1]; q.Unit == nil && q.Prefix <= last.Prefix && q.Value < 3*last.Value && last.Value < 3*q.Value {
		return last.Unit
	}
	return q.Unit
}

func (p *Page) rowLabels(t *table, keys []bool) [][]*Label {
	out := make([][]*Label, len(t.rows))
	axes, subheadings := make([]Axis, len(keys)), &Axis{Closed: true}
	latest := make([]*Label, len(keys)) // an empty cell repeats the one above
	var corner, subheading *Label
	numbered := len(keys) > 2 && keys[1] && t.numbersRows()
	if words := t.heads[0].words; keys[0] && (words.Has(vocab.Speeds) || words.HasUnit(vocab.Speeds)) && !t.rows[0].cells[0].numeric() {
		corner = new(Axis).add(InColumn, words, &gloss.Gloss{Measure: gloss.OfLabel(words).Measure})
	}
	for i, r := range t.rows {
		if r.subheading >= 0 && (i == 0 || r.subheading != t.rows[i-1].subheading) {
			words := p.Segments[r.subheading].Tokens
			subheading = subheadings.add(InRow, words, gloss.OfLabel(words))
		}
		for j, c := range r.cells[:min(len(keys), len(r.cells))] {
			if j == 0 && numbered {
				continue
			}
			if keys[j] && !c.empty() {
				axes[j].Closed, axes[j].Head = true, t.heads[j].words
				latest[j] = axes[j].add(InRow, c.words, gloss.OfCell(t.heads[j].words, c.words))
			} else if keys[j] && !slices.Contains(keys[j:], false) {
				latest[j] = nil
			}
		}
		out[i] = slices.DeleteFunc(append([]*Label{corner, subheading}, latest...), func(l *Label) bool { return l == nil })
	}
	return out
}

// numbersRows reports whether the first column only counts the rows.
func (t *table) numbersRows() bool {
	for i, r := range t.rows {
		if !r.cells[0].numeric() || r.cells[0].values[0].Value != float64(i+1) {
			return false
		}
	}
	return len(t.rows) > 2 && !gloss.NamesDimension(t.heads[0].words)
}

// joinLoneSubheadings makes a subheading part of its row's label where each has just one row: the label was wrapped.
func (p *Page) joinLoneSubheadings(t *table, keys []bool) {
	for i, r := range t.rows {
		if !keys[0] || r.subheading < 0 || i > 0 && r.subheading == t.rows[i-1].subheading {
			return
		}
	}
	for i := range t.rows {
		r := &t.rows[i]
		r.cells[0].words, r.subheading = slices.Concat(p.Segments[r.subheading].Tokens, r.cells[0].words), -1
	}
}

func (t *table) columnLabels(keys []bool) [][]*Label {
	out := make([][]*Label, len(keys))
	axis, spans := &Axis{Closed: true}, &Axis{Closed: true}
	// The corner says what the heads are ("clients 1 8 32") unless it is the head of numbers below it.
	if corner := t.heads[0].words; keys[0] && !t.rows[0].cells[0].numeric() && !corner.Has(vocab.Workload|vocab.Variant) {
		axis.Head = corner
	}
	for j, h := range t.heads {
		if keys[j] {
			continue
		}
		if h.span != nil {
			out[j] = append(out[j], spans.add(InColumn, h.span, gloss.OfLabel(h.span)))
		}
		g := gloss.OfLabel(h.words)
		if q, ok := h.words.Quantity(0, false); ok && q.Next == len(h.words) && h.words.Last().Text == ")" && q.Measures() { // "99.9 (usec)"
			g.Measure = gloss.Measure{Kind: gloss.KindOf(q.Unit.Class), Unit: q.Unit}
		} else if ok && q.Next == len(h.words) {
			g = gloss.OfCell(axis.Head, h.words)
		} else if len(h.words) == 0 {
			g.Key, g.Swept = "column "+strconv.Itoa(j), true // nameless columns still differ
		}
		l := axis.add(InColumn, h.words, g)
		if len(h.words) == 0 {
			l.Start = t.rows[0].cells[j].start
		}
		out[j] = append(out[j], l)
	}
	return out
}

// partLabels takes the metrics out of a head such as "IOPS / BW", over cells that have a figure for each.
func (t *table) partLabels() [][]*Label {
	out, axis := make([][]*Label, len(t.heads)), &Axis{Closed: true}
	isMetric := func(t *token.Token) bool { return t.Is(vocab.Speeds|vocab.Aside) || t.IsUnit(vocab.Speeds) }
	for j := range t.heads {
		words := t.heads[j].words
		at := words.Find("/")
		if len(t.rows[0].cells[j].values) != 2 || !isMetric(words.At(at-1)) || !isMetric(words.At(at+1)) {
			continue
		}
		for _, part := range []token.List{words[at-1 : at], words[at+1 : at+2]} {
			out[j] = append(out[j], axis.add(InColumn, part, gloss.OfLabel(part)))
		}
		t.heads[j].words = slices.Concat(words[:at-1], words[at+2:])
	}
	return out
}

// A census counts what a column holds.
type census struct {
	words, numbers int
	counts         int  // whole numbers with no unit of speed
	measured       bool // some have such a unit
}

func (t *table) census(j int) (c census) {
	for _, r := range t.rows {
		switch cell := r.cells[min(j, len(r.cells)-1)]; {
		case cell.numeric():
			q := cell.values[0]
			c.numbers, c.measured = c.numbers+1, c.measured || q.Measures()
			if q.Step >= 1 && !q.Measures() && !q.Signed {
				c.counts++
			}
		case cell.filled():
			c.words++
		}
	}
	return c
}

// keyColumns reports for each column whether it labels the rows, and so holds no figures.
func (t *table) keyColumns() []bool {
	keys, measured := make([]bool, len(t.heads)), make([]bool, len(t.heads))
	for j, h := range t.heads {
		c, name := t.census(j), h.words.Unjoined()
		named := name.Has(vocab.Role|vocab.Speeds|vocab.Delta) || name.HasUnit(vocab.Speeds)
		leading, counted := !slices.Contains(keys[:j], false), c.counts == c.numbers
		first := j == 0 && len(keys) > 1 && (c.words > 0 || !named && (counted || name.Has(vocab.Variant)))
		headless := len(name) == 0 && leading && counted && len(t.heads[len(keys)-1].words) > 0
		dimension := gloss.NamesDimension(h.words) && (!c.measured || j == 0) &&
			(leading && j < len(keys)-1 && !name.Has(vocab.Workload) && !t.namesSides(keys[:j]) && !t.tallies(j) || counted && (name.Has(vocab.Count) || name.Any((*token.Token).IsSetting)))
		keys[j], measured[j] = c.words > c.numbers || first || headless || dimension, c.measured || named
	}
	// Labels stand together at the left, so a column between two of them is one too.
	for j := len(keys) - 3; j >= 0; j-- {
		keys[j] = keys[j] || keys[j+1] && !measured[j] && slices.Contains(keys[j+1:], false)
	}
	return keys
}

// tallies reports whether a column counts what happened in rows that have names of their own. Nobody chooses such numbers.
func (t *table) tallies(j int) bool {
	names, odd := map[string]bool{}, 0
	for _, r := range t.rows {
		if c := r.cells[min(j, len(r.cells)-1)]; c.numeric() && c.values[0].Value > 1000 && !(&Figure{Quantity: c.values[0]}).isSize() {
			odd++
		}
		names[r.cells[0].words.String()] = true
	}
	return j > 0 && !t.rows[0].cells[0].numeric() && len(names) == len(t.rows) && 2*odd > len(t.rows)
}

// namesSides reports whether the first column names variants that have one row each, so that no other is needed to tell rows apart.
func (t *table) namesSides(keys []bool) bool {
	return len(keys) > 0 && len(t.rows) == 2 && t.rows[0].cells[0].words.Has(vocab.Baseline) && t.rows[1].cells[0].words.Has(vocab.Candidate)
}
