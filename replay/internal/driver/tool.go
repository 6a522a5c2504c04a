package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A program is a benchmark tool: one of an install's, or else one on the PATH.
type program struct {
	name    string
	install *postgres.Install
}

func (p program) command(ctx context.Context, box *sandbox.Box, reach sandbox.Reach, args ...string) *exec.Cmd {
	if p.install != nil {
		return p.install.Command(ctx, box, reach, p.name, args...)
	}
	return box.Command(ctx, reach, p.name, args...)
}

// command prepares a program to run against the trial's database. Logs is the folder that it works and may write in, or "".
func (t Trial) command(ctx context.Context, p program, logs string, args ...string) *exec.Cmd {
	socket := filepath.Join(t.DB.Host, fmt.Sprint(".s.PGSQL.", t.DB.Port))
	reach := sandbox.Reach{Read: []string{t.Box.Dir, socket}, Network: !filepath.IsAbs(socket)}
	if logs != "" {
		reach.Write = []string{logs}
	}
	cmd := p.command(ctx, t.Box, reach, args...)
	cmd.Dir = cmp.Or(logs, cmd.Dir)
	cmd.Env = append(cmd.Env, t.DB.Env()...)
	if !t.Has("application_name") { // or a newer client would be turned away once for each connection
		cmd.Env = append(cmd.Env, "PGAPPNAME=")
	}
	return cmd
}

func (p program) explain(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed; 'hearsay doctor' says how to get it", p.name)
	}
	return err
}

func (t Trial) call(ctx context.Context, p program, args ...string) (string, error) {
	output, err := sandbox.Run(ctx, t.command(ctx, p, "", args...))
	return output, p.explain(err)
}

func (t Trial) measured(ctx context.Context, length int, p program, args ...string) (Result, error) {
	return t.within(ctx, length, func(ctx context.Context) (string, error) { return t.call(ctx, p, args...) })
}

// within waits for a benchmark program's run of some seconds, and reads its summary as it would one in a mail.
func (t Trial) within(ctx context.Context, length int, run func(context.Context) (string, error)) (Result, error) {
	// A client that waits on a lock for ever would keep the tool from ending.
	limit := 2*seconds(length) + time.Minute
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := run(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return Result{}, fmt.Errorf("a run of %d s had not ended after %s", length, limit)
	}
	return t.summarize(output, err)
}

func (t Trial) summarize(output string, err error) (Result, error) {
	runs := parser.Parse(parser.Mail{Body: output}).Runs
	switch {
	// Before version 12, pgbench exits with 0 and prints a summary even when its clients abort.
	case abortLine.MatchString(output):
		return Result{}, fmt.Errorf("the run was aborted: %s", abortLine.FindString(output))
	case err != nil:
		return Result{}, err
	case len(runs) != 1 || runs[0].Aborted || runs[0].Totals.Rate.Value == 0:
		return Result{}, fmt.Errorf("the run gave no figure: %s", sandbox.Tail(output, 14))
	}
	totals := runs[0].Totals
	// Before version 14 pgbench prints two rates, and the usual one leaves out the very work that -C is for.
	if _, reconnects := t.Options["connect"]; reconnects && totals.IncludingRate.Value > 0 {
		totals.Rate = totals.IncludingRate
	}
	latency := 1000 * float64(runs[0].Clients) / totals.Rate.Value // more digits than are printed
	if _, throttled := t.Options["rate"]; throttled {
		latency = totals.Latency.Value
	}
	return Result{TPS: totals.Rate.Value, LatencyMS: latency, Transactions: int64(totals.Processed.Value), Output: output}, nil
}
