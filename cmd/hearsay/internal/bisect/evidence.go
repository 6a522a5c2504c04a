package bisect

import (
	"math"

	"github.com/hearsay/hearsay/verify"
)

// fewestRounds are run whatever the budget, and before anything is decided.
const fewestRounds = 6

// A series is the rounds of a comparison that the search has looked at so far.
type series struct {
	*Comparison
	ratios []float64
}

// bounds are the logarithms of a ratio and of its interval, which is endless while there are too few rounds.
type bounds struct{ estimate, low, high float64 }

// bound returns a confidence sequence, which holds at every look at once. So many of them together err one time in twenty.
func bound(ratios []float64, among int) bounds {
	if len(ratios) == 0 {
		return bounds{0, math.Inf(-1), math.Inf(1)}
	}
	e := verify.Measure(ratios, among, math.Inf(1))
	if e.Interval == nil || len(ratios) < fewestRounds {
		return bounds{math.Log(e.Ratio), math.Inf(-1), math.Inf(1)}
	}
	return bounds{math.Log(e.Ratio), math.Log(e.Interval.Low), math.Log(e.Interval.High)}
}

// along turns the bounds so that a change with the sign of direction is positive.
func (b bounds) along(direction float64) bounds {
	if direction < 0 {
		return bounds{-b.estimate, -b.high, -b.low}
	}
	return b
}

// reaches reports whether a change is as large as bar, and surely more than half as large. To be surely more than
// nothing would not do: given enough rounds, any two builds differ, by how their code happens to be aligned.
func (b bounds) reaches(bar float64) bool { return b.estimate >= bar && b.low > bar/2 }

// isSized reports whether the interval is narrow enough to say how large the change is.
func (b bounds) isSized() bool { return b.estimate-b.low <= b.estimate/3 }

// judge says whether there is a change of the size of bar.
func (b bounds) judge(bar float64) Verdict {
	switch {
	case b.reaches(bar):
		return differs
	case b.high < bar:
		return same
	}
	return unclear
}

func (s *series) change() *Change {
	if s == nil || len(s.ratios) == 0 {
		return nil
	}
	b := bound(s.ratios, 1)
	c := &Change{Older: s.Older, Newer: s.Newer, Ratio: math.Exp(b.estimate), Rounds: len(s.ratios)}
	if !math.IsInf(b.high, 0) {
		c.Low, c.High = new(math.Exp(b.low)), new(math.Exp(b.high))
	}
	return c
}

// lean returns how much more of a stretch's change lies before a commit than after it, in each pair of rounds.
// Its sign says which end the commit is nearer to, with no need to know how far apart they are.
func lean(before, after *series) []float64 {
	out := make([]float64, min(len(before.ratios), len(after.ratios)))
	for i := range out {
		out[i] = before.ratios[i] / after.ratios[i]
	}
	return out
}
