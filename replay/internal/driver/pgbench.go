package driver

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/workload"
)

type pgbench struct{}

var abortLine = regexp.MustCompile(`(?im)^(pgbench: \w+: )?client \d+ .*aborted.*$|^FATAL: .*$`)

func (pgbench) program(t Trial) program { return t.Programs.pgbench.program }

func (w Work) loadsPgbenchTables() bool {
	return w.Tool == "pgbench" && len(w.Builtins) > 0 || w.Tool != "sysbench" && w.PgbenchTables
}

func (p pgbench) load(ctx context.Context, t Trial) error {
	if !t.loadsPgbenchTables() {
		return nil
	}
	args := append([]string{"-i", "-s", strconv.Itoa(t.Scale)}, inOldSpelling(workload.Args("pgbench", workload.Load, t.Options))...)
	if t.Programs.pgbench.has("-q") {
		args = append(args, "-q")
	}
	_, err := t.call(ctx, p.program(t), args...)
	return err
}

// letters are for the options that pgbench had before it gave them names.
var letters = strings.NewReplacer("--fillfactor=", "-F", "--define=", "-D")

func inOldSpelling(args []string) []string {
	for i, arg := range args {
		args[i] = letters.Replace(arg)
	}
	return args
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

// runFlags returns all that a run is given but its scripts.
func (w Work) runFlags(seconds int) []string {
	args := []string{"-n", "-T", strconv.Itoa(seconds), "-c", strconv.Itoa(w.Clients)}
	if threads := min(w.Clients, w.Threads); threads > 1 {
		args = append(args, "-j", strconv.Itoa(threads))
	}
	args = append(args, inOldSpelling(workload.Args("pgbench", workload.Run, w.Options))...)
	for _, name := range w.Builtins {
		if flags, ok := alone[name]; ok && len(w.Builtins)+len(w.Scripts) == 1 {
			args = append(args, flags...)
		} else {
			args = append(args, "--builtin="+name)
		}
	}
	if len(w.Builtins) == 0 {
		args = append(args, "-s", strconv.Itoa(w.Scale))
	}
	return args
}

// drawn is a draw that an old pgbench has a command for.
var drawn = regexp.MustCompile(`(?m)^\\set (\w+) random\((:?\w+), ?(:?\w+)\)$`)

func (pgbench) args(t Trial, seconds int) ([]string, error) {
	args, isOld := t.runFlags(seconds), !t.Programs.pgbench.has(today["pgbench"])
	for _, f := range t.Scripts {
		text := f.Commands.String()
		if isOld {
			text = drawn.ReplaceAllString(text, `\setrandom $1 $2 $3`)
		}
		path, err := t.Box.WriteFile("script-*.sql", text)
		if err != nil {
			return nil, err
		}
		if f.Weight > 1 {
			path = fmt.Sprintf("%s@%d", path, f.Weight)
		}
		args = append(args, "-f", path)
	}
	return args, nil
}
