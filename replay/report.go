package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay/internal/wording"
	"github.com/hearsay/hearsay/verify"
)

// A Report is a replay, finished or so far.
type Report struct {
	ID      string         `json:"replay_id"`
	Outcome verify.Outcome `json:"outcome"`
	// Summary is the outcome in words, fit to quote.
	Summary string `json:"summary"`
	// Control is set when both sides were the same. Such a replay says nothing about the claim.
	Control bool `json:"control"`
	// WorkloadBy and TargetBy are the plan's.
	WorkloadBy string       `json:"workload_by,omitempty"`
	TargetBy   string       `json:"target_by,omitempty"`
	Deviations []string     `json:"deviations"`
	Cells      []CellReport `json:"cells"`
	// SmallestChange is what a calibration found: the least change, as a fraction, that a replay like it could tell from noise.
	SmallestChange *float64 `json:"smallest_change"`
	// Restarted is set if every round had newly started servers.
	Restarted bool `json:"restarted"`
	// Sandboxed is set if hearsay's builds, servers and tools ran under bubblewrap.
	Sandboxed bool `json:"sandboxed"`
	// Local is set by whoever stores a replay that they ran themselves, and so consented to the builds of.
	Local    bool      `json:"local,omitempty"`
	Finished bool      `json:"finished"`
	Started  time.Time `json:"started_at"`
	Machine  Machine   `json:"machine"`
	Builds   [2]Build  `json:"builds"` // the baseline's, then the candidate's
	// Differences are the settings that the two servers differ in, though the plan does not ask for it.
	Differences []Difference `json:"differences"`
	Plan        *Plan        `json:"plan"`
	Runs        []RunReport  `json:"runs"`
}

// A Build is what one side ran on.
type Build struct {
	Side     string            `json:"side"` // baseline or candidate
	Name     string            `json:"name"` // as the user gave it, without any password
	Version  string            `json:"version"`
	Hash     string            `json:"hash"`
	Settings map[string]string `json:"settings"` // those that are not the default

	// The rest is what the server says of itself. Only a superuser is told Configure and CFlags.
	Locale      string   `json:"locale,omitempty"`
	Encoding    string   `json:"encoding,omitempty"`
	Configure   []string `json:"configure,omitempty"`
	CFlags      string   `json:"cflags,omitempty"`
	Assertions  bool     `json:"assertions,omitempty"`
	Unoptimized bool     `json:"unoptimized,omitempty"`
}

// A Difference is a setting's value on both sides. It is nil on a side that does not have the setting.
type Difference struct {
	Name      string  `json:"name"`
	Baseline  *string `json:"baseline"`
	Candidate *string `json:"candidate"`
}

// A CellReport is what the rounds of one cell came to. Values that need more rounds are nil.
type CellReport struct {
	Workload     string         `json:"workload"`
	Metric       string         `json:"metric"`
	Clients      int            `json:"clients"`
	Scale        int            `json:"scale"`
	ClaimedRatio *float64       `json:"claimed_ratio"`
	Ratio        *float64       `json:"ratio"`
	Low          *float64       `json:"ci_low"`
	High         *float64       `json:"ci_high"`
	Baseline     *float64       `json:"baseline"` // the geometric mean of its runs, so that Ratio follows from the two
	Candidate    *float64       `json:"candidate"`
	Rounds       int            `json:"rounds"`
	Outcome      verify.Outcome `json:"outcome"`
	Settled      bool           `json:"settled"`
	// NotOnThisMachine is set for an outcome against the claim, where the cores or clients fall far short of the mail's,
	// or the mail does not say how many clients it had, or the claim needs checkpoints that the runs did not cross.
	NotOnThisMachine bool   `json:"not_on_this_machine"`
	Summary          string `json:"summary"`
	// Variant is the candidate's name.
	Variant string `json:"variant"`
	// Sliced is set if the sides took turns within a round.
	Sliced bool `json:"sliced"`
	// CPU is the server's CPU time for one execution of a timed statement, in milliseconds.
	CPU *Change `json:"cpu"`
	// PlansDiffer is the number of rounds in which the sides planned a timed statement differently.
	PlansDiffer int `json:"plans_differ,omitempty"`
}

// A Change is one figure on both sides, with the ratio of the two and its 95% interval.
type Change struct {
	Baseline  float64  `json:"baseline"`
	Candidate float64  `json:"candidate"`
	Ratio     float64  `json:"ratio"`
	Low       *float64 `json:"ci_low"`
	High      *float64 `json:"ci_high"`
}

// A RunReport is one run of one side.
type RunReport struct {
	Cell         int       `json:"cell"` // from 1
	Round        int       `json:"round"`
	Side         string    `json:"side"`
	Started      time.Time `json:"started_at"`
	TPS          float64   `json:"tps"`
	LatencyMS    float64   `json:"latency_ms"`
	Transactions int64     `json:"transactions"`
	WALBytes     *int64    `json:"wal_bytes"`
	Checkpoints  *int64    `json:"checkpoints"`
	Autovacuums  *int64    `json:"autovacuums"`
	Slices       int       `json:"slices,omitempty"` // 0 for a whole run
	CPUMS        *float64  `json:"cpu_ms,omitempty"`
	Plan         string    `json:"plan,omitempty"` // the nodes of a timed statement's; Output has all of it
	Output       string    `json:"output,omitempty"`
}

var sideNames = [2]string{"baseline", "candidate"}

// value returns the run's figure for a metric. Counts are per transaction, since a faster side does more of everything.
func (r RunReport) value(metric string) float64 {
	counter := map[string]*int64{"wal": r.WALBytes, "checkpoints": r.Checkpoints, "autovacuums": r.Autovacuums}[metric]
	switch {
	case metric == "tps":
		return r.TPS
	case metric == "latency":
		return r.LatencyMS
	case metric == "cpu" && r.CPUMS != nil:
		return *r.CPUMS
	case counter == nil || r.Transactions == 0:
		return 0
	}
	return float64(*counter) / float64(r.Transactions)
}

func (p *Plan) target(c Cell) verify.Target {
	const tooSmall = 0.01 // a change that no replay could tell from none
	switch {
	case p.Expect == expectNoFall:
		return verify.NoFall()
	case p.Expect == expectNoRise:
		return verify.NoRise()
	case p.Expect == expectSame || math.Abs(c.ClaimedRatio-1) < tooSmall || p.Claim == "" && math.Abs(c.ClaimedRatio-1) < 0.05:
		return verify.NoChange()
	}
	t := verify.Target{Ratio: c.ClaimedRatio}
	var amount []verify.Reading
	for _, r := range p.readings(c) {
		amount, t.Amount = append(amount, r.Judged(c.Metric)), &amount
	}
	return t
}

// worstFirst orders the outcomes for a claim about every row.
var worstFirst = []verify.Outcome{verify.Reversed, verify.NotReproduced, verify.Inconclusive, verify.Smaller, verify.DirectionOnly, verify.Larger, verify.Reproduced}

// assess works the cells and the outcome out from the runs.
func (r *Report) assess() {
	r.Cells, r.WorkloadBy, r.TargetBy = r.Cells[:0], r.Plan.WorkloadBy(), r.Plan.TargetBy()
	for i, c := range r.Plan.Cells {
		r.Cells = append(r.Cells, r.assessCell(i+1, c))
	}
	deciding := r.Cells[0]
	if r.Plan.Every {
		deciding = slices.MinFunc(r.Cells, func(a, b CellReport) int {
			return cmp.Compare(slices.Index(worstFirst, a.Outcome), slices.Index(worstFirst, b.Outcome))
		})
	}
	r.Outcome, r.Summary = deciding.Outcome, deciding.Summary
	if c := &r.Cells[0]; r.Plan.Calibration {
		if c.Settled = false; c.Low != nil {
			r.SmallestChange = new(math.Sqrt(*c.High / *c.Low) - 1)
			r.Summary = fmt.Sprintf("calibration: the smallest change that %d rounds can see on this machine is about %.1f%%", c.Rounds, 100**r.SmallestChange)
		} else {
			r.Summary = "calibration: too few rounds to see any change; give a larger --budget"
		}
	}
}

func (r *Report) assessCell(n int, c Cell) CellReport {
	out := CellReport{Workload: c.Workload, Metric: c.Metric, Clients: c.Clients, Scale: c.Scale, Variant: r.Plan.Candidate.Variant}
	if c.ClaimedRatio > 0 {
		out.ClaimedRatio = &c.ClaimedRatio
	}
	runs := only(r.Runs, func(run RunReport) bool { return run.Cell == n })
	change, e := r.compare(runs, c, c.Metric)
	out.CPU, _ = r.compare(runs, c, "cpu")
	out.PlansDiffer = len(unlikePlans(runs))
	out.Rounds, out.Outcome, out.Settled = len(runs)/2, e.Outcome, e.Settled
	out.Sliced = slices.ContainsFunc(runs, func(run RunReport) bool { return run.Slices > 0 })
	if change != nil {
		out.Baseline, out.Candidate, out.Ratio, out.Low, out.High = &change.Baseline, &change.Candidate, &change.Ratio, change.Low, change.High
	}
	against := e.Outcome == verify.Reversed || e.Outcome == verify.NotReproduced || e.Outcome == verify.Smaller
	mayBeFewer := c.Mail.Clients == 0 && slices.Contains(r.Plan.Deviations, noClients)
	out.NotOnThisMachine = against && !r.Control && (2*r.Machine.Cores <= r.Plan.MailCores || 2*c.Clients <= c.Mail.Clients || mayBeFewer || r.missedCheckpoints(c))
	out.Summary = r.summary(c, out, e)
	return out
}

// compare estimates a metric's change from a cell's runs. The change is nil if no round has the metric on both sides.
func (r *Report) compare(runs []RunReport, c Cell, metric string) (*Change, verify.Estimate) {
	var baselines, candidates, ratios []float64
	for round := range slices.Chunk(runs, 2) {
		if a, b := round[0].value(metric), round[len(round)-1].value(metric); a > 0 && b > 0 {
			baselines, candidates, ratios = append(baselines, a), append(candidates, b), append(ratios, b/a)
		}
	}
	e := verify.Measure(ratios, len(r.Plan.Cells), r.Plan.Precision)
	if r.Plan.Expect != expectNothing {
		e = verify.Assess(ratios, len(r.Plan.Cells), r.Plan.target(c))
	}
	if len(ratios) == 0 {
		return nil, e
	}
	change := &Change{Baseline: stat.GeometricMean(baselines, nil), Candidate: stat.GeometricMean(candidates, nil), Ratio: e.Ratio}
	if e.Interval != nil {
		change.Low, change.High = &e.Interval.Low, &e.Interval.High
	}
	return change, e
}

var outcomeWords = map[verify.Outcome]string{
	verify.Reproduced: "it reproduces", verify.Smaller: "the change is real, but smaller", verify.Larger: "the change is real, and larger",
	verify.DirectionOnly: "the change is real, but its size is not settled", verify.NotReproduced: "it does not reproduce",
	verify.Reversed: "it goes the other way", verify.Inconclusive: "inconclusive",
}

func (r *Report) summary(c Cell, out CellReport, e verify.Estimate) string {
	change := phrase.Percent
	text := outcomeWords[e.Outcome]
	switch {
	case r.Plan.Expect == expectNothing && r.Control:
		text = "control"
	case r.Plan.Expect == expectNothing:
		text = "measured"
	case r.Control:
		text = "control, which says nothing about the claim"
	case out.NotOnThisMachine:
		text = "not on this machine"
	}
	// What is quoted alone must not pass for a test of the author's own benchmark.
	if r.Plan.hasDrafts() {
		text += ", on a plan that a model drafted"
	}
	if r.Plan.isGiven(ofWorkload, ofSetup, ofFlags) {
		text += ", on the user's workload"
	}
	if r.Plan.TargetBy() == "user" {
		text += ", against the user's target"
	}
	switch {
	case e.Interval != nil:
		text += fmt.Sprintf(": %s (95%%: %s to %s) in %s", change(e.Ratio), change(e.Interval.Low), change(e.Interval.High), wording.Noun(c.Metric))
	case e.Rounds > 0:
		text += fmt.Sprintf(": %s in %s, from too few rounds for an interval", change(e.Ratio), wording.Noun(c.Metric))
	case out.Rounds > 0:
		return text + ": the runs were too short to have any " + c.Metric
	}
	if more := r.Plan.timeFor(e.RoundsToSettle, seconds(r.Plan.DurationSeconds)) - r.Plan.timeFor(0, seconds(r.Plan.DurationSeconds)); !e.Settled && e.RoundsToSettle > 0 {
		text += fmt.Sprintf("; about %s more would settle it", roughly(more/time.Duration(len(r.Plan.Cells))))
	} else if !e.Settled && e.Interval != nil {
		text += "; more time is unlikely to settle it"
	}
	return text
}

func roughly(d time.Duration) string {
	if d < 2*time.Minute {
		return fmt.Sprintf("%.0f s", d.Seconds())
	}
	return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
}
