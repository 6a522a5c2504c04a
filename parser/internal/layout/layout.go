// Package layout is the parser's second stage. It has one reader for each way
// of setting out figures. A reader yields numbers with the labels written next
// to them; what the labels mean is decided later.
package layout

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
)

// A Reader finds the figures in one layout, and takes their text off the page.
type Reader interface {
	Read(p *Page) []*Block
}

// readers run in order, from the strictest layout to the loosest.
var readers = []Reader{toolReader{}, robotReader{}, tableReader{}, labelledReader{}, sentenceReader{}}

// Layout names the way a block is set out.
type Layout string

// The layouts.
const (
	ToolOutput Layout = "tool output"
	Table      Layout = "table"
	Labelled   Layout = "labelled lines"
	Sentences  Layout = "sentence"
)

// A Block is figures that are set out together.
type Block struct {
	Layout     Layout
	Start, End int
	Voice      int
	Figures    []*Figure
	Run        *tool.Block // for ToolOutput
	Caption    *Label      // the corner of a table
}

// A Figure is a number and the labels written next to it, the most general first.
type Figure struct {
	token.Quantity
	Labels []*Label
	Row    int              // figures on one line or in one sentence share it
	Beside []token.Quantity // what stands in brackets after it
	Field  tool.Field       // for ToolOutput
}

// Place says where a label stands.
type Place string

// The places.
const (
	InColumn  Place = "column"
	InRow     Place = "row"
	OnLine    Place = "line"
	InClause  Place = "clause"
	InHeading Place = "heading"
	InLeadIn  Place = "lead-in"
	InCommand Place = "command"
	InSQL     Place = "statement"
)

// Side is a figure's position in a pair that has no names.
type Side uint8

// The sides.
const (
	From Side = iota + 1 // from A to B
	To
	Left // A vs. B
	Right
)

// A Label is text that tells figures apart.
type Label struct {
	Text  string
	Head  string // for a table cell, the head of its column
	Start int
	Place Place
	Axis  *Axis
	Side  Side
}

// An Axis is the labels that take turns in one place, such as a table's column heads.
type Axis struct {
	Labels []*Label
	Closed bool // its figures are compared with no others
}

// Add puts a new label on the axis.
func (a *Axis) Add(place Place, text string, start int) *Label {
	l := &Label{Text: text, Start: start, Place: place, Axis: a}
	a.Labels = append(a.Labels, l)
	return l
}

// Read runs every reader and returns the blocks in the order of the text.
func Read(d *lines.Doc) (*Page, []*Block) {
	p := newPage(d)
	var blocks []*Block
	for _, r := range readers {
		blocks = append(blocks, r.Read(p)...)
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int { return cmp.Compare(a.Start, b.Start) })
	for _, b := range blocks {
		b.Voice = d.Lines[d.LineAt(b.Start)].Voice
		settleSeparators(b.Figures)
	}
	return p, blocks
}

// settleSeparators reads 1.234 and 1,234 the continental way where their neighbours are written so.
func settleSeparators(figures []*Figure) {
	if !slices.ContainsFunc(figures, func(f *Figure) bool { return f.Style == token.DecimalComma }) {
		return
	}
	for _, f := range figures {
		switch f.Style {
		case token.EitherComma:
			f.Value, f.Step = token.Round(f.Value/1000, 1e-3), 1e-3
		case token.EitherPoint:
			f.Value, f.Step = token.Round(f.Value*1000, 1), 1
		}
	}
}
