package web

import (
	"cmp"
	"net/http"

	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/warehouse"
)

type threadData struct {
	ID    string
	Mails []threadMail
}

type threadMail struct {
	warehouse.Header
	Depth  int
	Claims []warehouse.Claim
}

func subjectOf(subject string) string { return cmp.Or(mask.Text(subject), "(no subject)") }

func thread(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	headers, err := w.Outline(r.Context(), typed(r.PathValue("id")))
	if err != nil || len(headers) == 0 {
		return nil, cmp.Or(err, warehouse.ErrNotFound)
	}
	d := threadData{ID: headers[0].ThreadID}
	all, _, err := w.Claims(r.Context(), warehouse.ClaimFilter{ThreadID: d.ID, Order: "oldest"})
	claimsOf := map[string][]warehouse.Claim{}
	for _, c := range all {
		claimsOf[c.MessageID] = append(claimsOf[c.MessageID], c)
	}
	const deepest = 6
	depth := map[string]int{"": -1}
	for _, h := range headers {
		depth[h.ID] = min(deepest, depth[h.ParentID]+1)
		d.Mails = append(d.Mails, threadMail{h, depth[h.ID], claimsOf[h.ID]})
	}
	return &page{template: "thread", Title: subjectOf(headers[0].Subject), Data: d}, err
}
