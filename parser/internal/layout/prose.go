package layout

import (
	"iter"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Paragraph is the free segments from First up to Last, inclusive, that one writer wrote without a break.
type Paragraph struct {
	First, Last int
	Start, End  int
	Voice       int
	Figured     bool
}

// Paragraphs yields the text that no reader has taken.
func (p *Page) Paragraphs() iter.Seq[Paragraph] {
	return func(yield func(Paragraph) bool) {
		for i := 0; i < len(p.Segments); i++ {
			if !p.Free(i) {
				continue
			}
			s := &p.Segments[i]
			para := Paragraph{First: i, Start: s.Start, Voice: s.Voice, Figured: s.Figured}
			for p.Free(i+1) && p.Segments[i+1].Voice == s.Voice {
				i++
				para.Figured = para.Figured || p.Segments[i].Figured
			}
			para.Last, para.End = i, p.Segments[i].End()
			if !yield(para) {
				return
			}
		}
	}
}

// A Sentence is a span of the text.
type Sentence struct{ Start, End int }

// longestSentence cuts text that has no full stops, so that work on a sentence stays bounded.
const longestSentence = 1500

// Sentences splits a paragraph at full stops, list items and lines that stand alone.
func (p *Page) Sentences(para Paragraph) []Sentence {
	var out []Sentence
	text, start := p.Doc.Text, para.Start
	cut := func(end, next int) {
		for start < end && strings.ContainsRune(" \t\n", rune(text[start])) {
			start++
		}
		if start < end {
			out = append(out, Sentence{start, end})
		}
		start = next
	}
	for i := para.First; i <= para.Last; i++ {
		s := &p.Segments[i]
		for at := s.Start; at < s.End(); at++ {
			if c := text[at]; c == '.' || c == '?' || c == '!' {
				if end := sentenceEnd(text[:para.End], at); end > 0 {
					cut(end, end)
					at = end - 1
				}
			} else if at-start > longestSentence && (c == ' ' || at-start > 2*longestSentence && c < 0x80) {
				cut(at, at)
			}
		}
		if i == para.Last || p.standsAlone(i) {
			cut(s.End(), s.End())
		}
	}
	return out
}

// standsAlone reports whether the line break after segment i ends a statement.
func (p *Page) standsAlone(i int) bool {
	text, next := p.Segments[i].Text, strings.TrimSpace(p.Segments[i+1].Text)
	if bulletWidth(next) > 0 || strings.HasSuffix(text, ";") {
		return true
	}
	if p.FlowsOn(i) {
		return false
	}
	lowerCase := next[0] >= 'a' && next[0] <= 'z' || next[0] == '(' || next[0] == '='
	labelled := strings.Contains(next[:min(len(next), 32)], ":")
	return strings.HasSuffix(text, ":") || labelled || !lowerCase && !endsOpen(text)
}

// endsOpen reports whether a line ends in a word that a sentence cannot end in.
func endsOpen(text string) bool {
	switch text[strings.LastIndexByte(text, ' ')+1:] {
	case "of", "by", "to", "a", "an", "the", "is", "about", "and", "than", "from", "at", "with", "around", "was", "get", "see":
		return true
	}
	return false
}

var abbreviations = []string{" vs", "e.g", "i.e", "approx", " ca", " cf", " avg", " incl", " excl", " eg", " ie", " ex", "(ex", " resp", " no"}

// sentenceEnd returns where the sentence ends if the mark at text[at] ends one, and otherwise 0.
func sentenceEnd(text string, at int) int {
	end := at + 1
	for end < len(text) && end < at+8 && strings.ContainsRune(`.?!)"'*`, rune(text[end])) {
		end++
	}
	if end == len(text) {
		return end
	}
	if text[end] != ' ' && text[end] != '\n' {
		return 0
	}
	if text[at] != '.' {
		return end
	}
	for _, a := range abbreviations {
		if strings.HasSuffix(text[:at], a) {
			return 0
		}
	}
	listNumber := at > 0 && token.IsDigit(text[at-1]) && strings.TrimLeft(text[max(0, at-3):at-1], " \n") == "" && (at < 3 || text[at-2] == '\n' || text[at-3] == '\n')
	unit := strings.HasSuffix(text[:at], " sec") && end+1 < len(text) && text[end+1] >= 'a'
	if listNumber || unit {
		return 0
	}
	return end
}
