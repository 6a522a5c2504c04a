package draft

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/notation"
)

//go:embed instructions.txt
var instructions string

// longestText bounds the mails and the plan in a prompt together.
const longestText = 64 << 10

// A Question is what a model is told.
type Question struct {
	// Mails are the claim's own and the one with its figures. Earlier ones are added, whole, as long as they fit.
	Mails, Earlier []*ingest.Message
	Plan           string
	Lacks          []string
	Keys           []Key
}

// Prompt returns the question as text, or refuses one that is past the limit.
func (q Question) Prompt() (string, error) {
	text := "\nTHE PLAN\n" + margined(q.Plan) + "\nIT LACKS\n" + margined(strings.Join(q.Lacks, "\n"))
	for _, m := range q.Mails {
		text += "\nTHE MAIL\n" + mailText(m)
	}
	if len(text) > longestText {
		return "", fmt.Errorf("the mail and its plan have over %d kB of text, which is more than a reader is given", longestText>>10)
	}
	for _, m := range q.Earlier {
		more := "\nAN EARLIER MAIL BY THE SAME WRITER\n" + mailText(m)
		if len(text)+len(more) > longestText {
			break
		}
		text += more
	}
	var keys strings.Builder
	for _, key := range q.Keys {
		fmt.Fprintf(&keys, "- %s: %s\n", key, meanings[key])
	}
	return instructions + text + "\nTHE ONLY KEYS THAT YOU MAY GIVE\n" + keys.String() + "\nAnswer now, in TOML.\n", nil
}

// Again returns what follows a prompt whose answer was refused.
func Again(answer string, mistakes error) string {
	const mostTold = 4 << 10
	return "\nYOUR ANSWER WAS REFUSED. IT WAS\n" + margined(answer[:min(len(answer), longestAnswer)]) +
		"\nITS MISTAKES\n" + margined(fmt.Sprintf("%.*s", mostTold, mistakes.Error())) + "\nGive the whole answer again, mended.\n"
}

func mailText(m *ingest.Message) string {
	var text strings.Builder
	fmt.Fprintf(&text, "(subject %.300q)\n", m.Subject)
	for _, line := range notation.Lines(checked.Text(m)) {
		if line.Part > 0 && line.Line == 1 {
			fmt.Fprintf(&text, "(attachment %.100q)\n", m.Attachments[line.Part-1].Name)
		}
		if !line.Diff {
			text.WriteString(line.Text + "\n")
		}
	}
	return margined(text.String())
}

// margined starts each line of untrusted text with a bar, so that none can pass for a line of the prompt.
func margined(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\t' && r != '\n' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, strings.TrimSpace(text))
	return "| " + strings.ReplaceAll(text, "\n", "\n| ") + "\n"
}
