package result

import (
	"cmp"
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
)

// A known is a figure that a sentence may give again.
type known struct {
	value float64
	depth int // of quoting: nobody repeats a figure from a later mail
	kind  gloss.Kind
	bare  bool
}

// dropRestatements drops a figure in a sentence that gives, perhaps rounded, one that is set out or was said before.
func (s *sifter) dropRestatements() {
	var setOut []known
	for _, b := range s.blocks {
		for _, r := range b.results {
			if r.isSpeed() && b.Layout != layout.Sentence {
				setOut = append(setOut, known{r.common(), s.depth(r), r.Measure.Kind, r.Measure.Unit == nil})
			}
		}
	}
	slices.SortFunc(setOut, func(a, b known) int { return compare(a, b.value) })
	said := map[known]bool{}
	for _, b := range s.blocks {
		if b.Layout != layout.Sentence {
			continue
		}
		repeats := func(r *Result) bool { return said[s.asKnown(r)] || s.rounds(r, setOut) }
		// One that is set against a new figure is needed for the pair.
		needed := b.any(func(r *Result) bool { return r.isSpeed() && r.isOpposed() && !repeats(r) })
		for _, r := range b.results {
			r.drop(!needed && r.isSpeed() && repeats(r), restated)
		}
		for _, r := range b.results {
			said[s.asKnown(r)] = said[s.asKnown(r)] || r.isSpeed()
		}
	}
}

func compare(k known, value float64) int { return cmp.Compare(k.value, value) }

func (s *sifter) depth(r *Result) int { return s.page.Doc.Voices[r.Block.Voice].Depth }

func (s *sifter) asKnown(r *Result) known { return known{value: r.common(), kind: r.Measure.Kind} }

// rounds reports whether a figure is one of some sorted others, rounded or cut.
func (s *sifter) rounds(r *Result, others []known) bool {
	step := r.Step
	for r.Step >= 1 && step*100 <= r.Value && math.Mod(r.Value, step*10) == 0 {
		step *= 10 // "about 9000"
	}
	gives := func(value, step float64, bare bool) bool {
		const most = 50
		at, _ := slices.BinarySearchFunc(others, value-step/2, compare)
		return slices.ContainsFunc(others[at:min(len(others), at+most)], func(k known) bool {
			return k.value < value+step && k.bare == bare && k.kind == r.Measure.Kind && k.depth >= s.depth(r)
		})
	}
	return gives(r.Value, step, true) || gives(r.common(), step*r.common()/r.Value, false)
}
