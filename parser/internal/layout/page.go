package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Page is a mail's lines as the readers work through them.
type Page struct {
	Doc      *lines.Doc
	Segments []Segment
}

// A Segment is a line, or the piece of one that is left beside a tool's output.
type Segment struct {
	lines.Line
	Taken   Layout // by which reader, if any
	Figured bool   // it holds a digit

	terms token.List
}

func newPage(d *lines.Doc) *Page {
	p := &Page{Doc: d, Segments: make([]Segment, len(d.Lines))}
	for i, l := range d.Lines {
		p.Segments[i] = Segment{Line: l, Figured: l.Kind == lines.Text && token.HasDigit(l.Text)}
	}
	return p
}

// Free reports whether segment i is text that no reader has taken.
func (p *Page) Free(i int) bool {
	return i >= 0 && i < len(p.Segments) && p.Segments[i].Kind == lines.Text && p.Segments[i].Taken == ""
}

// Terms returns the tokens of segment i.
func (p *Page) Terms(i int) token.List {
	s := &p.Segments[i]
	if s.terms == nil {
		s.terms = token.Terms(p.Doc.Text, s.Start, s.End())
	}
	return s.terms
}

// Text returns what the tokens cover, with single spaces.
func (p *Page) Text(l token.List) string {
	if len(l) == 0 {
		return ""
	}
	return p.Doc.Excerpt(l[0].Start, l[len(l)-1].End)
}

// FlowsOn reports whether segment i is a line of prose that was wrapped onto the next.
func (p *Page) FlowsOn(i int) bool {
	const wrapsFrom = 45
	if !p.Free(i) || !p.Free(i+1) || p.Segments[i].Voice != p.Segments[i+1].Voice {
		return false
	}
	text, next := p.Segments[i].Text, strings.TrimSpace(p.Segments[i+1].Text)
	if strings.ContainsAny(text[len(text)-1:], ".:!?") || bulletWidth(next) > 0 {
		return false
	}
	return len(text) >= wrapsFrom && strings.Count(strings.TrimSpace(text), "  ") < 2 || strings.HasSuffix(text, ",")
}

// bulletWidth returns the length of the list marker that text starts with: "- ", "* ", "1) ", "2. ".
func bulletWidth(text string) int {
	if len(text) > 2 && strings.ContainsRune("-*+", rune(text[0])) && text[1] == ' ' {
		return 2
	}
	n := 0
	for n < len(text) && n < 2 && token.IsDigit(text[n]) {
		n++
	}
	if n > 0 && n+2 < len(text) && (text[n] == ')' || text[n] == '.') && text[n+1] == ' ' {
		return n + 2
	}
	return 0
}

// Unbulleted returns the tokens of segment i without its list marker.
func (p *Page) Unbulleted(i int) token.List {
	s, l := p.Segments[i], p.Terms(i)
	text := strings.TrimLeft(s.Text, " \t")
	for from := s.End() - len(text) + bulletWidth(text); len(l) > 0 && l[0].Start < from; {
		l = l[1:]
	}
	return l
}
