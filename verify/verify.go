// Package verify checks what a mail claims against the figures that it gives.
//
// A claim is judged on separate questions. Its [Verdict] says whether the
// figures say what the sentence says. Its [Evidence] says whether those figures
// can tell a change from noise. The [Outcome] of a replay says whether it happens
// again on live builds.
//
// Three of the verdicts are accusations against a named person, and a wrong one
// costs more than ten missed ones. So every honest reading of a claim is tried
// first, and a claim that may be about other figures is [Unverifiable].
//
// The package does no I/O, and holds all of hearsay's statistics.
package verify

import "github.com/hearsay/hearsay/parser"

// Verdict says whether a mail's figures bear out a claim.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Overstated   Verdict = "overstated"
	Understated  Verdict = "understated"
	Contradicted Verdict = "contradicted"
	Unverifiable Verdict = "unverifiable"
)

// Evidence says whether figures can tell a change from noise.
type Evidence string

// The levels of evidence, strongest first.
const (
	Significant Evidence = "significant"
	Suggestive  Evidence = "suggestive"
	WithinNoise Evidence = "within_noise"
	SingleRun   Evidence = "single_run"
	NoEvidence  Evidence = "none"
)

// A Report is the outcome of checking one mail.
type Report struct {
	Comparisons []Comparison
	Judgements  []Judgement // one for each claim, in the same order
	Findings    []Finding
}

// A Judgement is what the figures say of one claim.
type Judgement struct {
	Verdict  Verdict
	Evidence Evidence
	// Ground is why the claim is held to speak of the figures. An Unverifiable one has a Cause instead.
	Ground parser.Ground
	Cause  parser.Cause
	Reason string // one line, with the numbers in it
	// Claimed and Measured are sizes of change in percent, where 1.8x is 80. Measured is the reading
	// nearest to the claim, and negative if the figures go the other way. Each is nil if there is none.
	Claimed, Measured *float64
	// Sense is whether it claims a gain or a loss. Speedup is the claimed size as a [Comparison] has it, or 0.
	Sense   Sense
	Speedup float64
	// Comparisons are indexes into Report.Comparisons: those it speaks of, first the one that the verdict rests on.
	Comparisons []int
}

// A Finding is a problem in the figures themselves.
type Finding struct {
	Rule string
	Text string
	parser.Source
}

// Check compares a mail's results, judges its claims and looks for problems in its figures.
func Check(mail *parser.Report) *Report {
	c := &checker{mail: mail, report: &Report{}}
	c.compareAll()
	c.judgeAll()
	c.findProblems()
	return c.report
}

type checker struct {
	mail     *parser.Report
	report   *Report
	setups   []*setup
	byID     map[int]*setup
	chosen   map[string]*sample // the sides that claims name, where those are no variant's repeats
	byFigure map[parser.Span]*parser.Result
	listed   map[[2]*sample]int // a comparison's index in the report
}

func (c *checker) result(id int) *parser.Result { return &c.mail.Results[id-1] }
