package verify

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// sameWithin is how large a change may be and still be called none.
const sameWithin = 0.05

// A ruling is a verdict with the rows behind it.
type ruling struct {
	verdict Verdict
	rests   []row  // the first is the one it rests on
	others  []row  // to report beside it
	note    string // how it holds, if not in the usual way

	doubt string // for Unverifiable
	cause parser.Cause
}

func (c *checker) judgeAll() {
	for i := range c.mail.Claims {
		claim := &c.mail.Claims[i]
		h := hearing{c, claim, c.rule(claim, claim.Results, claim.Sides)}
		h.decide()
		c.report.Judgements = append(c.report.Judgements, c.explain(claim, h.ruling))
	}
}

// rule says what some results make of a claim, if it is about them.
func (c *checker) rule(claim *parser.Claim, results []int, sides []parser.Sides) ruling {
	var rows, stretched []row
	if len(sides) > 0 {
		rows = c.namedRows(claim, sides)
	} else {
		rows, stretched = c.rows(claim, results)
	}
	switch {
	case len(results)+len(sides) == 0:
		return ruling{verdict: Unverifiable, cause: parser.NoFigures, doubt: "the mail has no figures for it"}
	case len(rows) == 0:
		return ruling{verdict: Unverifiable, cause: parser.Unpaired, doubt: "the figures do not set the sides that it names against each other"}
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
