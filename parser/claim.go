package parser

// Direction is the way that a claim says things went.
type Direction string

// The directions.
const (
	Better    Direction = "better"
	Worse     Direction = "worse"
	Higher    Direction = "higher" // the figure itself, whether or not that is good
	Lower     Direction = "lower"
	Different Direction = "different" // either way
	Same      Direction = "same"
	NoWorse   Direction = "no worse"
	NoBetter  Direction = "no better"
)

// Bound says that an amount is a limit.
type Bound string

// The bounds.
const (
	UpTo  Bound = "up to"
	Over  Bound = "over"
	Under Bound = "under"
)

// An Amount is the size of a claimed change.
type Amount struct {
	Low, High Number // equal unless it is a range
	Factor    bool   // 1.8x; otherwise a percentage
	Hedged    bool
	Bound     Bound
}

// Ground says how a sentence stands to the results that it is linked to.
type Ground string

// The grounds.
const (
	Inline   Ground = "inline"   // it holds the figures, or stands on their line
	Named    Ground = "named"    // it names their rows, workload or metric
	Adjacent Ground = "adjacent" // it stands just before or after them
	Distant  Ground = "distant"  // it stands elsewhere; this can only support it
	// Corrected is a person's word that it speaks of its Sides. That settles which figures are meant.
	Corrected Ground = "corrected"
)

// Cause is why a claim cannot be checked.
type Cause string

// The causes.
const (
	NoFigures        Cause = "no_figures"        // the mail has no results that could bear on it
	FiguresElsewhere Cause = "figures_elsewhere" // it points to an image, a link or an attachment that was not read
	OtherSubject     Cause = "other_subject"     // it speaks of another workload, machine, metric, time or person
	Unpaired         Cause = "unpaired"          // there are results, but no two sides could be told apart
	Ambiguous        Cause = "ambiguous"         // several sets of figures fit, or the ground is too weak for what they show
	FiguresDiffer    Cause = "figures_differ"    // its likeliest figures do not give it, but the reading is not sure enough to accuse
)

// Sides are the figures that a claim sets against each other, each as the IDs of one or more repeats.
// They need not share a setup: they may be two candidates, or two loads.
type Sides struct{ Baseline, Candidate []int }

// A Claim is a sentence, or one clause of it, that states a change in speed.
type Claim struct {
	Text      string // the sentence, cut to 400 characters
	Phrase    string // the words that state the change
	Direction Direction
	Amount    *Amount // nil if it gives none
	Kind      Kind    // of what it says has changed, if it names that
	// Confidence is the chance that it is a claim, and Linking that it speaks of its Results, whatever its amount.
	// Both are 0 where no weights were asked, as in a reading from outside.
	Confidence, Linking float64

	// Results are the IDs of the results that it speaks of, on its Ground. With no ground there are none.
	Results []int
	Ground  Ground
	// Sides are the pairs among Results that it speaks of: each Candidate is said to be Direction than its Baseline.
	// With none, it speaks of every comparison of those results' setups that Subject and Against allow.
	Sides []Sides
	// Others are results that it could also mean. One that gives its amount is an alibi.
	Others []int
	// Subject and Against are the variants that it names: Subject is faster than Against.
	Subject, Against string
	// EitherWay is set when nothing says which side changed from which, so that only the size can be checked.
	EitherWay bool
	Every     bool // it speaks of all its rows
	Average   bool // it speaks of their average
	// Doubt says why it may be about other figures than Results, or has none. A claim in doubt must not be held against its author.
	Doubt string
	Cause Cause // that Doubt is a case of

	Source
}
