package web

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

type threadData struct {
	ID        string
	Mails     []*threadMail // each followed by the replies to it
	Versions  []*threadMail // the first to post each version of the patch
	Deepest   int
	Citations []warehouse.Citation
}

type threadMail struct {
	warehouse.Header
	Number, Depth int
	Parent        *threadMail
	Claims        []warehouse.Claim
	Patch         *warehouse.Patchwork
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
	headers, err := w.Outline(r.Context(), strings.Trim(typed(r.PathValue("id")), "<>"))
	if err != nil || len(headers) == 0 {
		return nil, cmp.Or[error](err, noSuch("thread"))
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
	patchwork, err := w.Patchwork(r.Context(), headers[0].ID)
	if err != nil {
		return nil, err
	}
	for _, m := range d.Mails {
		m.Claims, m.Patch, d.Deepest = claimsOf[m.ID], patchwork[m.ID], max(d.Deepest, m.Depth)
	}
	d.Versions = firstPosts(d.Mails)
	d.Citations, err = w.Citations(r.Context(), headers[0].ID)
	return &page{template: "thread", Title: subjectOf(headers[0].Subject), Data: d}, err
}

func firstPosts(mails []*threadMail) []*threadMail {
	posts := slices.DeleteFunc(slices.Clone(mails), func(m *threadMail) bool { return m.Patch.Version == 0 })
	slices.SortStableFunc(posts, func(a, b *threadMail) int { return cmp.Or(a.Patch.Version-b.Patch.Version, a.Sent.Compare(b.Sent)) })
	return slices.CompactFunc(posts, func(a, b *threadMail) bool { return a.Patch.Version == b.Patch.Version })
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
