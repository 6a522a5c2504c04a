// Package median has the one median that verdicts and charts share.
package median

import "slices"

// Of returns the middle value, or the mean of the middle two. There must be at least one value.
func Of(values []float64) float64 {
	if len(values) == 1 {
		return values[0]
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
