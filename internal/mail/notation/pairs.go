package notation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// A pair is the side that a claim speaks of, and the one that it sets it against.
type pair struct{ subject, against *side }

// pair works out the pairs that a claim names.
func (r *resolver) pair(c *claim) error {
	for i, number := range c.of.setups {
		otherNumber := number
		if len(c.vs.setups) > 0 {
			otherNumber = c.vs.setups[i%len(c.vs.setups)]
		}
		for _, n := range []int{number, otherNumber} {
			if s, known := r.setups[n]; !known {
				return fmt.Errorf("there is no setup %d", n)
			} else if s == nil {
				return nil // its own line has the mistake
			}
		}
		pairs, err := c.pairsOf(r.setups[number], r.setups[otherNumber])
		if err != nil {
			return err
		}
		if c.pairs = append(c.pairs, pairs...); len(c.pairs) > mostPairs {
			return errTooManyPairs
		}
	}
	return nil
}

func (c *claim) pairsOf(s, other *setup) (pairs []pair, err error) {
	switch {
	case c.of.name != "" && s.named(c.of.name) == nil:
		return nil, fmt.Errorf("setup %d has no side %q", s.number, c.of.name)
	case c.vs.name != "" && other.named(c.vs.name) == nil:
		return nil, fmt.Errorf("setup %d has no side %q", other.number, c.vs.name)
	case s.kind != other.kind:
		return nil, fmt.Errorf("setup %d is a %s and setup %d a %s", s.number, s.kind, other.number, other.kind)
	case s == other:
		pairs = c.pairsWithin(s)
	default:
		pairs = c.pairsAcross(s, other)
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf(`setup %d does not give the claim two sides; name them with "of" and "vs", or give a cause`, s.number)
	}
	return pairs, nil
}

// pairsWithin sets the sides that are named, or else all, against those that are named, or else the baselines.
func (c *claim) pairsWithin(s *setup) (pairs []pair) {
	references := s.pick(func(d *side) bool { return d.role == parser.Baseline && d.name != c.of.name })
	switch {
	case c.vs.name != "":
		references = []*side{s.named(c.vs.name)}
	case references == nil && c.of.name != "":
		references = s.pick(func(d *side) bool { return d.name != c.of.name })
	case references == nil:
		references, c.eitherWay = s.sides[:1], true
	}
	for _, d := range s.sides {
		if slices.Contains(references, d) || c.of.name != "" && d.name != c.of.name {
			continue
		}
		for _, reference := range references {
			pairs = append(pairs, pair{d, reference})
		}
	}
	return pairs
}

// pairsAcross sets a side against the one that is named in another setup, or else its namesake or the only one there.
func (c *claim) pairsAcross(s, other *setup) (pairs []pair) {
	for _, d := range s.sides {
		reference := other.named(cmp.Or(c.vs.name, d.name))
		if len(other.sides) == 1 && (len(s.sides) == 1 || c.of.name != "") {
			reference = other.sides[0]
		}
		if reference != nil && (c.of.name == "" || d.name == c.of.name) {
			pairs = append(pairs, pair{d, reference})
		}
	}
	return pairs
}

func (s *setup) pick(test func(*side) bool) (sides []*side) {
	for _, d := range s.sides {
		if test(d) {
			sides = append(sides, d)
		}
	}
	return sides
}

func (d *side) ids() (ids []int) {
	for _, f := range d.figures {
		ids = append(ids, f.id)
	}
	slices.Sort(ids)
	return ids
}
