package ingest

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// toUTF8 decodes bytes as a browser does: by their byte order mark, else by their label, else as Windows-1252.
func toUTF8(b []byte, label string) string {
	// UTF-8 needs no decoding. ISO-2022-JP only looks like it, having no byte over 127.
	if utf8.Valid(b) && !strings.EqualFold(label, "iso-2022-jp") {
		return tidy(string(b))
	}
	encoding, _, _ := charset.DetermineEncoding(b, "text/plain; charset="+label)
	text, _ := encoding.NewDecoder().Bytes(b) // a decoder replaces what it cannot read
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	return tidy(string(text))
}

func hasBOM(head []byte) bool {
	_, _, marked := charset.DetermineEncoding(head[:min(len(head), 3)], "")
	return marked
}

// tidy drops NULs and a byte order mark, and makes every line end LF.
func tidy(s string) string {
	s = strings.TrimPrefix(strings.ReplaceAll(s, "\x00", ""), "\ufeff")
	if strings.IndexByte(s, '\r') >= 0 {
		s = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(s, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n")
	}
	return s
}
