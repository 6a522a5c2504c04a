package checked

import (
	"fmt"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/notation"
)

// WithReading checks a copy of a message with a model's answer as its Reading. Its correction is applied on top.
// If the answer does not fit the text, the mail is returned as the parser reads it, with the error.
func WithReading(m *ingest.Message, answer string) (*Mail, error) {
	read := *m
	read.Reading = answer
	return Check(&read)
}

// takeReading puts the message's Reading, if it has one that fits, in the place of the parser's.
func (m *Mail) takeReading() error {
	if m.Reading == "" {
		return nil
	}
	report, mistakes := notation.Resolve(m.Reading, Text(m.Message), m.Parsed)
	if mistakes != nil {
		return fmt.Errorf("a model's reading does not fit its text, so the parser's stands: %w", mistakes)
	}
	m.Parsed = report
	return nil
}
