package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"strings"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-message/textproto"
)

// A head is the header of a mail or of a part.
type head struct{ mail.Header }

// readHead returns a mail's header and its body. After an error, the header has
// the fields that could be read, and the body starts with the rest.
func readHead(raw []byte) (h head, body []byte, err error) {
	end, body, err := headerEnd(raw)
	// go-message may drop a last field that has no line end.
	fields, refused := textproto.ReadHeader(bufio.NewReader(io.MultiReader(bytes.NewReader(raw[:end]), strings.NewReader("\n"))))
	h.Header.Header.Header = fields
	return h, body, cmp.Or(err, refused)
}

// headerEnd finds the gap before the body. In typed or pasted mail it may be missing, or have spaces in it.
func headerEnd(raw []byte) (end int, body []byte, _ error) {
	for line := range bytes.Lines(raw) {
		rest := raw[end+len(line):]
		switch folded := end > 0 && (line[0] == ' ' || line[0] == '\t'); {
		case isBlank(line) || len(bytes.TrimSpace(line)) == 0 && !foldGoesOn(rest):
			return end, rest, nil
		case end+len(line) > maxHeaderSize:
			return end, raw[end:], fmt.Errorf("its header is larger than the limit of %d MB", maxHeaderSize>>20)
		case folded || len(nameOf(line)) > 0:
			end += len(line)
		case goesOnWithHeader(rest):
			return end, raw[end:], fmt.Errorf("its header has a line that is no field, %.60q", bytes.TrimSpace(line))
		default:
			return end, raw[end:], nil
		}
	}
	return end, nil, nil
}

// foldGoesOn reports whether the lines after one of only spaces are still header.
func foldGoesOn(rest []byte) bool {
	return goesOnWithHeader(rest) && (rest[0] == ' ' || rest[0] == '\t' || len(nameOf(firstLine(rest))) > 0)
}

// goesOnWithHeader reports whether a field that only a mail has comes soon, and before any empty line.
func goesOnWithHeader(text []byte) bool {
	const mostLines = 12
	n := 0
	for line := range bytes.Lines(text) {
		if n++; n > mostLines || len(bytes.TrimSpace(line)) == 0 {
			break
		}
		if isMailField(fieldName(line)) {
			return true
		}
	}
	return false
}

// get returns a field as UTF-8 with single spaces. Old clients write their own charset there, unmarked.
func (h *head) get(name string) string { return singleSpaced(h.Get(name)) }

func singleSpaced(s string) string { return strings.Join(strings.Fields(toUTF8([]byte(s), "")), " ") }

// wordDecoder takes the place of go-message's, whose charsets are set for the whole program that imports this package.
var wordDecoder = mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
	b, err := io.ReadAll(r)
	return strings.NewReader(toUTF8(b, charset)), err
}}

// decodeWords decodes a header's encoded words, or leaves them as they are if they are broken.
func decodeWords(s string) string {
	if decoded, err := wordDecoder.DecodeHeader(s); err == nil {
		s = decoded
	}
	return singleSpaced(s)
}
