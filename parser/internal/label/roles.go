package label

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var changeNouns = vocab.Named("change-noun")

// nameVariants gives each result of the setup its Variant, with the role that its own name gives it.
func (s *Setup) nameVariants() {
	byKey, names := map[string]*Variant{}, map[string]bool{}
	for _, r := range s.Results {
		t := r.variant
		if t == nil {
			continue
		}
		if byKey[t.key()] == nil {
			v := &Variant{Name: t.name(), Words: t.Name, Role: t.role(), Assumed: t.from.Place == byOrder}
			if v.Name == sideNames[t.from.Side] {
				v.Words = nil
			}
			v.Firm = v.Role != "" && !v.Assumed && (v.Words.Words() <= 4 || v.Words.Says(changeNouns)) && t.from.Side < layout.Left
			if names[v.Name] {
				v.Name = t.key()
			}
			byKey[t.key()], names[v.Name], s.Variants = v, true, append(s.Variants, v)
		}
		r.Variant, r.Origins["variant"] = byKey[t.key()], result.Origin{Place: t.from.Place, At: t.from.Start}
	}
}

func (s *Setup) variants(test func(*Variant) bool) []*Variant {
	return slices.DeleteFunc(slices.Clone(s.Variants), func(v *Variant) bool { return !test(v) })
}

// giveRoles finds the baseline, and makes the other variants candidates. Where nothing tells, there are no roles.
func (s *Setup) giveRoles(changes []result.Change) {
	if len(s.Variants) < 2 {
		return
	}
	// A name that the mail gives outranks one that was made up for the other side.
	if stated := s.variants(func(v *Variant) bool { return !v.Assumed && v.Role != "" }); len(stated) == 1 && len(s.Variants) == 2 {
		for _, v := range s.Variants {
			if v != stated[0] {
				v.Role = ""
			}
		}
	}
	s.rankBaselines()
	base := s.baseline()
	if base == nil {
		base = s.baseOfChanges(changes)
	}
	for _, v := range s.Variants {
		switch {
		case v == base:
			v.Role = gloss.Baseline
		case base != nil && (v.Role != gloss.Baseline || !slices.Equal(gloss.Version(v.Words), gloss.Version(base.Words)) || extends(v.Words, base.Words)):
			v.Role = gloss.Candidate
		case base == nil && !slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Role != gloss.Candidate }):
			return
		}
	}
}

var (
	past   = vocab.Named("past-side")
	latest = vocab.Named("latest-side")
)

// rankBaselines leaves one baseline where several names could each be it alone.
// Beside "stock", "pre-check" is what a variant does. Beside "baseline", "current" is what has changed.
func (s *Setup) rankBaselines() {
	named := s.variants(func(v *Variant) bool { return v.Role == gloss.Baseline })
	isPrefixed := func(v *Variant) bool {
		return v.Words.At(0).Text == "pre" && v.Words.At(1).Text == "-" && !v.Words.Says(changeNouns)
	}
	for _, v := range named {
		switch {
		case isPrefixed(v) && !isPrefixed(named[0]):
			v.Role, v.Firm = "", false
		case len(s.Variants) == 2 && len(named) == 2 && v.Words.Says(latest) && !v.Words.Says(past) && slices.ContainsFunc(named, func(o *Variant) bool { return o.Words.Says(past) }):
			v.Role = gloss.Candidate
		}
	}
}

// extends reports whether a name is another with something added, as "master + prefetch" is.
func extends(name, base token.List) bool {
	return len(name) > len(base) && (name.Contains("+") || name.Has(vocab.On)) || name.Contains("with") && base.Contains("without") && !name.Contains("without")
}

func (s *Setup) baseline() *Variant {
	named := s.variants(func(v *Variant) bool { return v.Role == gloss.Baseline })
	rest := s.variants(func(v *Variant) bool { return v.Role == "" })
	versioned := s.variants(func(v *Variant) bool { return v.Role != gloss.Candidate && gloss.Version(v.Words) != nil })
	off := s.variants(func(v *Variant) bool { return v.Role != gloss.Candidate && layout.IsOff(v.Words) })
	byVersion := func(a, b *Variant) int { return slices.Compare(gloss.Version(a.Words), gloss.Version(b.Words)) }
	switch {
	case len(named) == 1 && len(versioned) == len(rest) && len(rest) == len(s.Variants)-1 && gloss.IsRelease(rest[0].Words) && named[0].Words.Contains("master", "head"):
		named[0].Role = "" // the tip is newer than any release
		return slices.MinFunc(versioned, byVersion)
	case len(named) > 0:
		return slices.MinFunc(named, func(a, b *Variant) int {
			return boolRank(extends(a.Words, b.Words)) - boolRank(extends(b.Words, a.Words))
		})
	case len(rest) == 1:
		return rest[0]
	case len(off) == 1:
		return off[0]
	case len(versioned) > 1 && byVersion(versioned[0], versioned[len(versioned)-1]) != 0:
		return slices.MinFunc(versioned, byVersion)
	case len(rest) == 2 && len(s.Variants) == 2 && rest[0].Words.Has(vocab.On) != rest[1].Words.Has(vocab.On):
		base := rest[boolRank(rest[0].Words.Has(vocab.On))]
		base.Assumed = base.Words.Words() > 2 // "with x" against some other phrase may be two cases
		return base
	case len(rest) > 0 && len(rest) < len(s.Variants) && rest[0] == s.Variants[0]:
		rest[0].Assumed = true
		return rest[0]
	}
	// A name that all the others add to.
	first := s.Variants[0]
	if len(first.Words) > 0 && !slices.ContainsFunc(s.Variants[1:], func(v *Variant) bool {
		return len(v.Words) <= len(first.Words) || gloss.KeyOf(v.Words[:len(first.Words)]) != gloss.KeyOf(first.Words)
	}) {
		return first
	}
	return nil
}

func boolRank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// baseOfChanges returns the first variant if a change that is printed beside another was worked out from it.
func (s *Setup) baseOfChanges(changes []result.Change) *Variant {
	base := s.Results[0]
	at, _ := slices.BinarySearchFunc(changes, base.Start, func(c result.Change, start int) int { return c.Start - start })
	const near = 40
	for _, c := range changes[at:min(len(changes), at+near)] {
		for _, r := range s.Results[:min(len(s.Results), near)] {
			ratio, printed := r.Value/base.Value, math.Abs(c.Value)
			gives := math.Abs(math.Abs(ratio-1)*100-printed) <= max(0.5, c.Step) || !c.Percent && math.Abs(max(ratio, 1/ratio)-printed) <= c.Step
			if r.Variant != base.Variant && gives && slices.Contains(c.From, r.Result) {
				return base.Variant
			}
		}
	}
	return nil
}

// findCases keeps the named labels that all of the setup's results have, other than their variants.
func (s *Setup) findCases() {
	for _, t := range s.Results[0].tags {
		everywhere := !slices.ContainsFunc(s.Results, func(r *Result) bool {
			return !slices.ContainsFunc(r.tags, func(o *tag) bool { return o.Key == t.Key && o != r.variant })
		})
		if len(t.Name) > 0 && everywhere && (t.axis.names > 1 || t.own()) && t.from.Place != layout.InClause {
			s.Cases = append(s.Cases, t.Gloss)
		}
	}
}

func (s *Setup) isTentative() bool {
	t := s.Results[0].variant
	if len(s.Variants) < 2 || slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Firm }) {
		return false
	}
	unnamed := t.from.Side >= layout.Left && slices.ContainsFunc(s.Variants, func(v *Variant) bool { return len(v.Words) == 0 || v.Assumed })
	// "planning time" beside "execution time"
	metrics := t.strength() == namedColumns && !slices.ContainsFunc(s.Results, func(r *Result) bool { return r.variant.Metric == "" })
	return unnamed || (metrics || t.strength() == namedRows) && s.Variants[0].Role == ""
}
