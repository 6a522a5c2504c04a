package postgres

import (
	"errors"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

func TestUnoptimizedIsSaidOnlyWhereItIsKnown(t *testing.T) {
	autoconf := []string{"--prefix=/opt/pg"}
	for _, c := range []struct {
		Traits
		want bool
	}{
		{Traits{Configure: autoconf, CFlags: "-Wall -O2"}, false},
		{Traits{Configure: autoconf, CFlags: "-O2 -g -O0"}, true},
		{Traits{Configure: autoconf, CFlags: "-O0 -O3"}, false},
		{Traits{Configure: autoconf, CFlags: "-Wall -g"}, true},
		{Traits{CFlags: "-Wall"}, false}, // as from Meson
		{Traits{CFlags: "-Wall -Og"}, true},
		{Traits{}, false},
	} {
		if c.Unoptimized() != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestCPUCountsIOWorkers(t *testing.T) {
	prefix, ctx := testenv.Postgres(t), t.Context()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	box, err := sandbox.New()
	check(err)
	t.Cleanup(func() { check(box.Close()) })
	install, err := Inspect(ctx, box, prefix)
	if check(err); install.Major < 1800 || runtime.GOOS != "linux" {
		t.Skip("it needs Linux, and version 18 or later in HEARSAY_TEST_PREFIX")
	}
	c, err := NewCluster(ctx, box, install, "c", nil)
	check(err)
	t.Cleanup(func() { check(c.Close()) })
	check(c.Configure(ctx, map[string]string{"shared_buffers": "16MB", "io_method": "worker", "max_parallel_workers_per_gather": "0"}))
	check(c.With(ctx, func(conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, "CREATE UNLOGGED TABLE t AS SELECT repeat('x', 1000) FROM generate_series(1, 50000)")
		check(err)
		rows, _ := conn.Query(ctx, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'io worker' OR pid = pg_backend_pid() ORDER BY pid = pg_backend_pid()")
		pids, err := pgx.CollectRows(rows, pgx.RowTo[int])
		_, scanErr := conn.Exec(ctx, "SELECT count(*) FROM t")
		var workers time.Duration
		for _, pid := range pids[:len(pids)-1] {
			workers += scheduled(strconv.Itoa(c.Process(pid)))
		}
		backend := conn.PgConn().PID()
		own := scheduled(strconv.Itoa(c.Process(int(backend))))
		listed, _ := c.ioWorkers()
		if total, known := c.CPU(backend); !known || len(listed) != len(pids)-1 || workers == 0 || total < own+workers {
			t.Errorf("%v of CPU, with %v in the backend and %v in the workers %v; the server has %v", total, own, workers, listed, pids)
		}
		return errors.Join(err, scanErr)
	}))
}
