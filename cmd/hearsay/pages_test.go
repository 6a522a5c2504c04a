package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// An element is part of a page.
type element struct{ *html.Node }

func open(t *testing.T, address string) element {
	t.Helper()
	root, err := html.Parse(strings.NewReader(get(t, address, http.StatusOK)))
	must(t, err)
	return element{root}
}

// all returns the elements within that have a tag and, if one is given after a dot, a class.
func (e element) all(selector string) (found []element) {
	tag, class, _ := strings.Cut(selector, ".")
	for n := range e.Descendants() {
		if n.Type == html.ElementNode && (tag == "" || n.Data == tag) && (class == "" || slices.Contains(strings.Fields(element{n}.attr("class")), class)) {
			found = append(found, element{n})
		}
	}
	return found
}

func (e element) attr(name string) string {
	if i := slices.IndexFunc(e.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return e.Attr[i].Val
	}
	return ""
}

func (e element) text() string {
	var text strings.Builder
	for n := range e.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

func (e element) texts(selector string) (texts []string) {
	for _, found := range e.all(selector) {
		texts = append(texts, found.text())
	}
	return texts
}

// links returns where the links with some text lead.
func (e element) links(text string) (addresses []string) {
	for _, a := range e.all("a") {
		if a.text() == text {
			addresses = append(addresses, a.attr("href"))
		}
	}
	return addresses
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// madeUp returns a mail for an mbox. Its other headers come before its body, and a blank line.
func madeUp(id string, day int, rest string) string {
	return fmt.Sprintf("From a@example.org Mon Jul  1 10:00:00 2024\nFrom: Author of %s <%[1]s-author@example.org>\nMessage-ID: <%[1]s@example.org>\n"+
		"Date: %d Jul 2024 10:00:00 +0000\nSubject: Re: About it\n%s\n\n", id, day, rest)
}

func mboxOf(t *testing.T, mails ...string) string {
	mbox := filepath.Join(t.TempDir(), "made-up.mbox")
	must(t, os.WriteFile(mbox, []byte(strings.Join(mails, "")), 0o600))
	return mbox
}

func mailDB(t *testing.T, mails ...string) string {
	db := newDB(t)
	succeed(t, "ingest", "--db", db, mboxOf(t, mails...))
	return db
}

func TestAThreadIsNestedAsItsHeadersSay(t *testing.T) {
	t.Parallel()
	const count, lost = 80, "m7@example.org"
	random := rand.New(rand.NewPCG(1, 2))
	want, references := map[string]string{"m0@example.org": ""}, map[string]string{}
	mails := []string{madeUp("m0", 1, "\nThe first.")}
	for i := 1; i < count; i++ { // mostly deep, and with dates in any order
		id, parent := fmt.Sprintf("m%d@example.org", i), fmt.Sprintf("m%d@example.org", max(0, i-1-random.IntN(4)))
		if i == 8 {
			parent = lost
		}
		if want[id], references[id] = parent, references[parent]+" <"+parent+">"; parent == lost {
			want[id] = want[lost]
		}
		if id != lost {
			mails = append(mails, madeUp(fmt.Sprint("m", i), 1+random.IntN(28), "In-Reply-To: <"+parent+">\nReferences:"+references[id]+"\n\nReply "+id))
		}
	}
	items := open(t, serve(t, mailDB(t, mails...))+"/thread/m3@example.org").all("ol.thread")[0].all("li")
	if len(items) != count-1 {
		t.Fatalf("the page has %d mails", len(items))
	}
	// A mail stands under the nearest one above it that is set in one step less.
	above := []string{""}
	for _, item := range items {
		var depth int
		_, err := fmt.Sscanf(item.attr("style"), "--depth: %d", &depth)
		must(t, err)
		id := strings.TrimPrefix(item.all("a.said")[0].attr("href"), "/mail/")
		if depth >= len(above) || above[depth] != want[id] {
			t.Fatalf("%s is at depth %d below %q, and answers %s", id, depth, above, want[id])
		}
		if indirect := strings.HasSuffix(references[id], "<"+lost+">"); indirect != strings.Contains(item.text(), "missing mail") {
			t.Errorf("%s has the references %s, and says: %s", id, references[id], item.text())
		}
		above = append(above[:depth+1], id)
	}
}

func TestAThreadShowsWhereItsSubjectChanges(t *testing.T) {
	t.Parallel()
	reply := func(id, subject string) string {
		return strings.Replace(madeUp(id, 2, "In-Reply-To: <first@example.org>\n\nFrom "+id), "Re: About it", subject, 1)
	}
	site := serve(t, mailDB(t, madeUp("first", 1, "\nThe first."), reply("a", "RE: [HACKERS] Re: About  it"), reply("b", "[PATCH 1/2] A part of it")))
	same(t, "subjects", open(t, site+"/thread/a@example.org").all("ol.thread")[0].texts("p"), "[PATCH 1/2] A part of it")
}

func TestAMailsPageDrawsEveryRunOrLinksToIt(t *testing.T) {
	t.Parallel()
	const variants, cases = 100, 400
	var runs, table strings.Builder
	for i := range variants {
		fmt.Fprintf(&runs, "v%d: %d tps\n", i+1, 5000+7*i)
	}
	for i := range cases {
		fmt.Fprintf(&table, "a long name that all of these cases share q%-4d | %9d | %10d\n", i, 1000+i, 2000+i)
	}
	site := serve(t, mailDB(t, madeUp("runs", 1, "\npgbench -S\n\nmaster: 4000 tps\n"+runs.String()),
		madeUp("cases", 1, "\ncase"+strings.Repeat(" ", 46)+"| master ms | patched ms\n"+table.String())))
	// The labels in the narrow charts, which must be whole however they are wrapped.
	drawn := func(page element) string {
		var words []string
		for _, chart := range page.all("svg.narrow") {
			words = append(words, chart.texts("text")...)
		}
		return " " + strings.ReplaceAll(strings.Join(words, " "), ",", "") + " "
	}
	labels := drawn(open(t, site+"/mail/runs@example.org"))
	for i := range variants {
		contains(t, labels, fmt.Sprintf(" v%d ", i+1))
	}

	page := open(t, site+"/mail/cases@example.org")
	same(t, "notes", page.texts("p.note"), "Charts left out: 2. Show all", "Rows left out: 360. Show all")
	page = open(t, site+"/mail/cases@example.org"+page.links("Show all")[0])
	same(t, "notes", page.texts("p.note"))
	if labels = drawn(page); len(page.all("tr")) != 1+cases {
		t.Errorf("the tables have %d rows", len(page.all("tr")))
	}
	for i := range cases {
		contains(t, labels, fmt.Sprintf(" long name that all of these cases share q%d ", i))
	}
}

func TestOnlyProseIsWrappedAnew(t *testing.T) {
	t.Parallel()
	const prose = "I ran the read-only workload on the big machine last night, with the data in\nmemory, and these are the lines that it printed at the end of the second run.\n"
	const fields = "number of transactions that were actually processed: 1288728\nthe latency on average over the whole run was measured: 0.093 ms\n" +
		"Reviewed by the author of the patch, and by two other people too\nDiscussion: none\n"
	body := open(t, serve(t, mailDB(t, madeUp("run", 1, "\n"+prose+fields)))+"/mail/run@example.org").all("pre.body")[0]
	if soft := body.all("span.soft"); len(soft) != 1 || !strings.HasPrefix(soft[0].NextSibling.Data, "memory") {
		t.Errorf("%d ends of lines may go, and only the first should", len(soft))
	}
}

func TestConsoleShowsValuesAsDuckDBDoes(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t)) + "/sql?q="
	for _, value := range []string{
		"INTERVAL 90 MINUTES", "INTERVAL '14 months 3 days' - INTERVAL '1.5 seconds'", "-INTERVAL 1 DAY", "INTERVAL 100 HOURS", "INTERVAL 0 DAYS",
		"'inf'::DOUBLE", "'-inf'::FLOAT", "'nan'::DOUBLE", "'infinity'::TIMESTAMP", "'-infinity'::DATE", "'infinity'::TIMESTAMP_NS",
	} {
		cells := open(t, site+url.QueryEscape(fmt.Sprintf("SELECT v, v::TEXT, [v] FROM (SELECT %s AS v)", value))).texts("td")
		same(t, value, cells, cells[1], cells[1], `["`+cells[1]+`"]`)
	}
}

func TestConsoleKnowsAnIDUnderAnyName(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t))
	query := site + "/sql?q=" + url.QueryEscape(`SELECT message_id AS m, thread_id AS the_thread, claim_id AS c, 'nobody@example.org' AS a
		FROM claims JOIN messages USING (message_id) WHERE message_id = 'partitions-v1@example.org'`)
	var links []string
	for _, a := range open(t, query).all("tbody")[0].all("a") {
		links = append(links, a.attr("href"))
	}
	same(t, "links", links, "/mail/partitions-v1@example.org", "/thread/partitions-v1@example.org", "/claims/6e3cb4fc0fae")
	contains(t, get(t, query+"&format=csv", http.StatusOK), "partitions-v1@example.org,partitions-v1@example.org,6e3cb4fc0fae,nobody@***********\n")

	page := open(t, site+"/sql?q="+url.QueryEscape("FROM range(25000)"))
	same(t, "notes", page.texts("p.note"), "Only the first 500 rows are shown. Download all of it")
	if file := get(t, site+page.links("Download all of it")[0], http.StatusOK); strings.Count(file, "\n") != 25001 || !strings.HasSuffix(file, "\n24999\n") {
		t.Errorf("the file has %d lines", strings.Count(file, "\n"))
	}
}

func TestEachNotebooksQueriesOpenInTheConsole(t *testing.T) {
	t.Parallel()
	site := serve(t, examplesDB(t))
	var notebooks []string
	for _, heading := range open(t, site+"/notebooks").all("h2") {
		notebooks = append(notebooks, heading.all("a")[0].attr("href"))
	}
	fromThread := open(t, site+"/thread/prepared@example.org").links("Its gains, version by version")[0]
	for _, path := range append(notebooks, fromThread) {
		cards := open(t, site+path).all("div.card")
		if len(cards) < 3 {
			t.Errorf("%s has %d queries", path, len(cards))
		}
		for _, card := range cards {
			console := open(t, site+card.links("Open in the console")[0])
			same(t, card.texts("pre")[0], console.texts("td"), card.texts("td")...)
		}
	}
	page := open(t, site+fromThread)
	contains(t, page.texts("option")[0], "Split the buffer mapping lock further")
	if cells := strings.Join(page.texts("td"), " "); !strings.Contains(cells, "prepared@example.org") || strings.Contains(cells, "partitions") {
		t.Errorf("the notebook is not about the thread that links to it: %s", cells)
	}
}
