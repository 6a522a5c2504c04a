package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

// A heldView is what a view gave when its format was released.
type heldView struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    []string `json:"rows"`
}

func (v heldView) rowsIn(t *testing.T, db string) (rows []string) {
	reading(t, db, func(column func(string) []string) {
		rows = column(fmt.Sprintf(`SELECT json_array("%s")::VARCHAR FROM %s ORDER BY 1`, strings.Join(v.Columns, `", "`), v.Name))
	})
	return rows
}

func unpackWarehouse(t *testing.T, path string) string {
	packed, err := os.ReadFile(path)
	must(t, err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	content, err := io.ReadAll(r)
	must(t, err)
	db := newDB(t)
	must(t, os.WriteFile(db, content, 0o600))
	return db
}

// TestReleasedWarehousesOpenWhole wants a warehouse of each format in testdata/released: the examples and a replay.
// With -update it records the views of a new one. A record is never written twice.
func TestReleasedWarehousesOpenWhole(t *testing.T) {
	for format := 1; format <= warehouse.FormatVersion(); format++ {
		base := filepath.Join("testdata", "released", fmt.Sprint("format-", format))
		db := unpackWarehouse(t, base+".duckdb.gz")
		if _, err := os.Stat(base + ".json"); err != nil && *update {
			recordViews(t, db, base+".json")
		}
		record, err := os.ReadFile(base + ".json")
		must(t, err)
		var held []heldView
		must(t, json.Unmarshal(record, &held))
		same := func(when string, only ...string) {
			for _, v := range held {
				if got := v.rowsIn(t, db); (only == nil || slices.Contains(only, v.Name)) && !slices.Equal(got, v.Rows) {
					t.Errorf("format %d, %s: %s has\n%s\nwant\n%s", format, when, v.Name, strings.Join(got, "\n"), strings.Join(v.Rows, "\n"))
				}
			}
		}
		same("as opened")
		succeed(t, "ingest", "--db", db, examples)
		succeed(t, "reparse", "--db", db)
		same("after reparse", "replays", "replay_runs")

		// The replay's figures reach its report and the notebook.
		change := ask(t, db, "SELECT round(100 * ratio - 100, 1) FROM replays")
		for _, args := range [][]string{{"replays", ask(t, db, "SELECT replay_id FROM replays")}, {"notebook", "replays"}} {
			out, err := exec.Command("hearsay", append(args, "--db", db, "--format", "markdown")...).Output()
			must(t, err)
			contains(t, string(out), "Prepared mode is about 70% faster.", ": +"+change)
			if args[0] == "notebook" {
				contains(t, string(out), "| claimed | 71 |", "| replayed | "+change+" |")
			}
		}
	}
}

func recordViews(t *testing.T, db, path string) {
	views, err := warehouse.Views(t.Context())
	must(t, err)
	var held []heldView
	for _, view := range views {
		v := heldView{Name: view.Name}
		for _, c := range view.Columns {
			v.Columns = append(v.Columns, c.Name)
		}
		v.Rows = v.rowsIn(t, db)
		held = append(held, v)
	}
	record, err := json.MarshalIndent(held, "", " ")
	must(t, err)
	must(t, os.WriteFile(path, append(record, '\n'), 0o644))
}
