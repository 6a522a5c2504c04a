package render

import (
	"fmt"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/draft"
	"github.com/hearsay/hearsay/internal/mail/checked"
)

// Asks writes what a reviewer would ask of a draft.
func (t *Terminal) Asks(m *checked.Mail, asks []draft.Ask, markdown bool) {
	if len(asks) == 0 {
		if len(m.Parsed.Results)+len(m.Parsed.Claims) > 0 {
			t.Printf("\nThe draft has what a reviewer asks for first.\n")
		}
		return
	}
	t.Printf("\nA reviewer would ask for:\n\n")
	for _, ask := range asks {
		if markdown {
			t.Printf("- **%s**: %s\n", ask.For, Markdown(ask.Text))
		} else {
			t.wrapped("  "+t.styled(yellow, fmt.Sprintf("%-*s", factIndent, words(ask.For))), factIndent+2, ask.Text)
		}
	}
}
