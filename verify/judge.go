package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// sameWithin is how large a change may be and still be called none.
const sameWithin = 0.05

// mixedRepeats is the spread beyond which figures under one label may be different tests.
const mixedRepeats = 0.3

// A row is a comparison as one claim sees it.
type row struct {
	pair
	claim    *parser.Claim
	inverted bool // the claim's subject is the baseline
	either   bool // nothing says which side the claim's subject is
}

// up reports whether the claim says that the ratio is above 1.
func (r row) up() bool {
	if r.either || r.claim.Direction == parser.Different || r.claim.Direction == parser.Same {
		return r.ratio() >= 1
	}
	up := r.claim.Direction == parser.Higher
	if r.claim.Direction != parser.Higher && r.claim.Direction != parser.Lower {
		better := r.claim.Direction == parser.Better || r.claim.Direction == parser.NoWorse
		up = better == (r.base.Kind != parser.Time)
	}
	return up != r.inverted
}

// growth is the change in the claimed direction, as a factor: above 1 if the figures go that way.
func (r row) growth() float64 {
	if r.up() {
		return r.ratio()
	}
	return 1 / r.ratio()
}

// isGain reports whether the claim is of a rise in throughput, which has only one reading.
func (r row) isGain() bool {
	return r.base.Kind == parser.Throughput && !r.base.KindAssumed && !r.either && r.claim.Direction != parser.Different && r.up() != r.inverted
}

// readings returns every size that the change can honestly be given.
func (r row) readings() []Interval {
	var out []Interval
	for _, g := range r.ratios() {
		if !r.up() {
			g = g.inverse()
		}
		out = append(out, sizes(r.claim.Amount, g, r.isGain())...)
	}
	return out
}

func (r row) meets(sizes Interval) bool {
	return slices.ContainsFunc(r.readings(), func(i Interval) bool { return i.meets(sizes) })
}

// unchanged reports whether the change is too small to contradict a claim that there is none.
func (r row) unchanged() bool {
	limit := max(sameWithin, r.noise())
	return slices.ContainsFunc(r.ratios(), func(i Interval) bool {
		band := Interval{1 - limit, 1 + limit}
		gain := r.base.Kind == parser.Throughput && i.Low > 1
		return i.meets(band) || !gain && i.inverse().meets(band)
	})
}

// holds reports whether the row bears the claim out. With grace, a gap of under a point is let pass.
func (r row) holds(grace bool) bool {
	switch c := r.claim; {
	case c.Amount != nil && grace:
		return r.meets(lenient(c.Amount))
	case c.Amount != nil:
		return r.meets(accepted(c.Amount)) && (r.growth() >= 1 || c.Amount.Bound == parser.Under)
	case c.Direction == parser.Same:
		return r.unchanged()
	case c.Direction == parser.NoWorse || c.Direction == parser.NoBetter:
		return r.unchanged() || !r.either && r.growth() > 1
	}
	return r.growth() > 1
}

// opposes reports whether the figures clearly go the other way.
func (r row) opposes() bool {
	return !slices.ContainsFunc(r.ratios(), func(i Interval) bool {
		if !r.up() {
			i = i.inverse()
		}
		return i.High > 1-point/100.0
	})
}

func isNoChange(c *parser.Claim) bool {
	return c.Amount == nil && (c.Direction == parser.Same || c.Direction == parser.NoWorse || c.Direction == parser.NoBetter)
}

// rows returns the comparisons that a claim speaks of, and others that it could mean at a stretch.
func (c *checker) rows(claim *parser.Claim) (plain, stretched []row) {
	const mostVariants = 12
	seen := map[*setup]bool{}
	for _, id := range claim.Results {
		s := c.byID[c.result(id).Setup]
		if s == nil || seen[s] {
			continue
		}
		seen[s] = true
		named := func(name string) *sample {
			if i := slices.IndexFunc(s.samples, func(s *sample) bool { return s.Variant == name }); i >= 0 {
				return s.samples[i]
			}
			return nil
		}
		subject, against := named(claim.Subject), named(claim.Against)
		found := false
		for _, p := range s.pairs() {
			r := row{pair: p, claim: claim, inverted: subject == p.base || against == p.other, either: !p.ordered() && subject == nil && against == nil}
			involves := func(v *sample) bool { return v == nil || v == p.base || v == p.other }
			if involves(subject) && involves(against) {
				plain, found = append(plain, r), true
			}
		}
		if !found && subject != nil && against != nil {
			plain = append(plain, row{pair: pair{against, subject}, claim: claim})
		}
		for i, a := range s.samples[:min(len(s.samples), mostVariants)] {
			for _, b := range s.samples[i+1 : min(len(s.samples), mostVariants)] {
				if len(s.samples) > 2 && against == nil && a.Role != parser.Baseline && b.Role != parser.Baseline {
					stretched = append(stretched, row{pair: pair{a, b}, claim: claim, either: true})
				}
			}
		}
	}
	return plain, stretched
}

// A ruling is a verdict with the rows behind it.
type ruling struct {
	verdict Verdict
	rests   []row  // the first is the one it rests on
	others  []row  // to report beside it
	doubt   string // for Unverifiable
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
		c.report.Judgements = append(c.report.Judgements, c.explain(claim, r))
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

func ruleOnDirection(rows []row) ruling {
	with, against := split(rows, func(r row) bool { return r.holds(false) })
	if !slices.ContainsFunc(rows, func(r row) bool { return !r.either || r.base.RoleAssumed }) && !oneCandidate(rows) {
		return ruling{verdict: Unverifiable, rests: rows, doubt: "the mail does not say which side is the reference"}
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
		return ruling{verdict: Supported, rests: toFront(rows, nearest)}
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
	rows = toFront(rows, nearest)
	if len(rows) > 1 && averageHolds(claim, rows) {
		return ruling{verdict: Supported, rests: rows}
	}
	verdict := miss(claim, rows[0])
	if slices.ContainsFunc(rows, func(r row) bool { return (miss(claim, r) == Understated) != (verdict == Understated) }) {
		return ruling{verdict: Unverifiable, rests: rows, doubt: "no row gives it, but it lies among them and may sum them up"}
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
		return r.base.Case != first.Case || r.base.Metric != first.Metric || r.base.Workload != first.Workload
	})
}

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
