package verify

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// sameWithin is how large a change may be and still be called none.
const sameWithin = 0.05

// mixedRepeats is the spread beyond which figures under one label may be different tests.
const mixedRepeats = 0.3

// A ruling is a verdict with the rows behind it.
type ruling struct {
	verdict Verdict
	rests   []row  // the first is the one it rests on
	others  []row  // to report beside it
	doubt   string // for Unverifiable
	average bool   // it holds for the rows' average, and perhaps for none of them
}

func (c *checker) judgeAll() {
	rulings := make([]ruling, len(c.mail.Claims))
	borneOut := map[*sample]bool{}
	for i := range c.mail.Claims {
		rulings[i] = c.rule(&c.mail.Claims[i])
		if r := rulings[i]; r.verdict == Supported && c.mail.Claims[i].Amount != nil {
			borneOut[r.rests[0].other] = true
		}
	}
	for i, r := range rulings {
		claim := &c.mail.Claims[i]
		spokenFor := claim.Amount != nil && !slices.ContainsFunc(slices.Concat(r.rests, r.others), func(r row) bool { return !borneOut[r.other] })
		if r.verdict != Supported && r.verdict != Unverifiable {
			r.withhold(claim.Doubt != "", claim.Doubt)
			r.withhold(spokenFor, "another sentence gives these figures rightly, so this one may be about others")
			r.withhold(r.rests[0].either && (!oneCandidate(r.rests) || r.verdict == Contradicted && claim.Direction != parser.Same), "the mail does not say which side is the reference")
			r.withhold(r.verdict == Contradicted && r.rests[0].base.KindAssumed && claim.Direction != parser.Same, "the mail does not say whether higher figures are better")
			r.withhold(r.rests[0].noise() > mixedRepeats, "figures under one label differ too much to be repeats")
			r.withhold(claim.Amount != nil && holdsAcrossRows(r.rests), "it may set one row against another")
			r.withhold(c.unlike(r.rests[0].pair) != "", "the two sides differ in more than one thing")
		}
		j := c.explain(claim, r)
		if r.average {
			j.Reason += "; it holds for their average"
		}
		c.report.Judgements = append(c.report.Judgements, j)
	}
}

// holdsAcrossRows reports whether the baseline of one case and the candidate of another bear the claim out, as two changes together may.
func holdsAcrossRows(rows []row) bool {
	const few = 4
	for _, a := range rows {
		for _, b := range rows[:min(len(rows), few)] {
			across := a
			across.other = b.other
			alike := a.base.Clients == b.base.Clients && a.base.Scale == b.base.Scale && a.base.Metric == b.base.Metric && a.base.Workload == b.base.Workload
			if len(rows) <= few && a.base != b.base && alike && a.claim.Amount.Bound == "" && across.holds(false) {
				return true
			}
		}
	}
	return false
}

// withhold turns an accusation into Unverifiable.
func (r *ruling) withhold(when bool, why string) {
	if when && r.verdict != Unverifiable {
		r.verdict, r.doubt = Unverifiable, why
	}
}

func (c *checker) rule(claim *parser.Claim) ruling {
	rows, stretched := c.rows(claim)
	switch {
	case len(rows) == 0:
		return ruling{verdict: Unverifiable, doubt: cmp.Or(claim.Doubt, "the mail has no figures to compare")}
	case isNoChange(claim) || claim.Every && (claim.Amount == nil || claim.Amount.Bound != parser.UpTo):
		return ruleOnEvery(claim, rows)
	case claim.Amount == nil:
		return ruleOnDirection(rows)
	}
	return ruleOnAmount(claim, rows, stretched)
}

func split(rows []row, test func(row) bool) (yes, no []row) {
	for _, r := range rows {
		if test(r) {
			yes = append(yes, r)
		} else {
			no = append(no, r)
		}
	}
	return yes, no
}

func byGrowth(a, b row) int { return cmp.Compare(a.growth(), b.growth()) }

// toFront moves the row that ranks highest to the front, and leaves the rest in order.
func toFront(rows []row, rank func(a, b row) int) []row {
	best := 0
	for i := range rows {
		if rank(rows[i], rows[best]) > 0 {
			best = i
		}
	}
	return slices.Concat(rows[best:best+1], rows[:best], rows[best+1:])
}
