// Package bisect finds the commit that changed a workload's speed.
//
// One timing of each commit would lead a search astray, and one wrong turn is never made good by halving further. So a
// commit is measured in turns against both ends of its stretch of history, which leaves each half with a measured change
// of its own. The search always goes on in the stretch with the largest, so it comes back from a wrong turn, and follows
// every part of a change that is spread. What it arrives at is named only if rounds that had no part in choosing it agree.
//
// The search is a pure function of the rounds. It resumes by running again from the start, on the rounds that are stored.
package bisect

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/hearsay/hearsay/replay"
)

// A Bisection is a search, finished or so far. The views bisections and bisection_steps read its JSON.
type Bisection struct {
	ID      string  `json:"bisection_id"`
	Outcome Outcome `json:"outcome"`
	// Commit is the hash of the commit that made the change, if the outcome is Found.
	Commit  *string `json:"commit"`
	Summary string  `json:"summary"`
	Good    string  `json:"good"`
	Bad     string  `json:"bad"`
	// Commits counts those after the older end, and Inert those of them that need no step.
	Commits int `json:"commits"`
	Inert   int `json:"inert_commits"`
	// Ends is the newer end over the older, whichever is the good one.
	Ends *Change `json:"ends"`
	// Parts divide the history between the ends, in its order.
	Parts []Part `json:"parts"`
	Steps []Step `json:"steps"`

	// MinChange is the least change, as a fraction, that is taken for more than two builds' luck.
	MinChange float64        `json:"min_change"`
	Started   time.Time      `json:"started_at"`
	Machine   replay.Machine `json:"machine"`
	Source    string         `json:"source"`
	// Plan has the good commit as its baseline and the bad one as its candidate. Its budget is that of one step.
	Plan *replay.Plan `json:"plan"`
	// Key is the same for searches that can go on from each other's rounds.
	Key string `json:"key"`

	// The rest is what all of the above follows from.
	Comparisons []*Comparison `json:"comparisons"`
	Failures    []Failure     `json:"failures"`
	// Prebuilt is the commits that were in the cache at the start.
	Prebuilt []string `json:"prebuilt"`
}

// An Outcome is how a search has ended.
type Outcome string

// The outcomes.
const (
	Unfinished   Outcome = "unfinished"
	Found        Outcome = "found"
	NoChange     Outcome = "no_change"
	Spread       Outcome = "spread"        // over several commits
	AmongSkipped Outcome = "among_skipped" // commits that could not be measured
	Inconclusive Outcome = "inconclusive"  // the budget is too small, or the change too near MinChange
)

// A Commit is one in the history that is searched. Its author and subject are untrusted text.
type Commit struct {
	Hash      string    `json:"commit"`
	Position  int       `json:"position"` // 0 is the older end
	Subject   string    `json:"subject"`
	Author    string    `json:"author"`
	Committed time.Time `json:"committed_at"`
}

// A Change is a newer commit's figure over an older one's, with its 95% interval once there is one.
type Change struct {
	Older  string   `json:"older"`
	Newer  string   `json:"newer"`
	Ratio  float64  `json:"ratio"`
	Low    *float64 `json:"ci_low"`
	High   *float64 `json:"ci_high"`
	Rounds int      `json:"rounds"`
}

// A Part is one commit or a stretch of them, and what it does to the speed.
type Part struct {
	// Commit is the last of them that can bear on the speed, and First the first.
	Commit
	First   string `json:"first"`
	Commits int    `json:"commits"`
	Change  Change `json:"change"`
	// Share is of the change between the ends, as logarithms. Each part has its own noise, so the shares add up only roughly.
	Share float64 `json:"share"`
	// Confirmed is set if the search narrowed a change down to this part, and new rounds bore it out.
	Confirmed bool `json:"confirmed"`
	// Skipped counts its commits that were tried, and could not be measured.
	Skipped int `json:"skipped"`
	// Threads are those that a confirmed commit cites, as far as the warehouse has them.
	Threads []Thread `json:"threads"`
}

// A Thread is a discussion on a list.
type Thread struct {
	ID      string `json:"thread_id"`
	Subject string `json:"subject"`
}

// A Kind is what a step is for.
type Kind string

// The kinds.
const (
	ends    Kind = "ends"
	split   Kind = "split"
	confirm Kind = "confirm"
)

// A Verdict is what a step came to.
type Verdict string

// The verdicts.
const (
	measuring Verdict = "measuring"
	unclear   Verdict = "unclear" // when the budget was spent
	// Of the ends, and of a confirmation.
	differs Verdict = "differs"
	same    Verdict = "same"
	// Of a split.
	likeGood Verdict = "good"
	likeBad  Verdict = "bad"
	between  Verdict = "between"
	skipped  Verdict = "skipped"
)

// A Step is one commit that was measured, or tried.
type Step struct {
	Number int  `json:"step"`
	Kind   Kind `json:"kind"`
	Commit
	Verdict Verdict `json:"verdict"`
	// Ratio is the commit's figure over that of the search's older end, by way of the steps before.
	Ratio *float64 `json:"ratio"`
	// Before is the change up to the commit from the older end of its stretch, and After that from it to the newer end.
	Before *Change `json:"before"`
	After  *Change `json:"after"`
	Reason *string `json:"reason"` // why it was skipped
}

// A Comparison is all the rounds of two commits that were run for one purpose.
type Comparison struct {
	Kind   Kind    `json:"kind"`
	Older  string  `json:"older"`
	Newer  string  `json:"newer"`
	Rounds []Round `json:"rounds"`
	// Report is kept where the comparison may be posted.
	Report *replay.Report `json:"report,omitempty"`
}

// A Round is one run of each of two commits.
type Round struct {
	Older   float64 `json:"older"`
	Newer   float64 `json:"newer"`
	Seconds float64 `json:"seconds"`
	// Waited is the time of building and loading before it, which no budget counts.
	Waited float64 `json:"waited_s,omitempty"`
}

// A Failure is a commit that does not build, or whose server fails the workload.
type Failure struct {
	Commit string `json:"commit"`
	Reason string `json:"reason"`
}

// DefaultMinChange is twice what two builds commonly differ by for how their code is aligned.
const DefaultMinChange = 0.02

// New returns a search that has not begun, for a plan of one cell that has been located in a checkout and fitted to this machine.
func New(plan *replay.Plan, here replay.Machine, checkout string, history []replay.Commit, minChange float64) *Bisection {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // it never fails
	b := &Bisection{
		ID: hex.EncodeToString(id), Outcome: Unfinished, Good: plan.Baseline.Build, Bad: plan.Candidate.Build, MinChange: minChange,
		Started: time.Now().UTC().Truncate(time.Second), Machine: here, Source: checkout, Plan: plan,
		Comparisons: []*Comparison{}, Failures: []Failure{}, Prebuilt: []string{},
	}
	for _, c := range history {
		if c.Built {
			b.Prebuilt = append(b.Prebuilt, c.Hash)
		}
	}
	// The budget may differ, and the ends may have other names.
	work := *plan
	work.BudgetSeconds, work.Subject, work.Baseline.Variant, work.Candidate.Variant = 0, "", "", ""
	text, _ := json.Marshal([]any{work, b.Machine.CPU, b.Machine.Cores, minChange}) // these all have a JSON form
	sum := sha256.Sum256(text)
	b.Key = hex.EncodeToString(sum[:8])
	return b
}

// Confirmed returns the parts that the change was narrowed down to.
func (b *Bisection) Confirmed() []Part {
	return slices.DeleteFunc(slices.Clone(b.Parts), func(p Part) bool { return !p.Confirmed })
}

func (b *Bisection) find(kind Kind, older, newer string) *Comparison {
	for _, c := range b.Comparisons {
		if c.Kind == kind && c.Older == older && c.Newer == newer {
			return c
		}
	}
	return nil
}
