package driver

import (
	"context"
	"fmt"
	"regexp"
	"strconv"

	"github.com/hearsay/hearsay/replay/internal/workload"
)

type pgbench struct{}

var abortLine = regexp.MustCompile(`(?im)^(pgbench: \w+: )?client \d+ .*aborted.*$|^FATAL: .*$`)

// program returns the one pgbench that drives both sides: the newer side's, or else the one on the PATH.
func (pgbench) program(t Trial) program {
	if t.OwnPgbench && t.Install != nil {
		return program{"pgbench", t.Install}
	}
	return t.newest("pgbench")
}

func (p pgbench) load(ctx context.Context, t Trial) error {
	if len(t.Builtins) == 0 && !t.PgbenchTables {
		return nil
	}
	_, err := t.call(ctx, p.program(t), append([]string{"-i", "-q", "-s", strconv.Itoa(t.Scale)}, workload.Args("pgbench", workload.Load, t.Options)...)...)
	return err
}

// alone is how every version of pgbench is asked for one built-in script.
var alone = map[string][]string{"tpcb-like": {}, "select-only": {"-S"}, "simple-update": {"-N"}}

func (p pgbench) run(ctx context.Context, t Trial, seconds int) (Result, error) {
	args, err := p.args(t, seconds)
	if err != nil {
		return Result{}, err
	}
	return t.measured(ctx, seconds, p.program(t), args...)
}

func (pgbench) args(t Trial, seconds int) ([]string, error) {
	args := []string{"-n", "-T", strconv.Itoa(seconds), "-c", strconv.Itoa(t.Clients), "-j", strconv.Itoa(max(1, min(t.Clients, t.Threads)))}
	args = append(args, workload.Args("pgbench", workload.Run, t.Options)...)
	for _, name := range t.Builtins {
		if flags, ok := alone[name]; ok && len(t.Builtins)+len(t.Scripts) == 1 {
			args = append(args, flags...)
		} else {
			args = append(args, "--builtin="+name)
		}
	}
	if len(t.Builtins) == 0 {
		args = append(args, "-s", strconv.Itoa(t.Scale))
	}
	for _, f := range t.Scripts {
		path, err := t.Box.WriteFile("script-*.sql", f.Commands.String())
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
