package verify_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// A planting is known figures, to be set out in a mail.
type planting struct {
	base, other   string // the variants' names
	before, after float64
	unit          string // tps or ms
}

func (p planting) expand(template string) string {
	return strings.NewReplacer("BASE", p.base, "OTHER", p.other, "UNIT", p.unit,
		"$A2", fmt.Sprintf("%.1f", p.before*1.002), "$B2", fmt.Sprintf("%.1f", p.after*0.998),
		"$A3", fmt.Sprintf("%.1f", p.before*0.998), "$B3", fmt.Sprintf("%.1f", p.after*1.002),
		"$A6", fmt.Sprintf("%.6f", p.before), "$B6", fmt.Sprintf("%.6f", p.after),
		"$At", fmt.Sprintf("%.3f", p.before), "$Bt", fmt.Sprintf("%.3f", p.after),
		"$A", fmt.Sprintf("%.1f", p.before), "$B", fmt.Sprintf("%.1f", p.after)).Replace(template)
}

var anyUnitLayouts = []string{
	"BASE: $A UNIT\nOTHER: $B UNIT",
	"OTHER: $B UNIT\nBASE: $A UNIT",
	"- BASE => $A UNIT\n- OTHER => $B UNIT",
	"BASE = $A UNIT, OTHER = $B UNIT",
	"All figures are in UNIT.\n\nBASE=$A OTHER=$B",
	"BASE:\n  run 1: $A UNIT\n  run 2: $A2 UNIT\n  run 3: $A3 UNIT\n\nOTHER:\n  run 1: $B UNIT\n  run 2: $B2 UNIT\n  run 3: $B3 UNIT",
	"BASE\n$A\n$A2\n$A3\naverage UNIT: $A\n\nOTHER\n$B\n$B2\n$B3\naverage UNIT: $B",
	"BASE: $A, $A2, $A3 UNIT\nOTHER: $B, $B2, $B3 UNIT",
	"        BASE        OTHER\nUNIT    $A      $B",
	"Results (UNIT):\n\nclients\tBASE\tOTHER\n8\t$A\t$B",
	"Results in UNIT:\n\n| clients | OTHER | BASE |\n|---|---|---|\n| 8 | $B | $A |",
	" build | UNIT\n-------+------\n BASE | $A\n OTHER | $B\n(2 rows)",
	"variant,clients,UNIT\nBASE,8,$A\nOTHER,8,$B",
	"Numbers are UNIT:\n\nclients  BASE  OTHER\n16  $A ± 0.4  $B ± 0.3",
	"I get $A UNIT on BASE and $B UNIT on OTHER.",
	"For BASE and OTHER I measured $A and $B UNIT respectively.",
	"Between the two builds it went from $A UNIT to $B UNIT.",
	"select: $A -> $B UNIT",
}

var layouts = map[string][]string{
	"tps": append([]string{
		"BASE:\nnumber of clients: 8\ntps = $A6 (excluding connections establishing)\n\nOTHER:\nnumber of clients: 8\ntps = $B6 (excluding connections establishing)",
		"BASE: tps = $A6 (without initial connection time) OTHER: tps = $B6 (without initial connection time)",
		"BASE                          OTHER\nnumber of clients: 8          number of clients: 8\ntps = $A6           tps = $B6",
		"== BASE ==\n    transactions:   100000 ($A per sec.)\n== OTHER ==\n    transactions:   100000 ($B per sec.)",
	}, anyUnitLayouts...),
	"ms": append([]string{
		"BASE:\n=# select count(*) from t;\nTime: $At ms\n\nOTHER:\n=# select count(*) from t;\nTime: $Bt ms",
		"On BASE:\n\n Planning Time: 0.100 ms\n Execution Time: $At ms\n\nOn OTHER:\n\n Planning Time: 0.100 ms\n Execution Time: $Bt ms",
	}, anyUnitLayouts...),
}

var names = [][2]string{{"master", "patched"}, {"HEAD", "patch v3"}, {"unpatched", "0001+0002"}, {"before", "after"}, {"vanilla", "prefetch"}}

// Each wording takes the size in percent (%P) or as a factor (%X).
var gainWordings = []string{
	"The patch is %P%% faster.", "That is a %P%% improvement.", "So we get a speedup of %P%%.", "This makes it about %P%% faster.",
	"Performance improves by roughly %P%% with the patch.", "I see a ~%P%% gain.", "In other words, a %P percent win.",
	"That's %Xx faster.", "It is %X times as fast as the baseline.", "Overall the patch gives a %Xx speedup, which is nice.",
	"As you can see, it is up to %P%%\nfaster here.", "It's faster by a factor of %X.", "Not bad: %P%% better!",
}

var lossWordings = []string{
	"The patch is %P%% slower.", "That is a %P%% regression.", "Sadly this is a slowdown of about %P%%.", "It is %Xx slower with the patch.",
	"Performance drops by %P%%.", "The patch costs around %P%%.",
}

func word(wording string, factor float64) string {
	return strings.NewReplacer("%P", fmt.Sprintf("%.0f", (factor-1)*100), "%X", fmt.Sprintf("%.2f", factor), "%%", "%").Replace(wording)
}

type plantedClaim struct {
	text string
	want verify.Verdict
}

// claimsAbout returns true and false claims about figures in which the candidate is better by a factor, or worse by its inverse.
func claimsAbout(r *rand.Rand, factor float64, better bool) []plantedClaim {
	right, wrong := gainWordings, lossWordings
	plainRight, plainWrong := []string{"The patch is clearly faster.", "This is a clear win.", "I see no regression."},
		[]string{"The patch is slower.", "Performance got worse.", "It makes no difference.", "The change is within the noise."}
	if !better {
		right, wrong = wrong, right
		plainRight, plainWrong = plainWrong[:2], append(plainRight, plainWrong[2:]...)
	}
	pick := func(list []string) string { return list[r.IntN(len(list))] }
	return []plantedClaim{
		{word(pick(right), factor), verify.Supported},
		{word(pick(right), 1+(factor-1)*2), verify.Overstated},
		{word(pick(right), 1+(factor-1)/4), verify.Understated},
		{word(pick(wrong), factor), verify.Contradicted},
		{pick(plainRight), verify.Supported},
		{pick(plainWrong), verify.Contradicted},
	}
}

// TestPlantedClaims sets known figures out in every layout, beside true, inflated, deflated and reversed claims.
// A false one may be spared, where the reading is not beyond doubt, but it never gets a wrong verdict.
func TestPlantedClaims(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	failures, planted, spared := 0, 0, 0
	for _, unit := range []string{"tps", "ms"} {
		for _, layout := range layouts[unit] {
			for range 4 {
				pair, factor, better := names[r.IntN(len(names))], 1.2+0.25*r.Float64(), r.IntN(3) > 0
				p := planting{base: pair[0], other: pair[1], before: math.Round(200 + 50000*r.Float64()), unit: unit}
				p.after = p.before * map[bool]float64{true: factor, false: 1 / factor}[better == (unit == "tps")]
				for _, claim := range claimsAbout(r, factor, better) {
					parts := []string{"Hello,\n\nI ran the test on a quiet machine.", p.expand(layout), claim.text, "Regards"}
					if r.IntN(3) == 0 {
						parts[1], parts[2] = parts[2], parts[1]
					}
					body := strings.Join(parts, "\n\n") + "\n"
					if r.IntN(4) == 0 {
						body = "Example Author wrote:\n> " + strings.ReplaceAll(body, "\n", "\n> ")
					}
					got := verify.Check(parser.Parse(parser.Mail{Body: body})).Judgements
					if claim.want != verify.Supported {
						planted++
					}
					if claim.want != verify.Supported && len(got) == 1 && got[0].Verdict == verify.Unverifiable {
						spared++
					} else if len(got) != 1 || got[0].Verdict != claim.want {
						t.Errorf("want %s, got %+v, for:\n%s", claim.want, got, body)
						if failures++; failures == 10 {
							t.FailNow()
						}
					}
				}
			}
		}
	}
	if t.Logf("%d of %d false claims were spared", spared, planted); 2*spared > planted {
		t.Error("most false claims go unaccused")
	}
}
