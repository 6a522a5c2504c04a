package web

import (
	"cmp"
	"net/http"
	"regexp"

	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

type threadData struct {
	ID        string
	Mails     []*threadMail // each followed by the replies to it
	Deepest   int
	Citations []warehouse.Citation
}

type threadMail struct {
	warehouse.Header
	Number, Depth int
	Parent        *threadMail
	Claims        []warehouse.Claim
}

var replyMarks = regexp.MustCompile(`(?i)^((re|aw|fwd?): *|\[\pL+\] *)+|\s`)

// NewSubject returns the mail's subject, if that is not the one of the mail that it answers.
func (m *threadMail) NewSubject() string {
	if m.Parent == nil || replyMarks.ReplaceAllString(m.Subject, "") == replyMarks.ReplaceAllString(m.Parent.Subject, "") {
		return ""
	}
	return m.Subject
}

func subjectOf(subject string) string { return cmp.Or(mask.Text(subject), "(no subject)") }

func thread(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	headers, err := w.Outline(r.Context(), typed(r.PathValue("id")))
	if err != nil || len(headers) == 0 {
		return nil, cmp.Or(err, warehouse.ErrNotFound)
	}
	d := threadData{ID: headers[0].ThreadID, Mails: nested(headers), Deepest: 1}
	all, _, err := w.Claims(r.Context(), warehouse.ClaimFilter{ThreadID: d.ID, Order: "oldest"})
	if err != nil {
		return nil, err
	}
	claimsOf := map[string][]warehouse.Claim{}
	for _, c := range all {
		claimsOf[c.MessageID] = append(claimsOf[c.MessageID], c)
	}
	for _, m := range d.Mails {
		m.Claims, d.Deepest = claimsOf[m.ID], max(d.Deepest, m.Depth)
	}
	d.Citations, err = w.Citations(r.Context(), headers[0].ID)
	return &page{template: "thread", Title: subjectOf(headers[0].Subject), Data: d}, err
}

// nested puts each mail under the one that it answers, and the replies to one mail in the order given.
func nested(headers []warehouse.Header) (mails []*threadMail) {
	replies := map[string][]warehouse.Header{}
	for _, h := range headers {
		replies[h.ParentID] = append(replies[h.ParentID], h)
	}
	var add func(parent *threadMail, id string, depth int)
	add = func(parent *threadMail, id string, depth int) {
		for _, h := range replies[id] {
			m := &threadMail{Header: h, Number: len(mails) + 1, Depth: depth, Parent: parent}
			mails = append(mails, m)
			add(m, h.ID, depth+1)
		}
	}
	add(nil, "", 0)
	return mails
}
