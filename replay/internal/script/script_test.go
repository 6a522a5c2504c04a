package script

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

func TestPort(t *testing.T) {
	for _, c := range [][2]string{
		{"\\setrandom a 1 :n gaussian 2.5\nSELECT :a\n", "\\set a random_gaussian(1, :n, 2.5)\nSELECT :a;\n"},
		{"\\setrandom a -5 5 uniform\nBEGIN\nUPDATE tellers SET x = :a\nWHERE y = 1\nEND\n", "\\set a random(-5, 5)\nBEGIN;\nUPDATE pgbench_tellers SET x = :a\nWHERE y = 1;\nEND;\n"},
		{"INSERT INTO t (a)\nSELECT 1\n", "INSERT INTO t (a)\nSELECT 1\n"},
		{"\\setrandom a 1 2\nINSERT INTO t\nSELECT :a\n", "\\set a random(1, 2)\nINSERT INTO t\nSELECT :a;\n"},
		{"INSERT INTO t\nSELECT 1;\n", "INSERT INTO t\nSELECT 1;\n"},
		{"CREATE TEMP TABLE history (a int);\nDROP TABLE history;\n", "CREATE TEMP TABLE history (a int);\nDROP TABLE history;\n"},
	} {
		if got, _ := Port(c[0], "", false); got != c[1] {
			t.Errorf("Port(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

func read(text string) []Statement {
	s, _ := sqlscan.Parse(text, sqlscan.Psql)
	return Read(s)
}

func TestLacking(t *testing.T) {
	for _, c := range []struct {
		setup, measured string
		want            Lacks
	}{
		{"CREATE TABLE IF NOT EXISTS a AS SELECT 1 x", `WITH c (y) AS (SELECT extract(year FROM d) FROM generate_series(1, 2) d (d))
			SELECT 'from me', x IS DISTINCT FROM y FROM a JOIN c ON true, pg_class, public.b FOR UPDATE NOWAIT; INSERT INTO e(x) VALUES (1)`,
			Lacks{Tables: []string{"b", "e"}}},
		{"DO $$ BEGIN FOR i IN 1..9 LOOP EXECUTE format('create table p%s (a int)', i); END LOOP; END $$", "SELECT * FROM p3, q3", Lacks{Tables: []string{"q3"}}},
		{"", "DO $x$ DECLARE n int; BEGIN SELECT count(*) INTO n FROM t; PERFORM spin(n); END $x$", Lacks{Tables: []string{"t"}, Functions: []string{"spin"}}},
		{"CREATE TABLE t (a numeric(9, 2), b varchar(9), PRIMARY KEY (a), CHECK (a > 0))", "CREATE INDEX ON t USING gin (b) WITH (fastupdate = off)", Lacks{Rows: []string{"t"}}},
		{"CREATE TABLE t (a int)", "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2, b = 3", Lacks{}},
		{"CREATE TABLE t (a int); COPY (SELECT 1) TO '/tmp/a'", "COPY t FROM '/tmp/a'; COPY t FROM '/tmp/b'", Lacks{Files: []string{"/tmp/b"}}},
		{"CREATE TABLE p (a int) PARTITION BY LIST (a); CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1); INSERT INTO p VALUES (1)", "TABLE p; SELECT * FROM p1", Lacks{}},
		{`\set n 5`, "SELECT (array[1])[1:n], :n, :m, $1, a <b OR b> a LIMIT <N>", Lacks{Values: []string{":m", "<N>"}}},
		{"", "SELECT sum(x) OVER (PARTITION BY x) FROM (VALUES (1)) v (x) ORDER BY x, lower(x::text)", Lacks{}},
		{"", "DO $$ DECLARE r record; BEGIN FOR r IN SELECT 1 LOOP RAISE NOTICE '%', r; IF (r IS NULL) THEN EXIT; END IF; END LOOP; END $$", Lacks{}},
	} {
		if got := Lacking(read(c.setup), read(c.measured)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("after %q, %q lacks %+v, want %+v", c.setup, c.measured, got, c.want)
		}
	}
}

// FuzzScript holds that porting keeps the lines and hides no danger.
func FuzzScript(f *testing.F) {
	f.Add("\\setrandom a 1 2\nSELECT $$;$$ FROM accounts; \\shell id\n")
	f.Fuzz(func(t *testing.T, text string) {
		ported, _ := Port(text, "", true)
		written, allowed := allowed(ported)
		if strings.Count(ported, "\n") != strings.Count(text, "\n") || allowed && strings.Contains(written, `\shell`) {
			t.Fatalf("Port gives %q", ported)
		}
		Lacking(read(text), read(text))
	})
}
