package workload

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Pgbench is what the flags of a pgbench command ask for. What they do not give is zero.
type Pgbench struct {
	Builtins, Files                  []string // with any weight
	Options                          map[string]string
	Clients, Threads, Scale, Seconds int
}

var letters = map[string]string{"fillfactor": "F", "rate": "R", "latency-limit": "L", "connect": "C", "protocol": "M"}

// ReadPgbench reads pgbench's flags, those for loading and for running alike. Any that a plan cannot hold is an error.
func ReadPgbench(args []string) (Pgbench, error) {
	p := Pgbench{Options: map[string]string{}}
	f := pflag.NewFlagSet("pgbench", pflag.ContinueOnError)
	f.SetOutput(io.Discard)
	set := func(name, value string) error {
		p.Options[name] = value
		return Check("pgbench", name, value)
	}
	for name, o := range options["pgbench"] {
		switch {
		case name == "jobs":
		case o.value == none:
			f.BoolFuncP(name, letters[name], "", func(string) error { return set(name, "") })
		default:
			f.FuncP(name, letters[name], "", func(value string) error { return set(name, value) })
		}
	}
	f.FuncP("define", "D", "", func(value string) error { return set(Modern("pgbench", "define", value)) })
	f.StringArrayVarP(&p.Builtins, "builtin", "b", nil, "")
	f.StringArrayVarP(&p.Files, "file", "f", nil, "")
	f.BoolFuncP("select-only", "S", "", func(string) error { return f.Set("builtin", "select-only") })
	f.BoolFuncP("skip-some-updates", "N", "", func(string) error { return f.Set("builtin", "simple-update") })
	f.IntVarP(&p.Clients, "client", "c", 0, "")
	f.IntVarP(&p.Threads, "jobs", "j", 0, "")
	f.IntVarP(&p.Scale, "scale", "s", 0, "")
	f.IntVarP(&p.Seconds, "time", "T", 0, "")
	f.BoolP("no-vacuum", "n", false, "") // every run has it
	f.FuncP("transactions", "t", "", func(string) error { return errors.New("runs go by the clock") })
	switch err := f.Parse(args); {
	case errors.Is(err, pflag.ErrHelp): // pflag's own meaning of -h
		return p, errors.New("pgbench's flags: -h is not taken; give a running server's URL as a side's build")
	case err != nil:
		return p, fmt.Errorf("pgbench's flags: %w", err)
	case f.NArg() > 0:
		return p, fmt.Errorf("pgbench's flags: %q is not one; hearsay makes the database itself", f.Arg(0))
	case min(p.Clients, p.Threads, p.Scale, p.Seconds) < 0:
		return p, errors.New("pgbench's flags: -c, -j, -s and -T cannot be negative")
	}
	return p, nil
}

// Flags returns the flags of one stage, as people write them. [ReadPgbench] reads them back.
func (p Pgbench) Flags(stage Stage) (args []string) {
	count := func(flag string, n int) {
		if n > 0 {
			args = append(args, flag, strconv.Itoa(n))
		}
	}
	if stage == Load {
		count("-s", p.Scale)
		return append(args, Args("pgbench", Load, p.Options)...)
	}
	for _, name := range p.Builtins {
		if letter := map[string]string{"select-only": "-S", "simple-update": "-N"}[name]; letter != "" {
			args = append(args, letter)
		} else {
			args = append(args, "-b", name)
		}
	}
	for _, name := range p.Files {
		args = append(args, "-f", strings.Join(strings.Fields(name), "_"))
	}
	rest := maps.Clone(p.Options)
	if delete(rest, "protocol"); p.Options["protocol"] != "" {
		args = append(args, "-M", p.Options["protocol"])
	}
	count("-c", p.Clients)
	count("-j", p.Threads)
	return slices.Concat(args, Args("pgbench", Run, rest))
}
