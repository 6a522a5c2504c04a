package vocab

import (
	_ "embed"
	"slices"
	"strings"
)

// A Set is some words and phrases in lower case.
type Set struct{ bit setBits }

// setBits has a bit for each set in sets.txt.
type setBits [2]uint64

func (b *setBits) has(s *Set) bool { return b[0]&s.bit[0]|b[1]&s.bit[1] != 0 }
func (b *setBits) add(s *Set)      { b[0], b[1] = b[0]|s.bit[0], b[1]|s.bit[1] }

// In reports whether the word, which may be nil, is in a set.
func (w *Word) In(s *Set) bool { return w != nil && w.in.has(s) }

// Opens reports whether a longer phrase of a set starts with the word, which may be nil.
func (w *Word) Opens(s *Set) bool { return w != nil && w.opens.has(s) }

// Has reports whether a word or phrase is in the set.
func (s *Set) Has(phrase string) bool { return known[phrase].In(s) }

// Continues reports whether a longer phrase of the set starts with some words.
func (s *Set) Continues(words string) bool { return known[words].Opens(s) }

//go:embed sets.txt
var setLists string

var setHeads = slices.DeleteFunc(records(setLists), func(line string) bool { return line[0] != '[' })

// Named returns the set of a name in sets.txt. It is for package-level variables, so a wrong name fails every test.
func Named(name string) *Set {
	n := slices.Index(setHeads, "["+name+"]")
	if n < 0 {
		panic("sets.txt has no " + name)
	}
	var s Set
	s.bit[n/64] = 1 << (n % 64)
	return &s
}

func (d dictionary) indexSets() {
	var s *Set
	for _, line := range records(setLists) {
		if name, ok := strings.CutPrefix(line, "["); ok {
			s = Named(strings.TrimSuffix(name, "]"))
			continue
		}
		for _, phrase := range spellings(line) {
			d.word(phrase).in.add(s)
			for i := range len(phrase) {
				if phrase[i] == ' ' {
					d.word(phrase[:i]).opens.add(s)
				}
			}
		}
	}
}
