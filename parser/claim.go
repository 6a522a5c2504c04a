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

// A Claim is a sentence, or one clause of it, that states a change in speed.
type Claim struct {
	Text      string // the sentence, cut to 400 characters
	Phrase    string // the words that state the change
	Direction Direction
	Amount    *Amount // nil if it gives none

	// Results are the IDs of the results that it may speak of.
	Results []int
	// Subject and Against are the variants that it names: Subject is faster than Against.
	Subject, Against string
	Every            bool // it speaks of all its rows
	Average          bool // it speaks of their average
	// Doubt says why it may be about other figures than Results, or has none. A claim in doubt must not be held against its author.
	Doubt string

	Source
}
