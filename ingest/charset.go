package ingest

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// misspelt maps charset names that mail has, and no registry does, to real ones.
var misspelt = map[string]string{"iso-8858-1": "iso-8859-1", "iso885915": "iso-8859-15", "koi8r": "koi8-r", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}

// toUTF8 decodes text by its stated charset where that is believable, and never fails.
func toUTF8(b []byte, charset string) string {
	charset = strings.ToLower(strings.Trim(charset, `"' `))
	if locale, name, ok := strings.Cut(charset, "."); ok && strings.Contains(locale, "_") {
		charset = name // en_US.UTF-8
	}
	if real, ok := misspelt[charset]; ok {
		charset = real
	}
	order, wide := utf16Order(b)
	// Text in an 8-bit charset is next to never valid UTF-8 by chance, so valid UTF-8 is that whatever its label says.
	stateful := wide || strings.Contains(charset, "2022") && bytes.IndexByte(b, 0x1b) >= 0
	if !stateful && utf8.Valid(b) {
		return tidy(string(b))
	}
	stated, err := htmlindex.Get(charset)
	switch {
	case wide:
		stated = unicode.UTF16(order, unicode.UseBOM)
	case err != nil, stated == encoding.Replacement, // which turns a whole text into one U+FFFD
		stated == unicode.UTF8, strings.Contains(charset, "ascii"), // the loop below keeps the UTF-8 in a mix
		strings.HasPrefix(charset, "utf-16") && bytes.IndexByte(b, 0) < 0:
		stated = nil
	}
	if stated != nil {
		if decoded, err := stated.NewDecoder().Bytes(b); err == nil {
			return tidy(string(decoded))
		}
	}
	var out strings.Builder
	out.Grow(len(b) + len(b)/64)
	copied := 0
	for i := 0; i < len(b); i++ {
		if b[i] < utf8.RuneSelf {
			continue
		}
		if _, size := utf8.DecodeRune(b[i:]); size > 1 {
			i += size - 1
			continue
		}
		out.Write(b[copied:i])
		out.WriteRune(charmap.Windows1252.DecodeByte(b[i]))
		copied = i + 1
	}
	out.Write(b[copied:])
	return tidy(out.String())
}

// tidy drops NULs and a byte order mark, and makes every line end LF.
func tidy(s string) string {
	s = strings.TrimPrefix(strings.ReplaceAll(s, "\x00", ""), "\ufeff")
	if strings.IndexByte(s, '\r') >= 0 {
		s = strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(s, "\r\r\n", "\n"), "\r\n", "\n"), "\r", "\n")
	}
	return s
}
