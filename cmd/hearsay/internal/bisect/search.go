package bisect

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/hearsay/hearsay/replay"
)

// A Lab measures.
type Lab interface {
	// Round runs each of a comparison's commits once more. It builds them first if it must.
	Round(ctx context.Context, c *Comparison) (Round, error)
	// Rest says that the comparisons so far get no more rounds for now.
	Rest()
}

// A stretch is the commits after one point, up to and with another.
type stretch struct {
	from, to int
	*series
	verdict Verdict // measuring while it may still be searched; differs only once that is confirmed
}

// A move is a step as it is being made.
type move struct {
	kind          Kind
	at            int
	from, to      int
	before, after *series
	verdict       Verdict
	reason        *string
}

type search struct {
	*Bisection
	lab     Lab
	tell    func(Progress)
	history []replay.Commit
	points  []point
	failed  map[int]bool

	total     float64 // the logarithm of the change between the ends
	bar       float64 // the least that counts as a part of it
	stretches []*stretch
	moves     []*move
	current   *stretch
}

// Search goes on with the search until it has an outcome. History is the plan's.
// Tell, if set, is called before each new round, while nothing is being measured. After an error, all that was measured is kept.
func (b *Bisection) Search(ctx context.Context, history []replay.Commit, lab Lab, tell func(Progress)) error {
	s := &search{Bisection: b, lab: lab, tell: tell, history: history, points: pointsOf(history), failed: map[int]bool{}}
	outcome, err := s.run(ctx)
	if err != nil {
		outcome = Unfinished
	}
	s.publish(outcome)
	return err
}

func (s *search) run(ctx context.Context) (Outcome, error) {
	switch verdict, err := s.compareEnds(ctx); {
	case err != nil || verdict == unclear:
		return Inconclusive, err
	case verdict == same:
		return NoChange, nil
	}
	for s.current = s.next(); s.current != nil; s.current = s.next() {
		if err := s.pursue(ctx, s.current); err != nil {
			return Unfinished, err
		}
	}
	return s.outcome(), nil
}

func (s *search) compareEnds(ctx context.Context) (Verdict, error) {
	last := len(s.points) - 1
	m := s.begin(&move{kind: ends, at: last, to: last, before: s.series(ends, 0, last)})
	s.current, s.bar = &stretch{0, last, m.before, measuring}, math.Log1p(s.MinChange)
	either := func() bounds {
		b := bound(m.before.ratios, 1)
		return b.along(b.estimate)
	}
	if err := s.size(ctx, m, either); err != nil || m.verdict != differs {
		return m.verdict, err
	}
	// Beside a large change, a small one is not worth its builds.
	const smallestShare = 0.2
	s.total = bound(m.before.ratios, 1).estimate
	s.bar, s.stretches = max(s.bar, smallestShare*math.Abs(s.total)), []*stretch{s.current}
	return differs, nil
}

// size measures until a change is known to be too small, or else about how large it is.
func (s *search) size(ctx context.Context, m *move, now func() bounds) error {
	err := s.measure(ctx, func() bool {
		b := now()
		return b.judge(s.bar) == same || b.reaches(s.bar) && b.isSized()
	}, m.before)
	if err == nil {
		m.verdict = now().judge(s.bar)
	}
	return err
}

// changeOf returns a stretch's change in the direction of the whole.
func (s *search) changeOf(st *stretch) bounds { return bound(st.ratios, 1).along(s.total) }

// mostOfIt is the share of a change that leaves nothing else to look for.
const mostOfIt = 0.75

// next returns the stretch with the largest change that is worth a look, or nil.
func (s *search) next() (best *stretch) {
	explained := 0.0
	for _, st := range s.stretches {
		if st.verdict == differs {
			explained += s.changeOf(st).estimate
		}
	}
	largest := math.Inf(-1)
	if explained >= mostOfIt*math.Abs(s.total) {
		largest = s.bar
	} else if explained > 0 {
		largest = s.bar / 2
	}
	for _, st := range s.stretches {
		if change := s.changeOf(st).estimate; st.verdict == measuring && change > largest {
			best, largest = st, change
		}
	}
	return best
}

// pursue splits a stretch, confirms it, or lets it go.
func (s *search) pursue(ctx context.Context, st *stretch) error {
	// Rounds are cheaper than builds, so a change must show before it is looked for.
	if err := s.measure(ctx, func() bool { return s.changeOf(st).judge(s.bar) != unclear }, st.series); err != nil {
		return err
	}
	if change := s.changeOf(st); change.estimate < s.bar {
		st.verdict = change.judge(s.bar)
		return nil
	}
	if at, ok := s.choose(st); ok {
		return s.split(ctx, st, at)
	}
	return s.confirm(ctx, st)
}

// splitsOf returns how many steps it takes to halve a stretch down to one commit.
func splitsOf(from, to int) int { return bits.Len(uint(to - from - 1)) }

func (s *search) split(ctx context.Context, st *stretch, at int) error {
	m := s.begin(&move{kind: split, at: at, from: st.from, to: st.to})
	if i := slices.IndexFunc(s.Failures, func(f Failure) bool { return f.Commit == s.points[at].build }); i >= 0 {
		s.skip(m, s.Failures[i].Reason)
		return nil
	}
	m.before, m.after = s.series(split, st.from, at), s.series(split, at, st.to)
	if err := s.measure(ctx, func() bool { return s.likeness(m, st) != unclear }, m.before, m.after); err != nil {
		return s.blame(ctx, m, err)
	}
	m.verdict = s.likeness(m, st)
	i := slices.Index(s.stretches, st)
	s.stretches = slices.Replace(s.stretches, i, i+1, &stretch{st.from, at, m.before, measuring}, &stretch{at, st.to, m.after, measuring})
	return nil
}

// likeness says which end of its stretch a commit is like. The splits on the way down to one commit share the chance of an error.
func (s *search) likeness(m *move, st *stretch) Verdict {
	b := bound(lean(m.before, m.after), splitsOf(0, len(s.points)-1)).along(s.total)
	older, newer := likeGood, likeBad
	if s.Good != s.points[0].Hash {
		older, newer = newer, older
	}
	// Each half then has more than a quarter of the change.
	switch middle := s.changeOf(st).estimate / 2; {
	case b.low > -middle && b.high < middle:
		return between
	case b.low > 0:
		return newer
	case b.high < 0:
		return older
	}
	return unclear
}

// blame skips the commit of a split that has failed, unless its ends now fail too: a full disk is no commit's fault.
func (s *search) blame(ctx context.Context, m *move, failure error) error {
	if ctx.Err() != nil {
		return failure
	}
	_, err := s.lab.Round(ctx, &Comparison{Kind: split, Older: s.points[m.from].build, Newer: s.points[m.to].build})
	if s.lab.Rest(); err != nil {
		return fmt.Errorf("%.12s and %.12s, which ran before, fail now: %w", s.points[m.from].build, s.points[m.to].build, err)
	}
	s.Failures = append(s.Failures, Failure{s.points[m.at].build, failure.Error()})
	s.skip(m, failure.Error())
	return nil
}

func (s *search) skip(m *move, reason string) {
	m.before, m.after, m.verdict, m.reason, s.failed[m.at] = nil, nil, skipped, &reason, true
}

// confirm measures a stretch anew, since it was chosen for how its rounds so far fell.
// The nth confirmation has 1/(n(n+1)) of the chance of an error, which adds up to the whole however many there are.
func (s *search) confirm(ctx context.Context, st *stretch) error {
	m, n := s.begin(&move{kind: confirm, at: st.to, from: st.from, to: st.to, before: s.series(confirm, st.from, st.to)}), 0
	for _, earlier := range s.moves {
		if earlier.kind == confirm {
			n++
		}
	}
	if err := s.size(ctx, m, func() bounds { return bound(m.before.ratios, n*(n+1)).along(s.total) }); err != nil {
		return err
	}
	st.series, st.verdict = m.before, m.verdict
	return nil
}

func (s *search) outcome() Outcome {
	confirmed := slices.DeleteFunc(slices.Clone(s.stretches), func(st *stretch) bool { return st.verdict != differs })
	alone, total := len(s.stretches) == 1, math.Abs(s.total)
	mayBeAll := func(st *stretch) bool { return alone || s.changeOf(st).high >= mostOfIt*total }
	isAll := func(st *stretch) bool { return alone || mayBeAll(st) && s.changeOf(st).estimate >= total/2 }
	switch {
	case len(confirmed) == 0 && slices.ContainsFunc(s.stretches, mayBeAll):
		return Inconclusive
	case len(confirmed) != 1 || !isAll(confirmed[0]):
		return Spread
	case confirmed[0].to-confirmed[0].from > 1:
		return AmongSkipped
	}
	return Found
}

func (s *search) begin(m *move) *move {
	m.verdict, s.moves = measuring, append(s.moves, m)
	return m
}

func (s *search) series(kind Kind, from, to int) *series {
	older, newer := s.points[from].build, s.points[to].build
	c := s.find(kind, older, newer)
	if c == nil {
		c = &Comparison{Kind: kind, Older: older, Newer: newer, Rounds: []Round{}}
		s.Comparisons = append(s.Comparisons, c)
	}
	return &series{Comparison: c}
}

// measure gives each series a round in turn, until that is enough or the budget of one step is spent.
func (s *search) measure(ctx context.Context, enough func() bool, all ...*series) error {
	defer s.lab.Rest()
	for spent := 0.0; !enough() && (spent < float64(s.Plan.BudgetSeconds) || len(all[0].ratios) < fewestRounds); {
		for _, one := range all {
			round, err := s.take(ctx, one)
			if err != nil {
				return err
			}
			one.ratios, spent = append(one.ratios, round.Newer/round.Older), spent+round.Seconds
		}
	}
	return nil
}

// take returns a series' next round: a stored one, or else a new one.
func (s *search) take(ctx context.Context, one *series) (Round, error) {
	if len(one.ratios) < len(one.Rounds) {
		return one.Rounds[len(one.ratios)], nil
	}
	if s.tell != nil {
		s.publish(Unfinished)
		s.tell(s.progress(one))
	}
	round, err := s.lab.Round(ctx, one.Comparison)
	if err == nil {
		one.Rounds = append(one.Rounds, round)
	}
	return round, err
}
