package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"
)

// A part is a node of a mail's MIME tree.
type part struct {
	kind     string
	params   map[string]string
	name     string // of a file
	attached bool
	encoding string
	body     []byte // still encoded; nil in a multipart
	parts    []*part
	flaw     error // why it was not read as its header says
}

func (p *part) isMultipart() bool { return strings.HasPrefix(p.kind, "multipart/") }

// readParts returns a mail's MIME tree.
func readParts(h head, body []byte) *part {
	root := newPart(h.Header.Header, body)
	(&partReader{parts: 1}).expand(root, 0)
	return root
}

func newPart(h message.Header, body []byte) *part {
	kind, params := withParameters(h.ContentType())
	disposition, file := withParameters(h.ContentDisposition())
	return &part{
		kind: kind, params: params, name: decodeWords(cmp.Or(file["filename"], params["name"])),
		attached: disposition == "attachment", encoding: h.Get("Content-Transfer-Encoding"), body: body,
	}
}

// withParameters takes what go-message makes of a Content-Type or a Content-Disposition, which is the whole field if
// it is not valid. Then each parameter is taken as it stands, so that a fault in one does not lose the others.
func withParameters(value string, params map[string]string, err error) (string, map[string]string) {
	if err == nil || value == "" {
		return singleSpaced(value), params
	}
	params, value = map[string]string{}, singleSpaced(value)
	for parameter := range strings.SplitSeq(value, ";") {
		if key, text, ok := strings.Cut(parameter, "="); ok {
			params[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(text, ` "`)
		}
	}
	value, _, _ = strings.Cut(strings.ReplaceAll(value, " ", ";"), ";")
	return strings.ToLower(value), params
}

// A partReader holds one mail to the limits.
type partReader struct{ parts, fields int }

var (
	errPartLimit = fmt.Errorf("parts beyond the limit of %d, or nested deeper than %d, were left out", maxMIMEParts, maxMIMEDepth)
	errNoHeader  = errors.New("a part has no header")
)

// expand reads the parts of a multipart, and theirs. One that has none, or cannot be split, becomes plain text.
func (r *partReader) expand(p *part, depth int) {
	if !p.isMultipart() {
		return
	}
	if hasMixedLineEnds(p.body, "--"+p.params["boundary"]) {
		p.body = lineEnd.ReplaceAll(p.body, []byte("\n"))
	}
	parts, err := r.split(p, p.body, depth)
	if cut := bytes.LastIndexByte(p.body, '\n') + 1; isBroken(err) && cut < len(p.body) {
		parts, err = r.split(p, p.body[:cut], depth) // a download may end in the middle of a part's header
	}
	switch {
	case isBroken(err):
		p.kind, p.flaw = "text/plain", fmt.Errorf("its MIME parts cannot be told apart, and were kept as one text: %.120s", err.Error())
	case err == nil && parts == nil:
		p.kind = "text/plain"
	default:
		p.parts, p.body, p.flaw = parts, nil, err
		r.parts += len(parts)
		for _, inner := range parts {
			r.expand(inner, depth+1)
		}
	}
}

var lineEnd = regexp.MustCompile(`\r+\n`)

// hasMixedLineEnds reports whether an editor or a transfer has left the boundaries with other
// ends than all LF or all CRLF. go-message expects those of the first throughout.
func hasMixedLineEnds(body []byte, delimiter string) bool {
	count := func(text string) int { return bytes.Count(body, []byte(text)) }
	if count(delimiter+"\r")+count(delimiter+"--\r") == 0 {
		return false
	}
	return count(delimiter+"\n")+count(delimiter+"\r\r") > 0 || count("\r\n"+delimiter) != count("\n"+delimiter)
}

func isBroken(err error) bool { return err != nil && !errors.Is(err, errPartLimit) }

func (r *partReader) split(p *part, body []byte, depth int) (parts []*part, _ error) {
	boundary := p.params["boundary"]
	if boundary == "" || !bytes.Contains(body, []byte("--"+boundary)) {
		return nil, nil
	}
	// go-message sets no limit to the header of a part.
	source := &io.LimitedReader{R: bytes.NewReader(body), N: maxHeaderSize}
	for reader := textproto.NewMultipartReader(source, boundary); ; source.N = maxHeaderSize {
		next, err := reader.NextPart()
		switch {
		case source.N == 0 || r.fields > maxPartFields:
			return nil, fmt.Errorf("their headers are larger than the limit of %d MB or %d fields", maxHeaderSize>>20, maxPartFields)
		case errors.Is(err, io.EOF):
			return parts, nil
		case err != nil:
			return nil, err
		case depth == maxMIMEDepth || r.parts+len(parts) >= maxMIMEParts:
			return parts, errPartLimit
		case isText(next.Header):
			return nil, errNoHeader
		}
		r.fields, source.N = r.fields+next.Header.Len(), maxMessage
		content, err := io.ReadAll(next)
		inner := newPart(message.Header{Header: next.Header}, content)
		if p.kind == "multipart/digest" && !next.Header.Has("Content-Type") && startsWithHeaders(content) {
			inner.kind = "message/rfc822"
		}
		if parts = append(parts, inner); err != nil {
			return parts, nil //nolint:nilerr // the closing boundary is missing, and all before it has been read
		}
	}
}

// isText reports whether what was read as a part's header only has the form of one, as "master: 120" has.
func isText(h textproto.Header) bool {
	for fields := h.Fields(); fields.Next(); {
		if name := strings.ToLower(fields.Key()); strings.HasPrefix(name, "content-") || isMailField(name) {
			return false
		}
	}
	return h.Len() > 0
}
