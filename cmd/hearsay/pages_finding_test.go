package main

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

func TestIDsAndWordsAreFound(t *testing.T) {
	t.Parallel()
	db := historyDB(t)
	hash := ask(t, db, "SELECT commit FROM commits WHERE thread_id IS NOT NULL")
	ofCommit := ask(t, db, "SELECT message_id FROM commits WHERE thread_id IS NOT NULL")
	by := func(name, mail string) string { return strings.Replace(mail, "Author of", name, 1) }
	succeed(t, "ingest", "--db", db, mboxOf(t, by("Alvaro", madeUp("plain", 1, "\nThe patch is 5% faster than "+hash[:9]+" was.")),
		by("=?utf-8?q?=C3=81lvaro_S=C3=B8ren?=", madeUp("accented", 2, "\nIt is 7% slower."))))
	site := serve(t, db)

	const mail, claim = "partitions-v1@example.org", "6e3cb4fc0fae"
	for query, want := range map[string][]string{
		hash: {hash}, strings.ToUpper(hash[:7]): {hash}, hash[:9]: {hash, "plain@example.org"}, claim: {mail + "#claim-" + claim},
		"<prepared@example.org>": {"prepared@example.org"}, "Message-ID: <prepared@example.org>": {"prepared@example.org"},
		"https://www.postgresql.org/message-id/flat/prepared%40example.org": {"prepared@example.org"},
		mail: {mail, hash}, "nobody@example.org": nil, "0123456789ab": nil,
	} {
		var got []string
		for _, id := range listed(open(t, site+"/search?q="+url.QueryEscape(query)), "/mail/") {
			got = append(got, strings.Replace(id, ofCommit, hash, 1))
		}
		same(t, query, got, want...)
	}
	same(t, "an id out of the period", listed(open(t, site+"/search?since=2024&committed=yes&q="+claim), "/mail/"))
	same(t, "the command", firstColumn(t, db, "search "+claim), mail)

	for query, want := range map[string]int{
		"q=Álvaro": 2, "author=ÁLVARO": 2, "author=soren+alvaro": 1, "q=faster+patch&year=2024": 1, "q=%22faster+patch%22": 0,
		"q=%22patch+is+5%22": 1, "q=slower+alvaro": 1, "since=July+2024": 2, "until=March+2020&since=1+Jan+2020": 0,
	} {
		if got := len(open(t, site+"/claims?"+query).all("a.said")); got != want {
			t.Errorf("%s gives %d claims, want %d", query, got, want)
		}
	}
	for path, why := range map[string]string{
		"/search?q=lock&since=2020-02-30": "the calendar has no such day", "/claims?q=lock&since=2021&until=2020": "later than",
	} {
		contains(t, get(t, site+path, http.StatusBadRequest), why, `value="lock"`, "aria-invalid")
	}
	for path, kind := range map[string]string{"/thread/x": "thread", "/notebooks/thread?thread=x": "thread", "/mail/x": "mail", "/claims/x": "claim"} {
		contains(t, get(t, site+path, http.StatusNotFound), "No such "+kind)
	}
}

func TestConsoleShowsAWayOnFromPsql(t *testing.T) {
	t.Parallel()
	db := examplesDB(t)
	console := serve(t, db) + "/sql?q="
	for query, want := range map[string]string{
		"FROM claims WHERE verdict = $1":                      "$1 has no value; write the value in its place",
		"FROM claims WHERE verdict = $1 OR text = $a":         "$1 has no value",
		"FROM claims WHERE verdict = ?":                       "a parameter has no value",
		"FROM claims WHERE verdict = :'v'":                    "psql's variable :'v' has no value",
		"/* mine */ INSERT INTO claims VALUES (1)":            "the command ingest adds some",
		"INSERT INTO mails VALUES (1)":                        "read-only",
		"CREATE TEMP TABLE t (a INT); INSERT INTO t SELECT b": `"b"`,
		`FROM claims WHERE author = "O'Neil"`:                 `for a string, write 'O''Neil'`,
		"SELECT `text` FROM claims":                           "backticks quote nothing",
		"SELECT '`', nothing_such FROM claims":                "Referenced column",
		`\timing`:                                             `\d NAME`,
		`\d mails`:                                            `there is no view mails; \d lists them`,
		"FROM mails":                                          "Mail is in messages",
		"FROM public.claims":                                  "write claims, with no schema",
	} {
		page := get(t, console+url.QueryEscape(query), http.StatusBadRequest)
		if contains(t, page, want); strings.Contains(page, "hearsay_tables") {
			t.Errorf("%s suggests a private table", query)
		}
	}
	same(t, `\d claims`, open(t, console+url.QueryEscape(`\d claims`)).texts("td")[:2], "claim_id", "VARCHAR")
	contains(t, get(t, console+url.QueryEscape(`\dt;`)+"&format=csv", http.StatusOK), "view,one_row_is\nmessages,")

	// What is offered in place of PostgreSQL's own must run.
	offered := regexp.MustCompile(`write it as (.*)`)
	purposes := strings.NewReplacer(" for a date, or ", ", ", " for a number", "")
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{})
	must(t, err)
	defer w.Close()
	for _, lacking := range []string{
		"to_char(sent_at, 'YYYY')", "to_date('1', 'D')", "to_timestamp('1', 'D')", "to_number('1', '9')", "subject ~* 'a'", "subject !~* 'a'",
		"regexp_match(subject, 'a')", "regexp_substr(subject, 'a')", "regexp_like(subject, 'a')", "btrim(subject)", "to_tsvector(body)", "to_tsquery('a')",
		"'{}'::jsonb", "json_agg(subject)", "jsonb_agg(subject)", "json_build_object('a', 1)", "jsonb_build_object('a', 1)",
	} {
		_, err := w.Query(t.Context(), "SELECT "+lacking+" FROM messages LIMIT 0", nil)
		if err == nil || !offered.MatchString(err.Error()) {
			t.Errorf("%s: %v", lacking, err)
			continue
		}
		_, err = w.Query(t.Context(), "SELECT "+purposes.Replace(offered.FindStringSubmatch(err.Error())[1])+" FROM messages",
			func([]warehouse.Column, []any) error { return nil })
		must(t, err)
	}
}
