// Package lines is the parser's first stage. It undoes what mail does to text
// (quoting, lost line breaks, look-alike characters) and marks each line: who
// wrote it, and whether it is prose or something else, such as a diff.
package lines

import (
	"sort"
	"strings"
)

// Kind is what a line holds.
type Kind uint8

// The kinds of line. Only Text lines hold typed results and claims.
const (
	Text Kind = iota
	Blank
	Rule
	Attribution
	Header
	Signature
	Diff
	Trace
	Profile
	Plan
	Statement // SQL, or a line of a pgbench script
	Output    // what psql printed for a statement
	Code
)

func (k Kind) String() string {
	return [...]string{"text", "blank", "rule", "attribution", "header", "signature", "diff",
		"trace or log", "profile", "plan", "statement", "output", "code"}[k]
}

// A Line is one line of the cleaned text, without its quote marks.
type Line struct {
	Text  string
	Start int // in Doc.Text
	Depth int // of quoting; 0 is the sender's own
	Voice int // index into Doc.Voices
	Part  int // which text it is from
	Kind  Kind
}

// End returns the offset in Doc.Text just after the line.
func (l Line) End() int { return l.Start + len(l.Text) }

// A Voice is one writer at one depth of quoting. Voice 0 is the sender.
type Voice struct {
	Depth  int
	Author string // empty when no attribution names one
}

// A Doc is the cleaned text of a mail and its attachments.
type Doc struct {
	Text   string
	Lines  []Line
	Voices []Voice

	anchors []anchor
}

// An anchor ties an offset in the cleaned text to the one it came from.
type anchor struct{ at, source int }

// Read cleans and marks the texts of one mail, the body first.
func Read(parts ...string) *Doc {
	size, count := 0, 0
	for _, p := range parts {
		size, count = size+len(p)+2, count+strings.Count(p, "\n")+2
	}
	b := builder{doc: &Doc{Voices: []Voice{{}}, Lines: make([]Line, 0, count), anchors: make([]anchor, 0, count)}}
	b.text.Grow(size)
	for i, p := range parts {
		for _, s := range unstack(stretches(p)) {
			b.add(s, i)
		}
		b.add(stretch{source: len(p)}, i)
	}
	d := b.doc
	d.Text = b.text.String()
	for i := range d.Lines {
		end := len(d.Text)
		if i+1 < len(d.Lines) {
			end = d.Lines[i+1].Start
		}
		d.Lines[i].Text = strings.TrimRight(d.Text[d.Lines[i].Start:end], " \t\n")
	}
	d.markVoices()
	d.markKinds()
	return d
}

// LineAt returns the index of the line that holds an offset of Doc.Text.
func (d *Doc) LineAt(offset int) int {
	return sort.Search(len(d.Lines), func(i int) bool { return d.Lines[i].Start > offset }) - 1
}

// Source maps a span of Doc.Text to its part and its offsets there.
func (d *Doc) Source(start, end int) (part, from, to int) {
	from = d.source(start)
	return d.Lines[d.LineAt(start)].Part, from, max(from, d.source(end))
}

func (d *Doc) source(offset int) int {
	a := d.anchors[sort.Search(len(d.anchors), func(i int) bool { return d.anchors[i].at > offset })-1]
	return a.source + offset - a.at
}

// Excerpt returns Doc.Text[start:end] on one line, with single spaces.
func (d *Doc) Excerpt(start, end int) string {
	return strings.Join(strings.Fields(d.Text[start:end]), " ")
}
