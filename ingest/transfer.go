package ingest

import (
	"bytes"
	"io"
	"strings"

	"github.com/emersion/go-message"
)

// content undoes the transfer encoding. So that nothing is lost, a line that is not in it stays as it
// stands, as does the footer that a list adds to base64 in the clear.
func (p *part) content() []byte {
	const mostLines = 1 << 20 // to decode one by one
	content, err := transferDecode(p.encoding, p.body)
	switch {
	case err == nil:
		return content
	case bytes.Count(p.body, []byte("\n")) > mostLines:
		return p.body
	case strings.EqualFold(p.encoding, "base64"):
		return base64Lines(p.body)
	}
	content = content[:0]
	for line := range bytes.Lines(p.body) {
		if decoded, err := transferDecode(p.encoding, line); err == nil {
			line = decoded
		}
		content = append(content, line...)
	}
	return content
}

func base64Lines(body []byte) (content []byte) {
	inClear := false
	for line := range bytes.Lines(body) {
		code := strings.TrimRight(strings.TrimSpace(string(line)), "=")
		padding := strings.Repeat("=", -len(code)&3) // a cut download has lost it
		decoded, err := transferDecode("base64", []byte(code+padding))
		// A word is valid base64 too, so only a line of full length ends the clear text.
		if words := strings.Contains(code, " ") || inClear && len(code) < 60; err == nil && !words {
			content, inClear = append(content, decoded...), false
			continue
		}
		if !inClear && len(content) > 0 && content[len(content)-1] != '\n' {
			content = append(content, '\n')
		}
		content, inClear = append(content, line...), true
	}
	return content
}

func transferDecode(encoding string, body []byte) ([]byte, error) {
	// With no Content-Type, go-message leaves the charset to toUTF8.
	var h message.Header
	h.Set("Content-Transfer-Encoding", encoding)
	source := bytes.NewReader(body)
	entity, _ := message.New(h, source) // with an unknown encoding, the body is as it stands
	if entity.Body == io.Reader(source) {
		return body, nil
	}
	return io.ReadAll(entity.Body)
}
