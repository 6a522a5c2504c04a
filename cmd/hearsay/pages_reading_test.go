package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPagesSayWhatAModelRead(t *testing.T) {
	t.Parallel()
	db := mailDB(t, madeUp("post", 1, "\nThe patch is 30% faster.\n\nmaster: 1000 tps\npatched: 1100 tps"), madeUp("other", 3, "\nThe patch is 5% faster."))
	answer := filepath.Join(t.TempDir(), "answer")
	must(t, os.WriteFile(answer, []byte(`setup 1 throughput | base "master" 3:1000 | cand "<b>new</b>" 4:1100
claim 1 "30% faster" better adjacent of 1
end`), 0o600))
	succeed(t, "reread", "--db", db, "--reader", "cat "+answer, "post@example.org")
	site := serve(t, db)
	for path, want := range map[string]int{"/claims": 1, "/claims?read_by=parser": 0, "/thread/post@example.org": 1, "/mail/post@example.org": 1, "/mail/other@example.org": 0} {
		if n := len(open(t, site+path).all("span.model")); n != want {
			t.Errorf("%s has %d marks, want %d", path, n, want)
		}
	}
	page := open(t, site+"/mail/post@example.org")
	contains(t, page.texts("p.card")[0], "Read by a language model")
	contains(t, page.text(), "<b>new</b>")
}
