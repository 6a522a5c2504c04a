// Package outline is the parser's first stage. It undoes what mail does to text (quoting, lost and added line breaks,
// look-alike characters), makes the tokens, and cuts the text into blocks, each with a voice and a genre.
//
// The genre decides which of layout's readers may take a block. Elsewhere it is a sign to the weights, so a number in a log
// or in code can still be a result. One in a diff cannot.
package outline

import (
	"bufio"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Line is one line of the cleaned text, without its quote marks.
type Line struct {
	Text   string
	Tokens token.List // its terms, if its genre is one that is read
	Plain  token.List // the same before phrases were joined, for the tools' grammars
	Start  int        // in Doc.Text
	Depth  int        // of quoting; 0 is the sender's own
	Voice  int        // index into Doc.Voices
	Part   int        // which text it is from
	Genre  Genre
	// Cells are those of a sheet's line, and Separator is what parts them. No token runs from one cell into the next.
	Cells     []Cell
	Separator byte
}

// End returns the offset in Doc.Text just after the line.
func (l *Line) End() int { return l.Start + len(l.Text) }

// A Voice is one writer at one depth of quoting. Voice 0 is the sender.
type Voice struct {
	Depth  int
	Author string // empty when no attribution names one
}

// A Block is lines of one voice and genre that follow each other.
type Block struct {
	Genre Genre
	Voice int
	Lines []Line
}

// A Doc is the cleaned text of a mail and its attachments.
type Doc struct {
	Text    string
	Subject token.List
	Lines   []Line
	Blocks  []Block
	Voices  []Voice

	anchors      []anchor
	terms, plain token.List // of all the lines
	splitter     token.Splitter
	buffer       *bufio.Reader // for encoding/csv, which would make one for each line
}

// spare keeps the memory of outlines that are done with, since allocating it costs as much as filling it.
var spare = sync.Pool{New: func() any { return &Doc{} }}

// Release lets the next outline use this one's memory. Only its strings may be kept.
func (d *Doc) Release() {
	d.splitter.Reset()
	*d = Doc{Lines: d.Lines[:0], Blocks: d.Blocks[:0], anchors: d.anchors[:0], terms: d.terms, plain: d.plain, splitter: d.splitter, buffer: d.buffer}
	spare.Put(d)
}

// An anchor ties an offset in the cleaned text to the one it came from.
type anchor struct{ at, source int }

// Read outlines the texts of one mail, the body first.
func Read(subject string, parts ...string) *Doc {
	d := clean(parts)
	d.markVoices()
	d.markByShape()
	d.makeTokens()
	d.markByWords()
	d.cutBlocks()
	d.Subject = token.Of(subject[:min(len(subject), longestMarked)])
	return d
}

func (d *Doc) makeTokens() {
	plain, terms := d.plain[:0], d.terms[:0]
	ends := make([]int, len(d.Lines))
	for i := range d.Lines {
		if l := &d.Lines[i]; l.Genre.isRead() {
			plain = d.split(plain, l)
		}
		ends[i] = len(plain)
	}
	terms = slices.Grow(terms, len(plain))
	for i, from := 0, 0; i < len(d.Lines); {
		last := i // a phrase may run on over the end of a wrapped line
		for d.isWrapped(last) {
			last++
		}
		at := len(terms)
		terms = token.Terms(terms, plain[from:ends[last]])
		for ; i <= last; i++ {
			l, first := &d.Lines[i], at
			for at < len(terms) && terms[at].Start < l.End() {
				at++
			}
			l.Plain, l.Tokens, from = plain[from:ends[i]:ends[i]], terms[first:at:at], ends[i]
		}
	}
	d.terms, d.plain = terms, plain
}

func (d *Doc) split(to token.List, l *Line) token.List {
	if l.Cells == nil {
		return d.splitter.Split(to, d.Text, l.Start, l.End())
	}
	first := len(to)
	for _, c := range l.Cells {
		to = d.splitter.SplitCell(to, d.Text, c.Start, c.End)
	}
	if len(to) > first {
		to[first].Gap = token.Break
	}
	return to
}

// Plain returns the plain tokens in a range of the text.
func (d *Doc) Plain(from, to int) token.List { return d.plain.Within(from, to) }

func (d *Doc) cutBlocks() {
	for i := 0; i < len(d.Lines); {
		first := &d.Lines[i]
		end := i + 1
		for d.alongside(i, end) && d.Lines[end].Genre == first.Genre {
			end++
		}
		if first.Genre != Blank {
			d.Blocks = append(d.Blocks, Block{Genre: first.Genre, Voice: first.Voice, Lines: d.Lines[i:end]})
		}
		i = end
	}
}

// LineAt returns the index of the line that holds an offset.
func (d *Doc) LineAt(offset int) int {
	return max(0, sort.Search(len(d.Lines), func(i int) bool { return d.Lines[i].Start > offset })-1)
}

// VoiceAt returns the voice of the line that holds an offset.
func (d *Doc) VoiceAt(offset int) int { return d.Lines[d.LineAt(offset)].Voice }

// Source maps a span of Doc.Text to its part and its offsets there.
func (d *Doc) Source(start, end int) (part, from, to int) {
	from = d.source(start)
	return d.Lines[d.LineAt(start)].Part, from, max(from, d.source(end))
}

// Offset returns where the line that starts at an offset of the first part is in Doc.Text.
func (d *Doc) Offset(source int) int {
	for i := range d.Lines {
		if l := &d.Lines[i]; l.Part > 0 || d.source(l.Start) >= source {
			return l.Start
		}
	}
	return len(d.Text)
}

func (d *Doc) source(offset int) int {
	a := d.anchors[sort.Search(len(d.anchors), func(i int) bool { return d.anchors[i].at > offset })-1]
	return a.source + offset - a.at
}

// trimmed returns line i without its indent, or "" if there is none.
func (d *Doc) trimmed(i int) string {
	if i < 0 || i >= len(d.Lines) {
		return ""
	}
	return unindented(d.Lines[i].Text)
}

func unindented(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// alongside reports whether line j exists and is in the same text and quote as line i.
func (d *Doc) alongside(i, j int) bool {
	return j >= 0 && j < len(d.Lines) && d.Lines[j].Depth == d.Lines[i].Depth && d.Lines[j].Part == d.Lines[i].Part
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, p := range prefixes {
		if text != "" && text[0] == p[0] && strings.HasPrefix(text, p) {
			return true
		}
	}
	return false
}

func endsIn(text, chars string) bool {
	for i := 0; text != "" && i < len(chars); i++ {
		if chars[i] == text[len(text)-1] {
			return true
		}
	}
	return false
}
