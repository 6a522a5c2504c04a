package replay

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// A server is one side of a running replay.
type server struct {
	*session
	*Side
	name    string
	install *postgres.Install
	major   int
	build   Build

	cluster *postgres.Cluster
	admin   postgres.Address
	bench   postgres.Address  // an ordinary role
	loaded  map[string]string // a cell's dataset to the database that holds it
}

// A driver runs one tool's workloads.
type driver interface {
	// load fills an empty database.
	load(ctx context.Context, s *server, db postgres.Address, w *Workload, c Cell) error
	// run measures for some seconds. A run that was aborted is an error, not a figure.
	run(ctx context.Context, s *server, db postgres.Address, w *Workload, c Cell, seconds int) (RunReport, error)
}

var drivers = map[string]driver{"pgbench": pgbench{}}

// writes reports whether a workload may change its data.
func (w *Workload) writes() bool {
	return len(w.Scripts) > 0 || slices.ContainsFunc(w.Builtins, func(name string) bool { return name != "select-only" })
}

// settings returns the plan's settings as this side's version takes them.
func (s *server) settings() map[string]string {
	out := map[string]string{}
	given := s.plan.settingsOf(s.Side)
	for _, old := range sortedKeys(given) {
		name, value, note := settings.Translate(old, given[old], s.major)
		if note != "" {
			s.deviate("%s", note)
		}
		if name != "" && settings.UseOf(old, given[old]) != settings.Ignore {
			out[name] = value
		}
	}
	if out["wal_level"] == "minimal" {
		out["max_wal_senders"] = "0" // or the server refuses to start
	}
	const usual, spare = 100, 10
	connections, _ := strconv.Atoi(out["max_connections"]) // 0 if it is not given
	if need := slices.MaxFunc(s.plan.Cells, func(a, b Cell) int { return a.Clients - b.Clients }).Clients + spare; need > connections && (connections > 0 || need > usual) {
		out["max_connections"] = strconv.Itoa(need)
	}
	return out
}

func (s *server) start(ctx context.Context) (err error) {
	if s.cluster, err = postgres.NewCluster(ctx, s.box, s.install, s.name, s.settings()); err != nil {
		return err
	}
	if err := s.cluster.Start(ctx); err != nil {
		return err
	}
	s.admin, s.bench = s.cluster.Address, s.cluster.Address
	s.bench.User = "bench"
	if err := s.admin.Exec(ctx, "CREATE ROLE bench LOGIN"); err != nil {
		return err
	}
	s.build.Settings, err = s.admin.NonDefault(ctx)
	return err
}

func (s *server) restart(ctx context.Context) error { return s.cluster.Restart(ctx) }

func (s *server) close() error {
	if s.cluster == nil {
		return nil
	}
	return s.cluster.Close()
}

// blame says which side an error is from, and looks for a crash behind it.
func (s *server) blame(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if s.cluster != nil && s.bench.User != "" {
		if crash := s.cluster.Crashed(); crash != nil {
			err = crash
		}
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

// load makes the database that a cell's runs start from.
func (s *server) load(ctx context.Context, c Cell) error {
	if s.loaded[c.dataset()] != "" {
		return nil
	}
	s.step("loading %s at scale %d on the %s", c.Workload, c.Scale, s.name)
	name := fmt.Sprintf("seed%d", len(s.loaded))
	s.loaded[c.dataset()] = name
	if err := s.admin.Exec(ctx, fmt.Sprintf("CREATE DATABASE %s OWNER %s", name, s.bench.User)); err != nil {
		return err
	}
	w := s.plan.workload(c.Workload)
	if err := drivers[w.Tool].load(ctx, s, s.bench.In(name), w, c); err != nil {
		return err
	}
	return s.admin.In(name).Exec(ctx, "VACUUM ANALYZE", "CHECKPOINT")
}

// run measures one cell once. With warmUp, a short run that is thrown away comes first.
func (s *server) run(ctx context.Context, c Cell, warmUp bool) (report RunReport, err error) {
	w, database := s.plan.workload(c.Workload), s.loaded[c.dataset()]
	// A copy starts cold on both sides alike, so only the first one needs a warm-up, of the files that it is made from.
	if warmUp && (!w.writes() || len(s.report.Runs) == 0) {
		if _, err := s.runIn(ctx, database, w, c, max(1, s.plan.Duration/5)); err != nil {
			return report, err
		}
	}
	return s.runIn(ctx, database, w, c, s.plan.Duration)
}

func (s *server) runIn(ctx context.Context, database string, w *Workload, c Cell, seconds int) (report RunReport, err error) {
	if w.writes() {
		// Each run gets a fresh copy. Dropping it afterwards keeps this side idle while the other runs.
		create := fmt.Sprintf("CREATE DATABASE %[1]s_run TEMPLATE %[1]s OWNER %s", database, s.bench.User)
		if s.major >= 1500 {
			create += " STRATEGY FILE_COPY"
		}
		if err := s.admin.Exec(ctx, create); err != nil {
			return report, err
		}
		database += "_run"
		defer func() {
			if err == nil {
				err = s.admin.Exec(ctx, "DROP DATABASE "+database)
			}
		}()
	}
	before, err := s.admin.In(database).Counters(ctx, s.major)
	if err != nil {
		return report, err
	}
	started := time.Now().UTC()
	if report, err = drivers[w.Tool].run(ctx, s, s.bench.In(database), w, c, seconds); err != nil {
		return report, err
	}
	after, err := s.admin.In(database).Counters(ctx, s.major)
	done := after.Since(before)
	report.Started, report.WALBytes, report.Checkpoints, report.Autovacuums = started, done.WALBytes, done.Checkpoints, done.Autovacuums
	return report, err
}
