// Package sqlscan reads scripts as pgbench and psql do: SQL, with meta-commands among it.
//
// [Parse] cuts a script into commands, each a statement's tokens or a meta-command's words, with its place.
// [Script.String] writes them back in a plain form that every version of the tool reads alike. Check the
// commands and run that text, never the original: then no oddity that this package passed over reaches the tool.
//
// The package judges nothing and expands no variable. It takes standard_conforming_strings to be on, as pgbench does.
package sqlscan

import (
	"regexp"
	"strings"
)

// A Kind is a sort of token.
type Kind uint8

// The kinds of token.
const (
	Space     Kind = iota
	Comment        // -- to the end of the line, or /* nested */
	Word           // a keyword or a plain name
	Name           // "in double quotes"
	String         // '…', E'…' or $tag$…$tag$
	Join           // the line break between two parts of one string
	Number         // or a parameter: $1
	Variable       // :name, :'name' or :"name"
	Symbol         // one character of an operator or of punctuation, or ::
	Escaped        // \; or \:, which the tool sends on without acting on it
	Backslash      // the start of a meta-command
)

// A Token is a piece of SQL as it was written.
type Token struct {
	Kind Kind
	Text string
}

// Is reports whether the token is one of some keywords, which are given in lower case.
func (t Token) Is(keywords ...string) bool {
	for _, k := range keywords {
		if t.Kind == Word && len(t.Text) == len(k) && strings.EqualFold(t.Text, k) {
			return true
		}
	}
	return false
}

// A lexer follows the rules of PostgreSQL's psqlscan.l, which both tools use for SQL.
type lexer struct {
	text string
	at   int
	line int

	previous Token
	escapes  bool // the last string was an E'…'
	err      *Error
}

const spaces = " \t\n\r\f\v"

// Every byte above ASCII is a letter, whatever the encoding.
func isLetter(c byte) bool { return c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isSpace(c byte) bool  { return strings.IndexByte(spaces, c) >= 0 }
func inTag(c byte) bool    { return isLetter(c) || isDigit(c) }
func inWord(c byte) bool   { return inTag(c) || c == '$' }

// skip returns the first place in s, from i on, whose byte is not in a class.
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// byteAt returns 0 past the end.
func byteAt(s string, i int) byte {
	if i < len(s) {
		return s[i]
	}
	return 0
}

func (l *lexer) rest() string { return l.text[l.at:] }

func (l *lexer) take(n int) string {
	text := l.rest()[:n]
	l.at += n
	l.line += strings.Count(text, "\n")
	return text
}

func (l *lexer) fail(cause string) {
	if l.err == nil {
		l.err = &Error{l.line, cause}
	}
}

// next returns the next token of SQL. There must be text left.
func (l *lexer) next() Token {
	kind, n := l.measure(l.rest())
	l.previous = Token{kind, l.take(n)}
	return l.previous
}

// A string goes on after white space that holds a line break, and keeps its kind of escapes.
var join = regexp.MustCompile(`^[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:[ \t\n\r\f]|--[^\n\r]*[\n\r])*'`)

func (l *lexer) measure(s string) (Kind, int) {
	if l.previous.Kind == String && l.previous.Text[0] != '$' {
		if gap := join.FindString(s); gap != "" {
			return Join, len(gap) - 1
		}
	}
	switch c, after := s[0], byteAt(s, 1); {
	case isSpace(c):
		return Space, skip(s, 1, isSpace)
	case c == '-' && after == '-':
		return Comment, skip(s, 2, func(c byte) bool { return c != '\n' && c != '\r' })
	case c == '/' && after == '*':
		return Comment, l.comment(s)
	case c == '\'':
		l.escapes = l.escapes && l.previous.Kind == Join
		return String, l.quoted(s, 0, l.escapes)
	case c|0x20 == 'e' && after == '\'':
		l.escapes = true
		return String, l.quoted(s, 1, true)
	case c == '"':
		return Name, l.quoted(s, 0, false)
	case isLetter(c):
		return Word, skip(s, 1, inWord)
	case isDigit(c), c == '$' && isDigit(after):
		return Number, l.number(s)
	case c == '$':
		return l.dollar(s)
	case c == ':':
		return colon(s)
	case c == '\\' && (after == ';' || after == ':'):
		return Escaped, 2
	case c == '\\':
		return Backslash, 1
	}
	return Symbol, 1
}

func (l *lexer) comment(s string) int {
	for i, depth := 2, 1; i+1 < len(s); i++ {
		switch s[i : i+2] {
		case "/*":
			i, depth = i+1, depth+1
		case "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	l.fail("a comment is not closed")
	return len(s)
}

func (l *lexer) quoted(s string, open int, escapes bool) int {
	end := closingQuote(s, open, escapes)
	if end < 0 {
		l.fail("a quote is not closed")
		return len(s)
	}
	return end
}

// closingQuote returns the place after the quote that closes the one at open, or -1.
func closingQuote(s string, open int, escapes bool) int {
	for i, quote := open+1, s[open]; i < len(s); i++ {
		switch {
		case s[i] == '\\' && escapes, s[i] == quote && byteAt(s, i+1) == quote:
			i++
		case s[i] == quote:
			return i + 1
		}
	}
	return -1
}

// number takes any letters after the digits too, as in 0x1F and 1_000.
func (l *lexer) number(s string) int {
	inNumber := func(c byte) bool { return inWord(c) || c == '.' }
	n := skip(s, 1, inNumber)
	if sign := byteAt(s, n); s[n-1]|0x20 == 'e' && (sign == '+' || sign == '-') && isDigit(byteAt(s, n+1)) {
		n = skip(s, n+1, inNumber)
	}
	// In 1e'\' and 1a$b$, where a string starts and ends depends on the tool's version.
	if strings.Contains(s[1:n], "$") || s[n-1]|0x20 == 'e' && byteAt(s, n) == '\'' {
		l.fail("a number runs into a quote; put a space between them")
	}
	return n
}

func (l *lexer) dollar(s string) (Kind, int) {
	open := skip(s, 1, inTag) + 1
	if byteAt(s, open-1) != '$' {
		return Symbol, 1
	}
	length := strings.Index(s[open:], s[:open])
	if length < 0 {
		l.fail("a dollar quote is not closed")
		return String, len(s)
	}
	return String, open + length + open
}

func colon(s string) (Kind, int) {
	switch after := byteAt(s, 1); {
	case after == ':':
		return Symbol, 2
	case inTag(after):
		return Variable, skip(s, 1, inTag)
	case after == '\'' || after == '"':
		if end := skip(s, 2, inTag); end > 2 && byteAt(s, end) == after {
			return Variable, end + 1
		}
	}
	return Symbol, 1
}
