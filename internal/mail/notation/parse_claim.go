package notation

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A claim is a pointer to some words, and to the sides that they speak of.
type claim struct {
	line           int
	round          int // how many parts of the mail were answered before
	place          Place
	words          string
	direction      parser.Direction
	ground         parser.Ground
	cause          parser.Cause
	of, vs         choice
	every, average bool
	unsure         bool
	voice          string // as a side's

	span      parser.Span
	pairs     []pair
	eitherWay bool
}

// A choice names sides. It starts with a setup's number or a name in quotation marks, which leaves every other
// start free for a side in another mail.
type choice struct {
	setups []int
	name   string
}

var (
	directions = map[string]parser.Direction{
		"better": parser.Better, "worse": parser.Worse, "different": parser.Different,
		"same": parser.Same, "no_worse": parser.NoWorse, "no_better": parser.NoBetter,
	}
	// grounds lacks parser.Corrected, which is a person's word.
	grounds = map[string]parser.Ground{"inline": parser.Inline, "named": parser.Named, "adjacent": parser.Adjacent, "distant": parser.Distant}
	// causes have what a reason says of each. The words are ours, so that a model cannot put its own into a judgement.
	causes = map[parser.Cause]string{
		parser.NoFigures:        "the mail has no figures for it",
		parser.FiguresElsewhere: "its figures are outside the text that was read",
		parser.OtherSubject:     "it speaks of something other than the figures do",
		parser.Unpaired:         "no two sides could be told apart",
		parser.Ambiguous:        "several sets of figures fit it",
	}
)

func parseClaim(w words) (c *claim, err error) {
	const longest = 200
	c = &claim{}
	var ok bool
	if c.place, ok = parsePlace(w.peek()); !ok {
		return nil, expected("a line's number", w.peek())
	}
	w.next()
	if c.words, ok = w.quoted(); !ok {
		return nil, expected("the claim's words in quotation marks", w.peek())
	}
	if len(c.words) > longest {
		return nil, errors.New("give only the few words that state the change")
	}
	if c.direction, ok = directions[w.peek()]; !ok {
		return nil, expected("better, worse, different, same, no_worse or no_better", w.peek())
	}
	w.next()
	switch word := w.next(); {
	case grounds[word] != "":
		c.ground = grounds[word]
		if err := c.parseSides(&w); err != nil {
			return nil, err
		}
	case causes[parser.Cause(word)] != "":
		c.cause = parser.Cause(word)
	default:
		return nil, expected("a ground (inline, named, adjacent, distant) or a cause (no_figures, figures_elsewhere, other_subject, unpaired, ambiguous)", word)
	}
	flags := map[string]*bool{"every": &c.every, "average": &c.average, "unsure": &c.unsure}
	for _, word := range w {
		switch {
		case isVoice(word):
			c.voice = word
		case flags[word] != nil:
			*flags[word] = true
		default:
			return nil, expected("every, average, unsure, quoted, own or the end of the line", word)
		}
	}
	return c, nil
}

func (c *claim) parseSides(w *words) (err error) {
	if !w.take("of") {
		return expected(`"of" and the setups that the claim speaks of`, w.peek())
	}
	if c.of, err = parseChoice(w); err != nil {
		return err
	}
	if c.of.setups == nil {
		return errors.New(`"of" needs the number of a setup`)
	}
	if !w.take("vs") {
		return nil
	}
	if c.vs, err = parseChoice(w); err != nil {
		return err
	}
	if c.vs.setups == nil && c.vs.name == "" {
		return expected(`a setup's number or a side's name after "vs"`, w.peek())
	}
	if len(c.vs.setups) > 1 && len(c.vs.setups) != len(c.of.setups) {
		return errors.New(`"vs" needs one setup, or one for each after "of"`)
	}
	return nil
}

func parseChoice(w *words) (c choice, err error) {
	for w.peek() != "" && isDigit(w.peek()[0]) {
		for item := range strings.SplitSeq(strings.TrimSuffix(w.next(), ","), ",") {
			low, high, isRange := strings.Cut(item, "-")
			if !isRange {
				high = low
			}
			first, ok := count(low)
			last, _ := count(high)
			if !ok || last < first {
				return c, expected("setups such as 1,3-5", item)
			}
			if len(c.setups)+last-first >= mostPairs {
				return c, errTooManyPairs
			}
			for n := first; n <= last; n++ {
				c.setups = append(c.setups, n)
			}
		}
	}
	name, _ := w.quoted()
	c.name = label(name)
	return c, nil
}

var errTooManyPairs = fmt.Errorf("a claim may speak of %d pairs", mostPairs)
