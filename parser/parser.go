// Package parser reads benchmark results, claims and the stated configuration
// out of a mail's text.
//
// It is deterministic and does no I/O. Trained weights pick the likeliest reading,
// which may be wrong, so results and claims have a confidence. A role or a kind that
// is only assumed is marked so, and a zero value means that none was found.
// Everything it returns has a [Span] that points into the text it was given.
//
// A result's [Basis] says where it stands, and a claim's [Ground] how it stands to
// its results. Whether a claim is true is left to package verify.
package parser

import (
	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/link"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/result"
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

// ReadBy is who gave a reading.
type ReadBy string

// The sources of a reading. Each yields to those after it.
const (
	ByParser ReadBy = "parser"
	ByModel  ReadBy = "model"  // a language model
	ByPerson ReadBy = "person" // a correction
)

// A Report is a reading: all that is understood of a mail, whoever read it, and no verdict.
// A mail with neither results nor claims has an empty one.
type Report struct {
	ReadBy  ReadBy
	Results []Result // Results[i].ID is i+1
	Runs    []Run    // of the results that a tool printed
	Changes []PrintedChange
	Claims  []Claim
	// Figures are all the numbers in the text, results or not, if there is a claim to check against some.
	Figures []Figure
	// Unread is the text that is past LongestText or LongestLine, and might have held something.
	Unread []Span
	// Concedes is set when any prose, claim or not, speaks of something getting worse.
	Concedes bool
	Stated
}

// Parse reads a mail.
func Parse(m Mail) *Report { return ParseReply(m, Answered{}) }

// Answered says that a mail's Body starts with the text of the mail that it answers.
type Answered struct {
	End    int  // where that text ends
	Direct bool // no mail is missing between the two
}

// ParseReply reads a reply whose claims may speak of the figures in the mail that it answers.
func ParseReply(m Mail, a Answered) *Report {
	texts, unread := parts(m)
	report := &Report{}
	if outline.MayHold(m.Subject, texts...) {
		r := read(m, a)
		report = r.report()
		r.doc.Release()
	}
	report.ReadBy, report.Unread = ByParser, unread
	return report
}

// A reading is what each stage made of a mail.
type reading struct {
	doc      *outline.Doc
	page     *layout.Page
	sifted   *result.Sifting
	paired   *pair.Pairing
	noClaims []*claim.Claim
	links    []*link.Link
}

func read(m Mail, a Answered) *reading {
	r, w := &reading{doc: outlineOf(m)}, model.InUse
	r.page = layout.Read(r.doc)
	r.sifted = result.Sift(r.page, w)
	r.paired = pair.Read(r.page, r.sifted, w)
	claims, others := claim.Find(r.page, r.paired, w)
	r.links, r.noClaims = link.Claims(r.page, r.paired, claims, link.Answered{End: r.doc.Offset(a.End), Direct: a.Direct}, w), others
	return r
}

func outlineOf(m Mail) *outline.Doc {
	texts, _ := parts(m)
	return outline.Read(m.Subject, texts...)
}

func sourceOf(d *outline.Doc, start, end int) Source {
	part, from, to := d.Source(start, end)
	voice := d.Voices[d.VoiceAt(start)]
	return Source{Span: Span{part, from, to}, Quoted: voice.Depth > 0, Author: voice.Author}
}
