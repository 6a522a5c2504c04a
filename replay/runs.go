package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A trial is one cell on one side, in one database.
type trial struct {
	*server
	db   postgres.Address
	work *Workload
	cell Cell
}

// A driver runs one tool's workloads.
type driver interface {
	// load fills an empty database with the tool's own tables.
	load(ctx context.Context, t trial) error
	// run measures for some seconds. A run that was aborted is an error, not a figure.
	run(ctx context.Context, t trial, seconds int) (RunReport, error)
}

var drivers = map[string]driver{"pgbench": pgbench{}, "sysbench": sysbench{}, "sql": timedSQL{}}

// options returns the workload's options with the side's own over them.
func (t trial) options() map[string]string {
	all := map[string]string{}
	maps.Copy(all, t.work.Options)
	maps.Copy(all, t.Side.Options)
	return all
}

// on returns a workload as one side runs it.
func (w Workload) on(side *Side) *Workload {
	if side.Setup != "" {
		w.Setup = strings.TrimLeft(w.Setup+"\n;\n"+side.Setup, "\n;")
	}
	if len(side.Scripts) > 0 {
		w.Scripts = side.Scripts
	}
	return &w
}

// work returns a cell's workload with the SQL of both sides, to tell what it costs.
func (p *Plan) work(c Cell) *Workload {
	w := *p.workload(c.Workload)
	w.Setup, w.Scripts = w.Setup+p.Baseline.Setup+p.Candidate.Setup, slices.Concat(w.Scripts, p.Baseline.Scripts, p.Candidate.Scripts)
	return &w
}

// sql returns all of a workload that came from a mail.
func (w *Workload) sql() string {
	text := w.Setup
	for _, f := range w.Scripts {
		text += "\n" + f.Text
	}
	return text
}

// writes reports whether a workload may change its data.
func (w *Workload) writes() bool {
	return w.setsUpEachRun() || slices.ContainsFunc(w.Scripts, func(f File) bool { return script.Writes(f.Text) }) ||
		slices.ContainsFunc(w.Builtins, workload.Writes)
}

func (s *server) createDatabase(ctx context.Context, name, options string) error {
	err := s.admin.Exec(ctx, fmt.Sprintf("CREATE DATABASE %s OWNER %s %s", name, pgx.Identifier{s.bench.User}.Sanitize(), options))
	for _, setting := range sortedKeys(s.sessions) {
		if err == nil {
			err = s.admin.SetForDatabase(ctx, s.bench.User, name, setting, s.sessions[setting])
		}
	}
	return err
}

// load makes the database that a cell's runs start from.
func (s *server) load(ctx context.Context, c Cell) error {
	if s.loaded[c.dataset()] != "" {
		return nil
	}
	s.step("loading %s at scale %d on the %s", c.Workload, c.Scale, s.name)
	name := fmt.Sprintf("seed%d", len(s.loaded))
	if s.guest != nil {
		name = s.guest.Name + "_" + name
	}
	s.loaded[c.dataset()] = name
	if err := s.createDatabase(ctx, name, "TEMPLATE template0"); err != nil {
		return err
	}
	t := trial{s, s.bench.In(name), s.plan.workload(c.Workload).on(s.Side), c}
	if err := drivers[t.work.Tool].load(ctx, t); err != nil {
		return err
	}
	if err := t.setUp(ctx); err != nil || s.guest != nil {
		return err
	}
	return s.admin.Exec(ctx, "CHECKPOINT")
}

// trial returns a cell on this side, once it is loaded.
func (s *server) trial(c Cell) trial {
	return trial{s, s.bench.In(s.loaded[c.dataset()]), s.plan.workload(c.Workload).on(s.Side), c}
}

// run warms the side up, and measures it in one whole run.
func (t trial) run(ctx context.Context) (RunReport, error) {
	warmUp := t.plan.DurationSeconds / 5
	switch {
	case len(t.report.Runs) == 0:
		warmUp = max(1, warmUp)
	case t.work.writes(): // a copy starts cold on both sides alike; only the files that it is made from can be warmed
		warmUp = 0
	}
	if !t.work.writes() && t.guest == nil {
		if err := t.db.FillBuffers(ctx); err != nil {
			return RunReport{}, err
		}
	}
	if warmUp > 0 {
		if _, err := t.measure(ctx, warmUp); err != nil {
			return RunReport{}, err
		}
	}
	return t.measure(ctx, t.plan.DurationSeconds)
}

func (t trial) measure(ctx context.Context, seconds int) (report RunReport, err error) {
	if t.work.writes() {
		// Each run gets a fresh copy. Dropping it afterwards keeps this side idle while the other runs.
		template := "TEMPLATE " + t.db.Database
		t.db.Database += "_run"
		// A server that knows no strategies has only this one.
		if t.createDatabase(ctx, t.db.Database, template+" STRATEGY FILE_COPY") != nil {
			if err := t.createDatabase(ctx, t.db.Database, template); err != nil {
				return report, err
			}
		}
		defer func() {
			if err == nil {
				err = t.admin.Exec(ctx, "DROP DATABASE "+t.db.Database)
			}
		}()
	}
	before, err := t.count(ctx)
	if err != nil {
		return report, err
	}
	if report, err = drivers[t.work.Tool].run(ctx, t, seconds); err != nil {
		return report, err
	}
	err = before.finish(ctx, &report)
	return report, err
}

// counters are a server's totals at the start of a run.
type counters struct {
	postgres.Counters
	db   postgres.Address
	read time.Time
}

func (t trial) count(ctx context.Context) (counters, error) {
	c, err := t.db.Counters(ctx)
	return counters{c, t.db, time.Now().UTC()}, err
}

// finish adds to a run's report what the server has done since.
func (c counters) finish(ctx context.Context, r *RunReport) error {
	after, err := c.db.Counters(ctx)
	done := after.Since(c.Counters)
	r.Started, r.WALBytes, r.Checkpoints, r.Autovacuums = c.read, done.WALBytes, done.Checkpoints, done.Autovacuums
	return err
}

// scales reports whether a workload's data is made to a scale.
func (w *Workload) scales() bool { return len(w.Builtins) > 0 || script.NeedsPgbenchTables(w.sql()) }
