package sqlscan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func written(s Script) (out []string) {
	for _, c := range s {
		out = append(out, c.String())
	}
	return out
}

func TestParse(t *testing.T) {
	const routine = "CREATE OR REPLACE FUNCTION f(begin int) RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;"
	for _, c := range []struct {
		dialect Dialect
		text    string
		want    []string
	}{
		{Pgbench, `SELECT ';', E'\';', "a;""b" /* ; /* ; */ ; */;VACUUM`, []string{`SELECT ';', E'\';', "a;""b" ;`, "VACUUM"}},
		{Pgbench, `SELECT '\'; \x`, []string{`SELECT '\';`, `\x`}},
		{Pgbench, `SELECT some'\'; SELECT :e'\'; SELECT 1::e'\'';`, []string{`SELECT some'\';`, `SELECT :e'\';`, `SELECT 1::e'\'';`}},
		{Pgbench, "SELECT E'a' -- b\n '\\';';", []string{"SELECT E'a'\n'\\';';"}},
		{Pgbench, "SELECT E'a' /**/\n '\\';", []string{`SELECT E'a' '\';`}},
		{Pgbench, "DO $x$ $$; $y$ $x$; SELECT a$b$, $1;", []string{"DO $x$ $$; $y$ $x$;", "SELECT a$b$, $1;"}},
		{Pgbench, "SELECT 1 -- a\r\\shell id", []string{"SELECT 1", `\shell id`}},
		{Pgbench, "SELECT 1 \\; SELECT 2 AS n \\gset p_\n;", []string{`SELECT 1 \; SELECT 2 AS n`, `\gset p_`, ";"}},
		{Pgbench, "\\\v\\\r\n set n\\\n 1 +\t2\r\nSELECT :n", []string{`\set n 1 + 2`, "SELECT :n"}},
		{Pgbench, "\\set n '\n\\shell id '", []string{`\set n '`, `\shell id '`}},
		{Pgbench, "CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b);END;", []string{"CREATE RULE r AS ON INSERT TO t DO (NOTIFY a; NOTIFY b);", "END;"}},
		{Pgbench, "BEGIN;" + routine + "END;", []string{"BEGIN;", routine, "END;"}},
		{Pgbench, "\ufeff/*+ SeqScan(t) */ SELECT 1e-5, 0x1F;", []string{"/*+ SeqScan(t) */ SELECT 1e-5, 0x1F;"}},
		{Psql, `\x\timing on \\ SELECT 1;;`, []string{`\x`, `\timing on`, "SELECT 1;"}},
		{Psql, "SELECT\\echo 'a\\' \\b'  `c \\d`\n1 \\g\nSELECT 2", []string{"\\echo 'a\\' \\b' `c \\d`", "SELECT 1", `\g`, "SELECT 2"}},
		{Psql, "\\! a \\\\ 'b\n\\o | c \\d\nSELEC \\r\n", []string{`\! a \\ 'b`, `\o | c \d`, `\r`}},
		{Psql, "COPY t FROM stdin;\nit's\t\\N\n\\.\nVACUUM;", []string{"COPY t FROM stdin;\nit's\t\\N\n\\.", "VACUUM;"}},
		{Psql, "\\copy t from stdin\n\\N", []string{"\\copy t from stdin\n\\N\n\\."}},
	} {
		s, err := Parse(c.text, c.dialect)
		if got := written(s); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("Parse(%q) = %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

func TestPlacesAndForms(t *testing.T) {
	const statement = "SELECT 1 -- one\n  \\; SELECT a[1\\:n];"
	text := "-- first\n\\timing\n" + statement + " -- last"
	s, err := Parse(text, Psql)
	if err != nil || len(s) != 2 {
		t.Fatal(s, err)
	}
	if c := s[1]; c.Line != 3 || text[c.Start:c.End] != statement || c.Source() != statement {
		t.Errorf("got %+v", c)
	}
	if got := s[1].SQL(); got != "SELECT 1 ; SELECT a[1:n];" {
		t.Errorf("SQL() = %q", got)
	}
}

func TestUnreadable(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT 1;\nSELECT 'a\n":        "line 2: a quote is not closed",
		`SELECT E'a\'`:                  "line 1: a quote is not closed",
		"/* /* */":                      "line 1: a comment is not closed",
		"DO $a$ $A$":                    "line 1: a dollar quote is not closed",
		"\n\nSELECT '\x00'":             "line 3: it has a NUL byte",
		`SELECT 1e'\' \shell id '`:      "line 1: a number runs into a quote",
		`SELECT $1a$b$ \shell id $b$`:   "line 1: a number runs into a quote",
		"\\echo 'a\n'":                  "line 1: a quote in a meta-command is not closed",
		"COPY t FROM stdin; SELECT 1\n": "line 1: COPY FROM STDIN must end its line",
	} {
		if _, err := Parse(text, Psql); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Parse(%q): %v; want %s", text, err, want)
		}
	}
}

// checkRoundTrip holds that what is written back reads as the same commands.
func checkRoundTrip(t *testing.T, text string) {
	for _, d := range []Dialect{Pgbench, Psql} {
		first, err := Parse(text, d)
		for _, c := range first {
			if c.Start >= c.End || c.Line != 1+strings.Count(text[:c.Start], "\n") {
				t.Fatalf("dialect %d: in %q, %+v is out of place", d, text, c)
			}
		}
		if err != nil {
			continue
		}
		second, err := Parse(first.String(), d)
		if err != nil || !slices.Equal(written(first), written(second)) {
			t.Fatalf("dialect %d: %q is written as %q, which reads as %q, %v", d, text, written(first), written(second), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("\\set a\\\n 1\nSELECT E'\\''\n'b', $x$;$x$, :'a' /* /* */ */ \\; (;) \\gset\n\\\vshell id \\ \n")
	f.Add("CREATE FUNCTION f() BEGIN ATOMIC SELECT 1; END; \\echo `a` \\\\ COPY t FROM stdin;\n1\n\\.\n\\g |x")
	f.Fuzz(checkRoundTrip)
}

func TestRoundTrip(t *testing.T) {
	pieces := strings.Split("\\|\\|\n|\n| |\r|\v|;|:|'|'|\"|`|e|1|$|$$|--|/*|*/|/*+|(|)|g|r|set|.|!|copy t from stdin|create function |begin |end ", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkRoundTrip(t, text.String())
	}
}
