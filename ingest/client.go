package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A client talks to the one site that the user named, one request at a time.
type client struct {
	origin         *url.URL
	user, password string
	http           *http.Client
}

// patience is how long a server may stay silent.
const patience = 2 * time.Minute

const userAgent = "hearsay (+https://github.com/hearsay/hearsay)"

// A Login is a user and a password for HTTP Basic.
type Login struct{ User, Password string }

// EnvLogin returns the login in $HEARSAY_USER and $HEARSAY_PASSWORD.
func EnvLogin() Login { return Login{os.Getenv("HEARSAY_USER"), os.Getenv("HEARSAY_PASSWORD")} }

// newClient takes the login from the address, or else the one that is offered, or else from .netrc.
func newClient(u *url.URL, offered Login) *client {
	c := &client{origin: u, user: offered.User, password: offered.Password}
	typed := u.User
	u.User = nil
	if name := typed.Username(); c.user == "" || name != "" && name != c.user {
		c.user, c.password = netrcLogin(u.Hostname())
	}
	// A user who is typed without a password has the one that is stored for that user.
	if password, given := typed.Password(); given || typed.Username() != "" && typed.Username() != c.user {
		c.user, c.password = typed.Username(), password
	}
	c.http = &http.Client{CheckRedirect: c.redirect}
	return c
}

// mayLogIn reports whether the login may go to an address: the user's own host, and never in the clear over a network.
func (c *client) mayLogIn(u *url.URL) bool {
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return c.user != "" && u.Host == c.origin.Host && (u.Scheme == "https" || local)
}

var loginPath = regexp.MustCompile(`(?i)/_?(auth|log-?in|sign-?in|sso)(/|$)`)

func (c *client) redirect(r *http.Request, via []*http.Request) error {
	switch {
	case loginPath.MatchString(r.URL.Path):
		return c.loginError()
	case len(via) > 5:
		return errors.New("too many redirects")
	}
	r.Header.Del("Authorization")
	if c.mayLogIn(r.URL) {
		r.SetBasicAuth(c.user, c.password)
	}
	return nil
}

const archiveLogin = "PostgreSQL's archive takes only the fixed login that it publishes for scripts " +
	"(in views.py of github.com/postgres/pgarchives), never a personal account"

// A loginWanted is a server's demand for a login, or for another.
type loginWanted struct{ error }

func (c *client) loginError() error {
	switch {
	case c.mayLogIn(c.origin):
		return loginWanted{fmt.Errorf("the server did not accept the login of %s; %s", c.user, archiveLogin)}
	case c.user != "":
		return loginWanted{errors.New("this needs a login, which is sent only over https")}
	}
	const advice = "this needs a login; %s. Set HEARSAY_USER and HEARSAY_PASSWORD to it, or download the file in a browser and load that"
	return loginWanted{fmt.Errorf(advice, archiveLogin)}
}

// passing is the refusals that are worth another try.
var passing = map[int]string{
	http.StatusTooManyRequests:    "the server says there are too many requests (429)",
	http.StatusServiceUnavailable: "the server is unavailable (503)",
}

// get returns a response with status 200. When the server is busy or says to slow down, it waits and tries again a few times.
func (c *client) get(ctx context.Context, u *url.URL) (*http.Response, error) {
	const tries, longestWait = 4, time.Minute
	for try := 1; ; try++ {
		response, err := c.send(ctx, u)
		if err != nil || response.StatusCode == http.StatusOK {
			return response, err
		}
		_ = response.Body.Close() // it is not wanted
		switch wait := retryAfter(response, time.Second<<(try-1)); {
		case response.StatusCode == http.StatusUnauthorized:
			return nil, c.loginError()
		case response.StatusCode == http.StatusForbidden:
			return nil, errors.New("the server forbids this request (403); download the file in a browser and load that")
		case response.StatusCode == http.StatusInternalServerError && strings.Contains(u.Path, "/mbox/"):
			return nil, fmt.Errorf("the server answered %s; a month with no mail can look like this", response.Status)
		case passing[response.StatusCode] == "":
			return nil, fmt.Errorf("the server answered %s", response.Status)
		case try == tries || wait > longestWait:
			return nil, fmt.Errorf("%s; try again in %s or later", passing[response.StatusCode], max(wait, time.Second).Round(time.Second))
		default:
			if err := sleep(ctx, wait); err != nil {
				return nil, err
			}
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func retryAfter(response *http.Response, otherwise time.Duration) time.Duration {
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return otherwise
}

func (c *client) send(ctx context.Context, u *url.URL) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server was silent for %s", patience)) })
	request := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"User-Agent": {userAgent}}}).WithContext(ctx)
	if c.mayLogIn(u) {
		request.SetBasicAuth(c.user, c.password) // up front: the archive redirects where others would ask
	}
	response, err := c.http.Do(request)
	if err != nil {
		watchdog.Stop()
		cancel(nil)
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	response.Body = &watchedBody{response.Body, watchdog, cancel}
	return response, nil
}

var errCut = errors.New("the download was cut short; run the same command again")

// A watchedBody gives up on a download that has stalled, however long the whole may take.
type watchedBody struct {
	io.ReadCloser
	watchdog *time.Timer
	cancel   context.CancelCauseFunc
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watchdog.Reset(patience)
	n, err := b.ReadCloser.Read(p)
	b.watchdog.Stop()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCut
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	b.watchdog.Stop()
	return b.ReadCloser.Close()
}

var (
	netrcWord    = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\S+`)
	netrcComment = regexp.MustCompile(`(?m)^[ \t]*#.*`)
)

// netrcLogin returns the entry for a host. The "default" entry is not for any host that a user may type.
func netrcLogin(host string) (user, password string) {
	home, _ := os.UserHomeDir()                                                          // without one there is no file
	content, _ := os.ReadFile(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc"))) // most users have none
	words, ours := netrcWord.FindAllString(netrcComment.ReplaceAllString(string(content), ""), -1), false
	for i := 0; i+1 < len(words); i++ {
		key, value := words[i], words[i+1]
		if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
			value = unquoted
		}
		switch {
		case key == "default" || key == "macdef":
			ours = false
			continue
		case key == "machine":
			ours = strings.EqualFold(value, host) && user == ""
		case key == "login" && ours:
			user = value
		case key == "password" && ours:
			password = value
		case key != "login" && key != "password":
			continue
		}
		i++
	}
	return user, password
}
