package pair

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
)

// Threshold is the mean chance from which two groups of results are one setup.
const Threshold = 0.55

// A cluster is results that have been joined, with the sums of their couples to each other cluster.
type cluster struct {
	results []*Result
	ties    map[*cluster]*tally
}

// gather joins results, the likeliest couple first, for as long as the couples between two groups agree on average.
func gather(results []*Result, couples []*couple, chance func(*couple) float64, threshold float64) [][]*Result {
	of := map[*Result]*cluster{}
	for _, r := range results {
		of[r] = &cluster{[]*Result{r}, map[*cluster]*tally{}}
	}
	for _, c := range couples {
		t := &tally{chance(c), 1}
		of[c.a].ties[of[c.b]], of[c.b].ties[of[c.a]] = t, t
	}
	likely := slices.DeleteFunc(slices.Clone(couples), func(c *couple) bool { return chance(c) < threshold })
	slices.SortStableFunc(likely, func(x, y *couple) int { return cmp.Compare(chance(y), chance(x)) })
	for _, c := range likely {
		big, small := of[c.a], of[c.b]
		if len(big.results) < len(small.results) {
			big, small = small, big
		}
		if t := big.ties[small]; big != small && t.sum >= threshold*float64(t.n) {
			big.absorb(small)
			for _, r := range small.results {
				of[r] = big
			}
		}
	}
	var groups [][]*Result
	for _, r := range results {
		if c := of[r]; c.results != nil {
			slices.SortFunc(c.results, func(a, b *Result) int { return a.index - b.index })
			groups, c.results = append(groups, c.results), nil
		}
	}
	return groups
}

func (c *cluster) absorb(other *cluster) {
	c.results = append(c.results, other.results...)
	delete(c.ties, other)
	for third, t := range other.ties {
		delete(third.ties, other)
		if known := c.ties[third]; known != nil {
			known.sum, known.n = known.sum+t.sum, known.n+t.n
		} else if third != c {
			c.ties[third], third.ties[c] = t, t
		}
	}
}

// formSetups gathers the results that may be compared, and parts each such setup into its sides.
func formSetups(results []*Result, couples []*couple) (setups []*Setup) {
	for i, group := range gather(results, couples, func(c *couple) float64 { return c.together }, Threshold) {
		setups = append(setups, &Setup{ID: i + 1, Results: group})
		for _, r := range group {
			r.Setup = setups[i]
		}
	}
	within := make([][]*couple, len(setups))
	for _, c := range couples {
		if s := c.a.Setup; s == c.b.Setup {
			within[s.ID-1] = append(within[s.ID-1], c)
		}
	}
	for i, s := range setups {
		for _, side := range gather(s.Results, within[i], func(c *couple) float64 { return c.relation[repeats] }, 0.5) {
			v := &Variant{Results: side}
			for _, r := range side {
				r.Variant = v
			}
			s.Variants = append(s.Variants, v)
		}
		s.giveRoles(within[i])
	}
	return setups
}

// giveRoles makes the side that the couples agree on the baseline, and the others candidates. Where they agree on none,
// there are no roles.
func (s *Setup) giveRoles(couples []*couple) {
	const sure, likely = 0.75, 0.3
	base, opposed := map[*Variant]float64{}, map[*Variant]*tally{}
	for _, v := range s.Variants {
		opposed[v] = &tally{}
	}
	for _, c := range couples {
		a, b := c.a.Variant, c.b.Variant
		if a == b {
			continue
		}
		base[a], base[b] = base[a]+c.relation[firstIsBaseline], base[b]+c.relation[secondIsBaseline]
		for _, t := range []*tally{opposed[a], opposed[b]} {
			t.sum, t.n = t.sum+c.together*(1-c.relation[repeats]), t.n+1
		}
		if s.strongest == nil || c.together > s.strongest.together {
			s.strongest = c
		}
	}
	for _, v := range s.Variants {
		n := float64(max(1, opposed[v].n))
		v.Confidence, base[v] = opposed[v].sum/n, base[v]/n
	}
	best := slices.MaxFunc(s.Variants, func(a, b *Variant) int { return cmp.Compare(base[a], base[b]) })
	if base[best] < likely {
		return
	}
	for _, v := range s.Variants {
		if v.Role, v.Assumed = gloss.Candidate, base[best] < sure; v == best {
			v.Role = gloss.Baseline
		}
	}
}
