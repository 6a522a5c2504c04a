package token

import (
	"regexp"
	"strings"
)

// SplitCell is Split for one cell of a sheet, which stands a wide gap from the one before.
func (s *Splitter) SplitCell(to List, text string, start, end int) List {
	first := len(to)
	if t, ok := wholeCell(text[start:end]); ok {
		t.Start, t.End, t.Written = start, end, text[start:end]
		to = append(to, s.room(0))
		*to[first] = t
	} else {
		to = s.Split(to, text, start, end)
	}
	if len(to) > first {
		to[first].Gap = Wide
	}
	return to
}

var slashedDate = regexp.MustCompile(`^([0-3]?\d/[0-3]?\d/(19|20)?\d\d|(19|20)\d\d/[01]?\d/[0-3]?\d)$`)

// wholeCell reads ".5", "01:12,5" and "6/5/2019", which are one token only where nothing stands around them.
func wholeCell(cell string) (Token, bool) {
	if strings.Count(cell, "/") == 2 && slashedDate.MatchString(cell) {
		return Token{Kind: Version, Text: cell}, true
	}
	clock := strings.Contains(cell, ":") && strings.Contains(cell, ",")
	if len(cell) < 2 || !(clock && IsDigit(cell[0]) || cell[0] == '.' && IsDigit(cell[1])) {
		return Token{}, false
	}
	t := number(strings.Replace(cell, ",", ".", 1), 0)
	return t, t.Numeric() && t.End == len(cell)
}
