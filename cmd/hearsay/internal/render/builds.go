package render

import (
	"slices"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
)

// Builds lists cached builds. What each was made with stands below it, so that none of it is cut.
func (t *Terminal) Builds(builds []replay.CachedBuild) {
	for _, b := range builds {
		t.Printf("%s  %s  %.12s  %d MB  last used %s\n", t.styled(bold, Safe(b.ID)), Safe(b.Version), Safe(b.Commit), b.Bytes>>20, b.Used.Format("2006-01-02 15:04"))
		t.facts("patches", b.Patches)
		t.fact("options", phrase.Options(slices.Concat(b.Env, b.Configure)))
		t.fact("command", b.Command)
		if b.Assertions {
			t.fact("beware", "it has assertions on")
		}
		if b.Unoptimized {
			t.fact("beware", "it is not optimized")
		}
	}
}
