package result

import (
	"math"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A census counts what is alike among a mail's candidates.
type census struct {
	shapes    map[*layout.Row][2]uint64 // of its words, and of its skeleton
	alike     map[uint64]int            // lines by shape
	units     map[*vocab.Unit]int
	values    map[float64]int
	byValue   []*Result
	positions map[*Result]int // in the text's order
}

func (s *sifter) count() {
	c := census{map[*layout.Row][2]uint64{}, map[uint64]int{}, map[*vocab.Unit]int{}, map[float64]int{}, slices.Clone(s.all), map[*Result]int{}}
	for _, row := range s.page.Rows {
		shapes := [2]uint64{row.Words.Shape(false), ^row.Words.Shape(true)}
		c.shapes[row] = shapes
		c.alike[shapes[0]]++
		c.alike[shapes[1]]++
	}
	for i, r := range s.all {
		c.units[r.Unit]++
		c.values[r.Value]++
		c.positions[r] = i
	}
	sort.SliceStable(c.byValue, func(i, j int) bool { return c.byValue[i].Value < c.byValue[j].Value })
	s.census = c
}

// nearby returns the candidates up to n before and after one, and itself.
func (r *Result) nearby(n int) []*Result {
	at := r.census.positions[r]
	return r.all[max(0, at-n):min(len(r.all), at+n+1)]
}

// rounded returns the candidates that this one gives again, perhaps rounded.
func (r *Result) rounded() []*Result {
	const most = 20
	step, all := r.Step, r.census.byValue
	for step >= 1 && step*100 <= r.Value && math.Mod(r.Value, step*10) == 0 {
		step *= 10 // "about 9000"
	}
	from := sort.Search(len(all), func(i int) bool { return all[i].Value >= r.Value-step/2 })
	to := sort.Search(len(all), func(i int) bool { return all[i].Value >= r.Value+step })
	return all[from:min(to, from+most)]
}

// A tally is the mean of some first looks.
type tally struct {
	sum, top float64
	n        int
}

func (t *tally) add(chance float64) { t.sum, t.top, t.n = t.sum+chance, max(t.top, chance), t.n+1 }

// others returns the mean without one's own chance, or -1 if there are no others.
func (t *tally) others(own float64) float64 {
	if t == nil || t.n < 2 {
		return -1
	}
	return (t.sum - own) / float64(t.n-1)
}

// A group is a way for candidates to belong together.
type group int

const (
	inMail group = iota
	onLine
	inBlock
	inColumn
	inShape
	inSkeleton
	inUnit
	afterWord
	groups
)

var groupNames = [groups]string{"mail", "line", "block", "column", "like lines", "like skeletons", "unit", "same word before"}

// neighbours are the first looks of each group that a candidate is in.
type neighbours [groups]*tally

// best returns the highest chance among the closest neighbours.
func (n neighbours) best() (top float64) {
	for _, t := range n[inColumn:inUnit] {
		if t != nil {
			top = max(top, t.top)
		}
	}
	return top
}

func (s *sifter) meetNeighbours() {
	type key struct {
		group
		place uint64
		nth   int
		word  string
	}
	tallies := map[key]*tally{}
	for _, r := range s.all {
		shapes, unit := s.census.shapes[r.Line], ""
		if r.Measure.Unit != nil {
			unit = r.Measure.Unit.Name
		}
		for g, k := range [groups]key{
			inMail: {}, onLine: {nth: r.Line.Index}, inBlock: {nth: r.Block.Start}, inColumn: {nth: r.Start}, inShape: {place: shapes[0], nth: r.Nth},
			inSkeleton: {place: shapes[1], nth: r.Nth}, inUnit: {word: unit}, afterWord: {word: r.wordBefore() + " " + unit},
		} {
			k.group = group(g)
			if above := s.of[r.Above]; k.group == inColumn && above != nil {
				tallies[k] = above.among[inColumn]
			}
			if tallies[k] == nil {
				tallies[k] = &tally{}
			}
			r.among[g] = tallies[k]
			r.among[g].add(r.glance)
		}
	}
}

func (r *Result) wordBefore() string {
	for _, t := range slices.Backward(r.Before(4)) {
		if t.Kind == token.Word {
			return t.Text
		}
	}
	return ""
}

// glanceAt returns the first look of a figure, or -1 if it is no candidate.
func (r *Result) glanceAt(f *layout.Figure) float64 {
	if other := r.of[f]; other != nil {
		return other.glance
	}
	return -1
}

// beside returns the figure that is so many places along the line, or nil.
func (r *Result) beside(away int) *layout.Figure {
	if at := r.Nth + away; at >= 0 && at < len(r.Line.Figures) {
		return r.Line.Figures[at]
	}
	return nil
}

// isAlike reports whether two candidates could be figures of one thing: in one unit, and of about one size.
func (r *Result) isAlike(other *Result) bool {
	const apart = 8
	return other != r && r.Measure.Unit == other.Measure.Unit && r.Value < apart*other.Value && other.Value < apart*r.Value
}

// derivation says how a figure follows from some before it, if it does.
func (r *Result) derivation() string {
	gives := func(v float64) bool { return r.Value/r.Step >= 20 && math.Abs(math.Abs(v)-r.Value) <= r.Step }
	var column []*layout.Figure
	for f := r.Above; f != nil && len(column) < widest; f = f.Above {
		column = append(column, f)
	}
	for _, before := range [][]*layout.Figure{r.Line.Figures[max(0, r.Nth-widest/2):r.Nth], column} {
		sum := 0.0
		for i, a := range before {
			for _, b := range before[:min(i, widest/2)] {
				if ratio := a.Value / b.Value; gives(ratio) || gives(1/ratio) || gives(100*ratio-100) || gives(100/ratio-100) {
					return "ratio"
				} else if gives(a.Value - b.Value) {
					return "difference"
				}
			}
			if sum += a.Value; i > 0 && gives(sum) {
				return "sum"
			} else if i > 1 && gives(sum/float64(i+1)) {
				return "mean"
			}
		}
	}
	return ""
}
