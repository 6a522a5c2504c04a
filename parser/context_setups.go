package parser

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// likeness is what two results must share to be compared.
type likeness struct {
	voice          int
	kind           Kind
	metric, unit   string
	tool, workload string
	clients, scale int
	labels         string
	headline       bool
}

// A setupKey adds where the results stand, since the same labels further down usually mean another test.
type setupKey struct {
	likeness
	axis   *layout.Axis
	leadIn *layout.Label
	flags  string
}

// assignSetups groups the figures that differ in nothing but the variant.
func (r *reading) assignSetups(live []*figure) {
	tied := r.flagsTiedToVariants(live)
	groups := map[setupKey][]*figure{}
	var order []setupKey
	// A block that was trimmed goes with the others of its tool, if those all agree on what it lacks.
	type source struct {
		voice int
		tool  string
	}
	agreed := map[source]Config{}
	for _, f := range live {
		c := agreed[source{f.block.Voice, f.Tool}]
		c.merge(f.Config)
		agreed[source{f.block.Voice, f.Tool}] = c
	}
	for _, f := range live {
		config := f.Config
		if f.block.Run != nil {
			config.fill(agreed[source{f.block.Voice, f.Tool}].certain())
		}
		key := r.setupKey(f, config, tied)
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], f)
	}
	// A side that stands alone belongs with the nearest earlier one that is like it.
	waiting := map[likeness]setupKey{}
	for _, key := range order {
		f := groups[key][0]
		if variantsIn(groups[key]) > 1 || key.axis != nil && key.axis.Closed && f.strength > loneRole {
			continue
		}
		if earlier, ok := waiting[key.likeness]; ok && complete(groups[earlier], groups[key]) {
			groups[earlier] = append(groups[earlier], groups[key]...)
			delete(groups, key)
			delete(waiting, key.likeness)
		} else {
			waiting[key.likeness] = key
		}
	}
	setup := 0
	for _, key := range order {
		if group := groups[key]; group != nil {
			setup++
			for _, f := range group {
				f.Setup, f.compared = setup, variantsIn(group[:min(len(group), 64)]) > 1 || group[0].Variant != group[len(group)-1].Variant
			}
			demoteSummaries(group)
		}
	}
}

func variantsIn(group []*figure) int {
	var names []string
	for _, f := range group {
		if f.Variant != "" && len(names) < 2 && !slices.Contains(names, f.Variant) {
			names = append(names, f.Variant)
		}
	}
	return len(names)
}

// complete reports whether two lone sides make a pair, and names the first if only the second says what it is.
func complete(first, second []*figure) bool {
	a, b := first[0], second[0]
	if a.Variant == "" && b.strength >= loneMention && (b.Role == Candidate || b.variant.Place == layout.InSQL) && a.block.Layout == b.block.Layout && a.block.Layout != layout.Sentences {
		for _, f := range first {
			f.Variant, f.Role = "before", Baseline
		}
		for _, f := range second {
			f.Role = Candidate
		}
		return true
	}
	return a.Role != "" && b.Role != "" && a.Role != b.Role
}

func (r *reading) setupKey(f *figure, config Config, tied map[*layout.Axis]bool) setupKey {
	key := setupKey{likeness: likeness{
		voice: f.block.Voice, kind: f.Kind, metric: f.Metric, tool: f.Tool, workload: strings.ToLower(config.Workload),
		clients: config.Clients, scale: config.Scale, headline: f.Headline,
	}}
	if f.Common == 0 || f.Kind != Time {
		key.unit = f.Result.Unit
	}
	var names, keys []string
	if f.extra != "" {
		names, keys = append(names, f.extra), append(keys, strings.ToLower(f.extra))
	}
	inside := false
	for _, l := range f.labels {
		m := r.meaning(l)
		switch {
		case l == f.variant:
			key.axis, inside = l.Axis, true
		case l.Place == layout.InLeadIn || l.Place == layout.InClause:
			if !inside && (f.variant == nil || f.variant.Place != inOutput) {
				key.leadIn = l
			}
		case l.Place == inOutput || m.class == commandClass:
			if f.variant == nil || !tied[f.variant.Axis] {
				key.flags += m.key + ","
			}
		case m.key == "" || m.class == "init":
		case len(l.Axis.Labels) == 1 && l.Place == layout.InHeading:
			// A title over everything below it tells nothing apart.
			if !inside && key.leadIn == nil {
				key.leadIn = l
			}
		default:
			keys = append(keys, m.key)
			if strings.Trim(m.key, "' ") != "" && l.Place != layout.InSQL {
				names = append(names, m.name)
			}
		}
	}
	if key.flags != "" && key.axis != nil {
		names = append(names, strings.Trim(key.flags, ","))
	}
	f.Label, key.labels = strings.Trim(strings.Join(names, ", "), ", "), strings.Join(keys, "|")
	return key
}

// flagsTiedToVariants finds the axes on which each variant always has the same flags. There the flags
// are part of the variant, as under the headings "simple" and "prepared", and do not split the setups.
func (r *reading) flagsTiedToVariants(live []*figure) map[*layout.Axis]bool {
	type variant struct {
		axis *layout.Axis
		name string
	}
	flags, tied := map[variant]string{}, map[*layout.Axis]bool{}
	for _, f := range live {
		if f.variant == nil {
			continue
		}
		mine := ""
		for _, l := range f.labels {
			if m := r.meaning(l); l.Place == inOutput || m.class == commandClass {
				mine += m.key + ","
			}
		}
		v := variant{f.variant.Axis, f.Variant}
		if _, known := tied[v.axis]; !known {
			tied[v.axis] = true
		}
		if old, ok := flags[v]; ok && old != mine {
			tied[v.axis] = false
		}
		flags[v] = mine
	}
	return tied
}

// demoteSummaries keeps a mean that is printed beside its runs from counting as one more run.
func demoteSummaries(group []*figure) {
	runs, first := map[string]bool{}, map[string]Aggregate{}
	for _, f := range group {
		runs[f.Variant] = runs[f.Variant] || f.Aggregate == ""
		first[f.Variant] = cmp.Or(first[f.Variant], f.Aggregate)
	}
	for _, f := range group {
		if f.Aggregate != "" && (runs[f.Variant] || f.Aggregate != first[f.Variant]) {
			f.Headline = false
		}
	}
}

// weed drops the figures that nothing shows to be benchmark results.
func (r *reading) weed(live []*figure) {
	restated, normalised := restatements(live), normalisedBlocks(live)
	for _, f := range live {
		prose := f.block.Layout == layout.Sentences
		contrasted := f.compared && f.strength >= byState
		switch {
		case normalised[f.block]:
			f.dropped = "it is relative to the baseline"
		case restated[f]:
			f.dropped = "it restates a figure"
		case f.Kind == Time && f.Quantity.Unit == nil && f.Result.Unit == "" && f.Quantity.Value > 8e8 && f.Quantity.Value < 2.2e9:
			f.dropped = "it is a date, in seconds since 1970"
		case f.Quantity.Value <= 0 && f.block.Run == nil:
			f.dropped = "it is not above zero"
		case f.Kind == "" && f.Clients > 0 && (contrasted || f.Tool != "" && f.block.Layout == layout.Table):
			f.Kind, f.Metric, f.KindAssumed = Throughput, string(Throughput), true // what people plot against clients
		case f.Kind == "" && f.compared && f.strength >= byOneRole:
			f.Kind, f.Metric = Other, string(Other)
		case f.Kind == "":
			f.dropped = "nothing says what it measures"
		case f.Kind == Other && !contrasted:
			f.dropped = "it is not a speed and is not compared"
		case prose && f.Kind == Time && !f.compared && f.lastLabel().Side == 0:
			f.dropped = "a time in prose that is not compared"
		case prose && !f.compared && f.Variant == "" && f.lastLabel().Place == layout.InClause && f.lastLabel().Side == 0 && !terms(f.lastLabel().Head).Has(vocab.Measured|vocab.Benchmark|vocab.Throughput|vocab.Clients|vocab.Speed):
			f.dropped = "nothing says that it was measured"
		case f.Quantity.Unit == nil && !contrasted && f.Clients == 0 && !f.standsAlone():
			f.dropped = "a bare number that is not compared"
		}
	}
}

// standsAlone reports whether a number with no unit, no roles and no clients is a result all the same.
func (f *figure) standsAlone() bool {
	var from origin
	if i := slices.IndexFunc(f.origins, func(o origin) bool { return o.field == "kind" }); i >= 0 {
		from = f.origins[i]
	}
	const near = 400 // bytes
	precise := f.Quantity.Step < 1
	switch layout.Place(from.place) {
	case layout.InColumn, layout.InRow, layout.OnLine, layout.InHeading:
		return true
	case "":
		return !f.KindAssumed || precise && f.block.Layout == layout.Table // its neighbours have a unit, or the subject names a benchmark
	}
	adjacent := max(f.block.Start-from.at, from.at-f.block.End) < near
	return adjacent && !f.KindAssumed && (precise || f.compared || f.Result.Unit != "") || precise && (f.block.Layout == layout.Table || len(f.Labels) == 0 && adjacent)
}

// normalisedBlocks finds the blocks whose baseline is 1, or 100, on every one of several rows.
func normalisedBlocks(live []*figure) map[*layout.Block]bool {
	ones, others := map[*layout.Block]int{}, map[*layout.Block]bool{}
	for _, f := range live {
		if v := f.Quantity.Value; f.Role == Baseline && f.Quantity.Unit == nil && (v == 1 || v == 100) {
			ones[f.block]++
		} else if f.Role == Baseline {
			others[f.block] = true
		}
	}
	out := map[*layout.Block]bool{}
	for block, n := range ones {
		out[block] = n > 1 && !others[block]
	}
	return out
}

// restatements finds the figures in prose that round one that is set out elsewhere, or given earlier in the same voice.
func restatements(live []*figure) map[*figure]bool {
	common := func(f *figure) (value, step float64) {
		scale := cmp.Or(f.Common, 1)
		return f.Quantity.Value * scale, f.Quantity.Step * scale
	}
	var setOut []float64
	for _, f := range live {
		if v, _ := common(f); f.block.Layout != layout.Sentences {
			setOut = append(setOut, v)
		}
	}
	slices.Sort(setOut)
	restated, fresh := map[*figure]bool{}, map[int]bool{}
	for _, f := range live {
		if f.block.Layout != layout.Sentences {
			continue
		}
		v, step := common(f)
		for round := 1000.0; round >= 10; round /= 10 {
			if math.Mod(f.Quantity.Value, round) == 0 && f.Quantity.Value >= 10*round {
				step = max(step, round*cmp.Or(f.Common, 1))
			}
		}
		at, _ := slices.BinarySearch(setOut, v-step/2)
		restated[f] = at < len(setOut) && setOut[at] < v+step
		fresh[f.Setup] = fresh[f.Setup] || !restated[f] && f.compared
	}
	for f := range restated {
		restated[f] = restated[f] && !fresh[f.Setup] // half a pair is needed to make the other half a comparison
	}
	return restated
}
