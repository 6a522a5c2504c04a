package parser

import (
	"sort"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// cached holds what is worked out only when it is needed, since most mail has no results.
type cached struct {
	allParagraphs []*paragraph
	allCommands   []*command.Command
	commandsFound bool
	speed         int // whether the mail speaks of speed: 1, -1, or 0 before it is asked
	meanings      map[*layout.Label]*meaning
	legends       map[int]*legend // by voice
}

type paragraph struct {
	layout.Paragraph
	split []*sentence
}

type sentence struct {
	layout.Sentence
	voice    int
	terms    token.List
	labelled bool // it is a line of figures
}

func (r *reading) paragraphs() []*paragraph {
	if r.allParagraphs == nil {
		for p := range r.page.Paragraphs() {
			r.allParagraphs = append(r.allParagraphs, &paragraph{Paragraph: p})
		}
	}
	return r.allParagraphs
}

// paragraphAfter returns the index of the first paragraph that ends after an offset.
func (r *reading) paragraphAfter(offset int) int {
	all := r.paragraphs()
	return sort.Search(len(all), func(i int) bool { return all[i].End > offset })
}

func (p *paragraph) sentences(r *reading) []*sentence {
	if p.split == nil {
		for _, s := range r.page.Sentences(p.Paragraph) {
			if terms := token.Terms(r.doc.Text, s.Start, s.End); len(terms) > 0 {
				p.split = append(p.split, &sentence{Sentence: s, voice: p.Voice, terms: terms})
			}
		}
	}
	return p.split
}

// sentenceAfter returns the next sentence of the paragraph that an offset is in, or nil.
func (r *reading) sentenceAfter(offset int) token.List {
	if at := r.paragraphAfter(offset); at < len(r.paragraphs()) && r.paragraphs()[at].Start < offset {
		for _, s := range r.paragraphs()[at].sentences(r) {
			if s.Start >= offset {
				return s.terms
			}
		}
	}
	return nil
}

func (r *reading) commands() []*command.Command {
	if !r.commandsFound {
		r.commandsFound = true
		for _, c := range command.Find(r.doc.Text) {
			if k := r.doc.Lines[r.doc.LineAt(c.Start)].Kind; k != lines.Diff && k != lines.Signature {
				r.allCommands = append(r.allCommands, c)
			}
		}
	}
	return r.allCommands
}

func terms(text string) token.List { return token.Terms(text, 0, len(text)) }

// stem makes the singular and the plural of a word equal.
func stem(word string) string {
	if len(word) > 4 && strings.HasSuffix(word, "ies") {
		return word[:len(word)-3] + "y"
	}
	if len(word) > 3 {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// wordSet is the stems of some words and numbers.
type wordSet map[string]bool

func (s wordSet) add(l token.List) wordSet {
	for _, t := range l {
		if t.Kind != token.Mark {
			for _, w := range wordsOf(t) {
				s[w] = true
			}
		}
	}
	return s
}

func (s wordSet) has(t token.Token) bool {
	for _, w := range wordsOf(t) {
		if !s[w] {
			return false
		}
	}
	return true
}

func wordsOf(t token.Token) []string {
	words := strings.FieldsFunc(t.Text, func(c rune) bool { return c == ' ' || c == '_' })
	for i, w := range words {
		words[i] = stem(w)
	}
	return words
}
