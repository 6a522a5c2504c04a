package web

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A shape is how a piece of a mail's text may be fitted to a narrow screen.
type shape uint8

const (
	prose     shape = iota // it wraps
	laidOut                // its columns matter, so it scrolls
	softBreak              // a line's end that is only where the sender's client wrapped it
	softQuote              // the quote marks after such an end
)

// columns matches what only tables, listings and patches have.
var columns = regexp.MustCompile(`\S(\t|   )\s*\S|\d  \S|[^.?!:]  \d|\s\|(\s|$)|^\||[-=]{4}|^(\+|-[^ ]|@@ |diff -)|[;{}]$`)

// A line is a line of a mail, by its offsets.
type line struct {
	start, own, end int    // own is after its quote marks, and end after its newline
	words           string // between the two, less trailing space
	laidOut         bool
}

func linesOf(text string) (lines []line) {
	at := 0
	for whole := range strings.Lines(text) {
		own := whole
		if whole[0] == '>' {
			own = strings.TrimLeft(whole, "> ")
		}
		words := strings.TrimRight(strings.ReplaceAll(own, "\u00a0", " "), " \t\r\n")
		const enough = 200 // to judge a line by
		lines = append(lines, line{at, at + len(whole) - len(own), at + len(whole), words, columns.MatchString(words[:min(len(words), enough)])})
		at += len(whole)
	}
	return lines
}

// shapes returns the shape of each byte of a text.
func shapes(text string) []shape {
	lines, out := linesOf(text), make([]shape, len(text))
	last := -1 // the latest line that is laid out
	for i, l := range lines {
		if !l.laidOut {
			continue
		}
		from := l.start
		if last >= 0 && oneBlock(lines[last+1:i]) {
			from = lines[last].end
		}
		for j := from; j < l.end; j++ {
			out[j] = laidOut
		}
		last = i
	}
	for i := 1; i < len(lines); i++ {
		if a, b := lines[i-1], lines[i]; out[a.start] == prose && out[b.start] == prose && runsOn(text, a, b) {
			out[a.end-1] = softBreak
			for j := b.start; j < b.own; j++ {
				out[j] = softQuote
			}
		}
	}
	return out
}

// oneBlock reports whether the lines between two that are laid out belong with them.
func oneBlock(between []line) bool {
	const few = 8
	return len(between) <= few && !slices.ContainsFunc(between, func(l line) bool { return isSentence(l.words) })
}

// runsOn reports whether the second of two lines goes on where the first was wrapped.
func runsOn(text string, a, b line) bool {
	sameVoice := strings.Count(text[a.start:a.own], ">") == strings.Count(text[b.start:b.own], ">")
	first, _, _ := strings.Cut(b.words, " ")
	const narrowest = 50 // that clients wrap at
	full := a.end-a.start+len(first) >= narrowest
	apart := labelled.MatchString(a.words) || labelled.MatchString(b.words)
	return sameVoice && full && !apart && isSentence(a.words) && startsWord.MatchString(b.words)
}

// labelled matches a line that gives a label its value. Run together, two would put one's figure before the other's label.
var labelled = regexp.MustCompile(`[:=] +\d\S*( \S+)?( \(.*\))?$|^[\pL-]+: `)

var startsWord = regexp.MustCompile(`^["'(]?\pL|^\d+[^\d.):]|^\d+\.\d`)

// isSentence reports whether a line is many words, and little else.
func isSentence(words string) bool {
	signs := 0
	for _, r := range words {
		if !unicode.IsLetter(r) && r != ' ' {
			signs++
		}
	}
	return strings.Count(strings.TrimSpace(words), " ") >= 4 && signs*5 < len(words) && !strings.Contains(words, " = ")
}
