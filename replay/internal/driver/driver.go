// Package driver loads and measures one workload on one server, with pgbench, sysbench or a session that times SQL.
// It knows nothing of plans, sides or rounds.
package driver

import (
	"context"
	"time"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// Work is what to run. Its scripts have been read and checked.
type Work struct {
	Tool     string
	Builtins []string
	Options  map[string]string
	Setup    sqlscan.Script
	Scripts  []Script
	// PgbenchTables is set if the SQL uses the tables of pgbench -i without making them.
	PgbenchTables bool

	Clients, Threads, Scale int
	Seconds                 int // of one run
}

// A Script is what a tool runs again and again.
type Script struct {
	Commands sqlscan.Script
	Weight   int // among several
}

// A Result is what one run came to.
type Result struct {
	Started        time.Time
	TPS, LatencyMS float64
	Transactions   int64
	postgres.Counters
	CPUMS  *float64
	Plan   string // of timed SQL: its nodes
	Output string
}

// A driver runs one tool's workloads.
type driver interface {
	// load fills an empty database with the tool's own tables.
	load(ctx context.Context, t Trial) error
	// run measures for some seconds. A run that was aborted is an error, not a figure.
	run(ctx context.Context, t Trial, seconds int) (Result, error)
}

var drivers = map[string]driver{"pgbench": pgbench{}, "sysbench": sysbench{}, "sql": timedSQL{}}

// Knows reports whether a tool has a driver.
func Knows(tool string) bool { return drivers[tool] != nil }

// statements returns those of the scripts.
func (w Work) statements() (all []script.Statement) {
	for _, s := range w.Scripts {
		all = append(all, script.Read(s.Commands)...)
	}
	return all
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
