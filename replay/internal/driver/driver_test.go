package driver

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/server"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A bench is one cluster, on which each case loads a database of its own.
type bench struct {
	*server.Server
	programs Programs
	loaded   int
}

func newBench(t *testing.T, typed map[string]string) *bench {
	prefix := testenv.Postgres(t)
	box, err := sandbox.New()
	must(t, err)
	s := &server.Server{Spec: server.Spec{
		Name: "baseline", Box: box, Step: t.Logf, Deviate: t.Logf, Settings: server.Settings{Shared: typed, Typed: true},
	}}
	t.Cleanup(func() { must(t, errors.Join(s.Close(), box.Close())) })
	install, err := postgres.Inspect(t.Context(), box, prefix)
	must(t, err)
	s.Use(install)
	must(t, s.Create(t.Context()))
	_, err = s.Start(t.Context(), s)
	must(t, err)
	programs, err := Search{Box: box, Sides: []*postgres.Install{install}, Deviate: t.Logf}.Find(t.Context(), nil, []Work{{Tool: "pgbench"}})
	must(t, err)
	return &bench{Server: s, programs: programs}
}

func (b *bench) load(t *testing.T, tool, setup, text string) Trial {
	t.Helper()
	w := Work{Tool: tool, Clients: 1, Scale: 1, Seconds: 1}
	var err error
	w.Setup, err = sqlscan.Parse(setup, sqlscan.Psql)
	must(t, err)
	if workload.IsBuiltin(tool, text) {
		w.Builtins = []string{text}
	}
	b.loaded++
	trial := Trial{Server: b.Server, Work: w, DB: b.Database(fmt.Sprint("seed", b.loaded)), Programs: b.programs}
	if w.Builtins == nil {
		trial = with(t, trial, tool, text)
	}
	must(t, trial.Load(t.Context()))
	return trial
}

// with returns the trial with another script, on the same data.
func with(t *testing.T, trial Trial, tool, text string) Trial {
	commands, err := sqlscan.Parse(text, map[string]sqlscan.Dialect{"sql": sqlscan.Psql, "pgbench": sqlscan.Pgbench}[tool])
	must(t, err)
	trial.Tool, trial.Scripts = tool, []Script{{Commands: commands}}
	return trial
}

func ask(t *testing.T, trial Trial, query string) (answer string) {
	t.Helper()
	must(t, trial.DB.With(t.Context(), func(conn *pgx.Conn) error { return conn.QueryRow(t.Context(), query).Scan(&answer) }))
	return answer
}

func TestOnOneCluster(t *testing.T) {
	b := newBench(t, map[string]string{"fsync": "off", "work_mem": "8192", "timezone": "asia/tokyo", "search_path": "public, other"})
	for name, test := range map[string]func(*testing.T, *bench){
		"writes": testWrites, "settings": testSettings, "statistics": testStatistics, "warm": testWarm, "older": testOlderCatalog,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func testWrites(t *testing.T, b *bench) {
	data := b.load(t, "sql", `CREATE TABLE jobs AS SELECT i FROM generate_series(1, 2000) i;
		CREATE INDEX ON jobs (i);
		CREATE FUNCTION purge() RETURNS void LANGUAGE sql AS 'DELETE FROM jobs';
		PREPARE q(int) AS SELECT * FROM jobs WHERE i = $1;`, "SELECT 1")
	for _, c := range []struct {
		tool, text   string
		writes, once bool
		output       string // of a run
	}{
		{"sql", "SELECT purge();", true, true, `executions: 1\n`},
		{"sql", "BEGIN; DELETE FROM jobs;", true, true, `executions: 1\n(?s).*Delete on jobs`},
		{"sql", "SELECT 1 FROM jobs FOR UPDATE;", true, true, ""},
		{"sql", "VACUUM jobs;", true, true, ""},
		{"sql", "PREPARE r AS SELECT 1; EXECUTE r;", false, true, ""},
		{"sql", "-- how well does the index do?\nSELECT 'delete' FROM jobs WHERE i = 1;", false, false, ""},
		{"sql", "EXPLAIN (ANALYZE, TIMING OFF) EXECUTE q(1);", false, false, `executions: \d\d(?s).*\(i = \$1\)`},
		{"pgbench", "SELECT purge()", true, true, ""},
		{"pgbench", "SELECT i AS deleted FROM jobs WHERE i = 1 \\gset\nDO 'BEGIN END';", false, false, ""},
	} {
		trial := with(t, data, c.tool, c.text)
		var err error
		if trial.Way, err = trial.Probe(t.Context()); err != nil || trial.Way.Writes != c.writes || trial.Way.Once != c.once {
			t.Fatalf("%s %q: %+v, %v", c.tool, c.text, trial.Way, err)
		}
		if c.output == "" {
			continue
		}
		if result, err := trial.Run(t.Context(), false); err != nil || !regexp.MustCompile(c.output).MatchString(result.Output) {
			t.Errorf("%q: %v\n%s", c.text, err, result.Output)
		}
	}
	if rows := ask(t, data, "SELECT count(*)::text FROM jobs"); rows != "2000" {
		t.Errorf("the loaded table is left with %s rows", rows)
	}
}

// testOlderCatalog takes from the server what an old one lacks.
func testOlderCatalog(t *testing.T, b *bench) {
	rename := func(from, to string) {
		must(t, b.Admin.Exec(t.Context(), "ALTER FUNCTION pg_catalog."+from+" RENAME TO "+to))
	}
	rename("txid_current", "gone")
	defer rename("gone", "txid_current")
	data := b.load(t, "sql", "CREATE TABLE n AS SELECT 1 AS i;", "SELECT 1")
	seesWrite := func(sql string) bool {
		saw, err := b.SeesWrite(t.Context(), func() error { return data.DB.Exec(t.Context(), sql) })
		must(t, err)
		return saw
	}
	// This server also logs by itself, and when it first reads a page.
	if !slices.Contains([]bool{seesWrite("TABLE n"), seesWrite("TABLE n"), seesWrite("TABLE n")}, false) {
		t.Error("a read is taken for a write")
	}
	if !seesWrite("UPDATE n SET i = 2") {
		t.Error("a write is not seen")
	}
}

func testSettings(t *testing.T, b *bench) {
	const clash = "work_mem = 8MB, but the setup or the script sets that to 77MB"
	plain, setInSetup := b.load(t, "sql", "", "SELECT 1"), b.load(t, "sql", "SET work_mem = '77MB';", "SELECT 1")
	for _, c := range []struct {
		trial   Trial
		refusal string
	}{
		{setInSetup, clash},
		{with(t, plain, "sql", "BEGIN; SET LOCAL work_mem = '77MB'; SELECT 1; COMMIT;"), clash},
		{with(t, plain, "pgbench", "SELECT set_config('work_mem', '77MB', false)"), clash},
		{with(t, plain, "sql", "SET work_mem = '8MB'; SELECT 1 / (current_setting('timezone') || current_setting('search_path') = 'Asia/Tokyopublic, other')::int;"), ""},
	} {
		// A refusal ends a replay, so its copy is not cleared away.
		_, err := c.trial.Probe(t.Context())
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s %v: %v", c.trial.Tool, c.trial.Scripts[0].Commands, err)
		}
		must(t, b.Admin.Exec(t.Context(), "DROP DATABASE IF EXISTS "+c.trial.DB.Database+"_run"))
	}
}

func testStatistics(t *testing.T, b *bench) {
	const table = "CREATE TABLE o WITH (autovacuum_enabled = off) AS SELECT i FROM generate_series(1, 40000) i;"
	const sample = "SELECT coalesce(max(histogram_bounds::text), '') FROM pg_stats WHERE tablename = 'o'"
	for _, c := range []struct {
		setup, rows string // that the planner counts on
		redrawn     bool
	}{
		{table, "40000", true},
		{table + "ANALYZE o; CREATE INDEX ON o (i);", "40000", true},
		{table + "ANALYZE o; DELETE FROM o WHERE i > 5;", "40000", true},
		{table + "VACUUM o;", "40000", false},
	} {
		trial := b.load(t, "sql", c.setup, "SELECT 1")
		before := ask(t, trial, sample)
		must(t, trial.Redraw(t.Context()))
		after, rows := ask(t, trial, sample), ask(t, trial, "SELECT reltuples::text FROM pg_class WHERE relname = 'o'")
		if (after != before) != c.redrawn || rows != c.rows {
			t.Errorf("%s: %s rows, and the sample %.40s after %.40s", c.setup, rows, after, before)
		}
	}
}

func testWarm(t *testing.T, b *bench) {
	trial := b.load(t, "pgbench", "", "tpcb-like")
	var err error
	trial.Way, err = trial.Probe(t.Context())
	must(t, err)
	if trial.Way.FileCopy {
		t.Skip("this server cannot log a copy")
	}
	result, err := trial.Run(t.Context(), true)
	must(t, err)
	if each := *result.WALBytes / result.Transactions; each > 800 {
		t.Errorf("%d bytes of WAL for each transaction", each)
	}
}

func TestWarming(t *testing.T) {
	for _, c := range []struct {
		name   string
		images int64
		each   []int64 // bytes, of 100 transactions a second; the last is the first that is steady
	}{
		{"a logged copy", 0, []int64{450, 440}},
		{"a small table", 40 << 20, []int64{9000, 3000, 900, 500, 460}},
		{"a large table, which is level long before it is warm", 4 << 20, []int64{12000, 11900, 11800, 11700}},
		{"nothing written", 0, []int64{0, 0}},
	} {
		w := warming{mayBeImages: c.images}
		for i, each := range c.each {
			r := Result{Transactions: 100, Counters: postgres.Counters{WALBytes: new(100 * each)}}
			if steady := w.isSteadyWith(r); steady != (i == len(c.each)-1) {
				t.Errorf("%s: steady is %t in second %d", c.name, steady, i+1)
			}
		}
	}
}

func TestOldPgbenchCountsReconnecting(t *testing.T) {
	const output = `transaction type: <builtin: select only>
scaling factor: 1
query mode: simple
number of clients: 1
number of threads: 1
duration: 2 s
number of transactions actually processed: 800
latency average = 2.500 ms
tps = 400.000000 (including connections establishing)
tps = 2000.000000 (excluding connections establishing)
`
	for want, options := range map[float64]map[string]string{400: {"connect": ""}, 2000: nil} {
		got, err := Trial{Work: Work{Options: options}}.summarize(output, nil)
		if err != nil || got.TPS != want || got.LatencyMS != 1000/want {
			t.Errorf("with %v: %v tps, %v ms, %v", options, got.TPS, got.LatencyMS, err)
		}
	}
}
