package web

import (
	"errors"
	"html/template"
	"net/http"
	"sync"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/warehouse"
)

type overviewData struct {
	Totals   []tally
	Verdicts []tally
	ByYear   template.HTML
	Latest   []warehouse.Claim
}

type tally struct {
	Name  string
	Count int
}

const (
	replaysQuery  = `SELECT 'replays' AS name, count(DISTINCT replay_id) AS n FROM replays WHERE NOT control`
	verdictsQuery = `SELECT verdict AS name, count(*) AS n FROM claims GROUP BY verdict ORDER BY verdict = 'unverifiable', n DESC, name`
	yearsQuery    = `SELECT year(sent_at) AS year, coalesce(tool, 'not named') AS tool, count(*) AS n
		FROM results WHERE headline AND sent_at IS NOT NULL GROUP BY ALL ORDER BY tool, year`
)

func overview(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	var d overviewData
	var errs [4]error
	var all sync.WaitGroup
	all.Go(func() { d.Totals, errs[0] = totals(r, w) })
	all.Go(func() { d.Verdicts, errs[1] = tallies(r, w, verdictsQuery) })
	all.Go(func() {
		d.Latest, _, errs[2] = w.Claims(r.Context(), warehouse.ClaimFilter{Verdicts: checked.Verdicts[:4], Limit: 6})
	})
	d.ByYear, errs[3] = resultsByYear(r, w)
	all.Wait()
	return &page{template: "overview", Title: "Overview", Section: "overview", Data: d}, errors.Join(errs[:]...)
}

func totals(r *http.Request, w *warehouse.Warehouse) ([]tally, error) {
	t, err := w.Totals(r.Context())
	replays, replaysErr := tallies(r, w, replaysQuery)
	return append([]tally{{"mails", t.Messages}, {"results", t.Results}, {"comparisons", t.Comparisons}, {"claims", t.Claims}}, replays...), errors.Join(err, replaysErr)
}

func tallies(r *http.Request, w *warehouse.Warehouse, query string) ([]tally, error) {
	a, err := rows.Ask(r.Context(), w, 100, query)
	var out []tally
	for i := range a.Rows {
		n, _ := a.Number(i, "n")
		out = append(out, tally{a.Text(i, "name"), int(n)})
	}
	return out, err
}

func resultsByYear(r *http.Request, w *warehouse.Warehouse) (template.HTML, error) {
	a, err := rows.Ask(r.Context(), w, 1000, yearsQuery)
	c := chart.Chart{Kind: chart.Stacks, XTitle: "year", YTitle: "headline results"}
	for i := range a.Rows {
		year, _ := a.Number(i, "year")
		n, _ := a.Number(i, "n")
		c.Points = append(c.Points, chart.Point{Series: a.Text(i, "tool"), X: year, Y: n})
	}
	return drawn(c), err
}

// drawn returns a chart, or nothing if it has no points. The chart package escapes all text.
func drawn(c chart.Chart) template.HTML {
	svg, _, _ := c.SVG()
	return template.HTML(svg)
}
