package result

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// assumeKinds gives a kind, and no unit, to bare figures that set named sides against each other, where the mail shows
// in some other way whether they are rates or times.
func (s *sifter) assumeKinds() {
	remarked, withUnit := s.remarkedKinds(), map[float64]gloss.Kind{}
	for _, b := range s.blocks {
		for _, r := range b.results {
			const digits = 100 // enough of them that a match is no accident
			if r.isSpeed() && r.Measure.Unit != nil && r.Value/r.Step >= digits {
				withUnit[r.Value] = r.Measure.Kind
			}
		}
	}
	for _, b := range s.blocks {
		if b.Layout == layout.Sentence || !b.any((*Result).mayAssume) {
			continue
		}
		kind := remarked[b.Voice]
		if at := slices.IndexFunc(b.results, func(r *Result) bool { return r.mayAssume() && withUnit[r.Value] != "" }); at >= 0 {
			kind = withUnit[b.results[at].Value]
		}
		switch {
		case kind != "":
		case b.any((*Result).isLoaded) || s.prose.namesRateBenchmark(b.Block):
			kind = gloss.Throughput
		case b.any((*Result).isRoleNamed) && s.prose.talksBeside(b.Block), b.any((*Result).hasChangeBeside) && s.prose.talksNear(b.Block):
			kind = s.prose.kindNear(b.Block)
		}
		for _, r := range b.results {
			if r.mayAssume() && !s.countsSomething(r) {
				r.Measure.Kind, r.Assumed = kind, true
			}
		}
	}
}

// countsSomething reports whether a plural follows a whole number, as in "71 packets".
func (s *sifter) countsSomething(r *Result) bool {
	line := &s.page.Doc.Lines[s.page.Doc.LineAt(r.Start)]
	next := line.Tokens.Within(r.End, line.End()).At(0)
	return r.Step >= 1 && next.Kind == token.Word && next.Gap != token.Wide && len(next.Text) > 4 && strings.HasSuffix(next.Text, "s") && !next.Is(vocab.Count|vocab.Speeds|vocab.Role)
}

func (r *Result) mayAssume() bool {
	return r.Measure.Kind == "" && r.Lack == "" && !r.namesOwnMetric() && !r.anyLabel(isCounterName) && (r.isOpposed() || r.isSweep() || r.hasChangeBeside())
}

// remarkedKinds returns, by voice, the kind that remarks such as "(19% speedup)" show: is the figure called better the lower?
func (s *sifter) remarkedKinds() map[int]gloss.Kind {
	type row struct {
		voice int
		key   string
	}
	kinds, first := map[int]gloss.Kind{}, map[row]*Result{}
	for _, b := range s.blocks {
		for _, r := range b.results {
			if b.Layout != layout.Labelled || len(r.Labels) == 0 || r.Measure.Kind != "" || kinds[b.Voice] != "" {
				continue
			}
			at := row{b.Voice, r.Labels[len(r.Labels)-1].Key}
			if r.Labels[len(r.Labels)-1].Form == gloss.Side {
				at.key = ""
			}
			base := first[at]
			if base == nil {
				if first[at] = r; b.results[0].isOpposed() && len(b.results[0].Remark) > 0 || len(b.results) == 2 {
					base = b.results[0]
				}
			}
			switch {
			case base == nil || base == r:
			case r.Remark.Has(vocab.Better|vocab.Worse) && talksOfSpeed(r.Remark):
				kinds[b.Voice] = gloss.Time
				if r.Remark.Has(vocab.Better) == (r.Value > base.Value) {
					kinds[b.Voice] = gloss.Throughput
				}
			}
		}
	}
	return kinds
}

// namesOwnMetric reports whether one of the figure's labels takes turns with ones that name a metric, and so names another.
func (r *Result) namesOwnMetric() bool {
	const sample = 20
	return r.Measure.Kind == "" && slices.ContainsFunc(r.Labels, func(own *layout.Label) bool {
		workload := own.Name.Has(vocab.Workload) && (own.Place != layout.InColumn || own.Name.Words() <= 2)
		named := own.Key != "" && own.Words.Words() > 0 && own.Form != gloss.Side && !workload && !own.Name.Any(func(t *token.Token) bool { return t.Kind == token.Number })
		return own.Name.Any((*token.Token).IsSetting) && len(own.Name) == 1 && own.Axis.Contrast() == layout.Names && len(own.Axis.Labels) > 4 ||
			named && own.Axis.Contrast() < layout.States && slices.ContainsFunc(own.Axis.Labels[:min(len(own.Axis.Labels), sample)], func(l *layout.Label) bool {
				return l.Kind != "" && l.Aggregate == "" && !l.Deviation && !l.Aside
			})
	})
}

func isCounterName(l *layout.Label) bool {
	return l.Place == layout.InRow && l.Form != gloss.Side && l.Words.Last().IsSetting()
}
