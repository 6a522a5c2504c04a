package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

const (
	manual    = "../../docs/views.md"
	viewsHead = "## The views\n"
)

var example = regexp.MustCompile("(?s)```sql\n(.*?)```")

// exampleHistory returns a repository with one commit, of the patch that the examples discuss.
func exampleHistory(t *testing.T) string {
	const message = `Split the buffer mapping lock further

I tested PostgreSQL 11.3 on a server with 48 cores, with pgbench -S -c 64 -T 300:

master:  540300 tps
patched: 659200 tps

That is 22% faster.

Discussion: https://postgr.es/m/partitions-v1@example.org`
	dir := t.TempDir()
	for _, args := range [][]string{{"init", "-q"}, {"commit", "-q", "--allow-empty", "-m", "Begin"}, {"commit", "-q", "--allow-empty", "-m", message}} {
		git := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Example Committer", "-c", "user.email=committer@example.org"}, args...)...)
		git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_COMMITTER_DATE=2019-06-03T10:00:00Z")
		must(t, git.Run())
	}
	return dir
}

// listViews names each view's columns, and leaves their meanings to "hearsay schema".
func listViews(views []warehouse.View) string {
	var list strings.Builder
	list.WriteString("\n<!-- Made from warehouse/sql/views.sql by: go test ./cmd/hearsay -run Manual -update -->\n\n")
	list.WriteString("`hearsay schema VIEW` gives each column's type and meaning.\n")
	for _, v := range views {
		var names []string
		for _, c := range v.Columns {
			names = append(names, "`"+c.Name+"`")
		}
		fmt.Fprintf(&list, "\n### %s\n\n%s\n\n%s\n", v.Name, v.Meaning, strings.Join(names, ", "))
	}
	return list.String()
}

// TestManual checks docs/views.md against a real warehouse, so that no view or column goes undocumented.
func TestManual(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := warehouse.Open(t.Context(), filepath.Join(t.TempDir(), "w.duckdb"), warehouse.Options{Write: true})
	check(err)
	defer func() { check(w.Close()) }()
	_, err = w.Ingest(t.Context(), []string{"../../examples"}, warehouse.IngestOptions{Commits: []string{exampleHistory(t)}})
	check(err)
	ask := func(query string) (firsts []string) {
		_, err := w.Query(t.Context(), query, func(_ []warehouse.Column, values []any) error {
			firsts = append(firsts, fmt.Sprint(values[0]))
			return nil
		})
		check(err)
		return firsts
	}

	page, err := os.ReadFile(manual)
	check(err)
	head, _, _ := strings.Cut(string(page), viewsHead)
	if !strings.Contains(head, fmt.Sprintf("format version, now %d.", warehouse.FormatVersion())) {
		t.Errorf("the manual does not give format version %d", warehouse.FormatVersion())
	}
	for _, query := range example.FindAllStringSubmatch(head, -1) {
		if rows := ask(query[1]); len(rows) == 0 {
			t.Errorf("this finds nothing in the examples:\n%s", query[1])
		}
	}

	views, err := warehouse.Views(t.Context())
	check(err)
	undocumented := ask("SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal")
	for _, v := range views {
		undocumented = slices.DeleteFunc(undocumented, func(name string) bool { return name == v.Name })
		for _, c := range v.Columns {
			if c.Meaning == "" {
				t.Errorf("%s.%s has no comment in views.sql", v.Name, c.Name)
			}
		}
	}
	want := head + viewsHead + listViews(views)
	if len(undocumented) > 0 {
		t.Errorf("views with no comment in views.sql: %v", undocumented)
	}
	if *update {
		check(os.WriteFile(manual, []byte(want), 0o644))
	} else if string(page) != want {
		t.Error("docs/views.md is stale; run: go test ./cmd/hearsay -run Manual -update")
	}
}

func TestTheManualAnswersWhatBecameOfClaimsAndUnderWhatConditions(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(manual)
	must(t, err)
	db := newDB(t)
	succeed(t, "ingest", "--db", db, examples, "--commits", exampleHistory(t))
	for lead, want := range map[string]struct{ columns, rows string }{
		"The largest claimed gains that were": {"(100 * claimed_speedup - 100)::INT, verdict", "25 overstated\n24 supported\n22 supported"},
		"And those that never were":           {"(100 * claimed_speedup - 100)::INT, verdict", "70 supported\n25 understated"},
		"Select-only throughput by version":   {"coalesce(pg_major::INT, 0), cores, runs, best_tps::INT", "11 48 2 659200\n0 2 2 36732\n0 32 12 675900"},
	} {
		_, below, found := strings.Cut(string(page), lead)
		if !found {
			t.Fatalf("the manual lacks %q", lead)
		}
		query := example.FindStringSubmatch(below)[1]
		if got := ask(t, db, fmt.Sprintf("SELECT concat_ws(' ', %s) FROM (%s)", want.columns, query)); got != want.rows {
			t.Errorf("%sgives\n%s\nwant\n%s", query, got, want.rows)
		}
	}
}

func TestTheManualsCorrectionFitsAMigratedWarehouse(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/corrections.md")
	must(t, err)
	file := filepath.Join(t.TempDir(), "fix.toml")
	must(t, os.WriteFile(file, regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(page)[1], 0o600))
	db := unpackWarehouse(t, filepath.Join("testdata", "released", "format-1.duckdb.gz"))
	for _, args := range [][]string{{"correct", "partitions-v1@example.org", "--file", file}, {"reparse"}} {
		succeed(t, append(args, "--db", db)...)
		contains(t, ask(t, db, "SELECT reason FROM claims WHERE corrected AND ground = 'corrected'"), "251400 to 262900")
	}
}
