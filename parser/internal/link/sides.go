package link

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// nameSides says which variants the claim sets against each other, where it tells.
func (l *Link) nameSides() {
	l.Side, l.Against = sidesNamed(l.Claim, l.Setups...)
	phrase := l.Phrase[0].Start
	beside := slices.DeleteFunc(slices.Clone(l.best.setup.Variants), func(v *pair.Variant) bool {
		return !slices.ContainsFunc(v.Results, func(r *pair.Result) bool { return r.Line.Index == l.best.page.Doc.LineAt(phrase) && r.Start < phrase })
	})
	if l.best.onLine && len(beside) == 1 {
		l.Side = beside[0].Name // a remark beside one side's figure is about that side
	}
}

// sidesNamed returns the variants that a claim names as its subject, and as what that is set against.
func sidesNamed(c *claim.Claim, setups ...*pair.Setup) (side, against string) {
	against = bestVariant(c.Than, setups)
	if namesBoth(c.Clause) && against == "" {
		return "", ""
	}
	for _, phrase := range slices.Concat([]token.List{c.Subject, c.Agent}, c.Circumstances) {
		if name := bestVariant(phrase, setups); side == "" && name != against && !phrase.At(0).In("from", "in") && !namesBoth(phrase) {
			side = name
		}
	}
	return side, against
}

func namesBoth(phrase token.List) bool {
	return phrase.Has(vocab.Baseline) && phrase.Has(vocab.Candidate) || phrase.Any(func(t *token.Token) bool { return t.Is(vocab.Versus) })
}

// bestVariant returns the name of the one variant that a phrase names best, or "".
func bestVariant(phrase token.List, setups []*pair.Setup) string {
	if len(phrase) == 0 {
		return ""
	}
	const sample = 50
	said := token.Bag{}
	addWords(said, phrase)
	var role gloss.Role
	if words := gloss.VariantPhrase(phrase); words != nil {
		role = gloss.RoleOf(words)
	}
	best, top, tied := "", 0, false
	for _, s := range setups[:min(len(setups), sample)] {
		for _, v := range s.Variants {
			score := naming(said, v, s)
			if v.Role == gloss.Baseline && role == gloss.Baseline {
				score += 2
			} else if v.Role == gloss.Candidate && role == gloss.Candidate && gloss.RoleOf(v.Words) == role {
				score++
			} else if role != "" && v.Role != "" && v.Role != role {
				score = 0
			}
			if score > top {
				best, top, tied = v.Name, score, false
			} else if score == top && v.Name != best {
				tied = true
			}
		}
	}
	if tied {
		return ""
	}
	return best
}

// naming scores how well some words name a variant: by the words of its name that its rivals lack, less those that are not said.
func naming(said token.Bag, v *pair.Variant, s *pair.Setup) int {
	score, missing := 0, 0
	for _, t := range v.Words {
		shared := !slices.ContainsFunc(s.Variants, func(o *pair.Variant) bool { return !o.Words.Contains(t.Text) })
		switch {
		case t.Kind == token.Mark || shared || t.Is(vocab.Function) && t.Text != "not":
		case !said.Has(t):
			missing++
		case t.In("with", "on", "using"):
			score++
		default:
			score += 4
		}
	}
	if score < 4 || v.Role == gloss.Baseline && missing > score/4 { // to take the baseline for the subject turns the comparison round
		return 0
	}
	return max(1, score-missing)
}
