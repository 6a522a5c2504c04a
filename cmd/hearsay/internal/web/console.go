package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/warehouse"
)

type consoleData struct {
	Query, Error string
	Table        *table
	Took         time.Duration
	Views        []warehouse.View
}

const (
	firstQuery  = "SELECT verdict, count(*) AS claims\nFROM claims GROUP BY verdict ORDER BY claims DESC"
	mostShown   = 500
	largestFile = 64 << 20
)

func (s *site) console(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	query := typed(r.FormValue("q"))
	d := &consoleData{Query: cmp.Or(query, firstQuery), Views: s.views}
	p := &page{template: "console", Title: "SQL", Section: "sql", Data: d}
	// A link on another site may fill the query in, but not run it.
	if query == "" || fromElsewhere(r) {
		return p, nil
	}
	var err error
	if r.FormValue("format") == "csv" {
		var file *download
		if file, err = csvOf(r.Context(), w, query); err == nil {
			return file, nil
		}
	} else {
		started := time.Now()
		var a *rows.Answer
		if a, err = rows.Ask(r.Context(), w, mostShown, query); err == nil {
			d.Table, d.Took = new(answerTable(a, mostShown, true)), time.Since(started).Round(time.Millisecond)
			return p, nil
		}
	}
	if p.status, d.Error = http.StatusBadRequest, mask.Text(err.Error()); errors.Is(err, context.DeadlineExceeded) {
		d.Error = s.tooLong()
	}
	return p, nil
}

// A download is held in memory, so that a query that fails half-way gives an error and not half a file.
type download struct{ bytes.Buffer }

func (d *download) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="hearsay.csv"`)
	_, _ = d.WriteTo(w) // the reader may have left
}

func csvOf(ctx context.Context, w *warehouse.Warehouse, query string) (*download, error) {
	file := &download{}
	answer := render.NewAnswer(&render.Terminal{Writer: file}, "csv")
	columns, err := w.Query(ctx, query, rows.Masked(func(columns []warehouse.Column, values []any) error {
		if file.Len() > largestFile {
			return errors.New("the answer is over 64 MB; write it with 'hearsay export'")
		}
		return answer.Row(columns, values)
	}))
	if err != nil {
		return nil, err
	}
	return file, answer.End(columns)
}
