package token

import (
	"slices"
	"sort"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// List is a run of tokens.
type List []*Token

// At returns the token at i, or a zero token beyond either end.
func (l List) At(i int) *Token {
	if uint(i) >= uint(len(l)) {
		return &none
	}
	return l[i]
}

var none Token

// Index returns the position of the first token in any of the word lists, or -1.
func (l List) Index(c vocab.Class) int {
	for i := range l {
		if l[i].Class&c != 0 {
			return i
		}
	}
	return -1
}

// Has reports whether any token is in any of the word lists.
func (l List) Has(c vocab.Class) bool { return l.Index(c) >= 0 }

// Count returns how many tokens are in any of the word lists.
func (l List) Count(c vocab.Class) (n int) {
	for i := range l {
		if l[i].Class&c != 0 {
			n++
		}
	}
	return n
}

// Words returns how many tokens are words.
func (l List) Words() (n int) {
	for i := range l {
		if l[i].Kind == Word {
			n++
		}
	}
	return n
}

// Find returns the position of the first token with the text, or -1.
func (l List) Find(text string) int {
	for i := range l {
		if l[i].Text == text {
			return i
		}
	}
	return -1
}

// Clip returns the tokens from i up to j, as far as they exist.
func (l List) Clip(i, j int) List {
	i, j = max(i, 0), min(j, len(l))
	if i >= j {
		return nil
	}
	return l[i:j]
}

// Last returns the last token, or a zero token.
func (l List) Last() *Token { return l.At(len(l) - 1) }

// Any reports whether a test holds for any token.
func (l List) Any(test func(*Token) bool) bool { return slices.ContainsFunc(l, test) }

// Contains reports whether any token is one of some words or marks.
func (l List) Contains(texts ...string) bool {
	for i := range l {
		if l[i].In(texts...) {
			return true
		}
	}
	return false
}

// HasUnit reports whether any token is a unit of any of some metrics.
func (l List) HasUnit(of vocab.Class) bool { return l.Any(func(t *Token) bool { return t.IsUnit(of) }) }

// Skip returns the first position from i whose token is none of the texts.
func (l List) Skip(i int, texts ...string) int {
	for i < len(l) && l[i].In(texts...) {
		i++
	}
	return i
}

// Without returns a copy of the list without the tokens for which a test holds.
func (l List) Without(test func(*Token) bool) List { return slices.DeleteFunc(slices.Clone(l), test) }

// Trim leaves out some marks at both ends.
func (l List) Trim(marks ...string) List {
	for l = l[l.Skip(0, marks...):]; len(l) > 0 && l.Last().In(marks...); {
		l = l[:len(l)-1]
	}
	return l
}

// Phrase returns how many tokens from i spell the longest phrase of a set, or 0.
func (l List) Phrase(i int, s *vocab.Set) int {
	if first := l.At(max(i, 0)).word; !first.Opens(s) {
		return count(first.In(s)) * (max(i, 0) + 1 - i)
	}
	longest, spelled := 0, ""
	for j := max(i, 0); j < len(l); j++ {
		if l[j].Text == "-" && l[j].Glued() && j > i {
			continue
		}
		if spelled += l[j].Text; s.Has(spelled) {
			longest = j + 1 - i
		}
		if !s.Continues(spelled) {
			break
		}
		spelled += " "
	}
	return longest
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// Seek returns the position of the first phrase of a set, or -1.
func (l List) Seek(s *vocab.Set) int {
	for i, t := range l {
		if t.word.In(s) || t.word.Opens(s) && l.Phrase(i, s) > 0 {
			return i
		}
	}
	return -1
}

// Says reports whether the list holds a phrase of a set.
func (l List) Says(s *vocab.Set) bool { return l.Seek(s) >= 0 }

// Closing returns the position after the bracket that closes the one at i, or 0.
func (l List) Closing(i int) int {
	const longest = 40
	var closer string
	switch l.At(i).Text {
	case "(":
		closer = ")"
	case "[":
		closer = "]"
	default:
		return 0
	}
	if n := l.Clip(i+1, i+1+longest).Find(closer); n >= 0 {
		return i + n + 2
	}
	return 0
}

// String returns the tokens as they were written, on one line and with single spaces.
func (l List) String() string {
	var out strings.Builder
	for i := range l {
		if i > 0 && !l[i].Glued() {
			out.WriteByte(' ')
		}
		out.WriteString(l[i].Written)
	}
	return out.String()
}

// Within returns the tokens that start in a range of the text.
func (l List) Within(from, to int) List {
	at := func(offset int) int { return sort.Search(len(l), func(i int) bool { return l[i].Start >= offset }) }
	return slices.Clip(l.Clip(at(from), at(to)))
}
