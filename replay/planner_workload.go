package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/thread"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var toolNames = map[string]string{"dbt2": "DBT-2", "hammerdb": "HammerDB", "benchbase": "BenchBase"}

// toolOf returns the plan's tool for a result.
func (k *planner) toolOf(r *parser.Result) (string, error) {
	tool := r.Tool
	if r.Unit == "NOTPM" || r.Unit == "NOPM" {
		tool = map[string]string{"NOTPM": "dbt2", "NOPM": "hammerdb"}[r.Unit]
	}
	// A mail that only mentions pgbench has not measured rows a second with it.
	transactions := r.Kind != parser.Throughput || r.Unit == "" || strings.HasSuffix(strings.ToLower(r.Unit), "ps") || strings.HasPrefix(r.Unit, "t")
	c := k.thread.Command(r, "", false)
	byHand := r.Kind == parser.Time && r.Basis != parser.FromTool && c == nil && !strings.Contains(r.Metric, "latency")
	switch hasSQL := k.sql.HasSQL(); {
	case tool == inWords:
		return tool, nil
	case tool == "psql" || tool == "explain", hasSQL && r.Kind == parser.Time && (tool == "time" || byHand):
		return "sql", nil
	case hasSQL && tool == "" && r.Kind == parser.Time && (c == nil || k.sql.IsUnderStatement(r)):
		return "sql", nil
	case (tool == "pgbench" || tool == "sysbench") && (transactions || c != nil):
		return tool, nil
	case tool == "" && c != nil && (c.Mail == k.mail.Message || r.Unit == "tps"):
		return c.Tool, nil
	case tool == "" && r.Unit == "tps":
		k.plan.note("tool", assumed, "pgbench, since the figures are in tps")
		return "pgbench", nil
	case tool == "pgbench" || tool == "sysbench" || tool == "time":
		tool = ""
	}
	if tool == "" && k.leavesGaps() || k.Workload.namesWork() {
		return inWords, nil
	}
	return "", fmt.Errorf("%s cannot be replayed; hearsay runs pgbench, sysbench's OLTP tests and timed SQL statements",
		cmp.Or(toolNames[tool], tool, "a benchmark that the mail does not name"))
}

// workload adds what a pair of results was measured with to the plan. It returns its name, and what each side has of its own.
// It fills in what the first result lacks and its command gives.
func (k *planner) workload(pair [2]*parser.Result) (name string, own [2]Side, err error) {
	tool, err := k.toolOf(pair[0])
	if err != nil {
		return "", own, err
	}
	w := Workload{Tool: tool, Options: map[string]string{}}
	switch tool {
	case inWords:
		k.planWords(&w)
	case "sql":
		w.Name, pair[0].Clients = "statement", 1
		own = k.take(&w, k.sql.Statement(pair))
	case "pgbench":
		k.planCommands(&w, pair[0])
		own = k.planPgbench(&w, pair)
	default:
		k.planCommands(&w, pair[0])
		if err := k.planSysbench(&w, pair[0]); err != nil && !k.Workload.namesWork() {
			return "", own, err
		}
	}
	for name, n := w.Name, 2; ; n++ {
		switch same := k.plan.workload(w.Name); {
		case same == nil:
			k.plan.Workloads = append(k.plan.Workloads, w)
			return w.Name, own, nil
		case same.sql() == w.sql() && fmt.Sprint(same.Options) == fmt.Sprint(w.Options):
			return w.Name, own, nil
		}
		w.Name = fmt.Sprintf("%s (%d)", name, n)
	}
}

// take puts the SQL behind two figures into a workload, and returns what each side has of its own.
func (k *planner) take(w *Workload, work *transcript.Work) (own [2]Side) {
	files := func(scripts []transcript.File) (all []File) {
		for _, f := range scripts {
			all = append(all, File(f))
		}
		return all
	}
	w.Setup, w.Scripts, k.plan.Superuser = work.Setup, files(work.Scripts), k.plan.Superuser || work.Superuser
	if work.Figure != "" {
		w.Options["figure"] = work.Figure
	}
	for i, side := range work.Own {
		own[i] = Side{Setup: side.Setup, Scripts: files(side.Scripts), Settings: side.Settings}
		for name, value := range side.Settings {
			own[i].Settings[name] = k.text.ValueOf(name, value)
		}
	}
	for _, what := range work.Missing {
		k.plan.lack(what)
	}
	for _, how := range work.Deviations {
		k.plan.deviate("%s", how)
	}
	for _, o := range work.Origins {
		k.plan.note(o.Of, map[bool]string{false: stated, true: adapted}[o.Adapted], "%s", o.Where)
	}
	return own
}

// planCommands takes the options of the commands that loaded the data and ran the test.
func (k *planner) planCommands(w *Workload, r *parser.Result) {
	for _, init := range []bool{true, false} {
		c := k.thread.Command(r, w.Tool, init)
		if c == nil {
			continue
		}
		k.takeOptions(w.Options, w.Tool, c.Options, k.thread.PlaceOf(c.Mail, c.Span))
		// With only its own scripts, the scale that pgbench prints says nothing about the data.
		if init && c.Scale > 0 && (r.Scale == 0 || r.Scale == 1 && !workload.IsBuiltin("pgbench", r.Workload)) {
			r.Scale = c.Scale
		}
		if !init {
			r.Workload, r.Mode = cmp.Or(workload.Specific(r.Workload), c.Workload, r.Workload), cmp.Or(r.Mode, c.Mode)
		}
		k.planLoop(c, r)
		if !init && c.Mail != k.mail.Message && k.describesOwnWorkload() && workload.IsBuiltin("pgbench", c.Workload) {
			r.Workload = k.first.Workload
		}
		if !init && c.Mail != k.mail.Message {
			r.Clients, r.Threads, r.Scale = cmp.Or(r.Clients, max(0, c.Clients)), cmp.Or(r.Threads, c.Threads), cmp.Or(r.Scale, c.Scale)
			r.Duration = cmp.Or(r.Duration, c.Duration)
			k.plan.note("command", assumed, "the one at %s", k.thread.PlaceOf(c.Mail, c.Span))
		}
	}
	delete(w.Options, "jobs") // the cells have it
	if workload.Check(w.Tool, "protocol", r.Mode) == nil {
		w.Options["protocol"] = r.Mode
	}
}

func (k *planner) takeOptions(into map[string]string, tool string, given []parser.Option, place string) {
	for _, o := range given {
		switch name, value := workload.Modern(tool, o.Name, o.Value); {
		case name == "":
		case workload.Check(tool, name, value) == nil:
			into[name] = value
			if name != "jobs" {
				k.plan.note("option "+name, stated, "%s", place)
			}
		case name != "jobs" && name != "protocol": // as in -j $n; the figures' labels have these
			k.plan.deviate("%s's option %s is left out", tool, strings.TrimSpace(o.Name+" "+o.Value))
		}
	}
}

// planLoop looks at the options that a shell loop varies. The figures' labels must give their values.
func (k *planner) planLoop(c *thread.Command, r *parser.Result) {
	given := map[string]string{}
	for _, o := range c.Options {
		given[o.Name] = o.Value
	}
	varies := func(name string) bool { return strings.ContainsAny(given[name], "$<") }
	if varies("client") && given["jobs"] == given["client"] {
		r.Threads = cmp.Or(r.Threads, r.Clients)
	}
	known := map[string]bool{"client": r.Clients > 0, "threads": r.Clients > 0, "scale": r.Scale > 0, "protocol": r.Mode != "" || prose.Variant(r.Variant).Mode() != ""}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if varies(name) && !known[name] {
			k.plan.lack(fmt.Sprintf("the value of %s in %s's option %s", given[name], c.Tool, name))
		}
	}
}

func (k *planner) describesOwnWorkload() bool {
	return k.sql.HasScript() || prose.NamesScript(k.text.Above(k.first))
}

// scriptNames returns the scripts that a result was measured with. pgbench's default is one only on evidence, like any other.
func (k *planner) scriptNames(r *parser.Result) []string {
	if name := workload.Specific(r.Workload); name != "" {
		return strings.Split(name, " + ")
	}
	text := k.text.Above(k.first)
	if !strings.Contains(strings.ToLower(text), "pgbench") {
		text = ""
	}
	named := prose.Builtins(r.Label, text)
	switch {
	case r.Workload != "" || k.describesOwnWorkload() && (len(named) != 1 || k.sql.HasSQL() || strings.Contains(text, "custom")):
		return []string{transcript.Unnamed}
	case len(named) == 1:
		k.plan.note("workload", stated, "in words")
		return named
	}
	k.plan.lack(lacksWorkload + "a script, or one of pgbench's builtins (tpcb-like, select-only, simple-update)")
	return nil
}

func (k *planner) planPgbench(w *Workload, pair [2]*parser.Result) (own [2]Side) {
	r := pair[0]
	var custom, builtins [2][]string
	for i, side := range pair {
		if workload.Specific(side.Workload) == "" {
			side = r
		}
		names := k.scriptNames(side)
		builtins[i] = only(names, func(name string) bool { return workload.IsBuiltin("pgbench", name) })
		custom[i] = only(names, func(name string) bool { return !slices.Contains(builtins[i], name) })
		w.Name = cmp.Or(w.Name, strings.Join(names, " + "), "unknown")
	}
	if w.Builtins = builtins[0]; !slices.Equal(builtins[0], builtins[1]) {
		k.plan.lack("each side's workload as a script: the sides cannot differ in pgbench's builtins")
	}
	own = k.take(w, k.sql.Scripts(pair, custom, len(w.Builtins) > 0, w.variables()))
	run := slices.IndexFunc(k.mail.Parsed.Runs, func(run parser.Run) bool { return run.ID == r.Run })
	if _, rated := w.Options["rate"]; run >= 0 && k.mail.Parsed.Runs[run].Throttled && !rated {
		k.plan.lack(lacksRate + " (option rate)")
	}
	return own
}

// rowsPerScale gives sysbench's tables a scale, as large as pgbench's.
const rowsPerScale = 100_000

func (w *Workload) sysbenchTables() (tables, rows int) {
	tables, _ = strconv.Atoi(w.Options["tables"]) // 0 if it is not given
	rows, _ = strconv.Atoi(w.Options["table-size"])
	return max(1, tables), cmp.Or(rows, 10_000)
}

func (w *Workload) sysbenchScale() int {
	tables, rows := w.sysbenchTables()
	return (tables*rows + rowsPerScale - 1) / rowsPerScale
}

func (k *planner) planSysbench(w *Workload, r *parser.Result) error {
	var options []parser.Option
	if c := k.thread.Command(r, "sysbench", false); c != nil {
		options = c.Options
	}
	for _, o := range options {
		switch n, _ := strconv.Atoi(o.Value); strings.ReplaceAll(o.Name, "_", "-") { // 0 for a variable
		case "num-threads":
			r.Clients = cmp.Or(r.Clients, n)
		case "max-time":
			r.Duration = cmp.Or(r.Duration, float64(n))
		}
	}
	if k.text.OnMySQL() {
		k.plan.lack("a benchmark of PostgreSQL: this one ran on MySQL")
	}
	w.Name = workload.SysbenchTest(r.Workload, func(name string) (string, bool) {
		if i := slices.IndexFunc(options, func(o parser.Option) bool { return strings.ReplaceAll(o.Name, "_", "-") == name }); i >= 0 {
			return options[i].Value, true
		}
		return "", false
	})
	switch {
	case w.Name == "":
		w.Name = "oltp_read_write"
		k.plan.lack("the name of sysbench's test, in place of " + w.Name)
	case !workload.IsBuiltin("sysbench", w.Name):
		return fmt.Errorf("sysbench's test %s cannot be replayed; hearsay runs only its OLTP tests", w.Name)
	case w.Name != r.Workload:
		k.plan.deviate("sysbench's old test %s is run as %s, the nearest of today's", r.Workload, w.Name)
	}
	if _, sized := w.Options["table-size"]; !sized {
		k.plan.note("option table-size", assumed, "sysbench's default; the mail does not say")
	}
	w.Builtins, r.Scale = []string{w.Name}, w.sysbenchScale()
	return nil
}

// variables returns the names of those that pgbench gives a workload's scripts.
func (w *Workload) variables() []string {
	return append(workload.Variables(w.Options), "scale", "client_id", "random_seed", "default_seed")
}

// inWords is the tool of a benchmark for which the mail names none.
const inWords = "words"

// planWords leaves a workload open, for a model or a person to fill in.
func (k *planner) planWords(w *Workload) {
	w.Name, w.Tool, w.Scripts = "statement", "sql", []File{{Name: "statement"}}
	k.plan.lack(lacksWords)
}

const lacksCommand = "which command the claim is about"

func startsWith(text string, leads ...string) bool {
	return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(text, lead) })
}

// isLackOfWork reports whether something that is missing is part of what is run.
func isLackOfWork(what string) bool {
	return startsWith(what, lacksWords, lacksWorkload, lacksCommand, transcript.LacksScript, transcript.LacksStatement, transcript.LacksChoice, transcript.LacksValue)
}

// isLackOfData reports whether something that is missing is for a setup to make.
func isLackOfData(what string) bool {
	return startsWith(what, transcript.LacksSetup, transcript.LacksRows, transcript.LacksPartitions, transcript.LacksFile, lacksStep)
}

// Wants returns the flags of a replay that would supply what is missing, with a capital name for each value.
// It returns false if something is missing that only an edit of the plan can supply.
func (p *Plan) Wants() (flags []string, enough bool) {
	var pgbench []string
	for _, what := range p.Missing {
		switch timed := p.workload(p.Cells[0].Workload).Tool == "sql"; {
		case what == lacksWords || what == transcript.LacksStatement:
			flags = appendNew(flags, "--sql QUERY.sql", "--setup SETUP.sql")
		case isLackOfWork(what) && timed:
			flags = appendNew(flags, "--sql QUERY.sql")
		case isLackOfWork(what):
			pgbench = appendNew(pgbench, "-f SCRIPT.sql")
		case startsWith(what, lacksRate):
			pgbench = appendNew(pgbench, "-R RATE")
		case isLackOfData(what):
			flags = appendNew(flags, "--setup SETUP.sql")
		case startsWith(what, lacksLocale):
			flags = appendNew(flags, "--locale NAME")
		case startsWith(what, lacksBaseline, lacksPatch+" that adds"):
			flags = appendNew(flags, "--baseline BUILD")
		case startsWith(what, lacksPatch, lacksDifference):
			flags = appendNew(flags, "--baseline BUILD", "--candidate BUILD")
		default:
			return nil, false
		}
	}
	if pgbench != nil {
		flags = append(append(flags, "--"), pgbench...)
	}
	return strings.Fields(strings.Join(flags, " ")), true
}
