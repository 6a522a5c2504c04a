package verify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Outcome says whether a change happened again on live builds.
type Outcome string

// The outcomes.
const (
	Reproduced    Outcome = "reproduced"
	Smaller       Outcome = "smaller"
	Larger        Outcome = "larger"
	DirectionOnly Outcome = "direction_only"
	NotReproduced Outcome = "not_reproduced"
	Reversed      Outcome = "reversed"
	Inconclusive  Outcome = "inconclusive"
)

// A Target is what a replay is held to.
type Target struct {
	// Ratio is candidate over baseline, as the mail's figures give it.
	Ratio float64
	// Keep is set instead for a claim of no change: the ratios that bear it out.
	Keep *Interval
	// Amount, if set, is judged in place of Ratio: the readings of what a claim with no figures states.
	Amount *[]Reading
}

// A Reading is one way to take a stated amount.
type Reading struct {
	Ratio float64
	// Reach is the far end of a range, in multiples of Ratio's change: 1 for one figure, and infinite for "over 2x".
	Reach float64
	// Inverse is set if Ratio is baseline over candidate, as when "twice as fast" is measured as a time.
	Inverse bool
}

// NoChange returns the target of a claim that the ratio stays as it is.
func NoChange() Target { return Target{Ratio: 1, Keep: &Interval{1 - sameWithin, 1 + sameWithin}} }

// NoFall returns the target of a claim that the ratio does not go down.
func NoFall() Target { return Target{Ratio: 1, Keep: &Interval{1 - sameWithin, math.Inf(1)}} }

// NoRise returns the target of a claim that the ratio does not go up.
func NoRise() Target { return Target{Ratio: 1, Keep: &Interval{0, 1 + sameWithin}} }

// An Estimate is what the rounds of a replay say so far.
type Estimate struct {
	Rounds   int
	Ratio    float64   // the geometric mean of the rounds' ratios
	Interval *Interval // nil until there are enough rounds to bound it
	Outcome  Outcome
	// Settled is set when more rounds are not needed.
	Settled bool
	// RoundsToSettle is about how many more would settle it, or 0 if that is beyond reach.
	RoundsToSettle int
}

const fewestRounds = 6

// Assess estimates one cell of a replay from the ratio, candidate over baseline, of each of its rounds.
//
// The interval is a confidence sequence: it holds the true ratio at every look at once with 95%
// confidence, shared among the replay's cells, so a replay may stop as soon as it likes the answer.
// It is the Gaussian-mixture sequence for the t test, on the logarithms of the ratios.
func Assess(ratios []float64, cells int, target Target) Estimate {
	return estimate(ratios, cells, func(ratio float64, i Interval) (Outcome, bool) {
		o := target.outcome(ratio, i)
		return o, o != Inconclusive && o != DirectionOnly
	})
}

// estimate bounds the ratio, and has judge say what an interval means and whether it is enough.
func estimate(ratios []float64, cells int, judge func(ratio float64, i Interval) (Outcome, bool)) Estimate {
	e := Estimate{Rounds: len(ratios), Outcome: Inconclusive}
	if len(ratios) == 0 {
		return e
	}
	center, variance := stat.PopMeanVariance(logs(ratios), nil)
	at := func(rounds int) (*Interval, Outcome, bool) {
		radius, bounded := sequenceRadius(rounds, variance, alpha/float64(max(1, cells)))
		if !bounded {
			return nil, Inconclusive, false
		}
		i := Interval{math.Exp(center - radius), math.Exp(center + radius)}
		o, enough := judge(math.Exp(center), i)
		return &i, o, rounds >= fewestRounds && enough
	}
	e.Ratio = math.Exp(center)
	e.Interval, e.Outcome, e.Settled = at(len(ratios))
	if e.Rounds < fewestRounds && e.Outcome != DirectionOnly {
		e.Outcome = Inconclusive
	}
	const reach = 5000
	for more := 1; !e.Settled && len(ratios) > 1 && more < reach; more += 1 + more/10 {
		if _, _, settled := at(len(ratios) + more); settled {
			e.RoundsToSettle = more
			break
		}
	}
	return e
}

func sequenceRadius(rounds int, variance, alpha float64) (float64, bool) {
	// The mixture is widest over changes about as large as the noise of one round.
	const precision = 1.0
	n := float64(rounds)
	k := (1 - math.Pow(alpha*alpha*precision/(n+precision), 1/n)) * (n + precision) / n
	if k >= 1 {
		return 0, false
	}
	return math.Sqrt(variance * k / (1 - k)), true
}

func (t Target) outcome(ratio float64, i Interval) Outcome {
	if t.Keep != nil {
		switch {
		case i.within(*t.Keep):
			return Reproduced
		case !i.meets(*t.Keep):
			return NotReproduced
		}
		return Inconclusive
	}
	if t.Amount == nil || len(*t.Amount) == 0 {
		return Reading{Ratio: t.Ratio, Reach: 1}.outcome(ratio, i)
	}
	best := len(kindestFirst) - 1
	for _, r := range *t.Amount {
		best = min(best, slices.Index(kindestFirst, r.outcome(ratio, i)))
	}
	return kindestFirst[best]
}

// kindestFirst orders the outcomes of an amount's readings. One is against the claim only if that of every reading is.
var kindestFirst = []Outcome{Reproduced, DirectionOnly, Larger, Inconclusive, Smaller, NotReproduced, Reversed}

func (r Reading) outcome(ratio float64, i Interval) Outcome {
	if r.Inverse {
		ratio, i = 1/ratio, Interval{1 / i.High, 1 / i.Low}
	}
	// In units of the target: 0 is no change and 1 is the change in the mail.
	change := r.Ratio - 1
	low, high, estimate := (i.Low-1)/change, (i.High-1)/change, (ratio-1)/change
	if change < 0 {
		low, high = high, low
	}
	switch {
	case high < 0:
		return Reversed
	case low <= 0 && high < 1.0/3:
		return NotReproduced
	case low <= 0:
		return Inconclusive
	case high < 0.75:
		return Smaller
	case low > 1.25*r.Reach:
		return Larger
	case low >= 0.5 && high <= 2*r.Reach && estimate >= 0.75 && estimate <= 1.25*r.Reach:
		return Reproduced
	}
	return DirectionOnly
}
