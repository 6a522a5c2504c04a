package parser

import "github.com/hearsay/hearsay/parser/internal/outline"

// ParseUnsieved is Parse without its short cut.
func ParseUnsieved(m Mail) *Report { return read(m, Answered{}).report() }

// PassesSieve reports whether Parse reads a mail at all.
func PassesSieve(m Mail) bool {
	texts, _ := parts(m)
	return outline.MayHold(m.Subject, texts...)
}
