package parser_test

import (
	"flag"
	"iter"
	"os"
	"path/filepath"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/parser"
)

var inbox = flag.String("inbox", "", "a public-inbox `repository` to try the sieve on, in place of the corpus")

// TestSieveLosesNextToNothing reads in full each mail that the sieve holds back. The weights take a stray number now and then.
func TestSieveLosesNextToNothing(t *testing.T) {
	mails, held, lost := 0, 0, 0
	try := func(items iter.Seq2[ingest.Item, error]) {
		for item, err := range items {
			if err != nil {
				continue
			}
			m, _ := item.Decode()
			if m == nil {
				continue
			}
			if mails++; parser.PassesSieve(checked.Text(m)) {
				continue
			}
			held++
			r := parser.ParseUnsieved(checked.Text(m))
			if len(r.Results) > 0 {
				lost++
				t.Logf("%s: lost the result in %q", m.ID, checked.Unchecked(m).Excerpt(r.Results[0].Span))
			} else if len(r.Claims) > 0 {
				lost++
				t.Logf("%s: lost the claim %q", m.ID, r.Claims[0].Phrase)
			}
		}
	}
	if *inbox != "" {
		try(ingest.ReadInbox(t.Context(), *inbox))
	} else {
		for path, err := range ingest.Files(testenv.Corpus(t, "")) {
			if ext := filepath.Ext(path); ext == ".json" || ext == ".md" || ext == ".tsv" || filepath.Base(filepath.Dir(path)) == "set-aside" {
				continue
			}
			f, openErr := os.Open(path)
			if err != nil || openErr != nil {
				t.Fatal(err, openErr)
			}
			try(ingest.Read(path, f))
			f.Close()
		}
	}
	if t.Logf("held back %d of %d mails", held, mails); 2*held < mails {
		t.Error("the sieve lets most mail through")
	}
	if 500*lost > held {
		t.Errorf("%d of them have a result or a claim", lost)
	}
}
