package bisect

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/hearsay/hearsay/replay"
)

// A Live lab measures real builds. Each comparison is a replay that is held between its rounds, so that two can take turns
// without loading their data anew.
type Live struct {
	Plan    *replay.Plan
	Options replay.Options

	held map[*Comparison]*heldReplay
}

type heldReplay struct {
	next func() (*replay.Report, bool)
	stop func()
	err  error // of one that has ended
}

// Round is as for a Lab.
func (l *Live) Round(ctx context.Context, c *Comparison) (Round, error) {
	for asked := time.Now(); ; {
		h, goesOn := l.held[c]
		if !goesOn {
			h = l.start(ctx, c)
		}
		report, ok := h.next()
		if !ok {
			// One that has only run out of time is started again: the search keeps the budget.
			if delete(l.held, c); h.err != nil {
				return Round{}, h.err
			}
			continue
		}
		older, newer := report.Runs[len(report.Runs)-2], report.Runs[len(report.Runs)-1]
		round := Round{Older: l.figure(older), Newer: l.figure(newer), Seconds: time.Since(asked).Seconds()}
		if !goesOn {
			measured := min(round.Seconds, max(time.Since(older.Started), time.Since(newer.Started)).Seconds())
			round.Seconds, round.Waited = measured, round.Seconds-measured
		}
		if round.Older <= 0 || round.Newer <= 0 {
			return Round{}, errors.New("a run ended with no transaction; give a longer --duration")
		}
		if c.Kind != split {
			c.Report = snapshot(report)
		}
		return round, nil
	}
}

func (l *Live) figure(r replay.RunReport) float64 {
	if l.Plan.Cells[0].Metric == "tps" {
		return r.TPS
	}
	return r.LatencyMS
}

// snapshot returns a copy of a running replay's report, without what its tools printed.
func snapshot(running *replay.Report) *replay.Report {
	r := *running
	r.Cells, r.Runs, r.Deviations = slices.Clone(r.Cells), slices.Clone(r.Runs), slices.Clone(r.Deviations)
	for i := range r.Runs {
		r.Runs[i].Output = ""
	}
	return &r
}

// errEnough ends a replay that is no longer needed.
var errEnough = errors.New("enough rounds")

func (l *Live) start(ctx context.Context, c *Comparison) *heldReplay {
	plan, options, h := *l.Plan, l.Options, &heldReplay{}
	plan.Baseline.Build, plan.Baseline.Variant = c.Older, fmt.Sprintf("%.10s", c.Older)
	plan.Candidate.Build, plan.Candidate.Variant = c.Newer, fmt.Sprintf("%.10s", c.Newer)
	plan.Subject, plan.Precision = plan.Candidate.Variant+" against "+plan.Baseline.Variant, 0
	if options.Rehearsed = c.Kind != ends; c.Report != nil {
		options.Resume = snapshot(c.Report)
	}
	h.next, h.stop = iter.Pull(func(yield func(*replay.Report) bool) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		ran := false
		options.Round = func(r *replay.Report) {
			if ran = true; !yield(r) {
				cancel(errEnough)
			}
		}
		switch _, err := replay.Run(ctx, &plan, options); {
		case errors.Is(context.Cause(ctx), errEnough):
		case err == nil && !ran:
			h.err = errors.New("the replay ended before its first round")
		default:
			h.err = err
		}
	})
	if l.held == nil {
		l.held = map[*Comparison]*heldReplay{}
	}
	l.held[c] = h
	return h
}

// Rest stops all servers, and removes their clusters.
func (l *Live) Rest() {
	for _, h := range l.held {
		h.stop()
	}
	clear(l.held)
}
