package ingest

import (
	"bytes"
	"strings"
)

// familiar is headers that show a block of lines to be a mail's head, and not results such as "master: 120".
var familiar = map[string]bool{
	"from": true, "to": true, "cc": true, "subject": true, "date": true, "message-id": true, "received": true, "return-path": true,
	"mime-version": true, "content-type": true, "delivered-to": true, "in-reply-to": true, "references": true, "reply-to": true,
}

func isMailField(name string) bool {
	return familiar[name] || strings.HasPrefix(name, "x-") || strings.HasPrefix(name, "arc-") || strings.HasPrefix(name, "list-")
}

// fieldName returns the name of the header field that a line starts, in lower case, or "".
func fieldName(line []byte) string { return strings.ToLower(string(nameOf(line))) }

func nameOf(line []byte) []byte {
	const longest = 80
	name, _, found := bytes.Cut(line[:min(len(line), longest)], []byte(":"))
	name = bytes.TrimRight(name, " \t")
	if !found || bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil
	}
	return name
}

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
			if isMailField(name) {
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
