package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
)

// toolReader reads what a benchmark program or a timer printed.
type toolReader struct{}

func (toolReader) read(p *Page) []*Block {
	scanner := tool.NewScanner(p.Doc.Text)
	if scanner == nil {
		return nil
	}
	var blocks []*Block
	from := 0
	for i := range p.Segments {
		s := &p.Segments[i]
		if i+1 < len(p.Segments) && p.Segments[i+1].Voice == s.Voice && p.Segments[i+1].Part == s.Part {
			continue
		}
		for _, run := range scanner.Scan(p.Doc.Plain(from, s.End())) {
			blocks = append(blocks, runBlock(run))
		}
		from = s.End()
	}
	p.cutOut(blocks)
	return blocks
}

func runBlock(run *tool.Block) *Block {
	b := &Block{Layout: ToolOutput, Start: run.Start, End: run.End, Run: run}
	for _, field := range run.Results() {
		r := run.Printed[field]
		b.Figures = append(b.Figures, &Figure{Field: field, Quantity: token.Quantity{Value: r.Value, Step: r.Step, Unit: r.Unit, Start: r.Start, End: r.End}})
	}
	return b
}

// cutOut takes the blocks off the page. What shares a line with them stays, as segments of its own.
func (p *Page) cutOut(blocks []*Block) {
	if len(blocks) == 0 {
		return
	}
	out := make([]Segment, 0, len(p.Segments)+2*len(blocks))
	keep := func(s Segment, from, to int, taken Layout, naming bool) {
		s.Start, s.Text, s.Tokens = from, strings.TrimRight(p.Doc.Text[from:to], " \t"), s.Tokens.Within(from, to)
		if s.Taken, s.naming = taken, naming; s.Genre == outline.Table {
			s.Genre = outline.Prose
		}
		if strings.Trim(s.Text, " \t,;.|`*-") != "" {
			out = append(out, s)
		}
	}
	notes := &Axis{}
	for _, s := range p.Segments {
		at := s.Start
		var last *Block
		for len(blocks) > 0 && blocks[0].Start < s.End() {
			if last = blocks[0]; at < last.Start {
				label := labelStart(p.Doc.Text, at, last.Start)
				keep(s, at, label, "", false)
				keep(s, label, last.Start, "", last.Start-label <= longestLabel)
			}
			keep(s, max(at, last.Start), min(last.End, s.End()), ToolOutput, false)
			if at = min(last.End, s.End()); last.End > s.End() {
				break
			}
			blocks = blocks[1:]
		}
		switch rest := s.Tokens.Within(at, s.End()); {
		case last == nil:
			out = append(out, s)
		case s.End()-at <= longestLabel && rest.At(0).In("(", "<", "[", "#", "-", "--", "-->", "->", "=>", "/"):
			last.annotate(rest, notes)
			keep(s, at, s.End(), Labelled, false)
		default:
			keep(s, at, s.End(), "", false)
		}
	}
	p.Segments = out
}

// annotate labels a run with the note that someone put after its output. A change in the note is the author's arithmetic.
func (b *Block) annotate(note token.List, notes *Axis) {
	if note.Contains("%") {
		return
	}
	label := notes.add(InNote, note, gloss.OfLabel(note))
	for _, f := range b.Figures {
		f.Labels = append(f.Labels, label)
	}
}

const longestLabel = 60

// labelStart returns where the label of a block begins in a run of prose that leads up to it.
func labelStart(text string, from, to int) int {
	start := max(from, to-longestLabel)
	tail := strings.TrimRight(text[start:to], " :")
	cut := strings.LastIndex(tail, ". ")
	if start > from {
		cut = max(cut, strings.LastIndex(tail, ": "))
	}
	if cut > 3 || cut >= 0 && start > from {
		return start + cut + 2
	}
	return from
}
