package web

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/bisect"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

func bisections(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	all, err := bisect.List(r.Context(), w)
	if err != nil {
		return nil, err
	}
	slices.Reverse(all)
	t := newTable(render.BisectionList(all))
	for i, b := range all {
		t.Rows[i][0].Link = link("bisections", b.ID)
	}
	return &page{template: "bisections", Title: "Bisections", Section: "bisections", Data: t}, nil
}

type bisectionData struct {
	*bisect.Bisection
	Facts                 [][2]string
	Pictures              []picture
	StepTable, ShareTable table
	Legend, Command       string
}

func (s *site) bisection(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	b, err := bisect.Load(r.Context(), w, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	d := bisectionData{
		Bisection: b, Facts: render.BisectionFacts(b), StepTable: newTable(render.StepTable(b)), ShareTable: newTable(render.ShareTable(b)),
		Legend: render.StepLegend, Command: s.command("bisections", hint.Word(b.ID)),
	}
	d.Facts = slices.DeleteFunc(d.Facts, func(f [2]string) bool { return f[0] == "thread" }) // they are links here
	if evidence := b.Evidence(); evidence != nil {
		d.Facts = append(d.Facts, render.ReplayFacts(evidence)...)
	}
	var palette chart.Palette
	d.Pictures = []picture{
		newPicture("Each measured commit, against the older end", levels(b).Draw(&palette)),
		newPicture("What each step measured, with its 95% interval", stepRanges(b).Draw(&palette)),
	}
	return &page{template: "bisection", Title: "Bisection " + b.ID, Section: "bisections", Data: d}, nil
}

func percent(ratio float64) float64 { return 100 * (ratio - 1) }

func levels(b *bisect.Bisection) chart.Chart {
	c := chart.Chart{Kind: chart.Dots, XTitle: "commits after the older end", YTitle: "change in " + b.Noun() + " (%)", Points: []chart.Point{{Series: "an end"}}}
	for i, s := range b.Steps {
		if s.Ratio == nil {
			continue
		}
		p := chart.Point{Series: s.InWords(), X: float64(s.Position), Y: percent(*s.Ratio)}
		if i == 0 {
			p.Series = c.Points[0].Series
		}
		c.Points = append(c.Points, p)
	}
	return c
}

func stepRanges(b *bisect.Bisection) chart.Chart {
	c := chart.Chart{Kind: chart.Ranges, YTitle: "change in " + b.Noun() + " (%)"}
	for _, s := range b.Steps {
		for i, change := range []*bisect.Change{s.Before, s.After} {
			if change == nil {
				continue
			}
			p := chart.Point{Series: []string{"before", "after"}[i], Label: fmt.Sprintf("%d. %s, %s", s.Number, render.ShortHash(s.Hash), s.InWords()), Y: percent(change.Ratio)}
			if change.Low != nil {
				p.Low, p.High = percent(*change.Low), percent(*change.High)
			}
			c.Points = append(c.Points, p)
		}
	}
	return c
}
