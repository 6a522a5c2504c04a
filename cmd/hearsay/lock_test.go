package main

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hearsay/hearsay/warehouse"
)

// keptOut checks that a second process cannot write to the warehouse.
func keptOut(t *testing.T, db string) {
	t.Helper()
	cmd := exec.Command("hearsay", "ingest", "--db", db, examples)
	cmd.Env = append(os.Environ(), "HEARSAY_LOCK_WAIT=0s")
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "is locked") {
		t.Errorf("a second writer was not kept out of %s: %v\n%s", db, err, out)
	}
}

// otherNames makes a hard link and a symbolic link to a warehouse beside it.
func otherNames(t *testing.T, db string) []string {
	t.Helper()
	must(t, os.Link(db, db+"-hard"))
	must(t, os.Symlink(filepath.Base(db), db+"-soft"))
	return []string{db + "-hard", db + "-soft"}
}

func TestNoSecondWriterWhileIngestReadsTheWarehousesFolder(t *testing.T) {
	t.Parallel()
	db := examplesDB(t)
	dir, names := filepath.Dir(db), otherNames(t, db)
	must(t, os.Symlink(db+".wal", filepath.Join(dir, "log")))
	must(t, os.WriteFile(filepath.Join(dir, "list.mbox"), []byte(strings.Join(madeUpMail(1, 0), "")), 0o600))
	// Inputs are opened in turn, so once ingest has opened the pipe it is past all the others.
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	var said strings.Builder
	cmd := exec.CommandContext(t.Context(), "hearsay", "ingest", "--db", names[1], ".", db, names[0], pipe)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &said, &said
	must(t, cmd.Start())
	feed, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	must(t, err)

	for _, name := range append(names, db) {
		keptOut(t, name)
	}

	_, err = io.WriteString(feed, "Message-ID: <last@example.org>\nSubject: Last\n\nThat is all.\n")
	must(t, err)
	must(t, feed.Close())
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("given the warehouse as mail: %v", cmd.ProcessState)
	}
	contains(t, said.String(), db+": this is the warehouse, not mail", names[0]+": this is the warehouse, not mail")
	got := ask(t, db, "SELECT (SELECT count(*) FROM messages) || ' mails, ' || (SELECT count(*) FROM problems) || ' problems'")
	if want := fmt.Sprint(7+mailsInThread+1, " mails, 0 problems"); got != want {
		t.Errorf("it has %s, want %s", got, want)
	}
}

func TestLogAndLockOutlastAnIngestOfTheirFolder(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	defer w.Close()
	_, err = w.Ingest(t.Context(), []string{examples}, warehouse.IngestOptions{})
	must(t, err)
	must(t, os.Link(db+".wal", db+"-log"))
	must(t, os.WriteFile(db+".eml", []byte(markupMail), 0o600))
	summary, err := w.Ingest(t.Context(), []string{filepath.Dir(db)}, warehouse.IngestOptions{})
	must(t, err)
	if summary.Messages != 1 || summary.Problems != 0 {
		t.Errorf("the folder has one mail, but gave %+v", summary)
	}
	keptOut(t, db)
}

func TestOpeningAgainInOneProcessKeepsTheLock(t *testing.T) {
	t.Parallel()
	db := examplesDB(t)
	names := append(otherNames(t, db), db)
	for _, firstWrites := range []bool{false, true} {
		first, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: firstWrites})
		must(t, err)
		for _, name := range names {
			for _, write := range []bool{false, true} {
				again, err := warehouse.Open(t.Context(), name, warehouse.Options{Write: write})
				if (err == nil) != (write == firstWrites) {
					t.Fatalf("first for writing %t, then %s for writing %t: %v", firstWrites, name, write, err)
				}
				if err == nil {
					must(t, again.Close())
				}
			}
		}
		keptOut(t, db)
		must(t, first.Close())
	}
}

// isLocked asks the kernel, so this process must not have the warehouse open.
func isLocked(t *testing.T, db string) bool {
	f, err := os.Open(db)
	must(t, err)
	defer f.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	must(t, syscall.FcntlFlock(f.Fd(), syscall.F_GETLK, &lock))
	return lock.Type != syscall.F_UNLCK
}

func TestNoSecondWriterWhileServeAnswersOverlappingRequests(t *testing.T) {
	t.Parallel()
	db := examplesDB(t)
	site := serve(t, db, "--time-limit", "10m")
	endless := site + "/sql?q=" + url.QueryEscape("SELECT sum(hash(range)) FROM range(1000000000000000)")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, endless, nil)
	must(t, err)
	go func() {
		if response, err := http.DefaultClient.Do(request); err == nil { // it ends with the test
			_ = response.Body.Close()
		}
	}()
	for !isLocked(t, db) {
		time.Sleep(5 * time.Millisecond)
	}
	var requests sync.WaitGroup
	for _, path := range []string{"/", "/claims", "/search?q=patch", "/mail/copy@example.org"} {
		requests.Go(func() { get(t, site+path, http.StatusOK) })
	}
	requests.Wait()
	keptOut(t, db)
}

func TestWritersThatStartTogetherLoseNothing(t *testing.T) {
	t.Parallel()
	const writers = 4
	db := newDB(t)
	must(t, os.WriteFile(db, nil, 0o600))
	var all []*exec.Cmd
	for i := range writers {
		cmd := exec.CommandContext(t.Context(), "hearsay", "ingest", "--db", db, "-")
		cmd.Env = append(os.Environ(), "HEARSAY_LOCK_WAIT=5m")
		cmd.Stdin = strings.NewReader(fmt.Sprintf("Message-ID: <%d@example.org>\nSubject: Hello\n\nHello.\n", i))
		must(t, cmd.Start())
		all = append(all, cmd)
	}
	for _, cmd := range all {
		must(t, cmd.Wait())
	}
	if got := ask(t, db, "SELECT count(*) FROM messages"); got != fmt.Sprint(writers) {
		t.Errorf("%d writers left %s mails", writers, got)
	}
}

func TestOutputNeverReplacesTheWarehouse(t *testing.T) {
	t.Parallel()
	db := examplesDB(t)
	dir, want := filepath.Dir(db), viewsOf(t, db)
	must(t, os.Symlink(".", filepath.Join(dir, "here")))
	must(t, os.Symlink(db+".wal", filepath.Join(dir, "log")))
	must(t, os.Link(db, filepath.Join(dir, "page-1.svg")))
	commands := [][]string{{"notebook", "claims", "-o", "page.md"}}
	for _, name := range append(otherNames(t, db), db, db+".wal", "here/w.duckdb.wal", "log") {
		commands = append(commands, []string{"export", "--format", "csv", "-o", name})
	}
	for _, args := range commands {
		cmd := exec.Command("hearsay", append(args, "--db", db+"-soft")...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), "is the warehouse") {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
	if err := warehouse.ExportParquet(t.Context(), db, "FROM claims", db+"-hard", warehouse.Options{}); err == nil {
		t.Error("Parquet was written over the warehouse")
	}
	want.check(t, viewsOf(t, db))
}
