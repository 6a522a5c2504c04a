package token

import (
	"slices"
	"strings"
)

// A Bag is the stems of some words and numbers.
type Bag map[string]bool

// Add puts the words and numbers of a list in the bag, and returns it.
func (b Bag) Add(l List) Bag {
	for _, t := range l {
		for stem := range t.stems {
			b[stem] = true
		}
	}
	return b
}

// Has reports whether every word of a token is in the bag.
func (b Bag) Has(t *Token) bool {
	found := false
	for stem := range t.stems {
		if found = b[stem]; !found {
			break
		}
	}
	return found
}

// Stems returns the words of a token, each spelled alike in all its forms. A mark has none.
func (t *Token) Stems() []string { return slices.Collect(t.stems) }

func (t *Token) stems(yield func(string) bool) {
	for from, i := 0, 0; t.Kind != Mark && i <= len(t.Text); i++ {
		if i < len(t.Text) && t.Text[i] != ' ' && t.Text[i] != '_' {
			continue
		}
		if i > from && !yield(stem(t.Text[from:i])) {
			return
		}
		from = i + 1
	}
}

func stem(word string) string {
	word = strings.TrimSuffix(word, "'s")
	if plural, ok := strings.CutSuffix(word, "ies"); ok && len(plural) > 1 {
		return plural + "y"
	}
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if short, ok := strings.CutSuffix(word, ending); ok && len(short) >= 3 && !strings.HasSuffix(word, "ss") {
			return short
		}
	}
	return word
}
