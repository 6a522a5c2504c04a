package chart

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A size is one of the two that a chart is drawn at. The style sheet shows the one that fits.
type size struct {
	class         string
	width, height vg.Length // the height is of a plot that has no rows
}

var wide, narrow = size{"wide", 540, 250}, size{"narrow", 310, 210}

func newPlot(rows bool) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Color, a.Tick.Color, a.Tick.Length, a.Padding = faint, faint, 4, 2
		a.Tick.Label.Color, a.Tick.Label.Font = ink, lettering.Font
	}
	grid := &plotter.Grid{Vertical: draw.LineStyle{Color: faint, Width: 0.5}}
	if !rows {
		grid.Horizontal = grid.Vertical
	}
	p.Add(grid)
	return p
}

// A key is one series' entry in the legend.
type key struct {
	glyph   draw.GlyphStyle
	name    []string
	x, down vg.Length
}

// legend lays the series' names out from the top left, and returns the height that they take.
func (c Chart) legend(all []series, width vg.Length) (keys []key, height vg.Length) {
	if len(all) == 1 && all[0].name == unnamed {
		return nil, 0
	}
	const indent, gap = 16, 8
	x, down := width, vg.Length(0)
	for i, s := range all {
		name := nameOf(s.name, i)
		needs := indent + room(name)
		if x+needs > width {
			x, down = 0, height
		}
		k := key{s.glyph(), wrap(name, width-indent), x + indent, down}
		if c.Kind.piles() {
			k.glyph.Shape, k.glyph.Radius = draw.BoxGlyph{}, 5
		}
		keys, x, height = append(keys, k), x+needs+gap, down+heightOf(k.name)
	}
	return keys, height + 4
}

// svg draws, from the top: the legend, the title of an upright axis, the plot, and the title of the level axis.
func (c Chart) svg(s size, all []series, labels []string) string {
	const margin, ticksHeight = 14, 24
	p := newPlot(c.Kind.HasRows())
	rows := c.layRows(labels, all, s.width-2*margin)
	if c.Kind.piles() {
		c.addBars(p, all, rows)
	} else {
		c.addDots(p, all, rows)
	}
	above, below := wrap(nameOf(c.YTitle, 0), s.width), wrap(nameOf(c.XTitle, 0), s.width)
	if c.Kind.HasRows() {
		p.Add(rows)
		above, below, s.height = nil, above, rows.height+ticksHeight
	}
	c.setAxes(p, rows, s.width)
	keys, keysHeight := c.legend(all, s.width)
	top, bottom := keysHeight+heightOf(above)+4, heightOf(below)+2
	canvas := vgsvg.New(s.width, top+s.height+bottom)
	area := draw.New(canvas)
	for _, k := range keys {
		area.DrawGlyph(k.glyph, vg.Point{X: k.x - 9, Y: area.Max.Y - k.down - lineHeight/2 - 1})
		write(area, vg.Point{X: k.x, Y: area.Max.Y - k.down}, k.name)
	}
	write(area, vg.Point{Y: area.Max.Y - keysHeight}, above)
	for i, line := range below {
		write(area, vg.Point{X: (s.width - room(line)) / 2, Y: bottom - heightOf(below[:i])}, below[i:i+1])
	}
	p.Draw(draw.Crop(area, margin/2, -margin/2, bottom, -top))
	return c.inline(canvas, s.class)
}

var opening = regexp.MustCompile(`(?s)^.*?<svg[^>]*viewBox="([^"]*)"[^>]*>`)

// inline returns a canvas as SVG that takes its size and its text colour from the page.
func (c Chart) inline(canvas *vgsvg.Canvas, class string) string {
	var out strings.Builder
	_, _ = canvas.WriteTo(&out) // it writes to memory
	head := opening.FindStringSubmatch(out.String())
	title := html.EscapeString(nameOf(strings.TrimSuffix(c.YTitle+" by "+c.XTitle, " by "), 0))
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%s" class="chart %s" role="img" aria-label="%s">`, head[1], class, title) +
		strings.NewReplacer(":#010203", ":currentColor", "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif").Replace(out.String()[len(head[0]):])
}
