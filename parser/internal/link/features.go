package link

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	blindLook   = &model.Model[*option]{Name: "topic", Features: features, Places: places}
	anyLook     = &model.Model[*option]{Name: "ground", Features: slices.Concat(features, overall), Places: placesOfAll}
	sightedLook = &model.Model[*option]{Name: "link", Features: slices.Concat(features, withAmount), Places: places}
)

// places returns where the claim's phrase and sentence stand, and then the setup's results.
func places(o *option) []model.Place {
	all := o.claim.Places()[:2]
	for _, r := range o.setup.Results {
		all = append(all, r.Place())
	}
	return all
}

// placesOfAll is places with the results of every option that the claim could mean.
func placesOfAll(o *option) []model.Place {
	all := places(o)
	for _, r := range o.rivals {
		if r != o && r.blind >= possible {
			all = append(all, places(r)[2:]...)
		}
	}
	return all
}

var features = append(model.Of("claim's ", func(o *option) *claim.Claim { return o.claim }, claim.Wording),
	model.Many("position", position),
	model.Many("figures", figures),
	model.Many("names", names),
	model.Many("metric", metric),
	model.Many("topic", topic),
	model.Many("rivals", rivals),
	model.Lists("between", wordsBetween),
	model.Lists("sentence before", func(o *option) vocab.Lists { return o.sentenceBefore().Lists() }),
	model.Number("unknown words in the sentence before", func(o *option) int { return len(o.unknown(o.sentenceBefore())) }),
)

// overall are the features of the likeliest option that tell whether the claim speaks of any.
var overall = []model.Feature[*option]{
	model.Number("blind look", blind),
	model.Number("blind looks in all", func(o *option) (sum float64) {
		for _, r := range o.rivals {
			sum += r.blind
		}
		return sum
	}),
}

// withAmount are the features that know what the claim says of the figures.
var withAmount = []model.Feature[*option]{
	model.Number("blind look", blind),
	model.Number("blind lead", func(o *option) float64 { return o.lead(blind) }),
	model.Number("chance of any", func(o *option) float64 { return o.linked }),
	model.Number("claim's confidence", func(o *option) float64 { return o.claim.Confidence }),
	model.Flag("goes its way", func(o *option) bool { return o.fit.agrees }),
	model.Many("amount", func(o *option, s *model.Signs) {
		if a := o.claim.Amount; a != nil {
			s.Set("missed by", 1e-4+o.fit.gap)
			s.Set("missed by less than rivals", o.lead(func(r *option) float64 { return -r.fit.gap }))
			s.Set("digits", float64(token.Digits(a.High.Value)))
			s.Set("rivals that give it", float64(o.countRivals(func(r *option) bool { return r.fit.gap < 0.1 })))
		}
	}),
	model.Number("change", func(o *option) float64 { return o.fit.change }),
	model.Number("larger change", func(o *option) float64 { return o.lead(func(r *option) float64 { return r.fit.change }) }),
}

// lead returns by how much an option is ahead of its best rival, or 0 if it has none.
func (o *option) lead(score func(*option) float64) float64 {
	best := math.Inf(-1)
	for _, r := range o.rivals {
		if r != o {
			best = max(best, score(r))
		}
	}
	return score(o) - best
}

func (o *option) countRivals(test func(*option) bool) (n int) {
	for _, r := range o.rivals {
		if r != o && test(r) {
			n++
		}
	}
	return n
}

func position(o *option, s *model.Signs) {
	c, doc := o.claim, o.page.Doc
	from, to := min(c.Sentence.End, o.end), max(c.Sentence.Start, o.start)
	s.Set("results in the sentence", float64(o.held))
	s.Set("results in the clause", float64(o.inClause))
	s.Set("sides restated", float64(o.restated))
	s.Set("bytes away", float64(o.away))
	s.Set("lines away", float64(max(0, doc.LineAt(to)-doc.LineAt(from))))
	s.Set("sentences away", float64(o.sentencesOff))
	s.Set("exhibits away", float64(o.exhibitsOff))
	s.Set("claims between", float64(o.claimsBetween(from, to)))
	s.Flag("on its line", o.onLine)
	s.Flag("claim follows", o.follows())
	s.Flag("claim is amid them", o.start < c.Sentence.Start && c.Sentence.End < o.end)
	s.Flag("figures are quoted", o.exhibit.voice != c.Sentence.Voice)
	s.Set("ground "+string(o.ground()), 1)
}

func figures(o *option, s *model.Signs) {
	r := o.first()
	s.Set(string(r.Block.Layout), 1)
	s.Set("sides", float64(len(o.setup.Variants)))
	s.Set("pairing", o.setup.Variants[0].Confidence)
	s.Set("confidence", r.Confidence)
	s.Set("rows in the exhibit", float64(o.exhibit.setups))
	s.Set("rows before", float64(o.nth))
	s.Set("rows after", float64(o.exhibit.setups-1-o.nth))
	s.Flag("are a headline", r.Headline)
	s.Flag("have roles", r.Variant.Role != "" && !r.Variant.Assumed)
}

func names(o *option, s *model.Signs) {
	s.Set("words", o.words)
	s.Set("rare words", o.rareWords)
	s.Set("more rare words than rivals", o.lead(func(r *option) float64 { return r.rareWords }))
	s.Set("a count", float64(o.counts))
	s.Set("a count of rivals", float64(o.countRivals(func(r *option) bool { return r.counts > 0 })))
	side, against := sidesNamed(o.claim, o.setup)
	s.Flag("its subject", side != "")
	s.Flag("what it is against", against != "")
	s.Flag("something else that it is against", against == "" && len(topical(o.claim.Than)) > 0)
	s.Set("words in the sentence", float64(len(topical(o.claim.Sentence.Tokens))-len(topical(o.claim.Sentence.Tokens).Without(o.shown.words.Has))))
}

func (o *option) isOfItsKind() bool {
	class := o.claim.Metric.Class
	return class&vocab.Metric != 0 && gloss.KindOf(class) == o.first().Measure.Kind
}

func metric(o *option, s *model.Signs) {
	s.Set(string(o.first().Measure.Kind), 1)
	s.Set("words", float64(o.metric))
	s.Set("more words than rivals", o.lead(func(r *option) float64 { return float64(r.metric) }))
	s.Flag("is of its kind", o.isOfItsKind())
	s.Flag("is of another kind", !o.isOfItsKind() && o.claim.Metric.Class&vocab.Metric != 0)
	s.Set("rivals of its kind", float64(o.countRivals((*option).isOfItsKind)))
}

func topic(o *option, s *model.Signs) {
	c := o.claim
	for i, words := range []token.List{slices.Concat(c.Subject, c.Agent), slices.Concat(c.Circumstances...), c.Sentence.Tokens} {
		name, all := [...]string{"subject", "circumstances", "sentence"}[i], topical(words)
		unknown := o.unknown(words)
		s.Set("unknown words in "+name, float64(len(unknown)))
		s.Set("known words in "+name, float64(len(all)-len(unknown)))
		s.Flag("unknown workload in "+name, unknown.Has(vocab.Workload|vocab.Benchmark))
	}
	s.Set("other speeds in the sentence", float64(o.otherSpeeds()))
}

func rivals(o *option, s *model.Signs) {
	s.Set("in all", float64(len(o.rivals)-1))
	s.Set("exhibits", float64(o.exhibits))
	s.Set("claims", float64(len(o.claims)))
	s.Set("in the sentence", float64(o.countRivals(func(r *option) bool { return r.held > 0 || r.onLine })))
	s.Set("in the clause", float64(o.countRivals(func(r *option) bool { return r.inClause > 0 })))
	s.Set("nearer", float64(o.countRivals(func(r *option) bool { return abs(r.away) < abs(o.away) })))
	s.Set("nearer on its side", float64(o.countRivals(func(r *option) bool { return abs(r.away) < abs(o.away) && r.away < 0 == (o.away < 0) })))
	s.Set("on the other side", float64(o.countRivals(func(r *option) bool { return r.away < 0 != (o.away < 0) })))
	s.Set("fewer sentences away than", o.lead(func(r *option) float64 { return float64(-r.sentencesOff) }))
	s.Set("by the claim's writer", float64(o.countRivals(func(r *option) bool { return r.exhibit.voice == o.claim.Sentence.Voice })))
}

func wordsBetween(o *option) (lists vocab.Lists) {
	const most = 4
	c := o.claim.Sentence
	all := o.between(min(c.End, o.exhibit.end), max(c.Start, o.exhibit.start))
	for _, s := range all[:min(len(all), most)] {
		lists.Add(s.Tokens.Lists())
	}
	return lists
}
