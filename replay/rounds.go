package replay

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hearsay/hearsay/replay/internal/driver"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// measure runs rounds, one cell after another, until all are settled or the next would pass the deadline. It runs at least one.
func (s *session) measure(ctx context.Context, deadline time.Time) error {
	took, kept := make([]time.Duration, len(s.plan.Cells)), len(s.report.Runs)
	paces := make([]*pace, len(s.plan.Cells))
	for slices.ContainsFunc(s.report.Cells, func(c CellReport) bool { return !c.Settled }) {
		for i, c := range s.plan.Cells {
			if s.report.Cells[i].Settled {
				continue
			}
			const windDown = 500 * time.Millisecond
			asked := s.plan.Own && s.report.Cells[i].Rounds == 0 // the user has named every cell
			if len(s.report.Runs) > kept && !asked && time.Until(deadline) < max(took[i], 2*seconds(s.plan.DurationSeconds))+windDown {
				return nil
			}
			if paces[i] == nil {
				var err error
				if paces[i], err = s.findPace(ctx, c); err != nil {
					return err
				}
			}
			started := time.Now()
			if err := s.round(ctx, i, c, paces[i]); err != nil {
				return err
			}
			took[i] = time.Since(started)
		}
	}
	return nil
}

// round measures both sides once, on servers that have just started: one start can be luckier than another for as
// long as it lasts, so only rounds of different starts are independent. A round that is cut short leaves nothing.
func (s *session) round(ctx context.Context, i int, c Cell, p *pace) error {
	if err := s.onBoth(ctx, (*host).Restart); err != nil {
		return err
	}
	run := s.whole
	if p.slice > 0 {
		run = s.sliced
	}
	runs, err := run(ctx, c, p, rand.Perm(2))
	if err != nil {
		return err
	}
	for n := range runs {
		runs[n].Cell, runs[n].Round, runs[n].Side = i+1, s.report.Cells[i].Rounds+1, sideNames[n]
	}
	s.report.Runs = append(s.report.Runs, runs[:]...)
	s.report.assess()
	if s.Round != nil {
		s.Round(s.report)
	}
	return nil
}

// whole runs one side to its end, and then the other.
func (s *session) whole(ctx context.Context, c Cell, _ *pace, order []int) (runs [2]RunReport, err error) {
	for _, n := range order {
		result, err := s.trial(s.sides[n], c).Run(ctx, len(s.report.Runs) == 0)
		if err != nil {
			return runs, s.sides[n].Blame(ctx, err)
		}
		runs[n] = runReport(result)
	}
	return runs, nil
}

// A machine's speed drifts over seconds, and two sides that take turns much faster than that meet the same machine.
// That is sound only if a side does nothing outside its turn, so a workload that writes is never sliced: its WAL,
// checkpoints and write-back would land in the other side's slice.

// A pace is how a cell's sides take turns.
type pace struct {
	slice time.Duration // 0 for whole runs
	// slow is set once a transaction has outlasted a run. A warm-up would then double the round, and change nothing.
	slow bool
}

// mayBeSliced reports whether nothing in the plan rules slices out for a cell.
func (p *Plan) mayBeSliced(c Cell) bool {
	w := p.work(c)
	can := driver.CanSlice(w.Tool)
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
		slice, err := s.trial(side, c).Slice(ctx)
		if err != nil {
			return nil, side.Blame(ctx, err)
		}
		if slice == 0 {
			return &pace{}, nil
		}
		p.slice = max(p.slice, slice)
	}
	return p, nil
}

// shareCore puts each side's one backend on the same core. Left alone, each stays on a core of its own, and the cores
// of a shared machine differ in speed for seconds at a time, which taking turns does not cancel.
func (s *session) shareCore(ctx context.Context, c Cell) {
	var pids []int
	for _, side := range s.sides {
		own, err := side.Admin.Backends(ctx, s.trial(side, c).DB.Database)
		if err != nil || len(own) == 0 {
			return // as before 9.2; both sides are then left alone
		}
		pids = append(pids, own...)
	}
	sandbox.ShareCore(pids)
}

// sliced warms both sides up, and then lets them take turns until each has had a run's time.
func (s *session) sliced(ctx context.Context, c Cell, p *pace, order []int) (runs [2]RunReport, err error) {
	var runners [2]driver.Runner
	each := func(do func(n int) error) error {
		for _, n := range order {
			if err := do(n); err != nil {
				return s.sides[n].Blame(ctx, err)
			}
		}
		return nil
	}
	defer func() {
		for _, r := range runners {
			if r != nil {
				r.Close()
			}
		}
	}()
	if err := s.onBoth(ctx, func(side *host, ctx context.Context) error { return s.trial(side, c).DB.FillBuffers(ctx) }); err != nil {
		return runs, err
	}
	length := seconds(s.plan.DurationSeconds)
	err = each(func(n int) (err error) {
		if runners[n], err = s.trial(s.sides[n], c).Begin(ctx); err != nil || p.slow {
			return err
		}
		return runners[n].Go(ctx, length/5, false)
	})
	if err == nil && c.Clients <= 1 {
		s.shareCore(ctx, c)
	}
	turns := 0
	for started := time.Now(); err == nil && time.Since(started) < 2*length; turns++ {
		// Slices of one length would keep step with whatever is periodic, a steady transaction too.
		slice := p.slice*3/4 + rand.N(p.slice/2)
		err = each(func(n int) error { return runners[n].Go(ctx, slice, true) })
	}
	if err != nil {
		return runs, err
	}
	p.slow = turns == 1
	err = each(func(n int) error {
		result, err := runners[n].End(ctx)
		runs[n] = runReport(result)
		runs[n].Slices = turns
		return err
	})
	return runs, err
}

func runReport(r driver.Result) RunReport {
	return RunReport{
		Started: r.Started, TPS: r.TPS, LatencyMS: r.LatencyMS, Transactions: r.Transactions,
		WALBytes: r.WALBytes, Checkpoints: r.Checkpoints, Autovacuums: r.Autovacuums, CPUMS: r.CPUMS, Output: r.Output,
	}
}
