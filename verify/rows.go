package verify

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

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

// holdsOverMidpoint reports whether the claim is exactly the difference over the mean of the two sides, as calculators
// of "percentage difference" give it.
func (r row) holdsOverMidpoint() bool {
	a, g := r.claim.Amount, r.growth()
	return !a.Factor && a.Low == a.High && a.Bound == "" && a.Low.Step < 1 && math.Abs(200*(g-1)/(g+1)-a.Low.Value) <= a.Low.Step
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
func (c *checker) rows(claim *parser.Claim, results []int) (plain, stretched []row) {
	const mostVariants = 12
	seen := map[*setup]bool{}
	for _, id := range results {
		s := c.byID[c.result(id).Setup]
		if s == nil || seen[s] {
			continue
		}
		seen[s] = true
		subject, against := s.named(claim.Subject), s.named(claim.Against)
		found := false
		for _, p := range s.pairs() {
			r := row{pair: p, claim: claim, inverted: subject == p.base || against == p.other, either: claim.EitherWay || p.base.Role != parser.Baseline && subject == nil && against == nil}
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
