package target_test

import (
	"math"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/replay/internal/target"
	"github.com/hearsay/hearsay/verify"
)

func TestWordsGiveTheirReadings(t *testing.T) {
	for words, want := range map[string]string{
		"2x":                               "-50.0%",
		"It is about twice as fast.":       "-50.0%",
		"3-5 times faster":                 "-66.7% to -80.0%",
		"over 4x faster":                   "-75.0% and beyond",
		"40% faster":                       "-28.6% or -40.0%",
		"25-30%":                           "-20.0% to -23.1% or -25.0% to -30.0%",
		"150% faster":                      "-60.0%",
		"~50-60% less time":                "-50.0% to -60.0%",
		"reduces the time by 40%":          "-40.0%",
		"takes half the time":              "-50.0%",
		"25% higher throughput":            "-20.0%",
		"20% slower":                       "+20.0% or +25.0%",
		"2x slower":                        "+100.0%",
		"no regression":                    "",
		"faster":                           "refused",
		"-10%":                             "refused",
		"0.5x":                             "refused",
		"up to 10x faster":                 "refused",
		"2x faster here and 5x faster too": "refused",
		"":                                 "refused",
	} {
		c, err := target.Parse(words)
		var texts []string
		for _, r := range target.Readings(c, false) {
			texts = append(texts, r.Text("latency"))
		}
		if err != nil {
			texts = []string{"refused"}
		}
		if got := strings.Join(texts, " or "); got != want {
			t.Errorf("%q: the latency is %q, want %q (%v)", words, got, want, err)
		}
	}
}

// The outcome may depend neither on how the words are read, nor on whether the time or the rate is measured.
func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		words   string
		speedup float64
		want    verify.Outcome
	}{
		{"40% faster", 1.32, verify.Reproduced},
		{"40% faster", 1.9, verify.Reproduced},
		{"40% faster", 1.2, verify.Smaller},
		{"40% faster", 2.3, verify.Larger},
		{"40% faster", 1, verify.NotReproduced},
		{"40% faster", 0.9, verify.Reversed},
		{"90% faster", 2.6, verify.Larger},
		{"40% less time", 1.32, verify.Smaller},
		{"3-5 times faster", 2.6, verify.Reproduced},
		{"3-5 times faster", 5.8, verify.Reproduced},
		{"3-5 times faster", 2.3, verify.Smaller},
		{"10x faster", 4, verify.Smaller},
		{"over 2x faster", 30, verify.Reproduced},
	} {
		claim, _ := target.Parse(c.words)
		for metric, ratio := range map[string]float64{"tps": c.speedup, "latency": 1 / c.speedup} {
			var amount []verify.Reading
			for _, r := range target.Readings(claim, false) {
				amount = append(amount, r.Judged(metric))
			}
			var rounds []float64
			for i := range 20 {
				rounds = append(rounds, ratio*math.Exp(0.01*float64(1-i%2*2)))
			}
			if got := verify.Assess(rounds, 1, verify.Target{Amount: &amount}).Outcome; got != c.want {
				t.Errorf("%q, measured as %gx in %s: %s, want %s", c.words, c.speedup, metric, got, c.want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("about 3-5 times faster")
	f.Add("40% less time")
	f.Fuzz(func(t *testing.T, words string) {
		c, err := target.Parse(words)
		for _, r := range target.Readings(c, false) {
			if ratio := r.Ratio("latency"); err == nil && !(ratio > 0 && ratio < math.Inf(1)) {
				t.Errorf("%q gives the ratio %g", words, ratio)
			}
		}
	})
}
