package queue

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/hearsay/hearsay/replay"
)

// A Worker runs a queue's jobs, one at a time.
type Worker struct {
	Name   string
	Offers Means
	// Lease is how long after its last heartbeat its job goes to another worker.
	Lease time.Duration
	// Drain makes it stop once no job that it can serve is left.
	Drain bool
	// Run carries a request out, and tells of each step.
	Run func(ctx context.Context, r Request, step func(string)) (*replay.Report, error)
	// Say is given the lines of the worker's log.
	Say func(string)
}

// NotHere is the error of a Run that cannot find a job's builds. Another machine may have them.
type NotHere struct{ Err error }

func (e NotHere) Error() string { return e.Err.Error() }

// A shift is a worker's time on a queue.
type shift struct {
	Worker
	*Queue
	id       string
	current  atomic.Pointer[turn]
	passed   map[Means]bool // the needs that it has said it cannot meet
	cutOff   atomic.Bool
	declined atomic.Bool // it has just handed a job on
	// inTouch is since when every heartbeat has got through, and lastBeat when the latest did.
	inTouch, lastBeat time.Time
}

const (
	lookEvery  = time.Second
	mostDeaths = 3 // a plan may be what kills its workers
)

// Work serves jobs until the context ends. It outlasts any outage of the queue.
func (q *Queue) Work(ctx context.Context, w Worker) error {
	s := &shift{Worker: w, Queue: q, id: rand.Text(), passed: map[Means]bool{}}
	if err := s.heartbeat(ctx); err != nil {
		return cause(err)
	}
	s.say("%s serves %s with %s", w.Name, q.Name, w.Offers)
	// The heartbeat goes on while an interrupted job is cleared away.
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	var heart sync.WaitGroup
	heart.Go(func() {
		for pause(beating, min(w.Lease/5, 3*time.Second)) {
			if err := s.heartbeat(beating); beating.Err() == nil {
				s.noteReach(err)
			}
		}
	})
	for ctx.Err() == nil {
		needs, open, err := s.next(ctx)
		if err == nil && needs != nil {
			err = s.fetch(ctx, *needs)
		}
		if err == nil && !open && w.Drain {
			break
		}
		if err != nil && ctx.Err() == nil {
			s.noteReach(err)
		}
		if s.declined.Swap(false) {
			pause(ctx, 3*lookEvery) // so that another worker sees the job first
		} else if err != nil || needs == nil {
			pause(ctx, lookEvery)
		}
	}
	stop()
	heart.Wait()
	leaving, cancel := lastWords(ctx)
	defer cancel()
	_, _ = q.pool.Exec(leaving, statement("leave"), s.id) // otherwise its lease runs out
	return nil
}

// lastWords returns a context for what must still be tried after an interrupt.
func lastWords(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
}

func (s *shift) say(format string, args ...any) { s.Say(fmt.Sprintf(format, args...)) }

// noteReach says when the queue goes away, and when it is back.
func (s *shift) noteReach(err error) {
	switch was := s.cutOff.Swap(err != nil); {
	case err != nil && !was:
		s.say("cannot reach the queue, and will keep trying: %v", cause(err))
	case err == nil && was:
		s.say("the queue is back")
	}
}

func (s *shift) heartbeat(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, max(s.Lease/3, 5*time.Second))
	defer cancel()
	if t := s.current.Load(); t != nil {
		if err := t.renew(ctx); err != nil {
			return err
		}
	}
	if _, err := s.pool.Exec(ctx, statement("announce"), s.id, storable(s.Worker.Name), s.Offers, s.Lease); err != nil {
		return err
	}
	// After an outage every lease looks run out, so the other workers first get time to come back.
	if time.Since(s.lastBeat) > s.Lease/2 {
		s.inTouch = time.Now()
	}
	if s.lastBeat = time.Now(); time.Since(s.inTouch) < s.Lease/2 {
		return nil
	}
	return s.rescue(ctx)
}

// rescue puts the jobs of dead workers back on the queue.
func (s *shift) rescue(ctx context.Context) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, statement("abandoned"), s.Lease) // the error shows below
		abandoned, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
			Job, RiverID int64
			Needs        Means
			Deaths       int
		}])
		if err != nil {
			return err
		}
		for _, a := range abandoned {
			if _, err = tx.Exec(ctx, statement("discard"), a.RiverID); err != nil {
				return err
			}
			if a.Deaths < mostDeaths {
				err = s.issueTicket(ctx, tx, a.Job, a.Needs, first)
			} else {
				_, err = tx.Exec(ctx, statement("end"), a.Job, a.RiverID, Failed, fmt.Sprintf("its worker died %d times", a.Deaths), "", "", nil)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// next returns the needs of the oldest waiting job that this worker can serve, and whether any such job has not ended.
func (s *shift) next(ctx context.Context) (oldest *Means, open bool, err error) {
	var needs Means
	var job int64
	var waiting bool
	rows, _ := s.pool.Query(ctx, statement("open needs")) // the error shows below
	_, err = pgx.ForEachRow(rows, []any{&needs, &job, &waiting}, func() error {
		switch lacks := needs.beyond(s.Offers); {
		case lacks == nil:
			if open = true; waiting && oldest == nil {
				oldest = new(needs)
			}
		case waiting && !s.passed[needs]:
			s.passed[needs] = true
			s.say("leaving job %d to another worker: it needs %s", job, strings.Join(lacks, ", "))
		}
		return nil
	})
	return oldest, open, err
}

// fetch has River work a job with these needs, unless another worker is quicker. River limits
// jobs by queue and not by machine, so a client lives for one job and listens to one queue.
func (s *shift) fetch(ctx context.Context, needs Means) error {
	waiting, begun := context.WithCancel(ctx)
	defer begun()
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[ticket]) error {
		begun()
		return s.work(ctx, job)
	}))
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		ID: s.id, Schema: schema, Logger: quiet, Workers: workers, Queues: map[string]river.QueueConfig{needs.riverQueue(): {MaxWorkers: 1}},
		JobTimeout: -1, PollOnly: true, LeaderElectionDisabled: true, // the leader's only task here would be to rescue by timeout
	})
	if err != nil {
		return err
	}
	// River would abandon the job if this context ended, and the job has its own.
	steady := context.WithoutCancel(ctx)
	if err := client.Start(steady); err != nil {
		return err
	}
	pause(waiting, 2*lookEvery)
	return client.Stop(steady)
}
