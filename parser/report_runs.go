package parser

import "github.com/hearsay/hearsay/parser/internal/tool"

// runs returns the runs that a tool printed, given the report's results.
func (r *reading) runs(results []Result) []Run {
	var out []Run
	for i, f := range r.paired.Results {
		if b := f.Block.Run; b != nil && (len(out) == 0 || out[len(out)-1].ID != results[i].Run) {
			run := runOf(b)
			run.ID, run.Source = results[i].Run, sourceOf(r.doc, b.Start, b.End)
			out = append(out, run)
		}
	}
	return out
}

func runOf(b *tool.Block) Run {
	printed := func(fields ...tool.Field) Number {
		for _, field := range fields {
			if v, ok := b.Printed[field]; ok && v.Unit != nil && v.Unit.Name == "s" && field != tool.TotalTime {
				return Number{v.Value * 1000, v.Step * 1000}
			} else if ok {
				return Number{v.Value, v.Step}
			}
		}
		return Number{}
	}
	run := Run{
		Version: b.Version, Config: Config{b.Tool, b.Workload, b.Mode, b.Clients, b.Threads, b.Scale, b.Seconds()},
		Aborted: b.Aborted, Reconnects: b.Reconnects, Throttled: b.Throttled, WholeRun: b.WholeRun,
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
