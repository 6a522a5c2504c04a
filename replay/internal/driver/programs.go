package driver

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// Programs are the pgbench and the psql that drive a server. One that no work needs is not looked for.
type Programs struct{ pgbench, psql client }

// A client is a program, and what its own help says that it has.
type client struct {
	program
	help string
}

// today marks the programs that read scripts as hearsay writes them. Older ones know neither expressions nor quotes.
var today = map[string]string{"pgbench": "--builtin", "psql": `\gexec`}

var helpFlag = map[string]string{"pgbench": "--help", "psql": "--help=commands"}

// has reports whether the help names a flag or a command.
func (c client) has(word string) bool {
	return regexp.MustCompile(`(?m)(^\s*|\[|-\w, )` + regexp.QuoteMeta(word) + `($|[^\w-])`).MatchString(c.help)
}

// lacks returns those of some flags that the help does not name.
func (c client) lacks(flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), c.has)
}

func (c client) String() string {
	if c.install == nil {
		return "the " + c.name + " on the PATH"
	}
	return c.name + " " + c.install.Version
}

// A Search is where to look for clients.
type Search struct {
	Box *sandbox.Box
	// Sides are the sides' installs, or nil for a running server. Machine is the prefixes of any others.
	Sides   []*postgres.Install
	Machine []string
	// Deviate is told of a client that stands in for the sides' own.
	Deviate func(format string, args ...any)
}

// Find returns the clients that serve both sides: the newest of the sides' own that can do all the work, or else of the machine's.
// Given an install as own, pgbench is that one's, however old.
func (s Search) Find(ctx context.Context, own *postgres.Install, all []Work) (c Programs, err error) {
	if slices.ContainsFunc(all, func(w Work) bool { return script.NeedsPsql(w.Setup) }) {
		if c.psql, err = s.first(ctx, "psql", nil); err != nil {
			return c, err
		}
	}
	flags := pgbenchFlags(all)
	switch {
	case flags == nil:
	case own == nil:
		c.pgbench, err = s.first(ctx, "pgbench", flags)
	case !own.Has("pgbench"):
		err = fmt.Errorf("its own pgbench is to drive it, and %s has none", own.Prefix)
	default:
		if c.pgbench, err = s.ask(ctx, program{"pgbench", own}); err == nil && len(c.pgbench.lacks(flags)) > 0 {
			err = fmt.Errorf("its own pgbench has no %s; with own_pgbench = false in the plan, a newer one drives both sides", strings.Join(c.pgbench.lacks(flags), ", "))
		}
	}
	return c, err
}

func (s Search) first(ctx context.Context, name string, flags []string) (client, error) {
	flags = append(flags, today[name])
	sides := programsOf(name, s.Sides)
	c, sidesLack, err := s.firstOf(ctx, sides, flags)
	if err == nil || ctx.Err() != nil {
		return c, ctx.Err()
	}
	var machine []*postgres.Install
	for _, prefix := range s.Machine {
		install, _ := postgres.Inspect(ctx, s.Box, prefix) // one that does not run is passed over
		machine = append(machine, install)
	}
	c, _, err = s.firstOf(ctx, append(programsOf(name, machine), program{name: name}), flags)
	why := "the builds have none that runs"
	if sidesLack != nil {
		why = "the builds' own has no " + strings.Join(sidesLack, ", ")
	}
	switch {
	case err != nil && sidesLack != nil:
		return c, fmt.Errorf("another %s is needed, since %s: %w", name, why, err)
	case err == nil && slices.ContainsFunc(s.Sides, func(i *postgres.Install) bool { return i != nil }):
		s.Deviate("%s drives both sides, since %s", c, why)
	}
	return c, err
}

// firstOf returns the first of some programs that has all the flags. Else it returns those that the first to answer lacks.
func (s Search) firstOf(ctx context.Context, programs []program, flags []string) (_ client, lacking []string, err error) {
	err = exec.ErrNotFound
	for _, p := range programs {
		c, failed := s.ask(ctx, p)
		switch {
		case failed == nil && len(c.lacks(flags)) == 0:
			return c, nil, nil
		case lacking != nil:
		case failed != nil:
			err = failed
		default:
			lacking = c.lacks(flags)
			err = fmt.Errorf("%s has no %s; install a newer PostgreSQL, and put its bin/ on the PATH", c, strings.Join(lacking, ", "))
		}
	}
	return client{}, lacking, err
}

// programsOf returns a program of each install that has it, the newest first.
func programsOf(name string, installs []*postgres.Install) (all []program) {
	for _, i := range installs {
		if i != nil && i.Has(name) {
			all = append(all, program{name, i})
		}
	}
	slices.SortStableFunc(all, func(a, b program) int { return b.install.Major - a.install.Major })
	return all
}

func (s Search) ask(ctx context.Context, p program) (client, error) {
	help, err := sandbox.Run(ctx, p.command(ctx, s.Box, sandbox.Reach{}, helpFlag[p.name]))
	// An old one knows no such flag, and fails with its usage.
	if err != nil && !strings.Contains(help, "usage:") && !strings.Contains(help, "--help") {
		return client{}, p.explain(err)
	}
	return client{p, help}, nil
}

// pgbenchFlags returns the flags that some work needs of pgbench, or nil if it does without.
func pgbenchFlags(all []Work) []string {
	flags := map[string]bool{}
	for _, w := range all {
		var args []string
		if w.loadsPgbenchTables() {
			args = append(inOldSpelling(workload.Args("pgbench", workload.Load, w.Options)), "-s")
		}
		if w.Tool == "pgbench" {
			args = append(args, w.runFlags(1)...)
		}
		if w.Tool == "pgbench" && slices.ContainsFunc(w.Scripts, func(s Script) bool { return s.Weight > 1 }) {
			args = append(args, today["pgbench"])
		}
		for _, arg := range args {
			flags[flagIn.FindString(arg)] = true
		}
	}
	delete(flags, "")
	return slices.Sorted(maps.Keys(flags))
}

var flagIn = regexp.MustCompile(`^--[\w-]+|^-[a-zA-Z]`)
