package result

import (
	"slices"
	"sort"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// weighSaid keeps a figure that a sentence gives as measured.
func (s *sifter) weighSaid(b *block, r *Result, near bool) {
	l := b.Words
	r.Basis = Reported
	r.drop(isMachineText(l) && !r.isPaired(), recorded)
	r.drop(!l.Has(vocab.Function|vocab.Measured|vocab.Preposition|vocab.Role) && !r.isOpposed(), notCompared) // it is no sentence
	opensSupposition := l[0].In("at", "given", "with") && !l[:r.First].Any(func(t *token.Token) bool { return t.Is(vocab.Measured) || t.In("i", "we") }) && gloss.Supposes(l, len(l))
	r.drop(gloss.Supposes(l, r.First) || l.Last().Text == "?" || opensSupposition, supposed)
	r.drop(isExample(l, r), supposed)
	r.drop(isSaidSetting(l, r, near), aSetting)
	if r.Unit.Class == vocab.Time {
		s.weighSaidTime(b, r, near)
	} else {
		s.weighSaidRate(l, r, near)
	}
}

// isExample reports whether a round figure follows "say", or is one that could be chosen.
func isExample(l token.List, r *Result) bool {
	for i, t := range l[:r.First] {
		say := t.Text == "say" && (i == 0 || l.At(l.Skip(i+1, ",")).Numeric())
		choice := t.Text == "can" && l.At(i+1).In("reduce", "lower", "increase", "raise", "set", "change", "limit") && l.At(i-1).In("we", "you")
		if (say || choice) && r.digits() <= 2 {
			return true
		}
	}
	return false
}

// wordsBefore returns the word that leads to a figure, and the few words of its clause up to that.
func wordsBefore(l token.List, f *layout.Figure) (lead *token.Token, before token.List) {
	at := layout.Lead(l, f)
	before = l.Clip(at-5, at+1)
	if comma := before.Find(","); comma >= 0 {
		before = before[comma:] // what stands before it describes the test
	}
	return l.At(at), before
}

// isSaidSetting reports whether a sentence gives a figure as a setting, a limit or the rating of some equipment.
func isSaidSetting(l token.List, r *Result, near bool) bool {
	lead, before := wordsBefore(l, r.Figure)
	switch {
	case l.Clip(r.Next, r.Next+2).Says(equipment) && !(r.isPaired() && l.At(r.Next).Text == ")"), r.Unit.Class == vocab.Time && before.Clip(len(before)-2, len(before)).Any(isLimit):
		return true
	case r.digits() <= 2 && (isLimit(l.At(r.Next)) || r.Unit.Class == vocab.Time && lead.Text == "to" && !r.isPaired() && before.Says(setting)):
		return true
	case r.isLinkSpeed() && !r.isPaired(), l.At(r.Next).Text == "by" && l.At(r.Next+1).Text == "default" && r.Step >= 1:
		return true
	case l.Clip(r.Next, r.Next+2).Contains("default", "max") && !r.isOpposed(), before.Contains("spec", "specs", "datasheet", "rated", "advertised"), l[0].Text == "according" && l.Clip(0, 5).Contains("spec", "specs", "datasheet"):
		return true
	case r.isPaired(): // "the sleep goes from 1 s to 0.1 s"
		from := layout.Lead(l, r.Block.Figures[0])
		return r.Unit.Class == vocab.Time && r.digits() == 1 && l.At(from-1).IsSetting() || l.Clip(from-4, from).Any(func(t *token.Token) bool {
			return isLimit(t) || t.In("sleep", "default", "delay") || t.Text == "wait" && !l.Has(vocab.Mean)
		})
	case strings.HasSuffix(r.Unit.Name, "bit/s") && (before.Says(equipment) || !near):
		return true
	}
	return !lead.Is(vocab.Measured) && (lead.Text != "(" || r.isRound()) && (before.Has(vocab.Configured) || before.Any((*token.Token).IsSetting) && before.Contains("to", "=", "is"))
}

// isLinkSpeed reports whether a rate is one that networks and buses are sold at.
func (r *Result) isLinkSpeed() bool {
	return r.Unit != nil && !r.Rough && strings.HasSuffix(r.Unit.Name, "bit/s") && (r.Step >= 0.1 && r.Value < 30 || r.Step >= 1) && slices.Contains([]float64{1, 1.5, 3, 6, 10, 12, 25, 40, 50, 56, 100, 200, 400, 800, 1000, 1600}, r.Value)
}

func (s *sifter) weighSaidRate(l token.List, r *Result, near bool) {
	if r.isPaired() {
		return
	}
	lead, before := wordsBefore(l, r.Figure)
	// "a 5 Mbit/s stream" describes a thing, and "a 500k IOPS gain" is a difference.
	described := before.Clip(len(before)-2, len(before)).Contains("a", "an") && !lead.Is(vocab.Preposition|vocab.Aggregate|vocab.Plain) && (l.At(r.Next).Kind == token.Word && l.At(r.Next).Class == 0 || l.Clip(r.Next, r.Next+3).Has(vocab.Change))
	r.drop(described, notCompared)
	aside := lead.Text == "(" && l.At(r.Next).Text == ")" && !before.Clip(len(before)-4, len(before)).Has(vocab.Throughput|vocab.Speed|vocab.Measured|vocab.Role|vocab.Change) && !before.Any((*token.Token).Numeric)
	r.drop(r.isRound() && r.digits() == 1 && aside && !r.isOpposed(), notCompared)
	r.drop(r.isRound() && !r.isOpposed() && l.Clip(r.First-7, r.Next+1).Says(rating), aSetting)
	r.drop(l.At(r.First-1).Text == "(" && l.At(r.First-2).Text == "(" || l.Contains("$") || before.Contains("difference", "variance", "deviation"), notCompared)
	perSecond := strings.Contains(r.Unit.Name, "/")
	// Anything may be counted by the second. Only some of it is how fast work is done.
	counted := perSecond && r.Unit.Counts() != "bytes" && r.Unit.Name != "ops/s"
	observed := l.Has(vocab.Measured|vocab.Throughput|vocab.Speed|vocab.Change|vocab.Benchmark) || r.isSided() || near && s.alike[r.family()] > 1
	r.drop(!observed || perSecond && !s.prose.talks || counted && !r.isOpposed() && !(near && (lead.Is(vocab.Measured) || lead.Kind == 0)), notCompared)
}

func (s *sifter) weighSaidTime(b *block, r *Result, near bool) {
	l := b.Words
	lead, before := wordsBefore(l, r.Figure)
	verb := before.At(len(before) - 2)
	done := near && lead.Text == "in" && (strings.HasSuffix(verb.Text, "ed") || verb.In("built", "read", "written", "sent"))
	timed := (before.Says(timing) || done) && !before.Contains("not", "never", "doesn't", "didn't", "hasn't") ||
		l.Clip(r.Next, r.Next+2).Has(vocab.Time) && (lead.Is(vocab.Measured) || lead.In("with", "total", "has", "had"))
	const reach = 10
	clause := l.Clip(r.First-reach, r.First)
	named := clause.Any(func(t *token.Token) bool { return t.Is(vocab.Time) && t.Text != "times" }) && !clause.Any(isLimit) &&
		(lead.Is(vocab.Measured) || lead.In("is", "was", "of", "are", "were", ":", "to", "from", "("))
	// A round time that only a noun calls one is a property of the set-up, as a network's latency is.
	named = named && (!r.isRound() || r.isSided() || lead.Is(vocab.Measured) || clause.Has(vocab.Aggregate|vocab.Change|vocab.Measured))
	compared := r.isPaired() && (near || l.Has(vocab.Change|vocab.Time)) || r.isOpposed() && (near || l.Has(vocab.Measured)) ||
		r.isSided() && near && lead.In("is", "was", "it's") && !l.Contains("currently", "value", "today")
	listed := !lead.In("in", "of", "*", "+", "another") && b.any(func(o *Result) bool { return o.Start < r.Start && o.isSpeed() && o.Unit.Class == vocab.Time })
	seen := near && lead.In("get", "got", "gets", "see", "saw", "measure", "measured", "gives", "gave", "shows")
	r.drop(r.Clock && !before.Says(timing) && (!named || lead.Text == "("), aMoment)
	r.drop(!compared && lead.Is(vocab.Than|vocab.Over|vocab.Under) || lead.In("*", "+") || l.At(r.Next).Text == "+", aMoment)
	r.drop(!r.isPaired() && isCircumstance(l, r), aSetting)
	// Settings, examples and the times in a story are round. One is believed only where speed is plainly the matter.
	if r.isRound() && !r.isPaired() {
		told := timed || named || listed || seen || lead.Is(vocab.Measured|vocab.Versus) || lead.In("is", "was", "it's", "to", "from", "in", ":", "at")
		brief := r.common() < 1 && before.Says(timing) // nobody waits for so little
		r.drop(!told || !compared && !listed && !brief && !s.prose.isAboutSpeed(b.Block, r.common()) && !s.followsTime(b), notCompared)
	}
	r.drop(!compared && !listed && !seen && !((timed || named) && s.prose.talksBeyond(b.Block, r.common(), s.alike[r.family()] > 1)), notCompared)
}

// isCircumstance reports whether a time says when, how far away or under what conditions something else happened.
func isCircumstance(l token.List, r *Result) bool {
	lead, after := l.At(layout.Lead(l, r.Figure)), l.At(r.Next)
	switch {
	case after.In("away", "ago", "later", "earlier", "apart"), after.In("after", "before") && !lead.Is(vocab.Measured) && l.At(r.Next+1).In("that", "which"):
		return true
	case lead.In("with", "at", "over", "on") && after.Is(vocab.Time) && r.digits() == 1:
		return true
	}
	waited := l.Clip(r.Next, r.Next+7)
	return r.isRound() && (waited.Says(provoking) || waited.Contains("until"))
}

// followsTime reports whether an earlier sentence of a block's paragraph gave a time that was kept.
func (s *sifter) followsTime(b *block) bool {
	at := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].Start >= b.Start }) - 1
	return at >= 0 && s.page.ParagraphAt(s.blocks[at].Start) == s.page.ParagraphAt(b.Start) &&
		s.blocks[at].any(func(o *Result) bool { return o.isSpeed() && o.Measure.Kind == gloss.Time })
}

var (
	setting   = vocab.Named("setting")
	provoking = vocab.Named("provoking")
	timing    = vocab.Named("timing")
	rating    = vocab.Named("rating")
	equipment = vocab.Named("equipment")
)
