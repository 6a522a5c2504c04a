package replay

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var toolNames = map[string]string{"dbt2": "DBT-2", "hammerdb": "HammerDB", "benchbase": "BenchBase"}

// toolOf returns the plan's tool for a result.
func (k *planner) toolOf(r *parser.Result) (string, error) {
	tool := r.Tool
	if r.Unit == "NOTPM" || r.Unit == "NOPM" {
		tool = map[string]string{"NOTPM": "dbt2", "NOPM": "hammerdb"}[r.Unit]
	}
	switch c := k.command(r, "", false); {
	case tool == "pgbench" || tool == "sysbench":
		return tool, nil
	case tool == "psql" || tool == "explain" || tool == "" && r.Kind == parser.Time && k.timedStatement(r) != nil:
		return "sql", nil
	case tool == "" && c != nil && (c.mail == k.mail.Message || r.Unit == "tps"):
		return c.Tool, nil
	case tool == "" && r.Unit == "tps":
		k.plan.note("tool", assumed, "pgbench, since the figures are in tps")
		return "pgbench", nil
	}
	return "", fmt.Errorf("%s cannot be replayed; hearsay runs pgbench, sysbench's OLTP tests and timed SQL statements",
		cmp.Or(toolNames[tool], tool, "a benchmark that the mail does not name"))
}

// workload adds what a result was measured with to the plan, and returns its name. It fills in what r lacks and its command gives.
func (k *planner) workload(r *parser.Result) (string, error) {
	tool, err := k.toolOf(r)
	if err != nil {
		return "", err
	}
	w := Workload{Tool: tool, Options: map[string]string{}}
	if tool == "sql" {
		k.planStatement(&w, r)
	} else {
		k.planCommands(&w, r)
		if tool == "pgbench" {
			k.planPgbench(&w, r)
		} else if err := k.planSysbench(&w, r); err != nil {
			return "", err
		}
	}
	k.plan.Superuser = k.plan.Superuser || script.NeedsSuperuser(w.sql())
	for name, n := w.Name, 2; ; n++ {
		switch same := k.plan.workload(w.Name); {
		case same == nil:
			k.plan.Workloads = append(k.plan.Workloads, w)
			return w.Name, nil
		case same.sql() == w.sql() && fmt.Sprint(same.Options) == fmt.Sprint(w.Options):
			return w.Name, nil
		}
		w.Name = fmt.Sprintf("%s (%d)", name, n)
	}
}

// planCommands takes the options of the commands that loaded the data and ran the test.
func (k *planner) planCommands(w *Workload, r *parser.Result) {
	for _, init := range []bool{true, false} {
		c := k.command(r, w.Tool, init)
		if c == nil {
			continue
		}
		k.takeOptions(w.Options, w.Tool, c.Options, k.placeOf(c.mail, c.Span))
		// With only its own scripts, the scale that pgbench prints says nothing about the data.
		if init && c.Scale > 0 && (r.Scale == 0 || r.Scale == 1 && !workload.IsBuiltin("pgbench", r.Workload)) {
			r.Scale = c.Scale
		}
		if !init {
			r.Workload, r.Mode = cmp.Or(specific(r.Workload), c.Workload, r.Workload), cmp.Or(r.Mode, c.Mode)
		}
		if !init && c.mail != k.mail.Message {
			r.Clients, r.Threads, r.Scale = cmp.Or(r.Clients, max(0, c.Clients)), cmp.Or(r.Threads, c.Threads), cmp.Or(r.Scale, c.Scale)
			r.Duration = cmp.Or(r.Duration, c.Duration)
			k.plan.note("command", assumed, "the one at %s", k.placeOf(c.mail, c.Span))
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

// specific returns "" for what pgbench prints in place of a script's name.
func specific(name string) string {
	if strings.EqualFold(name, "Custom query") || name == "multiple scripts" {
		return ""
	}
	return name
}

var namesScript = regexp.MustCompile(`(?i)\b(custom|pgbench|test|benchmark|attached|following)\s+script`)

func (k *planner) planPgbench(w *Workload, r *parser.Result) {
	names := strings.Split(specific(r.Workload), " + ")
	if names[0] == "" {
		switch {
		case r.Workload != "" || len(k.inlineScripts(k.mail.Message)) > 0 || namesScript.MatchString(k.mail.Body):
			names[0] = "custom"
		default:
			names[0] = "tpcb-like"
			k.plan.note("workload", assumed, "pgbench's default script; the mail names none")
			k.plan.deviate("the mail names no workload, so pgbench's default is run")
		}
	}
	w.Name = strings.Join(names, " + ")
	custom := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return workload.IsBuiltin("pgbench", name) })
	w.Builtins = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(custom, name) })
	if len(custom) > 0 {
		k.planScripts(w, r, custom)
	}
	run := slices.IndexFunc(k.mail.Parsed.Runs, func(run parser.Run) bool { return run.ID == r.Run })
	if _, rated := w.Options["rate"]; run >= 0 && k.mail.Parsed.Runs[run].Throttled && !rated {
		k.plan.lack("the rate that pgbench was held to (option rate)")
	}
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
	if c := k.command(r, "sysbench", false); c != nil {
		options = c.Options
	}
	w.Name = workload.SysbenchTest(r.Workload, func(name string) (string, bool) {
		if i := slices.IndexFunc(options, func(o parser.Option) bool { return o.Name == name }); i >= 0 {
			return options[i].Value, true
		}
		return "", false
	})
	switch {
	case w.Name == "":
		w.Name = "oltp_read_write"
		k.plan.note("workload", assumed, "sysbench's usual test; the mail names none")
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
