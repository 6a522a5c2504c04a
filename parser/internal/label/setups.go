package label

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
)

// A likeness is what results must share to be compared: all that is surely known of them, but for the variant.
type likeness struct {
	voice            int
	kind             gloss.Kind
	metric, tool     string
	workload, labels string
	clients, scale   int
	// The variants of one table, list or sentence are compared with each other, and not with those of another.
	axis  *axis
	block *layout.Block
}

// An occurrence is a run of repeats: one variant, with nothing changed between its results.
type occurrence struct {
	results []*Result
	variant *tag
	context []string // the keys of the headings and notes that are not the variant
}

func (o *occurrence) first() *Result { return o.results[0] }

// formSetups gives each result its variant, and gathers those that may be compared. The surer ways go first,
// and each takes the results that those before left alone.
func formSetups(all []*Result) []*Setup {
	f := former{metrics: distinctMetrics(all), alone: all}
	f.byTags(bothRoles, loneState)
	f.choose(bothRoles, loneState)
	f.take(pairWithNameless(gather(f.alone, f.metrics), f.metrics))
	f.byTags(namedColumns, namedRows)
	for _, r := range f.alone {
		r.variant = nil
	}
	f.take(pairByRemark(gather(f.alone, f.metrics)))
	f.take(pairInProse(gather(f.alone, f.metrics)))
	f.choose(bothRoles, loneState)
	for _, r := range f.alone {
		if v := r.variant; v != nil && (!layout.IsName(v.Name) || v.role() == "" && !v.Varied && v.from.Side == 0) {
			r.variant = nil // with nothing to set it against, it may be any heading
		}
	}
	return number(splitAggregates(append(splitAll(f.setups, bySection, byPosition), gather(f.alone, f.metrics)...)))
}

type former struct {
	metrics metricNames
	setups  []*Setup
	alone   []*Result
}

// choose makes each lone result's variant its strongest tag in a range of strengths.
func (f *former) choose(from, downTo strength) {
	for _, r := range f.alone {
		r.variant = r.strongest(from, downTo)
	}
}

// byTags tries each result's strongest tag as its variant, and if that sets it against nothing, its next.
func (f *former) byTags(from, downTo strength) {
	const rounds = 3
	f.choose(from, downTo)
	for range rounds {
		f.take(joinLone(gather(f.alone, f.metrics), f.metrics))
		for _, r := range f.alone {
			if r.variant != nil {
				r.variant = r.strongest(r.variant.strength()-1, downTo)
			}
		}
	}
}

// take keeps the setups that compare something, and leaves the results of the others alone.
func (f *former) take(setups []*Setup) {
	f.alone = nil
	for _, s := range setups {
		if s.compares() {
			f.setups = append(f.setups, s)
		} else {
			f.alone = append(f.alone, s.Results...)
		}
	}
	slices.SortFunc(f.alone, byPlace)
}

func byPlace(a, b *Result) int { return cmp.Compare(a.Start, b.Start) }

func number(setups []*Setup) []*Setup {
	for _, s := range setups {
		slices.SortFunc(s.Results, byPlace)
	}
	slices.SortFunc(setups, func(a, b *Setup) int { return byPlace(a.Results[0], b.Results[0]) })
	for i, s := range setups {
		s.ID = i + 1
		for _, r := range s.Results {
			r.Setup = s
		}
	}
	return setups
}

func (s *Setup) compares() bool {
	first := s.Results[0].variant
	return first != nil && slices.ContainsFunc(s.Results, func(r *Result) bool { return r.variant.key() != first.key() })
}

// metricNames holds the metric of each result whose block has several. Elsewhere, sides may word one metric differently.
type metricNames map[*Result]string

func distinctMetrics(all []*Result) metricNames {
	type place struct {
		block *layout.Block
		kind  gloss.Kind
	}
	first, several := map[place]string{}, map[place]bool{}
	for _, r := range all {
		at := place{r.Block, r.Measure.Kind}
		several[at] = several[at] || slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Aside })
		if r.Measure.Metric == "" || !slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Metric == r.Measure.Metric }) {
			continue
		}
		several[at] = several[at] || first[at] != "" && first[at] != r.Measure.Metric
		first[at] = r.Measure.Metric
	}
	names := metricNames{}
	for _, r := range all {
		if several[place{r.Block, r.Measure.Kind}] || r.Block.Run != nil || r.Measure.Kind == gloss.OtherKind {
			names[r] = r.Measure.Metric
		}
		if u := r.Measure.Unit; u != nil && r.Measure.Kind == gloss.Throughput {
			names[r] += " " + u.Counts()
		}
	}
	return names
}

func (r *Result) likeness(metrics metricNames) likeness {
	k := likeness{voice: r.Block.Voice, kind: r.Measure.Kind, metric: metrics[r], clients: r.Config.Clients, scale: r.Config.Scale}
	if run := r.Block.Run; run != nil {
		if k.tool = run.Tool; !strings.ContainsAny(run.Workload, "./") && run.Workload != "custom" {
			k.workload = run.Workload
		}
	}
	var labels []string
	for _, t := range r.tags {
		if t != r.variant && t.Key != "" && t.own() && t.axis.names > 1 {
			labels = append(labels, t.Key)
		}
	}
	k.labels = strings.Join(labels, "\x00")
	if v := r.variant; v != nil && v.from.Side != 0 || v != nil && v.from.Place != layout.InClause && v.axis.names > 1 {
		k.axis = v.axis
	} else if v != nil && v.from.Place == layout.InClause && r.sharesSentence() {
		k.block = r.Block
	}
	return k
}

// sharesSentence reports whether the result's sentence names another variant too.
func (r *Result) sharesSentence() bool {
	return slices.ContainsFunc(r.Block.Figures, func(f *layout.Figure) bool {
		l := f.Labels[len(f.Labels)-1]
		return l.Key != "" && !l.Swept && l.Key != r.variant.Key
	})
}

// gather makes setups of some results by their present variants.
func gather(all []*Result, metrics metricNames) []*Setup {
	var order []likeness
	groups := map[likeness][]*occurrence{}
	for _, r := range all {
		k, o := r.likeness(metrics), &occurrence{results: []*Result{r}, variant: r.variant}
		for _, t := range r.tags {
			if t != r.variant && t.Key != "" && !(t.own() && t.axis.names > 1) {
				o.context = append(o.context, t.Key)
			}
		}
		if r.Block.Run != nil && r.Block.Run.Job != "" {
			o.context = append(o.context, r.Block.Run.Job)
		}
		slices.Sort(o.context)
		if o.context = slices.Compact(o.context); groups[k] == nil {
			order = append(order, k)
		}
		groups[k] = o.addTo(groups[k])
	}
	var setups []*Setup
	for _, k := range order {
		for _, alike := range byContext(groups[k]) {
			setups = append(setups, inTurns(alike)...)
		}
	}
	return setups
}

// addTo adds an occurrence to a list, as a repeat of a recent one if it is that.
func (o *occurrence) addTo(list []*occurrence) []*occurrence {
	const recent = 16
	for i := len(list) - 1; i >= max(0, len(list)-recent) && list[i].first().Block.Section == o.first().Block.Section; i-- {
		if before := list[i]; before.key() == o.key() && slices.Equal(before.context, o.context) && before.repeatedBy(o, i == len(list)-1) {
			before.results = append(before.results, o.results...)
			return list
		}
	}
	return append(list, o)
}

// repeatedBy reports whether a later occurrence with the same labels is a repeat. After another variant has had its
// turn, it is one only if the labels say so, or the figures are close.
func (o *occurrence) repeatedBy(later *occurrence, adjacent bool) bool {
	a, b := o.first(), later.first()
	const apart = 1.5
	numbered := slices.ContainsFunc(b.tags, func(t *tag) bool { return t.Repeat || t.Aggregate != "" })
	return adjacent || numbered || a.Value < apart*b.Value && b.Value < apart*a.Value
}

func (o *occurrence) key() string {
	if o.variant == nil {
		return ""
	}
	return o.variant.key()
}

// byContext parts occurrences by the headings that recur under more than one variant. Those are cases;
// any other is just a way of introducing one side.
func byContext(all []*occurrence) [][]*occurrence {
	under, recurs := map[string]string{}, map[string]bool{}
	for _, o := range all {
		for _, key := range o.context {
			first, seen := under[key]
			recurs[key], under[key] = recurs[key] || seen && first != o.key(), o.key()
		}
	}
	var parts [][]*occurrence
	index := map[string]int{}
	for _, o := range all {
		key := strings.Join(slices.DeleteFunc(slices.Clone(o.context), func(key string) bool { return !recurs[key] }), "\x00")
		if _, seen := index[key]; !seen {
			index[key], parts = len(parts), append(parts, nil)
		}
		parts[index[key]] = append(parts[index[key]], o)
	}
	return parts
}

// inTurns makes setups of occurrences that nothing but their order tells apart.
func inTurns(all []*occurrence) []*Setup {
	counts := map[string]int{}
	for _, o := range all {
		counts[o.key()]++
	}
	even := !slices.ContainsFunc(all, func(o *occurrence) bool { return counts[o.key()] != counts[all[0].key()] || o.variant == nil })
	var setups []*Setup
	turn := map[string]int{}
	for i, o := range all {
		at := turn[o.key()] // each variant's nth occurrence goes with the others' nth
		if !even || all[0].variant.axis.names < 2 || o.variant.from.Place == layout.InClause {
			at = len(setups)
			if i > 0 && setups[at-1].admits(o) {
				at--
			}
		}
		if turn[o.key()]++; at == len(setups) {
			setups = append(setups, &Setup{})
		}
		setups[at].Results = append(setups[at].Results, o.results...)
	}
	return setups
}

// admits reports whether an occurrence is a new side for the setup, and not the start of another comparison.
func (s *Setup) admits(o *occurrence) bool {
	return o.variant != nil && !slices.ContainsFunc(s.Results, func(r *Result) bool {
		v := r.variant
		if v == nil || v.key() == o.key() {
			return true
		}
		sameAxis := v.axis == o.variant.axis && v.from.Place != layout.InClause
		return !sameAxis && v.role() != "" && v.role() == o.variant.role() && len(s.Results) == len(r.Block.Figures) ||
			!sameAxis && v.role() == gloss.Baseline && o.variant.role() == gloss.Baseline
	})
}
