package parser

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
)

// An ExplainedLine is one line of a mail, and how it was read.
type ExplainedLine struct {
	Part   int
	Number int // of the line in its part, from 1
	Text   string
	As     string   // such as "table", "diff" or "text, quoted"
	Notes  []string // for people; the wording may change
}

// Explain says, line by line, how a mail is read and where each result's labels come from.
func Explain(m Mail) []ExplainedLine {
	r := read(m)
	numbers := r.lineNumbers()
	notes := map[int][]string{}
	note := func(at int, format string, args ...any) {
		notes[r.doc.LineAt(at)] = append(notes[r.doc.LineAt(at)], fmt.Sprintf(format, args...))
	}
	for _, f := range r.figures {
		note(f.Quantity.Start, "result %d: %s", f.ID, f.explain(func(at int) int { return numbers[r.doc.LineAt(at)] }))
	}
	for _, f := range r.dropped {
		note(f.Quantity.Start, "%s is no result: %s", r.doc.Excerpt(f.Quantity.Start, f.Quantity.End), f.dropped)
	}
	for i, c := range r.report.Claims {
		about := fmt.Sprintf("results %v", c.Results)
		if len(c.Results) > 12 {
			about = fmt.Sprintf("%d results", len(c.Results))
		}
		note(r.claimAt[i], "claim %q: %s, about %s", c.Phrase, c.Direction, strings.TrimSuffix(about+"; "+c.Doubt, "; "))
	}
	out := make([]ExplainedLine, len(r.doc.Lines))
	for i, l := range r.doc.Lines {
		out[i] = ExplainedLine{Part: l.Part, Number: numbers[i], Text: l.Text, As: l.Kind.String(), Notes: notes[i]}
	}
	for _, s := range r.page.Segments {
		if s.Taken != "" {
			out[r.doc.LineAt(s.Start)].As = string(s.Taken)
		}
	}
	for i, l := range r.doc.Lines {
		if l.Kind == lines.Blank {
			out[i].As = ""
		} else if l.Depth > 0 {
			out[i].As += ", quoted"
		}
	}
	return out
}

// lineNumbers returns the number that each cleaned line has in the text it came from.
func (r *reading) lineNumbers() []int {
	numbers := make([]int, len(r.doc.Lines))
	part, at, n := 0, 0, 1
	for i, l := range r.doc.Lines {
		p, from, _ := r.doc.Source(l.Start, l.Start)
		if p != part {
			part, at, n = p, 0, 1
		}
		between := strings.Count(r.mail.Text(Span{p, min(at, from), max(at, from)}), "\n")
		n += between * cmp.Compare(from, at) // side-by-side listings go back up
		numbers[i], at = n, from
	}
	return numbers
}

func (f *figure) explain(lineOf func(offset int) int) string {
	parts := []string{strings.TrimSpace(strconv.FormatFloat(f.Result.Value, 'f', -1, 64) + " " + f.Result.Unit)}
	add := func(field, value string) {
		if value == "" || value == "0" {
			return
		}
		text := field + " " + value
		for _, o := range f.origins {
			if o.field == field {
				text += fmt.Sprintf(" (%s, line %d)", o.place, lineOf(o.at))
				break
			}
		}
		parts = append(parts, text)
	}
	kind := string(f.Kind)
	if f.KindAssumed {
		kind += ", assumed"
	}
	add("kind", kind)
	if f.Variant != "" {
		add("variant", strings.TrimSpace(strconv.Quote(f.Variant)+" "+string(f.Role)))
	}
	add("case", f.Label)
	add("workload", f.Workload)
	add("clients", strconv.Itoa(f.Clients))
	add("scale", strconv.Itoa(f.Scale))
	add("duration", strconv.FormatFloat(f.Duration, 'f', -1, 64))
	add("setup", strconv.Itoa(f.Setup))
	if !f.Headline {
		parts = append(parts, "not the headline")
	}
	return strings.Join(parts, "; ")
}
