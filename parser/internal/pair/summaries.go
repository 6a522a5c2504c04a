package pair

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/internal/text/median"
)

// setSummariesAside returns the results to pair, and for each mean or median that stands beside its runs, one of those.
func setSummariesAside(all []*Result) (rest []*Result, runOf map[*Result]*Result) {
	const mostRuns = 12
	runOf = map[*Result]*Result{}
	for i, r := range all {
		var above []*Result
		for f := r.Above; r.Aggregate != "" && f != nil && len(above) < mostRuns; f = f.Above {
			if at, found := slices.BinarySearchFunc(all, f.Start, func(o *Result, start int) int { return o.Start - start }); found {
				above = append(above, all[at])
			}
		}
		before := slices.Clone(all[max(0, i-mostRuns):i])
		slices.Reverse(before)
		for _, runs := range [][]*Result{before, above, all[i+1 : min(len(all), i+mostRuns)]} {
			if !r.Summary && r.sumsUp(runs) {
				r.Summary, runOf[r] = true, runs[0]
			}
		}
		if !r.Summary {
			rest = append(rest, r)
		}
	}
	return rest, runOf
}

// sumsUp reports whether a result is called a mean or a median, and is that of the first few of some others.
func (r *Result) sumsUp(others []*Result) bool {
	var values []float64
	sum := 0.0
	for _, run := range others {
		if r.Aggregate == "" || run.Aggregate != "" || run.Measure.Kind != r.Measure.Kind {
			break
		}
		values, sum = append(values, run.Value), sum+run.Value
		if gap := min(math.Abs(sum/float64(len(values))-r.Value), math.Abs(median.Of(values)-r.Value)); len(values) > 1 && gap <= max(r.Step, run.Step) {
			return true
		}
	}
	return false
}

// join puts a summary on the side of its runs.
func (r *Result) join(run *Result) {
	r.Setup, r.Variant = run.Setup, run.Variant
	r.Origins["variant"] = run.Origins["variant"]
}
