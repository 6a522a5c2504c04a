package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// tableBlock turns a table's cells into figures, each labelled by its row and its column.
func (p *Page) tableBlock(t *table) *Block {
	width := len(t.rows[0].cells)
	if len(t.heads) != width {
		t.heads = make([]head, width)
	}
	keys := t.keyColumns()
	if !slices.Contains(keys, false) {
		return nil
	}
	last := t.rows[len(t.rows)-1].segment
	b := &Block{Layout: Table, Start: p.Segments[t.first].Start, End: p.Segments[last].End()}
	if keys[0] && t.heads[0].text != "" {
		b.Caption = new(Axis).Add(InColumn, t.heads[0].text, t.heads[0].start)
	}
	columns := t.columnLabels(keys)
	axes, sections := make([]Axis, width), &Axis{Closed: true}
	latest := make([]*Label, width)
	var section *Label
	t.joinLoneSections(p, keys)
	for _, r := range t.rows {
		if r.section >= 0 && (section == nil || section.Start != p.Segments[r.section].Start) {
			section = sections.Add(InRow, strings.TrimSpace(p.Segments[r.section].Text), p.Segments[r.section].Start)
		}
		var labels []*Label
		if section != nil {
			labels = append(labels, section)
		}
		for j, c := range r.cells[:min(width, len(r.cells))] {
			if keys[j] && c.text != "" {
				axes[j].Closed = true
				latest[j] = axes[j].Add(InRow, c.text, c.start)
				latest[j].Head = t.heads[j].text
			}
			if keys[j] && latest[j] != nil && (c.text != "" || slices.Contains(keys[j:], false)) {
				labels = append(labels, latest[j]) // an empty cell repeats the one above
			}
		}
		for j, c := range r.cells[:min(width, len(r.cells))] {
			if keys[j] {
				continue
			}
			for _, q := range c.values {
				b.Figures = append(b.Figures, &Figure{Quantity: q, Labels: slices.Concat(labels, columns[j]), Row: r.segment, Beside: c.beside})
			}
		}
	}
	for i := t.first; i <= last; i++ {
		if p.Free(i) {
			p.Segments[i].Taken = Table
		}
	}
	return b
}

// joinLoneSections makes a subheading part of its row's label where each has just one row: the label was wrapped.
func (t *table) joinLoneSections(p *Page, keys []bool) {
	for i, r := range t.rows {
		if !keys[0] || r.section < 0 || i > 0 && r.section == t.rows[i-1].section {
			return
		}
	}
	for i := range t.rows {
		r := &t.rows[i]
		r.cells[0].text, r.section = strings.TrimSpace(p.Segments[r.section].Text)+" "+r.cells[0].text, -1
	}
}

func (t *table) columnLabels(keys []bool) [][]*Label {
	out := make([][]*Label, len(keys))
	axis, groups := &Axis{Closed: true}, &Axis{Closed: true}
	// The corner says what the heads are ("clients 1 8 32") unless it is the head of numbers below it.
	corner := ""
	if name := t.heads[0].text; keys[0] && !t.rows[0].cells[0].numeric() && !token.Terms(name, 0, len(name)).Has(vocab.Workload|vocab.Variant) {
		corner = t.heads[0].text
	}
	for j, h := range t.heads {
		if keys[j] {
			continue
		}
		if h.group != nil {
			out[j] = append(out[j], groups.Add(InColumn, h.group.text, h.group.start))
		}
		l := axis.Add(InColumn, h.text, h.start)
		if h.text == "" {
			l.Text, l.Start = strings.Repeat("'", j), t.rows[0].cells[j].start // nameless columns still differ
		} else if strings.Trim(h.text, "0123456789.kKMGB") == "" {
			l.Head = corner
		}
		out[j] = append(out[j], l)
	}
	return out
}

// keyColumns reports for each column whether it labels the rows, and so holds no figures.
func (t *table) keyColumns() []bool {
	keys, measured := make([]bool, len(t.heads)), make([]bool, len(t.heads))
	for j, h := range t.heads {
		words, numbers, counts := 0, 0, 0
		for _, r := range t.rows {
			switch c := r.cells[min(j, len(r.cells)-1)]; {
			case c.numeric():
				numbers++
				measured[j] = measured[j] || c.values[0].Measures()
				if q := c.values[0]; q.Step >= 1 && !q.Measures() && !q.Signed {
					counts++
				}
			case c.filled():
				words++
			}
		}
		name := token.Terms(h.text, 0, len(h.text))
		named := name.Has(vocab.Role|vocab.Throughput|vocab.Time|vocab.Delta) || slices.ContainsFunc(name, func(t token.Token) bool {
			return t.Unit != nil && t.Unit.Class != vocab.OtherMetric || token.IsCompound(t.Text)
		})
		first := j == 0 && len(keys) > 1 && (words > 0 || !named && (counts == numbers || name.Has(vocab.Variant)))
		leading := !slices.Contains(keys[:j], false)
		headless := h.text == "" && leading && counts == numbers && t.heads[len(keys)-1].text != ""
		dimension := namesDimension(name) && (leading || name.Has(vocab.Clients|vocab.Threads|vocab.Scale) || slices.ContainsFunc(name, token.Token.IsSetting))
		keys[j] = words > numbers || first || headless || dimension && (!measured[j] || j == 0) && j < len(keys)-1
		measured[j] = measured[j] || named
	}
	// Labels stand together at the left, so a column between two of them is one too.
	for j := len(keys) - 3; j >= 0; j-- {
		keys[j] = keys[j] || keys[j+1] && !measured[j] && slices.Contains(keys[j+1:], false)
	}
	return keys
}
