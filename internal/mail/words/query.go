package words

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
)

// A Query is phrases that a mail must all have, in any order. Most are of one word.
type Query [][]Word

var plainQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)

// Terms cuts a search as it is typed into its words, and its phrases in double quotes.
func Terms(typed string) (terms []string) {
	for i, part := range strings.Split(plainQuotes.Replace(typed), `"`) {
		if fields := strings.Fields(part); i%2 == 0 {
			terms = append(terms, fields...)
		} else if len(fields) > 0 {
			terms = append(terms, strings.Join(fields, " "))
		}
	}
	return terms
}

// Parse reads a search as it is typed. Words in double quotes are a phrase, and so are those of "read-only" or "9.6".
func Parse(typed string) (q Query) {
	for _, term := range Terms(typed) {
		if phrase := appendWords(nil, term); phrase != nil {
			q = append(q, phrase)
		}
	}
	return q
}

// Matches reports whether a mail has every phrase.
func (q Query) Matches(m *ingest.Message) bool {
	all := Of(m)
	return !slices.ContainsFunc(q, func(phrase []Word) bool { return index(all, phrase) < 0 })
}

// Find returns the place of the first of the phrases that the author's own text in a body has.
func (q Query) Find(body string) (start, end int, found bool) {
	for _, phrase := range q {
		for from, to := range ownText(body) {
			if before := index(appendWords(nil, body[from:to]), phrase); before >= 0 {
				for end = from; before >= 0; before-- {
					_, start, end = next(body, end)
				}
				for range phrase[1:] {
					_, _, end = next(body, end)
				}
				return start, end, true
			}
		}
	}
	return 0, 0, false
}

// Opening returns where the author's own text in a body starts.
func Opening(body string) int {
	for from, to := range ownText(body) {
		if word, start, _ := next(body[:to], from); word != Gap {
			return start
		}
	}
	return len(body)
}

// Passage returns the stretch of the author's own text that holds an offset.
func Passage(body string, at int) (start, end int) {
	for from, to := range ownText(body) {
		if at < to {
			return from, to
		}
	}
	return at, at
}

func index(all, phrase []Word) int {
	for i := 0; i+len(phrase) <= len(all); i++ {
		if slices.Equal(all[i:i+len(phrase)], phrase) {
			return i
		}
	}
	return -1
}
