package script

import (
	"slices"
	"strings"
	"testing"
)

func TestPort(t *testing.T) {
	for _, c := range [][2]string{
		{"\\setrandom a 1 :n gaussian 2.5\nSELECT :a\n", "\\set a random_gaussian(1, :n, 2.5)\nSELECT :a;\n"},
		{"\\setrandom a -5 5 uniform\nBEGIN\nUPDATE tellers SET x = :a\nWHERE y = 1\nEND\n", "\\set a random(-5, 5)\nBEGIN;\nUPDATE pgbench_tellers SET x = :a\nWHERE y = 1;\nEND;\n"},
		{"INSERT INTO t\nSELECT 1;\n", "INSERT INTO t\nSELECT 1;\n"},
		{"CREATE TEMP TABLE history (a int);\nDROP TABLE history;\n", "CREATE TEMP TABLE history (a int);\nDROP TABLE history;\n"},
	} {
		if got, _ := Port(c[0], "", false); got != c[1] {
			t.Errorf("Port(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

func TestDangers(t *testing.T) {
	for text, line := range map[string]int{
		"SELECT 1;\n\\SHELL id":                       2,
		"SELECT 1 \\ setshell v id":                   1,
		"\\\\\n shell id":                             2,
		"\\! id":                                      1,
		"\\set v `id`":                                1,
		"copy t /* ; */ from\nprogram 'id';":          2,
		"\\set v :a | 4\nSELECT 'shell', 'a' || 'b';": 0,
	} {
		got := 0
		if found := Dangers(text); len(found) > 0 {
			got = found[0].Line
		}
		if got != line {
			t.Errorf("Dangers(%q) is at line %d, want %d", text, got, line)
		}
	}
}

func TestUnknownTables(t *testing.T) {
	text := `CREATE TABLE IF NOT EXISTS a (x int); WITH c AS (SELECT extract(year FROM d) FROM generate_series(1, 2) d)
		SELECT 'from me' FROM a JOIN c ON true JOIN pg_class ON true JOIN b ON true FOR UPDATE NOWAIT; INSERT INTO e(x) VALUES (1);`
	if got := UnknownTables(text); !slices.Equal(got, []string{"b", "e"}) {
		t.Errorf("got %v", got)
	}
}

func TestStatements(t *testing.T) {
	want := []string{"DO $x$ BEGIN; END $x$;", `SELECT ';', E'\';' /* ; */;`, "VACUUM"}
	if got := Statements(strings.Join(want, "\n")); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// FuzzScript holds that splitting loses no SQL, and that porting keeps the lines and hides no danger.
func FuzzScript(f *testing.F) {
	f.Add("\\setrandom a 1 2\nSELECT $$;$$ FROM accounts; \\shell id\n")
	squeeze := func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, ";", " ")), "") }
	f.Fuzz(func(t *testing.T, text string) {
		if joined := strings.Join(Statements(text), " "); squeeze(joined) != squeeze(text) {
			t.Fatalf("Statements gives %q", joined)
		}
		ported, _ := Port(text, "", true)
		if strings.Count(ported, "\n") != strings.Count(text, "\n") || strings.Contains(ported, `\shell`) && len(Dangers(ported)) == 0 {
			t.Fatalf("Port gives %q", ported)
		}
		UnknownTables(text)
	})
}
