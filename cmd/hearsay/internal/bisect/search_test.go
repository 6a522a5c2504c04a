package bisect

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/replay"
)

var searches = flag.Int("searches", 300, "how many searches each simulation runs")

// A world is a simulated history and machine. All its figures are logarithms.
type world struct {
	history []replay.Commit
	speed   []float64
	broken  map[int]bool
	noise   float64 // the standard deviation of a round's ratio
	random  *rand.Rand

	built  map[int]bool
	rounds int
	fail   func() error // for what is no commit's fault
}

// The noise of a round, from the widths of real intervals: 10 rounds to ±1.5%, and about 50 to ±1.7%.
const (
	quiet = 0.012
	noisy = 0.035
)

// newWorld has 100 commits after the older end. Each drifts a little, and each build has its own luck.
func newWorld(seed uint64, noise float64) *world {
	const commits, drift, alignment = 100, 0.0005, 0.005
	w := &world{noise: noise, random: rand.New(rand.NewPCG(seed, 1)), broken: map[int]bool{}, built: map[int]bool{}}
	level := 0.0
	for i := range commits + 1 {
		level += drift * w.random.NormFloat64()
		w.history, w.speed = append(w.history, replay.Commit{Hash: hash(i)}), append(w.speed, level+alignment*w.random.NormFloat64())
	}
	return w
}

func hash(i int) string { return fmt.Sprintf("%010d", i) }

func (w *world) plant(at int, ratio float64) *world {
	for i := at; i < len(w.speed); i++ {
		w.speed[i] += math.Log(ratio)
	}
	return w
}

func (w *world) Rest() {}

// Round has the machine's own speed wander, and one run in fifty lose up to 15%.
func (w *world) Round(_ context.Context, c *Comparison) (Round, error) {
	if w.fail != nil {
		if err := w.fail(); err != nil {
			return Round{}, err
		}
	}
	var figures [2]float64
	machine := 0.1 * math.Sin(float64(w.rounds)/7)
	for side, name := range []string{c.Older, c.Newer} {
		i, _ := strconv.Atoi(name)
		if w.built[i] = true; w.broken[i] {
			return Round{}, errors.New("cannot build " + name)
		}
		figures[side] = 1000 * math.Exp(w.speed[i]+machine+w.noise/math.Sqrt2*w.random.NormFloat64())
		if w.random.IntN(50) == 0 {
			figures[side] *= 1 - 0.15*w.random.Float64()
		}
	}
	w.rounds++
	return Round{Older: figures[0], Newer: figures[1], Seconds: 3}, nil
}

func (w *world) bisection() *Bisection {
	plan := &replay.Plan{BudgetSeconds: 600, Cells: []replay.Cell{{Metric: "tps"}}}
	plan.Baseline.Build, plan.Candidate.Build = hash(0), hash(len(w.history)-1)
	return New(plan, replay.Machine{}, "", w.history, DefaultMinChange)
}

func (w *world) search(t *testing.T) *Bisection {
	t.Helper()
	return w.resume(t, w.bisection())
}

func (w *world) resume(t *testing.T, b *Bisection) *Bisection {
	t.Helper()
	if err := b.Search(t.Context(), w.history, w, nil); err != nil {
		t.Fatal(err)
	}
	return b
}

func names(b *Bisection, at int) bool { return b.Commit != nil && *b.Commit == hash(at) }

func TestSimulatedSearches(t *testing.T) {
	for _, c := range []struct{ ratio, noise float64 }{{0.95, quiet}, {0.95, noisy}, {1.05, quiet}, {1, quiet}, {1, noisy}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			right, wrong, beside, builds, rounds, outcomes := 0, 0, 0, 0, 0, map[Outcome]int{}
			for seed := range *searches {
				w := newWorld(uint64(seed), c.noise)
				at := 1 + w.random.IntN(100)
				b := w.plant(at, c.ratio).search(t)
				if names(b, at) && c.ratio != 1 {
					right++
				} else if b.Commit != nil {
					wrong++
				}
				if slices.ContainsFunc(b.Confirmed(), func(p Part) bool { return p.Hash != hash(at) }) {
					beside++
				}
				outcomes[b.Outcome]++
				builds, rounds = builds+len(w.built), rounds+w.rounds
			}
			n := float64(*searches)
			t.Logf("%d right, %d wrong, %d with a share for a build's luck, %v; a search has %.1f builds and %.0f rounds",
				right, wrong, beside, outcomes, float64(builds)/n, float64(rounds)/n)
			if wrong > 0 || c.ratio != 1 && float64(right) < 0.95*n || float64(builds) > 9.5*n {
				t.Fail()
			}
		})
	}
}

func TestASpreadChangeIsGivenInShares(t *testing.T) {
	for seed := range uint64(10) {
		b := newWorld(seed, quiet).plant(20, 0.88).plant(70, 0.92).search(t)
		parts := b.Confirmed()
		if b.Outcome != Spread || b.Commit != nil || len(parts) != 2 {
			t.Fatalf("seed %d: %s\n%+v", seed, b.Summary, parts)
		}
		for i, want := range []Part{{First: hash(20), Share: 0.6}, {First: hash(70), Share: 0.4}} {
			if got := parts[i]; got.Name() != want.First || math.Abs(got.Share-want.Share) > 0.15 {
				t.Errorf("seed %d: %s has a share of %.2f", seed, got.Name(), got.Share)
			}
		}
	}
}

func TestManySmallLossesNameNoCommit(t *testing.T) {
	for seed := range uint64(10) {
		w := newWorld(seed, quiet)
		for at := 3; at < 100; at += 5 {
			w.plant(at, 0.992)
		}
		if b := w.search(t); b.Outcome != Spread || len(b.Confirmed()) > 0 || len(w.built) > 16 {
			t.Errorf("seed %d, %d builds: %s", seed, len(w.built), b.Summary)
		}
	}
}

func TestBrokenCommitsArePassedOver(t *testing.T) {
	broken := func(from, to int) *world {
		w := newWorld(1, quiet).plant(60, 0.9)
		for i := from; i <= to; i++ {
			w.broken[i] = true
		}
		return w
	}
	if b := broken(45, 55).search(t); !names(b, 60) || b.Steps[1].Verdict != skipped {
		t.Errorf("beside them: %s", b.Summary)
	}
	w := broken(40, 69)
	b := w.search(t)
	if b.Outcome != AmongSkipped || b.Commit != nil || !strings.HasPrefix(b.Summary, "The 31 commits from 0000000040 to 0000000070 change") || len(w.built) > 18 {
		t.Errorf("among them, with %d builds: %s", len(w.built), b.Summary)
	}
	w = broken(100, 100)
	if err := w.bisection().Search(t.Context(), w.history, w, nil); err == nil {
		t.Error("an end that does not build is no error")
	}
}

func TestInertAndPrebuiltCommitsSaveBuilds(t *testing.T) {
	w := newWorld(2, quiet).plant(90, 0.9)
	for i := range w.history {
		w.history[i].Inert = i%10 != 0 || i == 100
	}
	w.history[60].Built = true
	b := w.search(t)
	if !names(b, 90) || b.Inert != 91 || b.Steps[1].Hash != hash(60) || w.built[90] {
		t.Errorf("%s\n%+v", b.Summary, b.Steps)
	}
	for i := range w.built {
		if i%10 != 0 {
			t.Errorf("%d was built", i)
		}
	}
}

func TestTheGoodEndMayBeTheNewer(t *testing.T) {
	w := newWorld(3, quiet).plant(10, 1.2)
	b := w.bisection()
	b.Good, b.Bad = b.Bad, b.Good
	if w.resume(t, b); !names(b, 10) || b.Steps[1].Verdict != likeGood || b.Ends.Ratio < 1.1 {
		t.Errorf("%s\n%+v", b.Summary, b.Steps)
	}
}

// A build that is unlucky by most of the change sends the search into the wrong half, where it must not name a neighbour.
func TestOneUnluckyBuildIsNotTheWholeAnswer(t *testing.T) {
	w := newWorld(4, quiet).plant(80, 0.9)
	w.speed[50] -= 0.06
	b := w.search(t)
	if names(b, 50) || !slices.ContainsFunc(b.Confirmed(), func(p Part) bool { return p.Hash == hash(80) }) {
		t.Errorf("%s\n%+v", b.Summary, b.Parts)
	}
}

func TestASearchThatIsStoppedAgainAndAgainEndsAsOneThatIsNot(t *testing.T) {
	start := func() *world {
		w := newWorld(5, noisy).plant(33, 0.93)
		w.broken[25] = true
		return w
	}
	whole, w := start(), start()
	want, b := whole.search(t), w.bisection()
	for stops := 1; ; stops++ {
		w.fail = func() error { return map[bool]error{true: errors.New("the disk is full")}[w.rounds >= 7*stops] }
		left := 100
		err := b.Search(t.Context(), w.history, w, func(p Progress) { left = p.StepsLeft })
		if err == nil {
			if left != 1 {
				t.Errorf("%d steps were left at the last round", left)
			}
			break
		}
		if b.Outcome != Unfinished || b.Commit != nil {
			t.Fatalf("after %v: %s", err, b.Summary)
		}
		stored, err := json.Marshal(b)
		if b = new(Bisection); err == nil {
			err = json.Unmarshal(stored, b)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !names(b, 33) || b.Summary != want.Summary || w.rounds != whole.rounds || len(b.Failures) != 1 {
		t.Errorf("%d rounds and %v: %s\nwant %d: %s", w.rounds, b.Failures, b.Summary, whole.rounds, want.Summary)
	}
}

func TestALargerBudgetSettlesWhatASmallOneCouldNot(t *testing.T) {
	w := newWorld(6, noisy).plant(42, 0.95)
	b := w.bisection()
	b.Plan.BudgetSeconds = 1
	if w.resume(t, b); b.Outcome != Inconclusive || len(w.built) != 2 {
		t.Errorf("%d builds: %s", len(w.built), b.Summary)
	}
	if b.Plan.BudgetSeconds = 600; !names(w.resume(t, b), 42) {
		t.Error(b.Summary)
	}
}
