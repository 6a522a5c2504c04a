package notation

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/hearsay/hearsay/parser"
)

func byPlace(a, b parser.Span) int { return cmp.Or(a.Part-b.Part, a.Start-b.Start) }

// results numbers the figures and their setups in the mail's order, whatever the answer's.
func (r *resolver) results() (out []parser.Result) {
	slices.SortFunc(r.figures, func(a, b *figure) int { return byPlace(a.found.Span, b.found.Span) })
	setups := map[*setup]int{}
	for i, f := range r.figures {
		d, s, v := f.side, f.side.setup, f.found
		if setups[s] == 0 {
			setups[s] = len(setups) + 1
		}
		f.id = i + 1
		v.ID, v.Run, v.Setup, v.Label, v.Metric, v.Headline = f.id, f.id, setups[s], s.label, s.metric, true
		v.Variant, v.Role, v.RoleAssumed = d.name, d.role, s.guessed && d.role != ""
		v.Clients, v.Scale, v.Basis = s.clients, s.scale, parser.Reported
		if len(s.sides) > 1 {
			v.Basis = parser.Compared
		}
		v.Source = r.page.Source(v.Span)
		if quoted := d.voice == "quoted"; d.voice != "" && quoted != v.Quoted {
			v.Quoted, v.Author = quoted, ""
		}
		out = append(out, v)
	}
	return out
}

// inherit adds what the parser knows of the same places: a tool's run and its configuration, the conditions, printed changes.
func (r *resolver) inherit(report, parsed *parser.Report) {
	theirs := slices.SortedFunc(slices.Values(parsed.Results), func(a, b parser.Result) int { return byPlace(a.Span, b.Span) })
	general := sync.OnceValue(func() parser.Conditions { return parser.ParseConditions(r.mail) })
	ids, runs, metrics := map[int]int{}, map[int]int{}, map[int]string{}
	for i, f := range r.figures {
		v := &report.Results[i]
		same, ok := resultAt(theirs, v.Span)
		if !ok {
			if !v.Quoted {
				v.Conditions = general()
			}
			continue
		}
		ids[same.ID] = v.ID
		f.disputed = adopt(v, same)
		if same.Basis == parser.FromTool {
			runs[same.Run] = cmp.Or(runs[same.Run], v.Run)
			v.Run = runs[same.Run]
		}
		if same.Kind == v.Kind {
			metrics[v.Setup] = cmp.Or(metrics[v.Setup], same.Metric)
		}
	}
	for i := range report.Results {
		v := &report.Results[i]
		metrics[v.Setup] = cmp.Or(metrics[v.Setup], string(v.Kind))
		v.Metric = cmp.Or(v.Metric, metrics[v.Setup])
	}
	for _, run := range parsed.Runs {
		if run.ID = runs[run.ID]; run.ID != 0 {
			report.Runs = append(report.Runs, run)
		}
	}
	report.Changes, report.Stated = agreedChanges(report, parsed, ids), parsed.Stated
}

// resultAt returns the one of some sorted results that overlaps a span.
func resultAt(sorted []parser.Result, s parser.Span) (parser.Result, bool) {
	end := parser.Span{Part: s.Part, Start: s.End}
	i := sort.Search(len(sorted), func(i int) bool { return byPlace(sorted[i].Span, end) >= 0 }) - 1
	if i < 0 || sorted[i].Part != s.Part || sorted[i].End <= s.Start {
		return parser.Result{}, false
	}
	return sorted[i], true
}

// adopt fills a result in from the parser's at its place, and reports whether the two are at odds on which way is better.
func adopt(v *parser.Result, same parser.Result) (disputed bool) {
	clients, scale := cmp.Or(v.Clients, same.Clients), cmp.Or(v.Scale, same.Scale)
	if same.Basis == parser.FromTool {
		v.Basis = parser.FromTool
	}
	v.Config, v.Conditions, v.Aggregate = same.Config, same.Conditions, same.Aggregate
	v.Clients, v.Scale = clients, scale
	if same.Value == v.Value {
		v.Spread, v.Paired = cmp.Or(v.Spread, same.Spread), same.Paired
	}
	if v.Unit == "" && same.Kind == v.Kind && same.Value == v.Value {
		v.Unit, v.Common = same.Unit, same.Common
	}
	otherRole := same.Role != "" && v.Role != "" && same.Role != v.Role && !same.RoleAssumed
	otherKind := same.Kind != v.Kind && same.Kind != parser.Other && !same.KindAssumed
	return otherRole || otherKind
}

// agreedChanges returns the printed changes of the setups that both readings make of the same figures.
// A change that does not follow from its figures is a finding, so it is not held against a grouping that only one of them sees.
func agreedChanges(report, parsed *parser.Report, ids map[int]int) (out []parser.PrintedChange) {
	ours, size, split := map[int]int{}, map[int]int{}, map[int]bool{}
	for _, v := range report.Results {
		size[v.Setup]++
	}
	for _, v := range parsed.Results {
		if ids[v.ID] == 0 {
			split[v.Setup] = split[v.Setup] || v.Headline
			continue
		}
		setup := report.Results[ids[v.ID]-1].Setup
		ours[v.Setup] = cmp.Or(ours[v.Setup], setup)
		split[v.Setup] = split[v.Setup] || ours[v.Setup] != setup
		if ours[v.Setup] == setup {
			size[setup]--
		}
	}
	differs := func(id int) bool {
		setup := parsed.Results[id-1].Setup
		return ids[id] == 0 || split[setup] || size[ours[setup]] != 0
	}
	for _, change := range parsed.Changes {
		if slices.ContainsFunc(change.Results, differs) {
			continue
		}
		change.Results = slices.Clone(change.Results)
		for i, id := range change.Results {
			change.Results[i] = ids[id]
		}
		out = append(out, change)
	}
	return out
}

// concedes reports whether the mail may own to a loss. The parser does not look where it found nothing.
func concedes(report, parsed *parser.Report) bool {
	unseen := len(parsed.Results)+len(parsed.Claims) == 0 && len(report.Results) > 0
	return parsed.Concedes || unseen || slices.ContainsFunc(report.Claims, func(c parser.Claim) bool { return c.Direction == parser.Worse })
}
