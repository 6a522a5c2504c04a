package notebook

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
)

// A fence is what the words after "sql" ask for.
type fence struct {
	// The kind of chart, if any, and the columns that it draws.
	kind                chart.Kind
	x, y, by, low, high string
	log                 string
	diagonal            bool

	rows     int    // how many its table shows
	drawn    int    // and its chart
	optional bool   // it is left out, with its prose, if it has no rows
	finds    string // the parameter whose value names nothing, if the query has no rows
	choices  string // the parameter whose values it lists
}

func parseFence(words []string) (fence, error) {
	var f fence
	var shown string
	fields := map[string]*string{
		"chart": (*string)(&f.kind), "x": &f.x, "y": &f.y, "by": &f.by, "low": &f.low, "high": &f.high, "log": &f.log,
		"rows": &shown, "choices": &f.choices, "finds": &f.finds,
	}
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); {
		case word == "diagonal":
			f.diagonal = true
		case word == "optional":
			f.optional = true
		case fields[key] == nil:
			return f, fmt.Errorf("a query has no option %q; they are chart, x, y, by, low, high, log, diagonal, rows, choices, finds and optional", key)
		default:
			*fields[key] = value
		}
	}
	if charted := f != (fence{choices: f.choices, finds: f.finds, optional: f.optional}); charted && (!slices.Contains(chart.Kinds, f.kind) || f.x == "" || f.y == "") {
		return f, fmt.Errorf("a chart needs x=COLUMN, y=COLUMN, and chart= one of %v", chart.Kinds)
	}
	if f.rows, f.drawn = 100, chart.MostRows; shown == "" {
		return f, nil
	}
	var err error
	if f.rows, err = strconv.Atoi(shown); err != nil || f.rows < 1 {
		return f, fmt.Errorf("rows= takes a number from 1, not %q", shown)
	}
	f.drawn = max(f.drawn, f.rows)
	return f, nil
}

// chart returns the chart that a fence asks for.
func (f fence) chart(a *rows.Answer) (chart.Chart, error) {
	title := strings.NewReplacer("_pct", " (%)", "_", " ").Replace
	c := chart.Chart{
		Kind: f.kind, XTitle: title(f.x), YTitle: title(f.y),
		LogX: strings.Contains(f.log, "x"), LogY: strings.Contains(f.log, "y"), Diagonal: f.diagonal,
	}
	for _, name := range []string{f.x, f.y, f.by, f.low, f.high} {
		switch placed := name != f.by && (name != f.x || !f.kind.HasRows()); {
		case name == "":
		case a.Index(name) < 0:
			return c, fmt.Errorf("the query has no column %s for the chart", name)
		case placed && !a.CanPlace(name):
			return c, fmt.Errorf("the chart needs numbers or dates in the column %s", name)
		}
	}
	for row := range a.Rows {
		p := chart.Point{Series: a.Text(row, f.by), Label: a.Text(row, f.x), X: a.Number(row, f.x), Y: a.Number(row, f.y)}
		if low, high := a.Number(row, f.low), a.Number(row, f.high); !math.IsNaN(low) && !math.IsNaN(high) {
			p.Low, p.High = min(low, high), max(low, high)
		}
		c.Points = append(c.Points, p)
	}
	return c, nil
}
