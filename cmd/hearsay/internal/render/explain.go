package render

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
)

// Explanation writes, line by line, how a mail was read.
func (t *Terminal) Explanation(m *checked.Mail) {
	const margin = 30
	part := 0
	for _, line := range parser.Explain(checked.Text(m.Message)) {
		if line.Text == "" {
			continue
		}
		if line.Part != part {
			part = line.Part
			t.Printf("%s\n", t.styled(bold, "attachment "+Safe(m.Attachments[part-1].Name)))
		}
		t.Printf("%5d  %s%s\n", line.Number, t.styled(dim, runewidth.FillRight(line.As, margin-7)), runewidth.Truncate(SafeLines(line.Text), 160, "..."))
		for _, note := range line.Notes {
			t.Printf("%s%s\n", strings.Repeat(" ", margin), t.styled(green, "^ "+Safe(note)))
		}
	}
	t.Printf("\n")
}
