package parser

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// variantsNamed returns the variant that the claim is about, and the one that it is set against.
func (k *linker) variantsNamed(s *scope) (subject, against string) {
	var variants []*figure
	for _, x := range s.setups[:min(len(s.setups), 50)] {
		for _, f := range x.figures {
			if len(variants) < 50 && !slices.ContainsFunc(variants, func(v *figure) bool { return v.Variant == f.Variant }) {
				variants = append(variants, f)
			}
			if s.inline && f.block.Layout == layout.Labelled && f.Quantity.Start >= s.Start && f.Quantity.End <= s.terms[s.first].Start {
				subject = f.Variant
			}
		}
	}
	l := s.terms
	than := -1
	for i := s.from; i < s.to && than < 0; i++ {
		if l[i].Is(vocab.Than) && (i < s.first || i > s.last) || i == s.last && vocab.Beats.Has(l[i].Text) || i == s.last && l[i].Is(vocab.Than) {
			than = i
		}
	}
	end := s.to
	if than >= 0 {
		if comma := l[than:s.to].Find(","); comma > 0 {
			end = than + comma
		} else if than < s.first {
			end = min(than+3, s.first)
		}
		against = s.variantIn(variants, than+1, end, "")
	}
	if subject == "" && (than < 0 || than > s.first) {
		subject = s.variantIn(variants, s.from, cmp.Or(max(than, 0), s.to), against)
	} else if subject == "" {
		subject = s.variantIn(variants, end, s.to, against)
	}
	return subject, against
}

// everydayRoles name a side in a label, but seldom in a sentence.
var everydayRoles = []string{"now", "today", "current", "currently", "before", "after", "pre", "post", "main", "base", "reference", "control", "existing", "fix", "fixed"}

// variantIn returns the variant that the tokens from..to name, if they name just one.
func (s *scope) variantIn(variants []*figure, from, to int, not string) string {
	l := s.terms.Clip(from, to)
	said := wordSet{}.add(l)
	var best []*figure
	bestScore := 0
	for _, v := range variants {
		score := 0
		for _, t := range terms(v.Variant) {
			switch {
			case t.Kind == token.Mark || t.Is(vocab.Function) || t.Text == "with":
			case said.has(t):
				score += 3
			default:
				score--
			}
		}
		if v.Variant == not || score < max(1, bestScore) {
			continue
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		best = append(best, v)
	}
	role := roleOf(slices.DeleteFunc(slices.Clone(l), func(t token.Token) bool {
		return slices.Contains(everydayRoles, t.Text)
	}))
	if len(best) == 0 || role == Candidate && best[0].Role == Baseline {
		best = slices.DeleteFunc(slices.Clone(variants), func(v *figure) bool { return v.Role != role || role == "" || v.Variant == not })
	}
	if len(best) != 1 {
		return ""
	}
	if at := l.Index(vocab.Baseline); best[0].Role == Baseline && not == "" && at > 0 && l[at-1].Is(vocab.Preposition) && from == s.from {
		s.doubts("it is unclear which side it calls %s", s.direction) // "a gain on master"
	}
	return best[0].Variant
}
