package main

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

func TestSearchFindsWhatReadingEveryMailDoes(t *testing.T) {
	t.Parallel()
	const mails, withResults, pageSize = 120, 7, 9
	random, db := seeded(3), newDB(t)
	var texts, mbox []string
	for n := range mails {
		text := " "
		for range 1 + random.IntN(8) {
			text += []string{"ring", "walk", "slot", "rings", "sweep"}[random.IntN(5)] + " "
		}
		body := "> ring walk slot quoted\n" + text + "\n"
		if n == withResults {
			text = " ring walk slot "
			body = text + "\n\nmaster: 100 tps\npatched: 120 tps\n"
		}
		texts, mbox = append(texts, text), append(mbox, reply(n, "none@example.org", body))
	}
	for part := range slices.Chunk(mbox, 50) {
		succeed(t, "ingest", "--db", db, writeMbox(t, part...))
	}
	// A fuller copy takes a mail's place, and is in the index too.
	succeed(t, "ingest", "--db", db, writeMbox(t, mbox[withResults]+"-- \nSent through the hackers list\n"))
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{})
	must(t, err)
	defer w.Close()
	for search, phrases := range map[string][]string{
		"ring": {"ring"}, "SLOT ring": {"ring", "slot"}, `"ring walk"`: {"ring walk"}, `slot "walk walk"`: {"slot", "walk walk"},
		`"ring walk slot"`: {"ring walk slot"}, "quoted": {"quoted"}, "rin": {"rin"}, "?!": {"?!"},
	} {
		var got, want []string
		for n, text := range slices.Backward(texts) {
			if slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(text, " "+p+" ") }) {
				continue
			}
			at := len(want)
			if n == withResults {
				at = 0
			}
			want = slices.Insert(want, at, fmt.Sprint(n, "@example.org"))
		}
		for offset := 0; offset == len(got); offset += pageSize {
			page, err := w.Search(t.Context(), search, offset, pageSize)
			must(t, err)
			for _, m := range page {
				got = append(got, m.ID)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s finds\n%v\nwant\n%v", search, got, want)
		}
	}
}

func TestMailOfFormat1IsFoundBeforeAndAfterReparse(t *testing.T) {
	t.Parallel()
	db := unpackWarehouse(t, filepath.Join("testdata", "released", "format-1.duckdb.gz"))
	site := serve(t, db)
	search := site + "/search?q=" + url.QueryEscape(`"prépared MODE is" faster`)
	contains(t, get(t, search, http.StatusOK), "<mark>Prepared mode is</mark>")
	succeed(t, "reparse", "--db", db)
	contains(t, get(t, search, http.StatusOK), "<mark>Prepared mode is</mark>")
}
