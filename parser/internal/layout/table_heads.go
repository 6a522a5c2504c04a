package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A head is the text above one column.
type head struct {
	words token.List
	span  token.List // a head above it that covers several columns
}

// A fit says how well a line must match a table's columns to be their heads.
type fit bool

const (
	exactly fit = false // by their count
	loosely fit = true  // or by where they stand
)

// findHeads looks above a table's first row for the heads of its columns.
func (p *Page) findHeads(t *table) bool {
	line := p.lineAbove(t.first)
	t.heads = p.fitHeads(t, line, loosely)
	if t.heads == nil && p.isSubheading(line) && t.rows[0].figures > 1 {
		between := line
		line = p.lineAbove(line)
		if r, isRow := p.rowAt(line, t.delimiter); isRow && !p.headsRows(r, t.delimiter) && r.numbers() > 2 {
			return false
		}
		if t.heads = p.fitHeads(t, line, loosely); t.heads != nil && p.is(t.first-1, outline.Rule) && !p.is(between-1, outline.Rule) && line == between-1 {
			last := &t.heads[len(t.heads)-1] // the rule stands below, so this is the tail of a wrapped head
			last.words = slices.Concat(last.words, p.Segments[between].Tokens)
		} else if t.heads != nil {
			for i := range t.rows {
				t.rows[i].subheading = between
			}
		}
	}
	if t.heads == nil {
		return false
	}
	t.first = line
	for range 2 {
		upper := t.first - 1
		if p.is(upper, outline.Rule) && t.delimiter == '|' {
			upper--
		}
		if !p.addUpperHeads(t, upper) {
			break
		}
		t.first = upper
	}
	return true
}

// lineAbove returns the segment above i, passing over rules and a blank line, or -1.
func (p *Page) lineAbove(i int) int {
	for skipped := 0; i > 0 && skipped < 3; skipped++ {
		if i--; !p.is(i, outline.Rule) && (!p.is(i, outline.Blank) || skipped > 0 && p.is(i+1, outline.Blank)) {
			return i
		}
	}
	return -1
}

// fitHeads reads segment i as one head for each column, or returns nil.
func (p *Page) fitHeads(t *table, i int, how fit) []head {
	if !p.free(i) || p.Segments[i].Voice != p.Segments[t.rows[0].segment].Voice || statesCount(p.Segments[i].Tokens) {
		return nil
	}
	s, columns := &p.Segments[i], t.columns()
	if t.delimiter != spaces && s.isPartedBy(t.delimiter) {
		cells := p.split(i, t.delimiter, atWideGaps)
		if heads := headsByCount(cells, len(columns), len(columns)-1); heads != nil || how == exactly || t.delimiter != '|' {
			return heads
		}
		return headsByPosition(cells, columns)
	}
	if !t.mayBeHeads(s) || t.delimiter != spaces && (t.delimiter != '|' || !isGapped(s.Text)) {
		return nil
	}
	if _, isRow := p.rowAt(i, spaces); isRow && how == exactly {
		return nil
	}
	wide, narrow := p.split(i, spaces, atWideGaps), p.split(i, spaces, atAnySpace)
	if len(wide) > 0 && wide[0].words.String() == "#" {
		wide, narrow = wide[1:], narrow[1:]
	}
	if len(wide) == 0 || wide[len(wide)-1].numeric() && wide[len(wide)-1].values[0].Measures() {
		return nil
	}
	if wide[0].words.Last().Text == ":" && 2*len(wide) < t.figureColumns() {
		return nil // a heading over rows of repeats
	}
	if heads := t.countHeads(s, wide, narrow, how); heads != nil || how == exactly || !isGapped(s.Text) {
		return heads
	}
	return t.placeHeads(wide, narrow)
}

// mayBeHeads rules out a sentence, and a heading over labelled lines.
func (t *table) mayBeHeads(s *Segment) bool {
	gapped, first := isGapped(s.Text), t.rows[0].cells
	switch {
	case len(s.Text) > longestRow || strings.HasSuffix(s.Text, ".") && !gapped:
		return false
	case !gapped && (strings.HasSuffix(s.Text, ":") || s.Tokens.Count(vocab.Function) > 1+len(first)/4):
		return false
	}
	return !first[0].words.Contains(":", "=") || t.figureColumns() >= 2 && (gapped || !s.Tokens.Contains(":"))
}

// countHeads finds a way to cut a line that gives a head for each column, or for each that holds figures.
func (t *table) countHeads(s *Segment, wide, narrow []cell, how fit) []head {
	columns, gapped := t.columns(), isGapped(s.Text)
	short := max(2, min(t.figureColumns(), len(columns)-1))
	if gapped && len(wide) == short && short < len(columns) && overlapsEach(wide, columns[len(columns)-short:]) {
		return headsByCount(wide, len(columns), short)
	}
	if gapped && how == loosely && t.cut == atWideGaps && len(wide) >= 2 && len(wide) < len(columns)-1 && len(narrow) == len(columns) && standOverOwn(wide, columns) {
		return headsByPosition(wide, columns)
	}
	grouped := groupWords(narrow)
	ways := [][]cell{wide, grouped, narrow}
	if gapped && len(wide) == len(columns)-1 && len(wide) >= 2 && !t.rows[0].cells[0].numeric() && wide[0].from >= columns[0].to {
		ways = nil // the corner is empty
	}
	for _, cells := range ways {
		if len(cells) == len(columns) && (len(cells) > 2 || gapped || headsTwoColumns(cells)) {
			return headsByCount(cells, len(columns), 0)
		}
	}
	for _, cells := range [][]cell{wide, grouped, narrow} {
		if len(cells) == short && short < len(columns) && (gapped || s.Tokens.Has(vocab.Role|vocab.Off|vocab.Clients) || len(cells) > 2) {
			return headsByCount(cells, len(columns), short)
		}
		if gapped && how == loosely && t.cut == atWideGaps {
			break
		}
	}
	return nil
}

// placeHeads sets heads over columns by where they stand.
func (t *table) placeHeads(wide, narrow []cell) []head {
	columns, figures := t.columns(), t.figureColumns()
	heads := headsByPosition(narrow, columns)
	missing := 0
	for j := len(columns) - figures; j < len(columns); j++ {
		if c := columns[j]; len(heads[j].words) == 0 && c.numeric() && !c.values[0].Relative() && j > 0 {
			missing++
		}
	}
	switch spare := len(columns) - len(wide); {
	case missing == 0 && (len(wide) > 1 || figures == 1):
		return heads
	case len(wide) == figures, len(wide) >= 2 && len(wide) <= figures && spare <= 3 && overlapsEach(wide, columns[spare:]):
		return headsByCount(wide, len(columns), len(wide))
	}
	return nil
}

// standOverOwn reports whether each head stands over a column of its own, and none over the first.
func standOverOwn(heads, columns []cell) bool {
	last := 0
	for _, h := range heads {
		under := overlapped(h, columns)
		if len(under) != 1 || under[0] <= last {
			return false
		}
		last = under[0]
	}
	return true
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
func headsTwoColumns(cells []cell) bool {
	left, right := cells[0].words, cells[1].words
	measured := right.Has(vocab.Metric) || right.HasUnit(vocab.Metric)
	return gloss.NamesDimension(left) || measured && !left.Has(vocab.Role) || left.Has(vocab.Role) && right.Has(vocab.Role)
}

// headsByCount sets the cells over the columns from the right. There must be one for each, or just short many.
func headsByCount(cells []cell, columns, short int) []head {
	if len(cells) != columns && (len(cells) != short || short == 0 || short > columns) {
		return nil
	}
	heads := make([]head, columns)
	for j, c := range cells {
		heads[columns-len(cells)+j].words = c.words
	}
	return heads
}

// headsByPosition gives each word to the column that it stands over, or nearest to.
func headsByPosition(words, columns []cell) []head {
	heads := make([]head, len(columns))
	for _, w := range words {
		h := &heads[nearest(w, columns)]
		h.words = slices.Concat(h.words, w.words)
	}
	return heads
}

func nearest(c cell, among []cell) int {
	best, overlap := 0, -1<<30
	for j, other := range among {
		if o := min(c.to, other.to) - max(c.from, other.from); o > overlap {
			best, overlap = j, o
		}
	}
	return best
}

// groupWords joins the words of a line of heads whose alignment was lost, where the wording shows that they belong together.
func groupWords(words []cell) []cell {
	var out []cell
	for i, w := range words {
		if last := len(out) - 1; i > 0 && w.start-out[last].end == 1 && belongTogether(words[i-1].words, w.words, last == 0) {
			out[last] = out[last].joined(w)
		} else {
			out = append(out, w)
		}
	}
	return out
}

var switches = vocab.Named("switch")

func belongTogether(left, right token.List, first bool) bool {
	a, b := left.Last(), right.At(0)
	switch {
	case a.In("with", "without", "no", "+", "w /", "w / o") || b.Text == "+" && len(right) == 1 || a.In("%", "#") && len(left) == 1:
		return true
	case len(right) == 1 && b.Of(switches):
		return a.Kind == token.Word && !a.Is(vocab.State|vocab.Clients) && !first
	case a.Kind == token.Number && len(left) == 1:
		return b.Is(vocab.Clients | vocab.Threads | vocab.Dimension | vocab.Machine)
	case b.Kind == token.Number && len(right) == 1:
		return a.Is(vocab.Repeat) || a.In("pg", "postgresql")
	case b.Unit != nil || b.Is(vocab.Speeds):
		return a.Is(vocab.Role|vocab.Aggregate|vocab.Time) && (!first || !a.Is(vocab.Variant))
	}
	return a.Text == "patch" && gloss.IsVersion(b) || a.Is(vocab.Delta) && b.Text == "%" || a.Is(vocab.Aggregate) && b.Is(vocab.Metric)
}

// addUpperHeads takes segment i as an earlier line of the heads, if it is one.
func (p *Page) addUpperHeads(t *table, i int) bool {
	if !p.free(i) || p.Segments[i].Tokens.Last().In(":", ".") && !isGapped(p.Segments[i].Text) {
		return false
	}
	d, columns := t.delimiter, t.columns()
	if !p.Segments[i].isPartedBy(d) {
		if d != '|' && d != spaces {
			return false
		}
		d = spaces
	}
	cells := p.split(i, d, atWideGaps)
	if d == spaces && len(cells) < 2 {
		return false
	}
	if t.spanHeads(slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.empty() })) {
		return true
	}
	for j := 2; j < len(cells) && p.Segments[i].isRecord(); j++ {
		if cells[j].empty() { // a merged head is saved in the first of its columns
			cells[j].words = cells[j-1].words
		}
	}
	upper := headsByCount(cells, len(columns), len(columns)-1)
	if d == spaces && (upper == nil || len(cells) < len(columns) && !overlapsEach(cells, columns[len(columns)-len(cells):])) {
		upper = headsByPosition(p.split(i, spaces, atAnySpace), columns)
	}
	for j, h := range upper {
		t.heads[j].words = slices.Concat(h.words, t.heads[j].words)
	}
	return upper != nil
}

// spanHeads sets each cell over one round of heads that repeat, as master and patched over "tps lat tps lat".
func (t *table) spanHeads(cells []cell) bool {
	same := func(a, b int) bool {
		return len(t.heads[a].words) > 0 && gloss.KeyOf(t.heads[a].words) == gloss.KeyOf(t.heads[b].words)
	}
	for first := 0; first+3 < len(t.heads); first++ {
		for width := 2; first+2*width <= len(t.heads); width++ {
			if !same(first, first+width) || !same(first+1, first+width+1) {
				continue
			}
			groups := 2
			for first+(groups+1)*width <= len(t.heads) && same(first, first+groups*width) {
				groups++
			}
			skipped := len(cells) - groups // a head over the labels
			if first+groups*width < len(t.heads) && skipped > 0 && cells[0].from >= t.columns()[first].from {
				skipped = 0
			}
			if skipped < 0 || skipped > 2 {
				return false
			}
			for j := range groups * width {
				t.heads[first+j].span = cells[skipped+j/width].words
			}
			return true
		}
	}
	return false
}
