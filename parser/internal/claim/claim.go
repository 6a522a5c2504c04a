// Package claim finds the sentences that state a change in speed, and reads each into its parts: how much, which way,
// of what, under what circumstances, and on whose word. Code proposes every amount and every word for a change,
// and weights decide which of them are claims. Whether the figures give the amount plays no part in that.
package claim

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Direction is the way that a claim says things went.
type Direction string

// The directions.
const (
	Better    Direction = "better"
	Worse     Direction = "worse"
	Higher    Direction = "higher" // the figure itself, whether or not that is good
	Lower     Direction = "lower"
	Different Direction = "different"
	Same      Direction = "same"
	NoWorse   Direction = "no worse"
	NoBetter  Direction = "no better"
)

// A Claim is one clause that states a change.
type Claim struct {
	Sentence  outline.Sentence
	Clause    token.List
	Phrase    token.List // the words that state the change
	Direction Direction
	Amount    *Amount // nil if it gives none
	Stance    Stance
	Metric    Metric
	Topic

	// Printed is set for a change that is written beside a figure, and has no words of its own.
	Printed bool
	// Elliptic is set when the words for the change stand in another sentence, or it adds to another: "a further 5%".
	Elliptic bool
	// Loose is set when its words can be read in too many ways to be held against the writer.
	Loose bool
	// Known is set for "the regression": a change that the reader is taken to know of already.
	Known bool
	// Manifold is set for "several times faster": a size, though none that can be checked.
	Manifold bool
	// Signed is set when its amount has a + or a -.
	Signed bool

	// Confidence is that it states a measured change of speed.
	Confidence float64

	core
	context
}

// Metric is what a claim says has changed, as far as its words tell.
type Metric struct {
	Class vocab.Class // Throughput, Time, Speed or OtherMetric; 0 if it does not say
	Words token.List
}

// A core is the part of a sentence that states one change.
type core struct {
	from, to  int // the phrase
	cue       int // the word for the change, or -1
	direction Direction
	amount    *Amount
}

// inSentence returns every change that a sentence may state.
func inSentence(s outline.Sentence) []*Claim {
	l := s.Tokens
	cores := sized(l)
	var claims []*Claim
	for i, k := range append(cores, unsized(l, cores)...) {
		from, to := clauseOf(l, k, cores)
		c := &Claim{Sentence: s, Clause: l[from:to], Phrase: l[k.from:k.to], Direction: k.direction, Amount: k.amount, core: k}
		c.Printed, c.Known, c.Signed = k.cue < 0 && l.At(k.from-1).Text == "(", isKnown(l, k), k.amount != nil && k.amount.sign != 0
		c.Elliptic = k.amount != nil && l.Clip(k.amount.from-2, k.amount.from+1).Says(adding) || c.Clause.Contains("total", "cumulative", "combined")
		// With no sign, 150% may be the change or the ratio. And nobody knows how close "similar" is.
		c.Loose = k.cue < 0 && !c.Signed && !k.amount.Factor && k.direction == Different || c.Phrase.Says(likeness) || isShare(l, k) || movesOn(c)
		c.Manifold = k.amount == nil && l.Clip(k.from-4, k.to+5).Says(manifold)
		c.Stance, c.Topic = stanceOf(l, k, from), topicOf(l, k, from, to)
		if !c.Printed {
			c.Metric = metricOf(l, k, from, to)
		}
		if i > 0 && i < len(cores) {
			c.continueFrom(claims[i-1])
		}
		c.settleDirection()
		claims = append(claims, c)
	}
	for i := len(cores) - 2; i >= 0; i-- { // "5% slower for A and 9% for B than C"
		if claims[i].Than == nil && cores[i+1].cue < 0 {
			claims[i].Than = claims[i+1].Than
		}
	}
	return claims
}

// isShare reports whether a percentage may be a part of something, as in "30% of the time".
func isShare(l token.List, k core) bool {
	return k.amount != nil && !k.amount.Factor && l.At(k.amount.to).Text == "of" && k.cue != k.amount.to+1
}

var (
	adding   = vocab.Named("adding")
	manifold = vocab.Named("manifold")
)

// clauseOf returns the bounds of the clause around a core. It holds none of the others.
func clauseOf(l token.List, k core, others []core) (from, to int) {
	from, to = 0, len(l)
	for _, other := range others {
		if other.to <= k.from {
			from = breakBetween(l, other.to, k.from)
		} else if other.from >= k.to && to == len(l) {
			to = breakBetween(l, k.to, other.from)
		}
	}
	for j := from; j < k.from; j++ {
		if end := l.Closing(j); end > 0 && end <= k.from {
			j = end - 1
		} else if endsClause(l, j) && !l[j].In("which", "so", "then") {
			from = j
		}
	}
	for j := k.to; j < to; j++ {
		if endsClause(l, j) {
			to = j
		}
	}
	return min(from, k.from), max(to, k.to)
}

// settleDirection turns a rise or a fall in speed itself into a gain or a loss.
func (c *Claim) settleDirection() {
	if c.Metric.Class&(vocab.Speed|vocab.Throughput) == 0 {
		return
	}
	switch c.Direction {
	case Higher:
		c.Direction = Better
	case Lower:
		c.Direction = Worse
	}
}

// continueFrom gives a clause with no subject of its own that of the clause before.
func (c *Claim) continueFrom(before *Claim) {
	if !c.HasSubject {
		c.Subject, c.Agent, c.HasSubject = slices.Concat(before.Subject, c.Subject), before.Agent, before.HasSubject
		if c.Metric.Class == 0 && c.Amount != nil {
			c.Metric = before.Metric
		}
	}
}

func endsClause(l token.List, i int) bool {
	return l[i].Is(vocab.Contrast) && l.At(i+1).Text != "far" || l[i].In(";", "except", "except for") || l[i].Text == "and" && l.At(i+1).In("i", "we", "it", "there", "there's", "it's")
}

// breakBetween returns where the words between two phrases stop belonging to the first.
func breakBetween(l token.List, from, to int) int {
	between := l.Clip(from, to)
	for _, breaks := range []func(int) bool{
		func(j int) bool { return endsClause(between, j) },
		func(j int) bool { return between[j].Text == "and" && between.At(j-1).Text == "," },
		func(j int) bool { return between[j].Text == "and" && between.At(j+1).Kind != token.Number },
		func(j int) bool { return between[j].In(",", "and") },
	} {
		for j := range between {
			if breaks(j) {
				return from + j
			}
		}
	}
	return max(from, to)
}

// isKnown reports whether the word for the change is a noun that points back.
func isKnown(l token.List, k core) bool {
	if k.cue < 0 || !l[k.cue].Of(changeNouns) || k.amount == nil && k.to-k.from > 1 {
		return false
	}
	at := min(k.cue, k.from) - 1
	for l.At(at).Is(vocab.Speed|vocab.Speeds) || l.At(at).In("reported", "observed", "original") {
		at--
	}
	return l.At(at).In("the", "this", "that", "these", "those", "your") && (l[k.cue].Is(vocab.Worse|vocab.Down) || k.amount == nil)
}

var (
	changeNouns = vocab.Named("noun-of-change")
	likeness    = vocab.Named("likeness")
)

// metricOf returns the metric that stands nearest to the phrase in its clause.
func metricOf(l token.List, k core, from, to int) Metric {
	if cue, next := l.At(k.cue), l.At(k.to); cue.In("more", "less", "fewer", "as many", "as much") && k.cue == k.to-1 && next.Kind == token.Word && next.Class == 0 && next.Unit == nil {
		return Metric{vocab.OtherMetric, l[k.to : k.to+1]} // "3x more evictions"
	}
	if at := objectOf(l, k, to); at >= 0 {
		return Metric{metricAt(l, at), l.Clip(at-1, min(to, at+2))}
	}
	const reach = 12
	for distance := range reach {
		positions := []int{k.to + distance - 1, k.from - distance}
		if distance == 0 {
			positions = nil
			for i := k.to - 1; i >= k.from; i-- {
				positions = append(positions, i)
			}
		}
		for _, i := range positions {
			if i < from || i >= to || i >= k.to && l[k.to:i].Any(opensCircumstance) || namesNoMetric(l, k, i) {
				continue
			}
			if class := metricAt(l, i); class != 0 && (class != vocab.OtherMetric || i >= k.from || !l[i:k.from].Contains(":", ",") && !l.Clip(i-3, i).Has(vocab.Preposition)) {
				if class == vocab.Throughput && l[i].Text == "rate" && metricAt(l, i-1) == vocab.OtherMetric {
					class = vocab.OtherMetric // "hit rate"
				} else if next := metricAt(l, i+1); class == vocab.OtherMetric && next != 0 {
					class = next // "memory bandwidth"
				}
				return Metric{class, l.Clip(max(from, i-1), min(to, i+2))}
			}
		}
	}
	return Metric{}
}

// objectOf returns the position of the speed in "a gain in idle vacuum speed", or -1. The last noun is what has changed.
func objectOf(l token.List, k core, to int) int {
	const longest = 6
	if l.At(k.to).Text != "in" || l[k.from:k.to].Any(isSpeedWord) {
		return -1
	}
	at := -1
	for i := k.to + 1; i < min(to, k.to+1+longest) && !opensCircumstance(l[i]) && l[i].Text != "("; i++ {
		switch class := metricAt(l, i); {
		case class&(vocab.Speed|vocab.Speeds) != 0 && l[i].Text != "rate":
			return i
		case class != 0 && l.At(i+1).Kind != token.Word:
			return at
		}
	}
	return at
}

// namesNoMetric reports whether the word at i only looks like a metric: the "hit" of "a performance hit", or the work in
// "a regression on writes". What gets better or worse there is its speed, while "fewer writes" counts them.
func namesNoMetric(l token.List, k core, i int) bool {
	cue := l.At(k.cue)
	return cue.Is(vocab.Better|vocab.Worse) && (i == k.cue && cue.Of(otherMetrics) || !cue.In("overhead", "cost", "loss", "lose", "lost") && l[i].In("reads", "writes", "i / o"))
}

func opensCircumstance(t *token.Token) bool {
	return t.Is(vocab.Preposition|vocab.Than) && !t.In("in", "of", "on") || t.In(",", "and")
}

func metricAt(l token.List, i int) vocab.Class {
	t := l.At(i)
	switch {
	case t.Kind != token.Word || t.In("times", "real", "score", "code", "lines") && !l.At(i-1).Is(vocab.Workload|vocab.Time) || t.Text == "time" && l.At(i-1).In("same", "this", "of", "each", "a"):
		return 0
	case t.Unit != nil && l.At(i-1).Numeric() && t.Unit.Class == vocab.OtherMetric, t.Unit != nil && t.Unit.Class == vocab.Time && !l.At(i-1).Numeric():
		return 0
	case t.Unit != nil:
		return t.Unit.Class
	case !t.Is(vocab.Speeds|vocab.Speed) && l.At(l.Skip(i+1, "-")).In("bound", "intensive", "heavy", "test", "tests", "workload", "workloads", "benchmark"):
		return 0
	case t.Text == "duration":
		return vocab.Time
	case t.Of(otherMetrics):
		return vocab.OtherMetric
	}
	return t.Class & (vocab.Metric | vocab.Speed)
}

var otherMetrics = vocab.Named("other-quantity")
