package web

import (
	"errors"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/warehouse"
)

type overviewData struct {
	Totals   []tally
	Verdicts []tally
	ByYear   picture
	Latest   []warehouse.Claim
}

// Empty reports whether nothing is loaded.
func (d overviewData) Empty() bool {
	return !slices.ContainsFunc(d.Totals, func(t tally) bool { return t.Count > 0 })
}

type tally struct {
	Name  string
	Count int
}

const (
	replaysQuery  = `SELECT 'replays' AS name, count(DISTINCT replay_id) AS n FROM replays WHERE NOT control`
	verdictsQuery = `SELECT verdict AS name, count(*) AS n FROM claims GROUP BY verdict ORDER BY verdict = 'unverifiable', n DESC, name`
	yearsQuery    = `SELECT year(sent_at) AS year, coalesce(tool, 'not named') AS tool, count(*) AS n
		FROM results WHERE headline GROUP BY ALL ORDER BY tool, year`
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
	history, historyErr := w.CommitTotals(r.Context())
	replays, replaysErr := tallies(r, w, replaysQuery)
	all := []tally{{"mails", t.Messages - history.Commits}}
	if history.Commits > 0 {
		all = append(all, tally{"commits", history.Commits})
	}
	all = append(all, tally{"results", t.Results}, tally{"comparisons", t.Comparisons}, tally{"claims", t.Claims})
	return append(all, replays...), errors.Join(err, historyErr, replaysErr)
}

func tallies(r *http.Request, w *warehouse.Warehouse, query string) ([]tally, error) {
	a, err := rows.Ask(r.Context(), w, math.MaxInt, query)
	var out []tally
	for i := range a.Rows {
		out = append(out, tally{a.Text(i, "name"), int(a.Number(i, "n"))})
	}
	return out, err
}

func resultsByYear(r *http.Request, w *warehouse.Warehouse) (picture, error) {
	a, err := rows.Ask(r.Context(), w, math.MaxInt, yearsQuery)
	c := chart.Chart{Kind: chart.Stacks, XTitle: "year", YTitle: "headline results"}
	undated := 0
	for i := range a.Rows {
		if p := (chart.Point{Series: a.Text(i, "tool"), X: a.Number(i, "year"), Y: a.Number(i, "n")}); math.IsNaN(p.X) {
			undated += int(p.Y)
		} else {
			c.Points = append(c.Points, p)
		}
	}
	shown := newPicture("", c.Draw(&chart.Palette{}))
	shown.Rest = anchor{"See the rows in the console", consoleLink(yearsQuery, nil)}
	if undated > 0 {
		shown.Note += " Results in undated mail are left out: " + grouped(undated) + "."
	}
	return shown, err
}
