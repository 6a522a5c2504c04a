package chart

import (
	"fmt"
	"html"
	"image/color"
	"regexp"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const width vg.Length = 440

func rgb(hex uint32) color.Color {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var (
	// ink is drawn with, and then replaced by the page's text colour.
	ink   = rgb(0x010203)
	faint = color.NRGBA{128, 128, 128, 60}
	// The colours can be told apart on white and on black; the shapes do so without colour.
	colours = []uint32{0x3b82c4, 0xe07b1a, 0x2a9d6f, 0xc2529b, 0x8a72d6, 0xb0971b, 0x22a5b5, 0xd5504a, 0x7f9a3a, 0x8b8f98}
	shapes  = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{}}
	// A verdict has one colour everywhere.
	verdicts = map[string]uint32{"supported": 0x2a9d6f, "overstated": 0xe07b1a, "understated": 0x3b82c4, "contradicted": 0xd5504a, "unverifiable": 0x8b8f98}
)

func styleOf(series string, i int) draw.GlyphStyle {
	colour, ok := verdicts[series]
	if !ok {
		colour = colours[i%len(colours)]
	}
	return draw.GlyphStyle{Color: rgb(colour), Radius: 2.8, Shape: shapes[i%len(shapes)]}
}

var lettering = text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: 10}, Handler: plot.DefaultTextHandler}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Color, a.Tick.Color, a.Tick.Length, a.Padding, a.Label.Padding = faint, faint, 4, 2, 4
		a.Label.TextStyle.Color, a.Label.TextStyle.Font, a.Tick.Label.Color, a.Tick.Label.Font = ink, lettering.Font, ink, lettering.Font
	}
	line := draw.LineStyle{Color: faint, Width: 0.5}
	p.Add(&plotter.Grid{Vertical: line, Horizontal: line})
	return p
}

// short makes text from a mail fit to draw: one line of limited width, with nothing in it that XML forbids.
func short(label string, widest int) string {
	return runewidth.Truncate(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, label), widest, "…")
}

// legend lays the series' names out from the top left, calls put with the place of each, and returns the height.
func legend(series []string, put func(i int, name string, x, down vg.Length)) (height vg.Length) {
	if len(series) == 1 && series[0] == "" {
		return 6
	}
	const line = 14
	x := width
	for i, name := range series {
		if name = short(name, 44); name == "" {
			name = "(not stated)"
		}
		room := lettering.Width(name) + 26
		if x+room > width {
			x, height = 0, height+line
		}
		put(i, name, x+8, height-line/2)
		x += room
	}
	return height + 8
}

var opening = regexp.MustCompile(`(?s)^.*?<svg[^>]*viewBox="([^"]*)"[^>]*>`)

func (c Chart) render(p *plot.Plot, height vg.Length, series []string) string {
	top := legend(series, func(int, string, vg.Length, vg.Length) {})
	canvas := vgsvg.New(width, height+top)
	area := draw.New(canvas)
	legend(series, func(i int, name string, x, down vg.Length) {
		glyph := styleOf(series[i], i)
		if c.Kind == Bars || c.Kind == Stacks {
			glyph.Shape, glyph.Radius = draw.BoxGlyph{}, 4
		}
		area.DrawGlyph(glyph, vg.Point{X: x, Y: area.Max.Y - down})
		style := lettering
		style.YAlign = -0.35
		area.FillText(style, vg.Point{X: x + 8, Y: area.Max.Y - down - 2}, name)
	})
	p.Draw(draw.Crop(area, 2, -8, 2, -top))
	var out strings.Builder
	_, _ = canvas.WriteTo(&out) // it writes to memory
	head := opening.FindStringSubmatch(out.String())
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%s" class="chart" role="img" aria-label="%s">`, head[1], html.EscapeString(short(strings.TrimSuffix(c.YTitle+" by "+c.XTitle, " by "), 200))) +
		strings.NewReplacer("#010203", "currentColor", "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif").Replace(out.String()[len(head[0]):])
}
