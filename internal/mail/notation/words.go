package notation

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// words are what is left of a line of an answer. Each keeps its quotation marks.
type words []string

var wordSyntax = regexp.MustCompile(`\||(?:"(?:[^"\\]|\\.)*"|[^\s"|])+|"`)

func split(line string) (words, error) {
	all := wordSyntax.FindAllString(line, -1)
	for _, w := range all {
		if w == `"` {
			return nil, errors.New("a quotation mark is not closed")
		}
	}
	return all, nil
}

// peek returns the next word, or "" at the end.
func (w words) peek() string {
	if len(w) == 0 {
		return ""
	}
	return w[0]
}

func (w *words) next() string {
	word := w.peek()
	*w = (*w)[min(1, len(*w)):]
	return word
}

// take passes over the next word if it is the given one.
func (w *words) take(word string) bool {
	if w.peek() != word {
		return false
	}
	w.next()
	return true
}

// quoted takes the next word if it is in quotation marks.
func (w *words) quoted() (string, bool) {
	if !strings.HasPrefix(w.peek(), `"`) {
		return "", false
	}
	return unquote(w.next()), true
}

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `"`, "")

func unquote(word string) string { return unescape.Replace(word) }

// expected says that a word is out of place.
func expected(what, got string) error {
	if got == "" {
		return fmt.Errorf("expected %s, but the line ends", what)
	}
	return fmt.Errorf("expected %s, not %q", what, label(unquote(got)))
}

// label makes a model's own words fit to be stored and shown: one short line that hides nothing.
func label(text string) string {
	const longest = 100
	visible := func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}
	return clip(strings.Join(strings.Fields(strings.Map(visible, text)), " "), longest)
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}
