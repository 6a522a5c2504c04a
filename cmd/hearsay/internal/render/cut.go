package render

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

const ellipsis = "..."

// cutApart cuts texts to a width, unless that is 0. Those that would end up alike show where they differ, in place of their middle.
func cutApart(texts []string, width int) []string {
	if width <= 0 {
		return texts
	}
	cut := each(texts, func(_ int, text string) string { return runewidth.Truncate(text, width, ellipsis) })
	alike := map[string][]string{}
	for i, text := range texts {
		alike[cut[i]] = append(alike[cut[i]], text)
	}
	apart := map[string]string{}
	for _, group := range alike {
		slices.Sort(group)
		tellApart(slices.Compact(group), width, apart)
	}
	return each(texts, func(i int, text string) string {
		if shown, ok := apart[text]; ok {
			return shown
		}
		return cut[i]
	})
}

// tellApart records how to show texts that are sorted, differ and start alike.
func tellApart(texts []string, width int, shown map[string]string) {
	if len(texts) < 2 {
		return
	}
	shared := sharedStart(texts[0], texts[len(texts)-1])
	head := runewidth.Truncate(shared, width/3, ellipsis)
	// Some of what they share is kept, back to the start of a word if that is near.
	lead := runewidth.TruncateLeft(shared, max(0, runewidth.StringWidth(shared)-width/4), "")
	if _, rest, ok := strings.Cut(lead, " "); ok {
		lead = rest
	}
	alike := map[string][]string{}
	for _, text := range texts {
		shown[text] = runewidth.Truncate(head+lead+text[len(shared):], width, ellipsis)
		alike[shown[text]] = append(alike[shown[text]], text)
	}
	for _, group := range alike {
		if len(group) < len(texts) {
			tellApart(group, width, shown)
		}
	}
}

func sharedStart(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return a[:n]
}
