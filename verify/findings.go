package verify

import (
	"fmt"

	"github.com/hearsay/hearsay/parser"
)

// A rule looks for one kind of problem in the figures. A finding is a charge against someone's work, so a rule
// reports only on figures whose reading is beyond doubt.
type rule struct {
	name string
	run  func(c *checker, report reporter)
}

// A reporter makes a finding under the rule that it was given to.
type reporter func(at parser.Source, format string, args ...any)

var rules = []rule{
	{"aborted_run", abortedRun},
	{"arithmetic", brokenArithmetic},
	{"diff_mismatch", wrongDiff},
	{"unlike_sides", unlikeSides},
	{"short_run", shortRun},
	{"clients_exceed_scale", clientsExceedScale},
	{"unmentioned_regression", unmentionedRegression},
}

func (c *checker) findProblems() {
	for _, r := range rules {
		r.run(c, func(at parser.Source, format string, args ...any) {
			c.report.Findings = append(c.report.Findings, Finding{Rule: r.name, Text: fmt.Sprintf(format, args...), Source: at})
		})
	}
}

// isSure reports whether a pair's reading is sure enough for a finding, which no sentence of the writer's backs.
func (c *checker) isSure(p pair) bool { return !isUnsure(c.confidence(p), 0.9) }
