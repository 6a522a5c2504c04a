// Package chart draws the few kinds of chart that pages and notebooks need, as SVG that follows the page's text colour.
package chart

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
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

// A Point is one value of a series.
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
}

// More than this cannot be told apart.
const (
	mostSeries = 10
	mostRows   = 40
	mostPoints = 3000
)

// ErrEmpty says that no point can be drawn.
var ErrEmpty = errors.New("nothing to draw")

// HasRows reports whether points are placed by their Label and not by X.
func (k Kind) HasRows() bool { return k == Bars || k == Ranges }

// drawable returns the series and the rows in the order of the points, the points that fit, and whether that is all of them.
func (c Chart) drawable() (series, rows []string, points []Point, whole bool) {
	fits := func(list *[]string, name string, most int) bool {
		if !slices.Contains(*list, name) && len(*list) < most {
			*list = append(*list, name)
		}
		return slices.Contains(*list, name)
	}
	usable := func(v float64, log bool) bool { return math.Abs(v) < 1e100 && (!log || v > 1e-100) }
	for _, p := range c.Points {
		if len(points) < mostPoints && usable(p.X, c.LogX) && usable(p.Y, c.LogY) && usable(p.Low, false) && usable(p.High, false) &&
			fits(&series, p.Series, mostSeries) && (!c.Kind.HasRows() || fits(&rows, p.Label, mostRows)) {
			points = append(points, p)
		}
	}
	return series, rows, points, len(points) == len(c.Points)
}

// SVG draws the chart. Whole is false if some points were left out, for being too many or off a logarithmic axis.
func (c Chart) SVG() (svg string, whole bool, err error) {
	if c.Kind.HasRows() || c.Kind == Stacks {
		c.LogX, c.LogY = false, false
	}
	series, rows, points, whole := c.drawable()
	if len(points) == 0 {
		return "", false, ErrEmpty
	}
	p := newPlot()
	height := vg.Length(230)
	switch c.Kind {
	case Ranges:
		height = 45 + 24*vg.Length(len(rows))
	case Bars:
		height = 45 + 18*vg.Length(len(rows))
	}
	piled := map[float64]float64{}
	for i, name := range series {
		own := slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.Series != name })
		for j := range own {
			if c.Kind.HasRows() {
				own[j].X = -float64(slices.Index(rows, own[j].Label))
			}
		}
		if err := c.addSeries(p, own, styleOf(name, i), (float64(len(series)-1)/2-float64(i))*0.5/float64(len(series)), piled); err != nil {
			return "", false, err
		}
	}
	c.setAxes(p, rows, points)
	return c.render(p, height, series), whole, nil
}

// addSeries draws one series. In a row it stands a little aside, and a bar starts on what is piled at its place.
func (c Chart) addSeries(p *plot.Plot, points []Point, style draw.GlyphStyle, aside float64, piled map[float64]float64) error {
	var dots plotter.XYs
	at := func(x, y float64) plotter.XY {
		if c.Kind.HasRows() {
			return plotter.XY{X: y, Y: x}
		}
		return plotter.XY{X: x, Y: y}
	}
	for _, v := range points {
		switch c.Kind {
		case Bars, Stacks:
			const half = 0.38
			from, to := piled[v.X], piled[v.X]+v.Y
			piled[v.X] = to
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{{at(v.X-half, from), at(v.X+half, from), at(v.X+half, to), at(v.X-half, to)}}, Color: style.Color})
		case Ranges:
			if dots = append(dots, at(v.X+aside, v.Y)); v.Low < v.High {
				p.Add(&plotter.Line{XYs: plotter.XYs{at(v.X+aside, v.Low), at(v.X+aside, v.High)}, LineStyle: draw.LineStyle{Color: style.Color, Width: 1.5}})
			}
		default:
			dots = append(dots, at(v.X, v.Y))
		}
	}
	if c.Kind == Lines {
		p.Add(&plotter.Line{XYs: medians(points), LineStyle: draw.LineStyle{Color: style.Color, Width: 1.5}})
	}
	if len(dots) == 0 {
		return nil
	}
	scatter, err := plotter.NewScatter(dots)
	if err == nil {
		scatter.GlyphStyle = style
		p.Add(scatter)
	}
	return err
}

func medians(points []Point) (line plotter.XYs) {
	at := map[float64][]float64{}
	for _, p := range points {
		at[p.X] = append(at[p.X], p.Y)
	}
	for x, ys := range at {
		slices.Sort(ys)
		line = append(line, plotter.XY{X: x, Y: (ys[(len(ys)-1)/2] + ys[len(ys)/2]) / 2})
	}
	slices.SortFunc(line, func(a, b plotter.XY) int { return int(math.Copysign(1, a.X-b.X)) })
	return line
}
