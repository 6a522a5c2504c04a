package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/queue"
	"github.com/hearsay/hearsay/internal/testenv"
)

// A team has a queue on a real server, and a warehouse.
type team struct {
	*testing.T
	server              *testServer
	prefix, db, scratch string
	dir                 string // that its commands run in
}

func newTeam(t *testing.T) *team {
	t.Parallel()
	prefix := testenv.Postgres(t)
	m := &team{T: t, server: startServer(t, prefix), prefix: prefix, db: newDB(t), scratch: openTempDir(t)}
	t.Cleanup(func() { checkNothingLeft(t, m.scratch) })
	return m
}

func (m *team) command(args ...string) *exec.Cmd {
	cmd := exec.Command("hearsay", args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "HEARSAY_QUEUE="+m.server.url, "HEARSAY_DB="+m.db, "TMPDIR="+m.scratch)
	return cmd
}

// run returns the output of a command that must succeed.
func (m *team) run(args ...string) string {
	m.Helper()
	cmd := m.command(args...)
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		m.Fatalf("hearsay %s: %v\n%s", args[0], err, &log)
	}
	return string(out)
}

// add queues a replay that takes as many rounds as fit in the budget.
func (m *team) add(budget string) {
	m.run("replay", examples+"/prepared.eml", "--queue", m.server.url, "--baseline", m.prefix, "--yes", "--duration", "1s", "--budget", budget, "--min-cores", "1")
}

func (m *team) jobs(ids ...string) (jobs []queue.Job) {
	must(m, json.Unmarshal([]byte(m.run(append([]string{"jobs", "--format", "json"}, ids...)...)), &jobs))
	return jobs
}

func (m *team) until(what string, done func() bool) {
	m.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatalf("it never came to this: %s", what)
		}
	}
}

// collected collects twice, and checks the machines that the warehouse then has replays from.
func (m *team) collected(want string) {
	m.Helper()
	m.run("collect")
	m.run("collect")
	if got := ask(m, m.db, "SELECT count(*) || ' by ' || string_agg(DISTINCT machine, ' and ' ORDER BY machine) FROM replays"); got != want {
		m.Errorf("the warehouse has %s, want %s", got, want)
	}
}

type worker struct {
	*team
	cmd *exec.Cmd
	log string
}

func (m *team) worker(name string, flags ...string) *worker {
	w := &worker{m, m.command(append([]string{"worker", "--name", name, "--lease", "6s"}, flags...)...), filepath.Join(m.TempDir(), "log")}
	log, err := os.Create(w.log)
	must(m, err)
	w.cmd.Stderr = log
	must(m, w.cmd.Start())
	m.Cleanup(func() {
		_, _, _ = w.cmd.Process.Signal(syscall.SIGCONT), w.cmd.Process.Signal(syscall.SIGINT), w.cmd.Wait() // it may have ended
		if must(m, log.Close()); m.Failed() || w.said(serverPassword) {
			text, _ := os.ReadFile(w.log)
			m.Errorf("the log of %s, which must have no password:\n%s", name, text)
		}
	})
	return w
}

func (w *worker) said(text string) bool {
	log, err := os.ReadFile(w.log)
	must(w, err)
	return bytes.Contains(log, []byte(text))
}

func (w *worker) says(text string) {
	w.Helper()
	w.until("the worker says "+text, func() bool { return w.said(text) })
}

func (w *worker) signal(s syscall.Signal) { must(w, w.cmd.Process.Signal(s)) }
func (w *worker) finish()                 { must(w, w.cmd.Wait()) }

func TestTwoWorkersFinishSixPlansEachStoredOnce(t *testing.T) {
	soak(t)
	m := newTeam(t)
	for range 6 {
		m.add("1s")
	}
	a, b := m.worker("a", "--drain"), m.worker("b", "--drain")
	a.finish()
	b.finish()
	for job := 1; job <= 6; job++ {
		if done := fmt.Sprintf("job %d: done", job); a.said(done) == b.said(done) {
			t.Errorf("job %d was not run by just one worker", job)
		}
	}
	m.collected("6 by a and b")

	claim := ask(t, m.db, "SELECT min(claim_id) FROM replays")
	contains(t, m.run("show", claim), "6 replays of claim "+claim, "  a  ", "  b  ")
	contains(t, get(t, serve(t, m.db)+"/mail/prepared@example.org", http.StatusOK), "6 replays of claim "+claim, "<td>a</td>", "<td>b</td>")

	// A replay that the user deletes does not come back.
	m.run("replays", "--delete", *m.jobs()[0].ReplayID)
	m.collected("5 by a and b")
}

func TestKilledWorkerLosesNothing(t *testing.T) {
	soak(t)
	m := newTeam(t)
	m.add("1s")
	killed := m.worker("killed")
	killed.says("loading")
	killed.signal(syscall.SIGKILL)
	m.worker("heir", "--drain").finish()
	m.collected("1 by heir")
	contains(t, *m.jobs("1")[0].Log, "the worker killed fell silent")
}

func TestWorkerThatComesBackStoresNothing(t *testing.T) {
	soak(t)
	m := newTeam(t)
	m.add("1s")
	sleeper := m.worker("sleeper")
	sleeper.says("loading")
	sleeper.signal(syscall.SIGSTOP)
	heir := m.worker("heir", "--drain")
	heir.says("taken by heir")
	sleeper.signal(syscall.SIGCONT)
	sleeper.says("job 1: dropped")
	heir.finish()
	m.collected("1 by heir")
}

func TestRestartOfTheQueueLosesNothing(t *testing.T) {
	soak(t)
	m := newTeam(t)
	m.add("1s")
	m.add("1s")
	w := m.worker("steady", "--drain")
	w.says("job 1: loading")
	m.server.run("pg_ctl", "-w", "-m", "immediate", "stop")
	w.says("job 1: done") // and it has nowhere to put it
	w.says("cannot reach the queue")
	m.server.start()
	w.finish()
	m.collected("2 by steady")
	if slices.ContainsFunc(m.jobs(), func(j queue.Job) bool { return j.Deaths > 0 }) {
		t.Errorf("a job was run again: %+v", m.jobs())
	}
}

func TestWorkerWithoutTheBuildLeavesTheJob(t *testing.T) {
	m := newTeam(t)
	// A path through the process's own folder leads to the server on only one of them.
	if _, err := os.Stat("/proc/self/cwd"); err != nil {
		t.Skip("it needs /proc")
	}
	m.dir = m.prefix
	equipped := m.worker("equipped", "--lease", "1h")
	equipped.says("serves")
	m.dir = ""
	bare := m.worker("bare")
	bare.says("serves")
	equipped.signal(syscall.SIGSTOP)
	m.run("replay", examples+"/prepared.eml", "--queue", m.server.url, "--baseline", "/proc/self/cwd", "--yes", "--budget", "1s", "--min-cores", "1")
	bare.says("left to another worker")
	equipped.signal(syscall.SIGCONT)
	m.until("the job ends", func() bool { return m.jobs()[0].Ended() })
	m.collected("1 by equipped")
}

func TestJobIsHandedBackAndCancelled(t *testing.T) {
	m := newTeam(t)
	m.add("10m")
	w := m.worker("first", "--lease", "1h")
	w.says("loading")
	w.signal(syscall.SIGINT)
	w.finish()
	if j := m.jobs("1")[0]; j.State != queue.Waiting || !strings.Contains(*j.Log, "handed back") {
		t.Errorf("after Ctrl-C the job is %+v", j)
	}
	w = m.worker("second", "--drain")
	w.says("loading")
	m.run("jobs", "cancel", "1")
	w.finish()
	if j := m.jobs()[0]; j.State != queue.Cancelled || j.ReplayID != nil {
		t.Errorf("after cancelling the job is %+v", j)
	}
}
