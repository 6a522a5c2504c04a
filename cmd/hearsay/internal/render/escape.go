package render

import (
	"fmt"
	"strings"
	"unicode"
)

func actsOnTerminal(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// SafeJSON escapes the controls that encoding/json leaves in a string. The values stay the same,
// so it is done for a pipe too, which may end in a pager.
func SafeJSON(text string) string {
	raw := func(r rune) bool { return r > '~' && actsOnTerminal(r) }
	if !strings.ContainsFunc(text, raw) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if raw(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
