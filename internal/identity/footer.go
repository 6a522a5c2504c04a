package identity

import (
	"regexp"
	"strings"
)

// footerLines is the most lines that one footer or signature has.
const footerLines = 20

var (
	separator = regexp.MustCompile(`^[-_=*]+(\(end of broadcast\)-+)?$`)
	listWords = regexp.MustCompile(`(?i)mailing.?list|subscri(be|ption)|listinfo|majordomo|end of broadcast|(via|through) .* list\b`)
	wayToList = regexp.MustCompile(`(?i)@|\(at\)|http|subscri`)
	finalLink = regexp.MustCompile(`https?://\S+$`)
	// figure guards what only looks like a footer, such as results under a "--".
	figure = regexp.MustCompile(`(?i)\d ?(%(\W|$)|(x|tps|iops|ops|[mun]s|secs?|[kmg]i?b/s)\b)`)
)

// withoutFooters cuts off what lists and archivers append. A signature looks the same, so it goes too, from every copy.
func withoutFooters(text string) string {
	if body, rest, ok := strings.Cut(text, "-------------- next part --------------\n"); ok && strings.Contains(rest, "was scrubbed") {
		text = body // pipermail's notes on the attachments that it took out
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
	return line != "" && strings.IndexByte("-_=*", line[0]) >= 0 && separator.MatchString(line)
}

// isFooter reports whether a separator line and the text under it are a signature, a list's notice or an advertisement.
func isFooter(line, under string) bool {
	const wideRule = 50
	if len(line) >= wideRule && finalLink.MatchString(under) && !strings.Contains(under, "\n\n") {
		return true // an advertisement, which has figures of its own
	}
	first, _, _ := strings.Cut(under, "\n\n")
	return under == "" || (line == "--" || listWords.MatchString(line+first)) && !figure.MatchString(under)
}

// isListNotice reports whether a paragraph with no separator above it tells how to reach or leave a list.
func isListNotice(paragraph string) bool {
	const longest = 500
	return len(paragraph) < longest && wayToList.MatchString(paragraph) &&
		listWords.MatchString(paragraph) && !figure.MatchString(paragraph)
}
