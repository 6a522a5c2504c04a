package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// clashingMail is four different mails with one Message-ID, three copies of them, and a reply.
func clashingMail() []string {
	mail := func(list string, patched int, footer string, scripts ...string) string {
		text := fmt.Sprintf("From ada@example.org Wed Jan  1 10:00:00 2020\nFrom: Ada <ada@example.org>\n"+
			"Date: 1 Jan 2020 10:00:00 +0000\nSubject: Ring walk\nMessage-ID: <one@example.org>\nList-Id: <%s.example.org>\n"+
			"Content-Type: multipart/mixed; boundary=cut\n\n--cut\n\n"+
			"I have shortened the walk as we said last week, and then I ran pgbench -S -c 8:\n\n"+
			"master:  1000 tps\npatched: %d tps\n\nThe patch is 20%% faster.\n%s", list, patched, footer)
		for _, script := range scripts {
			text += "--cut\nContent-Disposition: attachment; filename=walk.sql\n\n" + script + "\n"
		}
		return text + "--cut--\n\n"
	}
	return []string{
		mail("hackers", 1200, ""),
		mail("performance", 1200, "\n-- \nSent through the performance list\n"),
		mail("hackers", 1050, ""),
		mail("general", 1500, ""), // this list takes attachments out
		mail("hackers", 1500, "", "SELECT 1;"),
		mail("hackers", 1500, "", "SELECT 1;", "SELECT 2;"),
		mail("hackers", 1500, "", "SELECT 3;"),
		"From ada@example.org Thu Jan  2 10:00:00 2020\nFrom: Ada <ada@example.org>\nDate: 2 Jan 2020 10:00:00 +0000\n" +
			"Subject: Re: Ring walk\nMessage-ID: <two@example.org>\nIn-Reply-To: <one@example.org>\n\n" +
			"In other words, those numbers show that the patch is 20% faster.\n\n",
	}
}

func writeMbox(t testing.TB, mail ...string) string {
	path := filepath.Join(t.TempDir(), "list.mbox")
	must(t, os.WriteFile(path, []byte(strings.Join(mail, "")), 0o600))
	return path
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("hearsay", args...).Output()
	must(t, err)
	return string(out)
}

func TestMailsWithOneMessageIDAreAllKeptInAnyOrder(t *testing.T) {
	soak(t)
	t.Parallel()
	mail, db := clashingMail(), newDB(t)
	contains(t, output(t, "ingest", "--db", db, writeMbox(t, mail...)),
		"8 mails = 5 new + 3 repeats + 0 unreadable.", "3 messages had the Message-ID of a different mail")
	for _, fact := range []string{
		"count(DISTINCT message_id) = 5 FROM messages",
		"count(DISTINCT claim_id) = 5 AND count(DISTINCT verdict) = 4 FROM claims",
		"count(figures_message_id) = 0 FROM claims", // the reply may be to any of them
		"count(*) = 3 FROM attachments",
		"count(*) = 3 AND bool_and(source = '<one@example.org>') FROM problems JOIN messages USING (message_id)",
		`list(lists ORDER BY lists) = ['general hackers', 'general hackers', 'hackers', 'hackers performance']
			FROM (SELECT string_agg(list, ' ' ORDER BY list) AS lists FROM postings GROUP BY message_id)`,
	} {
		if ask(t, db, "SELECT "+fact) != "true" {
			t.Errorf("this is not so: %s", fact)
		}
	}
	want := viewsOf(t, db)

	// Each id leads to its own mail.
	site := serve(t, db)
	for line := range strings.Lines(ask(t, db, `SELECT concat_ws(' ', claim_id, message_id, candidate_value::INT)
		FROM claims JOIN comparisons USING (message_id)`)) {
		claim := strings.Fields(line)
		contains(t, output(t, "show", "--db", db, claim[0]), claim[2])
		contains(t, get(t, site+"/claims/"+claim[0], http.StatusOK), claim[2], "/thread/"+url.PathEscape(claim[1]))
	}
	for _, one := range mail[:len(mail)-1] {
		plan := output(t, "plan", "--db", db, writeMbox(t, one))
		figure := strings.Fields(strings.SplitAfter(one, "patched:")[1])[0]
		ids := strings.Fields(ask(t, db, "SELECT claim_id FROM claims JOIN results USING (message_id) WHERE value = "+figure))
		if !slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(plan, id) }) {
			t.Errorf("the plan for %s tps names none of the claims %v", figure, ids)
		}
	}
	succeed(t, "reparse", "--db", db)
	want.check(t, viewsOf(t, db))

	for seed := range uint64(3) {
		db := newDB(t)
		if slices.Reverse(mail); seed > 0 {
			seeded(seed).Shuffle(len(mail), func(i, j int) { mail[i], mail[j] = mail[j], mail[i] })
		}
		for part := range slices.Chunk(mail, int(seed)+1) {
			succeed(t, "ingest", "--db", db, writeMbox(t, part...))
		}
		want.check(t, viewsOf(t, db))
	}
}

func TestMailOfFormat1IsKnownAgain(t *testing.T) {
	t.Parallel()
	db, fresh := unpackWarehouse(t, filepath.Join("testdata", "released", "format-1.duckdb.gz")), newDB(t)
	// The released warehouse has its own copy of the text, so the examples may change.
	var stored []string
	reading(t, db, func(column func(string) []string) {
		stored = column(`SELECT concat('From ada@example.org Wed Jan  1 10:00:00 2020', e'\nFrom: ', author, ' <', address,
			e'>\nDate: ', strftime(sent_at, '%d %b %Y %H:%M:%S +0000'), e'\nSubject: ', subject, e'\nMessage-ID: <', id,
			e'>\nList-Id: <other.example.org>\n\n', body, e'\n') FROM hearsay_tables.mails WHERE refs = '' ORDER BY id`)
	})
	again := writeMbox(t, stored...)
	contains(t, output(t, "ingest", "--db", db, again), fmt.Sprintf("Read %d messages, 0 new ones", len(stored)), "holds 6 messages")

	// A mail that format 1 would have taken for a copy.
	changed := writeMbox(t, strings.TrimSuffix(stored[0], ".\n\n")+", but that was the wrong build.\n")
	contains(t, output(t, "ingest", "--db", db, changed), "1 new one", "holds 7 messages")

	// After a reparse, ids are those of a new warehouse.
	succeed(t, "reparse", "--db", db)
	succeed(t, "ingest", "--db", fresh, again, changed)
	const ids = "SELECT DISTINCT message_id || ' ' || run_id FROM results SEMI JOIN (FROM postings WHERE list = 'other') USING (message_id) ORDER BY 1"
	if got, want := ask(t, db, ids), ask(t, fresh, ids); got != want || want == "" {
		t.Errorf("the runs are\n%s\nwant\n%s", got, want)
	}
	contains(t, output(t, "ingest", "--db", db, writeMbox(t, stored...)), "0 new ones", "holds 7 messages")
}
