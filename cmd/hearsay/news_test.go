package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mmcdole/gofeed/atom"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/news"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

// gainOf returns a mail that claims a gain, and was sent some days ago.
func gainOf(id string, days int) *ingest.Message {
	sent := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days)
	return &ingest.Message{ID: id, Author: "Ann", Subject: "About " + id, Sent: sent, Body: "master: 1000 tps\npatched: 1200 tps\n\nThe patch is 20% faster.\n"}
}

func TestNewsGoesByArrival(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	w, err := warehouse.Open(ctx, newDB(t), warehouse.Options{Write: true})
	must(t, err)
	defer w.Close()
	look := func(what string, want ...string) *news.Digest {
		t.Helper()
		d, err := news.Gather(ctx, w, time.Time{})
		must(t, err)
		var got []string
		for _, e := range d.Entries() {
			got = append(got, e.MessageID)
		}
		same(t, what, got, want...)
		must(t, w.SaveLook(ctx, d.Look))
		return d
	}
	must(t, w.Add(ctx, gainOf("recent", 2), gainOf("old", 400)))
	look("the first look", "recent")

	fuller := gainOf("recent", 2)
	fuller.Attachments = []ingest.Attachment{{Name: "notes.txt", Text: "some notes", Size: 10}}
	must(t, w.Add(ctx, fuller, gainOf("old", 400)))
	must(t, w.Reparse(ctx, nil))
	look("after a fuller copy and a reparse")

	must(t, w.Add(ctx, gainOf("late", 900)))
	seen := look("late mail", "late")

	// A back-fill may come in small loads, and with the day's mail.
	for load := range 3 {
		var old []*ingest.Message
		for i := range 8 {
			old = append(old, gainOf(fmt.Sprint("filled-", load, "-", i), 1000+30*load+i))
		}
		must(t, w.Add(ctx, old...))
	}
	must(t, w.Add(ctx, gainOf("today", 0)))
	must(t, w.SaveLook(ctx, seen.Look)) // as a slow reader would, who has not seen these
	contains(t, look("a back-fill", "today").Summary(), "back-fill of the archive: 24 older messages")

	must(t, w.Add(ctx, gainOf("later", 901)))
	look("late mail after a back-fill", "later")
}

func TestNewsIsAPageAndAFeed(t *testing.T) {
	t.Parallel()
	db, mail := newDB(t), filepath.Join(t.TempDir(), "markup.eml")
	must(t, os.WriteFile(mail, []byte(markupMail), 0o600))
	succeed(t, "ingest", "--db", db, examples)
	site := serve(t, db)
	feed := func() (ids []string, entries []*atom.Entry) {
		f, err := new(atom.Parser).Parse(strings.NewReader(get(t, site+"/news.atom", http.StatusOK)))
		must(t, err)
		for _, e := range f.Entries {
			ids = append(ids, e.ID+" "+e.UpdatedParsed.String())
		}
		return ids, f.Entries
	}
	if ids, _ := feed(); len(ids) > 0 {
		t.Errorf("the first load of old mail is in the feed: %q", ids)
	}
	contains(t, open(t, site+"/news").texts(".note")[0], "first look")
	succeed(t, "news", "--db", db)
	succeed(t, "ingest", "--db", db, mail)

	ids, entries := feed()
	if len(ids) != 1 || !strings.HasPrefix(ids[0], "mid:markup@example.org ") {
		t.Fatalf("the feed has %q", ids)
	}
	e := entries[0]
	contains(t, get(t, e.Links[0].Href, http.StatusOK), "50% faster")
	for range 2 { // no page or feed moves the look
		page := open(t, site+"/news")
		same(t, "threads", page.texts("h2"), "<img id=planted src=x> in a subject")
		contains(t, page.texts(".said")[0], "<b id=planted>Author, 2024-07-01: “At 8 clients the patch is 50% faster.")
		same(t, "planted elements", slices.Concat(page.texts("b"), page.texts("img")))
	}
	if text := e.Title + e.Content.Value; strings.Contains(text, "<b id") || strings.Contains(text, "<img") || !strings.Contains(text, "&lt;b id=planted&gt;") {
		t.Errorf("markup is not text in %s", text)
	}
	succeed(t, "reparse", "--db", db)
	again, _ := feed()
	same(t, "ids after a reparse", again, ids...)

	all := open(t, site+"/news?since=2000")
	if !slices.ContainsFunc(all.texts(".command"), func(c string) bool { return strings.HasPrefix(c, "hearsay replay --db "+db) }) {
		t.Errorf("no replay is offered: %q", all.texts(".command"))
	}
	contains(t, get(t, site+"/news?since=soon", http.StatusBadRequest), `value="soon"`, "cannot be read: a date is written as")
}

func TestAnOlderWarehousesMailIsNotAllNews(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"format-1", "format-2"} {
		w, err := warehouse.Open(t.Context(), unpackWarehouse(t, filepath.Join("testdata", "released", name+".duckdb.gz")), warehouse.Options{Write: true})
		must(t, err)
		looks, err := w.Looks(t.Context())
		must(t, err)
		must(t, w.Reparse(t.Context(), nil))
		must(t, w.Add(t.Context(), gainOf("late", 900)))
		got, err := w.News(t.Context(), warehouse.NewsFilter{After: &looks.Now})
		must(t, err)
		if got.Mails != 1 || got.Backfill != 0 || len(got.Items) != 1 {
			t.Errorf("%s: %+v", name, got)
		}
		must(t, w.Close())
	}
}
