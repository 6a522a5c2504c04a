package replay

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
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

// round measures both sides once, on servers that have just started and with statistics of a new sample: one start or
// one sample can be luckier than another for as long as it lasts, so only such rounds are independent.
// A round that is cut short leaves nothing.
func (s *session) round(ctx context.Context, i int, c Cell, p *pace) error {
	err := s.onBoth(ctx, func(h *host, ctx context.Context) error {
		if p.used {
			if err := s.trial(h, c).Redraw(ctx); err != nil {
				return err
			}
		}
		return h.Restart(ctx)
	})
	if p.used = true; err != nil {
		return err
	}
	before, err := s.rowsWritten(ctx, c, p)
	if err != nil {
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
	switch after, err := s.rowsWritten(ctx, c, p); {
	case err != nil:
		return err
	case after != before:
		return s.retakeAsWriting(ctx, i, c, p)
	}
	for n := range runs {
		runs[n].Cell, runs[n].Round, runs[n].Side = i+1, s.report.Cells[i].Rounds+1, sideNames[n]
	}
	if err := s.noteCheckpoints(ctx, c, p, runs); err != nil {
		return err
	}
	s.report.Runs = append(s.report.Runs, runs[:]...)
	s.report.assess()
	if s.Round != nil {
		s.Round(s.report)
	}
	return nil
}

// rowsWritten returns a running total for scripts that are taken to read: a probe is short, and a write may be rare.
func (s *session) rowsWritten(ctx context.Context, c Cell, p *pace) (rows [2]int64, err error) {
	for n, h := range s.sides {
		if t := s.trial(h, c); !p.way.Writes && len(t.Scripts) > 0 {
			if rows[n], err = h.RowsWritten(ctx, t.DB); err != nil {
				return rows, h.Blame(ctx, err)
			}
		}
	}
	return rows, nil
}

// retakeAsWriting takes the place of a round in which scripts wrote to the loaded data.
func (s *session) retakeAsWriting(ctx context.Context, i int, c Cell, p *pace) error {
	s.step("%s writes after all, so its data are loaded anew", c.Workload)
	p.slice, p.way.Writes, p.way.Once = 0, true, true
	if err := s.onBoth(ctx, func(h *host, ctx context.Context) error { return s.trial(h, c).Reload(ctx) }); err != nil {
		return err
	}
	if err := s.findWarmUp(ctx, c, p); err != nil {
		return err
	}
	return s.round(ctx, i, c, p)
}

const noCheckpoints = "cross no checkpoint, and so lack the full-page writes that follow one"

// variesFullPageWrites reports whether the sides differ in a setting that tells mostly after a checkpoint.
func (p *Plan) variesFullPageWrites() bool {
	return slices.ContainsFunc([]string{
		"full_page_writes", "wal_compression", "wal_log_hints", "data_checksums", "max_wal_size",
		"checkpoint_segments", "checkpoint_timeout", "checkpoint_completion_target", "checkpoint_flush_after",
	}, func(name string) bool { return p.Baseline.Settings[name] != p.Candidate.Settings[name] })
}

// missedCheckpoints reports whether a cell is about what follows a checkpoint, and its runs had none.
func (r *Report) missedCheckpoints(c Cell) bool {
	return (c.Metric == "wal" || r.Plan.variesFullPageWrites()) &&
		slices.ContainsFunc(r.Deviations, func(text string) bool { return strings.HasSuffix(text, noCheckpoints) })
}

// noteCheckpoints says so where a tool's warm runs lack the full-page writes that longer ones have.
func (s *session) noteCheckpoints(ctx context.Context, c Cell, p *pace, runs [2]RunReport) error {
	crossed := func(r RunReport) bool { return r.Checkpoints == nil || r.WALBytes == nil || *r.Checkpoints > 0 }
	if p.way.WarmUp == 0 || slices.ContainsFunc(runs[:], crossed) {
		return nil
	}
	if s.plan.Own || s.plan.variesFullPageWrites() {
		s.deviate("warm runs of this length " + noCheckpoints)
		return nil
	}
	walPerSecond := float64(*runs[0].WALBytes) / float64(s.plan.DurationSeconds)
	if c.Mail.Unit == "tps" { // the mail's machine may have been much faster
		walPerSecond = runs[0].value("wal") * c.Mail.Baseline
	}
	inMail, err := s.sides[0].Checkpoints(ctx, c.Mail.Duration, walPerSecond)
	if inMail && err == nil {
		s.deviate("the mail's runs of %.0f s were long enough for checkpoints; these "+noCheckpoints, c.Mail.Duration)
	}
	return err
}

// whole runs one side to its end, and then the other.
func (s *session) whole(ctx context.Context, c Cell, p *pace, order []int) (runs [2]RunReport, err error) {
	for _, n := range order {
		result, err := s.paced(s.sides[n], c, p).Run(ctx, len(s.report.Runs) == 0)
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

// A pace is how a cell is run, and how its sides take turns.
type pace struct {
	way   driver.Way
	used  bool          // a round has had the statistics that the data were loaded with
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
	return can && ours && !p.WholeRuns && !p.OwnPgbench && !w.forDriver().SetsUpEachRun() && (c.Metric == "tps" || c.Metric == "latency")
}

// findPace tries a cell on both sides, to see how it can be measured.
func (s *session) findPace(ctx context.Context, c Cell) (*pace, error) {
	p := &pace{}
	var ways [2]driver.Way
	err := s.apart(ctx, func(h *host, ctx context.Context) (err error) {
		ways[slices.Index(s.sides[:], h)], err = s.trial(h, c).Probe(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	if p.way = ways[0].Join(ways[1]); p.way.Writes {
		return p, s.findWarmUp(ctx, c, p)
	}
	if p.way.Once || !s.plan.mayBeSliced(c) {
		return p, nil
	}
	for _, side := range s.sides {
		slice, err := s.trial(side, c).Slice(ctx)
		if err != nil {
			return nil, side.Blame(ctx, err)
		}
		if slice == 0 {
			p.slice = 0
			break
		}
		p.slice = max(p.slice, slice)
	}
	return p, nil
}

// findWarmUp gives both sides of a writing tool the warm-up that the slower needs, so that their tables have aged alike.
func (s *session) findWarmUp(ctx context.Context, c Cell, p *pace) error {
	if s.plan.workload(c.Workload).Tool == "sql" {
		return nil
	}
	limit := s.plan.BudgetSeconds / 2 / (2 * fewestRounds * len(s.plan.Cells)) // warming may take half the budget
	s.step("finding how long %s takes to warm", c.Workload)
	var needed [2]int
	err := s.apart(ctx, func(h *host, ctx context.Context) (err error) {
		needed[slices.Index(s.sides[:], h)], err = s.paced(h, c, p).FindWarmUp(ctx, limit)
		return err
	})
	if min(needed[0], needed[1]) > 0 {
		p.way.WarmUp = max(needed[0], needed[1])
	}
	return err
}

func (s *session) paced(h *host, c Cell, p *pace) driver.Trial {
	t := s.trial(h, c)
	t.Way = p.way
	return t
}

// shareCore puts each side's one backend on the same core. Left alone, each stays on a core of its own, and the cores
// of a shared machine differ in speed for seconds at a time, which taking turns does not cancel.
func (s *session) shareCore(ctx context.Context, c Cell) {
	var pids []int
	for _, side := range s.sides {
		own, err := side.Processes(ctx, s.trial(side, c).DB.Database)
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
		WALBytes: r.WALBytes, Checkpoints: r.Checkpoints, Autovacuums: r.Autovacuums, CPUMS: r.CPUMS, Plan: r.Plan, Output: r.Output,
	}
}
