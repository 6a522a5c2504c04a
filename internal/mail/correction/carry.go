package correction

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/tie"
	"github.com/hearsay/hearsay/parser"
)

// TieTo notes that a file's lines are those of a message.
func (f *File) TieTo(m *ingest.Message, report *parser.Report) {
	var parts []int
	for _, r := range report.Results {
		parts = append(parts, r.Part)
	}
	for _, c := range report.Claims {
		parts = append(parts, c.Part)
	}
	for _, r := range f.Results {
		parts = append(parts, r.Attachment)
	}
	for _, c := range f.Claims {
		parts = append(parts, c.Attachment)
	}
	f.MessageID, f.MadeOn = identity.BareID(m.ID), tie.Of(m, parts...).String()
}

// Carried returns a file with the line numbers of the mail's present text, and so with no tie.
// An entry whose place that text lacks is left out, and the first such is the mistake.
func (f *File) Carried(mail parser.Mail, report *parser.Report) (*File, *Mistake) {
	now := *f
	now.MadeOn = ""
	madeOn, err := tie.Parse(f.MadeOn)
	if err != nil {
		return &now, nil //nolint:nilerr // there is no tie: Read refuses a damaged one
	}
	lines := madeOn.Carry(mail)
	if lines.Unmoved() {
		return &now, nil
	}
	c := carrier{newPage(mail, report), lines, lines.Extents()}
	now.Results, now.Claims = nil, nil
	var first *Mistake
	for _, e := range f.Results {
		if c.result(&e) {
			now.Results = append(now.Results, e)
		} else {
			first = cmp.Or(first, e.stale("value", "this copy of the mail has no one place for the %s that was meant", digits(*e.Value)))
		}
	}
	for _, e := range f.Claims {
		if c.claim(&e) {
			now.Claims = append(now.Claims, e)
		} else {
			first = cmp.Or(first, e.stale("text", "this copy of the mail lacks the line that said %q", e.Text))
		}
	}
	return &now, first
}

type carrier struct {
	*page
	lines   *tie.Carried
	extents []parser.Span
}

// reach returns a test of whether a span is in the text that an entry's attachment and line stood for.
func (c carrier) reach(attachment, line int) func(parser.Span) bool {
	spans := c.extents
	if line > 0 {
		span, _ := c.lines.Line(attachment, line) // nothing is in that of a lost line
		spans = []parser.Span{span}
	} else if attachment > 0 {
		spans = spans[min(len(spans), attachment):min(len(spans), attachment+1)]
	}
	return func(s parser.Span) bool {
		return slices.ContainsFunc(spans, func(o parser.Span) bool { return o.Part == s.Part && o.Start < s.End && s.Start < o.End })
	}
}

func (c carrier) result(e *Result) bool {
	found := c.namedIn(e, c.reach(e.Attachment, e.Line))
	nothingToDrop := len(found) > 0 && e.Drop && found[0].ID == 0
	if len(found) != 1 && !nothingToDrop {
		return false
	}
	now := c.entryFor(found[0], e.Line > 0)
	e.Attachment, e.Line, e.Nth = now.Attachment, now.Line, now.Nth
	return true
}

func (c carrier) claim(e *Claim) bool {
	anywhere, within := Claim{Text: e.Text, Phrase: e.Phrase}, c.reach(e.Attachment, e.Line)
	all := c.claims(&anywhere)
	meant := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return !within(c.report.Claims[i].Span) })
	if e.Line == 0 && len(meant) == len(all) {
		return c.says(e.Text)
	}
	span, ok := c.lines.Line(e.Attachment, e.Line)
	if len(all) == 0 { // it adds a claim
		if words := slices.DeleteFunc(c.spansOf(anywhere), func(s parser.Span) bool { return !within(s) }); len(words) == 1 {
			span = words[0]
		}
	}
	if len(meant) > 0 {
		span = c.report.Claims[meant[0]].Span
		ok = span == c.report.Claims[meant[len(meant)-1]].Span
	}
	if ok {
		e.Attachment, e.Line = span.Part, c.line(span)
	}
	return ok
}
