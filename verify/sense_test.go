package verify_test

import (
	"math"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

func TestEveryWordingHasOneSenseAndScale(t *testing.T) {
	const tps, ms = parser.Throughput, parser.Time
	percent := func(v float64) *parser.Amount {
		return &parser.Amount{Low: parser.Number{Value: v, Step: 1}, High: parser.Number{Value: v, Step: 1}}
	}
	twice, overHalf := percent(2), percent(50)
	twice.Factor, overHalf.Bound = true, parser.Over
	for _, c := range []struct {
		words             string
		claim             parser.Claim
		kind              parser.Kind // of the figures, if there are any
		patched           float64     // master has 100
		sense             verify.Sense
		claimed, measured float64
	}{
		{"+93%", parser.Claim{Direction: parser.Higher, Amount: percent(93)}, tps, 193, verify.Gain, 1.93, 1.93},
		{"+25% of time", parser.Claim{Direction: parser.Higher, Amount: percent(25)}, ms, 125, verify.Loss, 0.8, 0.8},
		{"went down by 58%", parser.Claim{Direction: parser.Lower, Amount: percent(58)}, ms, 42, verify.Gain, 2.381, 2.381},
		{"went down by 58%, falsely", parser.Claim{Direction: parser.Lower, Amount: percent(58)}, ms, 80, verify.Gain, 2.381, 1.25},
		{"tps fell by 20%", parser.Claim{Direction: parser.Lower, Amount: percent(20)}, tps, 80, verify.Loss, 0.8, 0.8},
		{"50% faster, of the old time", parser.Claim{Direction: parser.Better, Amount: percent(50)}, ms, 50, verify.Gain, 2, 2},
		{"25% faster, of the new time", parser.Claim{Direction: parser.Better, Amount: percent(25)}, ms, 80, verify.Gain, 1.25, 1.25},
		{"25% faster, but slower", parser.Claim{Direction: parser.Better, Amount: percent(25)}, tps, 50, verify.Gain, 1.25, 0.5},
		{"over 50% faster", parser.Claim{Direction: parser.Better, Amount: overHalf}, ms, 25, verify.Gain, 1.5, 4},
		{"twice as slow", parser.Claim{Direction: parser.Worse, Amount: twice}, ms, 200, verify.Loss, 0.5, 0.5},
		{"master is twice as slow", parser.Claim{Direction: parser.Worse, Amount: twice, Subject: "master"}, ms, 50, verify.Gain, 2, 2},
		{"master is faster", parser.Claim{Direction: parser.Better, Subject: "master"}, tps, 80, verify.Loss, 0, 0.8},
		{"a 25% difference", parser.Claim{Direction: parser.Different, Amount: percent(25)}, ms, 125, verify.Loss, 0.8, 0.8},
		{"no regression", parser.Claim{Direction: parser.NoWorse}, tps, 101, verify.Neither, 0, 1.01},
		{"20% less WAL", parser.Claim{Direction: parser.Lower, Amount: percent(20)}, parser.Other, 80, "", 0, 0},
		{"latency fell by 75%", parser.Claim{Direction: parser.Lower, Amount: percent(75), Kind: ms}, "", 0, verify.Gain, 4, 0},
		{"it rose by 10%", parser.Claim{Direction: parser.Higher, Amount: percent(10)}, "", 0, "", 0, 0},
	} {
		t.Run(c.words, func(t *testing.T) {
			mail := &parser.Report{}
			if c.kind != "" {
				mail.Results = []parser.Result{
					{ID: 1, Kind: c.kind, Headline: true, Setup: 1, Variant: "master", Role: parser.Baseline, Number: parser.Number{Value: 100, Step: 0.01}},
					{ID: 2, Kind: c.kind, Headline: true, Setup: 1, Variant: "patched", Role: parser.Candidate, Number: parser.Number{Value: c.patched, Step: 0.01}},
				}
				c.claim.Results, c.claim.Ground = []int{1, 2}, parser.Corrected
			}
			mail.Claims = []parser.Claim{c.claim}
			report := verify.Check(mail)
			j, measured := report.Judgements[0], report.MeasuredSpeedup(0)
			if j.Sense != c.sense || math.Abs(j.Speedup-c.claimed) > 0.001 || math.Abs(measured-c.measured) > 0.001 {
				t.Errorf("got %q, %g, %g; want %q, %g, %g (%s: %s)", j.Sense, j.Speedup, measured, c.sense, c.claimed, c.measured, j.Verdict, j.Reason)
			}
		})
	}
}
