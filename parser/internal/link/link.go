// Package link ties each claim to the results that it speaks of, on a Ground, or gives the Doubt that keeps it from any.
// That a mail has one table is no ground, and no amount is ever looked at here.
package link

import (
	"maps"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Ground is the reason to hold that a sentence speaks of some figures.
type Ground string

// The grounds.
const (
	Inline   Ground = "inline"   // it holds the figures, or stands on their line
	Named    Ground = "named"    // it names their rows, workload or metric, and one set of them fits
	Adjacent Ground = "adjacent" // it introduces or follows them, and speaks of the change as a whole
	Distant  Ground = "distant"  // it speaks of the same change from elsewhere
)

// A Link is a claim and what it speaks of.
type Link struct {
	*claim.Claim
	Ground Ground         // "" if it has none
	Setups []*label.Setup // that it speaks of
	Others []*label.Setup // that it could also mean
	// Side and Against are the variants that it names: its subject, and what that is set against.
	Side, Against string
	// Doubt is why it has no ground, or why it must not be held against its writer.
	Doubt *Doubt
	// EitherWay is set when nothing says which side changed from which, so that only the size can be checked.
	EitherWay bool

	// Stands is false for what is no claim about speed, or says too little to be worth a row without figures.
	Stands bool

	near bool // it stands next to its figures, whatever the doubts
}

// An Answered is the text of the mail that a reply answers, where that has been put before the reply's own.
type Answered struct {
	End    int  // in the outline's text
	Direct bool // no mail is missing between the two
}

type linker struct {
	page     *layout.Page
	labelled *label.Labelling
	exhibits []*exhibit
	prose    []sentence
	answered Answered
}

// Claims links the claims on a page.
func Claims(p *layout.Page, labelled *label.Labelling, claims []*claim.Claim, answered Answered) []*Link {
	if len(claims) == 0 {
		return nil
	}
	k := &linker{page: p, labelled: labelled, answered: answered, prose: proseOf(p, claims)}
	k.exhibits = k.gather()
	var links []*Link
	for _, c := range claims {
		l := &Link{Claim: c}
		if c.Stance.Asserts() && !k.isTitle(c) {
			l = k.link(c)
			l.Stands = l.stands()
			k.weighWording(l)
		}
		links = append(links, l)
	}
	return links
}

// isTitle reports whether the sentence only repeats the mail's subject, as the first line of a commit message does.
func (k *linker) isTitle(c *claim.Claim) bool {
	subject, words := k.page.Doc.Subject.Trim("."), c.Sentence.Tokens.Trim(".")
	return len(words) > 0 && len(words) <= len(subject) && words.String() == subject[len(subject)-len(words):].String()
}

var (
	looseCues = vocab.Named("loose-cue")
	degrees   = vocab.Named("degree")
	observing = vocab.Named("observing")
)

// stands reports whether a link is worth reporting.
func (l *Link) stands() bool {
	switch {
	case l.Amount == nil:
		observed := l.Clause.Any(func(t token.Token) bool { return t.Of(observing) }) && (l.Metric.Class != 0 || l.isOfSpeed()) ||
			l.Clause.Contains("was", "were") && l.Clause.Says(degrees)
		elsewhere := l.Doubt != nil && (l.Doubt.Kind == unknownSide || l.Doubt.Kind == notOwn) || l.Clause.Contains("too", "also")
		return l.Ground != "" && !l.Known && (l.Metric.Class != vocab.OtherMetric || l.near && l.Doubt == nil) && (l.Ground != Distant || l.near || observed && !elsewhere)
	case l.Metric.Class == vocab.OtherMetric && !l.isOfSpeed():
		return l.Ground != "" && l.Ground != Distant
	case l.Printed:
		return l.Ground != ""
	}
	return l.isOfSpeed() || l.Metric.Class != 0 || l.Phrase.Says(looseCues) || l.AfterSpeed || l.Ground != "" && l.Ground != Distant
}

// isOfSpeed reports whether the word for the change is one that is said of speed alone.
func (l *Link) isOfSpeed() bool {
	at := l.Phrase.Index(vocab.Better | vocab.Worse)
	return at >= 0 && !l.Phrase[at].Is(vocab.Ambiguous) && (l.Metric.Class != vocab.OtherMetric || !l.Phrase[at].In("regression", "degradation", "penalty"))
}

func (k *linker) link(c *claim.Claim) *Link {
	l := &Link{Claim: c}
	if k.linkInline(l) {
		return l
	}
	pool := k.pool(c)
	if len(pool) == 0 {
		l.Doubt = k.lack(c)
		return l
	}
	picked := k.pick(c, setupsOf(pool), pool)
	if picked.doubt != nil && picked.doubt.Kind.unlinks() {
		l.Doubt = picked.doubt
		return l
	}
	next, between := k.neighbours(c, pool, picked.setups)
	l.Setups, l.Ground = picked.setups, Distant
	switch {
	case len(next) > 0:
		l.Setups, l.Others = partition(picked.setups, next)
		l.Ground, l.near = Adjacent, true
		if picked.named {
			l.Ground = Named
		}
	case picked.named && len(exhibitsOf(picked.setups, pool)) == 1:
		l.Ground = Named
	case c.Amount == nil:
		l.Setups, l.Others = partition(picked.setups, nearest(c, exhibitsOf(picked.setups, pool)))
	}
	l.Side, l.Against = sidesNamed(c, l.Setups)
	l.doubt(picked.doubt)
	l.doubt(k.stanceDoubt(c, exhibitsOf(l.Setups, pool)))
	l.doubt(k.topicDoubt(c, exhibitsOf(l.Setups, pool), pool))
	if k.answers(l) {
		k.groundReply(l)
	} else {
		l.doubt(k.contextDoubt(l, between, exhibitsOf(l.Setups, pool)))
	}
	return l
}

// weighWording doubts what the claim's words leave open.
func (k *linker) weighWording(l *Link) {
	if l.Ground == "" {
		return
	}
	firm := !slices.ContainsFunc(l.Setups, func(s *label.Setup) bool {
		return !slices.ContainsFunc(s.Variants, func(v *label.Variant) bool { return v.Firm })
	})
	unsided := !firm && l.Side == "" && l.Against == ""
	// Whether "a drop" is in the figure or in speed is open when no metric is named.
	open := unsided || l.Metric.Class == 0 && !l.Printed && (l.Direction == claim.Higher || l.Direction == claim.Lower)
	l.doubt(doubtIf(!firm && !l.near && l.Ground == Named, unknownSide, nil))
	l.doubt(doubtIf(l.Ground != Inline && k.holdsFigure(l.Claim), ownFigure, nil))
	if l.Amount != nil {
		l.EitherWay = open
		return
	}
	// With no amount to tie it to the figures, every word of the clause has to be about them.
	known := token.Bag{}
	for _, s := range l.Setups[:min(len(l.Setups), mostRows)] {
		maps.Copy(known, caseWords(s))
		for _, v := range s.Variants {
			known.Add(v.Words)
		}
	}
	words := topical(l.Clause).Without(known.Has)
	l.doubt(doubtIf(open, unknownSide, nil))
	l.doubt(doubtIf(len(words) > 0 || l.Clause.Last().Is(vocab.Preposition), unknownCircumstance, words))
}

const mostRows = 100

// doubt weakens a link by a doubt, or cuts it. The gravest doubt is kept.
func (l *Link) doubt(d *Doubt) {
	switch {
	case d == nil || l.Ground == "":
	case d.Kind.unlinks():
		*l = Link{Claim: l.Claim, Doubt: d}
	case l.Doubt == nil:
		if l.Doubt = d; l.Ground != Inline {
			l.Ground = Distant
		}
	}
}

// partition parts setups into those that are in some exhibits and the rest.
func partition(setups []*label.Setup, exhibits []*exhibit) (in, out []*label.Setup) {
	for _, s := range setups {
		if slices.ContainsFunc(exhibits, func(e *exhibit) bool { return e.holds(s) }) {
			in = append(in, s)
		} else {
			out = append(out, s)
		}
	}
	return in, out
}
