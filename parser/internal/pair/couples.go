package pair

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// A couple is two results that may belong to one setup. The earlier is a.
type couple struct {
	*chart
	a, b *Result

	glance   float64 // that they share a setup, by the first look
	together float64 // and by the second
	relation [model.MostClasses]float64

	rivals   [2]*rivalry // of a and of b
	parallel [3]*tally
	closure  float64
}

// How two results of one setup are related. The trainer numbers them alike.
const (
	repeats = iota
	firstIsBaseline
	secondIsBaseline
	peers
)

// propose returns the couples that are worth a look: near neighbours, and results at like places on some axis.
func propose(c *chart) []*couple {
	const near, alike = 10, 8
	var couples []*couple
	earlier := map[[2]string][]*Result{}
	for i, b := range c.results {
		partners, nth := [][]*Result{c.results[max(0, i-near):i]}, strconv.Itoa(b.nth)
		for _, key := range [][2]string{
			{"place", nth + " " + strconv.Itoa(b.strip.row)}, {"row", nth + " " + b.keys[opening]}, {"cell", b.keys[column] + "|" + b.keys[opening]},
			{"column", nth + " " + strconv.Itoa(b.strip.stretch.index)}, {"words", b.keys[before] + "|" + b.keys[heading]},
			{"load", b.load()},
		} {
			partners = append(partners, earlier[key][max(0, len(earlier[key])-alike):])
			earlier[key] = append(earlier[key], b)
		}
		seen := map[*Result]bool{}
		for _, some := range partners {
			for _, a := range some {
				if !seen[a] && a.mayJoin(b) {
					couples = append(couples, &couple{chart: c, a: a, b: b})
				}
				seen[a] = true
			}
		}
	}
	return couples
}

// mayJoin reports whether two results could be compared at all: they are one writer's, and measure one kind of thing.
func (r *Result) mayJoin(other *Result) bool {
	x, y := r.Block, other.Block
	switch {
	case x.Voice != y.Voice || r.Measure.Kind != other.Measure.Kind:
		return false
	case x.Apart || y.Apart:
		return x == y && r.Row == other.Row
	case x.Run != nil && y.Run != nil && x.Run.Tool == y.Run.Tool:
		if r.role != other.role && (differ(x.Run.Clients, y.Run.Clients) || differ(x.Run.Scale, y.Run.Scale)) {
			return false // the tool itself says that more was changed than the side
		}
		return x != y && (r.Field == other.Field || r.Headline && other.Headline && x.Run.OfDatabase())
	}
	return true
}

// load is equal for the results that nothing known of their runs sets apart.
func (r *Result) load() string {
	return fmt.Sprint(r.Config.Clients, r.Config.Scale, r.Field)
}

func differ(a, b int) bool { return a != b && a > 0 && b > 0 }

// isExact reports whether the two are a row of hearsay's own report.
func (c *couple) isExact() bool { return c.a.Block.Apart }

// A tally sums up some first looks.
type tally struct {
	sum float64
	n   int
}

// A rivalry is the first looks of all of one result's couples.
type rivalry struct {
	tally
	best, second float64
	likely       map[*Result]float64
}

func (r *rivalry) add(partner *Result, chance float64) {
	r.sum, r.n = r.sum+chance, r.n+1
	r.best, r.second = max(r.best, chance), max(r.second, min(r.best, chance))
	if chance > 0.2 {
		r.likely[partner] = chance
	}
}

// bestBut returns the best first look other than one of some chance.
func (r *rivalry) bestBut(chance float64) float64 {
	if chance == r.best {
		return r.second
	}
	return r.best
}

// weigh looks at each couple twice: alone, and then knowing its rivals, and the couples that run along the same axis.
func weigh(couples []*couple, w *model.Weights) {
	const hopeless, unlikely = 0.02, 0.1
	rivals, parallels := map[*Result]*rivalry{}, map[[5]int]*tally{}
	for _, c := range couples {
		if c.glance = 1; !c.isExact() {
			c.glance = firstLook.Chance(w, c)
		}
		ends := [2]*Result{c.a, c.b}
		for i, r := range ends {
			if rivals[r] == nil {
				rivals[r] = &rivalry{likely: map[*Result]float64{}}
			}
			c.rivals[i] = rivals[r]
			rivals[r].add(ends[1-i], c.glance)
		}
		for i, key := range c.axes() {
			if parallels[key] == nil {
				parallels[key] = &tally{}
			}
			c.parallel[i] = parallels[key]
			c.parallel[i].sum, c.parallel[i].n = c.parallel[i].sum+c.glance, c.parallel[i].n+1
		}
	}
	for _, c := range couples {
		for third, chance := range c.rivals[0].likely {
			c.closure = max(c.closure, min(chance, c.rivals[1].likely[third]))
		}
		switch c.together = c.glance; {
		case c.isExact():
			c.relation[firstIsBaseline] = 1
		case max(c.glance, c.closure/10) > hopeless:
			if c.together = secondLook.Chance(w, c); c.together > unlikely {
				c.relation = relation.Chances(w, c)
				c.obeyNames()
			}
		}
	}
}

// obeyNames gives the whole chance that either side is the baseline to the one that the names make so: the only one whose
// name is just a word for a baseline, or the earlier of two releases.
func (c *couple) obeyNames() {
	a, b := c.a.tagAgainst(c.b), c.b.tagAgainst(c.a)
	if a == nil || b == nil {
		return
	}
	x, y := gloss.Version(a.Name), gloss.Version(b.Name)
	releases := a.role() == b.role() && len(x) > 1 && len(y) > 1
	either := c.relation[firstIsBaseline] + c.relation[secondIsBaseline]
	switch first, second := a.role() == gloss.Baseline, b.role() == gloss.Baseline; {
	case first && !second && len(a.Name) == 1:
		c.relation[firstIsBaseline], c.relation[secondIsBaseline] = either, 0
	case second && !first && len(b.Name) == 1, releases && slices.Compare(x, y) > 0:
		c.relation[firstIsBaseline], c.relation[secondIsBaseline] = 0, either
	}
}

// axes returns what a couple shares with those that run parallel to it: in other rows, in other columns, and in other stretches.
func (c *couple) axes() [3][5]int {
	a, b := c.a.strip, c.b.strip
	from, to := a.stretch.index, b.stretch.index
	return [3][5]int{
		{-1 - (b.row-a.row+1000)*4, from, to, c.a.nth, c.b.nth},
		{-2 - (c.b.nth-c.a.nth+1000)*4, from, to, a.row, b.row},
		{-3 - (to-from)*4, a.row, b.row, c.a.nth, c.b.nth},
	}
}
