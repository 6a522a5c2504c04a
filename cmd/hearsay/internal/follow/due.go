package follow

import (
	"cmp"
	"slices"
	"time"

	"github.com/hearsay/hearsay/warehouse"
)

const (
	day = 24 * time.Hour
	// grace is how long a month may still get mail after its end: the archive files a mail by its Date, not by its arrival.
	grace = 5 * day
	// fewMonths is the longest gap of which every month is asked for again.
	fewMonths = 3
	// eagerRuns is how many runs in a row try a gap again. After them, the wait doubles each time from a day to 32.
	eagerRuns, mostDoublings = 3, 5
)

// firstMonth is when PostgreSQL's lists began.
var firstMonth = time.Date(1996, time.July, 1, 0, 0, 0, 0, time.UTC)

func monthOf(t time.Time) time.Time {
	t = t.UTC()
	return time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
}

// isFinal reports whether a month was asked for when it could get no more mail.
func isFinal(m warehouse.Month) bool { return !m.Asked.Before(m.Start.AddDate(0, 1, 0).Add(grace)) }

// A gap is finished months in a row that the archive answered with a 500, in the order in which to try them again.
// They are most likely empty, as are those before a list began, so a run tries only one unless that comes.
type gap []warehouse.Month

// due returns what a run asks for: first the months that are new or were unfinished, newest first, and those that failed.
// If insist is set, no gap is left to wait.
func due(known []warehouse.Month, since, now time.Time, insist bool) (months []warehouse.Month, gaps []gap) {
	byStart := map[int64]warehouse.Month{}
	for _, m := range known {
		byStart[m.Start.Unix()] = m
	}
	first := monthOf(since)
	if first.Before(firstMonth) {
		first = firstMonth
	}
	var open gap
	for start := monthOf(now); !start.Before(first); start = start.AddDate(0, -1, 0) {
		m := byStart[start.Unix()]
		m.Start = start
		if m.Status == warehouse.MonthMaybeEmpty && isFinal(m) {
			open = append(open, m)
			continue
		}
		gaps, open = append(gaps, open.split()...), nil
		if m.Status != warehouse.MonthFetched || !isFinal(m) {
			months = append(months, m)
		}
	}
	gaps = slices.DeleteFunc(append(gaps, open.split()...), func(g gap) bool { return !insist && now.Before(g.next()) })
	// Months that always fail must not keep the others from their turn.
	slices.SortStableFunc(months, byFailures)
	for _, g := range gaps {
		slices.SortStableFunc(g, byFailures)
	}
	return months, gaps
}

func byFailures(a, b warehouse.Month) int { return cmp.Compare(a.Failures, b.Failures) }

func (g gap) split() (parts []gap) {
	if len(g) > fewMonths {
		return []gap{g}
	}
	return slices.Collect(slices.Chunk(g, 1))
}

// next returns when a gap is worth another try.
func (g gap) next() time.Time {
	retries, last := 0, time.Time{}
	for _, m := range g {
		if retries += max(0, m.Failures-1); m.Asked.After(last) {
			last = m.Asked
		}
	}
	if retries < eagerRuns {
		return time.Time{}
	}
	return last.Add(day << min(retries-eagerRuns, mostDoublings))
}
