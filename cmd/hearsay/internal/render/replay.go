package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
)

func settingList(settings map[string]string) []string {
	var out []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		out = append(out, name+" = "+settings[name])
	}
	return out
}

func describeSide(s replay.Side, build string) string {
	parts := []string{strings.Join(slices.Compact([]string{s.Variant, build}), ": ")}
	for _, p := range s.Patches {
		parts = append(parts, "patch "+p.Name)
	}
	if s.Setup != "" {
		parts = append(parts, "its own setup")
	}
	if len(s.Scripts) > 0 {
		parts = append(parts, "its own script")
	}
	return strings.Join(slices.Concat(parts, optionList(s.Options), settingList(s.Settings)), ", ")
}

func optionList(options map[string]string) []string {
	return each(slices.Sorted(maps.Keys(options)), func(_ int, name string) string { return strings.TrimSuffix("--"+name+"="+options[name], "=") })
}

const factIndent = 14

func (t *Terminal) fact(name, text string) {
	if text != "" {
		t.wrapped("  "+t.styled(dim, fmt.Sprintf("%-*s", factIndent-2, name)), factIndent, text)
	}
}

func (t *Terminal) facts(name string, texts []string) {
	for _, text := range texts {
		if t.fact(name, text); text != "" {
			name = ""
		}
	}
}

func cellName(c replay.Cell) string {
	return fmt.Sprintf("%s, %s, scale %d", c.Workload, phrase.Count(c.Clients, "client"), c.Scale)
}

// Plan writes what a replay is about to run, with every line of the mail's own that it will execute.
func (t *Terminal) Plan(p *replay.Plan) {
	t.Printf("%s\n", t.styled(bold, "Plan for "+Safe(cmp.Or(p.Subject, p.MessageID))))
	t.fact("claim", p.Claim)
	t.fact("baseline", describeSide(p.Baseline, cmp.Or(p.Baseline.Build, "the commit that the mail is based on")))
	t.fact("candidate", describeSide(p.Candidate, cmp.Or(p.Candidate.Build, "the baseline's build")))
	t.fact("configure", strings.Join(p.Configure, " "))
	t.facts("building", append(settingList(p.Building.Env), p.Building.Command))
	t.fact("settings", strings.Join(settingList(p.Settings), ", "))
	t.facts("cells", each(p.Cells, func(_ int, c replay.Cell) string {
		if c.ClaimedRatio == 0 {
			return cellName(c)
		}
		whose := "in the mail"
		if p.TargetBy() == "user" {
			whose = "is your target"
		}
		return fmt.Sprintf("%s: %s %s %s", cellName(c), c.Metric, p.Claimed(c), whose)
	}))
	t.workloads(p)
	t.fact("time", PlanTime(p))
	var assumed []string
	for _, o := range p.Origins {
		if o.How == "assumed" && (o.Of != "own_pgbench" || p.OwnPgbench) {
			assumed = append(assumed, o.Of+": "+o.Where)
		}
	}
	t.facts("assumed", assumed)
	t.facts("deviations", p.Deviations)
	t.facts("not used", p.Unused)
	t.facts("missing", p.Missing)
	if !p.Own {
		t.facts("needs trust", p.Risks())
	}
}

// Draft writes what the trial of a model's draft is about to run.
func (t *Terminal) Draft(p *replay.Plan) {
	t.Printf("%s\n", t.styled(bold, "Draft for "+Safe(cmp.Or(p.Subject, p.MessageID))))
	t.fact("claim", p.Claim)
	t.fact("baseline", describeSide(p.Baseline, p.Baseline.Variant))
	t.fact("candidate", describeSide(p.Candidate, p.Candidate.Variant))
	t.fact("settings", strings.Join(settingList(p.Settings), ", "))
	t.workloads(p)
	t.facts("deviations", p.Deviations)
}

func (t *Terminal) workloads(p *replay.Plan) {
	for _, w := range p.Workloads {
		t.fact("tool", strings.Join(slices.Concat([]string{w.Tool}, w.Builtins, optionList(w.Options)), " "))
		t.scripts("", w.Setup, w.Scripts)
	}
	t.scripts(", on the baseline", p.Baseline.Setup, p.Baseline.Scripts)
	t.scripts(", on the candidate", p.Candidate.Setup, p.Candidate.Scripts)
}

func (t *Terminal) scripts(where, setup string, scripts []replay.File) {
	for _, f := range append([]replay.File{{Name: "setup", Text: setup}}, scripts...) {
		if f.Text != "" {
			t.fact("runs", f.Name+where+":")
			for line := range strings.Lines(SafeLines(strings.TrimSpace(f.Text) + "\n")) {
				t.Printf("%*s%s", factIndent+2, "", line)
			}
		}
	}
}

// PlanTime says how long a plan takes.
func PlanTime(p *replay.Plan) string {
	budget := time.Duration(p.BudgetSeconds) * time.Second
	if p.Shortest() >= budget {
		return fmt.Sprintf("runs of %d s for %s, which is too short to settle it; give a larger --budget", p.DurationSeconds, budget)
	}
	return fmt.Sprintf("runs of %d s; about %s if it settles at once, and at most %s", p.DurationSeconds, p.Shortest().Round(time.Second), budget)
}

func optional(v *float64, format func(float64) string) string {
	if v == nil {
		return ""
	}
	return format(*v)
}

// ReplayTable returns a replay's cells.
func ReplayTable(r *replay.Report) Table {
	table := Table{
		Heads: []string{"cell", "metric", "mail", "claimed", "here", "change", "95% interval", "rounds", "outcome"},
		Right: []bool{false, false, true, true, true, true, false, true, false},
	}
	for i, c := range r.Cells {
		mail, here := "", ""
		if m := r.Plan.Cells[i].Mail; m.Baseline > 0 {
			mail = phrase.Figure(m.Baseline) + " to " + phrase.Figure(m.Candidate)
		}
		if c.Baseline != nil {
			here = phrase.Figure(*c.Baseline) + " to " + phrase.Figure(*c.Candidate)
		}
		claimed := optional(c.ClaimedRatio, func(float64) string { return r.Plan.Claimed(r.Plan.Cells[i]) })
		table.Rows = append(table.Rows, []string{cellName(r.Plan.Cells[i]), c.Metric, mail, claimed,
			here, optional(c.Ratio, phrase.Percent), interval(c), number(c.Rounds), outcome(r, c)})
	}
	return table.withoutEmptyColumns()
}

// ReplayFacts returns what a reader needs beside the figures, by name.
func ReplayFacts(r *replay.Report) [][2]string {
	var facts [][2]string
	for i, s := range []replay.Side{r.Plan.Baseline, r.Plan.Candidate} {
		b := r.Builds[i]
		facts = append(facts, [2]string{[]string{"baseline", "candidate"}[i], describeSide(s, fmt.Sprintf("PostgreSQL %s (%s, hash %s)", b.Version, b.Name, b.Hash))})
	}
	m := r.Machine
	machine := []string{m.CPU, phrase.Count(m.Cores, "core"), fmt.Sprintf("%.0f GB", float64(m.Memory)/(1<<30)), m.Kernel, m.Governor, fmt.Sprintf("load %.1f", m.Load)}
	facts = append(facts,
		[2]string{"workload", r.Plan.Provenance()},
		[2]string{"options", strings.Join(optionList(r.Plan.Workloads[0].Options), " ")},
		[2]string{"configure", phrase.Options(r.Plan.Configure)},
		[2]string{"servers", strings.Join(r.Servers(), "; ")},
		[2]string{"settings", strings.Join(settingList(r.Plan.Settings), ", ")},
		[2]string{"machine", strings.Join(slices.DeleteFunc(machine, func(s string) bool { return s == "" }), ", ")},
		[2]string{"method", fmt.Sprintf("runs of %d s in rounds of random order; the interval is valid wherever the replay stops", r.Plan.DurationSeconds)},
		[2]string{"deviations", strings.Join(r.Deviations, "; ")},
		[2]string{"not used", strings.Join(r.Plan.Unused, "; ")})
	if !r.Finished {
		facts = append(facts, [2]string{"unfinished", "it was interrupted, and can be resumed"})
	}
	return slices.DeleteFunc(facts, func(f [2]string) bool { return f[1] == "" })
}

func capitalised(s string) string { return strings.ToUpper(s[:min(1, len(s))]) + s[min(1, len(s)):] }

// Replay writes a replay's outcome, fit to paste in a mail.
func (t *Terminal) Replay(r *replay.Report) {
	// A tab stays one, since it parts the columns of a setup's COPY.
	pieces := each(strings.Split(r.Text(), "\t"), func(_ int, piece string) string { return SafeLines(piece) })
	t.Printf("%s", strings.Join(pieces, "\t"))
}

// ReplayMarkdown is Replay in Markdown.
func (t *Terminal) ReplayMarkdown(r *replay.Report) {
	if r.Plan.Claim != "" {
		t.Printf("> %s\n\n", Markdown(r.Plan.Claim))
	}
	t.Printf("**%s.**\n\n", Markdown(capitalised(r.Summary)))
	t.MarkdownTable(ReplayTable(r))
	t.Printf("\n")
	for _, f := range ReplayFacts(r) {
		t.Printf("- %s: %s\n", capitalised(f[0]), Markdown(f[1]))
	}
}

// RepeatedReplays returns the replays of each claim that has more than one.
func RepeatedReplays(all []*replay.Report) (groups [][]*replay.Report) {
	byClaim := map[string][]*replay.Report{}
	for _, r := range all {
		byClaim[r.Plan.ClaimID] = append(byClaim[r.Plan.ClaimID], r)
	}
	for _, r := range all {
		if same := byClaim[r.Plan.ClaimID]; len(same) > 1 && same[0] == r {
			groups = append(groups, same)
		}
	}
	return groups
}

// RepeatedCaption heads the replays of one claim.
func RepeatedCaption(same []*replay.Report) string {
	if id := same[0].Plan.ClaimID; id != "" {
		return phrase.Count(len(same), "replay") + " of claim " + Safe(id)
	}
	return phrase.Count(len(same), "replay") + " of the mail's figures"
}

// SideBySide returns the figures of several replays, with the machines that ran them.
func SideBySide(all []*replay.Report) Table {
	table := Table{Heads: []string{"replay", "machine", "version", "cores", "clients", "change", "95% interval", "outcome"}, Right: []bool{false, false, false, true, true, true, false, false}}
	for _, r := range all {
		versions := strings.Join(slices.Compact([]string{r.Builds[0].Version, r.Builds[1].Version}), " to ")
		for _, c := range r.Cells {
			table.Rows = append(table.Rows, []string{r.ID, r.Machine.Name, versions, number(r.Machine.Cores),
				number(c.Clients), optional(c.Ratio, phrase.Percent), interval(c), outcome(r, c)})
		}
	}
	return table.withoutEmptyColumns()
}

// SoFar tells of the round that has just ended.
func SoFar(r *replay.Report) string {
	cell := r.Runs[len(r.Runs)-1].Cell
	c := r.Cells[cell-1]
	text := fmt.Sprintf("cell %d of %d, round %d", cell, len(r.Cells), c.Rounds)
	if c.Ratio != nil {
		text += ": " + phrase.Percent(*c.Ratio)
	}
	if c.Low != nil {
		text += " (95%: " + interval(c) + ")"
	}
	return text
}

func interval(c replay.CellReport) string {
	if c.Low == nil {
		return ""
	}
	return phrase.Percent(*c.Low) + " to " + phrase.Percent(*c.High)
}

func outcome(r *replay.Report, c replay.CellReport) string {
	switch {
	case r.Plan.TargetBy() == "" && !r.Control:
		return "measured"
	case c.NotOnThisMachine:
		return "not on this machine"
	case r.Control:
		return words(string(c.Outcome)) + " (control)"
	}
	return words(string(c.Outcome))
}

// Replays lists replays, one on a line.
func (t *Terminal) Replays(all []*replay.Report, markdown bool) {
	table := Table{Heads: []string{"replay", "started", "claim", "machine", "rounds", "outcome"}, Right: []bool{false, false, false, false, true, false}}
	for _, r := range all {
		summary, _, _ := strings.Cut(r.Summary, ";")
		if !r.Finished {
			summary += "; unfinished"
		}
		table.Rows = append(table.Rows, []string{r.ID, r.Started.Format("2006-01-02 15:04"), r.Plan.ClaimID,
			fmt.Sprintf("%s, %s", r.Machine.Name, phrase.Count(r.Machine.Cores, "core")), number(len(r.Runs) / 2), summary})
	}
	if markdown {
		t.MarkdownTable(table)
	} else {
		t.Table(table, "", 0)
	}
}
