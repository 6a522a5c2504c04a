package pair

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/result"
)

func TestBearingsOfStackedTables(t *testing.T) {
	page := layout.Read(outline.Read("", "On master:\n\nquery   cold    warm\nscan    910 ms  410 ms\n\nWith the patch:\n\nquery   cold    warm\nscan    455 ms  205 ms\n"))
	results := Read(page, result.Sift(page, model.InUse), model.InUse).Results
	var got []string
	for _, r := range results {
		got = append(got, fmt.Sprintf("%v: %s| %s| %s %d", r.Value, r.keys[opening], r.keys[column], r.role, r.strip.stretch.index))
	}
	want := []string{"910: scan | cold | baseline 0", "410: scan | warm | baseline 0", "455: scan | cold | candidate 1", "205: scan | warm | candidate 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestDecodingFindsPlantedSetups gives every couple a noisy chance on the right side of a half, and one a wrong one.
func TestDecodingFindsPlantedSetups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		setups, sides, runs := 2+random.IntN(3), 2+random.IntN(2), 1+random.IntN(3)
		var results []*Result
		for i := range setups * sides * runs {
			results = append(results, &Result{site: site{index: i}})
		}
		setupOf := func(r *Result) int { return r.index % setups }
		sideOf := func(r *Result) int { return r.index / setups % sides } // the last is the baseline
		var couples []*couple
		for i, a := range results {
			for _, b := range results[i+1:] {
				c := &couple{a: a, b: b, together: random.Float64() / 5}
				if setupOf(a) == setupOf(b) {
					c.together += 0.8
				}
				switch {
				case sideOf(a) == sideOf(b):
					c.relation[repeats] = 1
				case sideOf(a) == sides-1:
					c.relation[firstIsBaseline] = 1
				case sideOf(b) == sides-1:
					c.relation[secondIsBaseline] = 1
				}
				couples = append(couples, c)
			}
		}
		couples[0].together = 0.7 // of two setups
		got := formSetups(results, couples)
		for _, r := range results {
			right := len(got) == setups && r.Setup.ID == setupOf(r)+1 && len(r.Variant.Results) == runs
			if !right || r.Variant.Role == gloss.Baseline != (sideOf(r) == sides-1) {
				t.Fatalf("of %d setups with %d sides of %d runs, result %d is the %s of setup %d", setups, sides, runs, r.index, r.Variant.Role, r.Setup.ID)
			}
		}
	}
}
