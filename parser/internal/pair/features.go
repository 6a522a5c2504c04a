package pair

import (
	"math"
	"slices"
	"strconv"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	firstLook  = &model.Model[*couple]{Name: "couple", Features: features, Places: places}
	secondLook = &model.Model[*couple]{Name: "setup", Features: slices.Concat(features, neighbourly), Places: places}
	relation   = &model.Model[*couple]{Name: "relation", Features: features, Places: places}
)

// places returns none for figures that are no speeds: labels say nothing of those, and they pair as speeds would.
func places(c *couple) []model.Place {
	if !c.a.Measure.Kind.IsSpeed() {
		return nil
	}
	return []model.Place{c.a.Place(), c.b.Place()}
}

var features = slices.Concat(
	[]model.Feature[*couple]{
		model.Many("distance", distance),
		model.Many("values", values),
		model.Many("measure", measure),
		model.Many("configuration", configuration),
		model.Many("printed change", printedChange),
		model.Many("roles", roles),
		model.Many("axes", axes),
		model.Many("labels", labels),
		model.Words("between", between),
		model.Lists("subject", func(c *couple) vocab.Lists { return c.page.Doc.Subject.Lists() }),
		model.Words("sentence", sentence),
	},
	bearingFeatures(),
	model.Of("first's ", func(c *couple) *Result { return c.a }, own),
	model.Of("second's ", func(c *couple) *Result { return c.b }, own),
)

// own are the features of each of the two results.
var own = []model.Feature[*Result]{
	model.Class("layout", func(r *Result) layout.Layout { return r.Block.Layout }),
	model.Class("tool", toolOf),
	model.Flag("prose", func(r *Result) bool { return r.InProse }),
	model.Flag("headline", func(r *Result) bool { return r.Headline }),
	model.Class("aggregate", func(r *Result) gloss.Aggregate { return r.Aggregate }),
	model.Number("confidence", func(r *Result) float64 { return r.Confidence }),
	model.Number("place in strip", func(r *Result) int { return r.nth }),
	model.Number("places left in strip", func(r *Result) int { return len(r.strip.results) - 1 - r.nth }),
	model.Number("row", func(r *Result) int { return r.strip.row }),
	model.Number("rows left", func(r *Result) int { return len(r.strip.stretch.strips) - 1 - r.strip.row }),
	model.Words("word before", func(r *Result) token.List { return r.Before(2) }),
	model.Many("stretch", stretchOf),
}

// neighbourly are the features of the second look.
var neighbourly = []model.Feature[*couple]{
	model.Number("first look", func(c *couple) float64 { return c.glance }),
	model.Number("through a third", func(c *couple) float64 { return c.closure }),
	model.Many("rivals", func(c *couple, s *model.Signs) {
		a, b := c.rivals[0], c.rivals[1]
		s.Set("of the first, best", a.bestBut(c.glance))
		s.Set("of the second, best", b.bestBut(c.glance))
		s.Set("lead over the best", c.glance-max(a.bestBut(c.glance), b.bestBut(c.glance)))
		s.Set("lead over the weaker best", c.glance-min(a.bestBut(c.glance), b.bestBut(c.glance)))
		s.Set("of the first, in all", a.sum-c.glance)
		s.Set("of the second, in all", b.sum-c.glance)
	}),
	model.Many("parallels", func(c *couple, s *model.Signs) {
		for i, name := range []string{"in other rows", "in other columns", "in other stretches"} {
			if t := c.parallel[i]; t.n > 1 {
				s.Set(name, 1+(t.sum-c.glance)/float64(t.n-1))
			}
		}
	}),
}

func toolOf(r *Result) string {
	if r.Block.Run == nil {
		return ""
	}
	return r.Block.Run.Tool
}

// stretchOf tells on which axis the result's own stretch names the sides.
func stretchOf(r *Result, s *model.Signs) {
	const sample = 8
	strips := r.strip.stretch.strips
	var across, down []gloss.Role
	var largest, smallest [2]float64
	note := func(axis int, other *Result) {
		ratio := math.Abs(math.Log2(other.Value / r.Value))
		if largest[axis] = max(largest[axis], ratio); other != r && (smallest[axis] == 0 || ratio < smallest[axis]) {
			smallest[axis] = ratio + 1e-3
		}
	}
	for _, other := range r.strip.results[max(0, r.nth-sample):min(len(r.strip.results), r.nth+sample)] {
		across = append(across, other.role)
		note(0, other)
	}
	for _, row := range strips[max(0, r.strip.row-sample):min(len(strips), r.strip.row+sample)] {
		other := row.results[min(r.nth, len(row.results)-1)]
		down = append(down, other.role)
		note(1, other)
	}
	differs := func(role gloss.Role) bool { return role != r.role }
	s.Flag("has another role across", slices.ContainsFunc(across, differs))
	s.Flag("has another role down", slices.ContainsFunc(down, differs))
	s.Set("spread across", largest[0])
	s.Set("spread down", largest[1])
	s.Set("nearest across", smallest[0])
	s.Set("nearest down", smallest[1])
}

func distance(c *couple, s *model.Signs) {
	a, b := c.a.strip, c.b.strip
	s.Set("in results", float64(c.b.index-c.a.index))
	s.Set("in lines", float64(c.b.Line.Index-c.a.Line.Index))
	s.Set("in stretches", float64(b.stretch.index-a.stretch.index))
	s.Set("in rows", float64(b.row-a.row))
	s.Set("in places", float64(c.b.nth-c.a.nth))
	s.Set("on the screen", float64(min(abs(c.b.From-c.a.From), abs(c.b.To-c.a.To))))
	s.Set("in figures on the line", float64(abs(c.b.Nth-c.a.Nth)))
	s.Set("in size of strip", float64(abs(len(a.results)-len(b.results))))
	s.Set("in size of stretch", float64(abs(len(a.stretch.strips)-len(b.stretch.strips))))
	s.Set("results in all", float64(len(c.results)))
	s.Set("stretches in all", float64(len(c.stretches)))
	s.Set("stretches before", float64(a.stretch.index))
	s.Set("stretches after", float64(len(c.stretches)-1-b.stretch.index))
	s.Flag("one strip", a == b)
	s.Flag("one block", c.a.Block == c.b.Block)
	s.Flag("one section", c.a.Block.Section == c.b.Block.Section)
	s.Flag("like places", a.row == b.row && c.a.nth == c.b.nth)
	s.Flag("like strips", a.shape == b.shape)
	s.Flag("first at an even place", c.a.index%2 == 0)
	s.Flag("first in an even row", a.row%2 == 0)
	s.Flag("first in an even stretch", a.stretch.index%2 == 0)
	s.Flag("half the results apart", 2*(c.b.index-c.a.index) == len(c.results))
	s.Flag("first recurs between", c.a.twins[1] >= 0 && c.a.twins[1] < c.b.index)
	s.Flag("second recurs between", c.b.twins[0] > c.a.index)
	s.Flag("first recurs", c.a.twins != [2]int{-1, -1})
}

func abs(n int) int { return max(n, -n) }

func values(c *couple, s *model.Signs) {
	ratio := math.Log2(c.b.Value / c.a.Value)
	if x, y := c.a.Measure.Unit, c.b.Measure.Unit; x != nil && y != nil && x.Common > 0 && y.Common > 0 {
		ratio += math.Log2(y.Common / x.Common)
	}
	if s.Set("apart by", math.Abs(ratio)); c.a.Measure.Kind == gloss.Time {
		ratio = -ratio
	}
	s.Set("second is better by", ratio)
	s.Flag("are equal", c.a.Value == c.b.Value)
	s.Flag("have the same decimals", c.a.Step == c.b.Step)
}

func measure(c *couple, s *model.Signs) {
	a, b := c.a.Measure, c.b.Measure
	s.Flag("is a time", a.Kind == gloss.Time)
	s.Flag("has another unit", a.Unit != b.Unit)
	s.Flag("has a unit on one side", (a.Unit == nil) != (b.Unit == nil))
	s.Flag("counts something else", a.Unit != nil && b.Unit != nil && a.Kind == gloss.Throughput && a.Unit.Counts() != b.Unit.Counts())
	s.Flag("has another metric", a.Metric != b.Metric)
	s.Flag("has another tool", toolOf(c.a) != toolOf(c.b))
	s.Flag("has another aggregate", c.a.Aggregate != c.b.Aggregate)
}

func configuration(c *couple, s *model.Signs) {
	a, b := c.a.Config, c.b.Config
	s.Flag("differs in clients", differ(a.Clients, b.Clients))
	s.Flag("agrees in clients", a.Clients == b.Clients && a.Clients > 0)
	s.Flag("agrees in scale", a.Scale == b.Scale && a.Scale > 0)
	s.Flag("differs in threads", a.Threads != b.Threads)
	s.Flag("differs in scale", differ(a.Scale, b.Scale))
	s.Flag("differs in workload", a.Workload != b.Workload && a.Workload != "" && b.Workload != "")
	s.Flag("differs in mode", a.Mode != b.Mode)
	s.Flag("differs in job", c.a.Block.Run != nil && c.b.Block.Run != nil && c.a.Block.Run.Job != c.b.Block.Run.Job)
}

func printedChange(c *couple, s *model.Signs) {
	if echo := c.a.Echo(c.b.Result); echo.Digits > 0 {
		s.Set("digits", echo.Digits)
		s.Set("lines away", float64(1+echo.Lines))
		s.Flag("is from the first", echo.Rising)
	}
	s.Flag("beside the first", len(c.a.Beside) > 0)
	s.Flag("beside the second", len(c.b.Beside) > 0)
}

func roles(c *couple, s *model.Signs) {
	s.Set(string(c.a.role)+"/"+string(c.b.role), 1)
	s.Flag("differ", c.a.role != c.b.role)
	s.Flag("are both named in the mail", c.roles[gloss.Baseline] > 0 && c.roles[gloss.Candidate] > 0)
	s.Set("turns apart", float64(c.b.turn-c.a.turn))
	s.Set("turns in all", float64(c.roles[gloss.Baseline]+c.roles[gloss.Candidate]))
}

// axes tells which labels of their layouts the two results differ in, and which they share.
func axes(c *couple, s *model.Signs) {
	var differing, shared strength
	count, ownCount := 0, 0
	for i, ends := range [2][2]*Result{{c.a, c.b}, {c.b, c.a}} {
		for _, t := range ends[0].tags {
			switch {
			case t.key() == "":
			case ends[1].has(t):
				shared = max(shared, t.strength())
			default:
				differing, count = max(differing, t.strength()), count+1
				if t.own() {
					ownCount++
				}
				t.describe(s, slices.ContainsFunc(ends[1].tags, func(o *tag) bool { return o.axis == t.axis }))
				s.Set([2]string{"first's label is ", "second's label is "}[i]+string(t.role()), 1)
			}
			s.Flag("a repeat", t.Repeat)
		}
	}
	s.Set("that differ", float64(count))
	s.Set("of their own that differ", float64(ownCount))
	s.Set("strongest that differs", float64(differing))
	s.Set("strongest that is shared", float64(shared))
	s.Set("strongest differs by", float64(differing)-float64(shared))
}

func (t *tag) describe(s *model.Signs, oneAxis bool) {
	s.Set("differ in "+string(t.from.Place), float64(1+t.strength()))
	s.Set("differ as side "+strconv.Itoa(int(t.from.Side)), 1)
	s.Set("differ among names", float64(t.axis.names))
	s.Flag("differ on one axis", oneAxis)
	s.Flag("differ on two axes", !oneAxis)
	s.Flag("differ in a case", t.axis.swept)
	s.Flag("differ in a setting", t.axis.varied)
	s.Flag("differ in a statement", t.Form == gloss.Statement)
	s.Flag("differ in a metric", t.Metric != "")
}

// labels compares the names of the two sides, as they would be.
func labels(c *couple, s *model.Signs) {
	a, b := c.a.tagAgainst(c.b), c.b.tagAgainst(c.a)
	if a == nil || b == nil {
		s.Flag("name only one", a != b)
		return
	}
	s.Flag("first is off", layout.IsOff(a.Name))
	s.Flag("second is off", layout.IsOff(b.Name))
	s.Flag("first is part of second", len(only(a.Name, b.Name)) == 0)
	s.Flag("second is part of first", len(only(b.Name, a.Name)) == 0)
	if x, y := gloss.Version(a.Name), gloss.Version(b.Name); x != nil && y != nil {
		s.Set("second is the later version", float64(slices.Compare(y, x)))
	}
}

func between(c *couple) token.List {
	if c.a.strip != c.b.strip {
		return nil
	}
	return tail(c.a.Around.Clip(c.a.Past, c.b.At), longestLabel)
}

func sentence(c *couple) token.List {
	if !c.b.InProse {
		return nil
	}
	return c.b.Around.Clip(c.b.At-30, c.b.Past+12)
}

// bearingFeatures say, for each bearing, whether the two results differ there, and in which words.
func bearingFeatures() (all []model.Feature[*couple]) {
	for b, name := range bearingNames {
		all = append(all,
			model.Many(name, func(c *couple, s *model.Signs) { c.compare(bearing(b), s) }),
			model.Words(name+" of the first only", func(c *couple) token.List { return c.only(bearing(b))[0] }),
			model.Words(name+" of the second only", func(c *couple) token.List { return c.only(bearing(b))[1] }))
	}
	return all
}

// only returns the words at a bearing that just the first result has, and just the second. Many couples have the same.
func (c *couple) only(b bearing) [2]token.List {
	key := [2]string{c.a.keys[b], c.b.keys[b]}
	if key[0] == key[1] {
		return [2]token.List{}
	}
	words, known := c.differences[key]
	if !known {
		words = [2]token.List{tail(only(c.a.words[b], c.b.words[b]), longestLabel), tail(only(c.b.words[b], c.a.words[b]), longestLabel)}
		c.differences[key] = words
	}
	return words
}

func (c *couple) compare(b bearing, s *model.Signs) {
	x, y := c.a.words[b], c.b.words[b]
	s.Set("first's length", float64(len(x)))
	s.Set("second's length", float64(len(y)))
	s.Set("role "+string(c.a.roles[b])+"/"+string(c.b.roles[b]), 1)
	if c.a.keys[b] == c.b.keys[b] {
		s.Flag("is the same", c.a.keys[b] != "")
		return
	}
	const sided = vocab.Role | vocab.State | vocab.Function
	own := c.only(b)
	differing := len(own[0]) + len(own[1])
	s.Set("differs in", float64(1+differing))
	s.Set("differs, but for sides, in", float64(1+differing-own[0].Count(sided)-own[1].Count(sided)))
	s.Set("differs in words", float64(own[0].Words()+own[1].Words()))
	s.Set("differs by a share of", float64(differing)/float64(len(x)+len(y)))
}
