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

// Moments are the mean and the variance of the logarithms of n runs.
type moments struct{ center, variance, n float64 }

// summarise returns the moments of some runs, printed to some last digit.
func summarise(values []float64, step float64) moments {
	center, variance := stat.MeanVariance(logs(values), nil)
	return moments{center, variance, float64(len(values))}.rounded(step)
}

// rounded allows for runs that print alike, and still differ by their rounding.
func (s moments) rounded(step float64) moments {
	rounding := step / math.Exp(s.center)
	s.variance = max(s.variance, rounding*rounding/12, 1e-24)
	return s
}

// welch returns the 95% interval of the ratio of b's geometric mean to a's, by Welch's t test on logarithms.
// A rank test would not do: at three runs a side it cannot go below p = 0.10.
func welch(a, b moments) Interval {
	ma, va, na := a.center, a.variance/a.n, a.n
	mb, vb, nb := b.center, b.variance/b.n, b.n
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
