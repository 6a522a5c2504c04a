package result

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// measure finds what each figure of a block measures.
func (s *sifter) measure(from *layout.Block) block {
	b := block{Block: from}
	for _, f := range from.Figures {
		r := &Result{Figure: f, Headline: true}
		if f.Unit != nil {
			r.Measure = gloss.Measure{Kind: gloss.KindOf(f.Unit.Class), Unit: f.Unit}
		}
		if b.Run != nil {
			r.Measure.Metric = string(f.Field)
		} else {
			r.readLabels()
		}
		b.results = append(b.results, r)
	}
	switch b.Layout {
	case layout.ToolOutput:
		s.markHeadline(&b)
	case layout.Table, layout.Labelled:
		b.markRatioColumn()
		b.takeSpreads()
		b.shareUnits()
		s.govern(&b)
		b.findMeans()
		for _, r := range b.results {
			r.settle()
		}
	case layout.Loose:
		for _, r := range b.results {
			r.takeFromSpot()
		}
	}
	return b
}

// takeFromSpot gives a loose figure the measure of its column's head, or of the words just before it.
func (r *Result) takeFromSpot() {
	r.Seems = ""
	if len(r.Head) > 0 && !r.InProse {
		r.take(gloss.OfLabel(r.Head).Measure, Origin{layout.InColumn, r.Head[0].Start})
	}
	const reach = 4
	if before := r.Before(reach); before.Has(vocab.Speeds) || before.HasUnit(vocab.Speeds) {
		r.take(gloss.Named(before), Origin{layout.OnLine, before[0].Start})
	}
	r.settle()
}

// settle applies the prefix of a unit that is written in a head, and takes a spread from the brackets after the figure.
func (r *Result) settle() {
	for _, q := range r.Beside {
		if !q.Signed && !q.Relative() && q.Value < r.Value/3 {
			r.Spread = q.Value
		}
	}
	if u := r.Measure.Unit; u != nil && r.Unit == nil && u.Factor != 1 {
		r.Step, r.Spread = r.Step*u.Factor, r.Spread*u.Factor
		r.Value = token.Round(r.Value*u.Factor, r.Step)
	}
}

// readLabels takes the measure from the figure's own labels, the nearest first.
func (r *Result) readLabels() {
	r.seem(r.Relative() || r.Signed, aChange)
	aside := "" // such as "max", which has no kind of its own
	for _, l := range slices.Backward(r.Labels) {
		r.Aggregate = cmp.Or(r.Aggregate, l.Aggregate)
		if l.Place == layout.InNote && r.Measure.Kind != "" {
			continue
		}
		r.seem(l.Deviation && l.Aggregate == "" && l.Place != layout.InNote && r.Spread == 0 && len(r.Beside) == 0, aSpread)
		r.seem(l.Delta && (r.Unit == nil || l.Key == "") || l.Relative && r.Unit == nil && len(r.Beside) == 0, aChange)
		r.seem(l.Moment, aMoment)
		if l.Kind == gloss.OtherKind && l.Unit == nil && r.Measure.Kind == gloss.Throughput && r.Unit != nil && r.Measure.Metric == "" {
			r.Measure.Kind = gloss.OtherKind // "WAL: 12 MB/s"
		}
		if l.Kind == gloss.OtherKind && l.Place == layout.InRow && r.Measure.Kind == gloss.Time && r.Measure.Unit == nil && !l.Words.Has(vocab.Workload) && l.Name.Words() == 0 {
			r.Measure = gloss.Measure{} // the row's own metric outweighs a word in the line above
		}
		if r.take(l.Measure, Origin{l.Place, l.Start}); l.Aside && l.Kind == "" {
			aside = l.Metric
		}
	}
	r.Measure.Metric = strings.TrimSpace(aside + " " + r.Measure.Metric)
}

// take fills in what the result lacks from a measure, unless that is of another kind.
func (r *Result) take(m gloss.Measure, from Origin) {
	if m.Kind == "" || r.Measure.Kind != "" && r.Measure.Kind != m.Kind {
		return
	}
	if r.Measure.Kind == "" {
		r.Governor = from
	}
	r.Measure = gloss.Measure{Kind: m.Kind, Unit: cmp.Or(r.Measure.Unit, m.Unit), Metric: cmp.Or(r.Measure.Metric, m.Metric)}
}

// govern gives figures the measure of their headings, of the sentence that leads in to them, or that the writer declares.
func (s *sifter) govern(b *block) {
	declared, at := s.talk.declared(b.Block)
	for _, r := range b.results {
		if r.namesOwnMetric() {
			continue
		}
		bare := r.Measure.Kind == ""
		for _, h := range slices.Backward(b.Headings) {
			r.Aggregate = cmp.Or(r.Aggregate, h.Aggregate)
			r.seem(bare && r.Measure.Kind == "" && (h.Relative || h.Delta && h.Kind == "" && h.Key == ""), aChange)
			if h.Place != layout.InSQL && (h.Place != layout.InCommand || h.Config.Tool != "") && !h.Words.Any((*token.Token).IsCompound) && !r.sweeps(h.Metric) {
				r.take(h.Measure, Origin{h.Place, h.Start})
			}
		}
		if lead := b.Section.LeadIn; lead != nil && !r.sweeps(lead.Metric) {
			r.take(lead.Measure, Origin{layout.InLeadIn, b.Section.Lead[len(b.Section.Lead)-1].Start})
		}
		if r.Measure.Kind != "" || r.isContrasted() || len(r.Beside) > 0 {
			r.take(declared, Origin{declaration, at})
		}
		if r.Measure.Kind == "" {
			s.takeFromParallel(r)
		}
	}
}

// sweeps reports whether a metric is what the rows of the figure's table are labelled by, and so not what it measures.
func (r *Result) sweeps(metric string) bool {
	return metric != "" && slices.ContainsFunc(r.Labels, func(l *layout.Label) bool {
		return l.Place == layout.InRow && l.Words[0].Kind == token.Number && len(l.Axis.Head) == 1 && (token.Bag{}).Add(token.Of(metric)).Has(l.Axis.Head[0])
	})
}

// takeFromParallel gives a figure the measure of one under the same label in the block before.
func (s *sifter) takeFromParallel(r *Result) {
	if len(s.blocks) == 0 || len(r.Labels) == 0 {
		return
	}
	const widest = 40
	before, own := s.blocks[len(s.blocks)-1], r.Labels[len(r.Labels)-1]
	for _, twin := range before.results[:min(len(before.results), widest)] {
		if n := len(twin.Labels); n > 0 && twin.Seems == "" && before.Voice == r.Block.Voice && own.Key != "" && twin.Labels[n-1].Key == own.Key &&
			(twin.Governor.At < before.Start || twin.Governor.Place == layout.InColumn) && twin.Unit == nil {
			r.take(twin.Measure, Origin{twin.Labels[n-1].Place, twin.Labels[n-1].Start})
			return
		}
	}
}

// shareUnits gives a bare figure the unit that its column writes once, or that all its like neighbours have.
func (b *block) shareUnits() {
	units, mixed := map[string]*Result{}, map[string]bool{}
	place := func(r *Result) string {
		if b.Layout == layout.Table {
			return r.Labels[len(r.Labels)-1].Key
		}
		return ""
	}
	for _, r := range b.results {
		if first := units[place(r)]; r.Seems == "" && r.Measure.Unit != nil && !r.Clock {
			mixed[place(r)] = mixed[place(r)] || first != nil && first.Measure.Unit.Name != r.Measure.Unit.Name
			units[place(r)] = cmp.Or(first, r)
		}
	}
	for _, r := range b.results {
		model := units[place(r)]
		if model == nil || mixed[place(r)] || r.Value > 12*model.Value || model.Value > 12*r.Value {
			continue
		}
		if model.Unit != nil && (b.Layout == layout.Table || r.isSidedLike(model)) && !r.namesOwnMetric() ||
			b.Layout == layout.Labelled && (r.Aggregate != "" || model.Aggregate != "" && r.ownLabel() == nil || len(r.Labels) == 0 || len(b.results) == 2 && r.isOpposed()) {
			r.take(model.Measure, Origin{layout.InColumn, model.Start})
		}
	}
}

// findMeans takes a word for the mean, over lines of several figures, to be said of the last alone where that is theirs.
func (b *block) findMeans() {
	const fewest = 4
	for _, row := range b.rows() {
		runs, last, sum := row[:len(row)-1], row[len(row)-1], 0.0
		for _, r := range runs {
			sum += r.Value
		}
		if b.Layout == layout.Labelled && len(row) >= fewest && last.Aggregate == gloss.Mean && math.Abs(sum/float64(len(runs))-last.Value) <= last.Step {
			for _, r := range runs {
				r.Aggregate = ""
			}
		}
	}
}

// takeSpreads gives a figure the standard deviation that is printed next after it.
func (b *block) takeSpreads() {
	for i := 1; i < len(b.results); i++ {
		if before, r := b.results[i-1], b.results[i]; r.Seems == aSpread && before.Seems == "" && before.Row == r.Row && r.Value < before.Value {
			before.Spread = r.Value
		}
	}
}

// markHeadline leaves the first of a run's figures as its headline.
func (s *sifter) markHeadline(b *block) {
	headline := 0
	if at := slices.IndexFunc(b.results, func(r *Result) bool { return r.Field == tool.IncludingTPS }); at >= 0 && s.reconnects(b) {
		headline = at // the other figure leaves out the very work that is measured
	}
	for i, r := range b.results {
		r.Headline = i == headline || b.Run.Tool == "fio" && r.Field == tool.Bandwidth
	}
}

// reconnects reports whether a run of pgbench before version 14 made a connection for each transaction.
func (s *sifter) reconnects(b *block) bool {
	const gap = 1.5 // connecting once never takes a third of a run
	including, excluding := b.Run.Printed[tool.IncludingTPS], b.Run.Printed[tool.TPS]
	flagged := slices.ContainsFunc(b.Headings, func(h *layout.Label) bool { return h.Reconnects })
	return flagged || excluding.Value > gap*including.Value
}

// Metric names what the result measures: by the mail's word for it, or else by its unit or kind.
func (r *Result) Metric() string {
	switch m := r.Measure; {
	case m.Unit != nil && m.Kind == gloss.Throughput && (r.Block.Run == nil || m.Unit.Name == "tps" && (r.Headline || r.Field == tool.Transactions)):
		return m.Unit.Name
	case m.Metric != "":
		return m.Metric
	default:
		return string(m.Kind)
	}
}

// Common returns the value in seconds, or in events or bytes a second.
func (r *Result) Common() float64 {
	if u := r.Measure.Unit; u != nil && u.Common > 0 {
		return r.Value * u.Common
	}
	return r.Value
}
