package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hearsay/hearsay/internal/text/median"
)

// A row has its label above it, at the chart's whole width, so that the label need not be cut.
// Along the axis of rows one unit is one point, downwards from 0.
type row struct {
	label       []string
	top, middle float64
	lanes       []int // the series that have a point in it
}

// rowList is a chart's rows, by label.
type rowList struct {
	labels []string
	rows   map[string]*row
	height vg.Length
}

const laneHeight = 7

func (c Chart) layRows(labels []string, all []series, width vg.Length) rowList {
	l := rowList{labels: labels, rows: map[string]*row{}}
	for i, label := range labels {
		r := &row{label: wrap(nameOf(label, i), width), top: -float64(l.height)}
		if label == "" && len(labels) > 1 {
			r.label = []string{unnamed}
		}
		for j, s := range all {
			if c.Kind == Ranges && slices.ContainsFunc(s.points, func(p Point) bool { return p.Label == label }) {
				r.lanes = append(r.lanes, j)
			}
		}
		band := vg.Length(laneHeight * (1 + max(1, len(r.lanes))))
		r.middle = r.top - float64(heightOf(r.label)+band/2)
		l.rows[label], l.height = r, l.height+heightOf(r.label)+band+5
	}
	return l
}

// Plot draws the labels, and a rule above each.
func (l rowList) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	for _, label := range l.labels {
		r := l.rows[label]
		c.StrokeLine2(draw.LineStyle{Color: faint, Width: 0.5}, c.Min.X, y(r.top), c.Max.X, y(r.top))
		write(c, vg.Point{X: c.Min.X, Y: y(r.top)}, r.label)
	}
}

// place returns where a point of the nth series stands along the axis of X or of rows.
func (l rowList) place(p Point, n int) float64 {
	r := l.rows[p.Label]
	switch {
	case r == nil:
		return p.X
	case r.lanes == nil:
		return r.middle
	}
	return r.middle + laneHeight*(float64(len(r.lanes)-1)/2-float64(slices.Index(r.lanes, n)))
}

func (c Chart) at(place, value float64) plotter.XY {
	if c.Kind.HasRows() {
		return plotter.XY{X: value, Y: place}
	}
	return plotter.XY{X: place, Y: value}
}

// addBars starts each bar on what is piled at its place, on its own side of zero.
func (c Chart) addBars(p *plot.Plot, all []series, rows rowList) {
	type pile struct {
		place float64
		below bool
	}
	half := 0.38
	if c.Kind.HasRows() {
		half = laneHeight - 1
	}
	piled := map[pile]float64{}
	for n, s := range all {
		for _, v := range s.points {
			x := rows.place(v, n)
			on := pile{x, v.Y < 0}
			from, to := piled[on], piled[on]+v.Y
			piled[on] = to
			corners := plotter.XYs{c.at(x-half, from), c.at(x+half, from), c.at(x+half, to), c.at(x-half, to)}
			p.Add(&plotter.Polygon{XYs: []plotter.XYs{corners}, Color: rgb(s.colour)})
		}
	}
}

func (c Chart) addDots(p *plot.Plot, all []series, rows rowList) {
	for n, s := range all {
		stroke := draw.LineStyle{Color: rgb(s.colour), Width: 1.5}
		var dots plotter.XYs
		for _, v := range s.points {
			x := rows.place(v, n)
			if dots = append(dots, c.at(x, v.Y)); c.Kind == Ranges && v.Low < v.High {
				p.Add(&plotter.Line{XYs: plotter.XYs{c.at(x, v.Low), c.at(x, v.High)}, LineStyle: stroke})
			}
		}
		if c.Kind == Lines && !s.mixed {
			p.Add(&plotter.Line{XYs: medians(s.points), LineStyle: stroke})
		}
		p.Add(&plotter.Scatter{XYs: dots, GlyphStyle: s.glyph()})
	}
}

func medians(points []Point) (line plotter.XYs) {
	at := map[float64][]float64{}
	for _, p := range points {
		at[p.X] = append(at[p.X], p.Y)
	}
	for x, ys := range at {
		line = append(line, plotter.XY{X: x, Y: median.Of(ys)})
	}
	slices.SortFunc(line, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
	return line
}
