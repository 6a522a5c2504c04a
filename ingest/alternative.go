package ingest

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// alternative reads one of the forms that a text was sent in. That is the first with any text, which is what the list
// saw, unless it has lost what a later one holds. Attachments can hide in any branch, so those are all kept.
func (d *decoder) alternative(parts []*part, depth int) {
	before, chosen := len(d.texts), ""
	for _, p := range parts {
		if chosen != "" && !mayHoldMore(p, chosen) {
			continue
		}
		rows := len(d.tableRows)
		d.part(p, depth+1)
		text := strings.Join(d.texts[before:], "\n")
		d.texts = d.texts[:before]
		lostTable := len(d.tableRows) > rows && !keepsRows(chosen, d.tableRows[rows:])
		if strings.TrimSpace(text) != "" && (chosen == "" || lostTable || isStub(chosen, text)) {
			chosen = text
		}
	}
	if chosen != "" {
		d.texts = append(d.texts, chosen)
	}
}

// longestStub is the length up to which a plain part may be a notice or a preview, and not the mail.
const longestStub = 400

// mayHoldMore spares most mail the rendering of its HTML.
func mayHoldMore(p *part, plain string) bool {
	if p.kind != "text/html" {
		return p.isMultipart() || p.flaw != nil
	}
	if len(plain) <= longestStub {
		return true
	}
	source := p.content()
	return bytes.Contains(source, []byte("<table")) || bytes.Contains(source, []byte("<TABLE"))
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// isStub reports whether a plain part says something else than the rich one, or far less.
func isStub(plain, rich string) bool {
	if len(plain) > longestStub {
		return false
	}
	words, shared := word.FindAllString(plain, -1), 0
	richWords := word.FindAllString(rich, 4*len(words)+20)
	for _, w := range words {
		if slices.Contains(richWords, w) {
			shared++
		}
	}
	return len(richWords) > len(words) && 2*shared < len(words) || len(richWords) > 2*len(words)+10
}

var cellGap = regexp.MustCompile(`[\s\pZ]*[|\t][\s\pZ|]*|[\s\pZ]{2,}`)

// keepsRows reports whether plain text has each row on a line, with its cells set apart.
func keepsRows(plain string, g grid) bool {
	rowOf := func(line string) string { return strings.Trim(cellGap.ReplaceAllString(line, "|"), ">| \n") }
	wanted := map[string]bool{}
	for _, row := range g {
		// Text does not show which column an empty cell was in.
		if gap := slices.Index(row, ""); gap >= 0 && strings.Join(row[gap:], "") != "" {
			return false
		}
		wanted[rowOf(strings.Join(row, "|"))] = true
	}
	delete(wanted, "")
	for line := range strings.Lines(plain) {
		delete(wanted, rowOf(line))
	}
	return len(wanted) == 0
}
