package verify

import (
	"math"

	"github.com/hearsay/hearsay/parser"
)

// Sizes of change are in percentage points throughout: 1.8x is 80.

// point is the gap that is never an accusation.
const point = 1

// stated returns the size of change that one number of an amount gives, and the size of its last digit.
func stated(a *parser.Amount, n parser.Number) (size, step float64) {
	if !a.Factor {
		return n.Value, n.Step
	}
	return math.Abs(n.Value-1) * 100, n.Step * 100
}

// slack returns the sizes that one number of an amount stands for.
func slack(a *parser.Amount, n parser.Number, hedged bool) Interval {
	size, step := stated(a, n)
	whole := a.Factor && n.Step >= 1
	share := 0.0
	switch {
	case hedged || whole:
		share = 0.25
	case !a.Factor && math.Mod(size, 5) == 0:
		share = 0.1
	}
	out := Interval{size * (1 - share), size * (1 + share)}
	if !whole { // rounded, or cut, to the digits written
		out.Low, out.High = min(out.Low, size-step/2), max(out.High, size+step*(1-1e-9))
	}
	return out
}

// accepted returns the sizes of change that bear an amount out.
func accepted(a *parser.Amount) Interval {
	ranged := a.Low != a.High
	hedged := a.Hedged || ranged || a.Bound == parser.UpTo
	out := Interval{slack(a, a.Low, hedged).Low, slack(a, a.High, hedged).High}
	switch a.Bound {
	case parser.Over:
		out.High = math.Inf(1)
		if !a.Hedged {
			out.Low, _ = stated(a, a.Low)
		}
	case parser.Under:
		out.Low = math.Inf(-1)
		if !a.Hedged {
			out.High, _ = stated(a, a.High)
		}
	}
	return out
}

// lenient widens the accepted sizes by the gap that is never an accusation.
func lenient(a *parser.Amount) Interval {
	low, _ := stated(a, a.Low)
	high, _ := stated(a, a.High)
	out := accepted(a)
	return Interval{min(out.Low, low-point+1e-9), max(out.High, high+point-1e-9)}
}

// sizes returns the honest readings of a change whose growth, in the claimed direction, lies in g.
//
// 2444 ms to 1382 ms is both 43% and 77% faster. Only a gain in throughput has one reading.
func sizes(a *parser.Amount, g Interval, oneReading bool) []Interval {
	growth := Interval{(g.Low - 1) * 100, (g.High - 1) * 100}
	shrinkage := Interval{(1 - 1/g.Low) * 100, (1 - 1/g.High) * 100}
	switch {
	case a.Factor && a.High.Value < 1:
		return []Interval{shrinkage}
	case a.Factor || oneReading:
		return []Interval{growth}
	}
	return []Interval{growth, shrinkage}
}
