package link

import (
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Cause is why a claim cannot be checked.
type Cause string

// The causes.
const (
	NoFigures        Cause = "no_figures"
	FiguresElsewhere Cause = "figures_elsewhere"
	OtherSubject     Cause = "other_subject"
	Unpaired         Cause = "unpaired"
	Ambiguous        Cause = "ambiguous"
	FiguresDiffer    Cause = "figures_differ"
)

// A Doubt is why a claim has no figures, or a sign that it may speak of something else than they do.
type Doubt struct {
	Kind
	Words token.List // that raised it, if any
}

// A Kind is a kind of doubt.
type Kind struct {
	Cause Cause
	text  string
}

var (
	noResults     = Kind{NoFigures, "the mail has no figures for it"}
	pointsAway    = Kind{FiguresElsewhere, "it points to figures that were not read"}
	noPairs       = Kind{Unpaired, "no two sides could be told apart in the figures"}
	noneFits      = Kind{OtherSubject, "none of the figures seem to be those that it speaks of"}
	noSide        = Kind{Ambiguous, "what it compares with is none of the sides by name"}
	otherOccasion = Kind{OtherSubject, "it tells of a measurement made at another time or by someone else"}
	newWork       = Kind{OtherSubject, "it tells of a new measurement, and the figures are in the mail that it answers"}
)

func (d *Doubt) String() string {
	const most = 8
	if len(d.Words) == 0 {
		return d.text
	}
	return d.text + " (" + strconv.Quote(d.Words.Clip(0, most).String()) + ")"
}

var (
	pointers     = vocab.Named("pointer")
	trying       = vocab.Named("trying")
	newWorkWords = vocab.Named("new-work")
	pointingBack = vocab.Named("pointing-back")
	concluding   = vocab.Named("concluding")
	changeNouns  = vocab.Named("noun-of-change")
	modals       = vocab.Named("modal")
	machines     = vocab.Named("machine-noun")
	citing       = vocab.Named("citing")
	elsewhere    = vocab.Named("another")
)

// lack says why a mail has no comparison for a claim.
func (k *linker) lack(c *claim.Claim) *Doubt {
	if away := k.pointsAway(c); away != nil {
		return away
	}
	if slices.ContainsFunc(k.paired.Results, func(r *pair.Result) bool { return r.Block.Voice == c.Sentence.Voice }) {
		return &Doubt{Kind: noPairs}
	}
	return &Doubt{Kind: noResults}
}

func (k *linker) pointsAway(c *claim.Claim) *Doubt {
	const near = 400
	for _, s := range k.between(max(0, c.Sentence.Start-near), c.Sentence.End+near) {
		if at := s.Tokens.Seek(pointers); at >= 0 && s.Voice == c.Sentence.Voice {
			return &Doubt{pointsAway, s.Tokens[at : at+s.Tokens.Phrase(at, pointers)]}
		}
	}
	return nil
}

// A caution is something in a claim's words that keeps it from being held against its writer, however sure the weights are.
type caution struct {
	Kind
	holds func(*Link) bool
}

var cautions = []caution{
	{Kind{OtherSubject, "it may not be the writer's own, present measurement"}, func(l *Link) bool { return l.Stance != claim.Measured || l.Clause.Says(modals) }},
	{Kind{Ambiguous, "it may speak of a change that was known before these figures"}, func(l *Link) bool { return l.Known }},
	{Kind{Ambiguous, "it speaks of some rows, and does not say which"}, (*Link).speaksOfSomeRows},
	{Kind{Ambiguous, "it stands beside the baseline's figure, and so is of a change from something else"}, (*Link).remarksOnBaseline},
	{Kind{OtherSubject, "no row is the one that it names"}, func(l *Link) bool { return l.best.counts < 0 }},
	{Kind{OtherSubject, "the figures are of another metric"}, func(l *Link) bool { return l.Metric.Class&vocab.Metric != 0 && !l.best.isOfItsKind() }},
	{Kind{OtherSubject, "it may tell of a new run, and the figures are quoted"}, (*Link).tellsOfNewRun},
	{Kind{FiguresDiffer, "it does not say plainly what changed from what"}, func(l *Link) bool { return l.Elliptic || l.Loose || l.isUnmeasured() && !l.Phrase.Says(changeNouns) }},
	{Kind{FiguresDiffer, "what it compares with is none of the sides by name"}, (*Link).comparesWithOther},
	{Kind{FiguresDiffer, "the figures are not said to be of what it names"}, (*Link).namesSomethingElse},
	{Kind{FiguresDiffer, "it names a machine that the figures are not said to be from"}, (*Link).namesAnotherMachine},
	{Kind{FiguresDiffer, "the sentence before it turns to something else"}, (*Link).followsATurn},
	{Kind{FiguresDiffer, "it may add another measurement to the one that is shown"}, func(l *Link) bool { return l.Clause.Contains("also", "too") }},
	{Kind{FiguresDiffer, "it gives figures of its own"}, func(l *Link) bool { return l.best.otherSpeeds() > 0 }},
	// Nobody writes two figures and gets their direction wrong: if it seems so, they were misread.
	{Kind{FiguresDiffer, "it may give the figures in another order"}, func(l *Link) bool {
		return l.Amount == nil && l.Direction != claim.Same && (l.Ground == Inline || !l.HasSubject)
	}},
}

// isUnmeasured reports whether it is open if "a drop" is in the figure or in speed.
func (l *Link) isUnmeasured() bool {
	return l.Metric.Class == 0 && !l.Printed && !l.Signed && (l.Direction == claim.Higher || l.Direction == claim.Lower)
}

func (l *Link) speaksOfSomeRows() bool {
	ofAnEnd := slices.Concat(l.Circumstances...).Has(vocab.LowEnd | vocab.HighEnd)
	return l.best.exhibit.setups > 1 && (ofAnEnd || l.Partial && (l.Amount == nil || l.Every))
}

func (l *Link) remarksOnBaseline() bool {
	return l.best.onLine && slices.ContainsFunc(l.best.setup.Variants, func(v *pair.Variant) bool { return v.Name == l.Side && v.Role != gloss.Candidate })
}

func (l *Link) tellsOfNewRun() bool {
	return l.best.exhibit.voice != l.Sentence.Voice && l.Sentence.Tokens.Says(trying)
}

// namesSomethingElse reports whether the claim's subject or circumstances have words that nothing about the figures has.
func (l *Link) namesSomethingElse() bool {
	if l.Ground == Inline || !l.best.follows() && l.best.sentencesOff <= 1 && l.Sentence.Tokens.Last().Text == ":" {
		return false // it is the figures' own description
	}
	said := slices.Concat(l.Subject, slices.Concat(l.Circumstances...), slices.Concat(l.Opening...))
	if l.Amount == nil {
		said = l.Sentence.Tokens
	}
	unknown := l.best.unknown(said)
	return 2*len(unknown) > len(topical(said)) || unknown.Has(vocab.Benchmark|vocab.Workload) || said.Says(elsewhere)
}

func (l *Link) namesAnotherMachine() bool {
	where := slices.Concat(slices.Concat(l.Circumstances...), slices.Concat(l.Opening...))
	at := where.Seek(machines)
	return at >= 0 && l.Ground != Inline && l.best.follows() && !l.best.exhibit.words.Has(where[at]) && !where.Contains("same", "this")
}

func (l *Link) followsATurn() bool {
	before := l.best.sentenceBefore()
	if len(before) == 0 || l.Ground == Inline {
		return false
	}
	othersWords := before.Says(citing) || before.Last().Text == ":" && before.Contains("you", "your")
	isClaim := l.best.claimsBetween(before[0].Start, before.Last().End) > 0
	return othersWords || l.best.follows() && l.Ground != Named && !isClaim && (before.Says(trying) || len(l.best.unknown(before)) > 0)
}

// doubt gives a link the first caution that holds, or cuts it where its sides or its occasion are not these.
func (k *linker) doubt(l *Link) {
	roles := l.best.first().Variant
	unsided := (roles.Role == "" || roles.Assumed) && l.Side == "" && l.Against == ""
	l.EitherWay = l.Amount != nil && !l.Signed && (unsided || l.isUnmeasured())
	switch {
	case l.comparesWithOther() && len(l.best.setup.Variants) > 2 && l.Ground != Inline:
		l.cut(&Doubt{noSide, l.Than})
	case l.isOfAnotherOccasion():
		l.cut(&Doubt{Kind: otherOccasion})
	case k.answers(l):
		k.groundReply(l)
	}
	if at := slices.IndexFunc(cautions, func(c caution) bool { return l.Doubt == nil && c.holds(l) }); at >= 0 {
		l.Doubt = &Doubt{Kind: cautions[at].Kind}
	}
}

// comparesWithOther reports whether the claim says "than" something that is neither a side's name nor a word for the baseline.
func (l *Link) comparesWithOther() bool {
	return l.Against == "" && l.Than.Words() > l.Than.Count(vocab.Function) && !l.Than.Has(vocab.Baseline)
}

// isOfAnotherOccasion reports whether a writer with figures of their own tells of what was measured before, or elsewhere.
func (l *Link) isOfAnotherOccasion() bool {
	told := l.Stance == claim.Recalled || l.Stance == claim.Reported && l.Sentence.Tokens.Says(elsewhere)
	return told && l.Ground != Inline && l.best.exhibit.voice == l.Sentence.Voice
}

func (l *Link) cut(d *Doubt) { *l = Link{Claim: l.Claim, Doubt: d, Blind: l.Blind, best: l.best} }

// answers reports whether a link is from a reply to the figures in the mail that it answers.
func (k *linker) answers(l *Link) bool {
	return l.Sentence.Start >= k.answered.End && l.best.start < k.answered.End
}

// groundReply settles the ground of such a link. The figures are never next to the claim, so it has to point back
// at them, or to open its mail with a conclusion.
func (k *linker) groundReply(l *Link) {
	s := l.Sentence
	own := slices.DeleteFunc(slices.Clone(k.between(k.answered.End, s.End)), func(o outline.Sentence) bool { return o.Voice != s.Voice })
	opens := !slices.ContainsFunc(own, func(o outline.Sentence) bool { return o.Start < s.Start && len(topical(o.Tokens)) > 1 })
	switch {
	case slices.ContainsFunc(own, func(o outline.Sentence) bool { return o.Tokens.Says(newWorkWords) || o.Tokens.Says(trying) }):
		l.cut(&Doubt{Kind: newWork})
	case k.answered.Direct && (s.Tokens.Says(pointingBack) || opens && s.Tokens.Phrase(0, concluding) > 0):
		l.Ground = Named
	case l.Amount == nil:
		l.cut(&Doubt{Kind: noneFits})
	default:
		l.Ground = Distant
	}
}
