package replay

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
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
	if err := s.onBoth(ctx, (*server).restart); err != nil {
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
		if runs[n], err = s.sides[n].trial(c).run(ctx); err != nil {
			return runs, s.sides[n].blame(ctx, err)
		}
	}
	return runs, nil
}

// onBoth does on both sides at once what is not measured. Of two errors it returns the baseline's.
func (s *session) onBoth(ctx context.Context, do func(*server, context.Context) error) error {
	var group errgroup.Group
	var errs [2]error
	for _, n := range rand.Perm(2) {
		group.Go(func() error {
			errs[n] = do(s.sides[n], ctx)
			return errs[n]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	n := slices.IndexFunc(errs[:], func(err error) bool { return err != nil })
	return s.sides[n].blame(ctx, errs[n])
}
