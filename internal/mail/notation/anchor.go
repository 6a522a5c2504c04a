package notation

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/hearsay/hearsay/parser"
)

// anchor finds a claim's words. They start on its line, and may run on over the next two.
func (r *resolver) anchor(c *claim) error {
	line, err := r.text.line(c.place)
	if err != nil {
		return err
	}
	lines := r.text.parts[line.Part]
	last := lines[min(len(lines), line.Line+2)-1]
	end := min(last.start+len(last.Text), line.start+2*parser.LongestLine)
	stretch := r.mail.Text(parser.Span{Part: line.Part, Start: line.start, End: end})
	text, starts, ends := squeeze(stretch)
	wanted, _, _ := squeeze(c.words)
	for from := 0; wanted != ""; from++ {
		i := strings.Index(text[from:], wanted)
		if from += i; i < 0 || starts[from] >= len(line.Text) {
			break
		}
		if start := starts[from]; !startsMidWord(stretch, start) {
			c.span = parser.Span{Part: line.Part, Start: line.start + start, End: line.start + ends[from+len(wanted)-1]}
			return nil
		}
	}
	return fmt.Errorf("the words %q do not start on line %s", label(c.words), c.place)
}

func startsMidWord(s string, at int) bool {
	if at == 0 {
		return false
	}
	return isLetter(s[at]) && isLetter(s[at-1]) || isDigit(s[at]) && (isDigit(s[at-1]) || isSeparator(s, at-1))
}

// squeeze leaves out what wrapping, quoting and typing change. For each byte that is left, it gives where its character starts and ends.
func squeeze(text string) (squeezed string, starts, ends []int) {
	var out strings.Builder
	for at, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune(`>"'“”‘’`, r) {
			continue
		}
		size, _ := out.WriteRune(unicode.ToLower(r))
		for range size {
			starts, ends = append(starts, at), append(ends, min(len(text), at+len(string(r))))
		}
	}
	return out.String(), starts, ends
}

var (
	wordBefore = regexp.MustCompile(`[^\s,;:.)][\s>]+$`)
	byAfter    = regexp.MustCompile(`^[\s>]+by(?:[\s>]+[^\s,;>]+){1,3}`)
)

// sentence returns the claim that some words make. An amount that they stop just short of is theirs all the same:
// pointing at "faster" must not make "30% faster" easier to bear out.
func (r *resolver) sentence(words parser.Span) parser.Claim {
	const reach = 80
	c, ok := r.page.Claim(words)
	if !ok {
		phrase := strings.Join(strings.Fields(r.mail.Text(words)), " ")
		c = parser.Claim{Text: phrase, Phrase: phrase, Source: r.page.Source(words)}
	}
	if c.Amount == nil {
		c.Amount = parser.ParseAmount(c.Phrase)
	}
	if c.Amount != nil || !ok {
		return c
	}
	wider := words
	before := r.mail.Text(parser.Span{Part: words.Part, Start: min(words.Start, max(c.Start, words.Start-reach)), End: words.Start})
	wider.Start -= len(wordBefore.FindString(before))
	wider.End += len(byAfter.FindString(r.mail.Text(parser.Span{Part: words.Part, Start: words.End, End: max(words.End, min(c.End, words.End+reach))})))
	if whole, ok := r.page.Claim(wider); ok && whole.Amount != nil {
		return whole
	}
	return c
}
