package parser

// Stated is what a mail says about how its benchmarks were set up.
type Stated struct {
	Commands   []Command
	Settings   []Setting
	Machines   []Machine
	Scripts    []Script
	BaseCommit string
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

// A Script is SQL that stands in the mail.
type Script struct {
	Text string
	// Driven is set for a script that pgbench runs, and not for SQL that sets a test up or was typed into psql.
	Driven bool
	Source
}

// ParseStated reads only the configuration. Unlike [Parse], it also does so for a mail with no results.
func ParseStated(m Mail) Stated { return newReading(m).stated() }

func (r *reading) stated() Stated {
	s := Stated{Settings: r.settings(), Machines: r.machines(), Scripts: r.scripts(), BaseCommit: r.baseCommit()}
	for _, c := range r.commands() {
		out := Command{Config: commandConfig(c), Init: c.Init, Source: r.source(c.Start, c.End)}
		for _, o := range c.Options {
			out.Options = append(out.Options, Option(o))
		}
		s.Commands = append(s.Commands, out)
	}
	return s
}
