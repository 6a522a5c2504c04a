package correction

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/parser"
)

// A page is a mail's text with the parser's report, indexed by what a file names things with.
type page struct {
	mail    parser.Mail
	report  *parser.Report
	starts  [][]int                            // of each part's lines
	results map[float64][]parser.Result        // the parser's
	others  func() map[float64][]parser.Result // the numbers that are no results, and have no ID
}

func newPage(mail parser.Mail, report *parser.Report) *page {
	p := &page{mail: mail, report: report, results: map[float64][]parser.Result{}}
	for _, text := range p.parts() {
		starts, at := []int{}, 0
		for line := range strings.Lines(text) {
			starts, at = append(starts, at), at+len(line)
		}
		p.starts = append(p.starts, starts)
	}
	for _, r := range report.Results {
		p.results[r.Value] = append(p.results[r.Value], r)
	}
	p.others = sync.OnceValue(p.findOthers)
	return p
}

func (p *page) parts() []string { return append([]string{p.mail.Body}, p.mail.Attachments...) }

// line counts from 1 in the span's part.
func (p *page) line(s parser.Span) int { return sort.SearchInts(p.starts[s.Part], s.Start+1) }

func (p *page) lineText(s parser.Span) string {
	line, _, _ := strings.Cut(p.parts()[s.Part][p.starts[s.Part][p.line(s)-1]:], "\n")
	return line
}

func (p *page) findOthers() map[float64][]parser.Result {
	others := map[float64][]parser.Result{}
	for part, text := range p.parts() {
		at := 0
		for line := range strings.Lines(text[:min(len(text), parser.LongestText)]) {
			for _, f := range parser.ParseFigures(line[:min(len(line), parser.LongestLine)]) {
				f.Span, f.Quoted = parser.Span{Part: part, Start: at + f.Start, End: at + f.End}, line[0] == '>'
				overlaps := func(r parser.Result) bool { return r.Part == part && r.Start < f.End && f.Start < r.End }
				if !slices.ContainsFunc(p.results[f.Value], overlaps) {
					others[f.Value] = append(others[f.Value], f)
				}
			}
			at += len(line)
		}
	}
	return others
}

// numbers returns every place where a value is written, in order.
func (p *page) numbers(value float64) []parser.Result {
	return slices.SortedFunc(slices.Values(slices.Concat(p.results[value], p.others()[value])), func(a, b parser.Result) int {
		return cmp.Or(a.Part-b.Part, a.Start-b.Start)
	})
}

// within reports whether a span is on a line of an attachment or the body. With neither given, every span is.
func (p *page) within(s parser.Span, attachment, line int) bool {
	return attachment+line == 0 || s.Part == attachment && (line == 0 || p.line(s) == line)
}

// named returns the numbers that an entry may mean. A result comes before a number that is none.
func (p *page) named(e *Result) []parser.Result {
	return p.namedIn(e, func(s parser.Span) bool { return p.within(s, e.Attachment, e.Line) })
}

func (p *page) namedIn(e *Result, within func(parser.Span) bool) []parser.Result {
	elsewhere := func(r parser.Result) bool { return !within(r.Span) }
	found := slices.DeleteFunc(slices.Clone(p.results[*e.Value]), elsewhere)
	if len(found) == 0 || e.Nth > 0 {
		found = slices.DeleteFunc(p.numbers(*e.Value), elsewhere)
	}
	if e.Nth > 0 {
		return found[min(len(found), e.Nth-1):min(len(found), e.Nth)]
	}
	return found
}

// entryFor returns the shortest entry that names a number or, with full, one that has its line too.
func (p *page) entryFor(r parser.Result, full bool) Result {
	e := Result{Value: &r.Value}
	namesIt := func() bool {
		found := p.named(&e)
		return len(found) == 1 && found[0].Span == r.Span
	}
	if full || !namesIt() {
		e.Attachment, e.Line = r.Part, p.line(r.Span)
	}
	if !namesIt() {
		onLine := slices.DeleteFunc(p.numbers(r.Value), func(o parser.Result) bool { return !p.within(o.Span, e.Attachment, e.Line) })
		e.Nth = 1 + slices.IndexFunc(onLine, func(o parser.Result) bool { return o.Span == r.Span })
	}
	return e
}

// where lists the lines that some numbers stand on.
func (p *page) where(numbers []parser.Result) string {
	const most = 8
	var places []string
	for _, r := range numbers[:min(len(numbers), most)] {
		place := "line " + strconv.Itoa(p.line(r.Span))
		if r.Part > 0 {
			place += " of attachment " + strconv.Itoa(r.Part)
		}
		places = append(places, place)
	}
	return strings.Join(slices.Compact(places), ", ")
}

var unmarked = strings.NewReplacer(">", "", "“", `"`, "”", `"`, "’", "'")

// squeezed leaves out what wrapping, quoting and typing change.
func squeezed(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(unmarked.Replace(text)), ""))
}

// claims returns the indexes of the claims that an entry may mean.
func (p *page) claims(e *Claim) (found []int) {
	words := squeezed(e.Text)
	for i, c := range p.report.Claims {
		last := parser.Span{Part: c.Part, Start: c.End - 1}
		onLine := e.Line == 0 || c.Part == e.Attachment && p.line(c.Span) <= e.Line && e.Line <= p.line(last)
		hasWords := strings.Contains(squeezed(c.Text), words) || strings.Contains(squeezed(p.mail.Text(c.Span)), words)
		if onLine && hasWords && (e.Phrase == "" || squeezed(e.Phrase) == squeezed(c.Phrase)) {
			found = append(found, i)
		}
	}
	return found
}

// says reports whether the mail has some words at all.
func (p *page) says(words string) bool {
	return slices.ContainsFunc(append(p.parts(), p.mail.Subject), func(text string) bool {
		return strings.Contains(squeezed(text[:min(len(text), parser.LongestText)]), squeezed(words))
	})
}
