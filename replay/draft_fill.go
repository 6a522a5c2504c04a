package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/draft"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A filling is an answer on its way into a copy of a plan.
type filling struct {
	gaps
	*draft.Answer
	p        *Plan
	w        *Workload
	guard    draft.Guard
	mistakes []error
}

// fill returns the plan with an answer in its gaps, or the answer's mistakes. It runs nothing.
func (g gaps) fill(a *draft.Answer) (*Plan, error) {
	f := &filling{gaps: g, Answer: a, p: g.plan.clone(), guard: draft.Guard{MayAlter: g.has(lacksStep)}}
	f.w = &f.p.Workloads[0]
	for _, side := range f.p.sides() {
		f.guard.Stated = append(f.guard.Stated, f.w.on(side).setup().statements()...)
	}
	// Each step counts on those before it.
	for _, step := range []func(){f.checkKeys, f.fillTool, f.fillValues, f.fillSQL, f.checkSupplied} {
		if step(); f.mistakes != nil {
			return nil, errors.Join(f.mistakes...)
		}
	}
	return f.p, cmp.Or(f.p.validate(), f.p.triable())
}

func (f *filling) refuse(format string, args ...any) {
	f.mistakes = append(f.mistakes, fmt.Errorf(format, args...))
}

func (f *filling) checkKeys() {
	for _, key := range f.Keys() {
		if !f.allows(key) {
			f.refuse("%s cannot be drafted: the plan does not lack that", key)
		}
	}
	ways := only([]string{f.Script, f.Builtin, f.Baseline.Script + f.Candidate.Script}, func(text string) bool { return text != "" })
	if f.allows(draft.Script) && len(ways) != 1 || (f.Baseline.Script == "") != (f.Candidate.Script == "") {
		f.refuse("each side needs one script to run")
	}
}

func (f *filling) fillTool() {
	if f.allows(draft.Tool) {
		f.w.Tool = f.Tool
		f.p.noteDrafted("tool")
	}
	several := slices.ContainsFunc(f.p.Cells, func(c Cell) bool { return c.Clients > 1 }) || f.Clients > 1
	switch {
	case f.allows(draft.Tool) && f.Tool != "sql" && f.Tool != "pgbench":
		f.refuse(`tool must be "sql" or "pgbench"`)
	case f.w.Tool == "sql" && (several || f.Builtin != ""):
		f.refuse(`a builtin, or more than one client, needs the tool "pgbench"`)
	case f.allows(draft.Tool) && f.Tool == "pgbench" && f.allows(draft.Clients):
		f.p.deviate(noClients)
	}
}

func (f *filling) fillValues() {
	const most = 100_000
	if min(f.Clients, f.Scale, f.Rate) < 0 || max(f.Clients, f.Scale) > most {
		f.refuse("clients, scale and rate must be above 0, and the first two at most %d", most)
	}
	for i, c := range f.p.Cells {
		f.p.Cells[i].Clients, f.p.Cells[i].Scale = cmp.Or(f.Clients, c.Clients), cmp.Or(f.Scale, c.Scale)
	}
	if f.Clients > 0 {
		f.p.noteDrafted("clients")
	}
	if f.Scale > 0 {
		f.p.noteDrafted("scale")
	}
	if f.Rate > 0 {
		f.fillOption("rate", strconv.Itoa(f.Rate))
	}
	if f.Figure != "" {
		f.fillOption("figure", f.Figure)
	}
	f.fillSettings(f.p.Settings, f.Settings)
	f.fillSettings(f.p.Baseline.Settings, f.Baseline.Settings)
	f.fillSettings(f.p.Candidate.Settings, f.Candidate.Settings)
}

func (f *filling) fillOption(name, value string) {
	f.w.Options[name] = value
	f.p.noteDrafted("option " + name)
}

func (f *filling) fillSettings(into, given map[string]string) {
	for _, name := range sortedKeys(given) {
		isStated := func(side *Side) bool { _, is := f.plan.settingsOf(side)[name]; return is }
		switch {
		case slices.ContainsFunc(f.plan.sides(), isStated):
			f.refuse("the mail states %s, so it cannot be drafted", name)
		case name != strings.ToLower(name) || settings.UseOf(name, given[name]) != settings.Apply:
			f.refuse("%.80q = %.80q is not on the list of harmless settings", name, given[name])
		default:
			into[name] = given[name]
			f.p.noteDrafted("setting " + name)
		}
	}
}

// fillVariables gives pgbench its variables as options, and returns psql's as a setup.
func (f *filling) fillVariables() (setup string) {
	var lacking []string
	for _, written := range after(":", f.lacking().Values) {
		lacking = append(lacking, strings.Trim(written, `'"`))
	}
	for _, name := range sortedKeys(f.Variables) {
		switch value := f.Variables[name]; {
		case !slices.Contains(lacking, name):
			f.refuse("the plan does not lack the variable %.80q", name)
		case workload.Check("pgbench", workload.Variable+name, value) != nil:
			f.refuse("the variable %s must be a number or a word", name)
		case f.w.Tool == "pgbench":
			f.fillOption(workload.Variable+name, value)
		default:
			setup += fmt.Sprintf("\\set %s %s\n", name, value)
			f.p.noteDrafted("variable " + name)
		}
	}
	return setup
}

func (f *filling) fillSQL() {
	variables := f.fillVariables()
	f.fillSetup("setup", &f.w.Setup, f.SetupBefore, f.Setup)
	f.w.Setup = variables + f.w.Setup
	file := File{Name: map[string]string{"sql": "statement", "pgbench": unnamed}[f.w.Tool]}
	gap := slices.IndexFunc(f.w.Scripts, File.isEmpty)
	if gap >= 0 && !f.allows(draft.Tool) {
		file = f.w.Scripts[gap]
	}
	// with returns the mail's own scripts, with one more in the gap.
	with := func(of, text string) []File {
		f.mistakes = append(f.mistakes, f.guard.Script(of, text, f.w.script(file).dialect)...)
		f.p.noteDrafted(of)
		file.Text = text
		return slices.Insert(only(f.w.Scripts, func(o File) bool { return !o.isEmpty() }), max(0, gap), file)
	}
	for i, own := range []draft.Side{f.Baseline, f.Candidate} {
		side := f.p.sides()[i]
		if f.fillSetup(sideNames[i]+"'s setup", &side.Setup, "", own.Setup); own.Script != "" {
			side.Scripts = with(sideNames[i]+"'s script", own.Script)
		}
	}
	switch {
	case f.Script != "":
		f.w.Scripts = with("script "+file.Name, f.Script)
	case f.Builtin != "":
		f.w.Builtins, f.w.Scripts = []string{f.Builtin}, nil
		f.p.noteDrafted("workload")
	case f.allows(draft.Script):
		f.w.Scripts = nil
	}
}

// fillSetup puts drafted SQL around the mail's own, which keeps its origin.
func (f *filling) fillSetup(of string, setup *string, before, behind string) {
	if before+behind == "" {
		return
	}
	for _, part := range []struct{ text, where string }{{before, " before the mail's"}, {behind, " after the mail's"}} {
		if *setup == "" {
			part.where = ""
		}
		if part.text != "" {
			f.mistakes = append(f.mistakes, f.guard.Setup(of+part.where, part.text)...)
			f.p.noteDrafted(of + part.where)
		}
	}
	var err error
	if *setup, err = draft.Join(before, *setup, behind); err != nil {
		f.refuse("%w", err)
	}
}

// lacking returns what the SQL of either side uses, and nothing makes.
func (f *filling) lacking() (all script.Lacks) {
	for _, side := range f.p.sides() {
		w := f.w.on(side)
		var given []string
		if w.Tool == "pgbench" {
			given = w.variables()
		}
		l := script.Lacking(w.setup().statements(), w.measured(), given...)
		all.Rows, all.Partitions, all.Values = appendNew(all.Rows, l.Rows...), appendNew(all.Partitions, l.Partitions...), appendNew(all.Values, l.Values...)
	}
	return all
}

// checkSupplied strikes from Missing what the answer gives. It looks for what a trial would not notice, such as an empty table.
func (f *filling) checkSupplied() {
	still := f.lacking()
	if !f.has(lacksRows) && (!f.allows(draft.Script) || emptyOnPurpose.MatchString(f.p.mails[0].Body)) {
		still.Rows = nil
	}
	for i, names := range [][]string{still.Rows, still.Partitions, still.Values} {
		if len(names) > 0 {
			f.refuse("nothing gives %s %s", []string{lacksRows, lacksPartitions, lacksValue}[i], strings.Join(names, ", "))
		}
	}
	for _, what := range after(lacksStep, f.lacks) {
		for _, step := range toldSteps {
			if step.said.MatchString(what) && !step.shown.MatchString(f.p.allGiven()) {
				f.refuse("nothing gives %s%s", lacksStep, what)
			}
		}
	}
	if f.has(lacksRate) && f.Rate == 0 {
		f.refuse("nothing gives %s", lacksRate)
	}
	ownSides := slices.Contains(f.Keys(), draft.Sides)
	if ownSides && !f.p.sidesDiffer() {
		f.refuse("the two sides are the same")
	}
	f.p.Missing = slices.DeleteFunc(f.p.Missing, func(what string) bool {
		return slices.Contains(f.lacks, what) && (ownSides || !strings.HasPrefix(what, lacksDifference))
	})
}
