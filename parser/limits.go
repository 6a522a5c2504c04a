package parser

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/outline"
)

// The limits keep the time and memory that one mail can take small. Text beyond them is nearly always a log or a dump.
const (
	// LongestText is the most bytes of a body or an attachment that are read, not counting the diffs of a patch.
	LongestText = 1 << 20
	// LongestLine is the most bytes that a line may have, if it is to be read.
	LongestLine = outline.LongestLine
)

// parts returns the texts to read, the body first, and what is left out of them for its size.
// Of an attached patch only the commit message is read.
func parts(m Mail) (texts []string, unread []Span) {
	texts = append(make([]string, 0, 1+len(m.Attachments)), m.Body)
	for _, text := range m.Attachments {
		texts = append(texts, text[:outline.PatchStart(text)])
	}
	for part, text := range texts {
		if len(text) > LongestText {
			cut := strings.LastIndexByte(text[:LongestText], '\n') + 1
			if rest := text[cut:]; outline.PatchStart(text) > cut && mayHold(rest) {
				unread = append(unread, Span{part, cut, len(text)})
			}
			text, texts[part] = text[:cut], text[:cut]
		}
		for at := 0; len(text)-at > LongestLine; {
			end := at + LongestLine
			if last := strings.LastIndexByte(text[at:end+1], '\n'); last >= 0 {
				at += last + 1
				continue
			}
			line, _, _ := strings.Cut(text[at:], "\n")
			if mayHold(line) {
				unread = append(unread, Span{part, at, at + len(line)})
			}
			at += len(line) + 1
		}
	}
	return texts, unread
}

// mayHold reports whether some text that is too long could hold a result or a claim.
func mayHold(text string) bool {
	if len(text) > LongestLine && strings.Contains(text, "\n") {
		return true
	}
	// The pieces overlap, so that no sentence is seen only in halves.
	for at := 0; at < len(text); at += LongestLine - LongestLine/16 {
		if outline.MayHold("", text[at:min(len(text), at+LongestLine)]) {
			return true
		}
	}
	return false
}
