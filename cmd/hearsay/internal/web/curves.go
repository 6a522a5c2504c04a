package web

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/internal/phrase"
	"github.com/hearsay/hearsay/parser"
)

// A curve is a chart of like results, with each run as a dot.
type curve struct {
	Caption string
	SVG     template.HTML
}

// curves draws a mail's results against clients or scale where those vary, and otherwise in a row for each case.
func curves(m *checked.Mail) []curve {
	var headlines []parser.Result
	for _, r := range m.Parsed.Results {
		if r.Headline {
			headlines = append(headlines, r)
		}
	}
	// The baseline comes first, to have the same colour in every mail.
	rank := map[parser.Role]int{parser.Baseline: -1}
	slices.SortStableFunc(headlines, func(a, b parser.Result) int { return cmp.Compare(rank[a.Role], rank[b.Role]) })
	const most = 8
	var out []curve
	add := func(caption string, c chart.Chart) {
		if len(out) < most && len(c.Points) > 1 {
			out = append(out, curve{mask.Text(caption), drawn(c)})
		}
	}
	for _, like := range groupBy(headlines, func(r parser.Result) string { return joined(r.Metric, r.Unit, quoteNote(r)) }) {
		var rest []parser.Result
		for _, setup := range groupBy(like, func(r parser.Result) string { return joined(r.Workload, r.Label) }) {
			along, fixed := byClients, byScale
			if distinct(setup, byScale.of) > distinct(setup, byClients.of) {
				along, fixed = byScale, byClients
			}
			for _, line := range groupBy(setup, fixed.label) {
				if r := line[0]; distinct(line, along.of) > 1 && !slices.ContainsFunc(line, func(r parser.Result) bool { return along.of(r) == 0 }) {
					add(joined(r.Workload, r.Label, fixed.label(r), quoteNote(r)), scaling(line, along))
				} else {
					rest = append(rest, line...)
				}
			}
		}
		if len(rest) > 0 {
			add(quoteNote(rest[0]), cases(rest))
		}
	}
	return out
}

type dimension struct {
	name  string
	of    func(parser.Result) int
	words func(int) string
}

var (
	byClients = dimension{"clients", func(r parser.Result) int { return r.Clients }, func(n int) string { return phrase.Count(n, "client") }}
	byScale   = dimension{"scale", func(r parser.Result) int { return r.Scale }, func(n int) string { return "scale " + grouped(n) }}
)

func (d dimension) label(r parser.Result) string {
	if d.of(r) == 0 {
		return ""
	}
	return d.words(d.of(r))
}

func scaling(results []parser.Result, along dimension) chart.Chart {
	c := chart.Chart{Kind: chart.Lines, XTitle: along.name, YTitle: measure(results[0])}
	least, most := along.of(results[0]), 0
	for _, r := range results {
		least, most = min(least, along.of(r)), max(most, along.of(r))
		c.Points = append(c.Points, chart.Point{Series: mask.Text(r.Variant), X: float64(along.of(r)), Y: r.Value})
	}
	c.LogX = most > 20*least
	return c
}

func cases(results []parser.Result) chart.Chart {
	c := chart.Chart{Kind: chart.Ranges, YTitle: measure(results[0])}
	for _, r := range results {
		c.Points = append(c.Points, chart.Point{Series: mask.Text(r.Variant), Label: mask.Text(joined(r.Label, byClients.label(r), byScale.label(r), r.Workload)), Y: r.Value})
	}
	return c
}

func measure(r parser.Result) string {
	if r.Unit == "" || r.Unit == r.Metric {
		return mask.Text(r.Metric)
	}
	return mask.Text(r.Metric + " (" + r.Unit + ")")
}

func quoteNote(r parser.Result) string {
	if r.Quoted {
		return "quoted"
	}
	return ""
}

func joined(words ...string) string {
	return strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), ", ")
}

func distinct(results []parser.Result, of func(parser.Result) int) int {
	return len(groupBy(results, of))
}

// groupBy keeps the order in which keys first appear.
func groupBy[K comparable](results []parser.Result, key func(parser.Result) K) (groups [][]parser.Result) {
	index := map[K]int{}
	for _, r := range results {
		i, ok := index[key(r)]
		if !ok {
			i, index[key(r)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}
