// Package layout finds figures: numbers with the labels that are written beside and above them. It has one reader for
// each way of setting figures out. The readers go by what labels mean, which they ask of package gloss, to tell heads from
// cells and to give figures their units. Whether a figure is a result, and which figures are sides, is decided later.
package layout

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/internal/text/post"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
)

// A reader finds the figures in one layout, and takes their lines off the page.
type reader interface {
	read(p *Page) []*Block
}

// readers run in order, from the strictest layout to the loosest.
var readers = []reader{postReader{}, toolReader{}, robotReader{}, tableReader{}, labelledReader{}, sentenceReader{}}

// Layout names the way a block is set out.
type Layout string

// The layouts.
const (
	ToolOutput Layout = "tool output"
	Table      Layout = "table"
	Labelled   Layout = "labelled lines"
	Sentence   Layout = "sentence"
)

// A Block is figures that are set out together.
type Block struct {
	Layout     Layout
	Start, End int
	Voice      int
	Figures    []*Figure
	Run        *tool.Block // for ToolOutput
	Words      token.List  // for a Sentence
	Within     *Block      // for Loose: the block that it stands in, if any
	Apart      bool        // it is a report by itself, and no sequel to the figures above it

	// Headings are the labels that stand over the whole block, the outermost first.
	Headings []*Label
	Section  *Section
}

// A Section is blocks with nothing between them that could have changed what is measured.
type Section struct {
	// Lead is the writer's prose between these blocks and the ones before.
	Lead []outline.Sentence
	// LeadIn is what the last of that prose says, if it leads straight to the figures.
	LeadIn *gloss.Gloss
}

// A Figure is a number and the labels written next to it, the most general first.
type Figure struct {
	token.Quantity
	Spot
	Block  *Block
	Labels []*Label
	Row    int              // figures on one line share it
	Remark token.List       // what stands in brackets after it
	Beside []token.Quantity // the numbers in that, and a printed change
	Field  tool.Field       // for ToolOutput
	Posted *post.Row        // its row in a report of hearsay's own
}

// AllLabels returns the headings over the figure and then its own labels.
func (f *Figure) AllLabels() []*Label { return slices.Concat(f.Block.Headings, f.Labels) }

// Place says where a label stands.
type Place string

// The places.
const (
	InColumn  Place = "column"
	InRow     Place = "row"
	OnLine    Place = "line"
	InNote    Place = "note"
	InClause  Place = "clause"
	InHeading Place = "heading"
	InLeadIn  Place = "lead-in"
	InCommand Place = "command"
	InSQL     Place = "statement"
)

// Side is a figure's position in a pair.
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
	*gloss.Gloss
	Words token.List // as written
	Start int
	Place Place
	Axis  *Axis
	Side  Side
}

// An Axis is the labels that take turns in one place, such as a table's column heads.
type Axis struct {
	Labels []*Label
	Head   token.List // what a table calls them
	Closed bool       // its figures are compared with no others

	contrast Contrast
}

// add puts a label on the axis.
func (a *Axis) add(place Place, words token.List, g *gloss.Gloss) *Label {
	l := &Label{Gloss: g, Words: words, Start: words.At(0).Start, Place: place, Axis: a}
	a.Labels = append(a.Labels, l)
	return l
}

// Read runs every reader over a text.
func Read(d *outline.Doc) *Page {
	p := newPage(d)
	for _, r := range readers {
		p.Blocks = append(p.Blocks, r.read(p)...)
	}
	slices.SortStableFunc(p.Blocks, func(a, b *Block) int { return cmp.Compare(a.Start, b.Start) })
	for _, b := range p.Blocks {
		b.Voice = d.VoiceAt(b.Start)
		for _, f := range b.Figures {
			f.Block = b
		}
		settleSeparators(b.Figures)
	}
	p.hangHeadings()
	p.spotFigures()
	return p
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

// adopt gives a bare figure the unit of another, and that one's prefix too, as in "4.5 to 4.7M IOPS".
func (f *Figure) adopt(model *Figure) {
	f.Unit = model.Unit
	if by := model.Prefix; f.Prefix == 0 && by > 0 && f.Value*by < 12*model.Value {
		f.Step *= by
		f.Value, f.Prefix = token.Round(f.Value*by, f.Step), by
	}
}
