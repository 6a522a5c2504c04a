package bisect

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/replay"
)

// A point is a commit that can bear on the speed, or the older end. The inert commits after it run the same code.
type point struct {
	Commit
	build string // the commit that is built for it: itself, or the newer end if that runs the same code
}

func pointsOf(history []replay.Commit) (points []point) {
	// If the ends differ all the same, then what was taken for inert is not.
	allInert := !slices.ContainsFunc(history[1:], func(c replay.Commit) bool { return !c.Inert })
	for i, c := range history {
		if i == 0 || !c.Inert || allInert {
			points = append(points, point{Commit{c.Hash, i, c.Subject, c.Author, c.Committed}, c.Hash})
		}
	}
	points[len(points)-1].build = history[len(history)-1].Hash
	return points
}

// mostFailures is how many commits of a broken stretch are tried, once both its ends are known.
const mostFailures = 8

// choose returns the point to split a stretch at, or false if none is left to try.
func (s *search) choose(st *stretch) (int, bool) {
	type gap struct{ from, to int } // the points between these two are untried
	var gaps []gap
	from := st.from
	for i := st.from + 1; i <= st.to; i++ {
		if i == st.to || s.failed[i] {
			gaps, from = append(gaps, gap{from, i}), i
		}
	}
	widest := func(among ...gap) gap {
		return slices.MaxFunc(among, func(a, b gap) int { return cmp.Compare(a.to-a.from, b.to-b.from) })
	}
	// Between two commits that fail, the others most likely do too.
	g := widest(gaps[0], gaps[len(gaps)-1])
	if failures := len(gaps) - 1; g.to-g.from < 2 && failures < mostFailures {
		g = widest(gaps...)
	}
	// A build that is at hand is worth a less even split.
	middle := (g.from + g.to) / 2
	for off := 0; off <= (g.to-g.from)/4; off++ {
		for _, i := range []int{middle - off, middle + off} {
			if i > g.from && i < g.to && slices.Contains(s.Prebuilt, s.points[i].build) {
				return i, true
			}
		}
	}
	return middle, middle > g.from
}
