package parser

import (
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/stated"
)

// Stated is what a mail says about how its benchmarks were set up.
type Stated struct {
	Commands   []Command
	Settings   []Setting
	Machines   []Machine
	Scripts    []Script
	BaseCommit string
	Configure  []string // the options and variables that the builds were configured with
}

// A Command is a pgbench or sysbench command line, without host, user or password.
type Command struct {
	Config
	Init    bool // it only loads data
	Options []Option
	Source
}

// An Option is a flag of a command, under its long name.
type Option struct{ Name, Value string }

// A Setting is a server setting and the value that the mail gives it.
type Setting struct {
	Name, Value string
	Source
}

// A Machine is hardware that the mail describes.
type Machine struct {
	CPU      string
	Cores    int
	MemoryGB float64
	Source
}

// A Script is SQL that stands in the mail, without prompts, shell quoting or psql's answers. "psql -f FILE" is given as \i FILE.
type Script struct {
	Text string
	// Driven is set for a script that pgbench runs, and not for SQL that sets a test up or was typed into psql.
	Driven bool
	Source
	File   string // the name that it is shown under, as by cat
	Inline bool   // it is part of a sentence
}

// ParseStated reads only the configuration. Unlike [Parse], it also does so for a mail with no results.
func ParseStated(m Mail) Stated {
	d := outlineOf(m)
	defer d.Release()
	return statedIn(d, 0, stated.Machines(d))
}

// statedIn takes the base commit from one voice: that of the figures.
func statedIn(d *outline.Doc, voice int, machines []stated.Machine) Stated {
	s := Stated{BaseCommit: stated.BaseCommit(d, voice), Configure: stated.Configure(d, voice)}
	for _, c := range stated.Commands(d) {
		out := Command{Config: Config(gloss.ConfigOf(c).Certain()), Init: c.Init, Source: sourceOf(d, c.Start, c.End)}
		for _, o := range c.Options {
			out.Options = append(out.Options, Option(o))
		}
		s.Commands = append(s.Commands, out)
	}
	for _, v := range stated.Settings(d) {
		s.Settings = append(s.Settings, Setting{v.Name, v.Value, sourceOf(d, v.Start, v.End)})
	}
	for _, v := range machines {
		s.Machines = append(s.Machines, Machine{v.CPU, v.Cores, v.MemoryGB, sourceOf(d, v.Start, v.End)})
	}
	for _, v := range stated.Scripts(d) {
		s.Scripts = append(s.Scripts, Script{v.Text, v.Driven, sourceOf(d, v.Start, v.End), v.File, v.Inline})
	}
	return s
}
