//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func bytesOnDisk(db string) (total int64) {
	for _, path := range []string{db, db + ".wal"} {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
	}
	return total
}

func mailsIn(t *testing.T, db string) int {
	t.Helper()
	if bytesOnDisk(db) == 0 {
		return 0
	}
	n, err := strconv.Atoi(ask(t, db, "SELECT count(*) FROM messages"))
	must(t, err)
	return n
}

// interrupt starts an ingest and signals it a delay after the warehouse has reached a size.
// Going by size puts the signal within the load on a machine of any speed.
func interrupt(t *testing.T, db, archive string, signal syscall.Signal, size int64, delay time.Duration) (state *os.ProcessState, stderr string) {
	t.Helper()
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "hearsay", "ingest", "--db", db, archive)
	cmd.Stderr = &log
	must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && bytesOnDisk(db) < size {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(delay)
	_ = cmd.Process.Signal(signal) // it may have finished
	if err := <-ended; err != nil && cmd.ProcessState.Exited() && signal == syscall.SIGKILL {
		t.Fatalf("ingest failed by itself: %v\n%s", err, &log)
	}
	return cmd.ProcessState, log.String()
}

func TestInterruptedIngestIsFinishedByTheSameCommand(t *testing.T) {
	soak(t)
	t.Parallel()
	const threads, mails = 400, 400 * mailsInThread
	archive, clean := writeArchive(t, madeUpMail(threads, 240<<10), 5), newDB(t)
	start := time.Now()
	succeed(t, "ingest", "--db", clean, archive)
	took, size, want := time.Since(start), bytesOnDisk(clean), cleanViews(t, clean, threads)
	finish := func(t *testing.T, db string) {
		t.Helper()
		succeed(t, "ingest", "--db", db, archive)
		want.check(t, viewsOf(t, db))
	}

	t.Run("SIGKILL", func(t *testing.T) {
		random, midway := seeded(2), 0
		within := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
		for range 2 {
			db := newDB(t)
			kill := func(size int64, delay time.Duration) {
				state, _ := interrupt(t, db, archive, syscall.SIGKILL, size, delay)
				n := mailsIn(t, db)
				t.Logf("at %d bytes and %v: %v, with %d of %d mails in", size, delay, state, n, mails)
				if !state.Exited() && n > 0 && n < mails {
					midway++
				}
			}
			// Kills pile up on one file: as it is made, among the batches, and around the threading at the end.
			kill(0, within(took/8))
			kill(size*2/5+random.Int64N(size/4), within(took/50))
			kill(0, within(took))
			finish(t, db)
		}
		if midway == 0 {
			t.Error("no kill landed between the first batch and the last")
		}
	})

	t.Run("SIGINT", func(t *testing.T) {
		db := newDB(t)
		state, stderr := interrupt(t, db, archive, syscall.SIGINT, size/10, 0)
		if state.ExitCode() != 1 || !strings.HasSuffix(stderr, "hearsay: interrupted; the same command finishes the job\n") {
			t.Errorf("%v, and on standard error:\n%s", state, stderr)
		}
		if mailsIn(t, db) == 0 {
			t.Error("the batch in hand was lost")
		}
		finish(t, db)
	})

	t.Run("deleted without its log", func(t *testing.T) {
		db := newDB(t)
		succeed(t, "ingest", "--db", db, examples)
		// A kill seldom leaves a log, since only small writes go through it.
		tamper(t, db, "PRAGMA disable_checkpoint_on_shutdown; INSERT INTO hearsay_tables.mails FROM hearsay_tables.mails")
		_, err := os.Stat(db + ".wal")
		must(t, err)
		must(t, os.Remove(db))
		succeed(t, "ingest", "--db", db, writeArchive(t, madeUpMail(1, 0), 1))
		if n := mailsIn(t, db); n != mailsInThread {
			t.Errorf("the new warehouse has %d mails, want %d", n, mailsInThread)
		}
	})

	// The disk fills as the file is made, and among the batches.
	for _, limit := range []int64{4 << 10, size / 2} {
		t.Run(fmt.Sprint("disk full at ", limit), func(t *testing.T) {
			db := newDB(t)
			// Unlike a full disk, the limit also sends a signal.
			cmd := exec.Command("sh", "-c", `trap '' XFSZ; ulimit -f "$1" && exec hearsay ingest --db "$2" "$3"`, "sh", fmt.Sprint(limit/512), db, archive)
			out, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != 1 || !strings.HasSuffix(string(out), db+": the disk is full; make room and run the same command again\n") {
				t.Errorf("%v, and it wrote:\n%s", err, out)
			}
			if n := mailsIn(t, db); n >= mails {
				t.Errorf("all %d mails went in", n)
			}
			finish(t, db)
		})
	}
}
