package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

type consoleData struct {
	Query, Error string
	Values       map[string]string // of the query's parameters
	Table        *table
	Took         time.Duration
	Views        []warehouse.View
}

const (
	firstQuery  = "SELECT verdict, count(*) AS claims\nFROM claims GROUP BY verdict ORDER BY claims DESC"
	mostShown   = 500
	largestFile = 64 << 20
)

// consoleLink returns the address at which the console runs a query.
func consoleLink(query string, values map[string]string) string {
	form := url.Values{"q": {query}}
	for _, name := range rows.Parameters(query) {
		form.Set("$"+name, values[name])
	}
	return "/sql?" + form.Encode()
}

func (s *site) console(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	query := typed(r.FormValue("q"))
	d := &consoleData{Query: cmp.Or(query, firstQuery), Values: map[string]string{}, Views: s.views}
	for _, name := range rows.Parameters(query) {
		d.Values[name] = typed(r.FormValue("$" + name))
	}
	p := &page{template: "console", Title: "SQL", Section: "sql", Data: d}
	// A link on another site may fill the query in, but not run it.
	if query == "" || fromElsewhere(r) {
		return p, nil
	}
	var response http.Handler = p
	var err error
	if r.FormValue("format") == "csv" {
		response, err = d.download(r.Context(), w)
	} else {
		err = d.run(r.Context(), w)
	}
	if err == nil {
		return response, nil
	}
	if p.status, d.Error = http.StatusBadRequest, mask.Text(err.Error()); errors.Is(err, context.DeadlineExceeded) {
		d.Error = s.tooLong()
	}
	return p, nil
}

func (d *consoleData) ask(ctx context.Context, w *warehouse.Warehouse) (*rows.Answer, error) {
	if rows.IsDescribe(d.Query) {
		return rows.Describe(d.Views, d.Query)
	}
	return rows.Ask(ctx, w, mostShown, d.Query, rows.Arguments(d.Query, d.Values)...)
}

func (d *consoleData) run(ctx context.Context, w *warehouse.Warehouse) error {
	started := time.Now()
	a, err := d.ask(ctx, w)
	if err != nil {
		return err
	}
	d.Took = time.Since(started).Round(time.Millisecond)
	d.Table = new(answerTable(a, "Only the first "+grouped(mostShown)+" rows are shown.", true))
	d.Table.Rest = anchor{"Download all of it", consoleLink(d.Query, d.Values) + "&format=csv"}
	return nil
}

// A download is held in memory, so that a query that fails half-way gives an error and not half a file.
type download struct{ bytes.Buffer }

func (d *download) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="hearsay.csv"`)
	_, _ = d.WriteTo(w) // the reader may have left
}

func (d *consoleData) download(ctx context.Context, w *warehouse.Warehouse) (*download, error) {
	const batch = 10000
	file := &download{}
	csv := render.NewAnswer(&render.Terminal{Writer: file}, "csv")
	write := func(a *rows.Answer) error {
		for _, values := range a.Rows {
			if file.Len() > largestFile {
				return errors.New("the answer is over 64 MB; write it with 'hearsay export'")
			}
			if err := csv.Row(a.Columns, values); err != nil {
				return err
			}
		}
		if a.More {
			return nil
		}
		return csv.End(a.Columns)
	}
	if rows.IsDescribe(d.Query) {
		a, err := rows.Describe(d.Views, d.Query)
		if err != nil {
			return nil, err
		}
		return file, write(a)
	}
	return file, rows.InBatches(ctx, w, batch, d.Query, write, rows.Arguments(d.Query, d.Values)...)
}
