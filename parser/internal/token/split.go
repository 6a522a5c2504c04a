package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Splitter makes tokens. It takes their memory in large pieces, and can use that again.
type Splitter struct {
	slabs [][]Token
	slab  int // the one in use
}

// Reset takes back the memory of all the tokens made so far.
func (s *Splitter) Reset() {
	for i := range s.slabs {
		s.slabs[i] = s.slabs[i][:0]
	}
	s.slab = 0
}

// room returns the place for a token. Left is how many bytes of text are still to be split.
func (s *Splitter) room(left int) *Token {
	for ; s.slab < len(s.slabs); s.slab++ {
		if slab := s.slabs[s.slab]; len(slab) < cap(slab) {
			s.slabs[s.slab] = slab[:len(slab)+1]
			return &s.slabs[s.slab][len(slab)]
		}
	}
	const bytesPerToken, largest = 4, 4096
	s.slabs = append(s.slabs, make([]Token, 1, min(largest, (1+left/bytesPerToken)<<min(len(s.slabs), 12))))
	return &s.slabs[s.slab][0]
}

// Split appends the plain tokens of text[start:end] to a list. The first stands at the start of a line.
func (s *Splitter) Split(to List, text string, start, end int) List {
	text = text[:end]
	gap := Break
	for i := start; i < end; {
		switch c := text[i]; {
		case c == '\n':
			gap = Break
		case c == '\t', c == ' ' && gap >= Space:
			gap = max(gap, Wide)
		case c == ' ':
			gap = Space
		default:
			t := s.room(end - i)
			t.read(text, i)
			t.Gap, t.Written = gap, text[t.Start:t.End]
			to, gap, i = append(to, t), None, t.End-1
		}
		i++
	}
	return to
}

var arrows = []string{"+/-", "--->", "-->", "==>", "->", "=>", "+-", "--"}

// read makes t the token that starts at i.
func (t *Token) read(text string, i int) {
	c := text[i]
	if IsDigit(c) || c == '.' && i+1 < len(text) && IsDigit(text[i+1]) && (i == 0 || text[i-1] == ' ') {
		*t = number(text, i)
		return
	}
	*t = Token{Kind: Word, Start: i, End: wordEnd(text, i)}
	if t.End > i {
		if t.Text, t.word = vocab.LookupWritten(text[i:t.End]); t.word != nil {
			t.Class, t.Unit = t.word.Class, t.word.Unit
		}
		return
	}
	t.Kind, t.End = Mark, markEnd(text, i)
	if t.Text = text[i:t.End]; c == '.' && len(t.Text) > 2 {
		t.Text = ".."
	}
	t.word = vocab.Lookup(t.Text)
}

func markEnd(text string, i int) int {
	switch text[i] {
	case '.':
		return len(text) - len(strings.TrimLeft(text[i:], "."))
	case '+', '-', '=':
		for _, a := range arrows {
			if strings.HasPrefix(text[i:], a) {
				return i + len(a)
			}
		}
	}
	_, size := utf8.DecodeRuneInString(text[i:])
	return i + size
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
