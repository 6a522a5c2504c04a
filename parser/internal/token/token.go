// Package token splits text into words, numbers and marks, and reads
// quantities from them. Every later stage works on its tokens.
package token

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Kind is what a token is made of.
type Kind uint8

// The kinds of token.
const (
	Word    Kind = iota + 1
	Number       // see Token.Value
	Version      // digits that name something: 9.6.3, 0002
	Clock        // a time such as 02:44.9 or 1m3.2s; Value is in seconds
	Mark         // punctuation
)

// A Token is a word, a phrase of the vocabulary, a number or a mark.
type Token struct {
	Text       string // in lower case
	Start, End int
	Value      float64
	Step       float64 // the value of the last digit written
	Class      vocab.Class
	Unit       *vocab.Unit
	Kind       Kind
	Glued      bool // no space stands before it
	Style      Style
}

// Is reports whether the token is in any of the word lists.
func (t Token) Is(c vocab.Class) bool { return t.Class&c != 0 }

// In reports whether the token is one of some words or marks.
func (t Token) In(texts ...string) bool { return slices.Contains(texts, t.Text) }

// Whole reports whether the token is a number written without decimals.
func (t Token) Whole() bool { return t.Kind == Number && t.Step == 1 }

// List is a run of tokens.
type List []Token

// At returns the token at i, or a zero token beyond either end.
func (l List) At(i int) Token {
	if i < 0 || i >= len(l) {
		return Token{}
	}
	return l[i]
}

// Index returns the position of the first token in any of the word lists, or -1.
func (l List) Index(c vocab.Class) int {
	for i := range l {
		if l[i].Class&c != 0 {
			return i
		}
	}
	return -1
}

// Has reports whether any token is in any of the word lists.
func (l List) Has(c vocab.Class) bool { return l.Index(c) >= 0 }

// Count returns how many tokens are in any of the word lists.
func (l List) Count(c vocab.Class) (n int) {
	for i := range l {
		if l[i].Class&c != 0 {
			n++
		}
	}
	return n
}

// Words returns how many tokens are words.
func (l List) Words() (n int) {
	for i := range l {
		if l[i].Kind == Word {
			n++
		}
	}
	return n
}

// Find returns the position of the first token with the text, or -1.
func (l List) Find(text string) int {
	for i := range l {
		if l[i].Text == text {
			return i
		}
	}
	return -1
}

// Clip returns the tokens from i up to j, as far as they exist.
func (l List) Clip(i, j int) List {
	i, j = max(i, 0), min(j, len(l))
	if i >= j {
		return nil
	}
	return l[i:j]
}

// Split returns the plain tokens of text[start:end], at most limit of them if limit is positive.
func Split(text string, start, end, limit int) List {
	room := (end-start)/4 + 2
	if limit > 0 {
		room = min(room, limit)
	}
	out := make(List, 0, room)
	text = text[:end]
	for i, last := start, -1; i < end && (limit <= 0 || len(out) < limit); {
		if c := text[i]; c == ' ' || c == '\n' || c == '\t' {
			i++
			continue
		}
		t := next(text, i)
		t.Glued = i == last
		out = append(out, t)
		i, last = t.End, t.End
	}
	return out
}

var arrows = []string{"+/-", "-->", "==>", "->", "=>", "+-", "--"}

func next(text string, i int) Token {
	c := text[i]
	if IsDigit(c) || c == '.' && i+1 < len(text) && IsDigit(text[i+1]) && (i == 0 || text[i-1] == ' ') {
		return number(text, i)
	}
	if end := wordEnd(text, i); end > i {
		return Token{Kind: Word, Text: strings.ToLower(text[i:end]), Start: i, End: end}
	}
	if strings.HasPrefix(text[i:], "..") {
		end := len(text) - len(strings.TrimLeft(text[i:], "."))
		return Token{Kind: Mark, Text: "..", Start: i, End: end}
	}
	if c == '+' || c == '-' || c == '=' {
		for _, a := range arrows {
			if strings.HasPrefix(text[i:], a) {
				return Token{Kind: Mark, Text: a, Start: i, End: i + len(a)}
			}
		}
	}
	_, size := utf8.DecodeRuneInString(text[i:])
	return Token{Kind: Mark, Text: text[i : i+size], Start: i, End: i + size}
}

func wordEnd(text string, start int) int {
	i := start
	for i < len(text) {
		c := text[i]
		switch {
		case IsLetter(c) || c == '_' || IsDigit(c):
			i++
		case i > start && i+1 < len(text) && c == '\'' && IsLetter(text[i+1]):
			i++
		case i > start && i+1 < len(text) && c == '.' && IsDigit(text[i-1]) && IsDigit(text[i+1]):
			i++ // v5.8
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRuneInString(text[i:])
			if !unicode.IsLetter(r) {
				return i
			}
			i += size
		default:
			return i
		}
	}
	return i
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// HasNumber reports whether s holds a digit that is no part of a word, as that of int4 or v2 is.
func HasNumber(s string) bool {
	inWord := false
	for i := range len(s) {
		switch c := s[i]; {
		case !IsDigit(c):
			inWord = IsLetter(c) || c == '_'
		case !inWord:
			return true
		}
	}
	return false
}

// HasDigit reports whether s holds an ASCII digit.
func HasDigit(s string) bool {
	for i := range len(s) {
		if IsDigit(s[i]) {
			return true
		}
	}
	return false
}
