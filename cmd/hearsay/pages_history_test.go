package main

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/mail/checked"
)

// historyDB returns a warehouse with the examples, and the commit of the patch that three of them discuss.
func historyDB(t *testing.T) string {
	db := newDB(t)
	succeed(t, "ingest", "--db", db, "--commits", exampleHistory(t), examples)
	return db
}

// firstColumn returns the first field of each row that a command lists.
func firstColumn(t *testing.T, db, command string) (ids []string) {
	out, err := runPrinted(t, "hearsay "+command+" --format csv", "", "HEARSAY_DB="+db)
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	for line := range strings.Lines(out) {
		id, _, _ := strings.Cut(line, ",")
		ids = append(ids, id)
	}
	return ids[1:]
}

// listed returns what follows a mark in the link of each item on a page.
func listed(page element, mark string) (ids []string) {
	for _, a := range page.all("a.said") {
		_, id, _ := strings.Cut(a.attr("href"), mark)
		ids = append(ids, id)
	}
	return ids
}

func TestPagesListWhatTheCommandsDo(t *testing.T) {
	t.Parallel()
	db := historyDB(t)
	site := serve(t, db)
	flags := func(query string) string {
		return strings.NewReplacer("&", " --", "committed=yes", "committed", "committed=no", "committed=false").Replace("&" + query)
	}
	for query, count := range map[string]int{
		"committed=yes": 4, "committed=no": 3, "ground=named": 1, "ground=adjacent&committed=yes": 3, "cause=no_figures": 1, "cause=unpaired": 0,
		"since=2019-05-20&until=2019-05": 2,
	} {
		want := firstColumn(t, db, "claims"+flags(query))
		if same(t, query, listed(open(t, site+"/claims?"+query), "#claim-"), want...); len(want) != count {
			t.Errorf("%s gives %d claims, want %d", query, len(want), count)
		}
	}
	for _, c := range []struct {
		words, query string
		count        int
	}{
		{"LÖCK buffer", "since=2019", 4}, {`"mapping lock"`, "until=2019-05-20", 2}, {`"lock mapping"`, "since=2019", 0}, {"buff", "since=2019", 0},
		{"faster", "committed=yes", 2}, {"faster", "committed=no", 2},
	} {
		want := firstColumn(t, db, "search "+c.words+flags(c.query))
		page := open(t, site+"/search?q="+url.QueryEscape(c.words)+"&"+c.query)
		if same(t, c.words, listed(page, "/mail/"), want...); len(want) != c.count {
			t.Errorf("%s, %s gives %d mails, want %d", c.words, c.query, len(want), c.count)
		}
	}
	contains(t, get(t, site+"/claims?cause=no_figures", http.StatusOK), checked.InPlainWords("no_figures"))
	get(t, site+"/claims?ground=shaky", http.StatusBadRequest)
}

func TestPagesSayThatACommitWasReverted(t *testing.T) {
	t.Parallel()
	db, repo := newDB(t), exampleHistory(t)
	git := exec.Command("git", "-C", repo, "-c", "user.name=Ada", "-c", "user.email=ada@example.org",
		"commit", "-q", "--allow-empty", "-m", `Revert "Split the buffer mapping lock further"`)
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	must(t, git.Run())
	succeed(t, "ingest", "--db", db, "--commits", repo, examples)
	site := serve(t, db)
	hash := ask(t, db, "SELECT commit FROM commits WHERE reverted_by IS NOT NULL")
	revert := ask(t, db, "SELECT max(reverted_by) FROM commits")
	for _, path := range []string{"/claims?q=25%25", "/search?q=reviewer", "/mail/partitions-v2@example.org", "/thread/partitions-v2@example.org", "/mail/" + hash} {
		contains(t, open(t, site+path).text(), "reverted by "+revert[:10])
	}
	contains(t, open(t, site+"/notebooks/thread?thread=partitions-v2@example.org").text(), revert, "commit "+hash[:10]+" (reverted)")
}

func TestPagesFollowAPatchToItsCommit(t *testing.T) {
	t.Parallel()
	db := historyDB(t)
	site := serve(t, db)
	hash := ask(t, db, "SELECT commit FROM commits WHERE thread_id IS NOT NULL")
	for _, path := range []string{"/claims?q=25%25", "/search?q=reviewer", "/mail/partitions-v2@example.org", "/thread/partitions-v2@example.org"} {
		commits := open(t, site+path).links("committed " + hash[:10])
		if len(commits) != 1 {
			t.Fatalf("%s links to the commits %q", path, commits)
		}
		contains(t, open(t, site+commits[0]).text(), "That is 22% faster.", "Discussed in Split the buffer mapping lock further")
	}
	same(t, "totals", open(t, site).all("dl.tiles")[0].texts("div")[:2], "mails6", "commits2")
	same(t, "never committed", open(t, site+"/mail/prepared@example.org").texts(".committed"))

	var claimed []string
	for _, row := range open(t, site+"/notebooks/thread?thread=partitions-v2@example.org").all("tr") {
		if cells := row.texts("td"); slices.Contains(cells, "claimed") {
			step, _, _ := strings.Cut(cells[0], ",")
			claimed = append(claimed, step+": "+cells[2])
		}
	}
	same(t, "claimed gains", claimed, "2019-05-06: 25", "v2: 24", "commit "+hash[:10]+": 22")
}

func TestPagesSayWhatIsCorrected(t *testing.T) {
	t.Parallel()
	db := mailDB(t, sweep, madeUp("reply", 2, "In-Reply-To: <sweep@example.org>\n\nSo at 8 clients the patch is 10% faster."), madeUp("other", 3, "\nIt is 5% faster."))
	site, file := serve(t, db), filepath.Join(t.TempDir(), "fix.toml")
	marks := func(path string) int { return len(open(t, site+path).all("span.corrected")) }
	// The two claims about 8 clients are corrected, and not the one about 64.
	paths := map[string]int{"/": 2, "/claims": 2, "/thread/sweep@example.org": 2, "/mail/sweep@example.org": 1, "/mail/reply@example.org": 1, "/mail/other@example.org": 0}
	for path := range paths {
		if n := marks(path); n > 0 {
			t.Errorf("%s has %d marks before any correction", path, n)
		}
	}

	// The correction is made with the command that the page prints.
	must(t, os.WriteFile(file, []byte("note = \"Ask <b>me</b>\"\n[[result]]\nvalue = 1010\ndrop = true\n[[result]]\nvalue = 5500\nvariant = \"v2\"\n"), 0o600))
	commands := open(t, site+"/mail/sweep@example.org").texts(".command")
	if out, err := runPrinted(t, commands[len(commands)-1], "", "VISUAL=cp "+file); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for path, want := range paths {
		if n := marks(path); n != want {
			t.Errorf("%s has %d marks, want %d", path, n, want)
		}
	}
	page := open(t, site+"/mail/sweep@example.org")
	contains(t, page.texts("p.card")[0], "A user has corrected this reading: Ask <b>me</b>")
	same(t, "figures", page.all("pre.body")[0].texts("mark.corrected"), "5500")
	contains(t, page.texts("figcaption")[0], "corrected")
	contains(t, open(t, site+"/notebooks/thread").all("svg.narrow")[0].text(), "corrected")
}
