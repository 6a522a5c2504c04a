package verify

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// wrongDiff finds a cell of a diff column that its row does not give. The column's other rows all have to show how it was
// worked out, and the cell must be no other pair's change either.
func wrongDiff(c *checker, report reporter) {
	type tally struct{ right, all int }
	columns := map[int]tally{}
	wrong := map[int]pair{}
	for i, change := range c.mail.Changes {
		pairs := c.pairsAround(change.Results)
		if len(pairs) == 0 {
			continue
		}
		t := columns[change.Column]
		t.all++
		// The baseline's own row says 0%, 100% or 1.0x.
		own := change.Value == 0 || change.Value == 100 || change.Value == 1
		if slices.ContainsFunc(pairs, func(p pair) bool {
			return p.gives(change) || own && slices.Contains(p.base.ids, change.Results[0]) && len(change.Results) == 1
		}) {
			t.right++
		} else if p := pairs[len(pairs)-1]; len(p.base.ids)+len(p.other.ids) == 2 && len(pairs) <= 2 && p.standsBeside(change) && !c.followsFromNeighbour(change) {
			wrong[i] = p
		}
		columns[change.Column] = t
	}
	for i, change := range c.mail.Changes {
		t := columns[change.Column]
		if p, isWrong := wrong[i]; isWrong && t.right >= 2 && t.right == t.all-1 && c.isSure(p) {
			sign := ""
			if change.Percent {
				sign = "%"
			}
			report(change.Source, "the printed change is %s%s, but %s%s", plain(change.Value), sign, row{pair: p}.arithmetic(), where(row{pair: p}, row{}, " "))
		}
	}
}

// gives reports whether a pair yields a printed change, by any way that people work one out.
func (p pair) gives(change parser.PrintedChange) bool {
	v := math.Abs(change.Value)
	printed := Interval{v - change.Step, v + change.Step}
	// Authors work from unrounded figures, or from means that they do not print.
	if change.Percent {
		printed = Interval{min(printed.Low, v-point), max(printed.High, v+point)}
	}
	for _, r := range p.ratios() {
		for _, i := range []Interval{r, r.inverse()} {
			rise, fall := Interval{(i.Low - 1) * 100, (i.High - 1) * 100}, Interval{(1 - i.High) * 100, (1 - i.Low) * 100}
			ways := []Interval{rise, fall, {i.Low * 100, i.High * 100}}
			ways = append(ways, Interval{200 * (i.Low - 1) / (i.Low + 1), 200 * (i.High - 1) / (i.High + 1)})
			if !change.Percent {
				gap := math.Abs(p.other.center(p.aggregate()) - p.base.center(p.aggregate()))
				ways = append(ways, Interval{i.Low - 0.01, i.High + 0.01}, Interval{rise.Low / 100, rise.High / 100}, Interval{gap - p.base.Step, gap + p.base.Step})
			}
			if slices.ContainsFunc(ways, printed.meets) {
				return true
			}
		}
	}
	return false
}

// pairsAround returns every pair that holds one of the results.
func (c *checker) pairsAround(ids []int) []pair {
	const most = 12
	var out []pair
	for _, id := range ids[:min(len(ids), most)] {
		s := c.byID[c.result(id).Setup]
		if s == nil {
			continue
		}
		samples := s.samples[:min(len(s.samples), most)]
		mine := slices.IndexFunc(samples, func(s *sample) bool { return s.Variant == c.result(id).Variant })
		for i, other := range samples {
			if mine >= 0 && i != mine {
				p := pair{samples[min(i, mine)], samples[max(i, mine)]}
				if other.Role == parser.Baseline {
					p = pair{other, samples[mine]}
				}
				out = append(out, p)
			}
		}
	}
	return out
}

// standsBeside reports whether a change is printed on the line of both sides, or after the figure of one.
func (p pair) standsBeside(change parser.PrintedChange) bool {
	return len(change.Results) == 1 || slices.Contains(change.Results, p.base.ID) && slices.Contains(change.Results, p.other.ID)
}

// followsFromNeighbour reports whether a change is that from any figure near it, though the two were not taken for a pair.
func (c *checker) followsFromNeighbour(change parser.PrintedChange) bool {
	const reach = 12
	alone := func(id int) *sample { return &sample{Result: c.result(id), values: []float64{c.result(id).Value}} }
	id := change.Results[len(change.Results)-1]
	for other := max(1, id-reach); other < id && len(change.Results) == 1; other++ {
		if c.result(other).Setup != c.result(id).Setup && (pair{alone(other), alone(id)}).gives(change) {
			return true
		}
	}
	return false
}
