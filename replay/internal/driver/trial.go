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
	// Installs are both sides'. The newer one's pgbench and psql serve both, unless OwnPgbench is set.
	Installs   []*postgres.Install
	OwnPgbench bool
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

// Run warms the server up, and measures it in one whole run.
func (t Trial) Run(ctx context.Context, first bool) (Result, error) {
	warmUp := t.Seconds / 5
	switch {
	case first:
		warmUp = max(1, warmUp)
	case t.Writes():
		warmUp = 0
	}
	if !t.Writes() && t.IsOurs() {
		if err := t.DB.FillBuffers(ctx); err != nil {
			return Result{}, err
		}
	}
	if warmUp > 0 {
		if _, err := t.Measure(ctx, warmUp); err != nil {
			return Result{}, err
		}
	}
	return t.Measure(ctx, t.Seconds)
}

// Measure is one run with no warm-up.
func (t Trial) Measure(ctx context.Context, seconds int) (result Result, err error) {
	if t.Writes() {
		template := "TEMPLATE " + t.DB.Database
		t.DB.Database += "_run"
		if t.CreateDatabase(ctx, t.DB.Database, template+" STRATEGY FILE_COPY") != nil {
			if err := t.CreateDatabase(ctx, t.DB.Database, template); err != nil {
				return result, err
			}
		}
		defer func() {
			if err == nil {
				err = t.Admin.Exec(ctx, "DROP DATABASE "+t.DB.Database)
			}
		}()
	}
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
