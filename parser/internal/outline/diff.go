package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// diffSpan covers a unified or context diff, a diffstat line, or a hunk pasted without its header.
func diffSpan(d *Doc, i int, text string) int {
	next := d.trimmed(i + 1)
	switch {
	case hasPrefix(text, "diff -", "@@ -", "GIT binary patch"),
		hasPrefix(text, "Index: ") && hasPrefix(next, "====="),
		hasPrefix(text, "--- ") && hasPrefix(next, "+++ "),
		hasPrefix(text, "*** ") && hasPrefix(next, "--- "),
		text == "***************" && hasPrefix(next, "*** "):
		return d.diffEnd(i, len(d.Lines[i].Text)-len(text)) - i
	case isDiffstat(text):
		return 1
	case text[0] == '+' || text[0] == '-':
		return d.bareHunk(i)
	}
	return 0
}

// isDiffstat reports whether a line is "src/a.c | 12 ++--", or the "2 files changed" below such lines.
func isDiffstat(text string) bool {
	if !endsIn(text, "+-)0123456789") || len(text) >= longestMarked {
		return false
	}
	path, size, ok := strings.Cut(text, " | ")
	if !ok {
		files := afterDigits(text)
		return len(files) < len(text) && hasPrefix(files, " file changed", " files changed")
	}
	path, size = strings.TrimSpace(path), unindented(size)
	switch bar := afterDigits(size); {
	case path == "" || strings.IndexByte(path, ' ') >= 0:
		return false
	case len(bar) == len(size):
		return hasPrefix(size, "Bin ")
	case bar == "":
		return len(path) > 2 && strings.ContainsAny(path[1:len(path)-1], "./")
	default:
		return bar[0] == ' ' && strings.Trim(bar[1:], "+-!") == ""
	}
}

func afterDigits(text string) string {
	for text != "" && token.IsDigit(text[0]) {
		text = text[1:]
	}
	return text
}

var diffHeaders = []string{
	"diff ", "index ", "Index: ", "new file", "deleted file", "old mode", "new mode", "similarity", "rename ",
	"RCS file", "retrieving ", "=====",
}

func (d *Doc) diffEnd(start, indent int) int {
	end := start + 1
	for j := end; d.alongside(start, j) && j < end+8; j++ {
		text := d.Lines[j].Text
		text = text[min(indent, len(text)-len(d.trimmed(j))):]
		switch {
		case text == "--":
			return end
		case text == "":
		case text[0] == ' ' || text[0] == '\t':
			if j == end { // after a blank line, only a later change shows that the diff goes on
				end = j + 1
			}
		case strings.ContainsRune(`+-!@*\`, rune(text[0])) || hasPrefix(text, diffHeaders...):
			end = j + 1
		default:
			return end
		}
	}
	return end
}

// bareHunk tells added and removed lines from bullets and from variants named "+patch".
func (d *Doc) bareHunk(i int) int {
	if i > 0 && d.Lines[i-1].Genre == Prose && hasPrefix(d.trimmed(i-1), "+", "-") {
		return 0 // this run of lines was judged from its start
	}
	added, removed, figures, j := 0, 0, 0, i
	for ; d.alongside(i, j) && hasPrefix(d.trimmed(j), "+", "-") && (len(d.trimmed(j)) == 1 || !isRule(d.trimmed(j))); j++ {
		text := d.trimmed(j)
		if text[0] == '+' {
			added++
		} else {
			removed++
		}
		if strings.ContainsAny(text[max(0, len(text)-8):], "0123456789") || strings.Contains(text, "%") {
			figures++
		}
	}
	replaces := added > 0 && removed > 0 && d.trimmed(i)[0] == '-' && strings.IndexAny(d.trimmed(i), "0123456789") != 1
	if replaces && !hasPrefix(d.trimmed(i), "--", "->") || added >= 2 && removed == 0 && figures*2 < added {
		return j - i
	}
	return 0
}

// PatchStart returns where the first file's diff starts in a patch, or the length of a text that is none.
func PatchStart(text string) int {
	at, previous := 0, ""
	for line := range strings.Lines(text) {
		switch {
		case hasPrefix(line, "diff -"):
			return at
		case hasPrefix(line, "+++ ") && hasPrefix(previous, "--- "), hasPrefix(line, "--- ") && hasPrefix(previous, "*** "):
			return at - len(previous)
		}
		at, previous = at+len(line), line
	}
	return len(text)
}
