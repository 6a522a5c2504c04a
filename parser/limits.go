package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// The limits keep the time and memory that one mail can take small. Text beyond them is nearly always a log or a dump.
const (
	// LongestText is the most bytes of a body or an attachment that are read, not counting the diffs of a patch.
	LongestText = 1 << 20
	// LongestMail is the most bytes of them all together.
	LongestMail = 3 << 19
	// MostNumbers is the most numbers that are read in them all, since each may become a result.
	MostNumbers = 100_000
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
	for part, cut := range cuts(texts) {
		text := texts[part]
		// The last rows of a table show nothing by themselves, so any number may be a result.
		if rest := text[cut:]; rest != "" && outline.PatchStart(text) > cut && (token.HasNumber(rest) || mayHold(rest)) {
			unread = append(unread, Span{part, cut, len(text)})
		}
		texts[part] = text[:cut]
		unread = append(unread, longLines(part, texts[part])...)
	}
	return texts, unread
}

// cuts returns how much of each text the limits leave. The body is served first and then the smallest attachment,
// so that a long log does not crowd out the table after it.
func cuts(texts []string) []int {
	ends, order, size := make([]int, len(texts)), make([]int, len(texts)), 0
	for part, text := range texts {
		ends[part], order[part], size = len(text), part, size+len(text)
	}
	if size <= MostNumbers {
		return ends
	}
	slices.SortStableFunc(order[1:], func(a, b int) int { return cmp.Compare(ends[a], ends[b]) })
	left := room{LongestMail, MostNumbers}
	for _, part := range order {
		ends[part] = left.take(texts[part])
	}
	return ends
}

// A room is what may still be read of a mail.
type room struct{ bytes, numbers int }

// take returns the length of the whole lines at the start of a text that there is room for.
func (r *room) take(text string) (end int) {
	for line := range strings.Lines(text) {
		numbers := 0
		if len(line) <= LongestLine {
			numbers = countNumbers(line)
		}
		if end+len(line) > LongestText || len(line) > r.bytes || numbers > r.numbers {
			break
		}
		end, r.bytes, r.numbers = end+len(line), r.bytes-len(line), r.numbers-numbers
	}
	return end
}

// countNumbers counts the runs of digits that follow no letter and no decimal point.
func countNumbers(line string) (n int) {
	inWord := false
	for i := range len(line) {
		digit := token.IsDigit(line[i])
		if digit && !inWord {
			n++
		}
		inWord = digit || token.IsLetter(line[i]) || inWord && line[i] == '.'
	}
	return n
}

// longLines returns the lines of a text that are too long to read, and might have held something.
func longLines(part int, text string) (unread []Span) {
	for at := 0; len(text)-at > LongestLine; {
		if last := strings.LastIndexByte(text[at:at+LongestLine+1], '\n'); last >= 0 {
			at += last + 1
			continue
		}
		line, _, _ := strings.Cut(text[at:], "\n")
		if mayHold(line) {
			unread = append(unread, Span{part, at, at + len(line)})
		}
		at += len(line) + 1
	}
	return unread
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
