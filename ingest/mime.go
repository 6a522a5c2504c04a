package ingest

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"mime/quotedprintable"
	"regexp"
	"strings"
)

// A decoder collects the text and the attachments of one mail's MIME tree.
type decoder struct {
	source         string
	texts          []string
	size, attached int // bytes of text
	attachments    []Attachment
	tableRows      grid // of the HTML tables that hold figures
	parts          int
	problems       []*Problem
}

func (d *decoder) report(format string, args ...any) {
	if p := problem(d.source, format, args...); len(d.problems) == 0 || *d.problems[len(d.problems)-1] != *p {
		d.problems = append(d.problems, p)
	}
}

func (d *decoder) body() string {
	all := strings.Join(d.texts, "\n")
	switch end := len(strings.TrimRight(all, "\n")); end {
	case 0:
		return ""
	case len(all):
		return all + "\n"
	default:
		return all[:end+1]
	}
}

func (d *decoder) addText(text string) {
	if d.size += len(text); d.size > maxText {
		d.report("its text is larger than the limit of %d MB and was left out", maxText>>20)
		return
	}
	d.texts = append(d.texts, text)
}

func (d *decoder) addAttachment(a Attachment, content []byte, charset string) {
	if d.attached > 2*maxText {
		d.attachments = append(d.attachments, a)
		d.report("its attachments hold more than the limit of %d MB of text; the rest are only listed", 2*maxText>>20)
		return
	}
	files, size, err := unpack(a, content, charset)
	if err != nil {
		d.report("attachment %s: %v", a.Name, err)
	}
	if size > maxText {
		d.report("attachment %s holds more than the limit of %d MB, so its text was left out", a.Name, maxText>>20)
	}
	d.attachments, d.attached = append(d.attachments, files...), d.attached+size
}

func (d *decoder) part(h *head, body []byte, depth int) {
	if d.parts++; depth > maxMIMEDepth || d.parts > maxMIMEParts {
		d.report("parts beyond the limit of %d, or nested deeper than %d, were left out", maxMIMEParts, maxMIMEDepth)
		return
	}
	kind, params := h.contentType()
	if strings.HasPrefix(kind, "multipart/") {
		if d.multipart(kind, params["boundary"], body, depth) {
			return
		}
		kind = "text/plain" // it has no parts after all
	}
	disposition, file := withParameters(h.get(fieldDisposition))
	name := decodeWords(cmp.Or(file["filename"], params["name"]))
	content := transferDecode(h.get(fieldEncoding), body)
	inline := name == "" && disposition != "attachment" || depth == 0 && !isBinary(content)
	switch {
	case inline && (kind == "text/plain" || kind == "text" || kind == "" || depth == 0 && kind != "text/html" && strings.HasPrefix(kind, "text/")):
		text := toUTF8(content, params["charset"])
		if strings.EqualFold(params["format"], "flowed") {
			text = unflow(text, strings.EqualFold(params["delsp"], "yes"))
		}
		d.addText(text)
	case inline && kind == "text/html":
		text, rows := htmlText(content, params["charset"])
		d.addText(text)
		d.tableRows = append(d.tableRows, rows...)
	case kind == "application/pgp-signature" || strings.HasSuffix(kind, "pkcs7-signature"):
	default:
		d.addAttachment(Attachment{Name: name, Type: toUTF8([]byte(kind), ""), Size: int64(len(content))}, content, params["charset"])
	}
}

type mimePart struct {
	header head
	body   []byte
}

// splitParts returns a multipart's parts, at most one over the limit. A strict reader would
// stop at a broken header, and lose the attachments after it.
func splitParts(body []byte, boundary string) (parts []mimePart) {
	delimiter, start := "--"+boundary, -1
	for at := 0; at < len(body); {
		skipped := indexAfter(body[at:], '\n', delimiter)
		if skipped < 0 {
			break
		}
		line := body[at+skipped:]
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line = line[:end+1]
		}
		at += skipped + len(line)
		rest := line[min(len(delimiter), len(line)):]
		closing := bytes.HasPrefix(rest, []byte("--")) && len(bytes.TrimSpace(rest)) == 2
		if !closing && len(bytes.TrimSpace(rest)) > 0 {
			continue
		}
		if start >= 0 {
			// The line end before a boundary belongs to it.
			end := bytes.TrimSuffix(body[start:at-len(line)], []byte("\n"))
			parts = append(parts, readPart(bytes.TrimRight(end, "\r")))
		}
		if start = at; closing || len(parts) > maxMIMEParts {
			return parts
		}
	}
	if start >= 0 { // the closing boundary is missing
		parts = append(parts, readPart(body[start:]))
	}
	return parts
}

func readPart(raw []byte) mimePart {
	h, body := splitHead(raw)
	if h.present == 0 && !isBlank(firstLine(raw)) && !partField.Match(raw) {
		body = raw // it has no header, though "master: 120" has the form of one
	}
	return mimePart{h, body}
}

var partField = regexp.MustCompile(`(?i)^(content|mime|x)-[\w-]+:`)

// partsOf returns a multipart's parts, each with its type: in a digest, a part that states none is a mail.
func partsOf(kind, boundary string, body []byte) []mimePart {
	if boundary == "" {
		return nil
	}
	parts := splitParts(body, boundary)
	for i := range parts {
		if p := &parts[i]; kind == "multipart/digest" && !p.header.has(fieldContentType) && startsWithHeaders(p.body) {
			p.header.set(fieldContentType, "message/rfc822")
		}
	}
	return parts
}

// multipart reads the parts, and reports whether there were any.
func (d *decoder) multipart(kind, boundary string, body []byte, depth int) bool {
	parts := partsOf(kind, boundary, body)
	if kind == "multipart/alternative" && len(parts) > 1 {
		d.alternative(parts, depth)
		return true
	}
	for _, p := range parts {
		d.part(&p.header, p.body, depth+1)
	}
	return len(parts) > 0
}

// transferDecode undoes a transfer encoding. Where the encoding is broken, it keeps the rest as it stands.
func transferDecode(encoding string, body []byte) []byte {
	switch strings.ToLower(strings.TrimSpace(encoding)) {
	case "base64":
		out := make([]byte, base64.StdEncoding.DecodedLen(len(body))+3)
		if n, err := base64.StdEncoding.Decode(out, body); err == nil {
			return out[:n]
		}
		out = out[:0]
		literal := false
		for line := range bytes.Lines(body) { // as when a list adds its footer in the clear
			code := bytes.TrimSpace(line)
			decoded, err := base64.RawStdEncoding.AppendDecode(out, bytes.TrimRight(code, "="))
			// A word is valid base64 too, so only a line of full length ends the clear text.
			if err != nil || literal && len(code) < 60 {
				if !literal && len(out) > 0 && out[len(out)-1] != '\n' {
					out = append(out, '\n')
				}
				out, literal = append(out, line...), true
			} else {
				out, literal = decoded, false
			}
		}
		return out
	case "quoted-printable":
		whole := bytes.NewBuffer(make([]byte, 0, len(body)+bytes.MinRead))
		if _, err := whole.ReadFrom(quotedprintable.NewReader(bytes.NewReader(body))); err == nil {
			return whole.Bytes()
		}
		var out []byte
		for line := range bytes.Lines(body) {
			decoded, err := io.ReadAll(quotedprintable.NewReader(bytes.NewReader(line)))
			if err != nil {
				decoded = line
			}
			out = append(out, decoded...)
		}
		return out
	}
	return body
}

// unflow undoes format=flowed: it takes off the stuffed spaces and joins the lines that the sender's client broke.
func unflow(text string, deleteSpace bool) string {
	var out strings.Builder
	out.Grow(len(text))
	open, openDepth := false, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		content := strings.TrimLeft(line, ">")
		depth := len(line) - len(content)
		content = strings.TrimPrefix(content, " ")
		if open && (depth != openDepth || content == "-- " || content == "") {
			out.WriteByte('\n')
			open = false
		}
		if !open && depth > 0 {
			out.WriteString(line[:depth])
			out.WriteByte(' ')
		}
		// A client breaks only long lines. A short one that ends in a space was pasted so.
		open, openDepth = strings.HasSuffix(content, " ") && content != "-- " && (len(line) >= 40 || deleteSpace), depth
		if open && deleteSpace {
			content = content[:len(content)-1]
		}
		if out.WriteString(content); !open {
			out.WriteByte('\n')
		}
	}
	return out.String()
}
