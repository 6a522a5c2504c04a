package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// settleCells reads the 1.113 and 1,113 of a table by what its other cells show of the writer's convention.
// The separator is a sheet's, or 0.
func (p *Page) settleCells(figures []*Figure, separator byte) {
	var point, comma bool // some figure shows it to be the decimal mark
	for _, f := range figures {
		digits, _, _ := strings.Cut(p.Doc.Text[f.Start:f.End], "±")
		point = point || f.Style == token.Unmarked && strings.Count(digits, ".") == 1 && f.Prefix == 0 || strings.Count(digits, ",") > 1
		comma = comma || f.Style == token.DecimalComma || f.Style == token.Unmarked && f.Step == 1 && strings.Count(digits, ".") > 1
	}
	switch {
	case comma && !point:
		reread(figures, token.EitherPoint, token.Unmarked)
		reread(figures, token.EitherComma, token.Unmarked)
	case !point && separator != ',':
		for _, alike := range byMeasure(figures) {
			if runsPastThousand(alike, token.EitherPoint) {
				reread(alike, token.EitherPoint, token.Guessed)
			} else if separator == ';' && !runsPastThousand(alike, token.EitherComma) {
				// Programs part cells with semicolons where the comma is the decimal mark.
				reread(alike, token.EitherComma, token.Guessed)
			}
		}
	}
}

// reread gives the figures of one style their continental reading.
func reread(figures []*Figure, from, to token.Style) {
	for _, f := range figures {
		switch {
		case f.Style != from:
			continue
		case from == token.EitherComma:
			f.Value, f.Step = token.Round(f.Value/1000, 1e-3), 1e-3
		default:
			f.Value, f.Step = token.Round(f.Value*1000, 1), 1
		}
		f.Style = to
	}
}

// byMeasure groups the figures that measure one thing: 985 tps says nothing of the 1.015 ms beside it.
func byMeasure(figures []*Figure) map[[2]gloss.Measure][]*Figure {
	groups := map[[2]gloss.Measure][]*Figure{}
	for _, f := range figures {
		key := [2]gloss.Measure{{Unit: f.Unit}}
		for _, l := range f.Labels {
			if l.Measure != (gloss.Measure{}) {
				key[1] = l.Measure
			}
		}
		groups[key] = append(groups[key], f)
	}
	return groups
}

// runsPastThousand reports whether the figures of a style, read as thousands, go on where the whole numbers end.
func runsPastThousand(figures []*Figure, style token.Style) bool {
	const nearest = 10 // times
	largest := 0.0
	for _, f := range figures {
		if f.Style == token.Unmarked && f.Step == 1 {
			largest = max(largest, f.Value)
		}
	}
	return largest < 1000 && slices.ContainsFunc(figures, func(f *Figure) bool {
		return f.Style == style && f.Value/f.Step <= nearest*largest
	})
}
