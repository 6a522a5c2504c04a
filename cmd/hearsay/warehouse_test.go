package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/verify"
	"github.com/hearsay/hearsay/warehouse"
)

// tamper changes the private tables, to stand in for another version of hearsay.
func tamper(t *testing.T, db, statements string) {
	t.Helper()
	conn, err := sql.Open("duckdb", db)
	must(t, err)
	_, err = conn.ExecContext(t.Context(), statements)
	must(t, err)
	must(t, conn.Close())
}

// refused checks that every command that opens the warehouse fails with just this on standard error.
func refused(t *testing.T, db, archive, want string) {
	t.Helper()
	for _, args := range [][]string{{"ingest", archive}, {"reparse"}, {"sql", "SELECT 1"}, {"claims"}} {
		cmd := exec.Command("hearsay", append(args, "--db", db)...)
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 || string(out) != want {
			t.Errorf("%s: %v, and it wrote\n%swant\n%s", args[0], err, out, want)
		}
	}
}

func TestLockedWarehouse(t *testing.T) {
	db, archive := newDB(t), writeArchive(t, madeUpMail(1, 0), 1)
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	t.Setenv("HEARSAY_LOCK_WAIT", "0s")
	refused(t, db, archive, "hearsay: "+db+" is locked: another process is using it; try again when that has finished\n")

	// A command that may wait says so, and goes on once the lock is gone.
	t.Setenv("HEARSAY_LOCK_WAIT", "1m")
	cmd := exec.CommandContext(t.Context(), "hearsay", "sql", "--db", db, "SELECT 1")
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	said := make([]byte, 4096)
	n, err := stderr.Read(said)
	must(t, err)
	if want := "is in use by another process; waiting up to 1m0s\n"; !strings.HasSuffix(string(said[:n]), want) {
		t.Errorf("it said %q, want %q", said[:n], want)
	}
	must(t, w.Close())
	must(t, cmd.Wait())
}

func TestNewerWarehouseIsLeftAlone(t *testing.T) {
	t.Parallel()
	db, archive := newDB(t), writeArchive(t, madeUpMail(1, 0), 1)
	succeed(t, "ingest", "--db", db, archive)
	tamper(t, db, "UPDATE hearsay_tables.meta SET format = format + 1")
	before, err := os.ReadFile(db)
	must(t, err)
	refused(t, db, archive, fmt.Sprintf("hearsay: %s has format %d, from a newer hearsay (this one reads up to %d); upgrade hearsay\n", db, warehouse.FormatVersion()+1, warehouse.FormatVersion()))
	after, err := os.ReadFile(db)
	must(t, err)
	if !bytes.Equal(before, after) {
		t.Error("the file was changed")
	}
}

func TestReparseDerivesAllAgainAndKeepsReplays(t *testing.T) {
	soak(t)
	t.Parallel()
	const threads = 700 // more mail than reparse takes in one transaction
	db, archive := newDB(t), writeArchive(t, madeUpMail(threads, 0), 1)
	succeed(t, "ingest", "--db", db, archive)
	claim, started := ask(t, db, "SELECT min(claim_id) FROM claims WHERE message_id = 't0.0@example.org'"), time.Date(2024, 5, 6, 7, 8, 9, 0, time.UTC)
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	must(t, w.SaveReplay(t.Context(), &replay.Report{
		ID: "r1", Outcome: verify.Reproduced, Finished: true, Started: started,
		Plan:  &replay.Plan{MessageID: "t0.0@example.org", ClaimID: claim},
		Cells: []replay.CellReport{{Workload: "select-only", Metric: "tps", Clients: 8, Scale: 50, Rounds: 1, Outcome: verify.Reproduced}},
		Runs:  []replay.RunReport{{Cell: 1, Round: 1, Side: "baseline", Started: started, TPS: 1000, Output: "tps = 1000"}},
	}))
	must(t, w.Close())
	want := cleanViews(t, db, threads)

	// An older version read the mail differently, and had other views. The files are gone.
	tamper(t, db, `SET schema = 'hearsay_tables';
		UPDATE results SET value = 1; DELETE FROM comparisons; UPDATE claims SET id = 'old'; UPDATE thread_verdicts SET verdict = 'contradicted';
		UPDATE threads SET thread_id = 'old'; DELETE FROM echoes; UPDATE meta SET views = 'old'; DROP VIEW main.findings`)
	must(t, os.RemoveAll(archive))
	succeed(t, "reparse", "--db", db)
	want.check(t, viewsOf(t, db))
	if got := ask(t, db, "SELECT output FROM replay_runs JOIN replays USING (replay_id, claim_id) JOIN claims USING (claim_id)"); got != "tps = 1000" {
		t.Errorf("the replay of the claim has the output %q", got)
	}
}

func TestAnOutcomeThatTheMachineExplainsIsNoRefutation(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	must(t, w.SaveReplay(t.Context(), &replay.Report{
		ID: "r1", Outcome: verify.NotReproduced, Summary: "at many clients", Plan: &replay.Plan{Unused: []string{"a step"}},
		Cells: []replay.CellReport{
			{Outcome: verify.NotReproduced, Summary: "at many clients", NotOnThisMachine: true},
			{Outcome: verify.NotReproduced, Summary: "at one client"},
		},
	}))
	must(t, w.Close())
	got := ask(t, db, "SELECT string_agg(concat_ws(' ', outcome, measured_outcome, replay_outcome, unused[1]), ', ' ORDER BY cell) FROM replays")
	if want := "not_on_this_machine not_reproduced not_on_this_machine a step, not_reproduced not_reproduced not_on_this_machine a step"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParquetHoldsTheMaskedRows(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "messages.parquet")
	succeed(t, "export", "--db", examplesDB(t), "messages", "-o", file)
	conn, err := sql.Open("duckdb", "")
	must(t, err)
	defer conn.Close()
	var got string
	must(t, conn.QueryRowContext(t.Context(), `SELECT concat_ws(' ', count(*), min(year(sent_at)), count_if(body LIKE 'Write to %'),
		count_if(m::VARCHAR LIKE '%private.person@example%')) FROM read_parquet($1) m`, file).Scan(&got))
	if want := "7 2014 1 0"; got != want {
		t.Errorf("mails, first year, bodies with an address, and unmasked ones: %s, want %s", got, want)
	}
}
