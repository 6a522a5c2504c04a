// Package link ties each claim to the results that it speaks of, on a Ground, or gives the Doubt that keeps it from any.
// That a mail has one table is no ground, and no amount is ever held against the figures here.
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

	rows token.Bag // the labels of all the rows that it picks from
	near bool      // it stands next to its figures, whatever the doubts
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
	printed  map[float64][]int // where each percentage stands outside prose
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
			l.cutIfLoose()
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
	looseCues  = vocab.Named("loose-cue")
	degrees    = vocab.Named("degree")
	explaining = vocab.Named("explaining")
	seeing     = vocab.Named("seeing")
	observing  = vocab.Named("observing")
)

// stands reports whether a link is worth reporting.
func (l *Link) stands() bool {
	switch {
	case l.Manifold:
		return l.isOfSpeed()
	case l.Amount == nil:
		observed := l.Clause.Any(func(t *token.Token) bool { return t.Of(observing) }) && (l.Metric.Class != 0 || l.isOfSpeed()) ||
			l.Clause.Contains("was", "were") && l.Clause.Says(degrees) || l.Direction == claim.Same && l.Metric.Class == vocab.Speed && l.Clause.Has(vocab.Candidate)
		elsewhere := l.Doubt != nil && (l.Doubt.Kind == unknownSide || l.Doubt.Kind == notOwn || len(l.Others) > 0 && l.Sentence.Tokens.Phrase(0, concluding) == 0) || l.Clause.Contains("too", "also")
		if l.Ground == Distant && l.Doubt != nil && l.Doubt.Cause() == OtherSubject && (l.Sentence.Tokens.Clip(0, 5).Contains("also") || l.Doubt.Kind == unknownSide && len(topical(l.Than)) > 1 && !l.Than.Has(vocab.Role)) {
			return false // it adds another measurement to the one that is shown
		}
		if l.Phrase[0].Glued() && l.Sentence.Tokens.Contains("http", "https") && l.Phrase[0] != l.Sentence.Tokens[0] {
			return false // it is part of an address
		}
		if l.Ground == Distant && l.Doubt != nil && !observed && !l.isOfSpeed() && l.Metric.Class == 0 && l.Direction != claim.Same && !l.Clause.Says(degrees) && (l.Doubt.Kind == unknownSubject || l.Doubt.Kind == newTopic) {
			return false // it names neither a speed nor anything in the figures
		}
		introduces := l.Sentence.Tokens.Last().Text == ":" && !l.isOfSpeed() && l.Metric.Class == 0
		if l.qualifiesAThing() || introduces && (!l.near || l.Setups[0].Results[0].Start < l.Sentence.End) {
			return false
		}
		explains := l.Ground != Inline && l.Sentence.Tokens.Says(explaining) && !l.Clause.Says(seeing)
		return l.Ground != "" && !l.Known && !explains && (l.Metric.Class != vocab.OtherMetric || l.near && l.Doubt == nil) && (l.Ground != Distant || l.near || observed && !elsewhere)
	case l.Metric.Class == vocab.OtherMetric && !l.isOfSpeed():
		return l.Ground != "" && l.Ground != Distant
	case l.Printed:
		return l.Ground != ""
	}
	return l.isOfSpeed() || l.Metric.Class != 0 || l.Phrase.Says(looseCues) || l.AfterSpeed || l.Ground != "" && l.Ground != Distant
}

// qualifiesAThing reports whether the claim is "a better" something that is no measure and no result.
func (l *Link) qualifiesAThing() bool {
	words := l.Sentence.Tokens
	at := slices.Index(words, l.Phrase.Last())
	return at > 0 && words[at].In("better", "worse", "good") && words[at-1].In("a", "are") && len(topical(words.Clip(at+1, at+2))) > 0 && !words.Clip(at+1, at+4).Has(vocab.Speeds|vocab.Speed)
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
	all := setupsOf(pool)
	picked := pick(c, all)
	if picked.doubt != nil && picked.doubt.Kind.unlinks() {
		l.Doubt = picked.doubt
		return l
	}
	next, between := k.neighbours(c, pool, picked.setups)
	l.Setups, l.Ground = picked.setups, Distant
	switch beside := k.beside(c, pool); {
	case beside != nil && !slices.Contains(next, beside) && (len(next) == 0 || len(between) > 0) && len(pick(c, beside.setups).setups) > 0:
		// Its words are those of other figures, and its place is by these.
		l.Setups, l.Others, l.near = pick(c, beside.setups).setups, picked.setups, true
	case len(next) > 0:
		l.Setups, l.Others = partition(picked.setups, next)
		l.Ground, l.near = Adjacent, true
		k.keepLatest(l, next[0])
		if picked.named {
			l.Ground = Named
		}
	case picked.named && len(exhibitsOf(picked.setups, pool)) == 1:
		l.Ground = Named
	case c.Amount == nil:
		l.Setups, l.Others = partition(picked.setups, nearest(c, exhibitsOf(picked.setups, pool)))
	}
	l.Side, l.Against = sidesNamed(c, l.Setups)
	l.rows = token.Bag{}
	for _, s := range all[:min(len(all), mostRows)] {
		maps.Copy(l.rows, caseWords(s))
	}
	l.doubt(picked.doubt)
	l.doubt(k.stanceDoubt(c, exhibitsOf(l.Setups, pool)))
	l.doubt(k.topicDoubt(c, exhibitsOf(l.Setups, pool)))
	if k.answers(l) {
		k.groundReply(l)
	} else {
		l.doubt(k.contextDoubt(l, between, exhibitsOf(l.Setups, pool)))
	}
	return l
}

// doubt weakens a link by a doubt, or cuts it. The gravest doubt is kept.
func (l *Link) doubt(d *Doubt) {
	switch {
	case d == nil || l.Ground == "":
	case d.Kind.unlinks():
		*l = Link{Claim: l.Claim, Doubt: d, Stands: l.Stands && l.Amount != nil}
	case l.Doubt == nil:
		if l.Doubt = d; l.Ground != Inline {
			l.Ground = Distant
		}
	}
}

// cutIfLoose takes the ground from a distant claim of a mere direction or bound, where its subject is foreign to the
// figures. Half of all figures go its way by chance, so that these do shows nothing.
func (l *Link) cutIfLoose() {
	if l.Ground != Distant || l.Doubt == nil || l.Amount != nil && l.Amount.Bound == "" {
		return
	}
	kind, words := l.Doubt.Kind, l.Sentence.Tokens
	ofChange := words[0].Text == "this" || words.Clip(0, 5).Has(vocab.Role)
	foreign := kind == unknownSide || !ofChange && (kind == newTopic || kind == unknownSubject && len(topical(l.Doubt.Words)) > 1)
	ownRun := kind == unknownSubject && l.Setups[0].Results[0].Block.Voice != l.Sentence.Voice // and not the one that it quotes
	if ownRun || foreign && l.Amount == nil {
		*l = Link{Claim: l.Claim, Doubt: l.Doubt, Stands: l.Stands}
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
