package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"time"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

type pgbench struct{}

// program returns the one pgbench that drives both sides: the newer side's, or else the one on the PATH.
func (pgbench) program(s *server) (string, error) {
	var newest *postgres.Install
	for _, side := range s.sides {
		// Before 9.6 it takes other flags and scripts.
		if i := side.install; i != nil && i.Has("pgbench") && i.Major >= 906 && (newest == nil || i.Major > newest.Major) {
			newest = i
		}
	}
	if newest != nil {
		return newest.Bin("pgbench"), nil
	}
	path, err := exec.LookPath("pgbench")
	if err != nil {
		return "", errors.New("neither build has pgbench 9.6 or later, and there is none on the PATH; install PostgreSQL's client programs")
	}
	return path, nil
}

func (p pgbench) load(ctx context.Context, s *server, db postgres.Address, _ *Workload, c Cell) error {
	program, err := p.program(s)
	if err == nil {
		_, err = s.tool(ctx, db, program, "-i", "-q", "-s", strconv.Itoa(c.Scale))
	}
	return err
}

func (p pgbench) run(ctx context.Context, s *server, db postgres.Address, w *Workload, c Cell, seconds int) (RunReport, error) {
	program, err := p.program(s)
	if err != nil {
		return RunReport{}, err
	}
	args := []string{"-n", "-T", strconv.Itoa(seconds), "-c", strconv.Itoa(c.Clients), "-j", strconv.Itoa(min(c.Clients, cmp.Or(s.Threads, c.Threads, 1))), "-M", cmp.Or(s.Protocol, "simple")}
	if s.Connect {
		args = append(args, "-C")
	}
	for _, name := range w.Builtins {
		args = append(args, "--builtin="+name)
	}
	return s.measured(ctx, db, seconds, program, args...)
}

// tool runs a client program against a database.
func (s *server) tool(ctx context.Context, db postgres.Address, program string, args ...string) (string, error) {
	cmd := s.box.Command(ctx, program, args...)
	cmd.Env = append(cmd.Env, db.Env()...)
	return sandbox.Run(ctx, cmd)
}

// measured runs a benchmark program and reads its summary, as it would one in a mail.
func (s *server) measured(ctx context.Context, db postgres.Address, length int, program string, args ...string) (RunReport, error) {
	// A client that waits on a lock for ever would keep the tool from ending.
	limit := 2*seconds(length) + time.Minute
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := s.tool(limited, db, program, args...)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return RunReport{}, fmt.Errorf("a run of %d s had not ended after %s", length, limit)
	} else if err != nil {
		return RunReport{}, err
	}
	runs := parser.Parse(parser.Mail{Body: output}).Runs
	// Before version 12, pgbench exits with 0 and prints a summary even when its clients abort.
	if len(runs) != 1 || runs[0].Aborted || runs[0].Totals.Rate.Value == 0 {
		return RunReport{}, fmt.Errorf("the run was aborted: %s", sandbox.Tail(output, 14))
	}
	t := runs[0].Totals
	latency := 1000 * float64(runs[0].Clients) / t.Rate.Value // more digits than are printed
	if runs[0].Throttled {
		latency = t.Latency.Value
	}
	return RunReport{TPS: t.Rate.Value, LatencyMS: latency, Transactions: int64(t.Processed.Value), Output: output}, nil
}
