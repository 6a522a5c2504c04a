package identity

import (
	"regexp"
	"slices"
	"strings"
)

// footerLines is the most lines that one footer or signature has.
const footerLines = 20

var (
	viaList   = regexp.MustCompile(`(via|through) .* list\b`)
	finalLink = regexp.MustCompile(`^https?://\S+$`)
	unit      = regexp.MustCompile(`^ ?(%(\W|$)|(x|tps|iops|ops|[mun]s|secs?|[kmg]i?b/s)\b)`)
)

// The tests below take text in lower case. They run on every mail, so a pattern comes only after a quick look.

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func namesList(text string) bool {
	if containsAny(text, "subscribe", "subscription", "majordomo", "end of broadcast") {
		return true
	}
	return strings.Contains(text, "list") &&
		(containsAny(text, "listinfo", "mailing list", "mailing-list", "mailinglist", "mailing_list") || viaList.MatchString(text))
}

// hasFigure guards what only looks like a footer, such as results under a "--".
func hasFigure(text string) bool {
	const longest = len(" gib/s.")
	for i := 1; i < len(text); i++ {
		if isDigit(text[i-1]) && !isDigit(text[i]) && text[i] != '.' && unit.MatchString(text[i:min(len(text), i+longest)]) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func endsInLink(text string) bool {
	last := text[strings.LastIndexAny(text, " \t\n")+1:]
	at := strings.Index(last, "http")
	return at >= 0 && finalLink.MatchString(last[at:])
}

// withoutFooters cuts off what lists and archivers append. A signature looks the same, so it goes too, from every copy.
func withoutFooters(text string) string {
	// This is pipermail's note on an attachment that it took out. A search for its rarest letter is the quickest.
	if strings.Contains(text, "xt part ---") {
		if body, rest, _ := strings.Cut(text, "-------------- next part --------------\n"); strings.Contains(rest, "was scrubbed") {
			text = body
		}
	}
	for {
		text = strings.TrimSpace(text)
		start := footerStart(text)
		if start < 0 {
			return text
		}
		text = text[:start]
	}
}

// footerStart returns where the last footer of a text starts, or -1.
func footerStart(text string) int {
	paragraph := -1 // where the last one starts
	for end, n := len(text), 0; end > 0 && n < footerLines; n++ {
		start := strings.LastIndexByte(text[:end], '\n') + 1
		line := strings.TrimSpace(text[start:end])
		if isSeparator(line) {
			if isFooter(line, strings.TrimSpace(text[end:])) {
				return start
			}
			break
		}
		if line == "" && paragraph < 0 {
			paragraph = end
		}
		end = start - 1
	}
	if paragraph >= 0 && isListNotice(text[paragraph:]) {
		return paragraph
	}
	return -1
}

func isSeparator(line string) bool {
	rest := strings.TrimLeft(line, "-_=*")
	if len(rest) == len(line) {
		return false
	}
	after, broadcast := strings.CutPrefix(rest, "(end of broadcast)-")
	return rest == "" || broadcast && strings.Trim(after, "-") == ""
}

// isFooter reports whether a separator line and the text under it are a signature, a list's notice or an advertisement.
func isFooter(line, under string) bool {
	const wideRule = 50
	if len(line) >= wideRule && endsInLink(under) && !strings.Contains(under, "\n\n") {
		return true // an advertisement, which has figures of its own
	}
	under = strings.ToLower(under)
	first, _, _ := strings.Cut(under, "\n\n")
	return under == "" || (line == "--" || namesList(line+first)) && !hasFigure(under)
}

// isListNotice reports whether a paragraph with no separator above it tells how to reach or leave a list.
func isListNotice(paragraph string) bool {
	const longest = 500
	if len(paragraph) >= longest {
		return false
	}
	paragraph = strings.ToLower(paragraph)
	return containsAny(paragraph, "@", "(at)", "http", "subscri") && namesList(paragraph) && !hasFigure(paragraph)
}
