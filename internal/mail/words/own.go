package words

import (
	"iter"
	"strconv"
	"strings"
)

// ownText yields the start and end of each passage of a body that is neither quoted nor a hunk of a patch.
func ownText(body string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		var patch hunk
		start, at := 0, 0
		for line := range strings.Lines(body) {
			if strings.HasPrefix(line, "-----Original Message-----") {
				break // Outlook quotes without marks
			}
			if patch.takes(line) || isQuoted(line) || isAttribution(line) {
				if start < at && !yield(start, at) {
					return
				}
				start = at + len(line)
			}
			at += len(line)
		}
		if start < at {
			yield(start, at)
		}
	}
}

// isQuoted allows for the indent that some clients give a quotation.
func isQuoted(line string) bool {
	return line[0] == '>' || strings.HasPrefix(line, " >") || strings.HasPrefix(line, "  >")
}

func isAttribution(line string) bool {
	return strings.HasSuffix(line, "wrote:\n") || strings.HasSuffix(line, "writes:\n")
}

// A hunk counts the lines of a unified diff that are still to come.
type hunk struct{ before, after int }

// takes reports whether a line starts a hunk or goes on with it.
func (h *hunk) takes(line string) bool {
	switch mark := line[0]; {
	case mark == '@' && strings.HasPrefix(line, "@@ -"):
		before, rest, _ := strings.Cut(line[len("@@ -"):], " +")
		after, _, _ := strings.Cut(rest, " ")
		*h = hunk{lengthOf(before), lengthOf(after)}
	case mark == '-' && h.before > 0:
		h.before--
	case mark == '+' && h.after > 0:
		h.after--
	case (mark == ' ' || mark == '\t' || mark == '\n') && h.before > 0 && h.after > 0: // mailers lose the space
		*h = hunk{h.before - 1, h.after - 1}
	default:
		*h = hunk{}
		return false
	}
	return true
}

// lengthOf reads the 7 of "120,7". A hunk of one line may leave it out.
func lengthOf(lines string) int {
	_, count, _ := strings.Cut(lines, ",")
	if n, err := strconv.Atoi(count); err == nil {
		return n
	}
	return 1
}
