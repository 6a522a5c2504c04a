package bisect

import (
	"math"
	"time"
)

// publish writes the state of the search into its Bisection.
func (s *search) publish(outcome Outcome) {
	s.Outcome, s.Commit, s.Ends = outcome, nil, s.moves[0].before.change()
	s.Commits, s.Inert = len(s.history)-1, len(s.history)-len(s.points)
	s.Steps, s.Parts = s.steps(), s.parts()
	if outcome == Found {
		s.Commit = &s.Confirmed()[0].Hash
	}
	s.Summary = s.summary()
}

func (s *search) steps() (steps []Step) {
	levels := map[int]float64{0: 1}
	for i, m := range s.moves {
		step := Step{Number: i + 1, Kind: m.kind, Commit: s.points[m.at].Commit, Verdict: m.verdict, Before: m.before.change(), After: m.after.change(), Reason: m.reason}
		if step.Before != nil {
			level := levels[m.from] * step.Before.Ratio
			if step.After != nil {
				level = math.Sqrt(level * levels[m.to] / step.After.Ratio)
			}
			if step.Ratio = &level; m.kind != confirm {
				levels[m.at] = level
			}
		}
		if m.kind == ends {
			c := s.history[len(s.history)-1]
			step.Commit = Commit{c.Hash, len(s.history) - 1, c.Subject, c.Author, c.Committed}
		}
		steps = append(steps, step)
	}
	return steps
}

func (s *search) parts() []Part {
	parts := []Part{}
	for _, st := range s.stretches {
		first, last := s.points[st.from+1], s.points[st.to]
		p := Part{
			Commit: last.Commit, First: first.Hash, Commits: last.Position - first.Position + 1,
			Change: *st.change(), Confirmed: st.verdict == differs, Threads: []Thread{},
			Share: s.changeOf(st).estimate / math.Abs(s.total),
		}
		for i := st.from + 1; i < st.to; i++ {
			if s.failed[i] {
				p.Skipped++
			}
		}
		parts = append(parts, p)
	}
	return parts
}

// Progress is where a search stands.
type Progress struct {
	// Measuring is the comparison that gets the next round. It has no ratio before its first.
	Measuring Change
	// Suspects is how many commits the stretch has that is being searched, and StepsLeft how many steps those take, with this one.
	Suspects, StepsLeft int
	// Left is about how long they take, or 0 until a step has shown that.
	Left time.Duration
}

func (s *search) progress(next *series) Progress {
	st := s.current
	p := Progress{Measuring: Change{Older: next.Older, Newer: next.Newer}, Suspects: st.to - st.from, StepsLeft: splitsOf(st.from, st.to) + 1}
	if c := next.change(); c != nil {
		p.Measuring = *c
	}
	// The ends take two builds and one comparison, and a split one and two. A confirmation is as the ends, with no build.
	first := s.moves[0]
	if first.verdict == measuring {
		p.StepsLeft++
		return p
	}
	waited, measured := first.seconds()
	each, splits, begun := waited/2+2*measured, 0.0, 0.0
	for _, m := range s.moves[1:] {
		switch w, r := m.seconds(); {
		case m.verdict == measuring:
			begun = w + r
		case m.kind == split && m.verdict != skipped:
			each, splits = (each*splits+w+r)/(splits+1), splits+1
		}
	}
	const shortest = 10 // seconds
	current, later := measured, 0.0
	if p.StepsLeft > 1 {
		current, later = each, float64(p.StepsLeft-2)*each+measured
	}
	p.Left = time.Duration((max(current-begun, shortest) + later) * float64(time.Second))
	return p
}

func (m *move) seconds() (waited, measured float64) {
	for _, one := range []*series{m.before, m.after} {
		if one == nil {
			continue
		}
		for _, r := range one.Rounds[:len(one.ratios)] {
			waited, measured = waited+r.Waited, measured+r.Seconds
		}
	}
	return waited, measured
}
