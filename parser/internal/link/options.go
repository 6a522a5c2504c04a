package link

import (
	"math"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// An option is a setup that a claim may speak of, with what can be seen of that without weights.
type option struct {
	*linker
	*shown
	claim  *claim.Claim
	rivals []*option // all of the claim's options

	held, inClause int  // of its results, in the claim's sentence and clause
	onLine         bool // one stands before the claim on its line
	restated       int  // how many of its sides the sentence gives a figure of
	away           int  // bytes from the phrase to its nearest result; negative if that is before
	sentencesOff   int  // between the claim and the exhibit
	exhibitsOff    int

	words, rareWords float64 // of the claim's, in its labels; the latter weighed by how few rivals have them
	counts           int     // 1 if it is a row that the claim names by a number, and -1 if it is another
	metric           int     // how many words of the claim's metric its own has
	fit              fit

	blind, sighted float64 // the chance that the claim speaks of it, without the amount and with
	linked         float64 // and that it speaks of any option
}

// options returns the nearest setups that a claim's writer could be speaking of: their own, and those that they quote.
func (k *linker) options(c *claim.Claim) (all []*option) {
	const reach = 24 // each way, which keeps the cost of a claim bounded
	voices := k.page.Doc.Voices
	at := sort.Search(len(k.shown), func(i int) bool { return k.shown[i].start >= c.Sentence.Start })
	for _, s := range k.shown[max(0, at-reach):min(len(k.shown), at+reach)] {
		if voice := s.exhibit.voice; voice == c.Sentence.Voice || voices[voice].Depth > voices[c.Sentence.Voice].Depth {
			o := &option{linker: k, shown: s, claim: c, counts: rowsNamed(c, s.setup), fit: fitOf(c, s.setup)}
			o.locate()
			all = append(all, o)
		}
	}
	said := c.Clause.Without(func(t *token.Token) bool {
		return t.Kind == token.Mark || t.Is(vocab.Function|vocab.Preposition|vocab.Role|vocab.Change)
	})
	for _, t := range said {
		having := slices.DeleteFunc(slices.Clone(all), func(o *option) bool { return !o.shown.words.Has(t) })
		for _, o := range having {
			o.words, o.rareWords = o.words+1, o.rareWords+math.Log2(float64(len(all))/float64(len(having)))
		}
	}
	for _, o := range all {
		metric := token.Bag{}.Add(token.Of(o.first().Metric()))
		o.rivals, o.metric = all, len(c.Metric.Words)-len(c.Metric.Words.Without(metric.Has))
		o.exhibitsOff = o.countExhibitsBetween()
	}
	return all
}

func (o *option) first() *pair.Result { return o.setup.Results[0] }

func (o *option) locate() {
	c, e, phrase := o.claim, o.exhibit, o.claim.Phrase[0].Start
	line := o.page.Doc.LineAt(phrase)
	o.away = math.MaxInt
	for _, r := range o.setup.Results {
		if r.Start >= c.Sentence.Start && r.Start < c.Sentence.End {
			o.held++
		}
		if r.Start >= c.Clause[0].Start && r.Start < c.Clause.Last().End {
			o.inClause++
		}
		o.onLine = o.onLine || r.Line.Index == line && r.Start < phrase && !r.InProse
		if away := r.Start - phrase; abs(away) < abs(o.away) {
			o.away = away
		}
	}
	given := c.Sentence.Tokens.Quantities()
	for _, v := range o.setup.Variants {
		if slices.ContainsFunc(v.Results, func(r *pair.Result) bool { return slices.ContainsFunc(given, restates(r)) }) {
			o.restated++
		}
	}
	if !o.follows() {
		o.sentencesOff = len(o.between(c.Sentence.End, e.start))
	} else if e.end <= c.Sentence.Start {
		o.sentencesOff = len(o.between(e.end, c.Sentence.Start))
	}
}

// restates returns a test for the numbers that give a result again.
func restates(r *pair.Result) func(token.Quantity) bool {
	return func(q token.Quantity) bool {
		return !q.Relative() && (q.Measures() || q.Value/q.Step >= 100) && math.Abs(q.Value-r.Value) < q.Step
	}
}

// follows reports whether the claim comes after the start of the option's exhibit.
func (o *option) follows() bool { return o.exhibit.start <= o.claim.Sentence.Start }

func (o *option) countExhibitsBetween() int {
	seen := map[*exhibit]bool{}
	for _, r := range o.rivals {
		nearer := r.exhibit.index > o.exhibit.index == o.follows()
		if r.exhibit != o.exhibit && r.follows() == o.follows() && nearer {
			seen[r.exhibit] = true
		}
	}
	return len(seen)
}

// namesRows reports whether the claim has a number or words of these figures' labels, and no other figures have more.
func (o *option) namesRows() bool {
	return o.counts > 0 || o.rareWords > 0 && !slices.ContainsFunc(o.rivals, func(r *option) bool { return r.rareWords > o.rareWords })
}

func abs(n int) int { return max(n, -n) }

// A fit is how nearly a setup's figures give a claim.
type fit struct {
	gap    float64 // the least share by which a pair of sides misses its amount
	agrees bool    // some pair goes its way
	change float64 // the largest, as a logarithm
}

func fitOf(c *claim.Claim, s *pair.Setup) fit {
	const mostSides = 8
	f := fit{gap: 4}
	sides := s.Variants[:min(len(s.Variants), mostSides)]
	for _, base := range sides {
		for _, other := range sides {
			if base == other || other.Role == gloss.Baseline {
				continue
			}
			ratio := other.Center() / base.Center()
			f.change = max(f.change, math.Abs(math.Log2(ratio)))
			f.agrees = f.agrees || goes(c.Direction, ratio, s.Results[0].Measure.Kind)
			if c.Amount != nil {
				f.gap = min(f.gap, gap(c.Amount, max(ratio, 1/ratio)))
			}
		}
	}
	return f
}

func goes(d claim.Direction, ratio float64, kind gloss.Kind) bool {
	better, same := ratio > 1 != (kind == gloss.Time), math.Abs(ratio-1) < 0.05
	return map[claim.Direction]bool{
		claim.Better: better, claim.Worse: !better, claim.Higher: ratio > 1, claim.Lower: ratio < 1, claim.Different: true,
		claim.Same: same, claim.NoWorse: same || better, claim.NoBetter: same || !better,
	}[d]
}

// gap returns by what share of an amount a growth misses it, by the nearer of the two ways to state a change.
func gap(a *claim.Amount, growth float64) float64 {
	sizes := [2]float64{100 * (growth - 1), 100 * (1 - 1/growth)}
	if a.Factor {
		sizes = [2]float64{growth, 1 / growth}
	}
	least := math.Inf(1)
	for _, size := range sizes {
		short, over := a.Low.Value-a.Low.Step/2-size, size-a.High.Value-a.High.Step/2
		switch a.Bound {
		case claim.Over:
			over /= 10
		case claim.Under:
			short /= 10
		}
		least = min(least, max(0, short, over)/max(a.High.Value, a.High.Step))
	}
	return least
}

// unknown returns the words on some topic that nothing about the option's figures has.
func (o *option) unknown(l token.List) token.List { return topical(l).Without(o.exhibit.words.Has) }

// sentenceBefore returns what the claim's writer says just before it, unless figures come between.
func (o *option) sentenceBefore() token.List {
	const near = 400
	s := o.claim.Sentence
	from := max(0, s.Start-near)
	if o.follows() {
		from = max(from, o.exhibit.end)
	}
	if before := o.between(from, s.Start); len(before) > 0 && before[len(before)-1].Voice == s.Voice {
		return before[len(before)-1].Tokens
	}
	return nil
}

// otherSpeeds counts the figures in the claim's sentence beyond those that are the option's.
func (o *option) otherSpeeds() int {
	c, all := o.claim.Sentence, o.paired.Results
	at := func(offset int) int { return sort.Search(len(all), func(i int) bool { return all[i].Start >= offset }) }
	speeds := slices.DeleteFunc(c.Tokens.Quantities(), func(q token.Quantity) bool { return !q.Measures() })
	results := at(c.End) - at(c.Start)
	if o.held > 0 { // the others are another clause's
		results = 0
	}
	return max(len(speeds), results) - max(o.held, o.restated)
}
