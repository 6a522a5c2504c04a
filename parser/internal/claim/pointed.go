package claim

import (
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// Says returns the change that some words of a sentence state, as far as they state one.
func Says(s outline.Sentence, phrase token.List) (direction Direction, amount *Amount) {
	from, to := phrase[0].Start, phrase.Last().End
	overlaps := func(l token.List) bool { return l[0].Start < to && from < l.Last().End }
	for _, a := range amounts(s.Tokens) {
		if amount == nil && overlaps(s.Tokens[a.from:a.to]) {
			amount = a
		}
	}
	for _, c := range inSentence(s, false) {
		same := c.Amount == nil && amount == nil || c.Amount != nil && amount != nil && c.Amount.from == amount.from
		if direction == "" && same && overlaps(c.Phrase) {
			direction = c.Direction
		}
	}
	return direction, amount
}

// AmountIn returns the one amount that some words give, or nil.
func AmountIn(l token.List) *Amount {
	if len(l) == 1 && wordAmounts[l[0].Text] > 0 {
		l = append(l, token.Of("faster")...) // "twice" is an amount only before such a word
	}
	if all := amounts(l); len(all) == 1 {
		return all[0]
	}
	return nil
}
