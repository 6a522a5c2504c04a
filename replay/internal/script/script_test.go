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

func TestUnknownTables(t *testing.T) {
	text := `CREATE TABLE IF NOT EXISTS a (x int); WITH c AS (SELECT extract(year FROM d) FROM generate_series(1, 2) d)
		SELECT 'from me' FROM a JOIN c ON true JOIN pg_class ON true JOIN b ON true FOR UPDATE NOWAIT; INSERT INTO e(x) VALUES (1);`
	if got := UnknownTables(text); !slices.Equal(got, []string{"b", "e"}) {
		t.Errorf("got %v", got)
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
		UnknownTables(text)
	})
}
