package link

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// mostRows bounds the setups whose labels are searched for one claim.
const mostRows = 100

// weighWording doubts what the claim's words leave open.
func (k *linker) weighWording(l *Link) {
	if l.Ground == "" {
		return
	}
	firm := !slices.ContainsFunc(l.Setups, func(s *label.Setup) bool {
		return !slices.ContainsFunc(s.Variants, func(v *label.Variant) bool { return v.Firm })
	})
	unsided := !firm && l.Side == "" && l.Against == ""
	// Whether "a drop" is in the figure or in speed is open when no metric is named.
	unmeasured := l.Metric.Class == 0 && !l.Printed && (l.Direction == claim.Higher || l.Direction == claim.Lower)
	known := l.labelWords()
	l.doubt(doubtIf(!firm && !l.near && l.Ground == Named, unknownSide, nil))
	l.forbid(doubtIf(l.Against == "" && l.Than.Without(isPlain).Any(known.Has), acrossRows, l.Than))
	l.forbid(doubtIf(l.Ground != Inline && k.followsUncompared(l), besideOthers, nil))
	l.forbid(doubtIf(l.Elliptic || l.Loose || unmeasured && !l.Phrase.Says(changeNouns), vague, nil))
	// Figures in a sentence are there for that sentence's own point. So is a sentence that gives no amount.
	if inProse := l.Setups[0].Results[0].Block.Layout == layout.Sentence; l.Ground != Inline && inProse || l.Amount == nil {
		words := topical(l.Sentence.Tokens).Without(known.Has)
		l.forbid(doubtIf(len(words) > 0 || l.Clause.Last().Is(vocab.Preposition), unknownCircumstance, words))
	}
	if others := l.otherFigures(); l.Ground != Inline && (others > 1 || others == 1 && l.Amount == nil && !l.near) {
		l.doubt(&Doubt{Kind: ownFigures})
		return
	} else if l.Ground != Inline && others == 1 {
		l.doubt(&Doubt{Kind: ownFigure})
	}
	if l.Amount != nil {
		l.EitherWay = unsided || unmeasured
		l.forbid(doubtIf(k.isEchoed(l.Claim), echoed, nil))
		return
	}
	if side := soleCandidate(l.Setups[0]); side != "" && l.Side == "" && l.Against == "" {
		l.Side = side // the other variants are there for reference
		l.forbid(&Doubt{Kind: vague})
	}
	// Nobody writes two figures and gets their direction wrong: if it seems so, they were misread.
	l.forbid(doubtIf(unsided || unmeasured || l.Ground == Inline || !l.HasSubject || l.Sentence.Tokens.Contains("but", "not") && !l.Phrase.Has(vocab.Negation) && l.Ground != Named, vague, nil))
}

// soleCandidate returns the one of several variants that is named as the change, or "".
func soleCandidate(s *label.Setup) string {
	named := slices.DeleteFunc(slices.Clone(s.Variants), func(v *label.Variant) bool { return !v.Firm || v.Role != gloss.Candidate })
	if len(named) != 1 || len(s.Variants) < 3 {
		return ""
	}
	return named[0].Name
}

// forbid keeps a link's ground, and only forbids an accusation on it.
func (l *Link) forbid(d *Doubt) { l.Doubt = cmp.Or(l.Doubt, d) }

var changeNouns = vocab.Named("noun-of-change")

func isPlain(t *token.Token) bool { return t.Is(vocab.Function | vocab.Role) }

// labelWords returns the words of the linked rows and variants.
func (l *Link) labelWords() token.Bag {
	known := token.Bag{}
	for _, s := range l.Setups[:min(len(l.Setups), mostRows)] {
		maps.Copy(known, caseWords(s))
		for _, v := range s.Variants {
			known.Add(v.Words)
		}
	}
	maps.Copy(known, l.rows)
	return known
}

// isEchoed reports whether a claim's percentage is precise, and printed on some line that is not prose.
func (k *linker) isEchoed(c *claim.Claim) bool {
	if k.printed == nil {
		k.printed = map[float64][]int{}
		for i := range k.page.Doc.Lines {
			line := &k.page.Doc.Lines[i]
			for j, t := range line.Tokens {
				if t.Kind == token.Number && t.Step < 1 && line.Tokens.At(j+1).Text == "%" && line.Genre != outline.Prose {
					k.printed[t.Value] = append(k.printed[t.Value], t.Start)
				}
			}
		}
	}
	return !c.Amount.Factor && slices.ContainsFunc(k.printed[c.Amount.High.Value], func(at int) bool { return at < c.Sentence.Start || at >= c.Sentence.End })
}

// followsUncompared reports whether a claim comments on a table or a list that has speeds with no other side, such as
// a sweep. It may then set one of those against another, whatever else its words fit.
func (k *linker) followsUncompared(l *Link) bool {
	const fewest = 2
	all := k.labelled.Results
	last := sort.Search(len(all), func(i int) bool { return all[i].Start >= l.Sentence.Start }) - 1
	if last < 0 || all[last].Block.Layout == layout.Sentence || len(k.between(all[last].End, l.Sentence.Start)) > 1 || l.Sentence.Tokens.Last().Text == ":" {
		return false
	}
	if !slices.ContainsFunc(l.Setups, func(s *label.Setup) bool {
		first := s.Results[0]
		return first.Start > l.Sentence.Start || slices.ContainsFunc(s.Results, func(r *label.Result) bool { return r.Variant != first.Variant && r.End <= l.Sentence.End })
	}) {
		return true // only one side has been shown so far
	}
	alone := 0
	for i := last; i >= max(0, last-mostRows) && all[i].Block == all[last].Block; i-- {
		if r := all[i]; len(r.Setup.Variants) < 2 && r.Measure.Kind == l.Setups[0].Results[0].Measure.Kind {
			alone++
		}
	}
	return alone >= fewest
}
