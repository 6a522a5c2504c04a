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

func (c Chart) setAxes(p *plot.Plot, rows rowList, width vg.Length) {
	const tickWidth, upright = 44, 7
	across := int(width/tickWidth) - 1
	place, value, ticks := &p.X, &p.Y, upright
	if c.Kind.HasRows() {
		place, value, ticks = value, place, min(across, upright)
		p.HideY()
		place.Min, place.Max = -float64(rows.height), 0
	} else {
		var xs []float64
		for _, v := range c.Points {
			xs = append(xs, v.X)
		}
		slices.Sort(xs)
		if c.Diagonal {
			place.Min, place.Max = min(place.Min, value.Min), max(place.Max, value.Max)
			value.Min, value.Max = place.Min, place.Max
			ends := plotter.XYs{{X: place.Min, Y: place.Min}, {X: place.Max, Y: place.Max}}
			p.Add(&plotter.Line{XYs: ends, LineStyle: draw.LineStyle{Color: ink, Width: 0.5, Dashes: []vg.Length{3, 3}}})
			xs = nil
		}
		scale(place, c.LogX, slices.Compact(xs), !slices.ContainsFunc(xs, hasFraction), across)
	}
	if !c.LogY { // from zero at least, so that a small change looks small
		value.Min, value.Max = min(value.Min, c.least), max(value.Max, c.most)
	}
	scale(value, c.LogY, nil, c.Kind.piles() && !slices.ContainsFunc(c.Points, func(v Point) bool { return hasFraction(v.Y) }), ticks)
}

func hasFraction(v float64) bool { return v != math.Trunc(v) }

// scale gives an axis some room and at most about so many ticks: at the values, where those are far enough apart,
// and else at round numbers.
func scale(a *plot.Axis, log bool, values []float64, whole bool, most int) {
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
	number := func(v float64) string { return tickLabel(v, max(-a.Min, a.Max)) }
	crowded := len(values) == 0
	for i := 1; i < len(values); i++ {
		const digits = 5 // that the room of one tick holds
		needs := float64(len(number(values[i]))+len(number(values[i-1]))+1) / 2 / digits / float64(most)
		crowded = crowded || a.Norm(values[i])-a.Norm(values[i-1]) < needs
	}
	if crowded {
		values = roundValues(a, log, whole, float64(min(most, 7)))
	}
	var ticks plot.ConstantTicks
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: v, Label: number(v)})
	}
	a.Tick.Marker = ticks
}

func roundValues(a *plot.Axis, log, whole bool, most float64) (values []float64) {
	if decades := math.Log10(a.Max / a.Min); log && decades > 1 {
		for e := math.Floor(math.Log10(a.Min)); math.Pow(10, e) <= a.Max; e += math.Ceil(decades / most) {
			for _, m := range []float64{1, 2, 5} {
				if v := m * math.Pow(10, e); v >= a.Min && v <= a.Max && (m == 1 || 3*decades <= most+1) {
					values = append(values, v)
				}
			}
		}
		return values
	}
	step := math.Pow(10, math.Floor(math.Log10((a.Max-a.Min)/most)))
	for _, m := range []float64{1, 2, 5, 10} {
		if (a.Max-a.Min)/(step*m) <= most {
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

// tickLabel counts in thousands only on an axis that reaches far, so that years stay as they are.
func tickLabel(v, reach float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size >= 1e12:
		return strconv.FormatFloat(v, 'g', 3, 64)
	case size >= 1e6:
		v, suffix = v/1e6, "M"
	case size >= 1e3 && reach >= 1e4:
		v, suffix = v/1e3, "k"
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 6, 64), 64) // it was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64) + suffix
}
