package ingest

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// needsRecoding reports whether a file was saved with a byte order mark, as UTF-16, or with bare CR line ends.
func needsRecoding(head []byte) bool {
	_, wide := utf16Order(head)
	return wide || bytes.HasPrefix(head, []byte("\ufeff")) || bytes.IndexByte(bytes.Trim(firstLine(head), "\r"), '\r') >= 0 && !isBinary(head)
}

func utf16Order(head []byte) (unicode.Endianness, bool) {
	if bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff}) {
		return head[0] == 0xff, true
	}
	// Without a mark, it shows as ASCII with a NUL beside each character.
	const sample = 16
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		n := 0
		for i := 0; i+1 < min(len(head), 2*sample); i += 2 {
			low, high := head[i], head[i+1]
			if order == unicode.BigEndian {
				low, high = high, low
			}
			if high == 0 && low >= '\t' && low < 0x7f {
				n++
			}
		}
		if n >= sample-2 {
			return order, true
		}
	}
	return unicode.LittleEndian, false
}

func recode(r io.Reader, head []byte) io.Reader {
	if order, wide := utf16Order(head); wide {
		return transform.NewReader(r, unicode.UTF16(order, unicode.UseBOM).NewDecoder())
	}
	if bytes.HasPrefix(head, []byte("\ufeff")) {
		_, _ = io.CopyN(io.Discard, r, int64(len("\ufeff"))) // they have been peeked at
		return r
	}
	return &lineFeeds{Reader: r}
}

// lineFeeds turns each CR and each CRLF into LF.
type lineFeeds struct {
	io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	out := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			out = append(out, '\n')
		} else if c != '\n' || !l.afterCR {
			out = append(out, c)
		}
		l.afterCR = c == '\r'
	}
	return len(out), err
}
