package driver

import (
	"context"
	"time"
)

// ShortestSlice is the least that a side works for in one turn.
const ShortestSlice = 25 * time.Millisecond

// A slicer is a driver whose workloads can take turns.
type slicer interface {
	// sliceFor returns the shortest slice that is sound for a trial, or 0 if none is.
	sliceFor(ctx context.Context, t Trial) (time.Duration, error)
	begin(ctx context.Context, t Trial) (Runner, error)
}

// A Runner is one side's workload, which works only when it is told to.
type Runner interface {
	// Go works for about a time. It is a warm-up unless it counts.
	Go(ctx context.Context, length time.Duration, counts bool) error
	// End returns the figures of the slices that counted.
	End(ctx context.Context) (Result, error)
	Close()
}

// CanSlice reports whether a tool's workloads can take turns.
func CanSlice(tool string) bool {
	_, can := drivers[tool].(slicer)
	return can
}

// Slice returns a slice that is sound for the trial and fits in a run, or 0. It looks twice before it gives up, since
// one stall of the machine, or the pruning that the first reader of a page does, would cost every round its precision.
func (t Trial) Slice(ctx context.Context) (time.Duration, error) {
	for range 2 {
		slice, err := drivers[t.Tool].(slicer).sliceFor(ctx, t)
		if err != nil || 0 < slice && slice <= seconds(t.Seconds)/2 {
			return slice, err
		}
	}
	return 0, nil
}

// Begin sets the workload up, and leaves it idle. It lasts no longer than the context.
func (t Trial) Begin(ctx context.Context) (Runner, error) {
	before, err := t.count(ctx)
	if err != nil {
		return nil, err
	}
	r, err := drivers[t.Tool].(slicer).begin(ctx, t)
	if err != nil {
		return nil, err
	}
	return counted{r, before}, nil
}

// A counted is a runner whose result also tells what the server has done.
type counted struct {
	Runner
	before counters
}

func (c counted) End(ctx context.Context) (Result, error) {
	result, err := c.Runner.End(ctx)
	if err == nil {
		err = c.before.finish(ctx, &result)
	}
	return result, err
}
