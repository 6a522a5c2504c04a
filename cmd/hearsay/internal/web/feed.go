package web

import (
	"cmp"
	"crypto/sha256"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/blog/atom"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/news"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/warehouse"
)

// feed has a month's news, whatever the last look: a feed reader keeps its own.
func (s *site) feed(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	const days, most = 30, 200
	digest, err := news.Gather(r.Context(), w, time.Now().UTC().AddDate(0, 0, -days))
	if err != nil {
		return nil, err
	}
	entries := digest.Entries()
	slices.SortStableFunc(entries, func(a, b *news.Entry) int { return cmp.Or(b.Arrived.Compare(a.Arrived), b.Sent.Compare(a.Sent)) })
	entries = entries[:min(most, len(entries))]
	if err := news.AddReplays(r.Context(), w, s.hints(), entries); err != nil {
		return nil, err
	}
	home := "http://" + r.Host
	f := atom.Feed{
		Title: "hearsay: news", ID: fmt.Sprintf("urn:hearsay:news:%.8x", sha256.Sum256([]byte(s.Warehouse))),
		Link:   []atom.Link{{Rel: "self", Href: home + "/news.atom"}, {Rel: "alternate", Href: home + "/news"}},
		Author: &atom.Person{Name: "hearsay"}, Updated: atom.Time(digest.Look.At),
	}
	for _, e := range entries {
		entry, err := feedEntry(e, home)
		if err != nil {
			return nil, err
		}
		f.Entry = append(f.Entry, entry)
	}
	if len(entries) > 0 {
		f.Updated = f.Entry[0].Updated
	}
	body, err := xml.MarshalIndent(f, "", "  ")
	return http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
		_, _ = fmt.Fprintf(out, "%s%s\n", xml.Header, body) // the reader may have left
	}), err
}

// Many feed readers take a title for HTML, whatever its type.
var noTags = strings.NewReplacer("<", "‹", ">", "›")

func feedEntry(e *news.Entry, home string) (*atom.Entry, error) {
	var body strings.Builder
	err := templates.ExecuteTemplate(&body, "feed entry", struct {
		*news.Entry
		Text, Legend string
	}{e, render.Safe(e.Line()), news.Legend([]*news.Entry{e})})
	return &atom.Entry{
		// The id is the mail's, so that no reparse or new verdict shows the entry as unread.
		ID:      "mid:" + url.PathEscape(e.MessageID),
		Title:   noTags.Replace(render.Safe("[" + e.Label() + "] " + cmp.Or(mask.Text(e.ThreadSubject), "(no subject)"))),
		Link:    []atom.Link{{Rel: "alternate", Href: home + link("mail", e.MessageID)}},
		Updated: atom.Time(e.Arrived), Published: atom.Time(cmp.Or(e.Sent, e.Arrived)),
		Content: &atom.Text{Type: "html", Body: body.String()},
	}, err
}
