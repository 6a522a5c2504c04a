package transcript

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// loads reports whether a step puts rows into a table.
func (s step) loads() bool {
	sort, _ := s.Object()
	return s.Verb() == "insert" || s.Verb() == "copy" && s.Kind() == script.Change || s.Verb() == "create" && sort == "table"
}

// isNamedIn reports whether a text names a step's command: ALTER TABLE, or a telling part of it such as SET NOT NULL.
func (s step) isNamedIn(text string) bool {
	sort, _ := s.Object()
	switch verb := s.Verb(); {
	case verb == "create" || verb == "drop":
		return prose.Names(text, verb+" "+sort)
	case verb == "alter":
		words := strings.Fields(s.Key())
		for i := 3; i+1 < len(words); i++ {
			if pair := words[i] + " " + words[i+1]; strings.Contains(text, strings.ToUpper(pair)) && prose.Names(text, pair) {
				return true
			}
		}
		return prose.Names(text, verb+" "+sort)
	case s.loads():
		return strings.Contains(strings.ToLower(text), verb) || strings.Contains(strings.ToLower(text), "load")
	default:
		return verb != "do" && verb != "" && strings.Contains(text, strings.ToUpper(verb))
	}
}

// claimedInstead returns the later statements that the claim or else the subject names, if some timed steps only load their data.
func (t transcript) claimedInstead(m timing) (named []timing) {
	timed := t.all[m.to-1]
	if !timed.loads() {
		return nil
	}
	for _, text := range []string{t.Claim, t.Own.Subject} {
		if timed.isNamedIn(text) {
			return nil
		}
		for i := m.to; i < len(t.all); i++ {
			s, own := t.all[i], timing{from: i, to: i + 1}
			works := slices.Contains([]script.Kind{script.Change, script.Define, script.Upkeep}, s.Kind()) && !s.loads()
			if works && s.isNamedIn(text) && !slices.ContainsFunc(named, func(o timing) bool { return t.key(o) == t.key(own) }) {
				named = append(named, own)
			}
		}
		if named != nil {
			break
		}
	}
	return named
}
