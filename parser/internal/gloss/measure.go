package gloss

import (
	"cmp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Kind is what a figure measures.
type Kind string

// The kinds.
const (
	Throughput Kind = "throughput"
	Time       Kind = "time"
	OtherKind  Kind = "other"
)

// IsSpeed reports whether the kind is a throughput or a time.
func (k Kind) IsSpeed() bool { return k == Throughput || k == Time }

// KindOf returns the kind that a metric or a unit of some word lists measures.
func KindOf(c vocab.Class) Kind {
	switch {
	case c&vocab.Throughput != 0:
		return Throughput
	case c&vocab.Time != 0:
		return Time
	}
	return OtherKind
}

// A Measure is what some text says that figures measure.
type Measure struct {
	Kind     Kind
	Unit     *vocab.Unit
	Metric   string
	Relative bool // they are percentages
	Moment   bool // they say when, and not how long
}

var (
	everydayUnits = vocab.Named("everyday-unit")
	moments       = vocab.Named("moment")
)

// take notes the word at l[i] if it is a unit or a metric, and reports whether it was.
func (m *Measure) take(l token.List, i int) bool {
	switch t := l[i]; {
	case t.Is(vocab.HigherIsBetter):
		m.Kind = Throughput
	case t.Is(vocab.LowerIsBetter):
		m.Kind = Time
	case t.Unit != nil && standsAsUnit(l, i):
		if t.IsUnit(vocab.OtherMetric) && l.Has(vocab.Dimension) && m.Kind != OtherKind {
			return false // "block size (kB)"
		}
		if m.Unit == nil && (m.Kind != OtherKind || !t.IsUnit(vocab.Throughput)) {
			m.Kind = KindOf(t.Unit.Class)
		}
		if m.Unit == nil {
			m.Unit = prefixed(l, i)
		}
	case t.Is(vocab.Time) && l.At(i-1).Of(moments): // "start time"
		m.Kind, m.Moment = OtherKind, true
	case t.Is(vocab.Speeds), t.Is(vocab.OtherMetric) && isAllMetric(l):
		m.Metric = strings.TrimSpace(m.Metric + " " + t.Text)
		if m.Kind == "" || m.Kind == OtherKind && m.Unit == nil && !l.At(i-1).Is(vocab.OtherMetric) {
			m.Kind = KindOf(t.Class)
		}
	default:
		return false
	}
	return true
}

// prefixed returns the unit at i with the prefix that stands in brackets after it, as in "IOPS(k)".
func prefixed(l token.List, i int) *vocab.Unit {
	if l.Closing(i+1) == i+4 && l[i+2].In("k", "m") {
		return cmp.Or(vocab.UnitNamed(l[i+2].Text+l[i].Text), l[i].Unit)
	}
	return l[i].Unit
}

// standsAsUnit reports whether the unit at i is that of the figures, and not that of a number beside it or a plain word.
func standsAsUnit(l token.List, i int) bool {
	t, before := l[i], l.At(i-1)
	afterSetting := l.At(i-2).Text == "=" && !t.Glued() && t.IsUnit(vocab.Throughput) // "delay=200 tps = 90"
	switch {
	case before.Kind == token.Number && !afterSetting, before.In("=", "per"), before.Text == "-" && before.Glued():
		return false
	case t.IsUnit(vocab.Time) && (before.Text == "/" && l.At(i-2).In("k", "m", "g") || t.Written == "NS" || t.Text == "min" && l.At(i+1).Text == "/" && l.At(i+2).In("max", "avg")):
		return false
	case t.Text == "s" && before.Text == "(" && before.Glued() && !l.At(i-2).Is(vocab.Time|vocab.Role):
		return false // "attachment(s)"
	case len(t.Text) == 1 && (t.Written != t.Text && !l.At(i-2).Is(vocab.Time) || i == 1 && l.Closing(0) == 3 && len(l) > 3):
		return false // a flag, or the letter of an item in a list
	case t.Of(everydayUnits), t.IsUnit(vocab.Time) && t.Unit.Common >= 60 && len(l) > 3:
		introduced := before.In("(", "[", "in", ",") || before.In(":", "is", "are") && strings.HasPrefix(l.At(i-2).Text, "unit")
		return introduced && l.At(i+1).Kind != token.Word || before.Is(vocab.Time) && t.Text != "min"
	}
	return true
}

// isAllMetric tells "WAL written (MB)" from a variant or a workload that merely has such a word in its name.
func isAllMetric(l token.List) bool {
	unknown := 0
	for _, t := range l {
		if t.Kind == token.Word && t.Unit == nil && !t.Is(vocab.Metric|vocab.Role|vocab.Aggregate|vocab.Plain) {
			unknown++
		}
	}
	named := l.Has(vocab.Benchmark | vocab.State | vocab.Preposition)
	return unknown == 0 || unknown == 1 && l.Last().Is(vocab.OtherMetric) && !named
}

// percentileAfter keeps the 99 of "latency 99%" with the metric, and returns how many tokens that is.
func (m *Measure) percentileAfter(l token.List, i int) int {
	n := l.At(i + 1)
	if l[i].Is(vocab.Time) && n.Kind == token.Number && n.Value >= 50 && n.Value < 100 && l.At(i+2).In("%", "th") {
		m.Metric += " p" + n.Text
		return 2
	}
	return 0
}

var (
	everydayMetrics = vocab.Named("everyday-metric")
	declarers       = vocab.Named("declarer")
	figureNouns     = vocab.Named("figure-noun")
)

// Named returns the measure that a sentence names, the last mention first. A unit that has its own number is passed over.
func Named(l token.List) Measure {
	var m Measure
	for i := len(l) - 1; i >= 0; i-- {
		t := l[i]
		switch {
		case t.Is(vocab.OtherMetric), t.IsUnit(vocab.OtherMetric):
		case t.Unit != nil && (l.At(i-1).Numeric() || t.IsUnit(vocab.Time) && i > 0 && !l[i-1].Of(declarers)):
		case t.Unit != nil && l.At(i+1).Kind == token.Word && l.At(i+1).Class == 0: // "the TPM driver"
		case t.Of(everydayMetrics) && !namesMetric(l, i):
		case m.Kind == "" || t.Unit != nil && KindOf(t.Unit.Class) == m.Kind:
			m.take(l, i)
		}
	}
	return m
}

// namesMetric tells "the times are:" and "build time" from "3 times" and "this time".
func namesMetric(l token.List, i int) bool {
	return !IsTally(l, i) && l[i].Text != "real" && (l.At(i+1).In("in", "are", "is", "were", ":", "(", "taken", "for", "of", "to") || i+1 == len(l))
}

var determiners = vocab.Named("determiner")

// IsTally reports whether the word at i is the "time" of "3 times" or "this time".
func IsTally(l token.List, i int) bool {
	before := l.At(i - 1)
	return strings.HasPrefix(l[i].Text, "time") && (before.Kind == token.Number || SpelledNumber(before.Text) > 0 || before.Of(determiners))
}

// Declared returns the measure that a sentence gives to figures at large, as "all times are in ms" and "(TPS)" do.
func Declared(l token.List) Measure {
	for i, t := range l {
		before := l.At(i - 1)
		if before.Is(vocab.Aggregate) || before.Text == "the" { // "are the median tps"
			before = l.At(i - 2)
		}
		unit := t.IsUnit(vocab.Speeds) && (before.Kind == 0 || before.Of(declarers) || l.At(i+1).Of(figureNouns)) && !l.At(i-1).Numeric()
		metric := t.Is(vocab.Speeds) && !t.Of(everydayMetrics) && before.In("are", "is") && l[:i].Says(figureNouns)
		if unit || metric || t.Is(vocab.HigherIsBetter|vocab.LowerIsBetter) {
			return Named(l)
		}
	}
	return Measure{}
}

var spelledNumbers = map[string]float64{
	"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"twelve": 12, "fifteen": 15, "sixteen": 16, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100,
}

// SpelledNumber returns the value of a number above one that is written as a word, or 0.
func SpelledNumber(word string) float64 { return spelledNumbers[word] }
