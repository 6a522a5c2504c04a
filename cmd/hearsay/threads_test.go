package main

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

// reply returns an mbox entry with the id n@example.org, sent n minutes into 2020.
func reply(n int, parent, body string) string {
	sent := time.Date(2020, 1, 1, 0, n, 0, 0, time.UTC)
	return fmt.Sprintf("From p@example.org %s\nFrom: P%d <p%[2]d@example.org>\nDate: %s\nSubject: Point %[2]d\n"+
		"Message-ID: <%[2]d@example.org>\nIn-Reply-To: <%[4]s>\n\n%s\n", sent.Format(time.ANSIC), n, sent.Format(time.RFC1123Z), parent, body)
}

const tableRows = 20

// quotingThread returns a mail with a table and a claim, and a chain of replies that each quote both.
func quotingThread(replies int) []string {
	post := "I ran pgbench -S:\n\nclients | master tps | patched tps\n"
	for c := 1; c <= tableRows; c++ {
		post += fmt.Sprintf("%7d | %10d | %11d\n", c, 1000*c+7, 1100*c+3)
	}
	post += "\nThe patch is 10% faster."
	quote := "P0 wrote:\n> " + strings.ReplaceAll(post, "\n", "\n> ") + "\n\nThank you.\n"
	mail := []string{reply(0, "none@example.org", post+"\n")}
	for n := 1; n <= replies; n++ {
		mail = append(mail, reply(n, fmt.Sprint(n-1, "@example.org"), quote))
	}
	return mail
}

func TestWhatALongThreadQuotesCountsOnce(t *testing.T) {
	soak(t)
	t.Parallel()
	mail, db := quotingThread(300), newDB(t)
	const counted = `SELECT concat_ws(' ', any_value(message_id), count(DISTINCT message_id), count(*), (SELECT count(*) FROM claims))
		FROM results`
	for _, step := range []struct {
		mail   []string
		source string
	}{{mail[100:], "100"}, {mail[1:100], "1"}, {mail[:1], "0"}} {
		succeed(t, "ingest", "--db", db, writeMbox(t, step.mail...))
		if got, want := ask(t, db, counted), fmt.Sprintf("%s@example.org 1 %d 1", step.source, 2*tableRows); got != want {
			t.Errorf("the mail with results, how many have any, the results and the claims: %s, want %s", got, want)
		}
	}
}

func TestNewMailLeavesOtherThreadsAlone(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	succeed(t, "ingest", "--db", db, writeMbox(t, madeUpMail(3, 0)...))
	tamper(t, db, "UPDATE hearsay_tables.threads SET thread_id = 'untouched'")
	succeed(t, "ingest", "--db", db, writeMbox(t, reply(9999, "t1.2@example.org", "One more thought.\n")))
	got := ask(t, db, "SELECT thread_id || ' ' || count(*) FROM messages GROUP BY thread_id ORDER BY 1")
	if want := fmt.Sprintf("t1.0@example.org %d\nuntouched %d", mailsInThread+1, 2*mailsInThread); got != want {
		t.Errorf("the threads and their sizes are\n%s\nwant\n%s", got, want)
	}
}

func TestManySmallLoadsDoNotSwellTheFile(t *testing.T) {
	soak(t)
	t.Parallel()
	const loads = 40
	db, mail := newDB(t), quotingThread(loads)
	var sizes []int64
	for _, one := range mail {
		succeed(t, "ingest", "--db", db, writeMbox(t, one))
		info, err := os.Stat(db)
		must(t, err)
		sizes = append(sizes, info.Size())
	}
	if half, all := slices.Max(sizes[:loads/2]), sizes[loads]; all > half*5/4 {
		t.Errorf("the file has %d bytes after %d loads, and had %d after half as many", all, loads, half)
	}
	clean := newDB(t)
	succeed(t, "ingest", "--db", clean, writeMbox(t, mail...))
	viewsOf(t, clean).check(t, viewsOf(t, db))
	// The index depends on the order of its rows.
	if n := strings.Count(get(t, serve(t, db)+"/search?q=thank+you", http.StatusOK), "<mark>"); n != loads {
		t.Errorf("a search finds %d mails, want %d", n, loads)
	}
}

// tangledMail draws ids, references and subjects from small sets. So a late mail may join threads, part those that
// only a subject joined, take over a Message-ID, or replace a copy of itself that had other references.
func tangledMail(seed uint64) (mail []*ingest.Message) {
	random := seeded(seed)
	id := func() string { return fmt.Sprint(random.IntN(60), "@example.org") }
	const figures = "master: 100 tps\npatched: 120 tps\n"
	bodies := []string{
		figures + "\nThe patch is 20% faster.\n", "Ada wrote:\n> master: 100 tps\n> patched: 120 tps\n\nGood.\n",
		"In other words, those numbers show that the patch is 20% faster.\n", "Thanks.\n",
	}
	for n := range 45 {
		m := &ingest.Message{
			ID: id(), Subject: fmt.Sprint([]string{"Topic ", "Re: Topic "}[random.IntN(2)], random.IntN(25)),
			Sent: time.Date(2020, 1, 1+random.IntN(400), 0, 0, 0, 0, time.UTC), Body: bodies[random.IntN(len(bodies))],
		}
		if n%6 == 5 {
			*m = *mail[random.IntN(n)]
			m.References = nil
		}
		if random.IntN(3) > 0 {
			m.References = []string{id()}
		}
		mail = append(mail, m)
	}
	return mail
}

func TestMailAddedOneByOneGivesTheSameViews(t *testing.T) {
	soak(t)
	t.Parallel()
	load := func(t *testing.T, mail []*ingest.Message, atATime int) views {
		db := newDB(t)
		w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
		must(t, err)
		for part := range slices.Chunk(mail, atATime) {
			must(t, w.Add(t.Context(), part...))
		}
		must(t, w.Close())
		return viewsOf(t, db)
	}
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			mail := tangledMail(seed) // anew each time, since Add may change an ID
			seeded(seed).Shuffle(len(mail), func(i, j int) { mail[i], mail[j] = mail[j], mail[i] })
			load(t, tangledMail(seed), len(mail)).check(t, load(t, mail, 1))
		})
	}
}
