package result

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A family is figures that could be set against each other.
type family struct {
	voice int
	kind  gloss.Kind
	tool  string
}

func (r *Result) family() family {
	f := family{voice: r.Block.Voice, kind: r.Measure.Kind}
	if r.Block.Run != nil {
		f.tool = r.Block.Run.Tool
	}
	return f
}

func (s *sifter) countAlike() {
	s.alike = map[family]int{}
	for _, b := range s.blocks {
		for _, r := range b.results {
			if r.Lack == "" && r.Headline {
				s.alike[r.family()]++
			}
		}
	}
}

// weigh gives each figure of a block its basis, or drops it.
func (s *sifter) weigh(b *block) {
	near := s.prose.talksNear(b.Block)
	for _, r := range b.results {
		r.drop(r.Measure.Kind == "", noMeasure)
		if !r.isSpeed() {
			continue
		}
		switch b.Layout {
		case layout.ToolOutput:
			s.weighPrinted(b, r, near)
		case layout.Sentence:
			s.weighSaid(b, r, near)
		default:
			s.weighSetOut(b, r, near)
		}
	}
	beside := b.any((*Result).isSpeed)
	for _, r := range b.results {
		if r.Lack == "" && !r.isSpeed() {
			r.Basis = Compared
			r.drop(!r.isSided() || r.Measure.Metric == "" && r.Measure.Unit == nil || !beside && !r.isOpposed(), notSpeed)
		}
	}
}

// weighPrinted keeps a benchmark's output always, and a timer's where the mail is about how long things take.
func (s *sifter) weighPrinted(b *block, r *Result, near bool) {
	r.Basis = Tool
	if !b.Run.Incidental() {
		return
	}
	several := s.alike[b.results[0].family()] > 1
	const waitedFor = 0.1 // seconds
	query := b.Run.Tool == "psql" || b.Run.Tool == "explain"
	r.drop(!near && !(several && (r.isOpposed() || s.prose.talks || query && r.isContrasted())) && !(query && b.results[0].common() > waitedFor), notCompared)
	r.drop(b.Run.Tool == "psql" && s.prepares(b) && !s.prose.mentions(s.tagAbove(b)), preparation)
}

var preparing = vocab.Named("preparing")

// tagAbove returns what psql answered just before it printed a time.
func (s *sifter) tagAbove(b *block) token.List {
	if at := s.page.Doc.LineAt(b.Start) - 1; at >= 0 && s.page.Doc.Lines[at].Genre == outline.Output {
		return s.page.Doc.Lines[at].Tokens
	}
	return nil
}

func (s *sifter) prepares(b *block) bool { return s.tagAbove(b).Phrase(0, preparing) > 0 }

// weighSetOut keeps a table's or a list's figure if it is set against others, or the text around it speaks of speed.
func (s *sifter) weighSetOut(b *block, r *Result, near bool) {
	r.drop(slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return r.isSetBy(l.Words) }), aSetting)
	r.drop(s.prose.supposes(b.Block), supposed)
	several, written := s.alike[r.family()] > 1, r.Unit != nil || r.Governor.At >= b.Start
	r.Basis = Compared
	switch {
	case r.Clock && r.Step >= 1:
		r.drop(!several || !r.isSided() && !(near && r.isContrasted()), notCompared)
	case several && r.isOpposed():
		r.drop(!s.prose.talks && r.Measure.Unit == nil && !r.isLoaded() && (!written || r.Assumed), notCompared)
	case several && r.isContrasted():
		r.drop(!near && !(s.prose.talks && r.Measure.Unit != nil), notCompared)
	case several && b.Layout == layout.Table:
		r.drop(!near && !r.Assumed || !written && r.Measure.Unit == nil && !r.Assumed, notCompared)
	default:
		r.Basis = Reported
		r.drop(!near && !(r.Measure.Kind == gloss.Throughput && s.prose.talks) || !written && len(r.Labels) > 0 && (r.Measure.Unit == nil || !several), notCompared)
	}
}

// isSetBy reports whether a label makes its figure a limit, a rating or the outcome of a formula.
func (r *Result) isSetBy(label token.List) bool {
	isLimit := func(t token.Token) bool {
		return t.Of(limits) || t.Parts().Any(func(part token.Token) bool { return part.Of(limits) })
	}
	switch {
	case label.Words() <= 1 && len(label.Quantities()) > 2:
		return true
	case r.Unit != nil && strings.HasSuffix(r.Unit.Name, "bit/s") && r.Step >= 1 && (label.Any(isEquipment) || label.Contains("speed", "rate")):
		return true
	}
	return label.Any(isLimit) && !label.Last().Numeric() && !label.Contains("=") && !label.Has(vocab.State|vocab.Role)
}

var limits = vocab.Named("limit")

// weighSaid keeps a figure that a sentence gives as measured.
func (s *sifter) weighSaid(b *block, r *Result, near bool) {
	l, lead := b.Words, layout.Lead(b.Words, r.Figure)
	r.Basis = Reported
	r.drop(gloss.Supposes(l, r.First) || l.Last().Text == "?" || l[0].In("at", "given", "with") && !l[:r.First].Has(vocab.Measured) && gloss.Supposes(l, len(l)), supposed)
	before := l.Clip(lead-5, lead+1)
	if comma := before.Find(","); comma >= 0 {
		before = before[comma:] // what stands before it describes the test
	}
	configured := before.Has(vocab.Configured) || before.Any(token.Token.IsSetting) && before.Contains("to", "=", "is")
	r.drop(configured && !l.At(lead).Is(vocab.Measured) && !r.isPaired() || l.Clip(r.Next, r.Next+2).Any(isEquipment), aSetting)
	if !isTime(r.Unit) {
		observed := l.Has(vocab.Measured|vocab.Throughput|vocab.Speed|vocab.Change|vocab.Benchmark) || r.isSided() || r.isPaired()
		r.drop(!observed && !(near && s.alike[r.family()] > 1) || !s.prose.talks && r.Unit.Common != 1, notCompared)
		return
	}
	done := l.At(lead).Text == "in" && (strings.HasSuffix(l.At(lead-1).Text, "ed") || l.At(lead-1).In("built", "read", "written", "sent"))
	timed := before.Says(timing) || done && near || l.Clip(r.Next, r.Next+2).Has(vocab.Time)
	named := l[:r.First].Any(func(t token.Token) bool { return t.Is(vocab.Time) && t.Text != "times" }) && (l.At(lead).Is(vocab.Measured) || l.At(lead).In("is", "was", "of", "are", "were", ":", "to", "from", "("))
	compared := r.isPaired() && (near || l.Has(vocab.Change|vocab.Time)) || r.isSided() && s.alike[r.family()] > 1 && (near || l.Has(vocab.Measured))
	listed := b.any(func(o *Result) bool { return o.Start < r.Start && o.isSpeed() && isTime(o.Unit) }) && !l.At(lead).In("in", "of")
	r.drop(!(compared || listed || (timed || named) && s.prose.talksBeyond(b.Block) || near && l.At(lead).Is(vocab.Measured)), notCompared)
	r.drop(r.Clock && r.Step >= 1 && !timed && !named && !listed, aMoment)
}

var (
	timing    = vocab.Named("timing")
	equipment = vocab.Named("equipment")
)

// isEquipment reports whether a word makes the rate before it a rating: "a 10 Gbps link".
func isEquipment(t token.Token) bool { return t.Of(equipment) }

// isPaired reports whether the figure is one of "from A to B" or "A vs. B".
func (r *Result) isPaired() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Side != 0 })
}

func (r *Result) anyLabel(test func(*layout.Label) bool) bool {
	return slices.ContainsFunc(r.Labels, test) || slices.ContainsFunc(r.Block.Headings, test)
}

// isSided reports whether a label names the figure's side in a comparison.
func (r *Result) isSided() bool {
	return r.anyLabel(func(l *layout.Label) bool {
		return l.Side != 0 || l.Form == gloss.Side || l.Axis.Contrast() >= layout.States
	})
}

// isOpposed reports whether the figure's label takes turns with one that names the other side.
func (r *Result) isOpposed() bool {
	return r.anyLabel(func(l *layout.Label) bool { return l.Axis.Contrast() >= layout.States })
}

// isLoaded reports whether the figure is one of a sweep over clients.
func (r *Result) isLoaded() bool {
	return slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Config.Clients > 0 })
}

// isContrasted reports whether the figure is one of several variants, repeats or loads.
func (r *Result) isContrasted() bool {
	return r.isSided() || r.anyLabel(func(l *layout.Label) bool {
		return l.Repeat || l.Aggregate != "" || l.Config.Clients+l.Config.Threads+l.Config.Scale > 0 ||
			l.Axis.Contrast() >= layout.Names && l.Form != gloss.Statement && (l.Varied || l.Name.Has(vocab.Workload|vocab.Dimension|vocab.Benchmark))
	})
}

// common returns the value in seconds, or in events or bytes a second.
func (r *Result) common() float64 {
	if u := r.Measure.Unit; u != nil && u.Common > 0 {
		return r.Value * u.Common
	}
	return r.Value
}

// Metric names what the result measures: by the mail's word for it, or else by its unit or kind.
func (r *Result) Metric() string {
	switch m := r.Measure; {
	case m.Unit != nil && m.Kind == gloss.Throughput && (r.Block.Run == nil || m.Unit.Name == "tps" && (r.Headline || r.Field == tool.Transactions)):
		return m.Unit.Name
	case m.Metric != "":
		return m.Metric
	default:
		return string(m.Kind)
	}
}
