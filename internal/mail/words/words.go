// Package words says what a search finds: whole words and phrases in the text that a mail's author wrote, its subject
// and the author's name, without regard to case or accents.
//
// A warehouse indexes what [Of] returns. So any change to that needs a migration that makes the index anew.
package words

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hearsay/hearsay/ingest"
)

// A Word is the hash of a run of letters, digits and underscores.
type Word uint32

// Gap stands between words that are not next to each other, as on either side of a quotation.
const Gap Word = 0

// Of returns a mail's words in order, with a Gap after each passage.
func Of(m *ingest.Message) []Word {
	all := make([]Word, 0, 32+min(len(m.Body)/8, 1024))
	all = append(appendWords(all, m.Subject), Gap)
	all = append(appendWords(all, m.Author), Gap)
	for start, end := range ownText(m.Body) {
		all = append(appendWords(all, m.Body[start:end]), Gap)
	}
	return all
}

func appendWords(all []Word, text string) []Word {
	for word, _, end := next(text, 0); word != Gap; word, _, end = next(text, end) {
		all = append(all, word)
	}
	return all
}

// plain has the lower case of the ASCII characters that words are made of, and 0 for every other byte.
var plain = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' {
			table[c] = byte(unicode.ToLower(c))
		}
	}
	return table
}()

// A hash is FNV-1a, written out so that folding and hashing take one pass.
type hash uint64

const emptyHash hash = 14695981039346656037

func (h hash) with(r rune) hash { return (h ^ hash(r)) * 1099511628211 }

func (h hash) word() Word { return max(1, Word((h^h>>32)*0x9e3779b97f4a7c15>>32)) }

// next returns the first word at or after an offset and its place, or Gap if there is none.
func next(text string, at int) (_ Word, start, end int) {
	for at < len(text) {
		for at < len(text) && plain[text[at]] == 0 && text[at] < utf8.RuneSelf {
			at++
		}
		start = at
		h := emptyHash
		for ; at < len(text) && plain[text[at]] != 0; at++ {
			h = h.with(rune(plain[text[at]]))
		}
		if at < len(text) && text[at] >= utf8.RuneSelf {
			h, at = h.withForeign(text, at)
		}
		if h != emptyHash {
			return h.word(), start, at
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return Gap, at, at
}

// spelled has the letters that Unicode does not take apart, as people type them without the key.
var spelled = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ı': "i", 'ς': "σ",
}

// A letter is what a character is to a search.
type letter struct {
	folded string // empty for an accent
	inWord bool
	// alone is for scripts without spaces. Each character is a word, so a search for several is a phrase.
	alone bool
}

func letterOf(r rune) letter {
	if r != '_' && !unicode.In(r, unicode.L, unicode.Nd, unicode.M) {
		return letter{}
	}
	var folded strings.Builder
	for _, part := range strings.ToLower(norm.NFKD.String(string(r))) {
		if !unicode.Is(unicode.Mn, part) {
			folded.WriteString(cmp.Or(spelled[part], string(part)))
		}
	}
	alone := folded.Len() > 0 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	return letter{folded.String(), true, alone}
}

// alphabets has letterOf for the Latin, Greek, Cyrillic, Hebrew and Arabic letters, since that is slow.
var alphabets = sync.OnceValue(func() []letter {
	letters := make([]letter, 0x700)
	for r := range letters {
		letters[r] = letterOf(rune(r))
	}
	return letters
})

// withForeign hashes the rest of a word that is not all ASCII, and returns where it ends.
func (h hash) withForeign(text string, at int) (_ hash, end int) {
	known := alphabets()
	for at < len(text) {
		var l letter
		r, size := utf8.DecodeRuneInString(text[at:])
		if int(r) < len(known) {
			l = known[r]
		} else {
			l = letterOf(r)
		}
		if !l.inWord || l.alone && h != emptyHash {
			break
		}
		for _, part := range l.folded {
			h = h.with(part)
		}
		if at += size; l.alone {
			break
		}
	}
	return h, at
}
