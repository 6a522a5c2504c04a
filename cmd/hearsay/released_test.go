package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
	t.Parallel()
	for format := 1; format <= warehouse.FormatVersion(); format++ {
		base := filepath.Join("testdata", "released", fmt.Sprint("format-", format))
		if _, err := os.Stat(base + ".duckdb.gz"); err != nil && format == warehouse.FormatVersion() {
			break // it is not released yet
		}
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
		same("after reparse", "replays", "replay_runs", "corrections")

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

func TestRowsOfAnOlderParserAreNotedUntilReparse(t *testing.T) {
	t.Parallel()
	const notice = "has rows from an older parser"
	released := filepath.Join("testdata", "released", "format-1.duckdb.gz")
	commands := [][]string{
		{"claims"}, {"show", "copy@example.org"}, {"sql", "SELECT basis, ground, cause FROM results, claims"}, {"replays"},
		{"export", "--format", "parquet"}, {"notebook", "claims"}, {"ingest", examples},
	}
	notices := func(db string, args []string) int {
		var stderr strings.Builder
		cmd := exec.Command("hearsay", append(args, "--db", db)...)
		cmd.Stderr = &stderr
		if err := cmd.Run(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, &stderr)
		}
		return strings.Count(stderr.String(), notice)
	}
	var db string
	for _, args := range commands { // each is the first to open it
		if db = unpackWarehouse(t, released); notices(db, args) != 1 {
			t.Errorf("%s does not say once that it %s", args[0], notice)
		}
	}
	site := serve(t, db)
	contains(t, get(t, site+"/claims", http.StatusOK), notice, "hearsay reparse --db "+db)

	for _, args := range append([][]string{{"reparse"}}, commands...) {
		if notices(db, args) > 0 {
			t.Errorf("after reparse, %s says that it %s", args[0], notice)
		}
	}
	if strings.Contains(get(t, site+"/claims", http.StatusOK), notice) {
		t.Errorf("after reparse, a page says that it %s", notice)
	}
	if notices(newDB(t), []string{"ingest", examples}) > 0 {
		t.Errorf("a new warehouse %s", notice)
	}
}

func TestOlderWarehouseThatCannotBeChangedIsStillRead(t *testing.T) {
	t.Parallel()
	// The test's own folders are closed to other users.
	dir, err := os.MkdirTemp("", "hearsay-test-")
	must(t, err)
	defer os.RemoveAll(dir)
	db, program, temp := filepath.Join(dir, "w.duckdb"), filepath.Join(dir, "hearsay"), filepath.Join(dir, "tmp")
	must(t, os.Rename(unpackWarehouse(t, filepath.Join("testdata", "released", "format-1.duckdb.gz")), db))
	installed, err := exec.LookPath("hearsay")
	must(t, err)
	must(t, errors.Join(os.Link(installed, program), os.Mkdir(temp, 0o700)))
	must(t, errors.Join(os.Chmod(dir, 0o755), os.Chmod(temp, 0o777), os.Chmod(db, 0o444)))

	cmd := exec.Command(program, "sql", "--db", db, "--format", "csv", "SELECT count(*), count(ground) FROM claims")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TMPDIR="+temp)
	if os.Getuid() == 0 { // root may write to any file
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "\n6,0\n") {
		t.Errorf("%v\n%s", err, out)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v behind", left)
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

// takesAnID is older than the replayed example, and has its Message-ID.
const takesAnID = `From: Someone Else <else@example.org>
Date: Mon, 13 Mar 2023 09:12:00 +0000
Subject: Another matter
Message-ID: <prepared@example.org>

Loading rows:

master:  48.2 s
patched: 24.9 s

So the patch makes it 48% faster.

Prepared mode is about 70% faster.
`

func TestReplaysAndCorrectionsOfFormat2StayWithTheirMail(t *testing.T) {
	t.Parallel()
	db := unpackWarehouse(t, filepath.Join("testdata", "released", "format-2.duckdb.gz"))
	older := writeMbox(t, takesAnID)
	succeed(t, "ingest", "--db", db, older, writeMbox(t, strings.Replace(takesAnID, "prepared@", "partitions-v1@", 1)),
		writeMbox(t, strings.NewReplacer("prepared@", "partitions-v1@", "Mon, 13 Mar 2023", "1 Jan 2001").Replace(takesAnID+"Or 18175.\n")))
	const replayed = "SELECT string_agg(author) FROM replays JOIN claims USING (claim_id, message_id)"
	same(t, "the replayed claim's author", []string{ask(t, db, replayed)}, "Example Tester")
	same(t, "the corrected mail's author", []string{ask(t, db,
		"SELECT string_agg(author || ' ' || status) FROM corrections JOIN results USING (message_id) WHERE corrected")}, "Example Author applied")
	replay := ask(t, db, "SELECT replay_id FROM replays")
	contains(t, output(t, "show", "--db", db, ask(t, db, "SELECT claim_id FROM replays")), replay)
	if strings.Contains(output(t, "show", "--db", db, "prepared@example.org"), replay) {
		t.Error("the replay shows under the mail that took its id")
	}
}
