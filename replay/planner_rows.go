package replay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// rows returns the comparisons to replay: those of one pair of variants, the one that the verdict rests on first.
func (k *planner) rows(claim int) ([]verify.Comparison, error) {
	all := k.mail.Verified.Comparisons
	var rows []verify.Comparison
	if claim != noClaim {
		for _, i := range k.mail.Verified.Judgements[claim].Comparisons {
			rows = append(rows, all[i])
		}
	} else {
		own := slices.ContainsFunc(all, func(c verify.Comparison) bool { return !k.baseline(c).Quoted })
		rows = slices.DeleteFunc(slices.Clone(all), func(c verify.Comparison) bool {
			return own && k.baseline(c).Quoted || k.baseline(c).Kind == parser.Other
		})
	}
	if len(k.Variants) == 2 {
		return k.rowsOfPair(rows)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	first := rows[0]
	other := func(c verify.Comparison) bool {
		return c.Baseline.Variant != first.Baseline.Variant || c.Candidate.Variant != first.Candidate.Variant
	}
	if claim == noClaim && slices.ContainsFunc(rows, other) {
		return nil, fmt.Errorf("the mail compares more than two variants (%s); pick two with --variants BASELINE,CANDIDATE", strings.Join(k.variantNames(), ", "))
	}
	if names := k.variantNames(); len(names) > 2 {
		k.plan.note("variants", assumed, "the pair that the verdict rests on, of: %s; --variants picks another", strings.Join(names, ", "))
	}
	return slices.DeleteFunc(rows, other), nil
}

func (k *planner) baseline(c verify.Comparison) *parser.Result {
	return k.mail.Result(c.Baseline.Results[0])
}

func (k *planner) variantNames() []string {
	var names []string
	for _, c := range k.mail.Verified.Comparisons {
		for _, name := range []string{c.Baseline.Variant, c.Candidate.Variant} {
			if !slices.Contains(names, name) && len(names) < 30 {
				names = append(names, name)
			}
		}
	}
	return names
}

// rowsOfPair sets the two variants that the user picked against each other, in the setups that the rows are from.
func (k *planner) rowsOfPair(rows []verify.Comparison) ([]verify.Comparison, error) {
	sideOf := func(setup int, name string) (verify.Side, bool) {
		for _, c := range k.mail.Verified.Comparisons {
			for _, s := range []verify.Side{c.Baseline, c.Candidate} {
				if k.baseline(c).Setup == setup && strings.EqualFold(s.Variant, strings.TrimSpace(name)) {
					return s, true
				}
			}
		}
		return verify.Side{}, false
	}
	var out []verify.Comparison
	seen := map[int]bool{}
	for _, row := range rows {
		setup := k.baseline(row).Setup
		a, hasA := sideOf(setup, k.Variants[0])
		b, hasB := sideOf(setup, k.Variants[1])
		if hasA && hasB && !seen[setup] {
			seen[setup], out = true, append(out, verify.Comparison{Baseline: a, Candidate: b, Ratio: b.Value / a.Value})
		}
	}
	if len(out) == 0 {
		return nil, fmt.Errorf("the mail does not compare %q with %q; its variants are: %s", k.Variants[0], k.Variants[1], strings.Join(k.variantNames(), ", "))
	}
	return out, nil
}
