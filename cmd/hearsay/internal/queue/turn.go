package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/hearsay/hearsay/replay"
)

// A turn is one worker's try at one job.
type turn struct {
	*shift
	job, riverID int64
	stop         context.CancelCauseFunc

	mu    sync.Mutex
	steps []string
}

var errLost = errors.New("it was cancelled, or has gone to another worker")

// work runs a job and records how it ended. It never asks River to retry: a plan that failed would fail again.
func (s *shift) work(ctx context.Context, job *river.Job[ticket]) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t := &turn{shift: s, job: job.Args.Job, riverID: job.ID, stop: stop}
	var request string
	switch err := s.pool.QueryRow(ctx, statement("take"), t.job, t.riverID, storable(s.Worker.Name), s.Lease).Scan(&request); {
	case errors.Is(err, pgx.ErrNoRows):
		return river.JobCancel(errLost)
	case err != nil:
		return river.JobSnooze(0)
	}
	s.current.Store(t)
	defer s.current.Store(nil)
	t.step("taken by " + s.Worker.Name)
	report, err := t.run(running, request)
	switch {
	case err != nil && ctx.Err() != nil:
		t.step("handed back")
		return t.handBack(ctx, t.log())
	case errors.As(err, new(NotHere)) && t.othersMayServe(ctx):
		t.step("left to another worker: " + err.Error())
		t.declined.Store(true)
		return t.handBack(ctx, "")
	case !errors.Is(context.Cause(running), errLost):
		err = t.end(ctx, report, err)
	default:
		err = errLost
	}
	if err != nil {
		t.step("dropped: " + err.Error())
		return river.JobSnooze(0) // River ignores this for a job that was cancelled or discarded
	}
	return nil
}

func (t *turn) run(ctx context.Context, text string) (report *replay.Report, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a bug in hearsay: %v", p)
		}
	}()
	var r Request
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields() // what we do not know might change the result
	if err := decoder.Decode(&r); err != nil {
		return nil, fmt.Errorf("this worker cannot read the plan, which may be from a newer hearsay: %w", err)
	}
	return t.Run(ctx, r, t.step)
}

func (t *turn) step(text string) {
	t.say("job %d: %s", t.job, text)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.steps = append(t.steps, storable(text))
}

func (t *turn) log() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.steps, "\n") + "\n"
}

func (t *turn) lastStep() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.steps) == 0 {
		return ""
	}
	return t.steps[len(t.steps)-1]
}

// renew extends the lease, or stops the replay if the job is no longer ours.
func (t *turn) renew(ctx context.Context) error {
	tag, err := t.pool.Exec(ctx, statement("renew"), t.job, t.riverID, t.Lease, t.lastStep())
	if err == nil && tag.RowsAffected() == 0 {
		t.stop(errLost)
	}
	return err
}

// othersMayServe notes that this worker lacks the job's builds, and reports whether one that could serve it has yet to look.
func (t *turn) othersMayServe(ctx context.Context) bool {
	var declined []string
	var needs Means
	if t.pool.QueryRow(ctx, statement("decline"), t.job, t.riverID, t.id).Scan(&declined, &needs) != nil {
		return true // it cannot be told now
	}
	offers, err := t.offers(ctx, declined)
	return err != nil || needs.unserved(offers) == ""
}

func (t *turn) handBack(ctx context.Context, log string) error {
	t.current.Store(nil)
	ctx, cancel := lastWords(ctx)
	defer cancel()
	_, _ = t.pool.Exec(ctx, statement("hand back"), t.job, t.riverID, log) // otherwise the lease runs out
	return river.JobSnooze(0)
}

// end stores a report or a failure. If the queue is away it waits, since the report may have taken hours.
func (t *turn) end(ctx context.Context, report *replay.Report, failure error) error {
	var text []byte
	var note, replayID string
	if report != nil {
		var err error
		if text, err = json.Marshal(report); err != nil {
			report, failure = nil, err
		} else {
			replayID = report.ID
		}
	}
	state := Failed
	if report != nil && report.Finished {
		if failure != nil { // only the clearing up failed
			t.step(failure.Error())
		}
		state, note = Done, report.Summary
		t.step("done: " + note)
	} else {
		note, _, _ = strings.Cut(failure.Error(), "\n")
		t.step("failed: " + failure.Error())
	}
	log := t.log()
	for {
		try, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		tag, err := t.pool.Exec(try, statement("end"), t.job, t.riverID, state, storable(note), log, replayID, text)
		if cancel(); err == nil && tag.RowsAffected() == 0 {
			return errLost
		} else if err == nil || !pause(ctx, lookEvery) {
			return err
		}
		t.noteReach(err)
	}
}
