package token

import "github.com/hearsay/hearsay/parser/internal/vocab"

// Lists returns the word lists that the token is in.
func (t *Token) Lists() vocab.Lists { return vocab.ListsOf(t.word, t.Class, t.Unit) }

// Lists returns the word lists that any of the tokens is in.
func (l List) Lists() (lists vocab.Lists) {
	for _, t := range l {
		lists.Add(t.Lists())
	}
	return lists
}

// Shape returns a hash of the tokens that is equal for lines that differ only in their numbers. With skeleton, their
// words may differ too.
func (l List) Shape(skeleton bool) (hash uint64) {
	const prime = 1099511628211
	for i, t := range l {
		if skeleton && t.Kind == Word && l.At(i-1).Kind == Word {
			continue
		}
		if hash = (hash ^ uint64(t.Kind)) * prime; t.Numeric() || skeleton && t.Kind != Mark || t.In("+", "-") {
			continue
		}
		for j := range len(t.Text) {
			hash = (hash ^ uint64(t.Text[j])) * prime
		}
	}
	return hash
}
