package main

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/model"
)

// A lesson is how one model is trained.
type lesson struct {
	name string
	// answer returns the right class of an example, and how much that counts. With 0 it is left out.
	answer func(*post, []model.Place) (class int, weight float64)
	// most is about how many examples of each class are taken from one mail.
	most    int
	planted bool // it is also trained on mail whose claims were made false

	classes, trees, leaves int
}

// lessons are in the order that the parser asks the models.
var lessons = []lesson{
	{name: "figure", answer: isResult, most: 50, trees: 220, leaves: 31},
	{name: "result", answer: isResult, most: 50, trees: 200, leaves: 24},
	{name: "kind", answer: isTime, most: 12, trees: 120, leaves: 12},
	{name: "couple", answer: shareSetup, most: 70, trees: 260, leaves: 31},
	{name: "setup", answer: shareSetup, most: 60, trees: 150, leaves: 16},
	{name: "relation", answer: relation, most: 20, classes: 4, trees: 110, leaves: 12},
	{name: "claim", answer: isClaim, most: 25, trees: 300, leaves: 24},
	{name: "topic", answer: speaksOf, most: 30, trees: 200, leaves: 10},
	{name: "ground", answer: speaksOfAny, most: 30, trees: 150, leaves: 8},
	{name: "link", answer: speaksOf, most: 30, planted: true, trees: 150, leaves: 8},
}

// doubt is how much it counts that something which may be taken or left is not taken.
const doubt = 0.25

func isResult(p *post, at []model.Place) (int, float64) {
	switch {
	case p.resultAt(at[0]) != nil:
		return 1, 1
	case within(p.unsure, at[0]):
		return 0, 0
	case within(p.doubtful, at[0]):
		return 0, doubt
	}
	return 0, 1
}

func isTime(p *post, at []model.Place) (int, float64) {
	r := p.resultAt(at[0])
	return yes(r != nil && r.Kind == "time"), float64(yes(r != nil))
}

func shareSetup(p *post, at []model.Place) (int, float64) {
	a, b := p.resultAt(at[0]), p.resultAt(at[1])
	isOpen := func(i int) bool { return within(p.unsure, at[i]) || within(p.doubtful, at[i]) }
	switch {
	case a != nil && b != nil:
		return yes(a.Setup == b.Setup), 1
	case a == nil && b == nil && (isOpen(0) || isOpen(1)), within(p.unsure, at[0]), within(p.unsure, at[1]):
		return 0, 0
	}
	return 0, 0.5
}

func relation(p *post, at []model.Place) (int, float64) {
	const repeats, firstIsBaseline, secondIsBaseline, peers = 0, 1, 2, 3
	switch a, b := p.resultAt(at[0]), p.resultAt(at[1]); {
	case a == nil || b == nil || a.Setup != b.Setup:
		return 0, 0
	case a.Variant == b.Variant && a.Role == b.Role:
		return repeats, 1
	case a.Role == "baseline" && b.Role != "baseline":
		return firstIsBaseline, 1
	case b.Role == "baseline" && a.Role != "baseline":
		return secondIsBaseline, 1
	}
	return peers, 1
}

func claimAt(claims []*labelledClaim, at model.Place) *labelledClaim {
	for _, c := range claims {
		if within(c.at, at) {
			return c
		}
	}
	return nil
}

// isClaim is given the places of a phrase, of its sentence, and of its amount if it has one.
func isClaim(p *post, at []model.Place) (int, float64) {
	phrase, sentence, sized := at[0], at[1], len(at) > 2
	switch {
	case claimAt(p.Claims, phrase) != nil:
		return 1, 1
	case claimAt(p.OptionalClaims, phrase) != nil:
		return 0, doubt * float64(yes(sized))
	case claimAt(p.Claims, sentence) != nil && sized: // a label may stand for all of its sentence
		return 0, 0
	case claimAt(p.Claims, sentence) != nil, claimAt(p.OptionalClaims, sentence) != nil:
		return 0, doubt
	}
	return 0, 1
}

// speaksOf is given the places of a claim's phrase and sentence, and then of a setup's results.
func speaksOf(p *post, at []model.Place) (int, float64) {
	meant, weight := countMeant(p, at)
	return yes(2*meant > len(at[2:])), weight
}

// speaksOfAny is given the results of several setups.
func speaksOfAny(p *post, at []model.Place) (int, float64) {
	if c := claimAt(p.Claims, at[0]); c != nil && len(c.Setups) == 0 && !slices.Contains(c.Verdicts, "unverifiable") {
		return 1, 1 // its label says that it has figures, though not which
	}
	meant, weight := countMeant(p, at)
	return yes(meant > 1), weight
}

func countMeant(p *post, at []model.Place) (meant int, weight float64) {
	c, weight := claimAt(p.Claims, at[0]), 1.0
	if c == nil {
		c, weight = claimAt(p.OptionalClaims, at[0]), 0.5
	}
	switch {
	case c == nil && claimAt(p.Claims, at[1]) == nil && claimAt(p.OptionalClaims, at[1]) == nil:
		return 0, doubt
	case c == nil, len(c.Setups) == 0 && !slices.Equal(c.Verdicts, []string{"unverifiable"}):
		return 0, 0
	}
	open := 0
	for _, place := range at[2:] {
		r := p.resultAt(place)
		meant, open = meant+yes(r != nil && slices.Contains(c.Setups, r.Setup)), open+yes(r == nil && within(p.doubtful, place))
	}
	if open == len(at[2:]) {
		weight *= doubt
	}
	return meant, weight
}
