package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A cell is one field of a table's line.
type cell struct {
	words      token.List
	start, end int              // in the text
	from, to   int              // on the screen
	values     []token.Quantity // several when repeats share the cell
	beside     []token.Quantity
	missing    bool
}

func (c *cell) numeric() bool { return len(c.values) > 0 }
func (c *cell) empty() bool   { return len(c.words) == 0 }
func (c *cell) filled() bool  { return !c.empty() && !c.missing }

// joined returns one cell of words that covers c and a later cell.
func (c *cell) joined(later cell) cell {
	words := append(c.words[:len(c.words):len(c.words)], later.words...)
	return cell{words: words, start: c.start, end: later.end, from: c.from, to: later.to}
}

// delimiter is what separates a table's cells.
type delimiter byte

// spaces stands for any run of white space.
const spaces delimiter = ' '

// isRecord reports whether the segment is a whole line of a sheet, which the outline has cut into cells.
// Whatever parts them, it counts as parted by tabs.
func (s *Segment) isRecord() bool {
	return len(s.Cells) > 1 && s.Start <= s.Cells[0].Start && s.Cells[len(s.Cells)-1].End <= s.End()
}

func (s *Segment) isPartedBy(d delimiter) bool {
	if s.isRecord() {
		return d == '\t'
	}
	return strings.IndexByte(s.Text, byte(d)) >= 0
}

func delimiterOf(s *Segment) delimiter {
	text := strings.TrimSpace(s.Text)
	switch {
	case s.isRecord():
		return '\t'
	case strings.Contains(text, "|"):
		return '|'
	case s.Part > 0 && strings.Contains(text, "\t") && !strings.Contains(text, "  "): // a sheet, whose cells may be empty
		return '\t'
	case strings.Count(text, " / ") >= 2 && !strings.ContainsAny(text, ":-") && !isGapped(text):
		return '/'
	case strings.Contains(text, ";") && !strings.Contains(text, "; ") && !strings.HasSuffix(text, ";"):
		return ';'
	case !strings.Contains(text, ", ") && !isGapped(text) && s.Tokens.Clip(0, len(s.Tokens)-1).Contains(","):
		return ','
	}
	return spaces
}

// A cut says which white space parts cells.
type cut bool

const (
	atWideGaps cut = false // and between numbers
	atAnySpace cut = true
)

// split cuts segment i into cells.
func (p *Page) split(i int, d delimiter, at cut) []cell {
	s := &p.Segments[i]
	var cells []cell
	switch {
	case d == spaces:
		cells = splitSpaced(withoutComment(s.Unbulleted()), at)
	case s.isRecord():
		cells = make([]cell, len(s.Cells))
		for j, c := range s.Cells {
			cells[j] = cellIn(s.Tokens.Within(c.Start, c.End), c.Start, c.End)
		}
	default:
		cells = p.splitAt(s, byte(d))
	}
	column, offset := 0, s.Start
	advance := func(to int) int {
		for _, r := range p.Doc.Text[offset:max(offset, to)] {
			if column++; r == '\t' {
				column = (column + 7) / 8 * 8
			}
		}
		offset = max(offset, to)
		return column
	}
	for j := range cells {
		cells[j].from = advance(cells[j].start)
		cells[j].to = advance(cells[j].end)
	}
	return cells
}

// withoutComment cuts what is written after the figures: "<-- look", or "--> 12% faster".
func withoutComment(l token.List) token.List {
	for i := 1; i < len(l); i++ {
		if l[i].Text == "<" && l.At(i+1).In("-", "--", "=") && l[i+1].Glued() && !l.At(i+2).Numeric() && !l[i].Glued() && l[:i].Any((*token.Token).Numeric) {
			return l[:i]
		}
	}
	if last := len(l) - 1; l.Last().Is(vocab.Better|vocab.Worse) && l.At(last-1).In("%", "x") && l.At(last-2).Numeric() {
		if figures := l[:last-2].Trim("+", "-", "~", "->", "-->", "=>", "="); len(figures.Quantities()) > 1 && l[0] == figures[0] {
			return figures
		}
	}
	return l
}

func (p *Page) splitAt(s *Segment, d byte) []cell {
	var cells []cell
	from, quoted := 0, false
	for i := 0; i <= len(s.Text); i++ {
		if i < len(s.Text) && (s.Text[i] != d || quoted || d == '/' && (i == 0 || s.Text[i-1] != ' ')) {
			quoted = quoted != (s.Text[i] == '"' && d != '|')
			continue
		}
		l := s.Tokens.Within(s.Start+from, s.Start+i)
		if d == ',' { // in "4,700.5" the comma was taken for part of a number
			l = token.Between(p.Doc.Text, s.Start+from, s.Start+i)
		}
		if outer := d == '|' && len(l) == 0 && (from == 0 || i == len(s.Text)); !outer {
			cells = append(cells, cellIn(l, s.Start+from, s.Start+i))
		}
		from = i + 1
	}
	return cells
}

// cellIn returns the cell that takes a range of the text.
func cellIn(l token.List, start, end int) cell {
	c := cellOf(withoutComment(l).Trim(`"`, "*", "`"))
	c.start, c.end = start, end
	return c
}

func splitSpaced(l token.List, at cut) []cell {
	var cells []cell
	for i := 0; i < len(l); {
		end := fieldEnd(l, i)
		c, last := cellOf(l[i:end]), len(cells)-1
		switch {
		case end == i+1 && l[i].Kind == token.Mark && (len(l[i].Text) > 2 && l[i].Text != "+/-" || l[i].In(":", "*", "->", "=>", "/")):
			// a coloured dot, a footnote's star, a lone colon or an arrow
		case at == atWideGaps && last >= 0 && l[i].Gap < token.Wide && (!c.numeric() || !cells[last].numeric()):
			cells[last] = cells[last].joined(c)
		default:
			cells = append(cells, c)
		}
		i = end
	}
	return cells
}

// fieldEnd returns the end of the field at i: a word, or a number with its unit, and any brackets after it.
func fieldEnd(l token.List, i int) int {
	end := i + 1
	q, numeric := l.Quantity(i, false)
	if numeric {
		end = q.Next
	}
	for end < len(l) {
		if closing := bracketEnd(l, end); closing > 0 && (l[end].Start-l[end-1].End <= 2 || numeric) {
			end = closing
		} else if l[end].Glued() {
			end++
		} else if next, ok := l.Quantity(end+1, false); ok && numeric && l[end].Text == "/" && l[end].Gap == token.Space && l[end-1].Text != ")" {
			end = next.Next // "310 / 305 / 312"
		} else {
			break
		}
	}
	return max(end, bracketEnd(l, i))
}

// bracketEnd returns the position after the bracket that closes the one at i, or 0.
func bracketEnd(l token.List, i int) int {
	if starred := l.Clip(i+1, i+5); l.At(i).Text == "*" && starred.Contains("%") && starred.Contains("*") {
		return i + starred.Find("*") + 2 // mmtests puts a significant change between stars
	}
	return l.Closing(i)
}

func cellOf(l token.List) cell {
	if len(l) == 0 {
		return cell{}
	}
	c := cell{words: l, start: l[0].Start, end: l.Last().End}
	inner := l.Trim("(", ")")
	c.missing = len(inner) == 1 && (inner[0].Is(vocab.Missing) || strings.Trim(inner[0].Text, "-?") == "")
	if l[0].Text == "(" {
		if q, ok := inner.Quantity(0, false); ok && q.Relative() && q.Next == len(inner) {
			c.values = []token.Quantity{q}
		}
	} else if !c.readValues() {
		c.values, c.beside = nil, nil
	}
	return c
}

// readValues reports whether the cell is nothing but numbers and their brackets.
func (c *cell) readValues() bool {
	l := c.words
	for i := 0; i < len(l); i = l.Skip(i, "/", ",") {
		q, ok := l.Quantity(i, true)
		switch {
		case !ok:
			return false
		case q.Relative() && c.numeric():
			c.beside = append(c.beside, q)
		default:
			c.values = append(c.values, q)
		}
		for i = q.Next; l.At(i).Text == "*" && bracketEnd(l, i) == 0; {
			i++
		}
		for end := bracketEnd(l, i); end > 0; end = bracketEnd(l, i) {
			inside := l[i+1 : end-1].Quantities()
			if len(inside) == 1 && inside[0].Unit == nil && !inside[0].Relative() && l[i:end].Words() > 0 && !l[i:end].Has(vocab.Deviation) {
				return false // "1600 (8 workers)" is a label
			}
			c.beside, i = append(c.beside, inside...), end
		}
	}
	return true
}

// overlapped returns the columns that a cell stands over or under.
func overlapped(c cell, columns []cell) (under []int) {
	for j, col := range columns {
		if c.from < col.to && col.from < c.to {
			under = append(under, j)
		}
	}
	return under
}
