package ingest

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	digestRule     = regexp.MustCompile(`(?m)^\n?[-_=]{20,} *\n\s*`)
	digestContents = regexp.MustCompile(`(?i)^\s*$|topics|this issue|contents|digest|\bmessages\b`)
	digestEnd      = regexp.MustCompile(`(?i)^(End of .*digest|Subject: Digest Footer|\z)`)
	numberedMail   = regexp.MustCompile(`^Message: +\d+ *\n`)
)

// splitDigest returns the mails of a plain digest (RFC 1153), or nil if the text is none.
// The list has decoded them, so what their headers say of encodings no longer holds.
func splitDigest(text, list string) (mails []Item) {
	start, numbered := -1, false
	finish := func(end int) {
		if start < 0 {
			return
		}
		h, body, _ := readHead([]byte(text[start:end])) // what is not read as header is in the body
		h.Set("Lists", cmp.Or(h.get("Lists"), list))
		m := h.message("")
		// A line of dashes in a mail has "- " before it (RFC 934).
		if m.Body = strings.Trim(strings.ReplaceAll("\n"+string(body), "\n- --", "\n--"), "\n"); m.Body != "" {
			m.Body += "\n"
		}
		m.identify()
		mails, start = append(mails, Item{decoded: m}), -1
	}
	for _, rule := range digestRule.FindAllStringIndex(text, -1) {
		next := text[rule[1]:min(len(text), rule[1]+sniffLength)]
		first := start < 0 && mails == nil
		// A mail may hold a rule, and after it the header of a mail that it quotes.
		setApart := first || strings.Count(text[rule[0]:rule[1]], "\n") > 2
		switch {
		case digestEnd.MatchString(next):
			finish(rule[0])
		case (numberedMail.MatchString(next) || setApart && !numbered) && startsDigestMail(next):
			if first && !digestContents.MatchString(text[:rule[0]]) {
				return nil // these are somebody's own words
			}
			finish(rule[0])
			start, numbered = rule[1], numberedMail.MatchString(next)
		}
	}
	finish(len(text))
	return mails
}

func startsDigestMail(text string) bool {
	if fieldName([]byte(text[:min(len(text), 80)])) == "" {
		return false
	}
	h, _, _ := readHead([]byte(text))
	return h.Has("From") && (h.Has("Date") || h.Has("Message-Id") || h.Has("Subject") && !h.Has("Sent"))
}
