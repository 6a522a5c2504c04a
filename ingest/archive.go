package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"time"
)

// Errors of [Archive.Download] that call for something other than a later try.
var (
	// ErrRefused means that no other month will fare better now: the site wants a login, forbids the request, or says to stay away.
	ErrRefused = errors.New("the server refuses")
	// ErrNoList is a 404.
	ErrNoList = errors.New("the server has no such list (404)")
	// ErrMaybeEmpty is a 500, which is also how the archive may answer for a month with no mail.
	ErrMaybeEmpty = errors.New("the server answered 500, as it may for a month with no mail")
)

// An Archive is a site that runs pgarchives, as www.postgresql.org does. It is asked one request at a time.
type Archive struct {
	client *client
	pause  time.Duration
	next   time.Time // no request goes out before
}

// NewArchive returns the site of an address, with a pause between requests.
// The login is the one in the address, or else the one that is offered, or else the host's in .netrc.
func NewArchive(address *url.URL, offered Login, pause time.Duration) *Archive {
	return &Archive{client: newClient(&url.URL{Scheme: address.Scheme, Host: address.Host, User: address.User}, offered), pause: pause}
}

// Login returns the login that the site is sent. It is zero if there is none, or if it would travel in the clear.
func (a *Archive) Login() Login {
	if c := a.client; c.mayLogIn(c.origin) {
		return Login{c.user, c.password}
	}
	return Login{}
}

// MonthAddress returns the address of a month's mbox, from that of its list, which ends in /list/NAME/.
func MonthAddress(list string, month time.Time) string {
	return list + "mbox/" + path.Base(list) + month.Format(".200601")
}

const (
	longestRetryAfter = 5 * time.Minute
	maxMonth          = 8 << 30
)

// Download copies a month's mbox to w, and returns its size, which is 0 for a month with no mail.
// After an error, what was written is not to be used. After a 429 or a 5xx it waits, and asks up to tries times in all.
// An error holds no part of the login.
func (a *Archive) Download(ctx context.Context, address string, tries int, w io.Writer) (size int64, _ error) {
	u, err := url.Parse(address)
	if err != nil {
		return 0, errors.New("this is not a valid address")
	}
	for try := 1; ; try++ {
		if err := a.toldToStayAway(); err != nil {
			return 0, err
		}
		if err := sleep(ctx, time.Until(a.next)); err != nil {
			return 0, err
		}
		wait, again := a.pause, false
		response, err := a.client.send(ctx, u)
		if err == nil {
			if again = isPassing(response.StatusCode); again {
				wait = max(a.pause, retryAfter(response, min(a.pause<<min(try, 8), longestRetryAfter)))
			}
			size, err = a.copyMonth(response, w)
		}
		a.next = time.Now().Add(wait)
		switch {
		case errors.As(err, new(loginWanted)):
			return 0, a.refusedLogin()
		case !again || try >= tries:
			return size, cmp.Or(a.toldToStayAway(), err)
		}
	}
}

func (a *Archive) toldToStayAway() error {
	if wait := time.Until(a.next); wait > max(a.pause, longestRetryAfter) {
		return fmt.Errorf("%w requests for now, and says to try again in %s", ErrRefused, wait.Round(time.Minute))
	}
	return nil
}

func isPassing(status int) bool {
	return status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

func (a *Archive) refusedLogin() error {
	const advice = "Name the list to follow once, with HEARSAY_USER and HEARSAY_PASSWORD set to that"
	switch {
	case a.Login() != Login{}:
		return fmt.Errorf("%w the login; %s. %s", ErrRefused, archiveLogin, advice)
	case a.client.user != "":
		return fmt.Errorf("%w without a login, which is sent only over https", ErrRefused)
	}
	return fmt.Errorf("%w without a login; %s. %s", ErrRefused, archiveLogin, advice)
}

func (a *Archive) copyMonth(response *http.Response, w io.Writer) (int64, error) {
	defer response.Body.Close()
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusNoContent:
		return 0, nil
	case http.StatusUnauthorized:
		return 0, a.client.loginError()
	case http.StatusForbidden:
		return 0, fmt.Errorf("%w this request (403)", ErrRefused)
	case http.StatusNotFound:
		return 0, ErrNoList
	case http.StatusInternalServerError:
		return 0, ErrMaybeEmpty
	default:
		return 0, fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	}
	in := bufio.NewReaderSize(&sticky{Reader: response.Body}, 1<<16)
	head, err := in.Peek(in.Size())
	switch start := bytes.TrimLeft(head, " \t\r\n"); {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, err
	case len(start) == 0 && err != nil:
		return 0, nil
	case isHTML(start) && isLoginForm(start):
		return 0, a.client.loginError()
	case !isEnvelope(firstLine(start)):
		return 0, errors.New("the server sent something other than an mbox")
	}
	var last lastByte
	size, err := io.Copy(io.MultiWriter(w, &last), io.LimitReader(in, maxMonth+1))
	switch {
	case err != nil:
		return 0, err
	case size > maxMonth:
		return 0, fmt.Errorf("the month is larger than the limit of %d GB", maxMonth>>30)
	case response.ContentLength < 0 && last != '\n': // a proxy may end a broken stream as if it were whole
		return 0, errCut
	}
	return size, nil
}

type lastByte byte

func (b *lastByte) Write(p []byte) (int, error) {
	if len(p) > 0 {
		*b = lastByte(p[len(p)-1])
	}
	return len(p), nil
}
