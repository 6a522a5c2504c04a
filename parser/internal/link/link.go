// Package link ties each claim to the figures that it speaks of. Code proposes the comparisons within reach, and weights
// rank them, twice: blind to the claim's amount, and then with it. A claim that none of them fits has no figures.
// So figures that give the amount are likelier to be chosen, but an accusation needs a link that is sure without it.
package link

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/pair"
)

// Ground says how a sentence stands to the figures that it is linked to.
type Ground string

// The grounds.
const (
	Inline   Ground = "inline"   // it holds the figures, or stands on their line
	Named    Ground = "named"    // it names their rows, workload or metric
	Adjacent Ground = "adjacent" // it stands just before or after them
	Distant  Ground = "distant"  // it stands elsewhere
)

// A Link is a claim and what it speaks of.
type Link struct {
	*claim.Claim
	Ground Ground        // "" if it has none
	Setups []*pair.Setup // that it speaks of
	Others []*pair.Setup // that it could also mean
	// Side and Against are the variants that it names: its subject, and what that is set against.
	Side, Against string
	// Doubt is why it has no ground, or why it must not be held against its writer.
	Doubt *Doubt
	// EitherWay is set when nothing says which side changed from which, so that only the size can be checked.
	EitherWay bool
	// Blind is the chance that it speaks of any of its Setups or Others, and not of none, whatever its amount.
	Blind float64

	best *option
}

// An Answered is the text of the mail that a reply answers, where that has been put before the reply's own.
type Answered struct {
	End    int  // in the outline's text
	Direct bool // no mail is missing between the two
}

// The chances from which a claim speaks of some figures, and from which it could.
const (
	Threshold = 0.3
	possible  = 0.03
)

// Claims links the claims on a page.
func Claims(p *layout.Page, paired *pair.Pairing, claims []*claim.Claim, answered Answered, w *model.Weights) (links []*Link) {
	if len(claims) == 0 {
		return nil
	}
	k := newLinker(p, paired, claims, answered)
	for _, c := range claims {
		l := &Link{Claim: c}
		if options := k.options(c); len(options) > 0 {
			l.choose(options, w)
		} else {
			l.Doubt = k.lack(c)
		}
		links = append(links, l)
	}
	return links
}

// Stands reports whether the claim is worth a row: it has a size, or figures.
func (l *Link) Stands() bool { return l.IsSized() || l.Ground != "" }

func blind(o *option) float64   { return o.blind }
func sighted(o *option) float64 { return o.sighted }

func likeliest(options []*option, chance func(*option) float64) *option {
	return slices.MaxFunc(options, func(a, b *option) int { return cmp.Compare(chance(a), chance(b)) })
}

// choose takes the setups that are likely with the amount, and those that are without it. So figures that do not give
// a claim are never ruled out by that.
func (l *Link) choose(options []*option, w *model.Weights) {
	const sure = 0.7
	for _, o := range options {
		o.blind = blindLook.Chance(w, o)
	}
	first := likeliest(options, blind)
	l.Blind = anyLook.Chance(w, first)
	for _, o := range options {
		o.linked = l.Blind
		o.sighted = sightedLook.Chance(w, o)
	}
	l.best = likeliest(options, sighted)
	isMeant := func(o *option) bool { return o.sighted >= Threshold || o.blind >= sure }
	if l.best.sighted < Threshold {
		worthALook := l.Blind >= Threshold*2/3 && l.IsSized() || l.Blind >= 0.5
		l.best, isMeant = first, func(o *option) bool { return worthALook && o.blind >= first.blind/2 }
	}
	ofSpeed := slices.ContainsFunc(options, func(o *option) bool { return isMeant(o) && !o.isUnnamedCount() })
	for _, o := range options {
		if ofSpeed && o.isUnnamedCount() {
			continue
		}
		if isMeant(o) {
			l.Setups = append(l.Setups, o.setup)
		} else if l.couldMean(o) {
			l.Others = append(l.Others, o.setup)
		}
	}
	if l.Setups == nil {
		l.cut(cmp.Or(l.best.pointsAway(l.Claim), &Doubt{Kind: noneFits}))
		return
	}
	l.Ground = l.best.ground()
	l.nameSides()
	l.best.doubt(l)
}

// isUnnamedCount reports whether an option's figures are no speeds, as bytes of WAL are, and the claim does not name them.
func (o *option) isUnnamedCount() bool {
	return o.first().Measure.Kind == gloss.OtherKind && o.metric == 0 && o.held == 0 && !o.isOfItsKind()
}

// couldMean reports whether an option would be an alibi if it bore the claim out. Half of all figures bear out a mere direction,
// so that takes more.
func (l *Link) couldMean(o *option) bool {
	const few = 4
	if l.Amount == nil {
		return o.blind >= Threshold
	}
	return o.blind >= possible || o.exhibit == l.best.exhibit && o.counts >= 0 && o.exhibit.setups <= few
}

// ground says on what a link stands. It follows from where the claim is and what it names, and not from any weights.
func (o *option) ground() Ground {
	const reach = 3 // sentences
	switch {
	case o.held > 0 || o.onLine || o.restated > 1:
		return Inline
	case o.namesRows():
		return Named
	case o.sentencesOff <= reach && o.exhibitsOff == 0:
		return Adjacent
	}
	return Distant
}

// Reasons returns the signs that weighed most for the likeliest figures, without the amount.
func (l *Link) Reasons(w *model.Weights) []model.Reason {
	if l.best == nil {
		return nil
	}
	return blindLook.Reasons(w, l.best)
}
