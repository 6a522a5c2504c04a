package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// MostRows bounds the tables in a report for people. JSON and SQL have every row.
const MostRows = 40

func verdictStyle(v verify.Verdict) style {
	switch v {
	case verify.Supported:
		return green
	case verify.Unverifiable:
		return dim
	case verify.Contradicted:
		return red
	}
	return yellow
}

func byline(m *checked.Mail) string {
	var parts []string
	if m.Author != "" {
		parts = append(parts, m.Author)
	}
	if !m.Sent.IsZero() {
		parts = append(parts, m.Sent.Format("2006-01-02"))
	}
	return strings.Join(append(parts, m.ID), ", ")
}

// ModelNotice says that a mail's reading is a model's.
const ModelNotice = "Read by a language model. The arithmetic and the verdicts are hearsay's."

// IsReadByModel reports whether a mail's reading is a model's, with or without a correction on top.
func IsReadByModel(m *checked.Mail) bool {
	return m.Reading != "" && m.Parsed.ReadBy != parser.ByParser
}

// CorrectionNotice says that a mail is read with a correction.
func CorrectionNotice(m *checked.Mail) string {
	if m.Marks.Misfit != "" {
		return "A user's correction of this reading no longer fits: " + m.Marks.Misfit
	}
	return strings.TrimSuffix("A user has corrected this reading: "+m.Marks.Note, ": ")
}

func words(identifier string) string { return strings.ReplaceAll(identifier, "_", " ") }

func claimNotes(m *checked.Mail, i int) string {
	c, j := m.Parsed.Claims[i], m.Verified.Judgements[i]
	notes := []string{"ground: " + string(j.Ground), "evidence: " + words(string(j.Evidence))}
	if j.Cause != "" {
		notes = []string{"cause: " + words(string(j.Cause))}
	}
	if m.Marks.Claims[i] {
		notes = append(notes, "corrected")
	}
	if c.Quoted {
		notes = append(notes, strings.TrimSuffix("quoted from "+c.Author, " from "))
	}
	return strings.Join(append(notes, "claim "+m.ClaimIDs[i]), "; ")
}

// Mail writes what a check found: the claims with their verdicts, the figures, and findings as footnotes.
// With a claim's index it writes that claim alone, and with -1 all.
func (t *Terminal) Mail(m *checked.Mail, claim int) {
	t.Printf("%s\n%s\n", t.styled(bold, Safe(cmp.Or(m.Subject, "(no subject)"))), t.styled(dim, Safe(byline(m))))
	if IsReadByModel(m) {
		t.wrapped("", 0, ModelNotice)
	}
	if m.Correction != "" {
		t.wrapped("", 0, CorrectionNotice(m))
	}
	const indent = 16
	for i, c := range m.Parsed.Claims {
		if claim >= 0 && i != claim {
			continue
		}
		j := m.Verified.Judgements[i]
		t.Printf("\n")
		t.wrapped("  "+t.styled(verdictStyle(j.Verdict), fmt.Sprintf("%-*s", indent-2, j.Verdict)), indent, `"`+c.Text+`"`)
		t.wrapped(strings.Repeat(" ", indent), indent, j.Reason)
		if j.Cause != "" {
			t.wrapped(strings.Repeat(" ", indent), indent, checked.InPlainWords(string(j.Cause)))
		}
		t.Printf("%*s%s\n", indent, "", t.styled(dim, Safe(claimNotes(m, i))))
	}
	for _, table := range FigureTables(m, MostRows) {
		t.Printf("\n")
		t.Table(table.Table, "  ", 36)
		if table.More > 0 {
			t.Printf("  and %d more; --format json has them all\n", table.More)
		}
	}
	for i, f := range m.Verified.Findings {
		if i == 0 {
			t.Printf("\n")
		}
		lead := fmt.Sprintf("  [%d] ", i+1)
		t.wrapped(lead, len(lead), words(f.Rule)+": "+f.Text)
	}
	if len(m.Parsed.Results)+len(m.Parsed.Claims) == 0 {
		t.Printf("\n  No benchmark results or claims.\n")
	} else if len(m.Parsed.Claims) == 0 {
		t.Printf("\n  No claims.\n")
	}
}

// MailMarkdown is Mail in Markdown.
func (t *Terminal) MailMarkdown(m *checked.Mail) {
	t.Printf("## %s\n\n%s\n", Markdown(cmp.Or(m.Subject, "(no subject)")), Markdown(byline(m)))
	if IsReadByModel(m) {
		t.Printf("\n%s\n", ModelNotice)
	}
	if m.Correction != "" {
		t.Printf("\n%s\n", Markdown(CorrectionNotice(m)))
	}
	for i, c := range m.Parsed.Claims {
		j := m.Verified.Judgements[i]
		t.Printf("\n> %s\n\n**%s**: %s (%s)\n", Markdown(c.Text), j.Verdict, Markdown(j.Reason), Markdown(claimNotes(m, i)))
	}
	for _, table := range FigureTables(m, MostRows) {
		t.Printf("\n")
		t.MarkdownTable(table.Table)
		if table.More > 0 {
			t.Printf("\nand %d more\n", table.More)
		}
	}
	for i, f := range m.Verified.Findings {
		if i == 0 {
			t.Printf("\n")
		}
		t.Printf("%d. %s: %s\n", i+1, words(f.Rule), Markdown(f.Text))
	}
	if len(m.Parsed.Results)+len(m.Parsed.Claims) == 0 {
		t.Printf("\nNo benchmark results or claims.\n")
	}
}

// A FigureTable is some of a mail's figures.
type FigureTable struct {
	Table
	More int // rows that are left out
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func metricOf(r *parser.Result) string {
	metric := r.Metric
	if r.Unit != "" && r.Unit != r.Metric {
		metric += " (" + r.Unit + ")"
	}
	if r.Quoted {
		metric += ", quoted"
	}
	return metric
}

// caseOf names a result's case, and its workload if the mail has several.
func caseOf(m *checked.Mail, r *parser.Result) string {
	if slices.ContainsFunc(m.Parsed.Results[:min(len(m.Parsed.Results), 500)], func(o parser.Result) bool { return o.Workload != r.Workload && o.Workload != "" }) {
		return strings.Trim(r.Workload+", "+r.Label, ", ")
	}
	return r.Label
}

// FigureTables returns one table for each pair of variants, and one of the results that are compared with nothing.
// Each has at most so many rows.
func FigureTables(m *checked.Mail, most int) []FigureTable {
	var tables []FigureTable
	index, compared := map[[2]string]int{}, map[int]bool{}
	add := func(i int, row func() []string) {
		if len(tables[i].Rows) < most {
			tables[i].Rows = append(tables[i].Rows, row())
		} else {
			tables[i].More++
		}
	}
	for _, c := range m.Verified.Comparisons {
		base := m.Result(c.Baseline.Results[0])
		for _, id := range slices.Concat(c.Baseline.Results, c.Candidate.Results) {
			compared[id] = true
		}
		pair := [2]string{c.Baseline.Variant, c.Candidate.Variant}
		if _, ok := index[pair]; !ok {
			index[pair] = len(tables)
			tables = append(tables, FigureTable{Table: Table{
				Heads: []string{"metric", "case", "clients", "scale", pair[0], pair[1], "change", "95% interval", "evidence", ""},
				Right: []bool{false, false, true, true, true, true, true, false, false, false},
			}})
		}
		add(index[pair], func() []string {
			interval, candidate := "", phrase.Figure(c.Candidate.Value)
			if c.Interval != nil {
				interval = phrase.Percent(c.Interval.Low) + " to " + phrase.Percent(c.Interval.High)
			}
			if unit := m.Result(c.Candidate.Results[0]).Unit; unit != base.Unit {
				candidate += " " + unit
			}
			return []string{metricOf(base), caseOf(m, base), number(base.Clients), number(base.Scale), phrase.Figure(c.Baseline.Value), candidate,
				phrase.Percent(c.Ratio), interval, words(string(c.Evidence)), footnotes(m, slices.Concat(c.Baseline.Results, c.Candidate.Results))}
		})
	}
	tables = append(tables, FigureTable{Table: Table{
		Heads: []string{"metric", "case", "variant", "clients", "scale", "value", ""},
		Right: []bool{false, false, false, true, true, true, false},
	}})
	for i := range m.Parsed.Results {
		if r := &m.Parsed.Results[i]; r.Headline && !compared[r.ID] {
			add(len(tables)-1, func() []string {
				return []string{metricOf(r), caseOf(m, r), r.Variant, number(r.Clients), number(r.Scale), phrase.Figure(r.Value), footnotes(m, []int{r.ID})}
			})
		}
	}
	tables = slices.DeleteFunc(tables, func(t FigureTable) bool { return len(t.Rows) == 0 })
	for i := range tables {
		tables[i].Table = tables[i].withoutEmptyColumns()
	}
	return tables
}

// footnotes returns the marks of the findings that point at any of the results, and says if those are corrected.
func footnotes(m *checked.Mail, ids []int) string {
	var marks string
	for i, f := range m.Verified.Findings {
		if slices.ContainsFunc(ids, func(id int) bool {
			r := m.Result(id)
			return r.Part == f.Part && r.Start >= f.Start && r.End <= f.End
		}) {
			marks += fmt.Sprintf("[%d]", i+1)
		}
	}
	if m.Marks.Results[ids[0]] || len(ids) > 1 && m.Marks.Setups[m.Result(ids[0]).Setup] {
		return strings.TrimSpace(marks + " corrected")
	}
	return marks
}
