package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/warehouse"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// mailsInThread is how many different mails madeUpMail writes for each thread.
const mailsInThread = 6

// madeUpMail returns mbox entries, oldest first. Each thread has a patch of about patchBytes, which fills batches cheaply.
func madeUpMail(threads, patchBytes int) []string {
	random := seeded(1)
	line := "+\tslot = next_slot(ring, slot); /* walk on until a free one turns up, and take that */\n"
	patch := "diff --git a/ring.c b/ring.c\n--- a/ring.c\n+++ b/ring.c\n@@ -1,0 +1,9 @@\n" + strings.Repeat(line, 1+patchBytes/len(line))
	var out []string
	for n := range threads {
		id := func(i int) string { return fmt.Sprintf("<t%d.%d@example.org>", n, i) }
		mail := func(i int, who, list, headers, body string) {
			sent := time.Date(2020, 1, 1, n, i, 0, 0, time.UTC)
			subject := fmt.Sprintf("Shorten ring walk %d", n)
			if i > 0 {
				subject = "Re: " + subject
			}
			out = append(out, fmt.Sprintf("From %[1]s@example.org %[2]s\nFrom: %[1]s <%[1]s@example.org>\nList-Id: <%[3]s.example.org>\nDate: %[4]s\nSubject: %[5]s\nMessage-ID: %[6]s\n%[7]s\n%[8]s\n",
				who, sent.Format(time.ANSIC), list, sent.Format(time.RFC1123Z), subject, id(i), headers, body))
		}
		base, gain := 1000+random.IntN(90000), 10+random.IntN(30)
		figures := fmt.Sprintf("On a 16-core Xeon with 64GB of RAM and shared_buffers = 2GB, I ran pgbench -s 2 -c 8 -T 60:\n\n"+
			"master:  %d tps\npatched: %d tps\n\nThe patch is %d%% faster.\n", base, base*(100+gain)/100, gain*(1+n%2))
		quote := "Ada wrote:\n> " + strings.ReplaceAll(strings.TrimSpace(figures), "\n", "\n> ") + "\n\n"
		mixed := "Content-Type: multipart/mixed; boundary=cut\n"
		withPatch := func(text string) string {
			return "--cut\n\n" + text + "--cut\nContent-Type: text/x-diff\nContent-Disposition: attachment; filename=ring.patch\n\n" + patch + "--cut--\n"
		}
		if n%10 == 3 { // the original is missing, so a quote stands in
			mail(0, "Ada", "hackers", "", "The figures went out under separate cover.\n")
		} else {
			mail(0, "Ada", "hackers", mixed, withPatch(figures))
		}
		mail(1, "Ben", "hackers", "In-Reply-To: "+id(0)+"\n", quote+"Could you add a comment on the loop?\n")
		mail(2, "Cy", "hackers", "References: "+id(0)+" "+id(1)+"\n", quote+"I would like that too.\n")
		mail(3, "Ada", "hackers", "In-Reply-To: "+id(0)+"\n", fmt.Sprintf("In other words, those numbers show that the patch is %d%% faster.\n", gain))
		mail(4, "Dee", "hackers", "", "My mailer drops the references, sorry.\n")
		mail(5, "Eve", "hackers", "References: "+id(0)+" "+id(2)+"\n", fmt.Sprintf("transaction type: <builtin: select only>\nscaling factor: 50\nquery mode: simple\n"+
			"number of clients: 8\nnumber of threads: 8\nduration: 60 s\nnumber of transactions actually processed: %d\ntps = %d.000000 (without initial connection time)\n", 60*(base+7), base+7))
		switch n % 10 {
		case 1:
			mail(0, "Ada", "performance", mixed, withPatch(figures+"\n-- \nSent through the performance list\n"))
		case 2:
			mail(1, "Ben", "general", "In-Reply-To: "+id(0)+"\n", quote+"Could you add a comment on the loop?\n")
		case 4: // a copy that differs in nothing but its references
			mail(2, "Cy", "hackers", "In-Reply-To: "+id(0)+"\n", quote+"I would like that too.\n")
		case 5: // nested past the limit, so that it cannot be read whole
			var nested strings.Builder
			for depth := range 200 {
				fmt.Fprintf(&nested, "--b%d.\nContent-Type: multipart/mixed; boundary=b%d.\n\n", depth, depth+1)
			}
			out = slices.Delete(out, len(out)-2, len(out)-1)
			mail(4, "Dee", "hackers", "Content-Type: multipart/mixed; boundary=b0.\n", nested.String())
		}
	}
	return out
}

// writeArchive spreads mail over some mbox files in a new folder, with a file that is not mail, and returns the folder.
func writeArchive(t *testing.T, mail []string, files int) string {
	t.Helper()
	dir := t.TempDir()
	for i := range files {
		text := strings.Join(mail[i*len(mail)/files:(i+1)*len(mail)/files], "")
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%02d.mbox", i)), []byte(text), 0o644))
	}
	must(t, os.WriteFile(filepath.Join(dir, "00.noise"), bytes.Repeat([]byte{0, 1, 2, 3}, 100), 0o644))
	return dir
}

func newDB(t testing.TB) string { return filepath.Join(t.TempDir(), "w.duckdb") }

// succeed runs hearsay, which TestMain has put on the path, as a process of its own.
func succeed(t testing.TB, args ...string) {
	t.Helper()
	if out, err := exec.Command("hearsay", args...).CombinedOutput(); err != nil {
		t.Fatalf("hearsay %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

// reading gives work a way to get the first column of a query, as text.
func reading(t testing.TB, db string, work func(column func(query string) []string)) {
	t.Helper()
	w, err := warehouse.Open(t.Context(), db, warehouse.Options{})
	must(t, err)
	defer func() { must(t, w.Close()) }()
	work(func(query string) (out []string) {
		_, err := w.Query(t.Context(), query, func(_ []warehouse.Column, values []any) error {
			out = append(out, fmt.Sprint(values[0]))
			return nil
		})
		must(t, err)
		return out
	})
}

func ask(t testing.TB, db, query string) (answer string) {
	t.Helper()
	reading(t, db, func(column func(string) []string) { answer = strings.Join(column(query), "\n") })
	return answer
}

const publicViews = "SELECT view_name FROM duckdb_views() WHERE schema_name = 'main' AND NOT internal ORDER BY 1"

// views holds the sorted rows of every public view.
type views map[string][]string

func viewsOf(t *testing.T, db string) views {
	t.Helper()
	all := views{}
	reading(t, db, func(column func(string) []string) {
		for _, name := range column(publicViews) {
			from := name
			if name == "attachments" { // too large to compare as text
				from = "(SELECT * REPLACE (hash(text) AS text) FROM attachments)"
			}
			all[name] = column("SELECT v::VARCHAR FROM " + from + " v ORDER BY 1")
		}
	})
	return all
}

func (want views) check(t *testing.T, got views) {
	t.Helper()
	for name, rows := range want {
		if slices.Equal(rows, got[name]) {
			continue
		}
		i := 0
		for i < min(len(rows), len(got[name])) && rows[i] == got[name][i] {
			i++
		}
		t.Errorf("%s has %d rows, want %d; the first to differ:\n got %q\nwant %q", name, len(got[name]), len(rows),
			got[name][i:min(i+1, len(got[name]))], rows[i:min(i+1, len(rows))])
	}
}

// cleanViews returns the views of one undisturbed run, once sure that they hold every case that madeUpMail plants.
func cleanViews(t *testing.T, db string, threads int) views {
	t.Helper()
	for _, fact := range []string{
		fmt.Sprintf("count(*) = %d AND count(DISTINCT thread_id) = %d FROM messages", threads*mailsInThread, threads),
		fmt.Sprintf("count(*) = %d AND bool_or(quoted) AND NOT bool_and(quoted) FROM comparisons", threads),
		"count(figures_message_id) > 0 AND bool_or(verdict = 'overstated') FROM claims",
		"count(*) > count(DISTINCT message_id) FROM postings",
		"count(*) > 1 FROM problems",
		"count(*) > 0 FROM attachments",
		"count(*) > 0 FROM findings",
		"count(*) > 0 FROM settings",
		"count(*) > 0 FROM environments",
	} {
		if ask(t, db, "SELECT "+fact) != "true" {
			t.Fatalf("after a clean run, this is not so: %s", fact)
		}
	}
	return viewsOf(t, db)
}

func TestShuffledMailGivesTheSameViews(t *testing.T) {
	t.Parallel()
	const threads, runs = 60, 4
	mail, clean := madeUpMail(threads, 500), newDB(t)
	succeed(t, "ingest", "--db", clean, writeArchive(t, mail, 1))
	want := cleanViews(t, clean, threads)
	delete(want, "problems") // a source is a place in a file
	const reasons = "SELECT DISTINCT reason FROM problems ORDER BY 1"
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if seed > 0 {
				soak(t)
			}
			mail, db := slices.Clone(mail), newDB(t)
			if seed == 0 { // every reply before what it answers
				slices.Reverse(mail)
			} else {
				seeded(seed).Shuffle(len(mail), func(i, j int) { mail[i], mail[j] = mail[j], mail[i] })
			}
			for part := range slices.Chunk(mail, len(mail)/runs+1) {
				succeed(t, "ingest", "--db", db, writeArchive(t, part, 2))
			}
			want.check(t, viewsOf(t, db))
			if got, want := ask(t, db, reasons), ask(t, clean, reasons); got != want {
				t.Errorf("the problems are %q, want %q", got, want)
			}
		})
	}
}
