package link

import (
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/token"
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
)

// A Doubt is a sign that a sentence may speak of something else than the figures.
type Doubt struct {
	Kind  Kind
	Words token.List // that raised it, if any
}

// Kind is a kind of doubt.
type Kind uint8

// The kinds. The first ones leave a claim with no ground.
const (
	noResults Kind = iota
	pointsAway
	noPairs
	otherMetric
	missingRow
	otherWorkload
	otherMachine
	otherOccasion
	newMeasurement
	ownFigures
	// The rest only forbid an accusation.
	unknownSubject
	unknownCircumstance
	unknownSide
	newTopic
	ownFigure
	notOwn
	knownChange
	vague
	echoed
	besideOthers
	someRows
	acrossRows
)

var kinds = [...]struct {
	cause Cause
	text  string
}{
	noResults:           {NoFigures, "the mail has no figures for it"},
	pointsAway:          {FiguresElsewhere, "it points to figures that were not read"},
	noPairs:             {Unpaired, "no two sides could be told apart in the figures"},
	otherMetric:         {OtherSubject, "the figures are of another metric"},
	missingRow:          {OtherSubject, "no row is the one that it names"},
	otherWorkload:       {OtherSubject, "the figures are of another workload"},
	otherMachine:        {OtherSubject, "the figures are from another machine"},
	otherOccasion:       {OtherSubject, "it tells of a measurement made at another time or by someone else"},
	newMeasurement:      {OtherSubject, "it tells of a new measurement, and the figures are in the mail that it answers"},
	ownFigures:          {Unpaired, "it gives figures of its own, which could not be set against each other"},
	unknownSubject:      {OtherSubject, "the figures are not said to be of its subject"},
	unknownCircumstance: {OtherSubject, "the figures are not said to be of the case that it names"},
	unknownSide:         {OtherSubject, "what it compares with is no side of the figures"},
	newTopic:            {Ambiguous, "the text turns to something else between the figures and the sentence"},
	ownFigure:           {Unpaired, "it gives a figure of its own, whose other side is not in the mail"},
	notOwn:              {Ambiguous, "it may not be the writer's own measurement of these figures"},
	knownChange:         {Ambiguous, "it may speak of a change that was known before these figures"},
	vague:               {Ambiguous, "it does not say plainly what changed from what"},
	echoed:              {Ambiguous, "its amount stands elsewhere in the mail, and may come from there"},
	besideOthers:        {Ambiguous, "it follows figures that are compared with nothing, and may speak of those"},
	someRows:            {Ambiguous, "it speaks of some rows, and does not say which"},
	acrossRows:          {Ambiguous, "it may set one row against another"},
}

func (k Kind) unlinks() bool { return k < unknownSubject }

// Cause returns the cause that the doubt is a case of.
func (d *Doubt) Cause() Cause { return kinds[d.Kind].cause }

func (d *Doubt) String() string {
	const most = 8
	if len(d.Words) == 0 {
		return kinds[d.Kind].text
	}
	return kinds[d.Kind].text + " (" + strconv.Quote(d.Words.Clip(0, most).String()) + ")"
}
