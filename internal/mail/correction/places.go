package correction

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser"
)

// A page is a mail's text with the parser's report, indexed by what a file names things with.
type page struct {
	mail    parser.Mail
	report  *parser.Report
	starts  [][]int                            // of each part's lines
	results map[float64][]parser.Result        // the parser's
	others  func() map[float64][]parser.Result // the numbers that are no results, and have no ID
	outline func() *parser.Page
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
	p.outline = sync.OnceValue(func() *parser.Page { return parser.NewPage(mail) })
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

// entryFor returns an entry that names a number. It has the line if the value recurs, or with full.
func (p *page) entryFor(r parser.Result, full bool) Result {
	e := Result{Value: &r.Value}
	namesIt := func() bool {
		found := p.named(&e)
		return len(found) == 1 && found[0].Span == r.Span
	}
	// Another parser may take another of the places where the value is written.
	if full || len(p.numbers(r.Value)) > 1 {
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

var straight = map[rune]rune{'“': '"', '”': '"', '’': '\''}

// plain returns a character without what wrapping, quoting and typing change, or -1 if nothing is left.
func plain(r rune) rune {
	if r == '>' || unicode.IsSpace(r) {
		return -1
	}
	return unicode.ToLower(cmp.Or(straight[r], r))
}

func squeezed(text string) string { return strings.Map(plain, text) }

// find returns the places of some words within a span.
func (p *page) find(words string, within parser.Span) (found []parser.Span) {
	text, wanted := p.mail.Text(within), squeezed(words)
	var left []byte
	var origins []int // of each byte that is left
	for at, r := range text {
		if r = plain(r); r >= 0 {
			for left = utf8.AppendRune(left, r); len(origins) < len(left); {
				origins = append(origins, at)
			}
		}
	}
	for rest := string(left); wanted != ""; {
		i := strings.Index(rest, wanted)
		if i < 0 {
			break
		}
		first, last := origins[i], origins[i+len(wanted)-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		found = append(found, parser.Span{Part: within.Part, Start: within.Start + first, End: within.Start + last + size})
		rest, origins = rest[i+len(wanted):], origins[i+len(wanted):]
	}
	return found
}

// runsOver reports whether a span is on an entry's line, if that gives one.
func (p *page) runsOver(s parser.Span, e *Claim) bool {
	last := parser.Span{Part: s.Part, Start: s.End - 1}
	return e.Line == 0 || s.Part == e.Attachment && p.line(s) <= e.Line && e.Line <= p.line(last)
}

// claims returns the indexes of the claims that an entry may mean.
// Another parser may end a sentence or a phrase elsewhere, so words that hold a claim's own name it too.
func (p *page) claims(e *Claim) []int {
	words, phrase := squeezed(e.Text), squeezed(e.Phrase)
	var having, held []int
	for i, c := range p.report.Claims {
		switch sentence := squeezed(c.Text); {
		case !p.runsOver(c.Span, e):
		case strings.Contains(sentence, words) || strings.Contains(squeezed(p.mail.Text(c.Span)), words):
			having = append(having, i)
		case strings.Contains(words, sentence) && p.standsIn(c.Span, e.Text):
			held = append(held, i)
		}
	}
	if having == nil {
		having = held
	}
	phraseOf := func(i int) string { return squeezed(p.report.Claims[i].Phrase) }
	if phrase == "" {
		return having
	}
	having = only(having, func(i int) bool {
		return strings.Contains(phraseOf(i), phrase) || strings.Contains(phrase, phraseOf(i))
	})
	having = prefer(having, func(i int) bool { return phraseOf(i) == phrase })
	return prefer(having, func(i int) bool { return p.report.Claims[i].Phrase == e.Phrase })
}

// standsIn reports whether a sentence is part of some words of the mail.
func (p *page) standsIn(sentence parser.Span, words string) bool {
	reach := 4 * len(words)
	around := parser.Span{Part: sentence.Part, Start: max(0, sentence.Start-reach), End: min(len(p.parts()[sentence.Part]), sentence.End+reach)}
	return slices.ContainsFunc(p.find(words, around), func(s parser.Span) bool { return s.Start < sentence.End && sentence.Start < s.End })
}

// says reports whether the mail has some words at all.
func (p *page) says(words string) bool {
	return slices.ContainsFunc(append(p.parts(), p.mail.Subject), func(text string) bool {
		return strings.Contains(squeezed(text[:min(len(text), parser.LongestText)]), squeezed(words))
	})
}
