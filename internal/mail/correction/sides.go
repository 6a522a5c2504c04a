package correction

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A side is some repeats of one variant in one setup.
type side []parser.Result

func (s side) ids() (ids []int) {
	for _, r := range s {
		ids = append(ids, r.ID)
	}
	return ids
}

func (s side) isBaseline() bool { return s[0].Role == parser.Baseline }

// A facing is a side, and the one that a claim says is better or worse than it.
type facing struct {
	base, other side
	unsure      bool // of which is which
	oneOfMany   bool // the claim may not speak of this pair
}

const nameTheSides = "name the sides with baseline and candidate"

// Tie holds a claim to exactly the figures, among some results, that an entry names.
// If those give it no sides, it is left with no figures, and the error says why.
func (e Claim) Tie(c *parser.Claim, results []parser.Result) error {
	pairs, err := e.pairs(c, results)
	c.Results, c.Others, c.Sides, c.Ground, c.Doubt, c.Cause, c.EitherWay = nil, nil, nil, "", "", "", false
	switch {
	case err != nil:
		c.Cause, c.Doubt = parser.Ambiguous, "a correction's figures do not give it two sides: "+err.Error()
		return err
	case pairs == nil:
		c.Cause, c.Doubt = parser.OtherSubject, "a correction says that it is about none of these figures"
		return nil
	}
	for _, p := range pairs {
		c.Sides = append(c.Sides, parser.Sides{Baseline: p.base.ids(), Candidate: p.other.ids()})
		c.Results, c.EitherWay = slices.Concat(c.Results, p.base.ids(), p.other.ids()), c.EitherWay || p.unsure
	}
	slices.Sort(c.Results)
	c.Results, c.Ground, c.Subject, c.Against = slices.Compact(c.Results), parser.Corrected, "", ""
	sizeIsEnough := c.Amount != nil || c.Direction == parser.Same || c.Direction == parser.Different
	if c.EitherWay && !sizeIsEnough || slices.ContainsFunc(pairs, func(p facing) bool { return p.oneOfMany }) {
		c.Cause, c.Doubt = parser.Unpaired, "a correction names its figures, but not which is the baseline"
	}
	return nil
}

func (e Claim) pairs(c *parser.Claim, results []parser.Result) (pairs []facing, err error) {
	named := likeliest(e.values(), results)
	for _, value := range e.values() {
		if !slices.ContainsFunc(named, func(r parser.Result) bool { return r.Value == value }) {
			return nil, fmt.Errorf("%s is not a result", digits(value))
		}
	}
	if e.Results != nil {
		pairs, err = pairsAmong(c, sidesOf(named), *e.Results, results)
	} else {
		pairs, err = e.givenPairs(c, named)
	}
	for _, p := range pairs {
		for _, r := range slices.Concat(p.base, p.other) {
			if first := p.base[0]; r.Kind != first.Kind {
				return nil, fmt.Errorf("%s is of the kind %q, and %s of the kind %q", digits(first.Value), first.Kind, digits(r.Value), r.Kind)
			}
		}
	}
	return pairs, err
}

// likeliest returns the results with some values. One that recurs counts in the setups that have the most of them.
func likeliest(values []float64, results []parser.Result) []parser.Result {
	named := slices.DeleteFunc(slices.Clone(results), func(r parser.Result) bool { return !slices.Contains(values, r.Value) })
	has, most := map[int]map[float64]bool{}, map[float64]int{}
	for _, r := range named {
		if has[r.Setup] == nil {
			has[r.Setup] = map[float64]bool{}
		}
		has[r.Setup][r.Value] = true
	}
	for _, r := range named {
		most[r.Value] = max(most[r.Value], len(has[r.Setup]))
	}
	best := map[int]bool{}
	for _, r := range named {
		best[r.Setup] = best[r.Setup] || len(has[r.Setup]) == most[r.Value]
	}
	return only(named, func(r parser.Result) bool { return best[r.Setup] })
}

// sidesOf groups results. One with no variant is a side by itself, and a printed mean is no repeat.
func sidesOf(results []parser.Result) (sides []side) {
	type key struct {
		setup   int
		variant string
	}
	at := map[key]int{}
	for _, r := range results {
		if i, ok := at[key{r.Setup, r.Variant}]; ok && r.Variant != "" {
			sides[i] = append(sides[i], r)
		} else {
			at[key{r.Setup, r.Variant}], sides = len(sides), append(sides, side{r})
		}
	}
	for i, s := range sides {
		sides[i] = prefer(s, func(r parser.Result) bool { return r.Headline })
	}
	return sides
}

func only[S ~[]T, T any](all S, test func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !test(v) })
}

// prefer returns those that pass a test or, if none does, all.
func prefer[S ~[]T, T any](all S, test func(T) bool) S {
	if passed := only(all, test); len(passed) > 0 {
		return passed
	}
	return all
}

// pairsAmong returns the pairs that a list of results names.
func pairsAmong(c *parser.Claim, sides []side, values []float64, results []parser.Result) (pairs []facing, err error) {
	rivalsOf := func(s side) []side {
		return sidesOf(only(results, func(r parser.Result) bool {
			return r.Setup == s[0].Setup && r.Variant != s[0].Variant && r.Variant != ""
		}))
	}
	if len(sides) == 1 {
		if rivals := rivalsOf(sides[0]); len(rivals) == 1 {
			return []facing{face(c, sides[0], rivals[0])}, nil
		}
	}
	if len(sides) == 2 {
		a, b := sides[0], sides[1]
		// One side from each of two rows may mean those rows, or the one against the other.
		mayMeanRows := a[0].Setup != b[0].Setup && a[0].Role == b[0].Role && rivalsOf(a) != nil && rivalsOf(b) != nil
		if !mayMeanRows && len(values) > 1 || a[0].Setup == b[0].Setup {
			return []facing{face(c, a, b)}, nil
		}
	}
	done := map[int]bool{}
	for _, s := range sides {
		if done[s[0].Setup] {
			continue
		}
		done[s[0].Setup] = true
		together := only(sides, func(o side) bool { return o[0].Setup == s[0].Setup })
		if len(together) == 1 && rivalsOf(s) == nil {
			continue // it is compared with nothing
		}
		within, err := pairsWithin(c, together, values)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, within...)
	}
	if pairs == nil && len(values) > 0 {
		return nil, errors.New("these results are not compared with each other; " + nameTheSides)
	}
	return pairs, nil
}

// pairsWithin sets the named sides of one setup against its baseline.
func pairsWithin(c *parser.Claim, sides []side, values []float64) (pairs []facing, err error) {
	switch len(sides) {
	case 1:
		return nil, fmt.Errorf("nothing is named to set %s against; %s", digits(sides[0][0].Value), nameTheSides)
	case 2:
		return []facing{face(c, sides[0], sides[1])}, nil
	}
	for _, value := range values {
		having := only(sides, func(s side) bool {
			return slices.ContainsFunc(s, func(r parser.Result) bool { return r.Value == value })
		})
		if len(having) > len(only(values, func(v float64) bool { return v == value })) {
			return nil, fmt.Errorf("%d variants have %s; %s", len(having), digits(value), nameTheSides)
		}
	}
	bases := only(sides, func(s side) bool { return isNamed(c, c.Against, s) })
	if len(bases) == 0 {
		bases = only(sides, side.isBaseline)
	}
	if len(bases) != 1 {
		return everyPair(c, sides)
	}
	others := only(sides, func(s side) bool { return s[0].ID != bases[0][0].ID })
	for _, other := range prefer(others, func(s side) bool { return isNamed(c, c.Subject, s) }) {
		pairs = append(pairs, face(c, bases[0], other))
	}
	return pairs, nil
}

// everyPair sets each side against each, since any two may be meant.
func everyPair(c *parser.Claim, sides []side) (pairs []facing, err error) {
	const most = 12
	if len(sides) > most {
		return nil, fmt.Errorf("%d variants are named, and no one of them is the baseline; %s", len(sides), nameTheSides)
	}
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			p := face(c, a, b)
			pairs = append(pairs, facing{base: p.base, other: p.other, unsure: true, oneOfMany: true})
		}
	}
	return pairs, nil
}

// isNamed reports whether a side is a variant whose name a claim's sentence has.
func isNamed(c *parser.Claim, variant string, s side) bool {
	return variant != "" && s[0].Variant == variant && strings.Contains(strings.ToLower(c.Text), strings.ToLower(variant))
}

// face puts two sides in the order that the sentence's own names give, or else their roles.
func face(c *parser.Claim, a, b side) facing {
	if b.isBaseline() && !a.isBaseline() {
		a, b = b, a
	}
	differ := a[0].Variant != b[0].Variant
	forward := differ && (isNamed(c, c.Subject, b) || isNamed(c, c.Against, a))
	backward := differ && (isNamed(c, c.Subject, a) || isNamed(c, c.Against, b))
	switch {
	case forward && !backward:
		return facing{base: a, other: b}
	case backward && !forward:
		return facing{base: b, other: a}
	}
	stated := a.isBaseline() && !b.isBaseline() && !a[0].RoleAssumed && !b[0].RoleAssumed
	// As in "without the patch it is slower".
	mayBeTurned := c.Subject != "" && c.Subject == a[0].Variant || c.Against != "" && c.Against == b[0].Variant
	return facing{base: a, other: b, unsure: !stated || mayBeTurned || c.EitherWay}
}

// givenPairs returns the pairs that baseline and candidate name.
func (e Claim) givenPairs(c *parser.Claim, named []parser.Result) (pairs []facing, err error) {
	taken := map[int]bool{}
	bases, err := pick(e.Baseline, parser.Baseline, named, taken)
	if err != nil {
		return nil, err
	}
	others, err := pick(e.Candidate, parser.Candidate, named, taken)
	if err != nil {
		return nil, err
	}
	used := map[int]bool{}
	for _, other := range others {
		match := prefer(bases, func(s side) bool { return s[0].Setup == other[0].Setup })
		if match = prefer(match, func(s side) bool { return s[0].Variant == other[0].Variant }); len(match) > 1 {
			return nil, fmt.Errorf("%s could be set against %s or %s; if those are repeats, give them one variant and setup",
				digits(other[0].Value), digits(match[0][0].Value), digits(match[1][0].Value))
		}
		if base := match[0]; e.Direction == nil && base[0].Variant != other[0].Variant && isNamed(c, c.Subject, base) {
			return nil, fmt.Errorf("the sentence speaks of %q, which is given as the baseline; give the direction of the candidate too", c.Subject)
		}
		pairs, used[match[0][0].ID] = append(pairs, facing{base: match[0], other: other}), true
	}
	if idle := only(bases, func(s side) bool { return !used[s[0].ID] }); len(idle) > 0 {
		return nil, fmt.Errorf("no candidate is set against %s", digits(idle[0][0].Value))
	}
	return pairs, nil
}

// pick takes one result for each value, and groups them.
func pick(values []float64, role parser.Role, named []parser.Result, taken map[int]bool) ([]side, error) {
	var picked, loose side
	for _, value := range values {
		free := only(named, func(r parser.Result) bool { return r.Value == value && !taken[r.ID] })
		if len(free) == 0 {
			return nil, fmt.Errorf("%s is named more often than it is a result", digits(value))
		}
		free = prefer(free, func(r parser.Result) bool { return !r.Quoted })
		free = prefer(free, func(r parser.Result) bool { return r.Role == role })
		if slices.ContainsFunc(free, func(r parser.Result) bool { return r.Unit != free[0].Unit }) {
			return nil, fmt.Errorf("%s recurs in different units; give the one that is meant the other side's setup", digits(value))
		}
		if taken[free[0].ID] = true; free[0].Variant == "" {
			loose = append(loose, free[0])
		} else {
			picked = append(picked, free[0])
		}
	}
	slices.SortFunc(picked, func(a, b parser.Result) int { return cmp.Compare(a.ID, b.ID) })
	sides := sidesOf(picked)
	switch {
	case loose == nil:
	case len(sides) == 1: // those with no variant are its repeats
		sides[0] = append(sides[0], loose...)
	default:
		sides = append(sides, loose)
	}
	return sides, nil
}
