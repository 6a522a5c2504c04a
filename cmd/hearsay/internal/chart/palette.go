package chart

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func rgb(hex uint32) color.Color {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// A style is how a series is drawn.
type style struct {
	colour uint32
	shape  draw.GlyphDrawer
}

func (s style) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: rgb(s.colour), Radius: 3.2, Shape: s.shape}
}

// A polygon is a filled shape, by its corners in radii. The library's other shapes are too thin to see.
type polygon []vg.Point

func (p *polygon) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	var corners []vg.Point
	for _, corner := range *p {
		corners = append(corners, at.Add(corner.Scale(s.Radius)))
	}
	c.FillPolygon(s.Color, corners)
}

var (
	diamond = &polygon{{X: -1.2}, {Y: 1.2}, {X: 1.2}, {Y: -1.2}}
	wedge   = &polygon{{X: -1.1, Y: 0.8}, {X: 1.1, Y: 0.8}, {Y: -1.2}}
)

const grey = 0x8b8f98

var (
	// ink is drawn with, and then replaced by the page's text colour.
	ink   = rgb(0x010203)
	faint = color.NRGBA{128, 128, 128, 60}
	// The colours can be told apart on white and on black; the shapes do so without colour.
	colours = [...]uint32{0x3b82c4, 0xe07b1a, 0x2a9d6f, 0xc2529b, 0x8a72d6, 0xb0971b, 0x22a5b5, 0xd5504a, 0x7f9a3a}
	shapes  = [...]draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond, wedge}
	others  = style{grey, draw.RingGlyph{}}
	// A verdict has one colour everywhere.
	verdicts = map[string]style{
		"supported": {colours[2], shapes[0]}, "overstated": {colours[1], shapes[1]}, "understated": {colours[0], shapes[2]},
		"contradicted": {colours[7], shapes[4]}, "unverifiable": {grey, shapes[3]},
	}
)

// A Palette remembers the style of each series on a page. The zero value is ready to use.
type Palette struct {
	given map[string]style
	next  int
}

// styles returns a style for each of a chart's series. A new one gets a colour that none of the others has.
func (p *Palette) styles(names []string) []style {
	if p.given == nil {
		p.given = map[string]style{}
	}
	out := make([]style, len(names))
	for i, name := range names {
		var ok bool
		if out[i], ok = verdicts[name]; !ok {
			out[i] = p.given[name]
		}
	}
	for i, name := range names {
		if name == "" && len(names) == 1 { // it has no legend, so it needs no colour of its own
			return []style{{colours[0], shapes[0]}}
		}
		for ; out[i].shape == nil; p.next++ {
			s := style{colours[p.next%len(colours)], shapes[p.next%len(shapes)]}
			if !slices.ContainsFunc(out, func(taken style) bool { return taken.colour == s.colour }) {
				out[i], p.given[name] = s, s
			}
		}
	}
	return out
}
