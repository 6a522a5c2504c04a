package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// An outline is the headings in force for one voice, the outermost first.
type outline struct {
	levels  []*layout.Label
	pending []*layout.Label // read since the last figures
	seen    map[*layout.Axis]map[string]bool
}

// deepest bounds the headings that one figure can stand under.
const deepest = 6

// labelFigures walks the page and gives each figure the headings above it as well as its own labels.
func (r *reading) labelFigures() []*figure {
	var all []*figure
	outlines, modes := map[int]*outline{}, map[int]*layout.Axis{}
	of := func(voice int) *outline {
		if outlines[voice] == nil {
			outlines[voice], modes[voice] = &outline{seen: map[*layout.Axis]map[string]bool{}}, &layout.Axis{}
		}
		return outlines[voice]
	}
	segment := 0
	for _, b := range r.blocks {
		var labels []*layout.Label
		if b.Layout != layout.Sentences && len(b.Figures) > 0 {
			segment = r.readHeadings(segment, b.Start, of)
			labels = r.settle(of(b.Voice))
			if b.Run != nil && b.Run.Mode != "" {
				labels = append(labels, modes[b.Voice].Add(inOutput, b.Run.Mode, b.Start))
			}
		}
		for _, f := range b.Figures {
			all = append(all, &figure{Figure: f, block: b, labels: slices.Concat(labels, f.Labels)})
		}
	}
	return all
}

// inOutput is the place of a label that a tool printed, such as its query mode.
const inOutput layout.Place = "tool output"

// readHeadings collects the headings from segment i up to an offset, and returns the segment it stopped at.
func (r *reading) readHeadings(i, until int, of func(voice int) *outline) int {
	p := r.page
	for ; i < len(p.Segments) && p.Segments[i].Start < until; i++ {
		s := &p.Segments[i]
		o := of(s.Voice)
		if i > 0 && s.Part != p.Segments[i-1].Part {
			o.levels, o.pending = nil, nil
		}
		switch {
		case s.Kind == lines.Statement && s.Taken == "":
			for i+1 < len(p.Segments) && p.Segments[i+1].Kind == lines.Statement && !strings.HasSuffix(p.Segments[i].Text, ";") {
				i++
			}
			text, _ := lines.StripPrompt(r.doc.Excerpt(s.Start, p.Segments[i].End()))
			r.propose(o, &layout.Label{Text: text, Start: s.Start, Place: layout.InSQL})
		case !p.Free(i) || r.isSubject(s.Start) && strings.ContainsAny(s.Text[:min(4, len(s.Text))], ":["):
		case r.isHeading(i):
			r.propose(o, &layout.Label{Text: r.doc.Excerpt(s.Start, s.End()), Start: s.Start, Place: layout.InHeading})
		default:
			first := i
			for p.FlowsOn(i) && p.Segments[i+1].Start < until && !r.endsProse(i+1) {
				i++
			}
			r.proposeLeadIn(o, first, i)
		}
	}
	return i
}

// isSubject reports whether an offset is on the line that saved text has its subject on.
func (r *reading) isSubject(offset int) bool {
	i := r.doc.LineAt(offset)
	return i < 3 && r.mail.Subject != "" && r.doc.Excerpt(r.doc.Lines[i].Start, r.doc.Lines[i].End()) == r.mail.Subject
}

// isHeading tells a line that names what follows from a line of prose.
func (r *reading) isHeading(i int) bool {
	text := r.page.Segments[i].Text
	if len(text) > 400 {
		return false
	}
	if r.commandOpens(i) {
		return true
	}
	l := r.page.Terms(i)
	if r.page.FlowsOn(i) && l.Count(vocab.Function) > 0 {
		return false
	}
	sentence := strings.ContainsAny(text[len(text)-1:], ".!?,") && !strings.HasSuffix(text, "...")
	sentence = sentence || strings.Contains(text, ". ") && l.Count(vocab.Function) > 1 || strings.Contains(text, "://") || strings.HasSuffix(text, "%") && strings.Contains(text, ":")
	return !sentence && l.Words() <= 9 && l.Count(vocab.Function) <= 2 && !(l.Has(vocab.Measured) && l.Has(vocab.Function))
}

// endsProse reports whether a line is a heading although the line before it has no full stop.
func (r *reading) endsProse(i int) bool {
	l := r.page.Terms(i)
	return r.commandOpens(i) || !r.page.Free(i+1) && l.Words() <= 3 && l.At(0).Is(vocab.Role) && strings.HasSuffix(r.page.Segments[i].Text, ":")
}

func (r *reading) commandOpens(i int) bool {
	s := r.page.Segments[i]
	at := strings.Index(s.Text, "bench ")
	return at >= 0 && len(strings.Fields(s.Text[:at])) <= 3 && strings.Contains(s.Text[at:], " -") && !r.page.Terms(i).At(0).Is(vocab.Function|vocab.Preposition)
}

// propose adds a heading to those that wait for figures. It replaces an earlier one of its class.
func (r *reading) propose(o *outline, h *layout.Label) {
	m := r.meaning(h)
	if m.class == ignored {
		return
	}
	if m.class != unclassed {
		o.pending = slices.DeleteFunc(o.pending, func(p *layout.Label) bool { return r.meaning(p).class == m.class })
	}
	o.pending = append(o.pending[max(0, len(o.pending)-deepest+1):], h)
}

// proposeLeadIn takes the last sentence of some prose as a heading. Prose ends the reach of unclassed headings above it.
func (r *reading) proposeLeadIn(o *outline, first, last int) {
	segments := r.page.Segments
	sentences := r.page.Sentences(layout.Paragraph{First: first, Last: last, Start: segments[first].Start, End: segments[last].End()})
	if len(sentences) == 0 {
		return
	}
	s := sentences[len(sentences)-1]
	h := &layout.Label{Text: r.doc.Excerpt(s.Start, s.End), Start: s.Start, Place: layout.InLeadIn}
	if strings.HasPrefix(strings.TrimSpace(segments[first].Text), "(") && len(o.pending) > 0 {
		return // a remark under a heading
	}
	o.pending = slices.DeleteFunc(o.pending, func(p *layout.Label) bool {
		class := r.meaning(p).class
		return p.Place != layout.InHeading || class == commandClass || class == unclassed && !isTitle(p.Text)
	})
	r.propose(o, h)
}

func isTitle(text string) bool { return strings.ContainsAny(text[:1], "#*=") }

// settle merges the waiting headings into the outline, and returns the headings in force.
//
// From the innermost out, each takes the level of the heading that it resembles, or else the
// innermost free level. It joins that level's axis: this is how "master" and "patched" become
// values of one thing.
func (r *reading) settle(o *outline) []*layout.Label {
	if len(o.pending) == 0 {
		return slices.Clone(o.levels)
	}
	keep := len(o.levels)
	for _, h := range slices.Backward(o.pending) {
		h.Axis = &layout.Axis{}
		if level := r.levelFor(o, h, keep); level >= 0 {
			h.Axis, keep = o.levels[level].Axis, level
		}
		h.Axis.Labels = append(h.Axis.Labels, h)
		if o.seen[h.Axis] == nil {
			o.seen[h.Axis] = map[string]bool{}
		}
		o.seen[h.Axis][r.meaning(h).key] = true
	}
	levels := append(o.levels[:keep:keep], o.pending...)
	o.levels, o.pending = levels[max(0, len(levels)-deepest):], nil
	return slices.Clone(o.levels)
}

func (r *reading) levelFor(o *outline, h *layout.Label, below int) int {
	m := r.meaning(h)
	for level := below - 1; level >= 0; level-- {
		old := o.levels[level]
		mention := m.class == variantClass && old.Place == layout.InLeadIn && h.Place != layout.InLeadIn && level < below-1
		if m.class != unclassed && r.meaning(old).class == m.class && !mention || m.key != "" && o.seen[old.Axis][m.key] {
			return level
		}
	}
	if m.class != unclassed && m.class != variantClass {
		return -1
	}
	for level := below - 1; level >= 0; level-- {
		class := r.meaning(o.levels[level]).class
		if class == unclassed || class == variantClass {
			return level
		}
	}
	return -1
}
