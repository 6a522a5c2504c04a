package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
)

// A curve is a chart of like results, with each run as a dot.
type curve struct {
	chart.Chart
	caption string
}

// headlines returns each run's main figure, the author's own before those quoted.
// The baseline comes first, to have the same colour in every mail.
func headlines(m *checked.Mail) []parser.Result {
	results := slices.DeleteFunc(slices.Clone(m.Parsed.Results), func(r parser.Result) bool { return !r.Headline })
	rank := map[parser.Role]int{parser.Baseline: -1}
	slices.SortStableFunc(results, func(a, b parser.Result) int {
		return cmp.Or(cmp.Compare(quoteNote(a), quoteNote(b)), cmp.Compare(rank[a.Role], rank[b.Role]))
	})
	return results
}

// curves sets a mail's results against clients or scale where those vary, and otherwise in a row for each case.
func curves(m *checked.Mail) (out []curve) {
	for _, like := range groupBy(headlines(m), func(r parser.Result) string { return joined(r.Metric, r.Unit, quoteNote(r)) }) {
		if len(like) == 1 {
			continue
		}
		add := func(c chart.Chart, from []parser.Result, about ...string) {
			about = append(about, quoteNote(like[0]), phrase.Count(len(c.Points), "figure"))
			if slices.ContainsFunc(from, func(r parser.Result) bool { return m.Marks.Setups[r.Setup] }) {
				about = append(about, "corrected")
			}
			out = append(out, curve{c, mask.Text(joined(about...))})
		}
		var rest []parser.Result
		for _, setup := range groupBy(like, func(r parser.Result) string { return joined(r.Workload, r.Label) }) {
			along, fixed := byClients, byScale
			if distinct(setup, byScale.of) > distinct(setup, byClients.of) {
				along, fixed = byScale, byClients
			}
			for _, line := range groupBy(setup, fixed.label) {
				if r := line[0]; along.sweeps(line) {
					add(scaling(line, along), line, r.Workload, r.Label, fixed.label(r))
				} else {
					rest = append(rest, line...)
				}
			}
		}
		for _, c := range cases(rest) {
			add(c, rest)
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

// sweeps reports whether all the results have a place along the dimension, and not all the same.
func (d dimension) sweeps(results []parser.Result) bool {
	return distinct(results, d.of) > 1 && !slices.ContainsFunc(results, func(r parser.Result) bool { return d.of(r) == 0 })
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

// cases returns as many charts as the rows need. Variants that are too many to have a colour each get a row each.
func cases(results []parser.Result) (charts []chart.Chart) {
	series, label := variantOf, func(r parser.Result) string { return joined(r.Label, byClients.label(r), byScale.label(r), r.Workload) }
	if ofCase := label; len(groupBy(results, variantOf)) > chart.MostSeries {
		series = func(r parser.Result) string { return string(r.Role) }
		label = func(r parser.Result) string { return joined(r.Variant, ofCase(r)) }
	}
	for rows := range slices.Chunk(groupBy(results, label), chart.MostRows) {
		c := chart.Chart{Kind: chart.Ranges, YTitle: measure(results[0])}
		for _, r := range slices.Concat(rows...) {
			c.Points = append(c.Points, chart.Point{Series: mask.Text(series(r)), Label: mask.Text(label(r)), Y: r.Value})
		}
		charts = append(charts, c)
	}
	return charts
}

func variantOf(r parser.Result) string { return r.Variant }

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
