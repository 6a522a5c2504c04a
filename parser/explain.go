package parser

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/link"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/result"
)

// An ExplainedLine is one line of a mail, and how it was read.
type ExplainedLine struct {
	Part   int
	Number int // of the line in its part, from 1
	Text   string
	As     string   // such as "table", "diff" or "prose, quoted"
	Notes  []string // for people; the wording may change
}

// Explain says, line by line, how a mail is read: on what basis each number is a result or why it is none,
// where its labels come from, and on what ground each claim stands.
func Explain(m Mail) []ExplainedLine {
	r := read(m, Answered{})
	numbers := r.lineNumbers(m)
	out := make([]ExplainedLine, len(r.doc.Lines))
	for i, l := range r.doc.Lines {
		out[i] = ExplainedLine{Part: l.Part, Number: numbers[i], Text: l.Text, As: l.Genre.String()}
	}
	for _, s := range r.page.Segments {
		if s.Taken != "" {
			out[r.doc.LineAt(s.Start)].As = string(s.Taken)
		}
	}
	for i, l := range r.doc.Lines {
		if l.Depth > 0 && l.Genre != outline.Blank {
			out[i].As += ", quoted"
		}
	}
	note := func(at int, text string) {
		line := &out[r.doc.LineAt(at)]
		line.Notes = append(line.Notes, text)
	}
	results, _ := r.results()
	for i, from := range r.paired.Results {
		note(from.Start, explainResult(results[i], from, func(at int) int { return numbers[r.doc.LineAt(at)] }))
	}
	for _, f := range r.sifted.Dropped {
		if f.Confidence >= worthANote {
			note(f.Start, fmt.Sprintf("%s is no result: %s", r.doc.Text[f.Start:f.End], weighed(f.Confidence, f.Reasons(model.InUse))))
		}
	}
	for _, c := range r.noClaims {
		if c.Confidence >= worthANote && c.Confidence < claim.Threshold {
			note(c.Phrase[0].Start, fmt.Sprintf("%q is no claim: %s", c.Phrase.String(), weighed(c.Confidence, c.Reasons(model.InUse))))
		}
	}
	for _, l := range r.links {
		note(l.Phrase[0].Start, explainLink(l))
	}
	return out
}

// worthANote is the confidence from which it is said why a number is no result.
const worthANote = 0.01

func weighed(confidence float64, reasons []model.Reason) string {
	text := "confidence " + strconv.FormatFloat(confidence, 'f', 2, 64)
	var signs []string
	for _, r := range reasons {
		signs = append(signs, r.String())
	}
	if len(signs) > 0 {
		text += " (" + strings.Join(signs, ", ") + ")"
	}
	return text
}

// lineNumbers returns the number that each cleaned line has in the text it came from.
func (r *reading) lineNumbers(m Mail) []int {
	numbers := make([]int, len(r.doc.Lines))
	part, at, n := 0, 0, 1
	for i, l := range r.doc.Lines {
		p, from, _ := r.doc.Source(l.Start, l.Start)
		if p != part {
			part, at, n = p, 0, 1
		}
		between := strings.Count(m.Text(Span{p, min(at, from), max(at, from)}), "\n")
		n += between * cmp.Compare(from, at) // side-by-side listings go back up
		numbers[i], at = n, from
	}
	return numbers
}

func explainResult(r Result, from *pair.Result, lineOf func(offset int) int) string {
	number := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	parts := []string{fmt.Sprintf("result %d: %s", r.ID, strings.TrimSpace(number(r.Value)+" "+r.Unit)), "basis " + string(r.Basis)}
	add := func(field, value string, origin result.Origin) {
		if origin.Place != "" {
			value += fmt.Sprintf(" (%s, line %d)", origin.Place, lineOf(origin.At))
		}
		parts = append(parts, field+" "+value)
	}
	kind := string(r.Kind)
	if r.KindAssumed {
		kind += ", assumed"
	}
	add("kind", kind, from.Governor)
	if r.Variant != "" {
		add("variant", strings.TrimSpace(strconv.Quote(r.Variant)+" "+string(r.Role)), from.Origins["variant"])
	}
	for _, f := range [][2]string{
		{"case", r.Label}, {"workload", r.Workload}, {"clients", strconv.Itoa(r.Clients)}, {"scale", strconv.Itoa(r.Scale)},
		{"duration", number(r.Duration)}, {"setup", strconv.Itoa(r.Setup)},
	} {
		if f[1] != "" && f[1] != "0" {
			add(f[0], f[1], from.Origins[f[0]])
		}
	}
	if !r.Headline {
		parts = append(parts, "not the headline")
	}
	parts = append(parts, weighed(r.Confidence, from.Reasons(model.InUse)))
	if s := from.Setup; len(s.Variants) > 1 && from == s.Variants[1].Results[0] {
		parts = append(parts, "paired with "+weighed(r.Pairing, s.Reasons(model.InUse)))
	}
	return strings.Join(parts, "; ")
}

func explainLink(l *link.Link) string {
	if !l.Stands() {
		return fmt.Sprintf("%q is no claim: it has no amount, and %s; linked with %s", l.Phrase.String(), l.Doubt, weighed(l.Blind, l.Reasons(model.InUse)))
	}
	const mostListed = 12
	parts := []string{fmt.Sprintf("claim %q: %s", l.Phrase.String(), l.Direction), weighed(l.Confidence, l.Claim.Reasons(model.InUse))}
	if l.Ground != "" {
		var ids []string
		for _, s := range l.Setups[:min(len(l.Setups), mostListed)] {
			ids = append(ids, strconv.Itoa(s.ID))
		}
		if len(l.Setups) > mostListed {
			ids = append(ids, fmt.Sprintf("and %d more", len(l.Setups)-mostListed))
		}
		parts = append(parts, "ground "+string(l.Ground), "about setup "+strings.Join(ids, ", "), "linked with "+weighed(l.Blind, l.Reasons(model.InUse)))
	}
	if l.Doubt != nil {
		parts = append(parts, l.Doubt.String())
	}
	return strings.Join(parts, "; ")
}
