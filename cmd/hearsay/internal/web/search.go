package web

import (
	"net/http"

	"github.com/hearsay/hearsay/warehouse"
)

type searchData struct {
	Form  *form
	Mails []warehouse.Match
	Pager pager
}

func search(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	const longest = 200
	f := newForm(r)
	filter := warehouse.MailFilter{
		Words:     f.text(field{Name: "q", Label: `Words, "a phrase" or an id`, Wide: true}),
		Committed: f.yesNo("committed"),
		Offset:    f.offset(),
		Limit:     perPage + 1,
	}
	if filter.Since, filter.Until = f.period(); len([]rune(filter.Words)) > longest {
		f.refuse("A search has at most %d characters.", longest)
	}
	if f.err != nil {
		return &page{template: "search", status: http.StatusBadRequest, Title: "Mail", Section: "search", Data: searchData{Form: f}}, nil //nolint:nilerr // the form shows it
	}
	mails, err := w.Matches(r.Context(), filter)
	d := searchData{f, mails[:min(perPage, len(mails))], f.pager(len(mails) > perPage)}
	return &page{template: "search", Title: "Mail", Section: "search", Data: d}, err
}
