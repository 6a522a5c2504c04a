package link

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	pointingBack = vocab.Named("pointing-back")
	concluding   = vocab.Named("concluding")
	newWork      = vocab.Named("new-work")
)

// answers reports whether a link is from a reply to the figures in the mail that it answers.
func (k *linker) answers(l *Link) bool {
	from := k.answered.End
	return l.Sentence.Start >= from && slices.ContainsFunc(l.Setups, func(s *label.Setup) bool { return s.Results[0].Start < from })
}

// groundReply settles the ground of such a link. The figures are never next to the claim, so it has to point back
// at them, or to open its mail with a conclusion.
func (k *linker) groundReply(l *Link) {
	s := l.Sentence
	own := slices.DeleteFunc(slices.Clone(k.between(k.answered.End, s.End)), func(o sentence) bool { return o.Voice != s.Voice })
	opens := !slices.ContainsFunc(own, func(o sentence) bool { return o.Start < s.Start && len(topical(o.Tokens)) > 1 })
	switch {
	case slices.ContainsFunc(own, func(o sentence) bool { return o.Tokens.Says(newWork) || o.Tokens.Says(trying) }):
		l.doubt(&Doubt{Kind: newMeasurement})
	case k.answered.Direct && (s.Tokens.Says(pointingBack) || opens && s.Tokens.Phrase(0, concluding) > 0):
		if l.Doubt == nil && len(l.Others) == 0 {
			l.Ground, l.near = Named, true
		}
	case l.Amount == nil || l.Doubt != nil:
		l.doubt(&Doubt{Kind: otherOccasion})
	default:
		l.doubt(&Doubt{Kind: notOwn})
	}
}
