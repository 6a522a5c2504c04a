package notation

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits bound the work that one answer can cause.
const (
	// LongestAnswer is the most bytes of an answer, over all the parts of a mail.
	LongestAnswer = 256 << 10
	mostSides     = 50  // of a setup
	mostClaims    = 200 // of an answer
	mostPairs     = 500 // of a claim
)

// statements are what an answer says, before that is checked against the mail.
type statements struct {
	setups   []*setup
	byNumber map[int]*setup // nil for one that has a mistake, so that its claims do not repeat it
	claims   []*claim
	ends     int
}

func parse(answer string) (*statements, Mistakes) {
	said := &statements{byNumber: map[int]*setup{}}
	switch {
	case len(answer) > LongestAnswer:
		return said, Mistakes{{Text: fmt.Sprintf("the answer is over %d kB long", LongestAnswer>>10)}}
	case !utf8.ValidString(answer):
		return said, Mistakes{{Text: "the answer is not UTF-8 text"}}
	case Empty(answer):
		return said, Mistakes{{Text: "the answer is empty"}}
	}
	var mistakes Mistakes
	ended := false
	for i, line := range strings.Split(strings.TrimPrefix(answer, "\ufeff"), "\n") {
		if line = strings.TrimSpace(line); saysNothing(line) {
			continue
		}
		if ended = line == "end"; ended {
			said.ends++
		} else if err := said.add(i+1, line); err != nil {
			mistakes = append(mistakes, Mistake{i + 1, err.Error()})
		}
	}
	if !ended {
		mistakes = append(mistakes, Mistake{Text: `the answer's last line is not "end", so it may be cut short`})
	}
	return said, mistakes
}

// saysNothing reports whether a line is blank, a comment, or the fence that a model puts around code.
func saysNothing(line string) bool {
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "```")
}

// Empty reports whether an answer says nothing, not even "end".
func Empty(answer string) bool {
	for line := range strings.Lines(strings.TrimPrefix(answer, "\ufeff")) {
		if !saysNothing(strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}

func (said *statements) add(number int, line string) error {
	w, err := split(line)
	if err != nil {
		return err
	}
	switch first := w.next(); first {
	case "setup":
		return said.addSetup(number, w)
	case "claim":
		return said.addClaim(number, w)
	default:
		return expected("setup, claim or end", first)
	}
}

func (said *statements) addSetup(line int, w words) error {
	number, ok := count(w.peek())
	if !ok {
		return expected("the setup's number", w.peek())
	}
	if _, taken := said.byNumber[number]; taken {
		return fmt.Errorf("there is a setup %d already", number)
	}
	s, err := parseSetup(w[1:])
	if said.byNumber[number] = s; err != nil {
		return err
	}
	s.line, s.number = line, number
	said.setups = append(said.setups, s)
	return nil
}

func (said *statements) addClaim(line int, w words) error {
	if len(said.claims) == mostClaims {
		return fmt.Errorf("an answer may have %d claims", mostClaims)
	}
	c, err := parseClaim(w)
	if err != nil {
		return err
	}
	c.line, c.round = line, said.ends
	said.claims = append(said.claims, c)
	return nil
}
