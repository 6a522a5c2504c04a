package layout

import (
	"strings"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A cell is one field of a table's line.
type cell struct {
	start, end int // in the text
	from, to   int // on the screen
	text       string
	values     []token.Quantity // several when repeats share the cell
	beside     []token.Quantity
	missing    bool
}

func (c cell) numeric() bool { return len(c.values) > 0 }
func (c cell) filled() bool  { return c.text != "" && !c.missing }

// delimiter is what separates a table's cells; a space stands for any run of white space.
type delimiter byte

// longestRow bounds the lines that are tried as rows.
const longestRow = 2000

func delimiterOf(text string) delimiter {
	switch commas := strings.Count(text, ","); {
	case strings.Contains(text, "|"):
		return '|'
	case strings.Count(text, " / ") >= 2 && !strings.ContainsAny(text, ":-"):
		return '/'
	case strings.Count(text, ";") >= 1 && !strings.Contains(text, "; ") && !strings.HasSuffix(text, ";"):
		return ';'
	case commas >= 1 && !strings.Contains(text, ", ") && !strings.Contains(strings.TrimSpace(text), "  ") && !strings.Contains(text, "\t") && commasSeparate(text):
		return ','
	}
	return ' '
}

// commasSeparate reports whether a comma stands somewhere other than inside a number.
func commasSeparate(text string) bool {
	for field := range strings.FieldsSeq(text) {
		l := token.Split(field, 0, len(field), 12)
		if i := l.Find(","); i >= 0 && i < len(l)-1 {
			return true
		}
	}
	return false
}

// split cuts segment i into cells. For white space, narrow cuts at every space and not only at wide gaps.
func (p *Page) split(i int, d delimiter, narrow bool) []cell {
	s := p.Segments[i]
	var cells []cell
	if d == ' ' {
		cells = p.splitSpaced(p.Unbulleted(i), narrow)
	} else {
		cells = p.splitAt(s, byte(d))
	}
	column, at := 0, s.Start
	advance := func(to int) int {
		for _, r := range p.Doc.Text[at:to] {
			if column++; r == '\t' {
				column = (column + 7) / 8 * 8
			}
		}
		at = to
		return column
	}
	for j := range cells {
		cells[j].from = advance(cells[j].start)
		cells[j].to = advance(cells[j].end)
	}
	return cells
}

func (p *Page) splitAt(s Segment, d byte) []cell {
	var cells []cell
	from, quoted := 0, false
	for i := 0; i <= len(s.Text); i++ {
		if i < len(s.Text) && (s.Text[i] != d || quoted || d == '/' && (i == 0 || s.Text[i-1] != ' ')) {
			quoted = quoted != (s.Text[i] == '"' && d != '|')
			continue
		}
		l := token.Terms(p.Doc.Text, s.Start+from, s.Start+i)
		if outer := d == '|' && len(l) == 0 && (from == 0 || i == len(s.Text)); !outer {
			c := p.cellOf(trimMarks(l, "\"*`"))
			c.start, c.end = s.Start+from, s.Start+i
			cells = append(cells, c)
		}
		from = i + 1
	}
	return cells
}

func trimMarks(l token.List, marks string) token.List {
	for len(l) > 0 && l[0].Kind == token.Mark && strings.Contains(marks, l[0].Text) {
		l = l[1:]
	}
	for len(l) > 0 && l[len(l)-1].Kind == token.Mark && strings.Contains(marks, l[len(l)-1].Text) {
		l = l[:len(l)-1]
	}
	return l
}

func (p *Page) splitSpaced(l token.List, narrow bool) []cell {
	var cells []cell
	for i := 0; i < len(l); {
		end := p.fieldEnd(l, i)
		c := p.cellOf(l[i:end])
		last := len(cells) - 1
		switch {
		case end == i+1 && l[i].Kind == token.Mark && (utf8.RuneLen([]rune(l[i].Text)[0]) > 2 || l[i].Text == ":" || l[i].Text == "*"):
			// a coloured dot, a footnote's star or a lone colon
		case !narrow && last >= 0 && !p.wideGap(l, i) && (!c.numeric() || !cells[last].numeric()):
			cells[last] = cell{start: cells[last].start, end: c.end, text: p.Doc.Text[cells[last].start:c.end]}
		default:
			cells = append(cells, c)
		}
		i = end
	}
	return cells
}

func (p *Page) wideGap(l token.List, i int) bool {
	return i > 0 && i < len(l) && l[i].Start-l[i-1].End > 1 || i < len(l) && l[i].Start > 0 && p.Doc.Text[l[i].Start-1] == '\t'
}

// fieldEnd returns the end of the field at i: a word, or a number with its unit, and any brackets after it.
func (p *Page) fieldEnd(l token.List, i int) int {
	end := i + 1
	if q, ok := l.Quantity(p.Doc.Text, i, false); ok {
		end = q.Next
	}
	for end < len(l) {
		if closing := bracketEnd(l, end); closing > 0 && (l[end].Start-l[end-1].End <= 2 || l[i].Kind == token.Number) {
			end = closing
		} else if l[end].Glued {
			end++
		} else {
			break
		}
	}
	return max(end, bracketEnd(l, i))
}

// bracketEnd returns the position after the bracket that closes the one at i, or 0.
func bracketEnd(l token.List, i int) int {
	const longest = 40
	var closing string
	reach := longest
	switch l.At(i).Text {
	case "(":
		closing = ")"
	case "[":
		closing = "]"
	case "*": // mmtests puts a significant change between stars
		if closing, reach = "*", 4; l.Clip(i, i+reach).Find("%") < 0 {
			return 0
		}
	default:
		return 0
	}
	if n := l.Clip(i+1, i+1+reach).Find(closing); n >= 0 {
		return i + n + 2
	}
	return 0
}

func (p *Page) cellOf(l token.List) cell {
	if len(l) == 0 {
		return cell{}
	}
	c := cell{start: l[0].Start, end: l[len(l)-1].End}
	c.text = p.Doc.Text[c.start:c.end]
	inner := trimMarks(l, "()")
	c.missing = len(inner) == 1 && (inner[0].Is(vocab.Missing) || strings.Trim(inner[0].Text, "-?") == "")
	i := 0
	if len(inner) < len(l) && l[0].Text == "(" {
		if q, ok := inner.Quantity(p.Doc.Text, 0, false); ok && q.Relative() && q.Next == len(inner) {
			c.values = []token.Quantity{q}
		}
		return c
	}
	for i < len(l) {
		q, ok := l.Quantity(p.Doc.Text, i, true)
		if !ok {
			break
		}
		if q.Relative() && c.numeric() {
			c.beside = append(c.beside, q)
		} else {
			c.values = append(c.values, q)
		}
		for i = q.Next; l.At(i).Text == "*" && bracketEnd(l, i) == 0; {
			i++
		}
		if end := bracketEnd(l, i); end > 0 {
			inside := p.quantities(l[i+1 : end-1])
			if len(inside) == 1 && inside[0].Unit == nil && !inside[0].Relative() && l[i:end].Words() > 0 && !l[i:end].Has(vocab.Deviation) {
				break // "1600 (8 workers)" is a label
			}
			c.beside, i = append(c.beside, inside...), end
		}
		if sep := l.At(i).Text; sep == "/" || sep == "," {
			i++
		}
	}
	if i < len(l) {
		c.values, c.beside = nil, nil
	}
	return c
}

// quantities returns every quantity among the tokens.
func (p *Page) quantities(l token.List) []token.Quantity {
	var out []token.Quantity
	for i := 0; i < len(l); i++ {
		if q, ok := l.Quantity(p.Doc.Text, i, false); ok {
			out, i = append(out, q), q.Next-1
		}
	}
	return out
}
