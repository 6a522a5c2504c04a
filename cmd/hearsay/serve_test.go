package main

import (
	"bufio"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/warehouse"
)

const examples = "../../examples"

// markupMail has markup wherever a mail's text is shown, and an address before its figures.
const markupMail = `From: "Example <b id=planted>Author" <private.person@example.org>
Date: Mon, 01 Jul 2024 10:00:00 +0000
Subject: <img id=planted src=x> in a subject
Message-ID: <markup@example.org>

Write to private.person@example.org. </pre><script id=planted>document.title='ran'</script>

 clients | master tps | patched <i id=planted> v2 tps
---------+------------+---------------------------
       1 |       1000 |       1100
       8 |       5000 |       5500

At 8 clients the patch is 50% faster.
`

// examplesDB returns a warehouse with the examples and markupMail.
func examplesDB(t *testing.T) string {
	db, mail := newDB(t), filepath.Join(t.TempDir(), "markup.eml")
	must(t, os.WriteFile(mail, []byte(markupMail), 0o600))
	succeed(t, "ingest", "--db", db, examples, mail)
	return db
}

// serve starts the server on a free port of the loopback, and returns its URL.
func serve(t testing.TB, db string, flags ...string) string {
	cmd := exec.CommandContext(t.Context(), "hearsay", append([]string{"serve", "--db", db, "--listen", "127.0.0.1:0"}, flags...)...)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it was killed
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return regexp.MustCompile(`http://[\d.:]+`).FindString(line)
}

// get fetches a page and checks its status. Headers come as names and values in turn.
func get(t testing.TB, address string, status int, headers ...string) string {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode != status {
		t.Errorf("%s: status %d, want %d\n%s", address, response.StatusCode, status, body)
	}
	return string(body)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(html.UnescapeString(text), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestPagesMaskAddressesAndKeepMarkupAsText(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t))
	for _, path := range []string{"/", "/claims", "/search?q=write", "/mail/markup@example.org", "/thread/markup@example.org",
		"/notebooks/thread?thread=markup@example.org", "/sql?q=FROM+messages", "/sql?q=FROM+results"} {
		page := get(t, site+path, http.StatusOK)
		if found := regexp.MustCompile(`<\w+ id=planted|private\.person@example`).FindString(page); found != "" {
			t.Errorf("%s has %q", path, found)
		}
		contains(t, page, "id=planted")
	}
	// The masked address comes before the figures, which are still the ones marked.
	var got []string
	for _, mark := range open(t, site+"/mail/markup@example.org").all("pre.body")[0].all("mark.result") {
		got = append(got, strings.TrimPrefix(mark.attr("class"), "result ")+" "+mark.text())
	}
	if want := "baseline 1000, candidate 1100, baseline 5000, candidate 5500"; strings.Join(got, ", ") != want {
		t.Errorf("marked are %q, want %s", got, want)
	}
}

func TestClaimsAreFilteredByTheURL(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t))
	for query, want := range map[string]string{
		"": ">7 claims", "verdict=overstated": ">2 claims", "evidence=significant": ">2 claims", "year=2019&verdict=supported": ">1 claim ",
		"author=reviewer": ">1 claim ", "q=prepared": ">1 claim ", "tool=sysbench": "No claim matches", "q=%25'--": "No claim matches",
	} {
		contains(t, get(t, site+"/claims?"+query, http.StatusOK), want)
	}
	get(t, site+"/claims?year=soon", http.StatusBadRequest)
	get(t, site+"/mail/nobody@example.org", http.StatusNotFound)
}

func TestOtherSitesAreRefused(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t))
	get(t, site, http.StatusOK, "Host", "localhost")
	get(t, site, http.StatusForbidden, "Host", "example.org")
	get(t, site, http.StatusForbidden, "Origin", "https://example.org")
	get(t, site, http.StatusForbidden, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image")
	if linked := get(t, site+"/sql?q=SELECT+1", http.StatusOK, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"); strings.Contains(linked, `id="answer"`) {
		t.Error("a link from another site ran a query")
	}
}

func TestConsoleOnlyReadsTheWarehouse(t *testing.T) {
	t.Parallel()
	db, dir := examplesDB(t), t.TempDir()
	must(t, os.WriteFile(dir+"/own.csv", []byte("a\n1\n"), 0o600))
	site := serve(t, db) + "/sql?q="
	for _, query := range []string{
		"DELETE FROM hearsay_tables.results", "CREATE TABLE t (a int)", "FROM '" + dir + "/own.csv'", "FROM glob('" + dir + "/*')",
		"COPY claims TO '" + dir + "/out.csv'", "COPY claims TO '" + db + "'", "ATTACH '" + dir + "/other.duckdb'", "LOAD '" + dir + "/own.duckdb_extension'",
		"SET enable_external_access = true", "SELECT 1; DROP VIEW claims",
	} {
		contains(t, get(t, site+url.QueryEscape(query), http.StatusBadRequest), `class="error"`)
	}
	if files, _ := filepath.Glob(dir + "/*"); len(files) != 1 {
		t.Errorf("the folder now has %v", files)
	}
	if got, want := get(t, site+url.QueryEscape("SELECT count(*) AS n, '=1+1' AS cell FROM claims")+"&format=csv", http.StatusOK), "n,cell\n7,'=1+1\n"; got != want {
		t.Errorf("the CSV is %q, want %q", got, want)
	}
	endless := serve(t, db, "--time-limit", "2s") + "/sql?q=" + url.QueryEscape("SELECT sum(hash(range)) FROM range(1000000000000000)")
	contains(t, get(t, endless, http.StatusBadRequest), "time limit of 2s")
}

func TestPagesFollowTheWarehouse(t *testing.T) {
	t.Parallel()
	db := newDB(t)
	site := serve(t, db)
	contains(t, get(t, site, http.StatusOK), "There is no warehouse yet", "hearsay ingest")

	w, err := warehouse.Open(t.Context(), db, warehouse.Options{Write: true})
	must(t, err)
	contains(t, get(t, site+"/claims", http.StatusServiceUnavailable), "The warehouse is busy")
	must(t, w.Close())
	for _, path := range []string{"/", "/claims", "/search"} {
		contains(t, get(t, site+path, http.StatusOK), "hearsay ingest")
	}

	succeed(t, "ingest", "--db", db, examples)
	contains(t, get(t, site+"/claims", http.StatusOK), ">6 claims")
}

// BenchmarkPages serves the warehouse that HEARSAY_BENCH_DB names, or else the examples.
func BenchmarkPages(b *testing.B) {
	db := os.Getenv("HEARSAY_BENCH_DB")
	if db == "" {
		db = filepath.Join(b.TempDir(), "w.duckdb")
		succeed(b, "ingest", "--db", db, examples)
	}
	mail := ask(b, db, "SELECT message_id FROM comparisons SEMI JOIN claims USING (message_id) GROUP BY ALL ORDER BY count(*) DESC, 1 LIMIT 1")
	site := serve(b, db)
	for _, page := range [][2]string{
		{"overview", "/"}, {"claims", "/claims"}, {"claims-filtered", "/claims?verdict=supported&q=faster"}, {"mail", "/mail/" + url.PathEscape(mail)},
		{"thread", "/thread/" + url.PathEscape(mail)},
	} {
		b.Run(page[0], func(b *testing.B) {
			for b.Loop() {
				get(b, site+page[1], http.StatusOK)
			}
		})
	}
}
