package script

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// Fold breaks a script's long lines at blanks, wherever its tool would still read the same commands.
// A line with no such blank, as in a long string, stays long.
func Fold(text string, d sqlscan.Dialect, width int) string {
	read := func(text string) string {
		commands, _ := sqlscan.Parse(text, d) // what cannot be read never runs
		return commands.String()
	}
	want := read(text)
	// split returns the text with a break in the line that starts at an offset.
	split := func(start int) string {
		const indent = "  "
		for at := start + width - len(` \`); at > start+2*len(indent) && strings.TrimSpace(text[start:at]) != ""; at-- {
			// A line that starts with > would pass for a quotation.
			if text[at] != ' ' || strings.HasPrefix(strings.TrimLeft(text[at:], " "), ">") {
				continue
			}
			// In SQL, in a comment, and in one of pgbench's meta-commands.
			for _, joint := range []string{"\n" + indent, "\n-- ", " \\\n" + indent} {
				if folded := text[:at] + joint + text[at+1:]; read(folded) == want {
					return folded
				}
			}
		}
		return text
	}
	for start := 0; start < len(text); {
		if line, _, _ := strings.Cut(text[start:], "\n"); len(line) > width {
			text = split(start)
		}
		line, _, _ := strings.Cut(text[start:], "\n")
		start += len(line) + 1
	}
	return text
}
