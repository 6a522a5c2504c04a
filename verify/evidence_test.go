package verify_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// significantShare draws both sides log-normally, the candidate shifted by a ratio, and says how often that is called significant.
func significantShare(runs int, ratio, baseSpread, otherSpread float64) float64 {
	const samples = 10000
	r := rand.New(rand.NewPCG(uint64(runs), 7))
	fired := 0
	for range samples {
		mail := &parser.Report{}
		for i := range 2 * runs {
			result := parser.Result{ID: i + 1, Kind: parser.Throughput, Headline: true, Setup: 1, Variant: "master", Role: parser.Baseline}
			result.Number = parser.Number{Value: 1000 * math.Exp(baseSpread*r.NormFloat64()), Step: 1e-6}
			if i >= runs {
				result.Variant, result.Role, result.Value = "patched", parser.Candidate, 1000*ratio*math.Exp(otherSpread*r.NormFloat64())
			}
			mail.Results = append(mail.Results, result)
		}
		if verify.Check(mail).Comparisons[0].Evidence == verify.Significant {
			fired++
		}
	}
	return float64(fired) / samples
}

func TestSignificantIsRareWithoutAChange(t *testing.T) {
	for _, runs := range []int{2, 3, 5, 10} {
		t.Run(fmt.Sprint(runs, " runs"), func(t *testing.T) {
			equal, unequal := significantShare(runs, 1, 0.05, 0.05), significantShare(runs, 1, 0.03, 0.06)
			t.Logf("fires on %.1f%% with equal spreads, %.1f%% with one twice the other", 100*equal, 100*unequal)
			if max(equal, unequal) > 0.06 {
				t.Error("that is more than 6%")
			}
		})
	}
}

func TestSignificantFindsALargeChangeInThreeRuns(t *testing.T) {
	if share := significantShare(3, 1.25, 0.03, 0.03); share < 0.95 {
		t.Errorf("found %.0f%% of the time", 100*share)
	}
}
