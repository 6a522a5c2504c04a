package vocab

import (
	_ "embed"
	"iter"
	"strings"
)

// A Set is some words and phrases in lower case.
type Set struct{ phrases, openings map[string]bool }

// Has reports whether a word or phrase is in the set.
func (s *Set) Has(phrase string) bool { return s.phrases[phrase] }

// Continues reports whether a longer phrase of the set starts with some words.
func (s *Set) Continues(words string) bool { return s.openings[words] }

//go:embed sets.txt
var setLists string

// Named returns the set of a name in sets.txt. It is for package-level variables, so a wrong name fails every test.
func Named(name string) *Set {
	_, text, ok := strings.Cut(setLists, "\n["+name+"]\n")
	if !ok {
		panic("sets.txt has no " + name)
	}
	text, _, _ = strings.Cut(text, "\n\n")
	s := &Set{map[string]bool{}, map[string]bool{}}
	for _, line := range records(text) {
		for _, phrase := range spellings(line) {
			s.phrases[phrase] = true
			for i := range len(phrase) {
				if phrase[i] == ' ' {
					s.openings[phrase[:i]] = true
				}
			}
		}
	}
	return s
}

// Words yields the set's phrases of one word.
func (s *Set) Words() iter.Seq[string] {
	return func(yield func(string) bool) {
		for phrase := range s.phrases {
			if !strings.Contains(phrase, " ") && !yield(phrase) {
				return
			}
		}
	}
}
