package outline

import "github.com/hearsay/hearsay/parser/internal/token"

// SentencesAround returns the sentences of the paragraph that holds line i. A line that is not prose is one by itself.
func (d *Doc) SentencesAround(i int) []Sentence {
	line := &d.Lines[i]
	isProse := func(j int) bool { return d.alongside(i, j) && d.Lines[j].Genre.IsText() && len(d.Lines[j].Tokens) > 0 }
	if !isProse(i) {
		words := token.Between(d.Text, line.Start, line.End())
		if len(words) == 0 {
			return nil
		}
		return []Sentence{{words, words[0].Start, words.Last().End, line.Voice}}
	}
	const reach = 50 // lines
	first := i
	for first > i-reach && isProse(first-1) {
		first--
	}
	var lines []*Line
	for j := first; j < i+reach && isProse(j); j++ {
		lines = append(lines, &d.Lines[j])
	}
	return d.Sentences(lines)
}
