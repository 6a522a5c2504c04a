package ingest

import "strings"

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
