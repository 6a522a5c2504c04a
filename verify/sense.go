package verify

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// Sense says whether a claim is of a gain or a loss, however it is worded.
type Sense string

// The senses. A claim's is empty if it is not known whether the figure that it moves is better high or low.
const (
	Gain    Sense = "gain"
	Loss    Sense = "loss"
	Neither Sense = "none"
)

// MeasuredSpeedup returns what the figures of the nth claim give, on the scale of its Speedup, or 0.
func (r *Report) MeasuredSpeedup(n int) float64 {
	j := r.Judgements[n]
	if j.Measured == nil || j.Sense == "" {
		return 0
	}
	c := r.Comparisons[j.Comparisons[0]]
	if j.Sense == Neither || c.Speedup == 0 {
		return c.Speedup
	}
	// Nothing may say which side is the baseline, so the claim's own way round is taken.
	growth := max(c.Speedup, 1/c.Speedup)
	if wentAsClaimed := *j.Measured >= 0; wentAsClaimed == (j.Sense == Gain) {
		return growth
	}
	return 1 / growth
}

// senseOf returns a claim's sense, and its size as a speedup, or 0. The rows are those that it rests on, if any.
func senseOf(claim *parser.Claim, rows []row, supported bool) (Sense, float64) {
	kind := claim.Kind
	if len(rows) > 0 && (kind == "" || isSpeed(rows[0].base.Kind) && !rows[0].base.KindAssumed) {
		kind = rows[0].base.Kind
	}
	var better bool
	switch d := claim.Direction; {
	case d == parser.Same || d == parser.NoWorse || d == parser.NoBetter:
		return Neither, 0
	case d == parser.Better || d == parser.Worse:
		better = d == parser.Better
	case !isSpeed(kind):
		return "", 0
	case d == parser.Higher || d == parser.Lower:
		better = (d == parser.Higher) == (kind == parser.Throughput)
	case supported && goOneWay(rows):
		better = rows[0].speedup() > 1
	default:
		return "", 0
	}
	growth := claimedGrowth(claim, rows, kind, supported)
	switch {
	case better != speaksOfBaseline(claim, rows):
		return Gain, growth
	case growth == 0:
		return Loss, 0
	}
	return Loss, 1 / growth
}

func isSpeed(k parser.Kind) bool { return k == parser.Throughput || k == parser.Time }

// goOneWay reports whether the rows agree on which way a bare "difference" goes.
func goOneWay(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool {
		return !r.ordered() || r.speedup() == 1 || (r.speedup() > 1) != (rows[0].speedup() > 1)
	})
}

// speaksOfBaseline is true of "master is slower", which claims a gain for the candidate.
func speaksOfBaseline(claim *parser.Claim, rows []row) bool {
	return len(rows) > 0 && rows[0].inverted && rows[0].ordered() && !rows[0].either && claim.Direction != parser.Different
}

// claimedGrowth returns the larger side over the smaller, as a claim has it, or 0.
func claimedGrowth(claim *parser.Claim, rows []row, kind parser.Kind, supported bool) float64 {
	a := claim.Amount
	if a == nil || a.High.Value <= 0 || claim.Kind == parser.Other && !isSpeed(kind) {
		return 0
	}
	size := (a.Low.Value + a.High.Value) / 2
	if a.Factor {
		return max(size, 1/size)
	}
	// A percentage is of the smaller side, as in a rise, or of the larger, as in a fall.
	rise, fall := 1+size/100, 1/(1-size/100)
	switch {
	case size >= 100 || len(rows) > 0 && rows[0].isGain():
		return rise
	case len(rows) > 0 && figuresChooseReading(claim, supported):
		if rows[0].growth() > (rise+fall)/2 {
			return fall
		}
	case saysFall(claim, kind):
		return fall
	}
	return rise
}

// figuresChooseReading reports whether a percentage is read in the way that is nearer to the figures. A limit need not
// be near them, and "went down by" is plain unless they bear out the other reading.
func figuresChooseReading(claim *parser.Claim, supported bool) bool {
	isLimit := claim.Amount.Bound == parser.Over || claim.Amount.Bound == parser.Under
	isPlain := claim.Direction == parser.Higher || claim.Direction == parser.Lower
	return !isLimit && (supported || !isPlain)
}

func saysFall(claim *parser.Claim, kind parser.Kind) bool {
	switch claim.Direction {
	case parser.Better:
		return claim.Kind == parser.Time
	case parser.Worse:
		return cmp.Or(claim.Kind, kind) == parser.Throughput
	}
	return claim.Direction == parser.Lower
}
