package replay

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A machine's speed drifts over seconds, and two sides that take turns much faster than that meet the same machine.
// That is sound only if a side does nothing outside its turn, so a workload that writes is never sliced: its WAL,
// checkpoints and write-back would land in the other side's slice.

const shortestSlice = 25 * time.Millisecond

// A slicer is a driver whose workloads can take turns.
type slicer interface {
	// sliceFor returns the shortest slice that is sound for a trial, or 0 if none is.
	sliceFor(ctx context.Context, t trial) (time.Duration, error)
	// begin sets a workload up, and leaves it idle. It lasts no longer than the context.
	begin(ctx context.Context, t trial) (runner, error)
}

// A runner is one side's workload, which works only when it is told to.
type runner interface {
	// work goes on for about a time. It is a warm-up unless it counts.
	work(ctx context.Context, length time.Duration, counts bool) error
	// end returns the figures of the slices that counted.
	end(ctx context.Context) (RunReport, error)
	close()
}

// A pace is how a cell's sides take turns.
type pace struct {
	slice time.Duration // 0 for whole runs
	// slow is set once a transaction has outlasted a run. A warm-up would then double the round, and change nothing.
	slow bool
}

// mayBeSliced reports whether nothing in the plan rules slices out for a cell.
func (p *Plan) mayBeSliced(c Cell) bool {
	w := p.work(c)
	_, can := drivers[w.Tool].(slicer)
	for _, options := range []map[string]string{w.Options, p.Baseline.Options, p.Candidate.Options} {
		can = can && options["rate"] == "" && options["latency-limit"] == "" // these go by the clock, pauses and all
	}
	// Slices would show a difference between two servers that no restart can average out.
	ours := !postgres.IsURL(p.Baseline.Build) && !postgres.IsURL(p.Candidate.Build)
	return can && ours && !p.WholeRuns && !p.OwnPgbench && !w.writes() && (c.Metric == "tps" || c.Metric == "latency")
}

func (s *session) findPace(ctx context.Context, c Cell) (*pace, error) {
	p := &pace{}
	if !s.plan.mayBeSliced(c) {
		return p, nil
	}
	for _, side := range s.sides {
		slice, err := s.sliceOn(ctx, side.trial(c))
		if err != nil {
			return nil, side.blame(ctx, err)
		}
		if slice == 0 {
			return &pace{}, nil
		}
		p.slice = max(p.slice, slice)
	}
	return p, nil
}

// sliceOn returns a slice that is sound for a trial and fits in a run, or 0. It looks twice before it gives up, since
// one stall of the machine, or the pruning that the first reader of a page does, would cost every round its precision.
func (s *session) sliceOn(ctx context.Context, t trial) (time.Duration, error) {
	for range 2 {
		slice, err := drivers[t.work.Tool].(slicer).sliceFor(ctx, t)
		if err != nil || 0 < slice && slice <= seconds(s.plan.DurationSeconds)/2 {
			return slice, err
		}
	}
	return 0, nil
}

// shareCore puts each side's one backend on the same core. Left alone, each stays on a core of its own, and the cores
// of a shared machine differ in speed for seconds at a time, which taking turns does not cancel.
func (s *session) shareCore(ctx context.Context, c Cell) {
	var pids []int
	for _, side := range s.sides {
		own, err := side.admin.Backends(ctx, side.trial(c).db.Database)
		if err != nil || len(own) == 0 {
			return // as before 9.2; both sides are then left alone
		}
		pids = append(pids, own...)
	}
	sandbox.ShareCore(pids)
}

// sliced warms both sides up, and then lets them take turns until each has had a run's time.
func (s *session) sliced(ctx context.Context, c Cell, p *pace, order []int) (runs [2]RunReport, err error) {
	var runners [2]runner
	each := func(do func(n int) error) error {
		for _, n := range order {
			if err := do(n); err != nil {
				return s.sides[n].blame(ctx, err)
			}
		}
		return nil
	}
	defer func() {
		for _, r := range runners {
			if r != nil {
				r.close()
			}
		}
	}()
	if err := s.onBoth(ctx, func(side *server, ctx context.Context) error { return side.trial(c).db.FillBuffers(ctx) }); err != nil {
		return runs, err
	}
	length := seconds(s.plan.DurationSeconds)
	var before [2]counters
	err = each(func(n int) (err error) {
		t := s.sides[n].trial(c)
		if before[n], err = t.count(ctx); err != nil {
			return err
		}
		if runners[n], err = drivers[t.work.Tool].(slicer).begin(ctx, t); err != nil || p.slow {
			return err
		}
		return runners[n].work(ctx, length/5, false)
	})
	if err == nil && c.Clients <= 1 {
		s.shareCore(ctx, c)
	}
	turns := 0
	for started := time.Now(); err == nil && time.Since(started) < 2*length; turns++ {
		// Slices of one length would keep step with whatever is periodic, a steady transaction too.
		slice := p.slice*3/4 + rand.N(p.slice/2)
		err = each(func(n int) error { return runners[n].work(ctx, slice, true) })
	}
	if err != nil {
		return runs, err
	}
	p.slow = turns == 1
	err = each(func(n int) (err error) {
		if runs[n], err = runners[n].end(ctx); err != nil {
			return err
		}
		runs[n].Slices = turns
		return before[n].finish(ctx, &runs[n])
	})
	return runs, err
}
