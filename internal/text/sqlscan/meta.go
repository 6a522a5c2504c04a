package sqlscan

import (
	"slices"
	"strings"
)

// continuation returns the length of the backslash and line break that s starts with, or 0.
func continuation(s string) int {
	for _, mark := range []string{"\\\n", "\\\r\n"} {
		if strings.HasPrefix(s, mark) {
			return len(mark)
		}
	}
	return 0
}

// pgbenchWords reads a meta-command after its backslash, as exprscan.l does.
// Nothing quotes there, and white space may come before the name.
func (l *lexer) pgbenchWords() (name string, args []string) {
	for s := l.rest(); s != "" && s[0] != '\n'; s = l.rest() {
		switch n := continuation(s); {
		case n > 0:
			l.take(n)
		case isSpace(s[0]):
			l.take(1)
		default:
			for n < len(s) && !isSpace(s[n]) && continuation(s[n:]) == 0 {
				n++
			}
			args = append(args, l.take(n))
		}
	}
	if len(args) == 0 {
		return "", nil
	}
	return args[0], args[1:]
}

var (
	// These take the rest of the line as it stands.
	wholeLine = strings.Fields("! copy ef ev h help sf sf+ sv sv+")
	// These do so from a bar on, as a command to pipe to.
	piping = strings.Fields("g gx o out w write")
)

func inPsqlWord(c byte) bool { return !isSpace(c) && c != '\\' }
func isBlank(c byte) bool    { return isSpace(c) && c != '\n' }
func inLine(c byte) bool     { return c != '\n' }

// psqlWords reads a meta-command after its backslash, as psqlscanslash.l does.
// It ends with the line or at another backslash; after two, SQL goes on.
func (l *lexer) psqlWords() (name string, args []string) {
	name = l.take(skip(l.rest(), 0, inPsqlWord))
	whole := slices.Contains(wholeLine, name) || strings.EqualFold(name, "copy")
	for {
		l.take(skip(l.rest(), 0, isBlank))
		switch s := l.rest(); {
		case s == "" || s[0] == '\n':
			return name, args
		case whole, s[0] == '|' && slices.Contains(piping, name):
			args = append(args, strings.TrimRight(l.take(skip(s, 0, inLine)), spaces))
		case strings.HasPrefix(s, `\\`):
			l.take(2)
			return name, args
		case s[0] == '\\':
			return name, args
		default:
			args = append(args, l.take(l.psqlArgument(s)))
		}
	}
}

func (l *lexer) psqlArgument(s string) (n int) {
	for n < len(s) && inPsqlWord(s[n]) {
		if strings.IndexByte("'\"`", s[n]) < 0 {
			n++
			continue
		}
		end := closingQuote(s, n, s[n] == '\'')
		if end < 0 || strings.Contains(s[n:end], "\n") {
			l.fail("a quote in a meta-command is not closed")
			return skip(s, n, inLine)
		}
		n = end
	}
	return n
}

// rows reads the data of a COPY, up to a line that is \. or the end of the text.
func (l *lexer) rows() string {
	var data strings.Builder
	for line := range strings.Lines(l.rest()) {
		if l.take(len(line)); strings.TrimRight(line, "\r\n") == `\.` {
			break
		}
		if data.WriteString(line); !strings.HasSuffix(line, "\n") {
			data.WriteByte('\n')
		}
	}
	return data.String()
}
