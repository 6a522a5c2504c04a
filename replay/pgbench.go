package replay

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

type pgbench struct{}

var abortLine = regexp.MustCompile(`(?im)^(pgbench: \w+: )?client \d+ .*aborted.*$|^FATAL: .*$`)

// program returns the one pgbench that drives both sides: the newer side's, or else the one on the PATH.
func (pgbench) program(t trial) program {
	if t.plan.OwnPgbench && t.install != nil {
		return program{"pgbench", t.install}
	}
	return t.newest("pgbench")
}

func (p pgbench) load(ctx context.Context, t trial) error {
	if len(t.work.Builtins) == 0 && !script.NeedsPgbenchTables(t.work.sql()) {
		return nil
	}
	_, err := t.call(ctx, p.program(t), append([]string{"-i", "-q", "-s", strconv.Itoa(t.cell.Scale)}, workload.Args("pgbench", workload.Load, t.options())...)...)
	return err
}

// alone is how every version of pgbench is asked for one built-in script.
var alone = map[string][]string{"tpcb-like": {}, "select-only": {"-S"}, "simple-update": {"-N"}}

func (p pgbench) run(ctx context.Context, t trial, seconds int) (RunReport, error) {
	args, err := p.args(t, seconds)
	if err != nil {
		return RunReport{}, err
	}
	return t.measured(ctx, seconds, p.program(t), args...)
}

func (pgbench) args(t trial, seconds int) ([]string, error) {
	args := []string{"-n", "-T", strconv.Itoa(seconds), "-c", strconv.Itoa(t.cell.Clients), "-j", strconv.Itoa(max(1, min(t.cell.Clients, t.cell.Threads)))}
	args = append(args, workload.Args("pgbench", workload.Run, t.options())...)
	for _, name := range t.work.Builtins {
		if flags, ok := alone[name]; ok && len(t.work.Builtins)+len(t.work.Scripts) == 1 {
			args = append(args, flags...)
		} else {
			args = append(args, "--builtin="+name)
		}
	}
	if len(t.work.Builtins) == 0 {
		args = append(args, "-s", strconv.Itoa(t.cell.Scale))
	}
	for _, f := range t.work.Scripts {
		path, err := t.box.WriteFile("script-*.sql", t.work.script(f).String())
		if err != nil {
			return nil, err
		}
		if f.Weight > 0 {
			path = fmt.Sprintf("%s@%d", path, f.Weight)
		}
		args = append(args, "-f", path)
	}
	return args, nil
}
