package verify

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An Interval is a range of ratios.
type Interval struct{ Low, High float64 }

func (i Interval) holds(v float64) bool       { return i.Low <= v && v <= i.High }
func (i Interval) meets(other Interval) bool  { return i.Low <= other.High && other.Low <= i.High }
func (i Interval) within(other Interval) bool { return other.Low <= i.Low && i.High <= other.High }
func (i Interval) inverse() Interval          { return Interval{1 / i.High, 1 / i.Low} }

// alpha is the chance of calling noise a change that we accept.
const alpha = 0.05

// welch returns the 95% interval of the ratio of b's geometric mean to a's, by Welch's t test on logarithms.
// A rank test would not do: at three runs a side it cannot go below p = 0.10.
func welch(a, b []float64, step float64) Interval {
	side := func(values []float64) (center, variance, n float64) {
		center, variance = stat.MeanVariance(logs(values), nil)
		// Repeats that print alike still differ by their rounding.
		rounding := step / math.Exp(center)
		return center, max(variance, rounding*rounding/12, 1e-24) / float64(len(values)), float64(len(values))
	}
	ma, va, na := side(a)
	mb, vb, nb := side(b)
	freedom := (va + vb) * (va + vb) / (va*va/(na-1) + vb*vb/(nb-1))
	radius := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1-alpha/2) * math.Sqrt(va+vb)
	return Interval{math.Exp(mb - ma - radius), math.Exp(mb - ma + radius)}
}

func logs(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Log(v)
	}
	return out
}

func scaled(values []float64, by float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = v * by
	}
	return out
}

func mean(values []float64) float64 { return stat.Mean(values, nil) }
