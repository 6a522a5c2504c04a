package script

import (
	"slices"
	"strings"
)

// Hollow returns a setup that makes the same objects and names the same ones, but loads no rows, and so takes no time.
// It is false for a setup in which the objects may depend on the rows.
func Hollow(setup []Statement) (string, bool) {
	var b strings.Builder
	for _, s := range setup {
		text, w := s.Source(), s.words
		switch sort, _ := s.Object(); {
		case strings.HasPrefix(s.Name, "g"), w.is(0, "do", "call"), s.HasEffect(), sort == "trigger":
			return "", false
		case w.is(0, "insert", "update", "delete", "merge", "with"):
			text = "EXPLAIN " + text
		case s.fillsFromQuery():
			text = strings.TrimSuffix(strings.TrimSpace(text), ";") + "\nWITH NO DATA;"
		}
		b.WriteString(text + "\n")
	}
	return b.String(), true
}

// fillsFromQuery reports whether a statement makes a table from a query, and does not itself say whether with data.
func (s Statement) fillsFromQuery() bool {
	w := s.words
	sort, name := s.Object()
	stored := sort == "table" && slices.Contains(s.objects.filled, name) && !w.is(1, "foreign") || sort == "view" && w.is(1, "materialized")
	return w.is(0, "create") && stored && !strings.HasSuffix(s.key, " with data") && !strings.HasSuffix(s.key, " no data")
}
