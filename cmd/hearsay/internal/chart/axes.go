package chart

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (c Chart) setAxes(p *plot.Plot, rows []string, points []Point) {
	place, value := &p.X, &p.Y
	if c.Kind.HasRows() {
		place, value = value, place
		var ticks plot.ConstantTicks
		for i, row := range rows {
			ticks = append(ticks, plot.Tick{Value: -float64(i), Label: short(row, 30) + " "})
		}
		place.Tick.Marker, place.Tick.Length, place.Min, place.Max = ticks, 0, 0.5-float64(len(rows)), 0.5
	} else {
		place.Label.Text = short(c.XTitle, 70)
		var xs []float64
		for _, v := range points {
			xs = append(xs, v.X)
		}
		slices.Sort(xs)
		if c.Diagonal {
			place.Min, place.Max = min(place.Min, value.Min), max(place.Max, value.Max)
			value.Min, value.Max = place.Min, place.Max
			p.Add(&plotter.Line{XYs: plotter.XYs{{X: place.Min, Y: place.Min}, {X: place.Max, Y: place.Max}}, LineStyle: draw.LineStyle{Color: ink, Width: 0.5, Dashes: []vg.Length{3, 3}}})
			xs = nil
		}
		scale(place, c.LogX, slices.Compact(xs), !slices.ContainsFunc(xs, func(x float64) bool { return x != math.Trunc(x) }))
	}
	if value.Label.Text = short(c.YTitle, 40); c.Kind.HasRows() {
		value.Label.Text = short(c.YTitle, 60)
	}
	if !c.LogY { // from zero, so that a small change looks small
		value.Min, value.Max = min(value.Min, 0), max(value.Max, 0)
	}
	scale(value, c.LogY, nil, (c.Kind == Bars || c.Kind == Stacks) && !slices.ContainsFunc(points, func(v Point) bool { return v.Y != math.Trunc(v.Y) }))
}

// scale gives an axis some room and its ticks: at the values, where those are few and far enough apart, and else at round numbers.
func scale(a *plot.Axis, log bool, values []float64, whole bool) {
	if log {
		a.Scale, a.Min, a.Max = plot.LogScale{}, a.Min/1.15, a.Max*1.15
	} else if room := (a.Max - a.Min) * 0.03; room == 0 {
		room = max(1, math.Abs(a.Max)*1e-6)
		a.Min, a.Max = a.Min-room, a.Max+room
	} else {
		if a.Max += room; a.Min != 0 {
			a.Min -= room
		}
	}
	crowded := len(values) == 0
	for i := 1; i < len(values); i++ {
		crowded = crowded || a.Norm(values[i])-a.Norm(values[i-1]) < 0.065
	}
	if crowded {
		values = roundValues(a, log, whole)
	}
	var ticks plot.ConstantTicks
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: v, Label: number(v)})
	}
	a.Tick.Marker = ticks
}

func roundValues(a *plot.Axis, log, whole bool) (values []float64) {
	if decades := math.Log10(a.Max / a.Min); log && decades > 1 {
		for e := math.Floor(math.Log10(a.Min)); math.Pow(10, e) <= a.Max; e += math.Ceil(decades / 8) {
			for _, m := range []float64{1, 2, 5} {
				if v := m * math.Pow(10, e); v >= a.Min && v <= a.Max && (m == 1 || decades < 3) {
					values = append(values, v)
				}
			}
		}
		return values
	}
	step := math.Pow(10, math.Floor(math.Log10((a.Max-a.Min)/7)))
	for _, m := range []float64{1, 2, 5, 10} {
		if (a.Max-a.Min)/(step*m) <= 7 {
			step *= m
			break
		}
	}
	if whole {
		step = max(1, step)
	}
	for i := range 9 {
		if v := (math.Ceil(a.Min/step) + float64(i)) * step; v <= a.Max {
			values = append(values, v+0) // and not -0
		}
	}
	return values
}

func number(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size >= 1e12:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e4 || size >= 3000 && math.Mod(v, 1000) == 0: // a year stays as it is
		v, suffix = v/1e3, "k"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64) // it was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64) + suffix
}
