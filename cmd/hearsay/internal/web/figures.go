package web

import (
	"html/template"
	"math"
	"slices"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/verify"
)

// A picture is what the template of that name shows.
type picture struct {
	Caption, Note string
	SVG           template.HTML
	Rest          anchor // leads to what the note says is left out
}

// newPicture trusts a drawing, since the chart package escapes all text.
func newPicture(caption string, d chart.Drawing) picture {
	return picture{Caption: caption, Note: d.Note, SVG: template.HTML(d.Wide + d.Narrow)}
}

// figures is a mail's results, in charts and in tables.
type figures struct {
	Pictures []picture
	Undrawn  int // further charts
	Tables   []table
	Repeats  bool   // some figure in the tables stands for several runs
	Lesser   int    // results that are no run's main figure
	Rest     anchor // leads to what is left out
	Results  string // the console's list of them
}

// figuresOf shows as many figures as a reader wants at first, or all of them.
func figuresOf(m *checked.Mail, all bool) figures {
	f := figures{
		Rest:    anchor{"Show all", "?figures=all#figures"},
		Results: consoleLink("FROM results WHERE message_id = $mail ORDER BY part, span_start", map[string]string{"mail": m.ID}),
	}
	mostCharts, mostRows := 8, render.MostRows
	if all {
		mostCharts, mostRows, f.Rest = 200, math.MaxInt, anchor{"List the results", f.Results}
	}
	var palette chart.Palette
	for _, c := range curves(m) {
		if len(f.Pictures) < mostCharts {
			p := newPicture(c.caption, c.Draw(&palette))
			p.Rest = anchor{"List the results", f.Results}
			f.Pictures = append(f.Pictures, p)
		} else {
			f.Undrawn++
		}
	}
	for _, some := range render.FigureTables(m, mostRows) {
		t := newTable(some.Table)
		if some.More > 0 {
			t.Notes, t.Rest = append(t.Notes, "Rows left out: "+grouped(some.More)+"."), f.Rest
		}
		f.Tables = append(f.Tables, t)
	}
	f.Repeats = slices.ContainsFunc(m.Verified.Comparisons, func(c verify.Comparison) bool {
		return len(c.Baseline.Results) > 1 || len(c.Candidate.Results) > 1
	})
	f.Lesser = len(m.Parsed.Results) - len(headlines(m))
	return f
}
