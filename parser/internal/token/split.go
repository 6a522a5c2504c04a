package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split appends the plain tokens of text[start:end] to a list. The first stands at the start of a line.
func Split(to List, text string, start, end int) List {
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
			t := next(text, i)
			t.Gap, t.Written = gap, text[t.Start:t.End]
			to, gap, i = append(to, t), None, t.End-1
		}
		i++
	}
	return to
}

var arrows = []string{"+/-", "--->", "-->", "==>", "->", "=>", "+-", "--"}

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
