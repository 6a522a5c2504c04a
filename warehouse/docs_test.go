package warehouse

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the list of views in docs/views.md")

const (
	manual    = "../docs/views.md"
	viewsHead = "## The views\n"
)

var (
	documentedView   = regexp.MustCompile(`(?m)^-- (.+)\nCREATE OR REPLACE VIEW (\w+) AS SELECT.*\n((?: .*\n)+)`)
	documentedColumn = regexp.MustCompile(`(\w+),? -- (.+)`)
	example          = regexp.MustCompile("(?s)```sql\n(.*?)```")
)

// TestManual checks docs/views.md against a real warehouse, so that no view or column goes undocumented.
func TestManual(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := Open(t.Context(), filepath.Join(t.TempDir(), "w.duckdb"), Options{Write: true})
	check(err)
	defer func() { check(w.Close()) }()
	_, err = w.Ingest(t.Context(), []string{"../examples"}, IngestOptions{})
	check(err)
	ask := func(query string) (firsts []string, columns []Column) {
		columns, err := w.Query(t.Context(), query, func(_ []Column, values []any) error {
			firsts = append(firsts, fmt.Sprint(values[0]))
			return nil
		})
		check(err)
		return firsts, columns
	}

	page, err := os.ReadFile(manual)
	check(err)
	head, _, _ := strings.Cut(string(page), viewsHead)
	if !strings.Contains(head, fmt.Sprintf("format version, now %d.", Format())) {
		t.Errorf("the manual does not give format version %d", Format())
	}
	for _, query := range example.FindAllStringSubmatch(head, -1) {
		if rows, _ := ask(query[1]); len(rows) == 0 {
			t.Errorf("this finds nothing in the examples:\n%s", query[1])
		}
	}

	var want strings.Builder
	want.WriteString(head + viewsHead + "\n<!-- Made from warehouse/sql/views.sql by: go test ./warehouse -run Manual -update -->\n")
	undocumented, _ := ask("SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal")
	for _, view := range documentedView.FindAllStringSubmatch(sqlFile("sql/views.sql"), -1) {
		name, meanings := view[2], map[string]string{}
		undocumented = slices.DeleteFunc(undocumented, func(v string) bool { return v == name })
		for _, column := range documentedColumn.FindAllStringSubmatch(view[3], -1) {
			meanings[column[1]] = column[2]
		}
		fmt.Fprintf(&want, "\n### %s\n\n%s\n\n| Column | Type | Meaning |\n|---|---|---|\n", name, view[1])
		_, columns := ask("FROM " + name + " LIMIT 0")
		for _, c := range columns {
			if meanings[c.Name] == "" {
				t.Errorf("%s.%s has no comment in views.sql", name, c.Name)
			}
			fmt.Fprintf(&want, "| `%s` | %s | %s |\n", c.Name, c.Type, meanings[c.Name])
		}
	}
	if len(undocumented) > 0 {
		t.Errorf("views with no comment in views.sql: %v", undocumented)
	}
	if *update {
		check(os.WriteFile(manual, []byte(want.String()), 0o644))
	} else if string(page) != want.String() {
		t.Error("docs/views.md is stale; run: go test ./warehouse -run Manual -update")
	}
}
