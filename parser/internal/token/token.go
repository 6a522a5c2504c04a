// Package token splits text into words, numbers and marks, and reads
// quantities from them. The outline makes a mail's tokens, and every later stage works on those.
package token

import (
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Kind is what a token is made of.
type Kind uint8

// The kinds of token.
const (
	Word    Kind = iota + 1
	Number       // see Token.Value
	Version      // digits that name something: 9.6.3, 0002, an address
	Clock        // a time such as 02:44.9 or 1m3.2s; Value is in seconds
	Mark         // punctuation
)

// Gap is the white space before a token.
type Gap uint8

// The gaps, from the narrowest.
const (
	None  Gap = iota + 1
	Space     // one
	Wide      // several spaces, or a tab
	Break     // of the line
)

// A Token is a word, a phrase of the vocabulary, a number or a mark. Lists share their tokens, so no stage may change one.
type Token struct {
	Text       string // in lower case
	Written    string
	Start, End int
	Value      float64
	Step       float64 // the value of the last digit written
	Class      vocab.Class
	Unit       *vocab.Unit
	word       *vocab.Word // of Text; nil if the vocabulary lacks it
	Kind       Kind
	Gap        Gap
	Style      Style
}

// Is reports whether the token is in any of the word lists.
func (t *Token) Is(c vocab.Class) bool { return t.Class&c != 0 }

// In reports whether the token is one of some words or marks.
func (t *Token) In(texts ...string) bool {
	for _, text := range texts {
		// The first byte spares most calls of the full comparison.
		if len(text) == len(t.Text) && text[0] == t.Text[0] && text == t.Text {
			return true
		}
	}
	return false
}

// Of reports whether the token is in a set of words.
func (t *Token) Of(s *vocab.Set) bool { return t.word.In(s) }

// Glued reports whether no space stands before the token.
func (t *Token) Glued() bool { return t.Gap == None }

// Whole reports whether the token is a number written without decimals.
func (t *Token) Whole() bool { return t.Kind == Number && t.Step == 1 }

// Numeric reports whether the token has a value.
func (t *Token) Numeric() bool { return t.Kind == Number || t.Kind == Clock }

// IsUnit reports whether the token is a unit of any of some metrics.
func (t *Token) IsUnit(of vocab.Class) bool { return t.Unit != nil && t.Unit.Class&of != 0 }

// WithGap returns a copy of the token after another gap.
func (t *Token) WithGap(g Gap) *Token {
	copied := *t
	copied.Gap = g
	return &copied
}

// NewMark returns a mark that does not stand in the text.
func NewMark(text string) *Token {
	return &Token{Kind: Mark, Text: text, Written: text, Gap: None, word: vocab.Lookup(text)}
}
