package reader

import (
	"crypto/sha256"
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

// The limits on a mail's text, with its line numbers and without its diffs.
const (
	longestPart = 32 << 10
	mostParts   = 8
)

// A Question is a mail as it is put to a model. It depends on the mail's text alone, never on how the parser reads that.
type Question struct {
	message *ingest.Message
	parts   []string
}

// NewQuestion numbers a mail's lines, and cuts a long mail into parts. It refuses one that is past the limit.
func NewQuestion(m *ingest.Message) (*Question, error) {
	q := &Question{message: m}
	var part strings.Builder
	for _, block := range blocks(m) {
		if len(block) > longestPart {
			return nil, fmt.Errorf("it has a line of over %d kB, which is more than a reader is given at once", longestPart>>10)
		}
		if part.Len()+len(block) > longestPart {
			q.parts = append(q.parts, part.String())
			part.Reset()
		}
		if part.WriteString(block); len(q.parts) == mostParts {
			return nil, fmt.Errorf("its text is too long for a reader, which is given at most %d parts of %d kB", mostParts, longestPart>>10)
		}
	}
	if part.Len() > 0 {
		q.parts = append(q.parts, part.String())
	}
	return q, nil
}

// blocks returns the numbered paragraphs, so that a table stays in one part if it can. Every line of the mail starts with
// its number, so none can pass for a line of the prompt.
func blocks(m *ingest.Message) (all []string) {
	var block strings.Builder
	flush := func() {
		if block.Len() > 0 {
			all = append(all, block.String())
			block.Reset()
		}
	}
	inDiff := false
	for _, line := range notation.Lines(checked.Text(m)) {
		if line.Part > 0 && line.Line == 1 {
			flush()
			fmt.Fprintf(&block, "(attachment %.100q)\n", m.Attachments[line.Part-1].Name)
		}
		text := strings.TrimRight(oneLine(line.Text), " \t")
		switch {
		case line.Diff && !inDiff:
			block.WriteString("(a diff is left out)\n")
		case line.Diff:
		case text == "":
			flush()
		default:
			if block.Len()+len(text) > longestPart/2 {
				flush()
			}
			fmt.Fprintf(&block, "%4s| %s\n", line.Place, text)
		}
		inDiff = line.Diff
	}
	flush()
	return all
}

// oneLine blanks the characters that a model or a terminal may take for a new line or a command.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// Tokens returns about how many tokens the prompts have, if none must be asked again.
func (q *Question) Tokens() (n int) {
	// Prose has about four bytes to a token, and numbered lines of figures far fewer.
	for _, part := range q.parts {
		n += len(instructions)/4 + len(part)*2/5
	}
	return n
}

// Digest is equal for mails that are put to a model in the same words, whatever the instructions.
func (q *Question) Digest() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q%q", q.message.Subject, q.parts)))
}

// prompt asks for one part, given the answers to those before it.
func (q *Question) prompt(part int, earlier string) string {
	var p strings.Builder
	p.WriteString(instructions)
	if len(q.parts) > 1 {
		fmt.Fprintf(&p, "\nThe mail is long, and this is part %d of %d. Answer for this part.\n", part+1, len(q.parts))
	}
	if part > 0 {
		p.WriteString("Below is the answer so far. Do not repeat it, and give new setups new numbers. A claim may speak of its setups.\n" +
			"If one of its claims has its figures in this part, give that claim again with the same line and words.\n\n" + earlier)
	}
	fmt.Fprintf(&p, "\nTHE MAIL (blank lines are left out)\n\n(subject %.300q)\n%s\nEND OF THE MAIL\n", q.message.Subject, q.parts[part])
	return p.String()
}

const request = "\nAnswer now, with setup lines, claim lines and \"end\".\n"

// again is what follows a prompt whose answer was refused.
func again(answer string, mistakes notation.Mistakes) string {
	const mostListed = 40
	var p strings.Builder
	p.WriteString("\nYour answer was refused. It was:\n\n")
	for i, line := range strings.Split(strings.TrimRight(answer[:min(len(answer), longestPart)], "\n"), "\n") {
		fmt.Fprintf(&p, "answer line %d: %s\n", i+1, oneLine(line))
	}
	p.WriteString("\nIts mistakes:\n\n")
	for _, m := range mistakes[:min(len(mistakes), mostListed)] {
		fmt.Fprintf(&p, "- %s\n", m)
	}
	if len(mistakes) > mostListed {
		fmt.Fprintf(&p, "- and %d more\n", len(mistakes)-mostListed)
	}
	p.WriteString("\nGive the whole answer again with these mended, without the words \"answer line\". Leave out what the mail does not have.\n")
	return p.String()
}
