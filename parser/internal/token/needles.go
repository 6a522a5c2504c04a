package token

import (
	"iter"
	"strings"
)

// Needles finds any of several phrases in one pass, in either letter case, where a word starts.
// It lets a stage rule out text without paying for its tokens.
type Needles struct {
	phrases []string
	heads   [1 << 15]bool // by the first three bytes
}

// NewNeedles takes phrases of at least three bytes that start with an ASCII letter.
func NewNeedles(phrases ...string) *Needles {
	n := &Needles{phrases: phrases}
	for _, p := range phrases {
		n.heads[head(p)] = true
	}
	return n
}

func head(s string) uint16 { return uint16(s[0]&31)<<10 | uint16(s[1]&31)<<5 | uint16(s[2]&31) }

// All yields the index of the phrase at each place where one stands.
func (n *Needles) All(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var h uint16
		for end := range len(text) {
			h = (h<<5 | uint16(text[end]&31)) & (1<<15 - 1)
			at := end - 2
			if !n.heads[h] || at < 0 || at > 0 && IsLetter(text[at-1]) {
				continue
			}
			for i, p := range n.phrases {
				if head(p) == h && len(text)-at >= len(p) && strings.EqualFold(text[at:at+len(p)], p) && !yield(i) {
					return
				}
			}
		}
	}
}

// In reports whether the text holds any of the phrases.
func (n *Needles) In(text string) bool {
	for range n.All(text) {
		return true
	}
	return false
}
