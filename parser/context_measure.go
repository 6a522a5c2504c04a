package parser

import (
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A measure is what some text says that figures measure.
type measure struct {
	kind     Kind
	unit     *vocab.Unit
	metric   string
	relative bool // they are percentages
}

func kindOf(c vocab.Class) Kind {
	switch {
	case c&vocab.Throughput != 0:
		return Throughput
	case c&vocab.Time != 0:
		return Time
	}
	return Other
}

// take notes the word at l[i] if it is a unit or a metric, and reports whether it was.
func (m *measure) take(l token.List, i int) bool {
	t, before := l[i], l.At(i-1)
	switch {
	case t.Is(vocab.HigherIsBetter):
		m.kind = Throughput
	case t.Is(vocab.LowerIsBetter):
		m.kind = Time
	case t.Unit != nil && (before.Kind != token.Number || l.At(i-2).Text == "=" && !t.Glued && t.Unit.Class == vocab.Throughput) && before.Text != "=" && before.Text != "per" && (before.Text != "-" || !before.Glued):
		// "s", "min", "us" and "second" are units only where a unit is expected.
		introduced := before.In("(", "[", "in", ",", "/") || before.Text == ":" && strings.HasPrefix(l.At(i-2).Text, "unit") || before.Is(vocab.Metric) && t.Text != "min"
		if t.Text == "s" && before.Text == "(" && before.Glued && !l.At(i-2).Is(vocab.Time|vocab.Role) {
			return false // "attachment(s)"
		}
		everyday := vocab.EverydayUnit.Has(t.Text) || t.Unit.Class == vocab.Time && t.Unit.Common >= 60 && len(l) > 3
		if everyday && !introduced {
			return false
		}
		if t.Unit.Class == vocab.OtherMetric && l.Has(vocab.Dimension) && m.kind != Other {
			return false
		}
		if m.unit == nil {
			m.unit = t.Unit
			if m.kind != Other || t.Unit.Class == vocab.Time {
				m.kind = kindOf(t.Unit.Class)
			}
		}
	case t.Is(vocab.Throughput | vocab.Time), t.Is(vocab.OtherMetric) && isAllMetric(l):
		m.metric = strings.TrimSpace(m.metric + " " + t.Text)
		if m.kind == "" || m.kind == Other && m.unit == nil {
			m.kind = kindOf(t.Class)
		}
	default:
		return false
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
	return unknown == 0 || unknown == 1 && l[len(l)-1].Is(vocab.OtherMetric) && !l.Has(vocab.Benchmark|vocab.Off|vocab.On|vocab.Preposition)
}

// percentileAfter keeps the 99 of "latency 99%" with the metric, and returns how many tokens that is.
func (m *measure) percentileAfter(l token.List, i int) int {
	if n := l.At(i + 1); l[i].Is(vocab.Time) && n.Kind == token.Number && n.Value >= 50 && n.Value < 100 && (l.At(i+2).Text == "%" || l.At(i+2).Text == "th") {
		m.metric += " p" + n.Text
		return 2
	}
	return 0
}

// measure gives each figure its kind, unit and metric, from the nearest text that states them.
func (r *reading) measure(all []*figure) {
	hints := sync.OnceValue(r.hints)
	var facts *blockFacts
	for i, f := range all {
		if facts == nil || facts.block != f.block {
			facts = r.factsOf(all[i : i+len(f.block.Figures)])
		}
		if f.block.Run != nil {
			f.measureOutput()
			continue
		}
		m := r.labelled(f)
		switch {
		case f.dropped != "":
			if previous := all[max(0, i-1)]; previous.block == f.block && previous.Row == f.Row && previous.dropped == "" && !f.Relative() && !m.relative {
				previous.Result.Spread = f.Quantity.Value
			}
			continue
		case f.change:
			continue
		case m.kind == "":
			m = r.inferred(f, facts, hints)
		case m.unit == nil && m.kind != Other:
			if wider := r.inferred(&figure{Figure: f.Figure, block: f.block, labels: f.labels}, facts, hints); wider.kind == m.kind {
				m.unit = wider.unit
			}
		}
		f.setMeasure(m)
	}
}

func (f *figure) measureOutput() {
	f.Headline = f.Figure == f.block.Figures[0]
	metric := string(f.Field)
	if f.Quantity.Unit.Name == "tps" && (f.Headline || f.Field == tool.Transactions) {
		metric = "tps"
	}
	f.setMeasure(measure{kind: kindOf(f.Quantity.Unit.Class), unit: f.Quantity.Unit, metric: metric})
}

func (f *figure) setMeasure(m measure) {
	f.Kind, f.Metric, f.Result.Spread = m.kind, m.metric, f.Quantity.Spread
	if m.unit != nil {
		if f.Quantity.Unit == nil { // the head says ktps
			f.Quantity.Step *= m.unit.Factor
			f.Quantity.Value = token.Round(f.Quantity.Value*m.unit.Factor, f.Quantity.Step)
		}
		f.Result.Unit, f.Common = m.unit.Name, m.unit.Common
	}
	if f.block.Run == nil {
		f.Headline = !f.aside
		if m.kind == Throughput && m.unit != nil {
			f.Metric = m.unit.Name
		}
		for _, q := range f.Beside {
			if !q.Signed && !q.Relative() && q.Value < f.Quantity.Value/3 {
				f.Result.Spread = q.Value
			}
		}
	}
	if f.Metric == "" {
		f.Metric = string(f.Kind)
	}
}

// labelled returns what a figure's own unit and labels say it measures, and notes what else they make it.
func (r *reading) labelled(f *figure) measure {
	var m measure
	if u := f.Quantity.Unit; u != nil {
		m.kind, m.unit = kindOf(u.Class), u
	}
	f.change = f.Relative()
	for _, l := range slices.Backward(f.Labels) {
		says := r.meaning(l)
		if says.deviation && says.aggregate == "" && (says.kind == "" || f.Beside == nil && f.Quantity.Spread == 0) {
			f.dropped = "a deviation"
		}
		f.change = f.change || says.delta && l.Place != layout.InClause || says.relative && says.kind == "" && !says.deviation
		f.aside = f.aside || says.aside
		if f.Aggregate == "" {
			f.Aggregate = says.aggregate
		}
		if m.kind == "" && says.kind != "" {
			m.kind = says.kind
			f.from("kind", l)
		}
		if says.kind == m.kind || says.kind == Other && m.kind != Time && m.unit == nil {
			if m.unit == nil {
				m.unit = says.unit
			}
			if l.Place != layout.InClause {
				m.metric = strings.TrimSpace(says.metric + " " + m.metric)
			}
		}
		m.relative = m.relative || says.relative
	}
	if m.relative && m.unit == nil && !f.change && f.dropped == "" {
		f.dropped = "a percentage"
	}
	return m
}

// blockFacts is what a block's figures say about each other.
type blockFacts struct {
	block  *layout.Block
	shared measure               // that all which have one agree on
	mixed  map[*layout.Axis]bool // its labels name metrics, so one that names none we know is some other metric
}

func (r *reading) factsOf(figures []*figure) *blockFacts {
	facts := &blockFacts{block: figures[0].block, mixed: map[*layout.Axis]bool{}}
	conflict := false
	for _, f := range figures {
		m := measure{unit: f.Quantity.Unit}
		if m.unit != nil {
			m.kind = kindOf(m.unit.Class)
		}
		for _, l := range f.Labels {
			if says := r.meaning(l); says.kind != "" {
				facts.mixed[l.Axis] = facts.mixed[l.Axis] || says.key == "" && says.aggregate == "" || says.kind == Other
				if m.kind == "" {
					m = says.measure
				}
			}
		}
		if m.kind != "" {
			conflict = conflict || facts.shared.kind != "" && m.kind != facts.shared.kind
			facts.shared = m
		}
	}
	if conflict {
		facts.shared = measure{}
	}
	return facts
}

// inferred returns what the text around a figure says it measures.
func (r *reading) inferred(f *figure, facts *blockFacts, hints func() map[int][]hint) measure {
	for _, l := range f.Labels {
		if says := r.meaning(l); facts.mixed[l.Axis] && says.kind == "" && says.key != "" && !says.words.Has(vocab.Role) {
			return measure{kind: Other, metric: says.key}
		}
	}
	if l := f.lastLabel(); l != nil && l.Place == layout.InColumn && len(r.meaning(l).words) == 1 && r.meaning(l).words.Has(vocab.Dimension) &&
		!slices.ContainsFunc(l.Axis.Labels, func(l *layout.Label) bool { return r.meaning(l).words.Has(vocab.Role) }) {
		return measure{kind: Other, metric: r.meaning(l).key}
	}
	if facts.shared.kind != "" && (facts.shared.unit != nil || f.block.Caption == nil) && facts.shared.kind != Other {
		if facts.shared.unit != nil || !slices.ContainsFunc(f.labels, func(l *layout.Label) bool { return r.meaning(l).unit != nil }) {
			return facts.shared
		}
	}
	around := slices.Clone(f.labels[:len(f.labels)-len(f.Labels)])
	if c := f.block.Caption; c != nil && r.meaning(c).kind != Other {
		around = append(around, c)
	}
	var m measure
	for _, l := range slices.Backward(around) {
		says := r.meaning(l)
		if says.delta && says.kind == "" && m.kind == "" && l.Place == layout.InHeading && f.Quantity.Value < 50 {
			f.dropped = "a relative figure"
		}
		if m.kind == "" && says.kind != "" {
			const far = 1500 // bytes
			m, f.KindAssumed = says.measure, f.block.Start-l.Start > far && says.unit == nil
			f.from("kind", l)
		} else if m.unit == nil && says.kind == m.kind {
			m.unit = says.unit
		}
	}
	h, agreed := nearest(hints()[f.block.Voice], f.block)
	switch {
	case m.kind == "" && h != nil:
		m, f.KindAssumed = h.measure, !agreed
		f.origins = append(f.origins, origin{"kind", "prose", h.at})
	case m.kind == "":
		m, f.KindAssumed = r.subjectHint(), true
	case m.unit == nil && h != nil && h.kind == m.kind && agreed:
		m.unit = h.unit
	}
	if f.KindAssumed {
		m.unit = nil
	}
	return m
}

// A hint is a mention in prose of what is measured.
type hint struct {
	measure
	at       int
	explicit bool // a unit or a metric, not just the name of a benchmark
}

var hinting = vocab.NewSieve(vocab.Throughput|vocab.Time|vocab.Benchmark|vocab.HigherIsBetter|vocab.LowerIsBetter, vocab.Throughput|vocab.Time)

func (r *reading) hints() map[int][]hint {
	out := map[int][]hint{}
	for _, p := range r.paragraphs() {
		if !hinting.Passes(r.doc.Text[p.Start:p.End]) {
			continue
		}
		for _, s := range p.sentences(r) {
			if h := hintIn(s.terms); h.kind != "" {
				h.at = s.Start
				out[p.Voice] = append(out[p.Voice], h)
			}
		}
	}
	return out
}

func hintIn(l token.List) (h hint) {
	for i, t := range l {
		everyday := vocab.EverydayMetric.Has(t.Text) && l.At(i+1).Text != "in" && l.At(i+1).Text != "are"
		if t.Unit != nil && (t.Unit.Class == vocab.OtherMetric || t.Unit.Class == vocab.Time && !l.At(i-1).In("in", "(", "are")) || t.Is(vocab.OtherMetric) || everyday {
			continue
		}
		h.explicit = h.take(l, i) || h.explicit
	}
	if h.metric = ""; h.kind == "" && l.Has(vocab.Benchmark) {
		h.kind = Throughput
	}
	return h
}

func (r *reading) subjectHint() measure { return hintIn(terms(r.mail.Subject)).measure }

// nearest returns the hint that speaks for a block, and whether the writer's other hints leave no doubt of it.
func nearest(hints []hint, b *layout.Block) (*hint, bool) {
	const few = 200 // hints on each side; more say nothing new
	at, _ := slices.BinarySearchFunc(hints, b.Start, func(h hint, start int) int { return h.at - start })
	before, after := hints[max(0, at-few):at], hints[at:min(len(hints), at+few)]
	var best *hint
	rank := func(h *hint) int {
		n := 0
		if h.explicit {
			n = 1
		}
		if h.unit != nil {
			n = 2
		}
		return n
	}
	for i := range before {
		if h := &before[i]; best == nil || h.kind != best.kind && h.explicit || rank(h) >= rank(best) {
			best = h
		}
	}
	for i := range after {
		const footnote = 4 // bytes between a block and a remark under it
		if h := &after[i]; best == nil || rank(h) > rank(best) && (h.kind == best.kind || h.at-b.End <= footnote && h.unit != nil) {
			best = h
		}
	}
	if best == nil {
		return nil, false
	}
	differs := func(h hint) bool { return h.explicit && h.kind != best.kind }
	return best, best.explicit && !slices.ContainsFunc(before, differs) && (best.unit != nil || !slices.ContainsFunc(after, differs))
}
