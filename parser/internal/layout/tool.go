package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
)

// toolReader reads what a benchmark program printed.
type toolReader struct{}

func (toolReader) Read(p *Page) []*Block {
	scanner := tool.NewScanner(p.Doc.Text)
	if scanner == nil {
		return nil
	}
	var runs []*tool.Block
	readable := func(s Segment) bool { return s.Kind != lines.Diff && s.Kind != lines.Signature }
	for i := 0; i < len(p.Segments); i++ {
		first := p.Segments[i]
		if !readable(first) {
			continue
		}
		for i+1 < len(p.Segments) && readable(p.Segments[i+1]) && p.Segments[i+1].Voice == first.Voice {
			i++
		}
		runs = append(runs, scanner.Scan(first.Start, p.Segments[i].End())...)
	}
	blocks := make([]*Block, len(runs))
	for i, run := range runs {
		b := &Block{Layout: ToolOutput, Start: run.Start, End: run.End, Run: run}
		for _, field := range run.Results() {
			r := run.Printed[field]
			b.Figures = append(b.Figures, &Figure{Field: field, Quantity: token.Quantity{Value: r.Value, Step: r.Step, Unit: r.Unit, Start: r.Start, End: r.End}})
		}
		blocks[i] = b
	}
	p.cutOut(blocks)
	return blocks
}

// cutOut takes the blocks off the page. What shares a line with them stays, as segments of its own.
func (p *Page) cutOut(blocks []*Block) {
	if len(blocks) == 0 {
		return
	}
	var out []Segment
	keep := func(s Segment, from, to int, taken Layout) {
		s.Start, s.Text, s.Taken = from, strings.TrimRight(p.Doc.Text[from:to], " \t"), taken
		s.Figured = s.Kind == lines.Text && token.HasDigit(s.Text)
		if strings.Trim(s.Text, " \t,;.|`*-") != "" {
			out = append(out, s)
		}
	}
	after := &Axis{}
	for _, s := range p.Segments {
		at := s.Start
		var last *Block
		for len(blocks) > 0 && blocks[0].Start < s.End() {
			last = blocks[0]
			if at < last.Start {
				label := labelStart(p.Doc.Text, at, last.Start)
				keep(s, at, label, "")
				keep(s, label, last.Start, "")
				if n := len(out) - 1; n >= 0 && out[n].Start == label && len(out[n].Text) <= longestLabel {
					out[n].Figured = false // its digits name the block
				}
			}
			keep(s, max(at, last.Start), min(last.End, s.End()), ToolOutput)
			if at = min(last.End, s.End()); last.End > s.End() {
				break
			}
			blocks = blocks[1:]
		}
		const longestNote = 40
		switch rest := strings.TrimSpace(p.Doc.Text[at:s.End()]); {
		case last == nil:
			out = append(out, s)
		case rest != "" && len(rest) <= longestNote && strings.ContainsAny(rest[:1], "(<[#-"):
			note := after.Add(OnLine, rest, at)
			for _, f := range last.Figures {
				f.Labels = append(f.Labels, note)
			}
			keep(s, at, s.End(), Labelled)
		default:
			keep(s, at, s.End(), "")
		}
	}
	p.Segments = out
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
