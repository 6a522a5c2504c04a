// Package claim finds the sentences that state a change in speed, and reads each into its parts: how much, which way,
// of what, under what circumstances, and on whose word. It knows nothing of the mail's results.
package claim

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/layout"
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
	// AfterSpeed is set when the claim before it in its paragraph is about speed.
	AfterSpeed bool
	// Manifold is set for "several times faster": a size, though none that can be checked.
	Manifold bool
	// Known is set for "the regression": a change that the reader is taken to know of already.
	Known bool
}

// Metric is what a claim says has changed, as far as its words tell.
type Metric struct {
	Class vocab.Class // Throughput, Time, Speed or OtherMetric; 0 if it does not say
	Words token.List
}

// Find returns the claims on a page, in the order of the text.
func Find(p *layout.Page) []*Claim {
	var claims []*Claim
	var list listing
	for _, para := range p.Paragraphs {
		for _, s := range para.Sentences {
			found := inSentence(s, false)
			if item := list.next(s); len(found) == 0 && item != nil {
				found = append(found, item)
			}
			if n := len(claims) - 1; n >= 0 && claims[n].Sentence.Start >= para.Start && claims[n].Metric.Class&(vocab.Speed|vocab.Speeds) != 0 {
				for _, c := range found {
					c.AfterSpeed = true
				}
			}
			claims = append(claims, found...)
		}
	}
	last := -1
	for i := range p.Segments {
		if s := &p.Segments[i]; s.Taken == layout.Labelled && p.Doc.LineAt(s.Start) != last {
			last = p.Doc.LineAt(s.Start)
			if l := &p.Doc.Lines[last]; len(l.Tokens) > 0 && len(l.Text) <= longestLine {
				claims = append(claims, inSentence(outline.Sentence{Tokens: l.Tokens, Start: l.Tokens[0].Start, End: l.End(), Voice: l.Voice}, true)...)
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b *Claim) int { return cmp.Compare(a.Phrase[0].Start, b.Phrase[0].Start) })
	return claims
}

// longestLine is the longest line of figures that is read as one statement.
const longestLine = 400

// A core is the part of a sentence that states one change.
type core struct {
	from, to  int // the phrase
	cue       int // the word for the change, or -1
	direction Direction
	amount    *Amount
}

func inSentence(s outline.Sentence, onLine bool) []*Claim {
	l := s.Tokens
	cores := sized(l, onLine)
	if onLine && len(cores) > 0 && len(l.Without(func(t *token.Token) bool { return t.Text != "%" })) > 2 && cores[0].cue < 0 && cores[len(cores)-1].cue < 0 {
		return nil // the row of a table, whose changes are checked as findings
	}
	cores = append(cores, unsized(l, cores)...)
	slices.SortFunc(cores, func(a, b core) int { return cmp.Compare(a.from, b.from) })
	var claims []*Claim
	for i, k := range cores {
		from, to := clauseOf(l, cores, i)
		c := &Claim{Sentence: s, Clause: l[from:to], Phrase: l[k.from:k.to], Direction: k.direction, Amount: k.amount}
		c.Printed = k.cue < 0 && l.At(k.from-1).Text == "("
		c.Known = isKnown(l, k)
		c.Manifold = k.amount == nil && l.At(k.from-1).Text == "times" && l.At(k.from-2).In("several", "many", "few", "of")
		c.Elliptic = k.amount != nil && l.Clip(k.amount.from-2, k.amount.from+1).Contains("another", "further", "additional", "extra") || c.Clause.Contains("total", "cumulative", "combined")
		// With no sign, 150% may be the change or the ratio. And nobody knows how close "similar" is.
		c.Loose = k.cue < 0 && k.amount != nil && k.amount.sign == 0 && !k.amount.Factor && k.direction == Different || c.Phrase.Says(likeness)
		c.Stance = stanceOf(l, k, from)
		if !c.Printed {
			c.Metric = metricOf(l, k, from, to)
		}
		c.Topic = topicOf(l, k, from, to)
		if len(claims) > 0 {
			c.continueFrom(claims[len(claims)-1])
		}
		c.settleDirection()
		claims = append(claims, c)
	}
	return claims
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

// clauseOf returns the bounds of the clause around the ith core.
func clauseOf(l token.List, cores []core, i int) (from, to int) {
	k := cores[i]
	from, to = 0, len(l)
	if i > 0 {
		from = breakBetween(l, cores[i-1].to, k.from)
	}
	if i+1 < len(cores) {
		to = breakBetween(l, k.to, cores[i+1].from)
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
