// Package chart draws the few kinds of chart that pages and notebooks need, as SVG that follows the page's text colour.
package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
)

// Kind is how points are drawn.
type Kind string

// The kinds. The last two give each label a row, and draw Y across.
const (
	Lines  Kind = "lines"  // every point a dot, with a line through the medians
	Dots   Kind = "dots"   // only the dots
	Stacks Kind = "stacks" // upright bars at each X, the series stacked
	Bars   Kind = "bars"   // the series stacked
	Ranges Kind = "ranges" // dots, with any interval
)

// Kinds lists them.
var Kinds = []Kind{Lines, Dots, Stacks, Bars, Ranges}

// HasRows reports whether points are placed by their Label and not by X.
func (k Kind) HasRows() bool { return k == Bars || k == Ranges }

func (k Kind) piles() bool { return k == Bars || k == Stacks }

// A Point is one value of a series. An X or Y that is not known is NaN.
type Point struct {
	Series, Label string
	X, Y          float64
	Low, High     float64 // equal if there is no interval
}

// A Chart is points and how to show them.
type Chart struct {
	Kind           Kind
	XTitle, YTitle string
	LogX, LogY     bool
	// Diagonal draws where Y equals X.
	Diagonal bool
	Points   []Point

	least, most float64 // that the axis of values must reach
}

// More than this cannot be told apart.
const (
	MostSeries = len(colours)
	MostRows   = 40
	mostPoints = 3000
)

// A Drawing is a chart at two widths, since text that is scaled down to a phone's cannot be read.
type Drawing struct {
	Wide, Narrow string // SVG; empty if no point can be drawn
	Note         string // what it leaves out or lumps together, in sentences
}

// Draw draws the chart. Charts that share a palette show a series in the same way.
func (c Chart) Draw(palette *Palette) Drawing { return c.Sheets(palette, MostRows)[0] }

// Sheets draws up to so many rows, in as many drawings as they need, all to one scale. There is at least one.
func (c Chart) Sheets(palette *Palette, mostRows int) (sheets []Drawing) {
	if c.Kind.HasRows() || c.Kind == Stacks {
		c.LogX, c.LogY = false, false
	}
	kept, rows, notes := c.drawable(mostRows)
	if len(kept) == 0 {
		return []Drawing{{Note: strings.Join(notes, " ")}}
	}
	c.Points = kept
	all, lumped := c.series(palette)
	if lumped > 0 {
		notes = append(notes, fmt.Sprintf("The last %d series share one colour.", lumped))
	}
	if len(rows) <= MostRows {
		return []Drawing{{c.svg(wide, all, rows), c.svg(narrow, all, rows), strings.Join(notes, " ")}}
	}
	c.least, c.most = c.reach()
	for labels := range slices.Chunk(rows, MostRows) {
		some := within(all, labels)
		sheets = append(sheets, Drawing{Wide: c.svg(wide, some, labels), Narrow: c.svg(narrow, some, labels)})
	}
	sheets[len(sheets)-1].Note = strings.Join(notes, " ")
	return sheets
}

// reach returns the ends of all that is drawn in a chart with rows.
func (c Chart) reach() (least, most float64) {
	below, above := map[string]float64{}, map[string]float64{}
	for _, p := range c.Points {
		if c.Kind.piles() {
			below[p.Label], above[p.Label] = below[p.Label]+min(p.Y, 0), above[p.Label]+max(p.Y, 0)
		}
		least, most = min(least, p.Y, p.Low, below[p.Label]), max(most, p.Y, p.High, above[p.Label])
	}
	return least, most
}

// within returns the series that have points in some rows, with only those.
func within(all []series, labels []string) (some []series) {
	for _, s := range all {
		s.points = slices.DeleteFunc(slices.Clone(s.points), func(p Point) bool { return !slices.Contains(labels, p.Label) })
		if len(s.points) > 0 {
			some = append(some, s)
		}
	}
	return some
}

// drawable returns the points that fit, their rows in order, and a sentence for each reason that others do not.
func (c Chart) drawable(mostRows int) (kept []Point, rows, notes []string) {
	var reasons []string
	dropped := map[string]int{}
	for _, p := range c.Points {
		if c.Kind.HasRows() {
			p.X = 0
		}
		newRow := c.Kind.HasRows() && !slices.Contains(rows, p.Label)
		why := c.unplaceable(p)
		switch {
		case why != "":
		case len(kept) == mostPoints:
			why = fmt.Sprintf("past the first %d", mostPoints)
		case newRow && len(rows) == mostRows:
			why = fmt.Sprintf("past its first %d rows", mostRows)
		default:
			if kept = append(kept, p); newRow {
				rows = append(rows, p.Label)
			}
			continue
		}
		if dropped[why]++; dropped[why] == 1 {
			reasons = append(reasons, why)
		}
	}
	for _, why := range reasons {
		notes = append(notes, fmt.Sprintf("The chart leaves out %d of %s: those %s.", dropped[why], phrase.Count(len(c.Points), "value"), why))
	}
	return kept, rows, notes
}

// unplaceable says why a point has no place on the axes, or returns "".
func (c Chart) unplaceable(p Point) string {
	const largest = 1e100
	switch size := max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Low), math.Abs(p.High)); {
	case math.IsNaN(size):
		return "with an unknown"
	case size >= largest:
		return "that are infinite or vast"
	case c.LogX && p.X < 1/largest, c.LogY && p.Y < 1/largest:
		return "at or below zero, which a logarithmic axis lacks"
	}
	return ""
}

// A series is the points that are drawn alike.
type series struct {
	name string
	style
	points []Point
	mixed  bool // it holds several, so no line may join its points
}

// series parts the points, in their order. Those past the last colour are one series, which has that many in it.
func (c Chart) series(palette *Palette) (all []series, lumped int) {
	index := map[string]int{}
	var names []string
	for _, p := range c.Points {
		if _, ok := index[p.Series]; !ok {
			index[p.Series], names = len(names), append(names, p.Series)
		}
	}
	own := len(names)
	if own > MostSeries {
		own, lumped = MostSeries-1, len(names)-MostSeries+1
	}
	for i, s := range palette.styles(names[:own]) {
		all = append(all, series{name: cmp.Or(names[i], unnamed), style: s})
	}
	if lumped > 0 {
		all = append(all, series{name: fmt.Sprintf("%d others", lumped), style: others, mixed: true})
	}
	for _, p := range c.Points {
		s := &all[min(index[p.Series], own)]
		s.points = append(s.points, p)
	}
	return all, lumped
}
