package command

import (
	"path"
	"slices"
	"strings"
)

type pgbenchOption struct {
	letter  byte
	name    string
	takes   bool // a value
	private bool // it says where or as whom to connect
}

var pgbenchOptions = []pgbenchOption{
	{'b', "builtin", true, false}, {'c', "client", true, false}, {'D', "define", true, false}, {'f', "file", true, false},
	{'F', "fillfactor", true, false}, {'I', "init-steps", true, false}, {'j', "jobs", true, false}, {'L', "latency-limit", true, false},
	{'M', "protocol", true, false}, {'R', "rate", true, false}, {'s', "scale", true, false}, {'t', "transactions", true, false},
	{'T', "time", true, false}, {'C', "connect", false, false}, {'i', "initialize", false, false}, {'l', "log", false, false},
	{'n', "no-vacuum", false, false}, {'N', "skip-some-updates", false, false}, {'q', "quiet", false, false},
	{'r', "report-per-command", false, false}, {'S', "select-only", false, false}, {'v', "vacuum-all", false, false},
	{0, "partitions", true, false}, {0, "partition-method", true, false}, {0, "max-tries", true, false}, {0, "random-seed", true, false},
	{0, "unlogged-tables", false, false}, {0, "foreign-keys", false, false},
	{'h', "host", true, true}, {'p', "port", true, true}, {'U', "username", true, true}, {'d', "dbname", false, true},
	{'P', "progress", true, true}, // a password up to 8.2
}

// readPgbench fills c in and returns how many arguments belong to it.
func readPgbench(c *Command, args []argument) int {
	database := false
	for i := 0; i < len(args); i++ {
		a := args[i]
		add := func(o pgbenchOption, value string) {
			if o.takes && value == "" && i+1 < len(args) && args[i+1].Word != "" {
				i++
				value = args[i].joined()
			}
			if !o.private {
				c.Options = append(c.Options, Option{o.name, bare(value)})
			}
			c.Init = c.Init || o.name == "initialize"
		}
		switch {
		case a.Long != "":
			add(longOption(bare(a.Long)[2:]), a.Value)
		case a.Short != "":
			for letters := bare(a.Short)[1:]; letters != ""; letters = letters[1:] {
				known := slices.IndexFunc(pgbenchOptions, func(o pgbenchOption) bool { return o.letter == letters[0] })
				if known < 0 {
					break
				}
				if o := pgbenchOptions[known]; o.takes {
					add(o, letters[1:])
					break
				}
				add(pgbenchOptions[known], "")
			}
		case database || i+1 < len(args) && args[i+1].Word != "":
			return i // the sentence goes on
		default:
			database = true
		}
	}
	return len(args)
}

// joined puts the "=" back into a word such as scale=7, which the grammar captured as two.
func (a argument) joined() string {
	var b strings.Builder
	for _, t := range a.Tokens {
		b.WriteString(strings.TrimSpace(t.Value))
	}
	return b.String()
}

func longOption(name string) pgbenchOption {
	for _, o := range pgbenchOptions {
		if o.name == name || o.name+"s" == name || len(name) > 3 && strings.HasPrefix(o.name, name) {
			return o
		}
	}
	return pgbenchOption{name: name, private: strings.Contains(name, "pass")}
}

// readSysbench fills c in and returns how many arguments belong to it.
func readSysbench(c *Command, args []argument) int {
	for i := 0; i < len(args); i++ {
		a := args[i]
		switch word := bare(a.Word); {
		case a.Long != "":
			name, value := bare(a.Long)[2:], bare(a.Value)
			switch {
			case name == "test":
				c.Test = strings.TrimSuffix(path.Base(value), ".lua")
			case !strings.HasPrefix(name, "mysql-") && !strings.HasPrefix(name, "pgsql-") && !strings.Contains(name, "pass"):
				c.Options = append(c.Options, Option{name, value})
			}
		case word == "run" || word == "prepare" || word == "cleanup":
			c.Init = word != "run"
		case c.Test == "" && word != "":
			c.Test = strings.TrimSuffix(path.Base(word), ".lua")
		default:
			return i
		}
	}
	return len(args)
}

// Clients returns the number of connections: pgbench's clients or sysbench's threads.
func (c *Command) Clients() int {
	return max(c.Int("client"), c.Int("threads"), c.Int("num-threads"))
}

// Seconds returns the requested length of the run.
func (c *Command) Seconds() int { return max(c.Int("time"), c.Int("max-time")) }

// Workload returns the name of what is run, or "" for a command that only loads data.
func (c *Command) Workload() string {
	if c.Init || c.Tool == "sysbench" {
		return c.Test
	}
	var scripts []string
	for _, o := range c.Options {
		switch o.Name {
		case "select-only":
			scripts = append(scripts, "select-only")
		case "skip-some-updates":
			scripts = append(scripts, "simple-update")
		case "builtin":
			scripts = append(scripts, builtinNamed(o.Value))
		case "file":
			scripts = append(scripts, o.Value)
		}
	}
	if len(scripts) == 0 {
		return "tpcb-like"
	}
	return strings.Join(scripts, " + ")
}

func builtinNamed(prefix string) string {
	for _, name := range []string{"tpcb-like", "select-only", "simple-update"} {
		if len(prefix) > 1 && strings.HasPrefix(name, prefix) {
			return name
		}
	}
	return prefix
}
