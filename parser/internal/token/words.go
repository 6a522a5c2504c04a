package token

import "strings"

// A Bag is the stems of some words and numbers.
type Bag map[string]bool

// Add puts the words and numbers of a list in the bag, and returns it.
func (b Bag) Add(l List) Bag {
	for _, t := range l {
		for _, stem := range t.Stems() {
			b[stem] = true
		}
	}
	return b
}

// Has reports whether every word of a token is in the bag.
func (b Bag) Has(t Token) bool {
	stems := t.Stems()
	for _, stem := range stems {
		if !b[stem] {
			return false
		}
	}
	return len(stems) > 0
}

// Stems returns the words of a token, each spelled alike in all its forms. A mark has none.
func (t Token) Stems() []string {
	if t.Kind == Mark {
		return nil
	}
	words := strings.FieldsFunc(t.Text, func(c rune) bool { return c == ' ' || c == '_' })
	for i, w := range words {
		words[i] = stem(w)
	}
	return words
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
