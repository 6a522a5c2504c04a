package notebook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
)

// A chartSpec is the words after "sql" on a fence: the kind of chart, and the columns that it draws.
type chartSpec struct {
	kind                chart.Kind
	x, y, by, low, high string
	log                 string
	diagonal            bool
}

func parseChart(words []string) (*chartSpec, error) {
	if len(words) == 0 {
		return nil, nil
	}
	s := &chartSpec{}
	fields := map[string]*string{"chart": (*string)(&s.kind), "x": &s.x, "y": &s.y, "by": &s.by, "low": &s.low, "high": &s.high, "log": &s.log}
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); {
		case word == "diagonal":
			s.diagonal = true
		case fields[key] == nil:
			return nil, fmt.Errorf("a chart has no option %q; they are chart, x, y, by, low, high, log and diagonal", key)
		default:
			*fields[key] = value
		}
	}
	if !slices.Contains(chart.Kinds, s.kind) || s.x == "" || s.y == "" {
		return nil, fmt.Errorf("a chart needs x=COLUMN, y=COLUMN, and chart= one of %v", chart.Kinds)
	}
	return s, nil
}

func (c *Cell) draw() error {
	s, a := c.chart, c.Answer
	for _, name := range []string{s.x, s.y, s.by, s.low, s.high} {
		switch placed := name != s.by && (name != s.x || !s.kind.HasRows()); {
		case name == "":
		case a.Index(name) < 0:
			return fmt.Errorf("the query has no column %s for the chart", name)
		case placed && !a.CanPlace(name):
			return fmt.Errorf("the chart needs numbers or dates in the column %s", name)
		}
	}
	title := strings.NewReplacer("_pct", " (%)", "_", " ").Replace
	drawing := chart.Chart{Kind: s.kind, XTitle: title(s.x), YTitle: title(s.y), LogX: strings.Contains(s.log, "x"), LogY: strings.Contains(s.log, "y"), Diagonal: s.diagonal}
	for row := range a.Rows {
		p := chart.Point{Series: a.Text(row, s.by), Label: a.Text(row, s.x)}
		x, hasX := a.Number(row, s.x)
		y, hasY := a.Number(row, s.y)
		low, hasLow := a.Number(row, s.low)
		if high, hasHigh := a.Number(row, s.high); hasLow && hasHigh {
			p.Low, p.High = low, high
		}
		if p.X, p.Y = x, y; hasY && (hasX || s.kind.HasRows()) {
			drawing.Points = append(drawing.Points, p)
		}
	}
	svg, whole, err := drawing.SVG()
	if errors.Is(err, chart.ErrEmpty) {
		return nil
	}
	if c.SVG = svg; !whole || a.More {
		c.Note = "The chart leaves out some rows."
	}
	return err
}
