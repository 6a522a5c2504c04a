package correction

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A Rereading says what became of a reading's results in another reading of the same figures.
type Rereading struct {
	Before []parser.Result       // by ID
	Now    map[int]parser.Result // by the ID before; it lacks those that are no results now
	Gained map[int]bool          // the present setups that have a result that was none before
}

func (r Rereading) ids(before []int) (now []int) {
	for _, id := range before {
		if result, ok := r.Now[id]; ok {
			now = append(now, result.ID)
		}
	}
	return now
}

// Relink points a claim at the figures that it spoke of, as they are read now.
func (r Rereading) Relink(c *parser.Claim) {
	had, sides := len(c.Results), c.Sides
	c.Results, c.Others, c.Sides = r.ids(c.Results), r.ids(c.Others), nil
	c.Subject, c.Against = r.variant(c.Subject, c.Text), r.variant(c.Against, c.Text)
	for _, s := range sides {
		if now := (parser.Sides{Baseline: r.ids(s.Baseline), Candidate: r.ids(s.Candidate)}); now.Baseline != nil && now.Candidate != nil {
			c.Sides = append(c.Sides, now)
		}
	}
	switch recast := slices.ContainsFunc(sides, r.recasts); {
	case had > 0 && len(c.Results) == 0 || sides != nil && c.Sides == nil:
		c.Results, c.Ground, c.Doubt, c.Cause = nil, "", "a correction takes out its figures", parser.NoFigures
	case recast && slices.ContainsFunc(sides, r.crossedSetups):
		c.Results, c.Sides, c.Ground = nil, nil, ""
		c.Doubt, c.Cause = "it sets one setup against another, and those have been corrected", parser.Ambiguous
	case recast: // the corrected roles and setups give its pairs
		c.Sides = nil
	}
}

func (r Rereading) crossedSetups(s parser.Sides) bool {
	return r.Before[s.Baseline[0]-1].Setup != r.Before[s.Candidate[0]-1].Setup
}

// recasts reports whether a pair's figures have other roles or company now.
func (r Rereading) recasts(s parser.Sides) bool {
	before, now := map[int]bool{}, map[int]bool{}
	for _, id := range slices.Concat(s.Baseline, s.Candidate) {
		was := r.Before[id-1]
		if is, ok := r.Now[id]; ok {
			if is.Role != was.Role || is.Variant != was.Variant || r.Gained[is.Setup] {
				return true
			}
			before[was.Setup], now[is.Setup] = true, true
		}
	}
	return len(now) != len(before)
}

// variant returns the variant that a sentence's side now is. One that it does not name, as with "the patch", follows its role.
func (r Rereading) variant(name, sentence string) string {
	if name == "" {
		return ""
	}
	var recast, remains bool
	var renamed []string
	for _, was := range r.Before {
		is, ok := r.Now[was.ID]
		if ok && was.Variant == name {
			recast, renamed = recast || was.Role != "" && is.Role != was.Role, append(renamed, is.Variant)
		}
		remains = remains || ok && is.Variant == name
	}
	switch {
	case recast && !strings.Contains(strings.ToLower(sentence), strings.ToLower(name)):
		return ""
	case !remains && renamed != nil:
		return renamed[0]
	}
	return name
}
