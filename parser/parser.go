// Package parser reads benchmark results, claims and the stated configuration
// out of a mail's text.
//
// It is deterministic, does no I/O, and does not guess: a zero value means that
// the mail does not say. Everything it returns has a [Span] that points into the
// text it was given.
//
// The work is done in four stages. Lines undoes quoting and wrapping, and marks
// what is not prose. Readers, one for each layout, yield numbers with the labels
// next to them. Context decides what the labels mean. Claims finds the sentences
// that state a change, and the results that they speak of. Whether a claim is
// true is left to package verify.
package parser

import (
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/lines"
)

// A Mail is the text to read.
type Mail struct {
	Subject     string
	Body        string
	Attachments []string // the text of each, or "" for one that has none
}

// A Span is a range of bytes. Part 0 is the body, and part n is Attachments[n-1].
type Span struct{ Part, Start, End int }

// Text returns what the span covers in the mail.
func (m Mail) Text(s Span) string {
	if s.Part == 0 {
		return m.Body[s.Start:s.End]
	}
	return m.Attachments[s.Part-1][s.Start:s.End]
}

// A Source says where something stands in a mail and who wrote it.
type Source struct {
	Span
	Quoted bool
	Author string // of quoted text, where an attribution names one
}

// A Report is what a mail says. A mail with neither results nor claims has an empty one.
type Report struct {
	Results []Result // Results[i].ID is i+1
	Runs    []Run    // of the results that a tool printed
	Changes []PrintedChange
	Claims  []Claim
	Stated
}

// Parse reads a mail.
func Parse(m Mail) *Report { return read(m).report }

// A reading is the state of one Parse.
type reading struct {
	mail    Mail
	doc     *lines.Doc
	page    *layout.Page
	blocks  []*layout.Block
	figures []*figure // those that became results, in the same order
	dropped []*figure
	claimAt []int // where each claim's phrase starts
	report  *Report

	cached
}

func newReading(m Mail) *reading {
	parts := []string{m.Body}
	for _, a := range m.Attachments {
		parts = append(parts, beforeDiff(a))
	}
	r := &reading{mail: m, doc: lines.Read(parts...), report: &Report{}}
	r.page, r.blocks = layout.Read(r.doc)
	return r
}

func read(m Mail) *reading {
	r := newReading(m)
	if len(r.blocks) > 0 {
		r.placeFigures()
	}
	r.findClaims()
	if len(r.report.Results) > 0 || len(r.report.Claims) > 0 {
		r.report.Stated = r.stated()
	}
	return r
}

// beforeDiff returns the commit message of a patch, and any other attachment whole.
func beforeDiff(text string) string { return text[:lines.PatchStart(text)] }

func (r *reading) source(start, end int) Source {
	part, from, to := r.doc.Source(start, end)
	voice := r.doc.Voices[r.doc.Lines[r.doc.LineAt(start)].Voice]
	return Source{Span: Span{part, from, to}, Quoted: voice.Depth > 0, Author: voice.Author}
}
