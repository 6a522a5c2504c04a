package ingest

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// IsURL reports whether a path is an address for [Fetch].
func IsURL(path string) bool { return scheme.MatchString(path) }

var (
	scheme   = regexp.MustCompile(`(?i)^https?://`)
	userinfo = regexp.MustCompile(`(?i)^(https?://)[^/]*@`)
	// A password with an unescaped slash makes an address invalid, and may then end at any @.
	brokenUserinfo = regexp.MustCompile(`(?is)^(https?://)[^/]*:.*@`)
)

// Redact returns an address without the user and password in it.
func Redact(address string) string {
	if _, err := url.Parse(address); err != nil {
		address = brokenUserinfo.ReplaceAllString(address, "$1")
	}
	return userinfo.ReplaceAllString(address, "$1")
}

// Fetch yields the mails at an address: a message page with its attachments, a flat thread page,
// a raw mail or an mbox. It follows no other link. Every error is a [*Problem].
//
// A login is taken from the address, from $HEARSAY_USER and $HEARSAY_PASSWORD, or from
// .netrc, and is sent to the address's own host only.
func Fetch(ctx context.Context, address string) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		name := Redact(address)
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			yield(Item{}, problem(name, "this is not a valid address"))
			return
		}
		c := newClient(u, EnvLogin())
		response, err := c.get(ctx, c.origin)
		if err == nil {
			defer response.Body.Close()
			err = c.readResponse(ctx, name, response, yield)
		}
		if err != nil {
			yield(Item{}, readProblem(name, err))
		}
	}
}

func (c *client) readResponse(ctx context.Context, name string, response *http.Response, yield func(Item, error) bool) error {
	in := bufio.NewReaderSize(&sticky{Reader: response.Body}, 1<<16)
	head, err := in.Peek(sniffLength)
	start := bytes.TrimLeft(bytes.TrimPrefix(head, []byte("\ufeff")), " \t\r\n")
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !isEnvelope(firstLine(start)):
		return err
	case len(start) == 0:
		return errors.New("the server sent nothing; a month with no mail looks like this")
	case isHTML(start):
		page, err := io.ReadAll(io.LimitReader(in, maxMessage))
		if err != nil {
			return err
		}
		return c.readPage(ctx, name, response.Request.URL, page, yield)
	case !isEnvelope(firstLine(start)) && !startsWithHeaders(start) && !isBinary(head):
		return fmt.Errorf("the server sent no mail, but says: %.100s", toUTF8(firstLine(start), ""))
	}
	Read(name, in)(yield)
	return nil
}

func (c *client) readPage(ctx context.Context, name string, at *url.URL, page []byte, yield func(Item, error) bool) error {
	mails := archivePage(page)
	switch {
	case mails == nil && isLoginForm(page):
		return c.loginError()
	case mails == nil:
		return errors.New("the page holds no mail; give the address of a message or an mbox")
	}
	for _, m := range mails {
		// A flat page may list hundreds of attachments, and fetching those would be crawling.
		for i := 0; len(mails) == 1 && i < len(m.links); i++ {
			files, err := c.attachment(ctx, at, m.links[i], m.Attachments[i])
			if files != nil {
				m.Attachments[i], m.Attachments = files[0], append(m.Attachments, files[1:]...)
			}
			if err != nil && !yield(Item{}, problem(name, "attachment %s: %s", m.Attachments[i].Name, describe(err))) {
				return nil
			}
		}
		if !yield(Item{Source: name, decoded: m.Message}, nil) {
			break
		}
	}
	return nil
}

func isLoginForm(page []byte) bool { return bytes.Contains(page, []byte(`type="password"`)) }

var notFound = regexp.MustCompile(`(?i)^[^\n]{0,60}(not found|not exist|no such|not available)[^\n]{0,60}\s*$`)

// isNotice reports whether an answer is not the file: the archive answers for a missing one with 200 and a line of text.
func isNotice(content []byte, listed Attachment) bool {
	size := int64(len(content))
	farSmaller := size < 200 && listed.Size > 2*size+100
	return size != listed.Size && notFound.Match(content) || farSmaller
}

// escapeName mends a link that ends in a file's name as it stands, where "%", "#" and "?" would mean something else.
func escapeName(link, name string) string {
	if folder, ok := strings.CutSuffix(link, "/"+name); ok {
		return folder + "/" + url.PathEscape(name)
	}
	if _, err := url.PathUnescape(link); err != nil {
		return strings.ReplaceAll(link, "%", "%25")
	}
	return link
}

func (c *client) attachment(ctx context.Context, page *url.URL, link string, listed Attachment) ([]Attachment, error) {
	u, err := page.Parse(escapeName(link, listed.Name))
	if err != nil || u.Host != page.Host || u.Scheme != page.Scheme || !strings.Contains(u.Path, "/message-id/attachment/") {
		return nil, errors.New("its link leads out of the archive and was not followed")
	}
	if listed.Size > maxText {
		return []Attachment{listed}, nil // its text would not be kept
	}
	response, err := c.get(ctx, u)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, maxText+1))
	if err != nil {
		return nil, err
	}
	if isNotice(content, listed) {
		return nil, fmt.Errorf("the server does not have it, and says: %.100s", oneLine(toUTF8(content, "")))
	}
	listed.Size = int64(len(content))
	files, _, err := unpack(listed, content, "")
	return files, err
}
