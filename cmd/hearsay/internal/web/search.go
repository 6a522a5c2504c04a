package web

import (
	"net/http"
	"strings"

	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/internal/words"
	"github.com/hearsay/hearsay/warehouse"
)

type searchData struct {
	Search string
	Mails  []match
	Pager  pager
}

// A match is a mail, and the words around what was searched for.
type match struct {
	warehouse.Header
	Before, Found, After string
}

func search(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	n, err := pageNumber(r)
	d := searchData{Search: typed(r.FormValue("q"))}
	if len(d.Search) > 200 {
		err = badRequest("A search has at most 200 characters.")
	}
	if err != nil {
		return nil, err
	}
	mails, err := w.Search(r.Context(), d.Search, (n-1)*perPage, perPage+1)
	d.Pager = newPager(r, n, len(mails) > perPage)
	query := words.Parse(d.Search)
	for _, m := range mails[:min(perPage, len(mails))] {
		found := match{Header: warehouse.Header{ID: m.ID, Author: m.Author, Subject: m.Subject, Sent: m.Sent}}
		if start, end, ok := query.Find(m.Body); ok {
			// Whole lines are masked before they are cut, so that no part of an address is left.
			from := strings.LastIndexByte(m.Body[:start], '\n') + 1
			rest, _, _ := strings.Cut(m.Body[end:], "\n")
			line, start, end := mask.Text(m.Body[from:end]+rest), start-from, end-from
			const reach = 100
			found.Before, found.Found, found.After = wholeRunes(line[max(0, start-reach):start]), line[start:end], wholeRunes(line[end:min(len(line), end+reach)])
		}
		d.Mails = append(d.Mails, found)
	}
	return &page{template: "search", Title: "Mail", Section: "search", Data: d}, err
}

func wholeRunes(text string) string { return strings.ToValidUTF8(text, "") }
