package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay/internal/draft"
)

// These start the things that can be missing and that a model may draft, beside lacksDifference.
const (
	lacksWords      = "the workload, except in words"
	lacksWorkload   = "the workload: "
	lacksScript     = "the script"
	lacksStatement  = "the statement that was timed"
	lacksChoice     = "which statement was timed"
	lacksSetup      = "the setup that makes the "
	lacksRows       = "the rows of the table"
	lacksPartitions = "the partitions of the table"
	lacksStep       = "the setup for a step that is only told in words"
	lacksValue      = "what stands in the SQL for"
	lacksRate       = "the rate that pgbench was held to"
)

// twoMachines ends the lacksDifference that no SQL can make up for.
const twoMachines = ": they are two machines, so give each as a server's URL"

// gaps is the room that a plan has for a draft.
type gaps struct {
	plan  *Plan    // cut down to the rows that one draft can stand for
	lacks []string // those of its Missing that a draft may supply
	keys  []draft.Key
}

// Draftable reports whether a plan from [NewPlan] lacks something that a [Drafter] may supply.
func (p *Plan) Draftable() bool { return len(p.gaps().lacks) > 0 }

func (p *Plan) gaps() gaps {
	if len(p.mails) == 0 {
		return gaps{}
	}
	g := gaps{plan: p.firstRows()}
	for _, what := range p.Missing {
		if keys := g.plan.keysFor(what); keys != nil {
			g.lacks, g.keys = append(g.lacks, what), append(g.keys, keys...)
		}
	}
	if g.allows(draft.Script) && g.allows(draft.Sides) {
		g.keys = append(g.keys, draft.SideScripts)
	}
	if g.allows(draft.Setup) && g.plan.Workloads[0].Setup != "" {
		g.keys = append(g.keys, draft.SetupBefore)
	}
	slices.Sort(g.keys)
	g.keys = slices.Compact(g.keys)
	return g
}

func (g gaps) allows(key draft.Key) bool { return slices.Contains(g.keys, key) }

func (g gaps) has(lead string) bool { return len(after(lead, g.lacks)) > 0 }

// keysFor returns the parts of a draft that can supply something that is missing.
func (p *Plan) keysFor(what string) []draft.Key {
	is := func(leads ...string) bool {
		return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(what, lead) })
	}
	whole := []draft.Key{draft.Script, draft.Setup, draft.Settings}
	var load []draft.Key
	if !slices.ContainsFunc(p.Cells, func(c Cell) bool { return c.Mail.Clients > 0 }) {
		load = append(load, draft.Clients)
	}
	if !slices.ContainsFunc(p.Cells, func(c Cell) bool { return c.Mail.Scale > 0 }) {
		load = append(load, draft.Scale)
	}
	switch {
	case is(lacksWords):
		return slices.Concat(whole, load, []draft.Key{draft.Tool, draft.Builtin, draft.Figure})
	case is(lacksWorkload):
		return slices.Concat(whole, load, []draft.Key{draft.Builtin})
	case is(lacksStatement, lacksChoice):
		return append(whole, draft.Figure)
	case is(lacksScript) && p.lacksOneScript():
		return whole
	case is(lacksSetup, lacksRows, lacksPartitions, lacksStep):
		return []draft.Key{draft.Setup}
	case is(lacksValue):
		return []draft.Key{draft.Variables}
	case is(lacksRate):
		return []draft.Key{draft.Rate}
	case is(lacksDifference) && !strings.HasSuffix(what, twoMachines):
		return []draft.Key{draft.Sides}
	}
	return nil
}

func (f File) isEmpty() bool { return f.Text == "" }

func (p *Plan) lacksOneScript() bool {
	return len(only(p.Workloads[0].Scripts, File.isEmpty)) == 1 && len(after(lacksScript, p.Missing)) == 1
}

// firstRows returns a copy of a plan with the rows that differ from the first only in their load. One draft cannot stand
// for both "1 column" and "100 columns".
func (p *Plan) firstRows() *Plan {
	c, first := p.clone(), p.Cells[0]
	c.Cells = only(c.Cells, func(o Cell) bool { return o.Workload == first.Workload && o.label == first.label })
	c.Workloads = only(c.Workloads, func(w Workload) bool { return w.Name == first.Workload })
	if n := len(p.Cells) - len(c.Cells); n > 0 {
		c.deviate("the draft is for the row %q, which leaves out %s", first.label, phrase.Count(n, "other"))
	}
	return c
}

// clone returns a copy in which all that a draft writes to is its own.
func (p *Plan) clone() *Plan {
	own := func(m map[string]string) map[string]string {
		c := map[string]string{}
		maps.Copy(c, m)
		return c
	}
	c := *p
	c.Deviations, c.Missing, c.Origins = slices.Clone(p.Deviations), slices.Clone(p.Missing), slices.Clone(p.Origins)
	c.Cells, c.Workloads, c.Settings = slices.Clone(p.Cells), slices.Clone(p.Workloads), own(p.Settings)
	for i, w := range c.Workloads {
		c.Workloads[i].Options, c.Workloads[i].Scripts = own(w.Options), slices.Clone(w.Scripts)
	}
	for _, side := range c.sides() {
		side.Settings = own(side.Settings)
	}
	return &c
}

// question tells the model of the benchmark, and nothing of the user's builds or machine.
func (g gaps) question() draft.Question {
	p, w, cell := g.plan, g.plan.Workloads[0], g.plan.Cells[0]
	var plan strings.Builder
	tell := func(name string, values ...string) {
		if text := strings.TrimSpace(strings.Join(values, "\n")); text != "" {
			fmt.Fprintf(&plan, "%s: %s\n", name, text)
		}
	}
	tellSQL := func(where, setup string, scripts []File, settings map[string]string) {
		tell("settings"+where, assignments("", settings)...)
		tell("setup"+where, setup)
		for _, f := range scripts {
			tell("script "+f.Name+where, f.Text)
		}
	}
	tell("claim", p.Claim)
	tell("row", cell.label)
	if m := cell.Mail; m.Baseline > 0 {
		tell("figures", fmt.Sprintf("%g on the baseline and %g on the candidate %s", m.Baseline, m.Candidate, m.Unit))
	}
	if !g.allows(draft.Tool) {
		tell("tool", w.Tool)
	}
	tell("builtins", w.Builtins...)
	tell("options", assignments("", w.Options)...)
	tellSQL("", w.Setup, w.Scripts, p.Settings)
	for i, side := range p.sides() {
		tell(sideNames[i], side.Variant)
		tellSQL(onSide+sideNames[i], side.Setup, side.Scripts, side.Settings)
	}
	return draft.Question{Mails: p.mails, Earlier: p.earlier, Plan: plan.String(), Lacks: g.lacks, Keys: g.keys}
}
