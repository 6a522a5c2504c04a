package main

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/follow"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

func TestFollowLoadsThreeYearsThroughTwoKills(t *testing.T) {
	t.Parallel()
	site, now := newPgarchives(t), time.Now().UTC()
	month := func(ago int) time.Time {
		return time.Date(now.Year(), now.Month()-time.Month(ago), 1, 0, 0, 0, 0, time.UTC)
	}
	mboxes := map[int]string{}
	for ago := range 36 {
		site.post(month(ago).Format("old-200601-a"), month(ago))
		mboxes[ago] = site.post(month(ago).Format("old-200601-b"), month(ago))
	}
	home := t.TempDir()
	command := func(db string, args ...string) *exec.Cmd {
		cmd := exec.Command("hearsay", append(args, "--db", db)...)
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME=", "NETRC=", "HEARSAY_USER=")
		return cmd
	}
	first := func(db string) *exec.Cmd {
		cmd := command(db, "follow", site.list(), "--since", month(35).Format("2006-01"), "--pause", "0")
		cmd.Env = append(cmd.Env, "HEARSAY_USER="+archiveUser, "HEARSAY_PASSWORD="+archivePassword)
		return cmd
	}
	run := func(cmd *exec.Cmd) string {
		t.Helper()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return string(out)
	}
	clean, db := newDB(t), newDB(t)
	contains(t, run(first(clean)), "month 36 of 36", "72 new messages; 36 months fetched", "72 claims")
	want := viewsOf(t, clean)
	delete(want, "followed") // it has the time
	site.requests()

	// Each kill comes in the middle of a mail: with months in the spool, and just after a load.
	for _, ago := range []int{10, 27} {
		cmd, started := first(db), make(chan struct{})
		site.fail(month(ago), breaking(mboxes[ago][:len(mboxes[ago])-40], func() {
			<-started
			if isLocked(t, db) {
				t.Error("the warehouse is open during a download")
			}
			if out, _ := command(db, "follow").CombinedOutput(); !bytes.Contains(out, []byte("another follow is at work")) {
				t.Errorf("a second follow says: %s", out)
			}
			_ = cmd.Process.Kill()
		}))
		must(t, cmd.Start())
		close(started)
		if err := cmd.Wait(); cmd.ProcessState.Exited() {
			t.Fatalf("it was not killed: %v", err)
		}
	}
	run(first(db))
	want.check(t, viewsOf(t, db))
	asked := site.requests()
	for ago := 2; ago < 36; ago++ {
		times, wanted := strings.Count(strings.Join(asked, " "), month(ago).Format("200601")), 1
		if ago == 10 || ago == 27 {
			wanted = 2
		}
		if times != wanted {
			t.Errorf("the month %d ago was asked for %d times, want %d", ago, times, wanted)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(db)); len(files) != 1 {
		t.Errorf("beside the warehouse there are %v", files)
	}
	run(command(db, "news"))

	// The next day, from cron: no login is given, and nothing is written.
	tamper(t, db, "UPDATE hearsay_tables.months SET asked_at = asked_at - INTERVAL 1 DAY")
	site.post("fresh", now)
	same(t, "output", strings.Fields(run(command(db, "follow", "--pause", "0"))))
	if asked := site.requests(); len(asked) > 2 {
		t.Errorf("the next day's run asked for %v", asked)
	}
	same(t, "mails", []string{ask(t, db, "SELECT count(*) || ' ' || min(message_id) FROM messages")}, "73 fresh@example.org")
	news := run(command(db, "news"))
	if contains(t, news, "Shorten the walk of fresh"); strings.Contains(news, "old-2") {
		t.Errorf("the news has an old thread:\n%s", news)
	}

	content, err := os.ReadFile(db)
	must(t, err)
	if bytes.Contains(content, []byte(archivePassword)) || bytes.Contains(content, []byte(archiveUser)) {
		t.Error("the warehouse holds the login")
	}
}

// A follower runs follow in this process, on days of the test's choosing.
type follower struct {
	*testing.T
	*pgarchives
	db    string
	pause time.Duration
}

func newFollower(t *testing.T) *follower {
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "XDG_CONFIG_HOME": "", "NETRC": "", "HEARSAY_USER": archiveUser, "HEARSAY_PASSWORD": archivePassword,
	} {
		t.Setenv(name, value)
	}
	return &follower{T: t, pgarchives: newPgarchives(t), db: newDB(t)}
}

func on(date string) time.Time {
	t, _ := time.Parse(time.DateOnly, date) // "" is no date
	return t
}

// follow returns the errors, as text.
func (f *follower) follow(today, since string, names ...string) string {
	f.Helper()
	run, err := follow.Start(follow.Options{DB: f.db, Pause: f.pause, Now: func() time.Time { return on(today) }, Status: func(string) {}})
	must(f, err)
	defer run.Close()
	targets, err := run.Targets(f.Context(), names, on(since))
	for _, target := range targets {
		_, failure := run.Update(f.Context(), target)
		err = errors.Join(err, failure)
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// asks runs a bare follow, which must succeed and ask for just these months.
func (f *follower) asks(today string, months ...string) {
	f.Helper()
	f.requests()
	same(f.T, "errors on "+today, strings.Fields(f.follow(today, "")))
	same(f.T, "requests on "+today, f.requests(), months...)
}

func (f *follower) has(names ...string) {
	f.Helper()
	same(f.T, "mails", strings.Fields(ask(f, f.db, "SELECT split_part(message_id, '@', 1) FROM messages ORDER BY sent_at, 1")), names...)
}

func TestFollowAsksForAMonthUntilItCanGetNoMoreMail(t *testing.T) {
	f := newFollower(t)
	f.post("nov", on("2023-11-05"))
	f.post("dec", on("2023-12-05"))
	same(t, "errors", strings.Fields(f.follow("2023-12-31", "2023-11-20", f.list())))
	f.post("jan", on("2024-01-01"))
	f.post("late", on("2023-12-31"))
	f.asks("2024-01-02", "202401", "202312")

	w, err := warehouse.Open(t.Context(), f.db, warehouse.Options{Write: true})
	must(t, err)
	_, err = w.Forget(t.Context(), []string{"jan@example.org"}, warehouse.ForgetOptions{})
	must(t, errors.Join(err, w.Close()))
	f.asks("2024-01-07", "202401", "202312")
	f.asks("2024-01-08", "202401")

	f.post("feb", on("2024-02-01"))
	f.post("mar", on("2024-03-01"))
	f.asks("2024-03-20", "202403", "202402", "202401")
	f.post("oct", on("2023-10-01"))
	same(t, "errors", strings.Fields(f.follow("2024-03-20", "2023-10-01", f.list())))
	same(t, "requests for an earlier start", f.requests(), "202403", "202310")
	f.has("oct", "nov", "dec", "late", "feb", "mar")

	contains(t, output(t, "forget", "pgsql-hackers", "--db", f.db), "Forgot 6 messages", "No longer following "+f.list())
}

func TestFollowGoesOnPastMonthsThatFail(t *testing.T) {
	f := newFollower(t)
	month := func(n int) time.Time { return time.Date(2024, time.Month(n), 1, 0, 0, 0, 0, time.UTC) }
	var mbox [10]string
	for n := 1; n <= 9; n++ {
		mbox[n] = f.post(strings.ToLower(month(n).Format("Jan")), month(n))
	}
	f.fail(month(8), answering(429, "Retry-After", "0"), answering(502), answering(500))
	f.fail(month(7), breaking(mbox[7]+mbox[7][:300], func() {}))
	f.fail(month(6), streaming(mbox[6][:len(mbox[6])-10]))
	f.fail(month(5), slices.Repeat([]http.HandlerFunc{answering(500)}, 4)...)
	f.fail(month(4), slices.Repeat([]http.HandlerFunc{answering(503)}, 4)...)
	f.fail(month(3), streaming("<html><p>Down for repairs\n"))
	f.fail(month(2), streaming(""))
	contains(t, f.follow("2024-09-20", "2024-01-01", f.list()), "4 months failed", "2024-07: the download was cut short")
	f.has("jan", "aug", "sep")
	contains(t, ask(t, f.db, "SELECT missing_months::VARCHAR || problem FROM followed"), "[2024-03, 2024-04, 2024-05, 2024-06, 2024-07]4 months failed")
	f.asks("2024-09-21", "202409", "202407", "202406", "202404", "202403", "202405")
	f.has("jan", "mar", "apr", "may", "jun", "jul", "aug", "sep")
	same(t, "what is left", []string{ask(t, f.db, "SELECT missing_months::VARCHAR || (problem IS NULL) FROM followed")}, "[]true")

	// A month that had mail is not empty.
	f.fail(month(9), slices.Repeat([]http.HandlerFunc{answering(500)}, 4)...)
	contains(t, f.follow("2024-09-22", ""), "1 month failed")
}

func TestFollowSpendsLittleOnTheYearsBeforeAListBegan(t *testing.T) {
	f := newFollower(t)
	f.post("first", on("2000-09-01"))
	same(t, "errors", strings.Fields(f.follow("2000-09-10", "", f.list())))
	if n := len(f.requests()); n != 51+2*3 {
		t.Errorf("51 months took %d requests", n)
	}
	f.asks("2000-09-11", "200009", "200008")
	f.asks("2000-09-11", "200009", "200007")
	f.asks("2000-09-11", "200009", "200006")
	f.asks("2000-09-11", "200009")

	// If one comes after all, those beside it are worth a try.
	f.post("may", on("2000-05-01"))
	f.post("mar", on("2000-03-01"))
	f.asks("2000-09-12", "200009", "200005", "200004", "200003", "200002", "200001", "199912")
	f.has("mar", "may", "first")
}

func TestFollowLeavesASiteAloneThatCannotServeIt(t *testing.T) {
	for _, c := range []struct {
		name, list, user string
		fault            http.HandlerFunc
		want             string
		requests         int
	}{
		{"no login", "pgsql-hackers", "", nil, "views.py of github.com/postgres/pgarchives", 1},
		{"wrong login", "pgsql-hackers", "ada", nil, "refuses the login", 1},
		{"login form", "pgsql-hackers", archiveUser, streaming(`<html><input type="password">`), "refuses the login", 1},
		{"no such list", "other", archiveUser, nil, "no such list", 0},
		{"forbidden", "pgsql-hackers", archiveUser, answering(403), "(403)", 1},
		{"long wait", "pgsql-hackers", archiveUser, answering(429, "Retry-After", "7200"), "try again in 2h", 1},
		{"down", "pgsql-hackers", archiveUser, answering(502), "502 Bad Gateway", 5 * 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFollower(t)
			t.Setenv("HEARSAY_USER", c.user)
			for ago := range 12 {
				f.fail(on("2024-12-01").AddDate(0, -ago, 0), slices.Repeat([]http.HandlerFunc{c.fault}, 4)...)
			}
			contains(t, f.follow("2024-12-20", "2024-01-01", f.URL+"/list/"+c.list), c.want)
			if asked := f.requests(); len(asked) != c.requests {
				t.Errorf("it asked for %v, want %d requests", asked, c.requests)
			}
			for _, dir := range []string{filepath.Dir(f.db), os.Getenv("HOME")} {
				if files, _ := os.ReadDir(dir); len(files) > 0 {
					t.Errorf("it left %v", files)
				}
			}
		})
	}
}

func TestFollowPausesAndWaitsAsTold(t *testing.T) {
	f := newFollower(t)
	f.pause = 50 * time.Millisecond
	times := make(chan time.Time, 3)
	noting := func(h http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			times <- time.Now()
			h(w, r)
		}
	}
	f.fail(on("2024-12-01"), noting(answering(503)), noting(answering(429, "Retry-After", "1")), noting(answering(403)))
	contains(t, f.follow("2024-12-20", "2024-12-01", f.list()), "403")
	if a, b, c := <-times, <-times, <-times; b.Sub(a) < f.pause || c.Sub(b) < time.Second {
		t.Errorf("it waited only %s and %s", b.Sub(a), c.Sub(b))
	}
}

func TestFollowKeepsALoginForItsSiteAlone(t *testing.T) {
	f := newFollower(t)
	t.Setenv("HEARSAY_USER", "")
	mbox := f.post("dec", on("2024-12-01"))
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if login := r.Header.Get("Authorization"); login != "" {
			t.Errorf("another site got %q", login)
		}
		streaming(mbox)(w, r)
	}))
	defer other.Close()
	f.fail(on("2024-12-01"), answering(302, "Location", other.URL+"/moved"))
	typed := strings.Replace(f.list(), "//", "//"+archiveUser+":"+archivePassword+"@", 1)
	same(t, "errors", strings.Fields(f.follow("2024-12-20", "2024-12-01", typed, other.URL+"/list/pgsql-hackers")))
	same(t, "sources", strings.Fields(ask(t, f.db, "SELECT source FROM followed ORDER BY source = '"+f.list()+"'")), other.URL+"/list/pgsql-hackers/", f.list())
	config, err := os.UserConfigDir()
	must(t, err)
	info, err := os.Stat(filepath.Join(config, "hearsay", "logins.json"))
	if must(t, err); info.Mode().Perm() != 0o600 {
		t.Errorf("the logins have the mode %s", info.Mode())
	}
	t.Setenv("HEARSAY_USER", "for-something-else")
	f.asks("2024-12-21", "202412")
	contains(t, f.follow("2024-12-21", "", "pgsql-hackers.x"), "no file or folder")
}

func TestAListIsNamedByItsNameOrItsAddress(t *testing.T) {
	t.Parallel()
	mirror := warehouse.Source{Name: "https://example.org/list/pgsql-bugs/", Kind: ingest.KindList}
	twin := warehouse.Source{Name: "https://example.net/list/pgsql-bugs/", Kind: ingest.KindList}
	for _, c := range []struct {
		followed   []warehouse.Source
		text, want string
	}{
		{nil, "pgsql-hackers", "https://www.postgresql.org/list/pgsql-hackers/"},
		{nil, "HTTPS://ada:pw@Example.org:443/mail/list/dev?page=2", "https://example.org/mail/list/dev/"},
		{[]warehouse.Source{mirror}, "pgsql-bugs", mirror.Name},
		{[]warehouse.Source{mirror, twin}, "pgsql-bugs", "more than one site"},
		{nil, "https://ada:pw@example.org/message-id/a", "https://example.org/message-id/a: a list's address ends in"},
		{nil, "Maildri", "no file or folder"},
	} {
		// To resolve a name asks no site.
		if target, err := follow.Resolve(t.Context(), c.followed, c.text); err != nil {
			contains(t, err.Error(), c.want)
		} else {
			same(t, c.text, []string{target.Name}, c.want)
		}
	}
}
