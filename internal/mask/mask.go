// Package mask hides mail addresses in what leaves the warehouse for other people to read.
package mask

import (
	"regexp"
	"strings"
)

// address also matches the disguises that archives use, which are no harder to harvest.
var address = regexp.MustCompile(`(?i)[\pL\d_.+%=-]+(?:\(dot\)[\pL\d_+-]+)*(?:@|%40|\(at\)| ?\[at\] ?)([\pL\d-]+(?:(?:\.|\(dot\)| ?\[dot\] ?)[\pL\d-]+)*(?:\.|\(dot\)| ?\[dot\] ?)\pL{2,})` +
	`|<[\w.+-]+ at ([\w.-]+\.[a-z]{2,})>|\b[\w.+-]+ at ([\w-]+(?:\.[\w-]+)*\.(?:com|org|net|edu|gov))(?: \(|>|$)`)

// Text replaces the domain of each address with as many asterisks as it has bytes, so that offsets into the text still hold.
func Text(text string) string {
	var out []byte
	at := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "@") || strings.Contains(line, "at)") || strings.Contains(line, "at]") || strings.Contains(line, "%40") ||
			strings.Contains(line, " at ") && strings.Contains(line, ".") {
			for _, m := range address.FindAllStringSubmatchIndex(strings.TrimSuffix(line, "\n"), -1) {
				if out == nil {
					out = []byte(text)
				}
				for i := max(m[2], m[4], m[6]); i < max(m[3], m[5], m[7]); i++ {
					out[at+i] = '*'
				}
			}
		}
		at += len(line)
	}
	if out == nil {
		return text
	}
	return string(out)
}

// Cell masks a value of a column. A Message-ID looks like an address but is none, and rows are joined by it.
func Cell(column, text string) string {
	if (strings.HasSuffix(column, "_id") || column == "url") && !strings.ContainsAny(text, " \n") {
		return text
	}
	return Text(text)
}

// Value masks what a query gave for a column, at any depth.
func Value(column string, v any) any {
	switch v := v.(type) {
	case string:
		return Cell(column, v)
	case []any:
		for i := range v {
			v[i] = Value(column, v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = Value(key, v[key])
		}
	}
	return v
}
