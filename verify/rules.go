package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

func ruleOnDirection(rows []row) ruling {
	with, against := split(rows, func(r row) bool { return r.holds(false) })
	if !slices.ContainsFunc(rows, func(r row) bool { return !r.either || r.base.RoleAssumed }) && !oneCandidate(rows) {
		return ruling{verdict: Unverifiable, rests: rows, cause: parser.Unpaired, doubt: "the mail does not say which side is the reference"}
	}
	if len(with) > 0 {
		return ruling{verdict: Supported, rests: toFront(with, byGrowth), others: against}
	}
	if slices.ContainsFunc(rows, func(r row) bool { return !r.opposes() }) {
		return ruling{verdict: Unverifiable, rests: toFront(rows, byGrowth), doubt: "the change is under one percentage point"}
	}
	return ruling{verdict: Contradicted, rests: toFront(rows, byGrowth)}
}

// ruleOnEvery judges a claim that must hold on every row. Where it may mean any of several candidates, one will do.
func ruleOnEvery(claim *parser.Claim, rows []row) ruling {
	var names []string
	byCandidate := map[string][]row{}
	for _, r := range rows {
		if byCandidate[r.other.Variant] == nil {
			names = append(names, r.other.Variant)
		}
		byCandidate[r.other.Variant] = append(byCandidate[r.other.Variant], r)
	}
	fails := func(r row) bool {
		if claim.Amount == nil && !isNoChange(claim) {
			return r.opposes() && 1/r.growth()-1 > r.noise()
		}
		return !r.holds(true)
	}
	var best, failed []row
	merit := func(rows []row) (sum float64) {
		for _, r := range rows {
			sum += math.Log(r.growth())
		}
		if isNoChange(claim) {
			return -math.Abs(sum)
		}
		return sum
	}
	for _, name := range names {
		bad, _ := split(byCandidate[name], fails)
		if best == nil || len(bad) < len(failed) || len(bad) == len(failed) && merit(byCandidate[name]) > merit(best) {
			best, failed = byCandidate[name], bad
		}
	}
	worst := func(a, b row) int { return -byGrowth(a, b) }
	if claim.Direction == parser.Same {
		worst = byGrowth
	}
	switch {
	case len(failed) == 0 && isNoChange(claim):
		return ruling{verdict: Supported, rests: toFront(best, worst)}
	case len(failed) == 0 && claim.Amount == nil:
		return ruleOnDirection(best)
	case len(failed) == 0:
		return ruling{verdict: Supported, rests: best}
	case claim.Amount == nil:
		return ruling{verdict: Contradicted, rests: toFront(failed, worst)}
	}
	failed = toFront(failed, worst)
	return ruling{verdict: miss(claim, failed[0]), rests: failed}
}

// miss returns the way in which a row fails an amount.
func miss(claim *parser.Claim, r row) Verdict {
	switch {
	case r.opposes():
		return Contradicted
	case r.readings()[0].High < accepted(claim.Amount).Low:
		return Overstated
	case slices.ContainsFunc(r.readings(), func(i Interval) bool { return i.High < accepted(claim.Amount).Low }):
		// It lies between the two readings. The nearer one says which way it errs.
		size, _ := stated(claim.Amount, claim.Amount.High)
		if readings := r.readings(); size-readings[1].High < readings[0].Low-size {
			return Overstated
		}
	}
	return Understated
}

func ruleOnAmount(claim *parser.Claim, rows, stretched []row) ruling {
	target, _ := stated(claim.Amount, claim.Amount.High)
	gap := func(r row) float64 {
		least := math.Inf(1)
		for _, i := range r.readings() {
			least = min(least, math.Abs((i.Low+i.High)/2-target))
		}
		return least
	}
	nearest := func(a, b row) int { return cmp.Compare(gap(b), gap(a)) }
	_, opposed := split(rows, func(r row) bool { return !r.opposes() })
	if claim.Average && len(rows) > 1 && averageHolds(claim, rows) {
		return ruling{verdict: Supported, rests: toFront(rows, nearest), note: onAverage}
	}
	if claim.Amount.Bound == parser.UpTo && claim.Subject != "" || claim.Amount.Bound == parser.UpTo && oneCandidate(rows) {
		// The best change is what "up to" speaks of, unless that is of some other metric or workload.
		if best := toFront(rows, byGrowth); best[0].holds(true) {
			return ruling{verdict: Supported, rests: best[:1], others: opposed}
		} else if oneSweep(rows) {
			return ruling{verdict: miss(claim, best[0]), rests: best}
		}
	}
	for _, grace := range []bool{false, true} {
		if with, without := split(rows, func(r row) bool { return r.holds(grace) }); len(with) > 0 {
			if claim.Amount.Low != claim.Amount.High {
				opposed = without
			}
			return ruling{verdict: Supported, rests: toFront(with, nearest), others: opposed}
		}
	}
	if with, _ := split(stretched, func(r row) bool { return r.holds(false) }); len(with) > 0 {
		return ruling{verdict: Supported, rests: toFront(with, nearest)[:1]}
	}
	if with, _ := split(rows, row.holdsOverMidpoint); len(with) > 0 {
		return ruling{verdict: Supported, rests: with[:1], note: "it holds as a share of the two figures' mean"}
	}
	rows = toFront(rows, nearest)
	if len(rows) > 1 && averageHolds(claim, rows) {
		return ruling{verdict: Supported, rests: rows, note: onAverage}
	}
	verdict := miss(claim, rows[0])
	if slices.ContainsFunc(rows, func(r row) bool { return (miss(claim, r) == Understated) != (verdict == Understated) }) {
		return ruling{verdict: Unverifiable, rests: rows, cause: parser.FiguresDiffer, doubt: "no row gives it, but it lies among them and may sum them up"}
	}
	return ruling{verdict: verdict, rests: rows}
}

func oneCandidate(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r.other.Variant != rows[0].other.Variant })
}

// oneSweep reports whether the rows differ only in clients or scale.
func oneSweep(rows []row) bool {
	first := rows[0].base
	return !slices.ContainsFunc(rows, func(r row) bool {
		return r.base.Label != first.Label || r.base.Metric != first.Metric || r.base.Workload != first.Workload
	})
}

const onAverage = "it holds for their average"

func averageHolds(claim *parser.Claim, rows []row) bool {
	var growths []float64
	for _, r := range rows {
		growths = append(growths, r.growth())
	}
	for _, g := range []float64{mean(growths), math.Exp(mean(logs(growths)))} {
		for _, size := range sizes(claim.Amount, Interval{g, g}, rows[0].base.Kind == parser.Throughput && rows[0].up()) {
			if size.meets(lenient(claim.Amount)) {
				return true
			}
		}
	}
	return false
}
