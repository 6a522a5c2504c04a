package script

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

func TestDangers(t *testing.T) {
	for dialect, cases := range map[sqlscan.Dialect]map[string]int{
		sqlscan.Pgbench: {
			"SELECT 1;\n\\SHELL id":                       2,
			"SELECT 1 \\ setshell v id":                   1,
			"\\\\\n shell id":                             1,
			"\\sometime v":                                1,
			"\\set v `id`":                                1,
			"\\sleep 1 \\shell id":                        1,
			"SELECT '\n\\shell id\n';":                    1,
			"copy t /* ; */ from\nprogram 'id';":          1,
			"\\set v :a | 4\nSELECT 'shell', 'a' || 'b';": 0,
			"-- \\shell id\nSELECT '\\d+' AS v \\gset":    0,
			"\\IF :v > 1\n\\sleep 1 ms\n\\endif":          0,
		},
		sqlscan.Psql: {
			"\\! id":                       1,
			"\\timing\n\\x \\! id":         2,
			"\\echo a`id`":                 1,
			"\\set v '\\\\! id'\n:v":       1,
			"\\set v '\\134! id'\n:v":      1,
			"SELECT 1 \\g |id":             1,
			"SELECT 1 \\g file":            1,
			"SELECT 'a' \\gexec":           0,
			"SELECT 'a' AS v \\gset\n:v":   1,
			"\\set :name off":              1,
			"SELECT '\\d' \\gexec":         1,
			"\\set n 1\nSELECT :n, '\\d';": 2,
			"COPY (SELECT a FROM stdin) TO stdout;\n\\! id\n\\.": 1,
			"\\copy t from program 'a'":                          1,
			"\\i file":                                           1,
			"\\setenv PAGER id":                                  1,
			"\\timing on\n\\dt+ t\n\\set n 5\nSELECT 1 \\g":      0,
			"COPY t FROM stdin;\n\\N\tprogram\n\\.":              0,
		},
	} {
		for text, line := range cases {
			s, err := sqlscan.Parse(text, dialect)
			got := 0
			if found := Dangers(s, dialect); len(found) > 0 {
				got = found[0].Line
			}
			if got != line || err != nil {
				t.Errorf("Dangers(%q) is at line %d (%v), want %d", text, got, err, line)
			}
		}
	}
}

// allowed returns what is run of a pgbench script, and whether that needs no trust.
func allowed(text string) (string, bool) {
	s, err := sqlscan.Parse(text, sqlscan.Pgbench)
	return s.String(), err == nil && Dangers(s, sqlscan.Pgbench) == nil
}

// realTools starts a throw-away server. It returns the folder that its tools work in, and a way to give one a script.
func realTools(t *testing.T) (dir string, run func(tool, text string, args ...string) string) {
	prefix := testenv.Postgres(t)
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HEARSAY_SANDBOX", "off") // it is the reading of scripts that must hold here, and a thousand sandboxes take long
	box, err := sandbox.New()
	check(err)
	t.Cleanup(func() { check(box.Close()) })
	install, err := postgres.Inspect(t.Context(), box, prefix)
	check(err)
	cluster, err := postgres.NewCluster(t.Context(), box, install, "data", nil)
	check(err)
	t.Cleanup(func() { check(cluster.Close()) })
	check(cluster.Start(t.Context()))
	return box.Dir, func(tool, text string, args ...string) string {
		path, err := box.WriteFile("script-*.sql", text)
		check(err)
		cmd := install.Command(t.Context(), box, sandbox.Reach{}, tool, append([]string{"-n", "-f", path}, args...)...)
		cmd.Env = append(cmd.Env, cluster.Env()...)
		output, _ := sandbox.Run(t.Context(), cmd) // most of these scripts are wrong
		return output
	}
}

func TestRealTools(t *testing.T) {
	dir, run := realTools(t)

	t.Run("every byte before the word", func(t *testing.T) {
		runsProgram := func(text string) bool {
			run("pgbench", text, "-t", "1")
			return os.Remove(filepath.Join(dir, "mark")) == nil
		}
		for _, command := range []string{"shell touch mark\n", "setshell v touch mark\n"} {
			ran := 0
			for b := range 256 {
				text := `\` + string([]byte{byte(b)}) + command
				written, ok := allowed(text)
				switch raw := runsProgram(text); {
				case raw && (ok || written != `\`+command):
					t.Errorf("pgbench runs %q, which is read as %q; allowed: %t", text, written, ok)
				case raw:
					ran++
				case ok && runsProgram(written):
					t.Errorf("%q is allowed, and runs a program as %q", text, written)
				}
			}
			if ran < len(" \t\r\f\v") {
				t.Errorf("pgbench ran %q after only %d bytes", command, ran)
			}
		}
	})

	// pgbench names the first meta-command that it does not know, which shows where it takes SQL to end.
	t.Run("random scripts", func(t *testing.T) {
		unknown := regexp.MustCompile(`invalid command in command "(probe\d)"`)
		seen := func(text string) string {
			if m := unknown.FindStringSubmatch(run("pgbench", text, "-t", "0")); m != nil {
				return m[1]
			}
			return ""
		}
		pieces := strings.Split(`'|'|E'|'\'|"|$$|$a$|$|a|e|1|:|::|U&|--|/*|*/|/|-|(|;|\;|\:| `+"|\n|\n|\r|\f", "|")
		random, compared := rand.New(rand.NewPCG(3, 4)), map[string]int{}
		for n := 0; n < 300; {
			text := "SELECT "
			for _, probe := range []string{"\\probe1 ", "\\probe2 ", ""} {
				for range random.IntN(5) {
					text += pieces[random.IntN(len(pieces))]
				}
				text += probe
			}
			s, err := sqlscan.Parse(text, sqlscan.Pgbench)
			first := ""
			if i := slices.IndexFunc(s, sqlscan.Command.IsMeta); i >= 0 {
				first = s[i].Name
			}
			// Most scripts hide nothing, so only so many of each outcome are tried.
			if err != nil || first != "" && !strings.HasPrefix(first, "probe") || compared[first] == 100 {
				continue
			}
			compared[first]++
			n++
			if raw, back := seen(text), seen(s.String()); raw != first || back != first {
				t.Errorf("in %q we see %q and pgbench %q; written back, it sees %q", text, first, raw, back)
			}
		}
	})

	// Given as it stands, each of these makes psql take for a command what reads as a string or as rows.
	t.Run("psql sees only the commands that were checked", func(t *testing.T) {
		ran := func(text string) bool {
			run("psql", text, "-X", "-v", "ON_ERROR_STOP=1")
			return os.Remove(filepath.Join(dir, "mark")) == nil
		}
		files := 0
		write := func(content string) (string, error) {
			files++
			path := filepath.Join(dir, "part"+strconv.Itoa(files))
			return path, os.WriteFile(path, []byte(content), 0o644)
		}
		for _, text := range []string{
			"\\set q ''''\nSELECT :q;\nSELECT '\\! touch mark\n';",
			"SET standard_conforming_strings = off;\nSELECT 'a\\', ' \\! touch mark\n';",
			"\\if false\nCOPY t FROM stdin;\n\\endif\n\\! touch mark\n\\.\n",
		} {
			s, err := sqlscan.Parse(text, sqlscan.Psql)
			if err != nil || Dangers(s, sqlscan.Psql) != nil {
				t.Fatalf("%q is refused (%v), so it tests nothing", text, err)
			}
			written, err := ForPsql(s, write)
			if raw, ours := ran(text), ran(written); err != nil || ours || !raw {
				t.Errorf("%q runs a program: %t; written as %q: %t (%v)", text, raw, written, ours, err)
			}
		}
	})

	t.Run("psql", func(t *testing.T) {
		for _, text := range []string{
			`\echo a\echo probe`, `\echo 'a\'\echo probe'`, `\echo "a\"\echo probe`, `\echo a \\ SELECT '\echo probe';`,
			`\echo a \\ SELECT 1 \echo probe`, `\h nothing \echo probe`, "\\echo a \\\\ -- \\echo probe", "SELECT $a$\n\\echo probe\n$a$;",
			"CREATE TEMP TABLE t (a text);\nCOPY t FROM stdin;\n'\n\\echo probe\n\\.\n",
			"CREATE TEMP TABLE t (a text);\n\\copy t from stdin\n'\n\\.\n\\echo probe\n",
		} {
			s, err := sqlscan.Parse(text, sqlscan.Psql)
			ours := slices.ContainsFunc(s, func(c sqlscan.Command) bool { return c.String() == `\echo probe` })
			output := run("psql", text, "-X", "-o", "results")
			if theirs := slices.Contains(strings.Split(output, "\n"), "probe"); err != nil || ours != theirs {
				t.Errorf("in %q we see the command: %t (%v); psql prints %q", text, ours, err, output)
			}
		}
	})
}
