package driver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sort"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A pausedPgbench is one pgbench for a whole round, stopped outside its slices. A new one for each slice would measure
// cold connections. Its own tps counts the pauses, so the figure comes from its log of transactions.
type pausedPgbench struct {
	Trial
	process *sandbox.Process
	kill    context.CancelFunc
	dir     string // of its logs
	windows []window
}

// A window is the part of a slice that counts, in microseconds of the clock that pgbench logs.
type window struct{ from, to int64 }

func (p pgbench) begin(ctx context.Context, t Trial) (Runner, error) { return p.startPaused(ctx, t) }

func (p pgbench) startPaused(ctx context.Context, t Trial) (*pausedPgbench, error) {
	const unending = 1 << 20 // seconds; End tells it when its time is up
	args, err := p.args(t, unending)
	if err != nil {
		return nil, err
	}
	r := &pausedPgbench{Trial: t}
	if r.dir, err = os.MkdirTemp(t.Box.Dir, "log-"); err != nil {
		return nil, err
	}
	if err := t.Box.Own(r.dir); err != nil {
		return nil, err
	}
	ctx, r.kill = context.WithCancel(ctx)
	if r.process, err = sandbox.StartPausable(t.command(ctx, p.program(t), r.dir, append(args, "-l")...)); err != nil {
		r.kill()
		return nil, p.program(t).explain(err)
	}
	if err := r.awaitClients(ctx); err != nil {
		r.Close()
		return nil, err
	}
	r.process.Signal(syscall.SIGSTOP)
	return r, nil
}

// awaitClients waits until pgbench has connected, which takes no part in a run.
func (r *pausedPgbench) awaitClients(ctx context.Context) error {
	want := r.Clients
	if _, reconnects := r.Options["connect"]; reconnects {
		want = 1
	}
	waiting, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	go func() {
		select {
		case <-r.process.Ended:
			cancel()
		case <-waiting.Done():
		}
	}()
	_ = r.Admin.AwaitSessions(waiting, r.DB.Database, want) // it only saves slices: those before the first transaction do not count
	return ctx.Err()
}

func (r *pausedPgbench) Go(ctx context.Context, length time.Duration, counts bool) error {
	r.process.Signal(syscall.SIGCONT)
	// At first the other side's last statements are still running, and this side's have their answers waiting.
	from := time.Now().Add(length/20 + rand.N(length/20))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-r.process.Ended:
		_, err := r.summary(ctx)
		return errors.Join(errors.New("pgbench ended before its time"), err)
	case <-time.After(length):
	}
	if counts {
		r.windows = append(r.windows, window{from.UnixMicro(), time.Now().UnixMicro()})
	}
	r.process.Signal(syscall.SIGSTOP)
	return nil
}

// summary ends the run as pgbench's own timer would, and returns what it printed.
func (r *pausedPgbench) summary(ctx context.Context) (Result, error) {
	r.process.Signal(syscall.SIGALRM)
	r.process.Signal(syscall.SIGCONT)
	return r.within(ctx, r.Seconds, r.process.Wait)
}

func (r *pausedPgbench) End(ctx context.Context) (Result, error) {
	report, err := r.summary(ctx)
	if err != nil {
		return report, err
	}
	var done, active int64
	first := time.Now().UnixMicro()
	err = r.readLog(func(ended, _ int64) {
		i := sort.Search(len(r.windows), func(i int) bool { return r.windows[i].to > ended })
		if first = min(first, ended); i < len(r.windows) && r.windows[i].from <= ended {
			done++
		}
	})
	for _, w := range r.windows {
		active += max(0, w.to-max(w.from, first))
	}
	if err != nil || done == 0 || active == 0 {
		return report, errors.Join(errors.New("no transaction ended within a slice; try --whole-runs"), err)
	}
	// The transactions are all that it did, as the counters of WAL are.
	report.TPS = 1e6 * float64(done) / float64(active)
	report.LatencyMS = 1000 * float64(r.Clients) / report.TPS
	report.Output = fmt.Sprintf("In %d slices, %d transactions took %.3f s. pgbench's own rate and latency below count its pauses too.\n%s",
		len(r.windows), done, float64(active)/1e6, report.Output)
	return report, nil
}

// readLog gives the end and the length, in microseconds, of each transaction that succeeded.
func (r *pausedPgbench) readLog(visit func(ended, took int64)) error {
	entries, err := os.ReadDir(r.dir) // a file for each thread
	if err != nil {
		return err
	}
	for _, entry := range entries {
		f, err := os.Open(filepath.Join(r.dir, entry.Name()))
		if err != nil {
			return err
		}
		lines := bufio.NewScanner(f)
		for lines.Scan() {
			// client, transaction, length or "failed", script, seconds, microseconds
			if v := strings.Fields(lines.Text()); len(v) >= 6 {
				took, failed := strconv.ParseInt(v[2], 10, 64)
				second, _ := strconv.ParseInt(v[4], 10, 64) // 0 is in no slice
				micro, _ := strconv.ParseInt(v[5], 10, 64)
				if failed == nil {
					visit(second*1e6+micro, took)
				}
			}
		}
		if err := errors.Join(lines.Err(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (r *pausedPgbench) Close() {
	r.process.Kill()
	r.kill()
	_ = os.RemoveAll(r.dir) // it goes with the box otherwise
}

// sliceFor runs the workload briefly. A server finishes its statements after its pgbench is stopped, so a slice must
// be long beside them.
func (p pgbench) sliceFor(ctx context.Context, t Trial) (time.Duration, error) {
	before, err := t.count(ctx)
	if err != nil {
		return 0, err
	}
	r, err := p.startPaused(ctx, t)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	if err := r.Go(ctx, seconds(t.Seconds)/2, false); err != nil {
		return 0, err
	}
	report, err := r.summary(ctx)
	if err != nil {
		return 0, err
	}
	var n, sum, squares float64
	err = errors.Join(before.finish(ctx, &report), r.readLog(func(_, took int64) {
		n, sum, squares = n+1, sum+float64(took), squares+float64(took)*float64(took)
	}))
	// WAL can be written with no transaction, which a probe does not see.
	const smallestRecord = 24
	if wal := report.WALBytes; err != nil || sum == 0 || wal != nil && float64(*wal) >= smallestRecord*n {
		return 0, err
	}
	// What is left of the transaction that a pause falls in. A few long ones make this far more than half the mean.
	mean, left := sum/n, squares/sum/2
	return max(ShortestSlice, time.Duration(max(40*mean, 20*left))*time.Microsecond), nil
}
