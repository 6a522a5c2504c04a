package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// wrapsAt is the narrowest width that mail clients wrap at, less a word.
const wrapsAt = 56

// isWrappedRow reports whether the line after all[i] is the tail of a table's row that a mail client wrapped.
func isWrappedRow(all []stretch, i int) bool {
	if i+1 >= len(all) || all[i+1].depth != all[i].depth || len(all[i].text) < wrapsAt {
		return false
	}
	row, tail := strings.TrimRight(all[i].text, " "), strings.TrimRight(all[i+1].text, " ")
	if tail == "" || tail != unindented(tail) || len(row) > 80 || len(tail) > len(row)*2/3 || endsIn(tail, ":.;{") {
		return false
	}
	word, _, _ := strings.Cut(tail, " ")
	if len(row)+len(word) < 66 || isRule(tail) {
		return false // it would have fitted
	}
	if pipes := strings.Count(row, "|"); pipes >= 2 {
		opened := hasPrefix(unindented(row), "|")
		return opened != endsIn(row, "|") || !opened && strings.Contains(tail, "|") && strings.Count(tail, "|") < pipes-1
	}
	if tabs := strings.Count(row, "\t"); wideGaps(row) < 3 || tabs > 0 && tabs == strings.Count(tail, "\t") {
		return false
	}
	if token.HasNumber(row) {
		return strings.Trim(tail, "0123456789.,%+-() \tx") == "" && !token.IsLetter(row[len(row)-1])
	}
	return i+2 < len(all) && !token.HasNumber(tail) && wideGaps(all[i+2].text) >= 3 // its heads
}

// wideGaps counts the gaps between a line's columns. Two spaces after a full stop are none.
func wideGaps(text string) (n int) {
	if text = unindented(text); strings.IndexByte(text, '\t') < 0 && !strings.Contains(text, "  ") {
		return 0
	}
	for i := 1; i+1 < len(text); i++ {
		wide := text[i] == '\t' || text[i] == ' ' && (text[i+1] == ' ' || text[i+1] == '\t')
		before := text[i-1]
		if wide && before != ' ' && before != '\t' && !strings.ContainsRune(".?!", rune(before)) {
			n++
		}
	}
	return n
}

// isWrapped reports whether line i is prose that goes on in the next.
func (d *Doc) isWrapped(i int) bool {
	return d.alongside(i, i+1) && FlowsOn(&d.Lines[i], &d.Lines[i+1])
}

// FlowsOn reports whether a line of prose was wrapped onto the next.
func FlowsOn(l, next *Line) bool {
	const wrapsFrom = 45
	if l.Genre != Prose || next.Genre != Prose || l.Voice != next.Voice {
		return false
	}
	if endsIn(l.Text, ".:!?") || BulletWidth(unindented(next.Text)) > 0 {
		return false
	}
	return len(l.Text) >= wrapsFrom && wideGaps(l.Text) == 0 || endsIn(l.Text, ",")
}

// BulletWidth returns the length of the list marker that text starts with: "- ", "* ", "1) ", "2. ".
func BulletWidth(text string) int {
	if len(text) > 2 && strings.ContainsRune("-*+", rune(text[0])) && text[1] == ' ' {
		return 2
	}
	n := 0
	for n < len(text) && n < 2 && token.IsDigit(text[n]) {
		n++
	}
	if n > 0 && n+2 < len(text) && (text[n] == ')' || text[n] == '.') && text[n+1] == ' ' {
		return n + 2
	}
	return 0
}

// Unbulleted returns the line's tokens without its list marker.
func (l *Line) Unbulleted() token.List {
	text, tokens := unindented(l.Text), l.Tokens
	for from := l.End() - len(text) + BulletWidth(text); len(tokens) > 0 && tokens[0].Start < from; {
		tokens = tokens[1:]
	}
	return tokens
}
