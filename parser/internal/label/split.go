package label

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
)

// splitAll parts setups that hold more than one comparison. Each way returns the parts, or nil.
func splitAll(setups []*Setup, ways ...func(*Setup) []*Setup) []*Setup {
	for _, way := range ways {
		var out []*Setup
		for _, s := range setups {
			slices.SortFunc(s.Results, byPlace)
			if parts := way(s); parts != nil {
				out = append(out, parts...)
			} else {
				out = append(out, s)
			}
		}
		setups = out
	}
	return setups
}

// bySection parts a setup where, after some prose, other variants are set against a baseline of their own.
func bySection(s *Setup) []*Setup {
	var parts []*Setup
	var section *layout.Section
	for _, r := range s.Results {
		if r.Block.Section != section {
			section, parts = r.Block.Section, append(parts, &Setup{})
		}
		parts[len(parts)-1].Results = append(parts[len(parts)-1].Results, r)
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, func(p *Setup) bool { return !p.compares() || p != parts[0] && !p.hasBaseline() }) {
		return nil
	}
	return parts
}

// byPosition parts a timer's figures that follow each other alike on every side, and are too far apart to be repeats:
// they time the steps of a script.
func byPosition(s *Setup) []*Setup {
	const apart, mostSteps = 1.5, 4
	sides := map[string][]*Result{}
	for _, r := range s.Results {
		if run := r.Block.Run; run == nil || run.Tool != "time" || slices.ContainsFunc(r.tags, func(t *tag) bool { return t.Repeat }) {
			return nil
		}
		sides[r.variant.key()] = append(sides[r.variant.key()], r)
	}
	steps := len(s.Results) / len(sides)
	if steps < 2 || steps > mostSteps {
		return nil
	}
	parts := make([]*Setup, steps)
	for i := range parts {
		parts[i] = &Setup{}
	}
	for _, side := range sides {
		if len(side) != steps {
			return nil
		}
		for i, r := range side {
			if i > 0 && r.Value < apart*side[i-1].Value && side[i-1].Value < apart*r.Value {
				return nil
			}
			parts[i].Results = append(parts[i].Results, r)
		}
	}
	return parts
}

// splitAggregates marks means that stand beside their runs. Without runs, each aggregate is a metric of its own.
func splitAggregates(setups []*Setup) []*Setup {
	var out []*Setup
	for _, s := range setups {
		type side struct {
			variant   string
			aggregate gloss.Aggregate
		}
		sideOf := func(r *Result, by gloss.Aggregate) side { return side{(&occurrence{variant: r.variant}).key(), by} }
		counts := map[side]int{}
		for _, r := range s.Results {
			counts[sideOf(r, r.Aggregate)]++
		}
		parts := map[gloss.Aggregate]*Setup{}
		for _, r := range s.Results {
			by := r.Aggregate
			others := counts[sideOf(r, "")] + counts[sideOf(r, gloss.Mean)] + counts[sideOf(r, gloss.Median)] + counts[sideOf(r, gloss.Best)] - counts[sideOf(r, by)]
			if r.Summary = by != "" && counts[sideOf(r, "")] > 1; r.Summary || others == 0 {
				by = ""
			}
			if parts[by] == nil {
				parts[by] = &Setup{}
				out = append(out, parts[by])
			}
			parts[by].Results = append(parts[by].Results, r)
		}
	}
	return out
}
