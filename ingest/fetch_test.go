package ingest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hearsay/hearsay/ingest"
)

// A site is a loopback server that notes what it is asked.
type site struct {
	*httptest.Server
	mu            sync.Mutex
	paths, logins []string
}

func serve(t *testing.T, handle http.HandlerFunc) *site {
	t.Setenv("HEARSAY_USER", "")
	t.Setenv("HEARSAY_PASSWORD", "")
	t.Setenv("NETRC", filepath.Join(t.TempDir(), "absent"))
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		s.mu.Lock()
		s.paths, s.logins = append(s.paths, r.URL.Path), append(s.logins, user+":"+password)
		s.mu.Unlock()
		equal(t, "User-Agent names the program", strings.HasPrefix(r.UserAgent(), "hearsay"), true)
		handle(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) seen() (paths, logins string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.paths, " "), strings.Join(s.logins, " ")
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func fetch(t *testing.T, address string) (r result) {
	t.Helper()
	r.add(t, ingest.Fetch(t.Context(), address))
	return r
}

func TestFetch(t *testing.T) {
	const month = "/list/l/mbox/l.201905"
	cut := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, body)
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}
	}
	for _, c := range []struct {
		name           string
		handle         http.HandlerFunc
		mails, problem string
		requests       int
	}{
		{"month mbox", answer(200, mbox("a", "b")), "a b", "", 1},
		{"compressed mbox", answer(200, gzipped(t, mbox("a", "b"))), "a b", "", 1},
		{"raw mail", answer(200, mail("a", "Text.")), "a", "", 1},
		{"flat page", answer(200, flatPage), "a b", "", 1},
		{"thread mbox", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == month {
				answer(301, "", "Location", "/message-id/mbox/a@example.org")(w, r)
			} else {
				answer(200, mbox("a", "b"))(w, r)
			}
		}, "a b", "", 2},
		{"login redirect", answer(302, "", "Location", "/account/login/?next=x"), "", "HEARSAY_USER", 1},
		{"login form", answer(200, `<html><input type="password">`), "", "needs a login", 1},
		{"redirect loop", answer(302, "", "Location", "/again"), "", "too many redirects", 6},
		{"notice with 200", answer(200, "This one is hidden.\n"), "", "This one is hidden.", 1},
		{"error page with 200", answer(200, "<html><p>Down for repairs"), "", "holds no mail", 1},
		{"empty 200", answer(200, ""), "", "sent nothing", 1},
		{"500", answer(500, ""), "", "month with no mail", 1},
		{"404", answer(404, mbox("a")), "", "404", 1},
		{"cut mbox", cut(mbox("a", "b")), "a", "cut short", 1},
		{"cut mail", cut(mail("a", strings.Repeat("Text.\n", 1000))), "", "cut short", 1},
		{"cut page", answer(200, flatPage, "Content-Length", "99999"), "", "cut short", 1},
		{"401", answer(401, ""), "", "never a personal account", 1},
		{"403", answer(403, ""), "", "forbids this request (403)", 1},
		{"503 for ever", answer(503, "", "Retry-After", "0"), "", "unavailable (503)", 4},
		{"429 for long", answer(429, "", "Retry-After", "3600"), "", "1h0m0s", 1},
		{"429 for ever", answer(429, "", "Retry-After", "0"), "", "too many requests", 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := serve(t, c.handle)
			if r := fetch(t, s.URL+month); c.problem == "" {
				r.want(t, c.mails)
			} else {
				r.want(t, c.mails, s.URL+month, c.problem)
			}
			paths, _ := s.seen()
			equal(t, "requests", len(strings.Fields(paths)), c.requests)
		})
	}
}

func TestFetchWaitsAsTold(t *testing.T) {
	ready := sync.OnceValue(func() time.Time { return time.Now().Add(time.Second) })
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if at := ready(); time.Now().Before(at) {
			answer(429, "", "Retry-After", "1")(w, r)
		} else {
			answer(200, mbox("a"))(w, r)
		}
	})
	fetch(t, s.URL+"/m").want(t, "a")
	paths, _ := s.seen()
	equal(t, "requests", paths, "/m /m")
}

func TestFetchOutlastsA503(t *testing.T) {
	var requests atomic.Int32
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) < 3 {
			answer(503, "", "Retry-After", "0")(w, r)
		} else {
			answer(200, mbox("a"))(w, r)
		}
	})
	fetch(t, s.URL+"/m").want(t, "a")
}

func TestFetchAttachments(t *testing.T) {
	other := serve(t, answer(200, "+far\n"))
	for _, c := range []struct {
		name, page, file, text string
		problem                []string
	}{
		{"present", messagePage, "+new\n", "+new\n", nil},
		{"missing, with 200", messagePage, "Attachment not found", "", []string{"v1.patch", "does not have it"}},
		{"on another site", strings.Replace(messagePage, "/message-id/attachment", other.URL+"/message-id/attachment", 1), "", "", []string{"v1.patch", "not followed"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				answer(200, map[string]string{"/message-id/a": c.page, "/message-id/attachment/1/v1.patch": c.file}[r.URL.Path])(w, r)
			})
			r := fetch(t, s.URL+"/message-id/a")
			r.want(t, "a", c.problem...)
			equal(t, "attachment", r.mails[0].Attachments[0], ingest.Attachment{Name: "v1.patch", Type: "text/x-diff", Size: 5, Text: c.text})
		})
	}
	paths, _ := other.seen()
	equal(t, "requests to the other site", paths, "")
}

func TestFetchKeepsTheOtherAttachments(t *testing.T) {
	files := []struct{ link, name, content, want string }{
		{"gone.txt", "gone.txt", "", ""},
		{"notice.txt", "notice.txt", "Attachment not found", ""},
		{"90%.txt", "90%.txt", "one", "one"},
		{"50%25.txt", "50%.txt", "two", "two"},
		{"95%ab #1?.txt", "95%ab #1?.txt", "six", "six"},
		{"5%  of.txt", "5%  of.txt", "ten", "ten"},
	}
	page, _, _ := strings.Cut(messagePage, "<tr><th><a")
	paths := map[string]string{}
	for i, f := range files {
		folder := fmt.Sprint("/message-id/attachment/", i, "/")
		page += `<tr><th><a href="` + folder + f.link + `">` + f.name + "</a></th><td>text/plain</td><td>3 bytes</td></tr>"
		paths[folder+f.name] = f.content
	}
	paths["/message-id/a"] = page
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if paths[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, paths[r.URL.Path])
	})
	r := fetch(t, s.URL+"/message-id/a")
	r.want(t, "a", "gone.txt", "404")
	r.want(t, "a", "notice.txt", "does not have it")
	equal(t, "problems", len(r.problems), 2)
	for i, f := range files {
		equal(t, f.name, r.mails[0].Attachments[i].Text, f.want)
	}
}

func TestLoginGoesToTheTypedHostOnly(t *testing.T) {
	const entry = "machine 127.0.0.1 login cy password three\n"
	for _, c := range []struct{ name, typed, user, netrc, want string }{
		{"none", "", "", "", ":"},
		{"address", "ann:one@", "bo", entry, "ann:one"},
		{"environment", "", "bo", entry, "bo:two"},
		{"netrc", "", "", "machine example.org login x password y\n" + entry + "default login x password y", "cy:three"},
		{"user typed, password in netrc", "cy@", "", entry, "cy:three"},
		{"another user typed", "ann@", "bo", entry, "ann:"},
		{"netrc with comments and quotes", "", "", "# machine 127.0.0.1 login x password y\nmachine 127.0.0.1\n login cy\n password \"a \\\"b\"", `cy:a "b`},
		{"netrc for others", "", "", "machine example.org login x password y\ndefault login x password y", ":"},
	} {
		t.Run(c.name, func(t *testing.T) {
			other := serve(t, answer(200, mbox("a")))
			typed := serve(t, func(w http.ResponseWriter, r *http.Request) {
				answer(302, "", "Location", map[string]string{"/1": "/2", "/2": other.URL}[r.URL.Path])(w, r)
			})
			dir := t.TempDir()
			write(t, dir, ".netrc", c.netrc)
			for name, value := range map[string]string{"HOME": dir, "NETRC": "", "HEARSAY_USER": c.user, "HEARSAY_PASSWORD": "two"} {
				t.Setenv(name, value)
			}
			fetch(t, strings.Replace(typed.URL, "//", "//"+c.typed, 1)+"/1").want(t, "a")
			_, logins := typed.seen()
			equal(t, "logins at the typed host", logins, c.want+" "+c.want)
			_, logins = other.seen()
			equal(t, "login at the other host", logins, ":")
		})
	}
}

func TestProblemsHoldNoPassword(t *testing.T) {
	host := serve(t, answer(401, "")).Listener.Addr().String()
	for form, cause := range map[string]string{
		"http://ann:secret@%s/m":      "did not accept the login of ann",
		"HTTP://ann:secret@%s/m":      "did not accept the login of ann",
		"http://ann:a@secret@%s/m":    "did not accept the login of ann",
		"http://ann:secret/x@%s/m":    "not a valid address",
		"http://ann:secret%%zz@%s/m":  "not a valid address",
		"http://ann:x#secret@%s/m":    "not a valid address",
		"https://ann:secret@%s/plain": "HTTP response",
	} {
		address := fmt.Sprintf(form, host)
		equal(t, "IsURL "+address, ingest.IsURL(address), true)
		r := fetch(t, address)
		r.want(t, "", host, cause)
		if strings.Contains(r.problems[0], "secret") {
			t.Errorf("the password shows in %q", r.problems[0])
		}
	}
	const public = "https://example.org:8443/message-id/a@example.org"
	equal(t, "address with no login", ingest.Redact(public), public)
}
