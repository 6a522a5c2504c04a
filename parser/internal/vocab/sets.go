package vocab

import (
	_ "embed"
	"strings"
)

// A Set is some words in lower case.
type Set map[string]bool

// Has reports whether a word is in the set.
func (s Set) Has(word string) bool { return s[word] }

// The sets. Each is described in sets.txt.
var (
	AndUp          = set("and-up")
	FirstPerson    = set("first-person")
	Demonstrative  = set("demonstrative")
	Beats          = set("beats")
	Determiner     = set("determiner")
	Temporal       = set("temporal")
	ClientNoun     = set("client-noun")
	CodeNoun       = set("code-noun")
	Absence        = set("absence")
	ReleaseWord    = set("release-word")
	Product        = set("product")
	EverydayUnit   = set("everyday-unit")
	EverydayMetric = set("everyday-metric")
	AmountUnit     = set("amount-unit")
	ShareNoun      = set("share-noun")
	LooseCue       = set("loose-cue")
	Noticing       = set("noticing")
	Remedy         = set("remedy")
	Apparatus      = set("apparatus")
	ClauseOpener   = set("clause-opener")
	Period         = set("period")
	Switch         = set("switch")
)

//go:embed sets.txt
var setLists string

func set(name string) Set {
	_, text, ok := strings.Cut(setLists, "\n["+name+"]\n")
	if !ok {
		panic("sets.txt has no " + name)
	}
	text, _, _ = strings.Cut(text, "\n\n")
	s := Set{}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		s[strings.TrimSpace(word)] = true
	}
	return s
}
