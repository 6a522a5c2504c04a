package claim

import (
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Says returns the change that some words of a sentence state, as far as they state one.
func Says(s outline.Sentence, phrase token.List) (direction Direction, amount *Amount, stance Stance) {
	from, to := phrase[0].Start, phrase.Last().End
	overlaps := func(l token.List) bool { return l[0].Start < to && from < l.Last().End }
	for _, a := range amounts(s.Tokens) {
		if amount == nil && overlaps(s.Tokens[a.from:a.to]) {
			amount = a
		}
	}
	for _, c := range inSentence(s) {
		same := c.Amount == nil && amount == nil || c.Amount != nil && amount != nil && c.Amount.from == amount.from
		if same && overlaps(c.Phrase) && direction == "" {
			if stance = c.Stance; c.isPlain() {
				direction = c.Direction
			}
		}
	}
	return direction, amount, stance
}

// isPlain reports whether a candidate's own words leave no doubt of its direction.
func (c *Claim) isPlain() bool {
	if c.Amount != nil {
		return c.cue >= 0 || c.Signed
	}
	ofSpeed := c.Phrase.Has(vocab.Better|vocab.Worse) && !c.around(-3).Has(vocab.Negation)
	return ofSpeed || len(c.Phrase) > 1 || c.Direction == Same || c.Metric.Class != 0 && c.Direction != Different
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
