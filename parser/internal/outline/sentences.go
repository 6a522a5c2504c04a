package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Sentence is the tokens from one full stop to the next, or a line that stands alone.
type Sentence struct {
	Tokens     token.List
	Start, End int
	Voice      int
}

// longestSentence cuts text that has no full stops, so that work on a sentence stays bounded.
const longestSentence = 250

// Sentences splits the lines of a paragraph at full stops, list items and lines that stand alone.
func (d *Doc) Sentences(lines []*Line) []Sentence {
	all := d.terms.Within(lines[0].Start, lines[len(lines)-1].End())
	line := 0
	endsLine := func(i int) bool { // and the statement with it
		for line+1 < len(lines) && lines[line+1].Start <= all[i].Start {
			line++
		}
		return i+1 == len(all) || line+1 < len(lines) && all[i+1].Start >= lines[line+1].Start && standsAlone(lines[line], lines[line+1])
	}
	var out []Sentence
	for from, i := 0, 0; i < len(all); i++ {
		end := sentenceEnd(all, from, i)
		if end == 0 && (endsLine(i) || i-from >= longestSentence) {
			end = i + 1
		}
		if end > 0 {
			out = append(out, Sentence{all[from:end:end], all[from].Start, all[end-1].End, lines[0].Voice})
			from, i = end, end-1
		}
	}
	return out
}

// standsAlone reports whether the break after a line ends a statement.
func standsAlone(l, next *Line) bool {
	text := unindented(next.Text)
	switch {
	case BulletWidth(text) > 0 || endsIn(l.Text, ";:") || len(text) > 1 && text[0] == '-' && isCapital(text[1]):
		return true
	case FlowsOn(l, next) || l.Tokens.Last().Of(openEnds) || l.Tokens.Last().Text == "." && l.Tokens.At(len(l.Tokens)-2).Text == "vs":
		return false
	}
	continues := text != "" && (text[0] >= 'a' && text[0] <= 'z' || text[0] == '(' && l.Genre == Prose || text[0] == '=')
	labelled := strings.Contains(text[:min(len(text), 32)], ":")
	return labelled || !continues || l.Genre == Table && next.Genre == Table
}

// sentenceEnd returns where the sentence ends if the mark at i ends one, and otherwise 0.
func sentenceEnd(l token.List, from, i int) int {
	if next := l.At(i + 1); l[i].Written == ".." && next.Kind == token.Word && !next.Glued() && isCapital(next.Written[0]) {
		return i + 1
	}
	if l[i].Kind != token.Mark || !l[i].In(".", "?", "!") {
		return 0
	}
	end := i + 1
	for l.At(end).Glued() && end < i+8 && l[end].In(".", "?", "!", ")", `"`, "'", "*") {
		end++
	}
	before, next := l.At(i-1), l.At(end)
	unspaced := before.Kind == token.Word && len(before.Text) > 3 && next.Kind == token.Word && next.Class != 0 &&
		isCapital(next.Written[0]) && len(next.Text) > 2 && !isCapital(next.Written[1])
	switch {
	case next.Glued() && !unspaced:
		return 0
	case l[i].Text != "." || next.Kind == 0:
		return end
	case before.Of(abbreviations), len(before.Text) == 1 && l.At(i-2).Text == ".": // "e.g."
		return 0
	case i == from+1 && before.Whole() && len(before.Text) <= 2: // a list's number
		return 0
	case before.Unit != nil && (next.Kind == token.Word && !isCapital(next.Written[0]) || next.In("->", "=>")): // "5 sec. to plan"
		return 0
	}
	return end
}
