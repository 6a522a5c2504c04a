package web

import (
	"net/http"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/news"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
	"github.com/hearsay/hearsay/warehouse"
)

type newsData struct {
	Since, Mistake  string
	Summary, Legend string
	Threads         []news.Thread
	Pager           pager
}

func (s *site) news(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	f := newForm(r)
	d, offset := &newsData{Since: typed(r.FormValue("since"))}, f.offset()
	p := &page{template: "news", Title: "News", Section: "news", Data: d}
	since, err := period.Start(d.Since, time.Now())
	if err != nil && d.Since != "" {
		p.status, d.Mistake = http.StatusBadRequest, "“"+d.Since+"” cannot be read: "+err.Error()+"."
		return p, nil
	}
	digest, err := news.Gather(r.Context(), w, since)
	if err != nil {
		return nil, err
	}
	rest := digest.Threads[min(offset, len(digest.Threads)):]
	d.Summary, d.Threads, d.Pager = digest.Summary(), rest[:min(perPage, len(rest))], f.pager(len(rest) > perPage)
	digest.Threads = d.Threads
	err = news.AddReplays(r.Context(), w, s.hints(), digest.Entries())
	d.Legend = news.Legend(digest.Entries())
	return p, err
}
