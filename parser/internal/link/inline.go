package link

import (
	"math"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// within returns the results that stand in a range of the text and are compared with something.
func (k *linker) within(from, to int) []*label.Result {
	all := k.labelled.Results
	first := sort.Search(len(all), func(i int) bool { return all[i].Block.End > from })
	var out []*label.Result
	for _, r := range all[first:] {
		if r.Block.Start >= to {
			break
		}
		if r.Start >= from && r.Start < to && len(r.Setup.Variants) > 1 {
			out = append(out, r)
		}
	}
	return out
}

// linkInline links a claim to the figures in its own clause, sentence or line, and reports whether there are any.
func (k *linker) linkInline(l *Link) bool {
	doc, phrase := k.page.Doc, l.Phrase[0].Start
	held := k.within(l.Clause[0].Start, l.Clause.Last().End)
	if len(held) == 0 {
		held = k.within(l.Sentence.Start, l.Sentence.End)
	}
	if line := &doc.Lines[doc.LineAt(phrase)]; len(held) == 0 {
		held = slices.DeleteFunc(k.within(line.Start, phrase), func(r *label.Result) bool { return r.Block.Layout == layout.Sentence })
	}
	restated := len(held) == 0
	if restated {
		held = k.restated(l)
	}
	var setups []*label.Setup
	for _, r := range held {
		if !slices.Contains(setups, r.Setup) {
			setups = append(setups, r.Setup)
		}
	}
	setups, doubt := byMetric(l.Claim, setups)
	if len(setups) == 0 || doubt != nil && doubt.Kind.unlinks() {
		return false
	}
	l.Ground, l.Setups = Inline, setups
	l.Side, l.Against = sidesNamed(l.Claim, setups)
	if last := held[len(held)-1]; last.Block.Layout != layout.Sentence && last.Start < phrase && last.Start >= doc.Lines[doc.LineAt(phrase)].Start {
		if !slices.ContainsFunc(held, func(r *label.Result) bool { return r.Variant.Name != last.Variant.Name }) {
			l.Side = last.Variant.Name // a remark beside one side's figure is about that side
			l.doubt(doubtIf(last.Variant.Role == gloss.Baseline && l.Printed, acrossRows, nil))
		}
	} else if restated && l.Clause.Contains("from") && l.Clause.Contains("to") {
		l.Against, l.Side = held[0].Variant.Name, last.Variant.Name
	} else if !restated {
		l.doubt(heldDoubt(l, held))
	}
	l.doubt(doubt)
	l.doubt(k.stanceDoubt(l.Claim, nil))
	return true
}

// otherFigures counts the speeds in a claim's clause that are none of its linked results.
func (l *Link) otherFigures() int {
	words := l.Clause
	if l.Amount == nil {
		words = l.Sentence.Tokens // "it runs in 4 ms, which is faster"
	}
	return len(slices.DeleteFunc(words.Quantities(), func(q token.Quantity) bool {
		return !q.Measures() || gloss.KindOf(q.Unit.Class) != l.Setups[0].Results[0].Measure.Kind || slices.ContainsFunc(l.Setups, func(s *label.Setup) bool {
			return slices.ContainsFunc(s.Results, func(r *label.Result) bool { return math.Abs(q.Value-r.Value) < max(q.Step, 0.02*r.Value) })
		})
	}))
}

// heldDoubt doubts a clause that has a subject of its own, when the figures are in another clause of the sentence.
func heldDoubt(l *Link, held []*label.Result) *Doubt {
	inClause := held[0].Start >= l.Clause[0].Start && held[0].Start < l.Clause.Last().End
	if inClause {
		return nil
	}
	if words := topical(slices.Concat(append(l.Circumstances, l.Subject)...)); len(words) > 0 {
		return &Doubt{unknownSubject, words}
	}
	return nil
}

// restated returns the results that a clause gives again, in its order, if it gives both sides of a setup.
func (k *linker) restated(l *Link) []*label.Result {
	quantities := slices.DeleteFunc(l.Clause.Quantities(), func(q token.Quantity) bool {
		return q.Relative() || !q.Measures() && q.Value/q.Step < 100 || l.Clause.At(q.Next).Is(vocab.Count|vocab.Dimension)
	})
	if len(quantities) < 2 {
		return nil
	}
	var out []*label.Result
	for _, s := range setupsOf(k.pool(l.Claim)) {
		var given []*label.Result
		for _, q := range quantities {
			if at := slices.IndexFunc(s.Results, func(r *label.Result) bool { return math.Abs(q.Value-r.Value) < q.Step }); at >= 0 {
				given = append(given, s.Results[at])
			}
		}
		if slices.ContainsFunc(given, func(r *label.Result) bool { return r.Variant != given[0].Variant }) {
			out = append(out, given...)
		}
	}
	return out
}
