package layout

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Loose is the layout of a number that no reader took. All that is known of it is its Spot.
const Loose Layout = "loose"

// A Spot is what stands beside and above a figure, whatever its layout.
type Spot struct {
	Line   *Row
	Nth    int        // among the line's figures
	Around token.List // its sentence, or else its line
	// At is the position there of its first token, and Past that of the token after it.
	At, Past int
	InProse  bool
	From, To int        // on the screen
	Head     token.List // the words over its column
	Above    *Figure    // in its column, on the line of figures before
	Below    *Figure
}

// Before returns up to n tokens before the figure.
func (s *Spot) Before(n int) token.List { return s.Around.Clip(s.At-n, s.At) }

// After returns up to n tokens after the figure.
func (s *Spot) After(n int) token.List { return s.Around.Clip(s.Past, s.Past+n) }

// A Row is a line with figures.
type Row struct {
	*outline.Line
	Index   int // in the outline
	Words   token.List
	Figures []*Figure
	// Leads are the nearest lines above it that are more words than figures, the nearest first.
	Leads [3]token.List
	Taken Layout
}

// spotFigures gives every figure its Spot, and makes a loose one of each number that no reader took.
func (p *Page) spotFigures() {
	var taken []*Figure
	for _, b := range p.Blocks {
		taken = append(taken, b.Figures...)
	}
	slices.SortStableFunc(taken, func(a, b *Figure) int { return a.Start - b.Start })
	var leads [3]token.List
	var above *Row
	segment := 0
	for i := range p.Doc.Lines {
		line := &p.Doc.Lines[i]
		n := sort.Search(len(taken), func(j int) bool { return taken[j].Start > line.End() })
		for segment+1 < len(p.Segments) && p.Segments[segment+1].Start <= line.Start {
			segment++
		}
		row := Row{Line: line, Index: i, Words: p.wordsOf(line), Figures: taken[:n:n], Leads: leads, Taken: p.Segments[segment].Taken}
		taken = taken[n:]
		if row.Figures = append(row.Figures, p.looseFigures(&row)...); len(row.Figures) > 0 {
			above = p.addRow(row, above)
		}
		if row.Words.Words() > 0 && !slices.ContainsFunc(row.Figures, isFigureLike) && row.Taken != ToolOutput {
			leads = [3]token.List{row.Words, leads[0], leads[1]}
		}
	}
}

func isFigureLike(f *Figure) bool { return f.Measures() || f.Step < 1 || f.Block.Layout != Loose }

// One of speedWords is in any line of a log that could tell of a speed.
var speedWords = []string{"sec", "ms", "us", "ns", "/s", "ps", "PS", "ime", "took", "atency"}

// wordsOf returns a line's tokens. Those of a log or a trace are made only if it may tell of a speed.
func (p *Page) wordsOf(l *outline.Line) token.List {
	const longest = 300
	switch l.Genre {
	case outline.Log, outline.Trace, outline.Signature, outline.Header:
		if len(l.Text) < longest && token.HasDigit(l.Text) && slices.ContainsFunc(speedWords, func(word string) bool { return strings.Contains(l.Text, word) }) {
			return token.Between(p.Doc.Text, l.Start, l.End())
		}
	}
	return l.Tokens
}

func (p *Page) looseFigures(row *Row) (loose []*Figure) {
	var block *Block
	taken := row.Figures
	for _, q := range row.Words.Figures() {
		for len(taken) > 0 && taken[0].End <= q.Start {
			taken = taken[1:]
		}
		if q.Relative() || q.Value == 0 || q.Unit != nil && q.Unit.Class == vocab.OtherMetric || len(taken) > 0 && taken[0].Start < q.End {
			continue
		}
		if block == nil {
			block = p.looseBlock(row)
		}
		if q.Value < 0 { // a dash, for all we know
			q.Value, q.Start = -q.Value, q.Start+1
		}
		f := &Figure{Quantity: q, Block: block, Row: row.Index}
		block.Figures, loose = append(block.Figures, f), append(loose, f)
	}
	return loose
}

// looseBlock returns a block for a line's loose figures, under the headings of any block that the line is in.
func (p *Page) looseBlock(row *Row) *Block {
	b := &Block{Layout: Loose, Start: row.Start, End: row.End(), Voice: row.Voice, Section: &Section{}}
	if at := sort.Search(len(p.Blocks), func(i int) bool { return p.Blocks[i].Start >= row.End() }) - 1; at >= 0 && p.Blocks[at].End > row.Start {
		b.Within, b.Headings, b.Section = p.Blocks[at], p.Blocks[at].Headings, p.Blocks[at].Section
	}
	return b
}

func (p *Page) addRow(from Row, above *Row) *Row {
	row := &from
	slices.SortStableFunc(row.Figures, func(a, b *Figure) int { return a.Start - b.Start })
	screen := ruler{text: row.Text}
	for n, f := range row.Figures {
		f.Spot = Spot{Line: row, Nth: n, Around: row.Words}
		f.From, f.To = screen.at(f.Start-row.Start), screen.at(f.End-row.Start)
		if s := p.SentenceAt(f.Start); s != nil && (row.Genre == outline.Prose || s.Start < row.Start || s.End > row.End()) {
			f.Around, f.InProse = s.Tokens, true
		}
		f.At = sort.Search(len(f.Around), func(i int) bool { return f.Around[i].End > f.Start })
		f.Past = max(f.At+1, sort.Search(len(f.Around), func(i int) bool { return f.Around[i].Start >= f.End }))
		p.findHead(f, above)
	}
	p.Rows = append(p.Rows, row)
	return row
}

// SentenceAt returns the sentence that holds an offset, or nil.
func (p *Page) SentenceAt(offset int) *outline.Sentence {
	if at := p.ParagraphAt(offset); at < len(p.Paragraphs) && p.Paragraphs[at].Start <= offset {
		all := p.Paragraphs[at].Sentences
		if i := sort.Search(len(all), func(i int) bool { return all[i].End > offset }); i < len(all) {
			return &all[i]
		}
	}
	return nil
}

// findHead looks up a figure's column for the figure above it, whose head it shares, or else for words.
func (p *Page) findHead(f *Figure, above *Row) {
	const reach, widest = 3, 40
	if len(f.Line.Figures) > widest {
		return
	}
	for i := f.Line.Index - 1; i >= max(0, f.Line.Index-reach); i-- {
		if above != nil && above.Index == i {
			if f.Above = above.over(f); f.Above != nil {
				f.Above.Below, f.Head = f, f.Above.Head
			}
			if f.Above != nil && (isFigureLike(f.Above) || !isFigureLike(f) || len(f.Head) > 0 && f.Above.Above != nil) {
				return
			}
		}
		if line := &p.Doc.Lines[i]; len(line.Tokens) > 0 {
			f.Head = wordsOver(line, f)
			return
		}
	}
}

// over returns the figure of a row that stands over one of a later row.
func (r *Row) over(f *Figure) *Figure {
	if len(r.Figures) == len(f.Line.Figures) && !f.InProse {
		return r.Figures[f.Nth]
	}
	for _, other := range r.Figures[:min(len(r.Figures), 40)] {
		if other.From < f.To && f.From < other.To {
			return other
		}
	}
	return nil
}

// wordsOver returns the cell of a line that stands over a figure: words with no wide gap or bar between them.
func wordsOver(line *outline.Line, f *Figure) token.List {
	const most, slack = 60, 2
	l, screen := line.Tokens.Clip(0, most), ruler{text: line.Text}
	var best token.List
	for from, i, widest := 0, 1, -slack-1; i <= len(l); i++ {
		if i < len(l) && l[i].Gap < token.Wide && l[i].Text != "|" && l[i-1].Text != "|" {
			continue
		}
		left, right := screen.at(l[from].Start-line.Start), screen.at(l[i-1].End-line.Start)
		if overlap := min(right, f.To) - max(left, f.From); overlap > widest && l[from].Text != "|" {
			best, widest = l[from:i], overlap
		}
		from = i
	}
	return best
}

// A ruler gives the screen columns of rising offsets in a line.
type ruler struct {
	text           string
	offset, column int
}

func (r *ruler) at(offset int) int {
	for ; r.offset < min(offset, len(r.text)); r.offset++ {
		if c := r.text[r.offset]; c == '\t' {
			r.column += 8 - r.column%8
		} else if utf8.RuneStart(c) {
			r.column++
		}
	}
	return r.column
}
