package ingest

import (
	"bytes"
	"io"
	"mime"
	"net/url"
	"regexp"
	"strings"
)

// familiar is headers that show a block of lines to be a mail's head, and not results such as "master: 120".
var familiar = map[string]bool{
	"from": true, "to": true, "cc": true, "subject": true, "date": true, "message-id": true, "received": true, "return-path": true,
	"mime-version": true, "content-type": true, "delivered-to": true, "in-reply-to": true, "references": true, "reply-to": true,
}

// nameOf returns the name of the header field that a line starts, as it is written, or nothing.
func nameOf(line []byte) []byte {
	const longest = 80
	line = line[:min(len(line), longest)]
	end := 0
	for end < len(line) && line[end] > ' ' && line[end] <= '~' && line[end] != ':' {
		end++
	}
	colon := end
	for colon < len(line) && (line[colon] == ' ' || line[colon] == '\t') {
		colon++
	}
	if colon == len(line) || line[colon] != ':' {
		return nil
	}
	return line[:end]
}

// fieldName is nameOf in lower case.
func fieldName(line []byte) string { return strings.ToLower(string(nameOf(line))) }

func isBlank(line []byte) bool {
	return len(line) == 0 || line[0] <= '\r' && len(bytes.TrimRight(line, "\r\n")) == 0
}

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

// splitHead reads a header and returns the body after it. Unlike a strict reader, it goes on past broken lines.
func splitHead(raw []byte) (h head, body []byte) {
	current, start, at := unused, 0, 0
	finish := func() {
		if current == unused {
			return
		}
		_, value, _ := bytes.Cut(raw[start:at], []byte(":"))
		if current == fieldReceived {
			h.received = value
		} else if !h.has(current) {
			h.set(current, unfold(value[:min(len(value), maxHeaderSize)]))
		}
	}
	for line := range bytes.Lines(raw) {
		// A line of spaces is a fold to a strict reader, but in typed mail it is the gap before the body.
		if isBlank(line) || len(bytes.TrimSpace(line)) == 0 && !foldGoesOn(raw[at+len(line):]) {
			finish()
			return h, raw[at+len(line):]
		}
		if line[0] != ' ' && line[0] != '\t' {
			name := nameOf(line)
			if len(name) == 0 && !headerGoesOn(raw[at:]) {
				break // the blank line is missing
			}
			if len(name) > 0 {
				finish()
				current, start = fieldNamed(name), at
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
	if isPlain(value) {
		return string(value)
	}
	var out strings.Builder
	out.Grow(len(value))
	for word := range strings.FieldsSeq(toUTF8(value, "")) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// isPlain reports whether text is printable ASCII with single spaces between its words.
func isPlain[T string | []byte](text T) bool {
	for i := range len(text) {
		if c := text[i]; c-'!' > '~'-'!' && (c != ' ' || i == 0 || i == len(text)-1 || text[i+1] == ' ') {
			return false
		}
	}
	return true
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
		if name := fieldName(line); familiar[name] || fieldNamed(name) != unused || strings.HasPrefix(name, "x-") {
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
	if isPlain(s) {
		return s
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
	if ids != nil {
		return ids
	}
	if words := strings.Fields(field); len(words) == 1 {
		return []string{unmask.Replace(strings.Trim(words[0], "<>"))}
	}
	return nil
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

// firstBracketed returns the first text in angle brackets, and all that comes before them.
func firstBracketed(field string) (before, within string) {
	open := -1
	for i := range len(field) {
		switch {
		case field[i] == '<':
			open = i
		case field[i] == '>' && open >= 0 && open < i-1:
			return field[:open], field[open+1 : i]
		case field[i] == '>':
			open = -1
		}
	}
	return field, ""
}

// sender splits a From field, in any of the forms that clients and archivers write.
func sender(field string) (name, address string) {
	if field = decodeWords(field); strings.Contains(field, "(") {
		field = unmask.Replace(field)
	}
	switch before, within := firstBracketed(field); {
	case within != "":
		name, address = before, within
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

func (h *head) list() string {
	for _, f := range []field{fieldListID, fieldMailingList, fieldLists} {
		value := h.get(f)
		if ids := messageIDs(value); len(ids) > 0 {
			value = ids[0]
		}
		for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(".@ ,", r) }) {
			return strings.ToLower(name)
		}
	}
	if owner, _, ok := strings.Cut(strings.TrimPrefix(h.get(fieldSender), "owner-"), "@"); ok && strings.HasPrefix(owner, "pgsql-") {
		return strings.TrimSuffix(owner, "-owner")
	}
	if m := subjectTag.FindStringSubmatch(h.get(fieldSubject)); m != nil {
		return "pgsql-" + strings.Replace(strings.ToLower(m[1]), "perform", "performance", 1)
	}
	return ""
}

// archiveURL returns where a mail can be read in public, if that is known.
func (h *head) archiveURL(list, id string) string {
	switch {
	case id != "" && strings.HasPrefix(list, "pgsql-"):
		return "https://www.postgresql.org/message-id/" + url.PathEscape(id)
	case id != "" && strings.Contains(h.get(fieldListID)+h.get(fieldMailingList), "vger.kernel.org"):
		return "https://lore.kernel.org/all/" + url.PathEscape(id) + "/"
	}
	if u, err := url.Parse(strings.Trim(h.get(fieldArchivedAt), "<> ")); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		return u.String()
	}
	return ""
}
