package verify_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hearsay/hearsay/verify"
)

// simulate replays a true ratio on a noisy machine, for up to 40 rounds with early stopping, and returns each cell's estimate.
func simulate(rng *rand.Rand, truth float64, cells int, target verify.Target) []verify.Estimate {
	const rounds, spread, drift = 40, 0.10, 0.30
	estimates, ratios := make([]verify.Estimate, cells), make([][]float64, cells)
	phase, clock := rng.Float64()*2*math.Pi, 0.0
	run := func(speed float64) float64 {
		clock++
		speed *= math.Exp(rng.NormFloat64()*spread/math.Sqrt2) * (1 + drift*math.Sin(phase+clock*math.Pi/rounds))
		if rng.IntN(20) == 0 {
			speed *= 0.75
		}
		return speed
	}
	for range rounds {
		for i := range cells {
			if estimates[i].Settled {
				continue
			}
			var speeds [2]float64
			for _, side := range rng.Perm(2) {
				speeds[side] = run([]float64{1, truth}[side])
			}
			ratios[i] = append(ratios[i], speeds[1]/speeds[0])
			estimates[i] = verify.Assess(ratios[i], cells, target)
		}
	}
	return estimates
}

func TestOutcomesUnderNoise(t *testing.T) {
	changed := func(e verify.Estimate) bool { return e.Interval != nil && (e.Interval.Low > 1 || e.Interval.High < 1) }
	gained := func(e verify.Estimate) bool { return e.Interval != nil && e.Interval.Low > 1 }
	for _, c := range []struct {
		name           string
		truth, claimed float64
		cells          int
		counts         func(verify.Estimate) bool
		least, most    float64
	}{
		{"no change, claimed +20%, is called a change", 1, 1.2, 1, changed, 0, 0.06},
		{"no change, claimed +5%, is called a change", 1, 1.05, 1, changed, 0, 0.06},
		{"no change in any of four cells is called a change", 1, 1.2, 4, changed, 0, 0.06},
		{"a true +20% is found", 1.2, 1.2, 1, gained, 0.9, 1},
		{"a true +30%, claimed +60%, is reproduced", 1.3, 1.6, 1, func(e verify.Estimate) bool { return e.Outcome == verify.Reproduced }, 0, 0.1},
	} {
		const replays = 2000
		rng, n := rand.New(rand.NewPCG(5, 5)), 0
		for range replays {
			for _, e := range simulate(rng, c.truth, c.cells, verify.Target{Ratio: c.claimed}) {
				if c.counts(e) {
					n++
					break
				}
			}
		}
		share := float64(n) / replays
		if t.Logf("%s: %.1f%%", c.name, 100*share); share < c.least || share > c.most {
			t.Errorf("%s in %.1f%% of replays; want %.0f%% to %.0f%%", c.name, 100*share, 100*c.least, 100*c.most)
		}
	}
}
