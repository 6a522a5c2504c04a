package layout

import (
	"sort"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Page is a mail's lines, and what the readers made of them.
type Page struct {
	Doc        *outline.Doc
	Segments   []Segment
	Blocks     []*Block
	Rows       []*Row      // every line with figures
	Paragraphs []Paragraph // the text that is in no table, list of figures or tool's output
}

// A Segment is a line, or the piece of one that is left beside a tool's output.
type Segment struct {
	outline.Line
	Taken  Layout // by which reader, if any
	posted bool   // in a report of hearsay's own

	naming bool // it stands before a tool's output, so that its digits are part of a name
}

// A Paragraph is the free segments from First to Last that one writer wrote without a break.
type Paragraph struct {
	First, Last int
	Start, End  int
	Voice       int
	Sentences   []outline.Sentence
}

func newPage(d *outline.Doc) *Page {
	p := &Page{Doc: d, Segments: make([]Segment, len(d.Lines))}
	for i := range d.Lines {
		p.Segments[i].Line = d.Lines[i]
	}
	return p
}

// free reports whether segment i is text that no reader has taken.
func (p *Page) free(i int) bool {
	return i >= 0 && i < len(p.Segments) && p.Segments[i].Genre.IsText() && p.Segments[i].Taken == "" && len(p.Segments[i].Tokens) > 0
}

// figured reports whether segment i is free and holds a number.
func (p *Page) figured(i int) bool {
	return p.free(i) && !p.Segments[i].naming && p.Segments[i].Tokens.Any((*token.Token).Numeric) && !hasDate(p.Segments[i].Tokens)
}

var months = vocab.Named("month")

// hasDate reports whether a line gives a date with its time of day, as listings of files and of events do.
func hasDate(l token.List) bool {
	for i, t := range l {
		if t.Kind == token.Clock && strings.Contains(t.Text, ":") {
			before := l.Clip(i-6, i)
			if before.Any(func(t *token.Token) bool { return t.Of(months) || t.Whole() && t.Value > 1990 && t.Value < 2100 }) && (before.Contains("-", "/") || before.Words() > 0) {
				return true
			}
		}
	}
	return false
}

// is reports whether segment i exists and is of a genre.
func (p *Page) is(i int, g outline.Genre) bool {
	return i >= 0 && i < len(p.Segments) && p.Segments[i].Genre == g
}

// flowsOn reports whether segment i is a line of prose that was wrapped onto the next.
func (p *Page) flowsOn(i int) bool {
	return p.free(i) && p.free(i+1) && outline.FlowsOn(&p.Segments[i].Line, &p.Segments[i+1].Line)
}

func (p *Page) cutParagraphs() {
	for i := 0; i < len(p.Segments); i++ {
		if !p.free(i) {
			continue
		}
		para := Paragraph{First: i, Start: p.Segments[i].Start, Voice: p.Segments[i].Voice}
		lines := []*outline.Line{&p.Segments[i].Line}
		for ; p.free(i+1) && p.Segments[i+1].Voice == para.Voice; i++ {
			lines = append(lines, &p.Segments[i+1].Line)
		}
		para.Last, para.End, para.Sentences = i, p.Segments[i].End(), p.Doc.Sentences(lines)
		p.Paragraphs = append(p.Paragraphs, para)
	}
}

// ParagraphAt returns the index of the first paragraph that ends after an offset.
func (p *Page) ParagraphAt(offset int) int {
	return sort.Search(len(p.Paragraphs), func(i int) bool { return p.Paragraphs[i].End > offset })
}

// isGapped reports whether a line has the wide gaps of aligned columns. Two spaces after a full stop are none.
func isGapped(text string) bool {
	text = strings.TrimSpace(text)
	return strings.Count(text, "  ") > strings.Count(text, ".  ") || strings.Contains(text, "\t")
}
