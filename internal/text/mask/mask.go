// Package mask hides mail addresses in what leaves the warehouse for other people to read.
package mask

import (
	"regexp"
	"strings"
)

const (
	// wrap is a line's end, with the marks that quote the next.
	wrap  = ` *\r?\n[> \t]*`
	gap   = `(?: +|` + wrap + `)`
	local = `(?:[\pL\d_.+%=-]|[^\s"]")`
	label = `[\pL\d-]+`
	// at and dot include the disguises that archives and people use, which are no harder to harvest.
	at  = `(?:@|＠|%40| ?[(\[{]at[)\]}] ?)`
	dot = `(?:\.| ?[(\[{]dot[)\]}] ?)`
	// top ends a domain where the rest might be prose. Codes of countries that are also words of English are left out.
	top = `(?:com|org|net|edu|gov|info|io|ai|ar|au|br|ca|ch|cn|co|cz|de|dk|ee|es|eu|fi|fr|hu|il|jp|kr|nl|nz|pl|pt|ru|se|sk|tw|ua|uk|za)\b`

	spelledDot = gap + `dot` + gap
)

// address has one group for each form, which holds the domain.
var address = regexp.MustCompile(`(?im)` + strings.Join([]string{
	local + at + `(?:` + wrap + `)?((?:` + label + dot + `)+` + wrap + top + `|(?:` + label + dot + `)+\pL{2,}|\[[\d.]{7,}\])`,
	local + `(?:@| @ |` + gap + `at` + gap + `)((?:` + label + `(?:\.|` + spelledDot + `))*` + label + spelledDot + `(?:` + top + `|\pL{2}\b))`,
	local + ` @ ((?:` + label + `\.)+` + top + `)`,
	`<[\w.+-]+ at ([\w.-]+\.[a-z]{2,})>`,
	`\w at ((?:` + label + `\.)+(?:com|org|net|edu|gov))(?: \(|>|\r?$)`,
}, "|"))

var (
	// cited is what stands before a Message-ID in an archive's link or a header.
	cited = regexp.MustCompile(`(?i)(?:(?:postgr\.es/m|/message-id)/[^\s@]*|\b(?:message-id|in-reply-to): *<[^\s@]*)$`)
	// post is the end of a job's title in a signature.
	post = regexp.MustCompile(`\s\p{Lu}\p{Ll}+ @ $`)
	// place is a word after which "at" tells where something is.
	place = regexp.MustCompile(`(?i)(?:^|\s)(?:look(?:s|ed|ing)?|available|found|hosted|posted|published|archives?|is|are|it|them) at $`)
)

// Text replaces the domain of each address with as many asterisks as it has bytes, so that offsets into the text still hold.
func Text(text string) string { return IDs(nil).text(text) }

// IDs reports whether a word is a Message-ID. One looks like an address but is none, and rows are joined by it.
type IDs func(word string) bool

func (ids IDs) text(text string) string {
	var out []byte
	for _, s := range suspects(text) {
		passage := text[s.start:s.end]
		for _, m := range address.FindAllStringSubmatchIndex(passage, -1) {
			start, end := max(m[2], m[4], m[6], m[8], m[10]), max(m[3], m[5], m[7], m[9], m[11])
			if ids.spare(passage, start, end) {
				continue
			}
			if out == nil {
				out = []byte(text)
			}
			blot(out[s.start+start : s.start+end])
		}
	}
	if out == nil {
		return text
	}
	return string(out)
}

// blot leaves the lines, and the marks that quote them, as they are.
func blot(domain []byte) {
	for i, b := range domain {
		if b != '\n' && b != '\r' && b != '>' {
			domain[i] = '*'
		}
	}
}

// spare reports whether what looks like a domain is not that of an address.
func (ids IDs) spare(text string, start, end int) bool {
	const reach, bounds = 300, " \t\r\n<>\"',;|()[]{}"
	before, domain, after := text[max(0, start-reach):start], text[start:end], text[end:min(len(text), end+reach)]
	if strings.HasSuffix(before, " at ") {
		return place.MatchString(before) || strings.HasPrefix(domain, "the ") || strings.HasPrefix(domain, "a ")
	}
	if post.MatchString(before) || domain == "git.invalid" || cited.MatchString(strings.TrimSuffix(before, "@")) {
		return true
	}
	if i := strings.IndexAny(after, bounds); i >= 0 {
		after = after[:i]
	}
	return ids != nil && ids(before[strings.LastIndexAny(before, bounds)+1:]+domain+strings.TrimRight(after, ".:"))
}

type span struct{ start, end int }

// suspects returns the runs of lines that could hold an address, since the full pattern is slow.
func suspects(text string) (runs []span) {
	previous, start, follows := 0, 0, false
	for line := range strings.Lines(text) {
		end, suspect := start+len(line), mayHold(line)
		switch last := len(runs) - 1; {
		case (suspect || follows) && last >= 0 && runs[last].end >= previous:
			runs[last].end = end
		case suspect:
			runs = append(runs, span{previous, end})
		}
		previous, start, follows = start, end, suspect
	}
	return runs
}

func mayHold(line string) bool {
	line = strings.ToLower(line)
	for _, sign := range []string{"@", "＠", "%40", "at)", "at]", "at}", "dot ", " dot"} {
		if strings.Contains(line, sign) {
			return true
		}
	}
	return strings.Contains(line, " at ") && strings.Contains(line, ".")
}

// Cell masks a value of a column.
func (ids IDs) Cell(column, text string) string {
	if (strings.HasSuffix(column, "_id") || column == "url") && !strings.ContainsAny(text, " \n") {
		return text
	}
	return ids.text(text)
}

// Value masks what a query gave for a column, at any depth.
func (ids IDs) Value(column string, v any) any {
	switch v := v.(type) {
	case string:
		return ids.Cell(column, v)
	case []any:
		for i := range v {
			v[i] = ids.Value(column, v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = ids.Value(key, v[key])
		}
	}
	return v
}
