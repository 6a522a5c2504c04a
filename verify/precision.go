package verify

// Measure is [Assess] for a change that nobody has claimed yet. It is settled once the interval reaches no further
// than precision, a fraction, from the estimate. Its outcome is [DirectionOnly] if the interval leaves out 1, and
// otherwise [Inconclusive].
func Measure(ratios []float64, cells int, precision float64) Estimate {
	return estimate(ratios, cells, func(ratio float64, i Interval) (Outcome, bool) {
		precise := i.High/ratio-1 <= precision
		if i.holds(1) {
			return Inconclusive, precise
		}
		return DirectionOnly, precise
	})
}
