package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

func TestAnswersThatComeOneByOneDoNotSwellTheFile(t *testing.T) {
	soak(t)
	t.Parallel()
	const mails, most = 24, 24 << 20
	var mbox []string
	for i := range mails {
		mbox = append(mbox, madeUp(fmt.Sprint(i), 1, fmt.Sprintf("\nThe patch is %d%% faster.", i+1)))
	}
	db := mailDB(t, mbox...)
	for i := range mails {
		w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
		must(t, err)
		found, err := w.Find(t.Context(), fmt.Sprintf("%d@example.org", i))
		must(t, err)
		must(t, w.StoreAnswers(t.Context(), warehouse.Answer{Message: found.Message, Text: "end\n"}))
		must(t, w.Close())
	}
	contains(t, output(t, "sql", "--db", db, "SELECT count(*) FROM readings WHERE status = 'applied'"), fmt.Sprint(mails))
	info, err := os.Stat(db)
	must(t, err)
	if t.Log(info.Size()); info.Size() > most {
		t.Errorf("the file has %d bytes", info.Size())
	}
}
