package ingest

import (
	"bytes"
	"io"
	"mime"
	"net/url"
	"regexp"
	"strings"

	"github.com/emersion/go-message"
)

// wanted is the headers that are used. Mail has many more, and they are most of its bytes.
var wanted = map[string]bool{
	"message-id": true, "subject": true, "from": true, "date": true, "in-reply-to": true, "references": true,
	"list-id": true, "x-mailing-list": true, "lists": true, "archived-at": true, "sender": true, "sent": true,
	"content-type": true, "content-transfer-encoding": true, "content-disposition": true,
}

// familiar is headers that show a block of lines to be a mail's head, and not results such as "master: 120".
var familiar = map[string]bool{
	"from": true, "to": true, "cc": true, "subject": true, "date": true, "message-id": true, "received": true, "return-path": true,
	"mime-version": true, "content-type": true, "delivered-to": true, "in-reply-to": true, "references": true, "reply-to": true,
}

// fieldName returns the lower-case name of the header field that a line starts, or "".
func fieldName(line []byte) string {
	colon := bytes.IndexByte(line[:min(len(line), 80)], ':')
	name := bytes.TrimRight(line[:max(0, colon)], " \t")
	for _, c := range name {
		if c <= ' ' || c > '~' {
			return ""
		}
	}
	return strings.ToLower(string(name))
}

func isBlank(line []byte) bool { return len(bytes.TrimRight(line, "\r\n")) == 0 }

// startsWithHeaders reports whether text opens with a mail's header.
func startsWithHeaders(text []byte) bool {
	known, fields := 0, 0
	for line := range bytes.Lines(text) {
		name := fieldName(line)
		switch {
		case name != "":
			fields++
			if familiar[name] || strings.HasPrefix(name, "x-") || strings.HasPrefix(name, "arc-") || strings.HasPrefix(name, "list-") {
				known++
			}
			if known >= 2 {
				return true
			}
		case fields == 0 || isBlank(line):
			return known == 1 && fields == 1 || known == 1 && fields <= 3 && familiar[fieldName(text)]
		case line[0] != ' ' && line[0] != '\t' && known == 0:
			return false
		}
	}
	return known > 0
}

// A head is a mail's header.
type head struct {
	message.Header
	received []byte // the earliest Received field
}

// splitHead reads a header and returns the body after it. Unlike a strict reader, it goes on past broken lines.
func splitHead(raw []byte) (h head, body []byte) {
	name, start, at := "", 0, 0
	finish := func() {
		if wanted[name] && !h.Has(name) || name == "received" {
			value := raw[start:at]
			value = value[bytes.IndexByte(value, ':')+1:]
			if name == "received" {
				h.received = value[bytes.LastIndexByte(value, ';')+1:]
			} else {
				h.Add(name, unfold(value[:min(len(value), maxHeaderSize)]))
			}
		}
	}
	for line := range bytes.Lines(raw) {
		// A line of spaces is a fold to a strict reader, but in typed mail it is the gap before the body.
		if isBlank(line) || len(bytes.TrimSpace(line)) == 0 && !foldGoesOn(raw[at+len(line):]) {
			finish()
			return h, raw[at+len(line):]
		}
		if line[0] != ' ' && line[0] != '\t' {
			next := fieldName(line)
			if next == "" && !headerGoesOn(raw[at:]) {
				break // the blank line is missing
			}
			if next != "" {
				finish()
				name, start = next, at
			}
		}
		at += len(line)
	}
	finish()
	return h, raw[at:]
}

// unfold returns a field's value on one line, with single spaces.
func unfold(value []byte) string {
	value = bytes.TrimSpace(value)
	for i, c := range value {
		if c < ' ' || c > '~' || c == ' ' && value[i+1] == ' ' {
			return strings.Join(strings.Fields(toUTF8(value, "")), " ")
		}
	}
	return string(value)
}

// foldGoesOn reports whether the lines after one of only spaces are still header.
func foldGoesOn(rest []byte) bool {
	return len(bytes.TrimSpace(firstLine(rest))) > 0 && headerGoesOn(rest)
}

// lostFold is what the last line of a header has and a body's first line has not: an id, an address, a parameter or an encoded word.
var lostFold = regexp.MustCompile(`<\S+>|\S@\S|(?i:boundary|charset|name|format)\S*=|=\?`)

// headerGoesOn reports whether more header fields follow a line that is none, as after a fold that lost its indent.
func headerGoesOn(rest []byte) bool {
	n := 0
	for line := range bytes.Lines(rest) {
		if name := fieldName(line); familiar[name] || wanted[name] || strings.HasPrefix(name, "x-") {
			return true
		}
		if n++; isBlank(line) || n > 12 {
			return isBlank(line) && n == 2 && lostFold.Match(firstLine(rest))
		}
	}
	return false
}

var wordDecoder = mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
	b, err := io.ReadAll(r)
	return strings.NewReader(toUTF8(b, charset)), err
}}

// decodeWords decodes a header's encoded words, or leaves them as they are if they are broken.
func decodeWords(s string) string {
	if decoded, err := wordDecoder.DecodeHeader(s); err == nil {
		s = decoded
	}
	return strings.Join(strings.Fields(toUTF8([]byte(s), "")), " ")
}

var (
	bracketed = regexp.MustCompile(`<([^<>]+)>`)
	unmask    = strings.NewReplacer("(at)", "@", "(dot)", ".")
)

// messageIDs returns the ids in a header field.
func messageIDs(field string) []string {
	var ids []string
	for {
		_, rest, ok := strings.Cut(field, "<")
		id, after, closed := strings.Cut(rest, ">")
		if !ok || !closed {
			break
		}
		if id = strings.ReplaceAll(id[strings.LastIndexByte(id, '<')+1:], " ", ""); id != "" {
			ids = append(ids, id)
		}
		field = after
	}
	if words := strings.Fields(field); ids == nil && len(words) == 1 {
		return []string{unmask.Replace(strings.Trim(words[0], "<>"))}
	}
	return ids
}

// leadsToID matches the words before a message's id: none, a date, or a word for a mail. A name leads to an address.
var leadsToID = regexp.MustCompile(`(?i)^\W*$|\d:\d\d|\b\d{4}\b|\b\d\d? \pL{3} \d\d|\b(message|article|mail|id)\W*$`)

// parentID returns the id in an In-Reply-To field, or "". Old clients write a sentence there, with the parent's
// sender in brackets too: MH has `Message from Ann <address> of "date" <id>`, and Elm `<id> from Ann <address>`.
func parentID(field string) string {
	ids := messageIDs(field)
	if len(ids) > 0 && !strings.Contains(field, " ") {
		return ids[0]
	}
	at := 0
	for _, m := range bracketed.FindAllStringIndex(field, maxReferences) {
		before, after := strings.ToLower(field[at:m[0]]), field[m[1]:]
		if from := strings.LastIndex(" "+before, " from "); from >= 0 {
			before = before[from:]
		}
		if ids := messageIDs(field[m[0]:m[1]]); ids != nil && leadsToID.MatchString(before) && !strings.HasPrefix(after, "'s") {
			return ids[0]
		}
		at = m[1]
	}
	return ""
}

// sender splits a From field, in any of the forms that clients and archivers write.
func sender(field string) (name, address string) {
	field = unmask.Replace(decodeWords(field))
	switch m := bracketed.FindStringSubmatchIndex(field); {
	case m != nil:
		name, address = field[:m[0]], field[m[2]:m[3]]
	case strings.HasSuffix(field, ")") && strings.Contains(field, "("):
		address, name, _ = strings.Cut(strings.TrimSuffix(field, ")"), "(")
	case strings.Contains(field, "@") || strings.Contains(field, " at ") && strings.Contains(field, "."):
		address = field
	default:
		name = field
	}
	address = strings.Replace(strings.TrimSpace(address), " at ", "@", 1)
	name = strings.ReplaceAll(strings.Trim(name, ` "'`), `\`, "")
	if name == "" || strings.Contains(name, "@") {
		name, _, _ = strings.Cut(name+address, "@")
	}
	return strings.TrimSpace(name), address
}

var subjectTag = regexp.MustCompile(`\[(HACKERS|GENERAL|PATCHES|PERFORM|BUGS|SQL|ADMIN|COMMITTERS|INTERFACES)\]`)

func (h head) list() string {
	for _, field := range []string{"list-id", "x-mailing-list", "lists"} {
		value := h.Get(field)
		if ids := messageIDs(value); len(ids) > 0 {
			value = ids[0]
		}
		if name := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(".@ ,", r) }); len(name) > 0 {
			return strings.ToLower(name[0])
		}
	}
	if owner, _, ok := strings.Cut(strings.TrimPrefix(h.Get("sender"), "owner-"), "@"); ok && strings.HasPrefix(owner, "pgsql-") {
		return strings.TrimSuffix(owner, "-owner")
	}
	if m := subjectTag.FindStringSubmatch(h.Get("subject")); m != nil {
		return "pgsql-" + strings.Replace(strings.ToLower(m[1]), "perform", "performance", 1)
	}
	return ""
}

// archiveURL returns where a mail can be read in public, if that is known.
func (h head) archiveURL(list, id string) string {
	switch {
	case id != "" && strings.HasPrefix(list, "pgsql-"):
		return "https://www.postgresql.org/message-id/" + url.PathEscape(id)
	case id != "" && strings.Contains(h.Get("list-id")+h.Get("x-mailing-list"), "vger.kernel.org"):
		return "https://lore.kernel.org/all/" + url.PathEscape(id) + "/"
	}
	if u, err := url.Parse(strings.Trim(h.Get("archived-at"), "<> ")); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.String()
	}
	return ""
}
