package claim

import (
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A listing follows a sentence such as "these are the slowdowns:" through the lines under it, which give only a
// case and an amount.
type listing struct {
	direction Direction // "" while no such sentence holds
	voice     int
}

// next takes the next sentence, and returns its claim if it is an item of the list.
func (list *listing) next(s outline.Sentence) *Claim {
	const longest = 8
	l := s.Tokens.Trim(";", ".", ",")
	if colon := l.Find(":"); list.direction != "" && list.voice == s.Voice && colon > 0 && l[:colon].Words() <= longest {
		if all := amounts(l); len(all) == 1 && all[0].from == colon+1 && all[0].to == len(l) && !l.Has(vocab.OtherMetric) {
			c := &Claim{Sentence: s, Clause: l, Phrase: l[colon+1:], Direction: list.direction, Amount: all[0], Stance: Measured, Elliptic: true}
			c.Circumstances, c.Metric.Class = []token.List{l[:colon]}, vocab.Speed
			if all[0].sign != 0 {
				c.Direction = Different
			}
			return c
		}
	}
	*list = listing{voice: s.Voice}
	if at := l.Index(vocab.Better | vocab.Worse); at >= 0 && (!l[at].Is(vocab.Ambiguous) || l.Has(vocab.Speed)) && !gloss.Supposes(l, at) {
		list.direction = directionOf(l[at], nil)
	}
	return nil
}
