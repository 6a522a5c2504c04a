// Package prose reads what a mail tells of its test in words: steps, surroundings, settings, and what its variants stand for.
package prose

import (
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// A Text is a mail's words.
type Text struct {
	mail   *checked.Mail
	sent   time.Time
	around map[string][]string // what surroundingsIn found, by text
	said   map[bool][]Sentence // what sentences found
}

// Of returns the words of a mail that was sent at some time. They serve all its claims.
func Of(mail *checked.Mail, sent time.Time) *Text {
	return &Text{mail, sent, map[string][]string{}, map[bool][]Sentence{}}
}

var supposing = pattern.MustCompile(`(?i)\b(would|could|might|should|if|will|perhaps|maybe|not|never|haven't|didn't|plan to|suggest\w*|propos\w+|default is)\b`)

// sentenceAt returns a sentence up to a place in a text.
func sentenceAt(text string, at int) string {
	lead := text[max(0, at-200):at]
	for _, end := range []string{"\n\n", ". ", ".\n", ":\n", ";\n"} {
		if i := strings.LastIndex(lead, end); i >= 0 {
			lead = lead[i+len(end):]
		}
	}
	return lead
}

var quotedLine = pattern.MustCompile(`(?m)^[ \t]*>.*$`)

// BlankQuotes puts spaces in the place of a text's quoted lines, so that the rest stays where it is.
func BlankQuotes(text string) string {
	return quotedLine.ReplaceAllStringFunc(text, func(line string) string { return strings.Repeat(" ", len(line)) })
}

// Above returns the text above the last figure, in the voice of the figures.
func (t *Text) Above(first *parser.Result) string {
	end := first.End
	for _, r := range t.mail.Parsed.Results {
		if r.Part == 0 && r.Quoted == first.Quoted {
			end = max(end, r.End)
		}
	}
	if first.Part > 0 {
		end = len(t.mail.Body)
	}
	text := t.mail.Body[:min(end, len(t.mail.Body))]
	if !first.Quoted {
		text = quotedLine.ReplaceAllString(text, "")
	}
	return strings.NewReplacer("\n\n", "\n\n", ".\n", ".\n", "\n", " ").Replace(text)
}

// Names reports whether a text has a label as words of its own.
func Names(text, label string) bool {
	wanted, text := wordsIn(strings.ToLower(label)), strings.ToLower(text)
	plain := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	return len(wanted) > 0 && strings.Contains(text, wanted[0]) && strings.Contains(plain(wordsIn(text)), plain(wanted))
}

func wordsIn(lower string) []string {
	return strings.FieldsFunc(lower, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' })
}
