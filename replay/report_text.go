package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/internal/text/post"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/wording"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// How the items of a post start, or what they say, where the planner reads them back.
const (
	itemCommit  = "commit "
	itemPatch   = "patch "
	itemSet     = "set "
	itemOption  = "option "
	itemServer  = "PostgreSQL "
	itemTimed   = "timed by the client"
	itemRuns    = "runs of %d s"
	itemWhole   = "whole runs were asked for"
	itemSuper   = "the SQL runs as a superuser"
	itemOwnTool = "each side is driven by its own pgbench"
	itemClients = " -c $clients"
	onSide      = ", on the "
	notShown    = " (too long to show)"
)

// Text returns the report to paste into a mail. The parser reads its figures back, and [NewPlan] its plan.
// It may hold anything that a mail does, so it is not yet safe for a terminal.
func (r *Report) Text() string {
	p := &post.Post{Tables: r.tables()}
	add := func(name post.Name, items ...string) {
		if items = only(items, func(item string) bool { return item != "" }); len(items) > 0 {
			p.Facts = append(p.Facts, post.Fact{Name: name, Items: items})
		}
	}
	add(post.CPU, r.eachCell(cpuItem)...)
	add(post.Plans, r.planItems()...)
	add(post.Claim, r.Plan.Claim)
	if r.Plan.Expect != expectNothing && !r.Plan.Calibration {
		add(post.Outcome, r.eachCell(r.Plan.outcomeItem)...)
	}
	add(post.Baseline, sideItems(r.Plan.Baseline, r.Builds[0])...)
	add(post.Candidate, sideItems(r.Plan.Candidate, r.Builds[1])...)
	add(post.Settings, assignments("", r.Plan.Settings)...)
	add(post.Configure, r.Plan.Configure...)
	add(post.Servers, r.Servers()...)
	for _, w := range r.Plan.Workloads {
		if cells := only(r.Plan.Cells, func(c Cell) bool { return c.Workload == w.Name }); len(cells) > 0 {
			add(post.Workload, slices.Concat([]string{w.Name}, w.commands(cells), []string{r.Plan.Provenance()})...)
			p.Facts = append(p.Facts, w.sqlFacts("", w.Setup, w.Scripts)...)
		}
	}
	for i, side := range r.Plan.sides() {
		p.Facts = append(p.Facts, r.Plan.Workloads[0].sqlFacts(onSide+sideNames[i], side.Setup, side.Scripts)...)
	}
	m := r.Machine
	add(post.Machine, m.CPU, fmt.Sprintf("%s, %.0f GB of memory, load %.1f", phrase.Count(m.Cores, "core"), float64(m.Memory)/(1<<30), m.Load),
		strings.Trim(m.Kernel+", "+m.Governor, ", "))
	add(post.Method, r.methodItems()...)
	add(map[bool]post.Name{true: post.Notes, false: post.Deviations}[r.Plan.Own], r.Deviations...)
	add(post.Unused, r.Plan.Unused...)
	unfinished := ""
	if !r.Finished {
		unfinished = "unfinished; go on with --resume " + r.ID
	}
	add(post.Run, strings.TrimSuffix(r.ID+", "+r.Started.Format("2006-01-02 15:04 MST")+", on "+m.Name, ", on "), unfinished)
	lead := slices.Concat(post.Wrap(r.headline(), post.Width), post.Wrap(r.sentence(), post.Width))
	return strings.Join(lead, "\n") + "\n\n" + p.String()
}

// Provenance says in words whose workload a mail, a commit or a patch is replayed with. It is "" for a bench.
func (p *Plan) Provenance() string {
	switch by := p.WorkloadBy(); {
	case p.MessageID == "":
		return ""
	case by == "user" && !p.isGiven(ofWorkload):
		return "the author's, as the user changed it"
	case by == "model":
		return "a model's, in whole or in part"
	default:
		return "the " + by + "'s"
	}
}

// headline returns the outcome without its figures, which the sentence has.
func (r *Report) headline() string {
	text, _, _ := strings.Cut(r.Summary, ":")
	switch {
	case r.Plan.Calibration:
		text = r.Summary
	case r.Plan.Expect == expectNothing && r.Control:
		text = "control, with one build and one configuration on both sides"
	case r.Plan.Expect == expectNothing || text == "":
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func (r *Report) sentence() string {
	rows := make([]wording.Row, len(r.Cells))
	for i, c := range r.Cells {
		if rows[i] = (wording.Row{Metric: c.Metric, Clients: c.Clients}); c.Ratio != nil {
			rows[i].Ratio = *c.Ratio
		}
		if c.Low != nil {
			rows[i].Low, rows[i].High = *c.Low, *c.High
		}
	}
	return wording.Sentence(rows)
}

// Servers says in words what locale the servers had, and how they differed though the plan did not ask for it.
func (r *Report) Servers() []string {
	var sides [2]wording.Server
	for i, b := range r.Builds {
		sides[i] = wording.Server{Locale: b.Locale, Encoding: b.Encoding, Configure: b.Configure, CFlags: b.CFlags, Settings: map[string]string{}}
		for _, d := range r.Differences {
			if value := [2]*string{d.Baseline, d.Candidate}[i]; value != nil {
				sides[i].Settings[d.Name] = *value
			}
		}
	}
	return wording.Servers(sides[0], sides[1])
}

func (r *Report) tables() (tables []post.Table) {
	for i, c := range r.Plan.Cells {
		// From the runs, since a report of an earlier version has medians, which its ratio does not follow from.
		runs := only(r.Runs, func(run RunReport) bool { return run.Cell == i+1 })
		change, _ := r.compare(runs, c, c.Metric)
		if change == nil {
			continue
		}
		t := post.Table{Workload: c.Workload, Metric: c.Metric}
		if r.Plan.work(c).scales() || c.Scale > 1 {
			t.Scale = c.Scale
		}
		if n := len(tables); n == 0 || tables[n-1].Title() != t.Title() {
			tables = append(tables, t)
		}
		row := post.Row{Clients: c.Clients, Baseline: change.Baseline, Candidate: change.Candidate, Runs: len(runs) / 2}
		if change.Low != nil {
			row.Low, row.High = *change.Low, *change.High
		}
		last := &tables[len(tables)-1]
		last.Rows = append(last.Rows, row)
	}
	return tables
}

// eachCell returns what there is to say of each cell, after its name if there are several.
func (r *Report) eachCell(say func(Cell, CellReport) string) (items []string) {
	for i, c := range r.Cells {
		item := say(r.Plan.Cells[i], c)
		if item != "" && len(r.Cells) > 1 {
			item = fmt.Sprintf("%s, %s, scale %d: %s", c.Workload, phrase.Count(c.Clients, "client"), c.Scale, item)
		}
		items = append(items, item)
	}
	return items
}

// unlikePlans returns the rounds of a cell in which the sides had different plans.
func unlikePlans(runs []RunReport) [][]RunReport {
	return only(slices.Collect(slices.Chunk(runs, 2)), func(round []RunReport) bool { return round[0].Plan != round[len(round)-1].Plan })
}

// planItems says where the sides' plans differ, and shows the first two that do.
func (r *Report) planItems() (items []string) {
	for i, c := range r.Cells {
		runs := only(r.Runs, func(run RunReport) bool { return run.Cell == i+1 })
		unlike := unlikePlans(runs)
		if len(unlike) == 0 {
			continue
		}
		lead := fmt.Sprintf("the sides' plans differ in %d of %s", len(unlike), phrase.Count(c.Rounds, "round"))
		if len(r.Cells) > 1 {
			lead = c.Workload + ": " + lead
		}
		items = append(items, lead)
		for n, run := range unlike[0] {
			item := sideNames[n] + ": " + cmp.Or(run.Plan, "none")
			if slices.ContainsFunc(runs, func(other RunReport) bool { return other.Side == run.Side && other.Plan != run.Plan }) {
				item += "; another in other rounds"
			}
			items = append(items, item)
		}
	}
	return items
}

func cpuItem(_ Cell, c CellReport) string {
	if c.CPU == nil {
		return ""
	}
	item := fmt.Sprintf("%s to %s ms, %s", post.Figure(c.CPU.Baseline), post.Figure(c.CPU.Candidate), phrase.Percent(c.CPU.Ratio))
	if c.CPU.Low != nil {
		item += fmt.Sprintf(" (95%%: %s to %s)", phrase.Percent(*c.CPU.Low), phrase.Percent(*c.CPU.High))
	}
	return item
}

func (p *Plan) outcomeItem(planned Cell, c CellReport) string {
	switch m := planned.Mail; {
	case m.Baseline > 0:
		figures := strings.TrimSpace(phrase.Figure(m.Baseline) + " to " + phrase.Figure(m.Candidate) + " " + m.Unit)
		return fmt.Sprintf("%s; the mail had %s, %s", c.Summary, figures, phrase.Percent(planned.ClaimedRatio))
	case planned.ClaimedRatio > 0 && p.TargetBy() == "user":
		return c.Summary + "; that target is " + p.Claimed(planned)
	case planned.ClaimedRatio > 0:
		return c.Summary + "; the mail claims " + p.Claimed(planned)
	}
	return c.Summary
}

func sideItems(s Side, b Build) []string {
	items := []string{cmp.Or(strings.TrimSpace(s.Variant), b.Side)}
	if commitHash.FindString(b.Name) == b.Name && b.Name != "" {
		items = append(items, itemCommit+b.Name)
	} else if b.Name != s.Variant && b.Name != "" {
		items = append(items, "at "+b.Name)
	}
	for _, f := range s.Patches {
		items = append(items, itemPatch+f.Name)
	}
	items = append(items, itemServer+b.Version+", hash "+b.Hash)
	return slices.Concat(items, assignments(itemSet, s.Settings), assignments(itemOption, s.Options))
}

func assignments(lead string, values map[string]string) (items []string) {
	for _, name := range sortedKeys(values) {
		items = append(items, lead+name+" = "+values[name])
	}
	return items
}

// commands returns how a workload's cells were loaded and run. Clients and scales that vary are in the tables.
func (w *Workload) commands(cells []Cell) []string {
	line := func(args ...[]string) string { return strings.Join(slices.Concat(args...), " ") }
	switch w.Tool {
	case "sql":
		return append([]string{itemTimed}, assignments(itemOption, w.Options)...)
	case "sysbench":
		return []string{line([]string{w.Tool}, w.Builtins, workload.Args(w.Tool, workload.Load|workload.Run, w.Options))}
	}
	flags := workload.Pgbench{Builtins: w.Builtins, Options: w.Options, Clients: cells[0].Clients, Scale: cells[0].Scale}
	for _, f := range w.Scripts {
		flags.Files = append(flags.Files, f.weighted())
	}
	for _, c := range cells {
		if flags.Threads = max(flags.Threads, c.Threads); c.Clients != flags.Clients {
			flags.Clients = 0
		}
		if c.Scale != flags.Scale {
			flags.Scale = 0
		}
	}
	run := line([]string{"pgbench -n"}, flags.Flags(workload.Run))
	if flags.Clients == 0 {
		run += itemClients
	}
	if !w.scales() {
		return []string{run}
	}
	return []string{line([]string{"pgbench -i"}, flags.Flags(workload.Load)), run}
}

func (f File) weighted() string {
	if f.Weight > 0 {
		return fmt.Sprintf("%s@%d", f.Name, f.Weight)
	}
	return f.Name
}

// sqlFacts shows a setup and some scripts, unless one is more than anyone would read in a mail.
func (w *Workload) sqlFacts(where, setup string, scripts []File) (facts []post.Fact) {
	add := func(name post.Name, f File, p parsed) {
		const longest = 8 << 10
		fact := post.Fact{Name: name, Items: []string{strings.Join(strings.Fields(f.weighted()), " ") + where}}
		if len(f.Text) > longest {
			fact.Items[0] += notShown
		} else {
			fact.Text = script.Fold(strings.Trim(f.Text, "\n"), p.dialect, post.TextWidth)
		}
		fact.Items[0] = cutFront(fact.Items[0])
		facts = append(facts, fact)
	}
	if strings.TrimSpace(setup) != "" {
		add(post.Setup, File{Name: "setup.sql", Text: setup}, w.setup())
	}
	for _, f := range scripts {
		add(post.Script, f, w.script(File{}))
	}
	return facts
}

// cutFront shortens the line that names a script, since the script follows it at once.
func cutFront(item string) string {
	for len(post.Wrap(item, post.ItemWidth)) > 1 {
		item = string([]rune(item)[1:])
	}
	return item
}

func (r *Report) methodItems() []string {
	runs := fmt.Sprintf(itemRuns, r.Plan.DurationSeconds)
	if r.Restarted {
		runs += ", each on a newly started server"
	}
	order := "the sides run in random order"
	if sliced := only(r.Cells, func(c CellReport) bool { return c.Sliced }); len(sliced) == len(r.Cells) {
		order = "the sides take turns in short slices"
	} else if len(sliced) > 0 {
		order += ", in short slices where that is sound"
	}
	items := []string{runs, order, "geometric means; the interval holds at any stop"}
	for item, holds := range map[string]bool{itemWhole: r.Plan.WholeRuns, itemSuper: r.Plan.Superuser, itemOwnTool: r.Plan.OwnPgbench} {
		if holds {
			items = append(items, item)
		}
	}
	slices.Sort(items[3:])
	return items
}
