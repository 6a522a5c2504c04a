package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

const archiveUser, archivePassword = "script-user", "open-sesame"

// A pgarchives is a server on the loopback that answers for months as PostgreSQL's archive does.
type pgarchives struct {
	*httptest.Server
	mu     sync.Mutex
	months map[string]string // mboxes, by LIST.YYYYMM; any other month is a 500
	// faults answer in a month's place, one for each request.
	faults map[string][]http.HandlerFunc
	asked  []string
}

var monthPath = regexp.MustCompile(`^/list/(pgsql-\w+)/mbox/(pgsql-\w+\.\d{6})$`)

func newPgarchives(t *testing.T) *pgarchives {
	a := &pgarchives{months: map[string]string{}, faults: map[string][]http.HandlerFunc{}}
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "hearsay ") {
			t.Errorf("the User-Agent is %q", r.UserAgent())
		}
		a.answerTo(r)(w, r)
	}))
	t.Cleanup(a.Close)
	return a
}

func (a *pgarchives) answerTo(r *http.Request) http.HandlerFunc {
	a.mu.Lock()
	defer a.mu.Unlock()
	m := monthPath.FindStringSubmatch(r.URL.Path)
	if m == nil {
		return http.NotFound
	}
	month := m[2]
	a.asked = append(a.asked, month[len(m[1])+1:])
	if user, password, _ := r.BasicAuth(); user != archiveUser || password != archivePassword {
		return answering(http.StatusFound, "Location", "/account/login/?next="+r.URL.Path)
	}
	if faults := a.faults[month]; len(faults) > 0 {
		a.faults[month] = faults[1:]
		return faults[0]
	}
	if mbox, ok := a.months[month]; ok {
		return streaming(mbox)
	}
	return answering(http.StatusInternalServerError)
}

func answering(status int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
	}
}

// streaming sends text with no length.
func streaming(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, text)
		w.(http.Flusher).Flush()
	}
}

// breaking sends text, does something, and drops the connection.
func breaking(text string, then func()) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		streaming(text)(w, r)
		then()
		panic(http.ErrAbortHandler)
	}
}

func (a *pgarchives) list() string { return a.URL + "/list/pgsql-hackers/" }

func hackers(month time.Time) string { return month.Format("pgsql-hackers.200601") }

// post adds a mail with a claim, in a thread of its own, and returns its month's mbox.
func (a *pgarchives) post(name string, sent time.Time) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.months[hackers(sent)] += fmt.Sprintf("From pgsql-hackers-owner+archive@example.org %s\nFrom: Ada <ada@example.org>\nDate: %s\n"+
		"Subject: Shorten the walk of %s\nMessage-ID: <%[3]s@example.org>\n\nI ran pgbench -S -c 8 -T 60:\n\nmaster:  1000 tps\npatched: 1200 tps\n\n"+
		"The patch is 20%% faster.\nFrom here on it is all the same.\n", sent.Format(time.ANSIC), sent.Format(time.RFC1123Z), name)
	return a.months[hackers(sent)]
}

func (a *pgarchives) fail(month time.Time, with ...http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.faults[hackers(month)] = with
}

// requests returns the months that were asked for since the last call.
func (a *pgarchives) requests() (months []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	months, a.asked = a.asked, nil
	return months
}
