// Package result decides which figures are results. Every number is a candidate: code finds what it would measure and
// names the signs around it, and weights decide.
package result

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
)

// Threshold is the confidence from which a figure is a result.
const Threshold = 0.4

// A Semblance is what a figure's labels make it look like, other than a result.
type Semblance string

const (
	aChange Semblance = "change"
	aSpread Semblance = "spread"
	aMoment Semblance = "moment"
)

// A Result is a figure with what it measures, if it is Kept, and otherwise only a candidate.
type Result struct {
	*layout.Figure
	Measure gloss.Measure
	// Governor is where the measure is written, if not by the number itself.
	Governor  Origin
	Assumed   bool // nothing says whether higher is better
	Headline  bool
	Aggregate gloss.Aggregate
	Seems     Semblance

	Confidence float64
	Kept       bool

	*sifter
	glance float64 // its chance by the first look
	among  neighbours
}

// An Origin is where in the text something was read.
type Origin struct {
	Place layout.Place
	At    int
}

// declaration is the place of a sentence such as "all times are in ms".
const declaration layout.Place = "declaration"

// A Sifting is what became of a page's figures, each list in the order of the text.
type Sifting struct {
	Results []*Result
	Dropped []*Result
	Changes []Change
}

type sifter struct {
	page   *layout.Page
	talk   *talk
	blocks []block
	all    []*Result // the candidates, in the order of the text
	of     map[*layout.Figure]*Result
	census census
}

// A block is a layout's block with each figure as a result to be.
type block struct {
	*layout.Block
	results []*Result
}

// Sift sorts a page's figures into results and the rest.
func Sift(p *layout.Page, w *model.Weights) *Sifting {
	out := &Sifting{}
	if len(p.Rows) == 0 {
		return out
	}
	s := &sifter{page: p, talk: talkOf(p), of: map[*layout.Figure]*Result{}}
	s.propose()
	s.weigh(w)
	for i := range s.blocks {
		s.blocks[i].keepCompanions()
	}
	for _, r := range s.all {
		if r.Kept {
			out.Results = append(out.Results, r)
		} else {
			out.Dropped = append(out.Dropped, r)
		}
	}
	settleKinds(out.Results, w)
	for _, b := range s.blocks {
		out.Changes = append(out.Changes, b.changes()...)
	}
	return out
}

// propose makes a candidate of each figure that could be a speed.
func (s *sifter) propose() {
	add := func(from *layout.Block) block {
		b := s.measure(from)
		for _, r := range b.results {
			if r.sifter = s; r.mayBeSpeed() {
				s.all, s.of[r.Figure] = append(s.all, r), r
			}
		}
		return b
	}
	for _, b := range s.page.Blocks {
		s.blocks = append(s.blocks, add(b))
	}
	for _, row := range s.page.Rows {
		if at := slices.IndexFunc(row.Figures, func(f *layout.Figure) bool { return f.Block.Layout == layout.Loose }); at >= 0 {
			add(row.Figures[at].Block)
		}
	}
	slices.SortStableFunc(s.all, func(a, b *Result) int { return cmp.Compare(a.Start, b.Start) })
	s.count()
}

func (r *Result) mayBeSpeed() bool {
	if r.Value <= 0 || r.Relative() || r.Line == nil || isExact(r.Block.Within) {
		return false
	}
	// Most numbers are small counts in prose, or constants in code. Weighing them all would take most of the parser's time.
	bare := r.Block.Layout == layout.Loose && r.Measure.Kind == "" && r.Step == 1
	return !bare || (r.Line.Genre.IsText() || r.Line.Genre == outline.Output) && (r.Value >= 10 || !r.InProse)
}

// isExact reports whether a block is a benchmark's own report, which is pasted for no other purpose and read by its grammar.
func isExact(b *layout.Block) bool {
	return b != nil && (b.Apart || b.Run != nil && b.Run.OfDatabase())
}

// weigh looks at each candidate twice: alone, and then knowing what its neighbours look like.
func (s *sifter) weigh(w *model.Weights) {
	const hopeless, certain = 0.02, 0.995
	best := 0.0
	for _, r := range s.all {
		if r.glance = 1; !isExact(r.Block) {
			r.glance = firstLook.Chance(w, r)
		}
		best = max(best, r.glance)
	}
	if best > hopeless {
		s.meetNeighbours()
	}
	for _, r := range s.all {
		r.Confidence = r.glance
		if r.glance < certain && max(r.glance, r.among.best()/4) > hopeless {
			r.Confidence = secondLook.Chance(w, r)
		}
		r.Kept = r.Confidence >= Threshold && (r.Measure.Kind != "" || !isExact(r.Block))
	}
}

// keepCompanions keeps what only makes sense beside a result: a run's lesser figures, and a table's other metrics.
func (b *block) keepCompanions() {
	at := slices.IndexFunc(b.results, func(r *Result) bool { return r.Kept })
	for _, r := range b.results {
		switch {
		case at < 0 || r.Value <= 0 || r.Measure.Kind == "" || isExact(b.Block):
		case b.Run != nil && r.Kept:
			const itsOwnPoint = 0.75
			r.Headline = r.Headline || r.Confidence >= itsOwnPoint || !b.results[0].Kept
		case b.Run != nil, r.isOtherMetric() && !r.Kept:
			r.Kept, r.Confidence = true, b.results[at].Confidence
		}
	}
}

func (r *Result) isOtherMetric() bool {
	named := r.Measure.Metric != "" || r.Measure.Unit != nil
	return r.Measure.Kind == gloss.OtherKind && named && r.Seems == "" && r.isSided()
}

// settleKinds asks the weights whether each result is a rate or a time, unless its own unit says. Those of one block whose
// labels say nothing either are decided together.
func settleKinds(results []*Result, w *model.Weights) {
	chances, unlabelled := map[*Result]float64{}, map[*layout.Block]*tally{}
	for _, r := range results {
		if r.isOfKnownKind() {
			continue
		}
		if chances[r] = isTime.Chance(w, r); r.Measure.Kind == "" {
			unlabelled[r.Block] = cmp.Or(unlabelled[r.Block], &tally{})
			unlabelled[r.Block].add(chances[r])
		}
	}
	for r, chance := range chances {
		if t := unlabelled[r.Block]; r.Measure.Kind == "" {
			chance = t.sum / float64(t.n)
		}
		kind := gloss.Throughput
		if chance > 0.5 {
			kind = gloss.Time
		}
		if kind != r.Measure.Kind {
			r.Measure, r.Governor, r.Assumed = gloss.Measure{Kind: kind}, Origin{}, true
		}
	}
}

func (r *Result) isOfKnownKind() bool {
	other := r.isOtherMetric() && (r.glance < Threshold || r.Measure.Unit != nil)
	return r.Block.Run != nil || r.Unit != nil || isExact(r.Block) || other
}

// Reasons returns the signs that weighed most for or against a candidate, or none for an exact reading.
func (r *Result) Reasons(w *model.Weights) []model.Reason {
	if isExact(r.Block) {
		return nil
	}
	return firstLook.Reasons(w, r)
}

// seem gives a figure the first thing that it looks like.
func (r *Result) seem(when bool, what Semblance) {
	if when && r.Seems == "" {
		r.Seems = what
	}
}
