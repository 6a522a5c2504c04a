package chart

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	letterSize vg.Length = 12
	lineHeight vg.Length = 15
	unnamed              = "(not stated)"
)

var lettering = text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: letterSize}, Handler: plot.DefaultTextHandler}

// room returns the width to leave for a text. The reader's font may be a fifth wider than the one that is measured.
func room(s string) (width vg.Length) {
	for _, r := range s {
		if runewidth.RuneWidth(r) > 1 {
			width += letterSize / 2
		}
	}
	return width + lettering.Width(s)*1.2
}

// printable puts text from a mail on one line, with nothing in it that XML forbids.
func printable(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// nameOf returns the nth label of a list as it is drawn. One that must be cut is numbered, so that no two end up alike.
func nameOf(label string, n int) string {
	const longest = 240
	runes := []rune(printable(label))
	if len(runes) <= longest {
		return string(runes)
	}
	return fmt.Sprintf("%s … %s (%d)", string(runes[:longest/2]), string(runes[len(runes)-longest/2:]), n+1)
}

// wrap breaks a text into lines that fit a width, between words where it can.
func wrap(s string, width vg.Length) (lines []string) {
	for s != "" {
		end := len(s)
		var used vg.Length
		for i, r := range s {
			if used += room(string(r)); used > width && i > 0 {
				if end = strings.LastIndexByte(s[:i+1], ' '); end <= 0 {
					end = i
				}
				break
			}
		}
		lines, s = append(lines, s[:end]), strings.TrimLeft(s[end:], " ")
	}
	return lines
}

// write draws lines downwards from their top left corner.
func write(c draw.Canvas, corner vg.Point, lines []string) {
	for i, line := range lines {
		c.FillText(lettering, vg.Point{X: corner.X, Y: corner.Y - lineHeight*vg.Length(i+1)}, line)
	}
}

func heightOf(lines []string) vg.Length { return lineHeight * vg.Length(len(lines)) }
