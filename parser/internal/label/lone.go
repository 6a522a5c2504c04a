package label

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// loosely returns the likeness of a setup's results without what may differ between two ways of writing them down.
func (s *Setup) loosely(metrics metricNames) likeness {
	k := s.Results[0].likeness(metrics)
	k.axis, k.block, k.clients, k.scale = nil, nil, 0, 0
	if k.tool == "pgbench" {
		k.workload = "" // its line is often cut from a paste
	}
	return k
}

// fits reports whether nothing that is known of two setups' configuration differs.
func (s *Setup) fits(other *Setup) bool {
	a, b := s.Results[0].Config, other.Results[0].Config
	same := func(x, y int) bool { return x == y || x == 0 || y == 0 }
	return (a.Workload == b.Workload || a.Workload == "" || b.Workload == "" || strings.Contains(a.Workload, ".")) && same(a.Clients, b.Clients) && same(a.Scale, b.Scale)
}

func (s *Setup) hasBaseline() bool {
	return slices.ContainsFunc(s.Results, func(r *Result) bool { return r.variant != nil && r.variant.role() == gloss.Baseline })
}

// joinLone joins a named side that found no other to the only other lone side that is like it, though that is written
// down in another way. It returns the setups that remain.
func joinLone(setups []*Setup, metrics metricNames) []*Setup {
	waiting, compared := map[likeness][]*Setup{}, map[string]bool{}
	for _, s := range setups {
		compared[s.statement()] = compared[s.statement()] || s.compares()
		if v := s.Results[0].variant; v != nil && (v.role() != "" || v.strength() >= values) && !s.compares() {
			waiting[s.loosely(metrics)] = append(waiting[s.loosely(metrics)], s)
		}
	}
	for _, lone := range waiting {
		if len(lone) != 2 {
			continue
		}
		// A statement that is timed on both sides elsewhere is a case, and no way of naming a side.
		a, b := lone[0].statement(), lone[1].statement()
		if unlike := a != b && a != "" && b != "" && (compared[a] || compared[b]); !unlike && lone[0].fits(lone[1]) && lone[0].opposes(lone[1]) {
			lone[0].Results, lone[1].Results = append(lone[0].Results, lone[1].Results...), nil
		}
	}
	return slices.DeleteFunc(setups, func(s *Setup) bool { return len(s.Results) == 0 })
}

// opposes reports whether two lone setups are the two sides of something, and were not already held apart by their headings.
func (s *Setup) opposes(other *Setup) bool {
	a, b := s.Results[0], other.Results[0]
	if a.variant.axis == b.variant.axis {
		return a.Config != b.Config && a.variant.key() != b.variant.key() && (!s.hasBaseline() || !other.hasBaseline())
	}
	return s.hasBaseline() != other.hasBaseline() && a.variant.role() != "" && b.variant.role() != ""
}

// pairWithNameless pairs a lone side that says what was changed with the nameless figures just before it,
// as in "it takes 9 s. With the patch it takes 4 s". The roles then rest on the order.
func pairWithNameless(setups []*Setup, metrics metricNames) []*Setup {
	slices.SortFunc(setups, func(a, b *Setup) int { return byPlace(a.Results[0], b.Results[0]) })
	type place struct {
		likeness
		statement string
	}
	last := map[place]*Setup{}
	for _, s := range setups {
		if s.compares() {
			continue
		}
		at := place{s.loosely(metrics), s.statement()}
		before := last[at]
		if last[at] = s; before != nil && before.fits(s) && before.leadsTo(s) {
			before.nameIfNameless("before")
			s.nameIfNameless("after")
			before.Results, s.Results = append(before.Results, s.Results...), nil
			delete(last, at)
		}
	}
	return slices.DeleteFunc(setups, func(s *Setup) bool { return len(s.Results) == 0 })
}

// statement returns the SQL or the command that was timed, if any.
func (s *Setup) statement() string {
	for _, t := range slices.Backward(s.Results[0].tags) {
		if t.Form == gloss.Statement || t.Form == gloss.Command && !t.Varied {
			return t.Key
		}
	}
	return ""
}

// leadsTo reports whether two lone setups read as the state before some change and after it.
func (s *Setup) leadsTo(next *Setup) bool {
	a, b := s.Results[len(s.Results)-1], next.Results[0]
	near := 1500
	if a.Block.Layout == layout.Sentence {
		near = 300
	}
	switch {
	case a.variant == nil && b.variant == nil:
		return s.statement() != "" && a.Block.Section != b.Block.Section
	case a.variant != nil && b.variant != nil:
		return false
	}
	return s.statement() != "" || b.Start-a.End < near && a.Block.Layout == b.Block.Layout && (a.variant == nil || a.variant.role() == gloss.Baseline)
}

func (s *Setup) nameIfNameless(name string) {
	if first := s.Results[0]; first.variant == nil {
		assumed := &tag{gloss.OfLabel(token.Of(name)), &layout.Label{Start: first.Start, Place: byOrder}, &axis{}}
		for _, r := range s.Results {
			r.variant = assumed
		}
	}
}

// byOrder is the place of a name that the mail does not give.
const byOrder layout.Place = "order"

// pairByRemark pairs a lone figure that has a change in brackets after it with the lone one just before, which has none.
func pairByRemark(setups []*Setup) []*Setup {
	slices.SortFunc(setups, func(a, b *Setup) int { return byPlace(a.Results[0], b.Results[0]) })
	isChange := func(r *Result) bool {
		return r.Remark.Contains("%", "x") && (r.Remark.Has(vocab.Change) || r.Remark.At(0).In("+", "-"))
	}
	for i := 1; i < len(setups); i++ {
		if len(setups[i-1].Results) != 1 || len(setups[i].Results) != 1 {
			continue
		}
		a, b := setups[i-1].Results[0], setups[i].Results[0]
		const near = 300
		if !isChange(b) || isChange(a) || a.Measure != b.Measure || a.Block.Voice != b.Block.Voice || b.Start-a.End > near || !setups[i].fits(setups[i-1]) {
			continue
		}
		a.nameByOrder(b, layout.From)
		b.nameByOrder(a, layout.To)
		setups[i-1].Results, setups[i].Results = append(setups[i-1].Results, b), nil
	}
	return slices.DeleteFunc(setups, func(s *Setup) bool { return len(s.Results) == 0 })
}

// pairInProse pairs the only two figures of their kind in a stretch of prose. The setup is tentative: only a claim
// beside it shows that the writer sets them against each other.
func pairInProse(setups []*Setup) []*Setup {
	slices.SortFunc(setups, func(a, b *Setup) int { return byPlace(a.Results[0], b.Results[0]) })
	follows := func(i int) bool {
		if i < 1 || i >= len(setups) || len(setups[i-1].Results) != 1 || len(setups[i].Results) != 1 {
			return false
		}
		const near = 200
		a, b := setups[i-1].Results[0], setups[i].Results[0]
		return a.Block.Layout == layout.Sentence && b.Block.Layout == layout.Sentence && a.Block.Voice == b.Block.Voice && b.Start-a.End < near &&
			a.Measure.Kind == b.Measure.Kind && (a.Measure.Kind == gloss.Time || a.Unit.Counts() == b.Unit.Counts())
	}
	var pairs []int
	for i := range setups {
		if follows(i) && !follows(i-1) && !follows(i+1) && setups[i].fits(setups[i-1]) {
			pairs = append(pairs, i)
		}
	}
	for _, i := range pairs {
		a, b := setups[i-1].Results[0], setups[i].Results[0]
		a.nameBySide(token.Of(sideNames[layout.Left]), layout.Left)
		b.nameBySide(token.Of(sideNames[layout.Right]), layout.Right)
		setups[i-1].Results, setups[i].Results = append(setups[i-1].Results, b), nil
	}
	return slices.DeleteFunc(setups, func(s *Setup) bool { return len(s.Results) == 0 })
}

// nameByOrder makes a result's variant the innermost label that the other side lacks, or else its side.
func (r *Result) nameByOrder(other *Result, side layout.Side) {
	words := token.Of(sideNames[side])
	for _, t := range r.tags {
		if len(t.Name) > 0 && !slices.ContainsFunc(other.tags, func(o *tag) bool { return o.Key == t.Key }) {
			words = t.Name
		}
	}
	r.nameBySide(words, side)
}

func (r *Result) nameBySide(words token.List, side layout.Side) {
	r.variant = &tag{&gloss.Gloss{Name: words, Key: gloss.KeyOf(words)}, &layout.Label{Start: r.Start, Place: byOrder, Side: side}, &axis{}}
}
