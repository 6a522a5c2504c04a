package outline

import (
	"regexp"
	"strings"
)

// unstack rewrites two listings that were set side by side as one after the other.
func unstack(all []stretch) []stretch {
	var out []stretch
	copied := 0
	for i := 0; i < len(all); i++ {
		column := secondColumn(all[i].text)
		if column == 0 {
			continue
		}
		start, end, paired := i, i, 0
		for ; end < len(all) && strings.TrimSpace(all[end].text) != ""; end++ {
			if secondColumn(all[end].text) > 0 {
				paired++
			}
		}
		if paired >= 2 {
			for start > max(copied, i-3) && cutNear(all[start-1].text, column) > 0 {
				start-- // the headings stand side by side too
			}
			out = append(append(out, all[copied:start]...), restack(all[start:end], column)...)
			copied = end
		}
		i = end
	}
	if out == nil {
		return all
	}
	return append(out, all[copied:]...)
}

// secondColumn returns where a "label: value" line starts over with the same label, or 0.
func secondColumn(text string) int {
	if len(text) < 24 || len(text) > 400 {
		return 0
	}
	sep := strings.IndexAny(text, ":=")
	if sep < 3 {
		return 0
	}
	label := strings.TrimLeft(text[:sep+1], " \t")
	again := strings.Index(text[sep:], label)
	if len(label) < 5 || again < 0 {
		return 0
	}
	if left := text[:sep+again]; strings.HasSuffix(left, "  ") || strings.HasSuffix(left, "\t") || strings.HasSuffix(left, "| ") {
		return sep + again
	}
	return 0
}

var gutter = regexp.MustCompile(`\s*\|\s+|\s{2,}|\t`)

// restack returns the left halves of the lines, a blank line, and the right halves.
func restack(listing []stretch, column int) []stretch {
	var left, right []stretch
	for _, s := range listing {
		cut := secondColumn(s.text)
		if cut == 0 {
			cut = cutNear(s.text, column)
		}
		if cut > 0 {
			right = append(right, s.slice(cut, len(s.text)))
			s.text = strings.TrimRight(s.text[:cut], " \t|")
		}
		left = append(left, s)
	}
	return append(append(left, left[len(left)-1].slice(0, 0)), right...)
}

// cutNear returns the end of the gap that lies closest to a column, or 0.
func cutNear(text string, column int) int {
	best := 0
	for _, m := range gutter.FindAllStringIndex(text, 20) {
		if m[1] < len(text) && (m[0] > 0 || m[1] >= column) && (best == 0 || abs(m[1]-column) < abs(best-column)) {
			best = m[1]
		}
	}
	return best
}

func abs(n int) int { return max(n, -n) }
