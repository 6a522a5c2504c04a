package verify

import (
	"fmt"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// namedRows returns a row for each pair of sides that a claim names, of exactly those figures.
func (c *checker) namedRows(claim *parser.Claim, sides []parser.Sides) (rows []row) {
	for _, s := range sides {
		base, other := c.sampleOf(s.Baseline), c.sampleOf(s.Candidate)
		if base == nil || other == nil || base == other || base.Kind != other.Kind {
			continue
		}
		r := row{pair: pair{base, other}, claim: claim, either: claim.EitherWay}
		// "master is slower" speaks of a comparison that the mail already has, from its other end.
		if _, listed := c.listed[[2]*sample{other, base}]; listed {
			r.pair, r.inverted = pair{other, base}, true
		}
		rows = append(rows, r)
	}
	return rows
}

// sampleOf returns some results as one side, or nil if they cannot be one.
func (c *checker) sampleOf(ids []int) *sample {
	ids = slices.Sorted(slices.Values(ids))
	if len(ids) == 0 || slices.ContainsFunc(ids, func(id int) bool { return id < 1 || id > len(c.mail.Results) || c.result(id).Value <= 0 }) {
		return nil
	}
	first := c.result(ids[0])
	if s := c.byID[first.Setup]; s != nil {
		if whole := s.named(first.Variant); whole != nil && slices.Equal(whole.ids, ids) {
			return whole
		}
	}
	key := fmt.Sprint(ids)
	if c.chosen[key] == nil {
		s := &sample{Result: first}
		for _, id := range ids {
			s.add(c.result(id))
		}
		c.chosen[key] = s
	}
	return c.chosen[key]
}

func (s *sample) add(r *parser.Result) {
	s.ids, s.values = append(s.ids, r.ID), append(s.values, r.Value*(&sample{Result: r}).inUnitsOf(s.Result))
}
