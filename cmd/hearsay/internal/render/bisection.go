package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/bisect"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/internal/text/post"
)

func changeIn(c *bisect.Change) string {
	if c == nil {
		return ""
	}
	return phrase.Percent(c.Ratio)
}

// StepTable returns a bisection's steps. Before and after are the changes on either side of a step's commit.
func StepTable(b *bisect.Bisection) Table {
	table := Table{
		Heads: []string{"step", "commit", "at", "before", "after", "rounds", "verdict", "subject"},
		Right: []bool{true, false, true, true, true, true, false, false},
	}
	for _, s := range b.Steps {
		rounds := ""
		if s.Before != nil && s.After != nil {
			rounds = number(s.Before.Rounds + s.After.Rounds)
		} else if s.Before != nil {
			rounds = number(s.Before.Rounds)
		}
		table.Rows = append(table.Rows, []string{
			number(s.Number), ShortHash(s.Hash), number(s.Position), changeIn(s.Before), changeIn(s.After), rounds, s.InWords(), s.Subject,
		})
	}
	return table
}

// ShareTable returns the parts of a change that no single commit made. It has no rows otherwise.
func ShareTable(b *bisect.Bisection) Table {
	table := Table{Heads: []string{"commits", "n", "change", "interval", "share"}, Right: []bool{false, true, true, false, true}}
	if b.Outcome == bisect.Found || len(b.Parts) < 2 {
		return table
	}
	for _, p := range b.Parts {
		table.Rows = append(table.Rows, []string{p.Name(), number(p.Commits), changeIn(&p.Change), p.Change.Interval(), fmt.Sprintf("%d%%", int(math.Round(100*p.Share)))})
	}
	return table
}

// BisectionFacts returns what a reader needs beside the summary, by name.
func BisectionFacts(b *bisect.Bisection) (facts [][2]string) {
	add := func(name, format string, args ...any) {
		facts = append(facts, [2]string{name, fmt.Sprintf(format, args...)})
	}
	for _, p := range b.Confirmed() {
		if p.Commits > 1 {
			add("range", "git log %s^..%s", ShortHash(p.First), ShortHash(p.Hash))
			continue
		}
		add("commit", "%s", p.Hash)
		add("subject", "%s", p.Subject)
		add("author", "%s, committed %s", p.Author, p.Committed.Format(time.DateOnly))
		for _, thread := range p.Threads {
			add("thread", "%s <%s>", thread.Subject, thread.ID)
		}
	}
	add("searched", "%s; good is %s and bad is %s", phrase.Count(b.Commits, "commit"), ShortHash(b.Good), ShortHash(b.Bad))
	if b.Inert > 0 {
		add("no step", "for %s that changed nothing that is run, such as docs or tests; each is taken to run as its parent does", phrase.Count(b.Inert, "commit"))
	}
	for _, s := range b.Steps {
		if s.Reason != nil {
			add("skipped", "%s: %s", ShortHash(s.Hash), firstLine(*s.Reason))
		}
	}
	return facts
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// StepLegend says how to read a StepTable.
const StepLegend = "Each step's commit ran in turns against both ends of the stretch that it splits: before is the change up to it, and after the change from it on."

// evidenceLead says what the sides of a bisection's Evidence are.
func evidenceLead(b *bisect.Bisection) string {
	p := b.Largest()
	switch {
	case p == nil:
		return "Below, the baseline is the older end, and the candidate the newer."
	case p.Commits > 1:
		return fmt.Sprintf("Below, the baseline has the code from before %s, and the candidate that from after them.", p.Name())
	}
	return fmt.Sprintf("Below, the candidate has the code of %s, and the baseline that of its parent.", p.Name())
}

// Bisection writes a search's outcome, fit to paste in a mail.
func (t *Terminal) Bisection(b *bisect.Bisection) {
	narrow := &Terminal{Writer: t.Writer, Width: post.Width}
	narrow.wrapped("", 0, b.Summary)
	t.Printf("\n")
	for _, f := range BisectionFacts(b) {
		narrow.fact(f[0], f[1])
	}
	if shares := ShareTable(b); len(shares.Rows) > 0 {
		t.Printf("\n")
		narrow.Table(shares, "  ", 0)
	}
	if steps := StepTable(b); len(steps.Rows) > 1 {
		steps.Heads = steps.Heads[:len(steps.Heads)-1] // a mail has no room for the subjects
		steps.Rows = each(steps.Rows, func(_ int, row []string) []string { return row[:len(steps.Heads)] })
		t.Printf("\n")
		narrow.wrapped("", 0, StepLegend)
		t.Printf("\n")
		narrow.Table(steps, "  ", 0)
	}
	if r := b.Evidence(); r != nil {
		t.Printf("\n")
		narrow.wrapped("", 0, evidenceLead(b))
		t.Printf("\n")
		t.Replay(r)
	}
}

// BisectionMarkdown is Bisection in Markdown.
func (t *Terminal) BisectionMarkdown(b *bisect.Bisection) {
	t.Printf("**%s**\n\n", Markdown(b.Summary))
	for _, f := range BisectionFacts(b) {
		t.Printf("- %s: %s\n", capitalised(f[0]), Markdown(f[1]))
	}
	if shares := ShareTable(b); len(shares.Rows) > 0 {
		t.Printf("\n")
		t.MarkdownTable(shares)
	}
	if steps := StepTable(b); len(steps.Rows) > 1 {
		t.Printf("\n%s\n\n", StepLegend)
		t.MarkdownTable(steps)
	}
	if r := b.Evidence(); r != nil {
		t.Printf("\n%s\n\n", Markdown(evidenceLead(b)))
		t.ReplayMarkdown(r)
	}
}

// BisectionList returns bisections, one in a row.
func BisectionList(all []*bisect.Bisection) Table {
	table := Table{
		Heads: []string{"bisection", "started", "good", "bad", "workload", "change", "outcome", "commit"},
		Right: []bool{false, false, false, false, false, true, false, false},
	}
	for _, b := range all {
		commit := ""
		if b.Commit != nil {
			commit = ShortHash(*b.Commit)
		}
		table.Rows = append(table.Rows, []string{
			b.ID, b.Started.Format("2006-01-02 15:04"), ShortHash(b.Good), ShortHash(b.Bad), b.Plan.Cells[0].Workload, changeIn(b.Ends), words(string(b.Outcome)), commit,
		})
	}
	return table
}

// BisectionPlan writes what a search is about to run.
func (t *Terminal) BisectionPlan(b *bisect.Bisection) {
	p := b.Plan
	t.Printf("%s\n", t.styled(bold, "Bisection "+Safe(b.ID)))
	t.fact("good", describeSide(p.Baseline, b.Good))
	t.fact("bad", describeSide(p.Candidate, b.Bad))
	t.fact("configure", strings.Join(p.Configure, " "))
	t.facts("building", append(settingList(p.Building.Env), p.Building.Command))
	t.fact("settings", strings.Join(settingList(p.Settings), ", "))
	t.fact("cell", cellName(p.Cells[0]))
	t.workloads(p)
	t.fact("time", fmt.Sprintf("runs of %d s; at most %s a step, building aside", p.DurationSeconds, time.Duration(p.BudgetSeconds)*time.Second))
}

// StepDone tells of a step that has ended.
func StepDone(s bisect.Step) string {
	text := fmt.Sprintf("step %d: %s, %s", s.Number, ShortHash(s.Hash), s.InWords())
	switch {
	case s.Reason != nil:
		return text + ": " + *s.Reason
	case s.After != nil:
		return fmt.Sprintf("%s: %s before it and %s after it", text, changeIn(s.Before), changeIn(s.After))
	}
	return fmt.Sprintf("%s: %s", text, s.Before)
}

// StepsLeft tells how much of a search is left.
func StepsLeft(p bisect.Progress) string {
	text := phrase.Count(p.Suspects, "commit") + ", " + phrase.Count(p.StepsLeft, "step")
	if p.Left > 0 {
		text += fmt.Sprintf(", about %.0f min", math.Ceil(p.Left.Minutes()))
	}
	return text + " left"
}

// Measuring tells of the comparison that is being measured.
func Measuring(c bisect.Change) string {
	text := ShortHash(c.Newer) + " against " + ShortHash(c.Older)
	if c.Rounds > 0 {
		text += fmt.Sprintf(", round %d: %s", c.Rounds, c)
	}
	return text
}
