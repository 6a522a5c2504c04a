package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestForgettingLeavesWhatNeverLoadingWould(t *testing.T) {
	t.Parallel()
	mail := slices.Concat(madeUpMail(4, 0), clashingMail()[:3], clashingMail()[7:])
	// Of a cross-posted mail the stored copy stays, whichever source it came from.
	mail = slices.DeleteFunc(mail, func(m string) bool {
		return !strings.Contains(m, "List-Id: <hackers") && strings.Contains(m, "List-Id")
	})
	seeded(1).Shuffle(len(mail), func(i, j int) { mail[i], mail[j] = mail[j], mail[i] })
	halves := []string{writeMbox(t, mail[:len(mail)/2]...), writeMbox(t, mail[len(mail)/2:]...)}
	db := newDB(t)
	for i, gone := range halves {
		fresh := newDB(t)
		succeed(t, "ingest", "--db", db, halves[0], halves[1])
		succeed(t, "forget", "--db", db, gone)
		succeed(t, "ingest", "--db", fresh, halves[1-i])
		viewsOf(t, fresh).check(t, viewsOf(t, db))
	}
}

func TestForgottenMailKeepsItsReplay(t *testing.T) {
	t.Parallel()
	db := unpackWarehouse(t, filepath.Join("testdata", "released", "format-2.duckdb.gz"))
	const replayed = "SELECT count(*) || ' ' || coalesce(string_agg(author), 'nobody') FROM replays LEFT JOIN claims USING (claim_id)"
	contains(t, output(t, "forget", "--db", db, "prepared@example.org"), "Forgot 1 message.", "Kept 1 replay")
	succeed(t, "ingest", "--db", db, writeMbox(t, takesAnID))
	contains(t, ask(t, db, replayed), "1 nobody")
	succeed(t, "ingest", "--db", db, examples)
	contains(t, ask(t, db, replayed), "1 Example Tester")
	contains(t, output(t, "forget", "--db", db, examples, "--replays"), "Forgot 1 message.", "Kept 5 messages", "Deleted 1 replay")
	contains(t, ask(t, db, replayed), "0 nobody")
}
