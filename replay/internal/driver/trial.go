package driver

import (
	"context"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/server"
)

// A Trial is some work on one server, in one database.
type Trial struct {
	*server.Server
	Work
	DB postgres.Address
	// Programs are what [Search.Find] has found.
	Programs Programs
	// Way is what [Trial.Probe] has found for both sides.
	Way Way
}

// Load makes the database that the runs start from.
func (t Trial) Load(ctx context.Context) error {
	if err := t.CreateDatabase(ctx, t.DB.Database, "TEMPLATE template0"); err != nil {
		return err
	}
	if err := drivers[t.Tool].load(ctx, t); err != nil {
		return err
	}
	if err := t.setUp(ctx); err != nil || !t.IsOurs() {
		return err
	}
	return t.Admin.Exec(ctx, "CHECKPOINT")
}

// Run warms the server up, and measures it in one whole run. The first of a replay also has the machine to warm.
func (t Trial) Run(ctx context.Context, first bool) (result Result, err error) {
	if t.NeedsCopy() {
		err = t.onCopy(ctx, func(t Trial) (err error) {
			result, err = t.measureAfter(ctx, t.Way.WarmUp)
			return err
		})
		return result, err
	}
	warmUp := t.Seconds / 5
	if first {
		warmUp = max(1, warmUp)
	}
	if t.IsOurs() {
		if err := t.DB.FillBuffers(ctx); err != nil {
			return result, err
		}
	}
	return t.measureAfter(ctx, warmUp)
}

// Rehearse runs the work once on the loaded database itself, which is then of no more use.
func (t Trial) Rehearse(ctx context.Context) error {
	t.Way.Once = true
	_, err := t.measure(ctx, 1)
	return err
}

// NeedsCopy reports whether a run leaves its database otherwise than it found it.
func (t Trial) NeedsCopy() bool { return t.Way.Writes || t.SetsUpEachRun() }

// onCopy does something on a fresh copy of the database. Dropping that afterwards keeps this side idle while the other runs.
func (t Trial) onCopy(ctx context.Context, do func(Trial) error) (err error) {
	if t.DB, err = t.Copy(ctx, t.DB, !t.Way.FileCopy); err != nil {
		return err
	}
	if err := do(t); err != nil {
		return err
	}
	return t.DropDatabase(ctx, t.DB)
}

func (t Trial) measureAfter(ctx context.Context, warmUp int) (Result, error) {
	if warmUp > 0 {
		if _, err := t.unthrottled().measure(ctx, warmUp); err != nil {
			return Result{}, err
		}
	}
	return t.measure(ctx, t.Seconds)
}

func (t Trial) measure(ctx context.Context, seconds int) (result Result, err error) {
	before, err := t.count(ctx)
	if err != nil {
		return result, err
	}
	if result, err = drivers[t.Tool].run(ctx, t, seconds); err != nil {
		return result, err
	}
	err = before.finish(ctx, &result)
	return result, err
}

// counters are a server's totals at the start of a run.
type counters struct {
	postgres.Counters
	db   postgres.Address
	read time.Time
}

func (t Trial) count(ctx context.Context) (counters, error) {
	c, err := t.DB.Counters(ctx)
	return counters{c, t.DB, time.Now().UTC()}, err
}

// finish adds to a run's report what the server has done since.
func (c counters) finish(ctx context.Context, r *Result) error {
	after, err := c.db.Counters(ctx)
	done := after.Since(c.Counters)
	r.Started, r.WALBytes, r.Checkpoints, r.Autovacuums = c.read, done.WALBytes, done.Checkpoints, done.Autovacuums
	return err
}
