package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
)

// await waits for jobs to end, then stores and writes their replays.
func (a *app) await(ctx context.Context, q *queue.Queue, ids []int64, o replayOptions) error {
	jobs, err := a.waitFor(ctx, q, ids)
	if err != nil {
		return err
	}
	reports, err := a.collectJobs(ctx, q, jobs)
	if o.many() || len(jobs) > 1 {
		err = cmp.Or(err, a.writeJobs(jobs, o.format))
	} else if jobs[0].State == queue.Done {
		if reports == nil { // someone has collected it first
			report, err := q.Report(ctx, ids[0])
			if err != nil {
				return err
			}
			reports = append(reports, report)
		}
		err = cmp.Or(err, a.writeReplay(reports[0], o.format))
	}
	for _, j := range jobs {
		switch j.State {
		case queue.Done:
			continue
		case queue.Failed:
			a.warn("job %d failed; its log:\n%s", j.ID, orEmpty(j.Log))
		default:
			a.warn("job %d was cancelled", j.ID)
		}
		err = cmp.Or(err, error(errReported))
	}
	return err
}

func (a *app) waitFor(ctx context.Context, q *queue.Queue, ids []int64) ([]queue.Job, error) {
	defer a.log.Status("")
	for shown := ""; ; {
		jobs, err := q.Jobs(ctx, ids...)
		open := slices.DeleteFunc(slices.Clone(jobs), queue.Job.Ended)
		status := "cannot reach the queue, and will keep trying"
		switch {
		case errors.Is(err, queue.ErrNoJob) || err == nil && len(open) == 0:
			return jobs, err
		case err == nil:
			j := open[max(0, slices.IndexFunc(open, func(j queue.Job) bool { return j.State == queue.Running }))]
			status = fmt.Sprintf("%d of %d ended; job %d: %s", len(jobs)-len(open), len(jobs), j.ID, cmp.Or(orEmpty(j.Note), string(j.State)))
		}
		if status != shown && ctx.Err() == nil {
			shown = status
			a.log.Status(status)
		}
		select {
		case <-ctx.Done():
			return nil, errors.New("no longer waiting; the jobs stay queued, and 'hearsay collect' fetches them")
		case <-time.After(time.Second):
		}
	}
}
