package ingest

import (
	"regexp"
	"strings"
)

var bracketed = regexp.MustCompile(`<([^<>]+)>`)

// messageIDs returns the ids in a header field. go-message stops at the first that has a space, no @ or
// no brackets, and at any word between two; real mail has all of these.
func messageIDs(field string) []string {
	var ids []string
	for {
		_, rest, ok := strings.Cut(field, "<")
		id, after, closed := strings.Cut(rest, ">")
		if !ok || !closed {
			break
		}
		if id = strings.ReplaceAll(id[strings.LastIndexByte(id, '<')+1:], " ", ""); id != "" {
			ids = append(ids, id)
		}
		field = after
	}
	if ids != nil {
		return ids
	}
	if words := strings.Fields(field); len(words) == 1 {
		return []string{unmask.Replace(strings.Trim(words[0], "<>"))}
	}
	return nil
}

// leadsToID matches the words before a message's id: none, a date, or a word for a mail. A name leads to an address.
var leadsToID = regexp.MustCompile(`(?i)^\W*$|\d:\d\d|\b\d{4}\b|\b\d\d? \pL{3} \d\d|\b(message|article|mail|id)\W*$`)

// parentID returns the id in an In-Reply-To field, or "". Old clients write a sentence there, with the parent's
// sender in brackets too: MH has `Message from Ann <address> of "date" <id>`, and Elm `<id> from Ann <address>`.
func parentID(field string) string {
	ids := messageIDs(field)
	if len(ids) > 0 && !strings.Contains(field, " ") {
		return ids[0]
	}
	at := 0
	for _, m := range bracketed.FindAllStringIndex(field, maxReferences) {
		before, after := strings.ToLower(field[at:m[0]]), field[m[1]:]
		if from := strings.LastIndex(" "+before, " from "); from >= 0 {
			before = before[from:]
		}
		if ids := messageIDs(field[m[0]:m[1]]); ids != nil && leadsToID.MatchString(before) && !strings.HasPrefix(after, "'s") {
			return ids[0]
		}
		at = m[1]
	}
	return ""
}
