package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/hearsay/hearsay/replay"
)

// A Request is a plan, and how a worker is to fit it to its machine.
type Request struct {
	Plan      *replay.Plan     `json:"plan"`
	Overrides replay.Overrides `json:"overrides"`
	Calibrate bool             `json:"calibrate"`
	Needs     Means            `json:"needs"`
}

// State is where a job stands.
type State string

// The states.
const (
	Waiting   State = "waiting"
	Running   State = "running"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// A Job is a request on the queue.
type Job struct {
	ID      int64     `json:"job_id"`
	State   State     `json:"state"`
	Queued  time.Time `json:"queued_at"`
	ClaimID *string   `json:"claim_id"`
	Subject *string   `json:"subject"`
	Needs   Means     `json:"needs"`
	Worker  *string   `json:"worker"`
	Deaths  int       `json:"workers_lost"`
	// Note is why it waits, the step that it is at, its outcome, or why it failed.
	Note     *string `json:"note"`
	ReplayID *string `json:"replay_id"`
	Log      *string `json:"log"`
}

// Ended reports whether nothing more will happen to the job.
func (j Job) Ended() bool { return j.State != Waiting && j.State != Running }

// A ticket is a job's place in River.
type ticket struct {
	Job int64 `json:"job"`
}

func (ticket) Kind() string { return "replay" }

// Add queues all of the requests or none, and returns their jobs' ids.
func (q *Queue) Add(ctx context.Context, requests []Request) ([]int64, error) {
	ids := make([]int64, len(requests))
	return ids, pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error {
		for i, r := range requests {
			text, err := json.Marshal(r)
			if err != nil {
				return err
			}
			if err := tx.QueryRow(ctx, statement("add job"), storable(r.Plan.ClaimID), storable(r.Plan.Subject), r.Needs, string(text)).Scan(&ids[i]); err != nil {
				return err
			}
			if err := q.issueTicket(ctx, tx, ids[i], r.Needs, later); err != nil {
				return err
			}
		}
		return nil
	})
}

// River's priorities. A job whose worker died goes to the front of those with its needs; one that is handed back, to the end.
const first, later = 1, 2

func (q *Queue) issueTicket(ctx context.Context, tx pgx.Tx, job int64, needs Means, priority int) error {
	inserted, err := q.client.InsertTx(ctx, tx, ticket{job}, &river.InsertOpts{Queue: needs.riverQueue(), Priority: priority})
	if err == nil {
		_, err = tx.Exec(ctx, statement("link job"), job, inserted.Job.ID)
	}
	return err
}

// ErrNoJob says that an id is not on the queue.
var ErrNoJob = errors.New("no such job; 'hearsay jobs' lists them")

// Jobs lists some jobs with their logs or, given no ids, all of them without.
func (q *Queue) Jobs(ctx context.Context, ids ...int64) ([]Job, error) {
	offers, err := q.offers(ctx, nil)
	if err != nil {
		return nil, cause(err)
	}
	rows, _ := q.pool.Query(ctx, statement("jobs"), ids) // the error shows below
	jobs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
	if err != nil {
		return nil, cause(err)
	}
	for i, j := range jobs {
		if jobs[i].Queued = j.Queued.UTC(); j.State == Waiting {
			jobs[i].Note = nil
			if why := j.Needs.unserved(offers); why != "" {
				jobs[i].Note = &why
			}
		}
	}
	for _, id := range ids {
		if !slices.ContainsFunc(jobs, func(j Job) bool { return j.ID == id }) {
			return nil, fmt.Errorf("job %d: %w", id, ErrNoJob)
		}
	}
	return jobs, nil
}

// offers returns what the live workers offer, but for some.
func (q *Queue) offers(ctx context.Context, except []string) ([]Means, error) {
	rows, _ := q.pool.Query(ctx, statement("offers"), append([]string{}, except...)) // the error shows below
	return pgx.CollectRows(rows, pgx.RowTo[Means])
}

// Report returns the replay of a job that has a ReplayID. That of a failed job has the rounds before the failure.
func (q *Queue) Report(ctx context.Context, job int64) (*replay.Report, error) {
	var text []byte
	if err := q.pool.QueryRow(ctx, statement("report"), job).Scan(&text); err != nil {
		return nil, cause(err)
	}
	r := &replay.Report{}
	if err := json.Unmarshal(text, r); err != nil || r.Plan == nil || r.Summary == "" || len(r.Cells) == 0 || len(r.Cells) != len(r.Plan.Cells) {
		return nil, fmt.Errorf("job %d has a report that this version of hearsay cannot read", job)
	}
	r.Local = false // anyone who can write to the queue could have said so
	return r, nil
}

// Cancel ends a job that has not ended. Its worker stops at its next heartbeat.
func (q *Queue) Cancel(ctx context.Context, job int64) error {
	err := pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error {
		var riverID int64
		if err := tx.QueryRow(ctx, statement("cancel"), job).Scan(&riverID); err != nil {
			return err
		}
		_, err := q.client.JobCancelTx(ctx, tx, riverID)
		return err
	})
	if !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	jobs, err := q.Jobs(ctx, job)
	if err != nil {
		return err
	}
	return fmt.Errorf("job %d has ended already: it is %s", job, jobs[0].State)
}
