package parser

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/tool"
)

// A figure is a number on its way to being a result.
type figure struct {
	*layout.Figure
	block  *layout.Block
	labels []*layout.Label // headings and its own, the most general first

	Result
	variant  *layout.Label
	extra    string   // the part of the variant's label that belongs to the setup
	compared bool     // its setup has more than one variant
	strength strength // of the variant
	change   bool     // it is a printed change, not a measurement
	aside    bool     // a minimum, a maximum, user time
	dropped  string   // why it is no result
	origins  []origin // for Explain
}

// An origin says where one of a result's fields came from.
type origin struct {
	field string
	place string
	at    int
}

func (f *figure) from(field string, l *layout.Label) {
	f.origins = append(f.origins, origin{field, string(l.Place), l.Start})
}

// placeFigures is the third stage. It gives each figure its meaning, and keeps those that are results.
func (r *reading) placeFigures() {
	r.meanings = map[*layout.Label]*meaning{}
	all := r.labelFigures()
	r.measure(all)
	r.markRatioColumns(all)
	r.configure(all)
	live := slices.DeleteFunc(slices.Clone(all), func(f *figure) bool { return f.dropped != "" || f.change })
	r.assignVariants(live, all)
	r.assignSetups(live)
	r.weed(live)
	r.emit(all)
}

func (r *reading) emit(all []*figure) {
	type typedRun struct {
		row     int
		variant string

		config Config
	}
	runs, lastRun := map[*layout.Block]int{}, 0
	var open typedRun
	var metrics []string
	for _, f := range all {
		if f.dropped != "" || f.change {
			continue
		}
		// Typed figures are one run while they stand in one row under one variant and measure different things.
		switch key := (typedRun{row: f.Row, variant: f.Variant, config: f.Config}); {
		case f.block.Run != nil && runs[f.block] == 0:
			lastRun++
			runs[f.block], open = lastRun, typedRun{row: -1}
			r.report.Runs = append(r.report.Runs, r.runOf(f, lastRun))
		case f.block.Run == nil && (key != open || slices.Contains(metrics, f.Metric) || lastRun == 0):
			lastRun++
			open, metrics = key, nil
		}
		metrics = append(metrics, f.Metric)
		f.ID, f.Result.Run = len(r.figures)+1, lastRun
		f.Number, f.Source = Number{f.Quantity.Value, f.Quantity.Step}, r.source(f.Quantity.Start, f.Quantity.End)
		r.figures = append(r.figures, f)
		r.report.Results = append(r.report.Results, f.Result)
	}
	r.report.Changes = r.printedChanges(all)
	r.dropped = slices.DeleteFunc(all, func(f *figure) bool { return f.dropped == "" })
}

func (r *reading) runOf(f *figure, id int) Run {
	b := f.block.Run
	printed := func(fields ...tool.Field) Number {
		for _, field := range fields {
			if v, ok := b.Printed[field]; ok {
				if v.Unit != nil && v.Unit.Name == "s" && field != tool.TotalTime {
					return Number{v.Value * 1000, v.Step * 1000}
				}
				return Number{v.Value, v.Step}
			}
		}
		return Number{}
	}
	run := Run{
		ID: id, Version: b.Version, Config: blockConfig(b), Source: r.source(b.Start, b.End),
		Aborted: b.Aborted, Reconnects: b.Reconnects, Throttled: b.Throttled,
		Totals: Totals{
			Rate: printed(tool.TPS, tool.Transactions, tool.Throughput), IncludingRate: printed(tool.IncludingTPS),
			Latency: printed(tool.LatencyAverage), LatencyStddev: printed(tool.LatencyStddev), Connect: printed(tool.ConnectionTime),
			LatencySum: printed(tool.LatencySum), Elapsed: printed(tool.TotalTime),
			PerClient: printed(tool.PerClient), Expected: printed(tool.Expected),
			Processed: printed(tool.Processed), Failed: printed(tool.Failed), Skipped: printed(tool.Skipped), Events: printed(tool.EventCount),
			Reads: printed(tool.ReadCount), Writes: printed(tool.WriteCount), Others: printed(tool.OtherCount), Queries: printed(tool.QueryCount),
		},
	}
	for _, p := range b.Progress {
		run.Progress = append(run.Progress, Progress(p))
	}
	for _, p := range b.Parts {
		run.Parts = append(run.Parts, RunPart(p))
	}
	return run
}
