// Package reader has a language model read a mail: it writes the prompts, and asks until it has an answer that fits the text.
package reader

import (
	"context"
	"fmt"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/notation"
	"github.com/hearsay/hearsay/parser"
)

// A Model answers a prompt.
type Model interface {
	Ask(ctx context.Context, prompt string) (string, error)
}

// Ask returns a model's answer, which fits the mail and is for its Reading. A mail with no text is not sent.
func (q *Question) Ask(ctx context.Context, model Model) (string, error) {
	if len(q.parts) == 0 {
		return "end\n", nil
	}
	answers := ""
	for part := range q.parts {
		answer, err := q.askPart(ctx, model, part, answers)
		if err != nil && len(q.parts) > 1 {
			err = fmt.Errorf("part %d of %d: %w", part+1, len(q.parts), err)
		}
		if err != nil {
			return "", err
		}
		answers += answer
	}
	return answers, nil
}

// Accepts reports whether an answer to all the parts fits the mail.
func (q *Question) Accepts(answer string) bool { return q.mistakes("", answer) == nil }

// askPart asks once more if the answer has mistakes. A command that fails is not run again, as no prompt would mend that.
func (q *Question) askPart(ctx context.Context, model Model, part int, earlier string) (string, error) {
	prompt := q.prompt(part, earlier)
	answer, err := model.Ask(ctx, prompt+request)
	if err != nil {
		return "", err
	}
	mistakes := q.mistakes(earlier, answer)
	if mistakes == nil {
		return tidy(answer), nil
	}
	if answer, err = model.Ask(ctx, prompt+again(answer, mistakes)); err != nil {
		return "", fmt.Errorf("the answer was refused (%w), and then %w", mistakes, err)
	}
	if mistakes = q.mistakes(earlier, answer); mistakes != nil {
		return "", fmt.Errorf("the answer was refused twice: %w", mistakes)
	}
	return tidy(answer), nil
}

func tidy(answer string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(answer, "\ufeff"), "\r\n", "\n")) + "\n"
}

// mistakes returns those of the answer to one part, by its own line numbers.
func (q *Question) mistakes(earlier, answer string) (mistakes notation.Mistakes) {
	// One mail that trips the parser must not stop the others.
	defer func() {
		if cause := recover(); cause != nil {
			mistakes = notation.Mistakes{{Text: fmt.Sprintf("a bug in hearsay kept it from being checked: %v", cause)}}
		}
	}()
	// After the "end" of an earlier part, an empty answer would not be noticed.
	if notation.Empty(answer) {
		earlier = ""
	}
	_, mistakes = notation.Resolve(earlier+strings.TrimPrefix(answer, "\ufeff"), checked.Text(q.message), &parser.Report{})
	for i := range mistakes {
		mistakes[i].Line = max(0, mistakes[i].Line-strings.Count(earlier, "\n"))
	}
	return mistakes
}
