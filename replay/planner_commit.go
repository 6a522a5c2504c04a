package replay

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// planCommit sets a commit against its parent. Where the sides differ only in a setting or in SQL, the commit serves both.
func (k *planner) planCommit() {
	p, commit := k.plan, k.Message.Commit
	a, b := p.Baseline.Variant, p.Candidate.Variant
	switch {
	case namesRelease.MatchString(a) && namesRelease.MatchString(b) && !p.sidesDiffer():
	case p.sidesDiffer() && !k.buildsDiffer():
		p.Baseline.Build, p.Candidate.Build = commit.Hash, commit.Hash
		p.note("builds", assumed, "the commit, for both sides")
	case commit.Parent != "":
		p.Baseline.Build, p.Candidate.Build = commit.Parent, commit.Hash
		p.note("builds", assumed, "the commit against its parent")
	}
	p.supplied()
}

// namedCommand returns the command that a claim names in words, as commit messages do: "1.07x for read-only pgbench".
func namedCommand(c parser.Claim) []parser.Command {
	// A sentence may go on to other cases, so only the clause of this one counts.
	for clause := range strings.SplitSeq(c.Text, ", ") {
		if !strings.Contains(clause, c.Phrase) || !plainly.MatchString(clause) || qualified.MatchString(clause) {
			continue
		}
		if name := parser.ParseConditions(parser.Mail{Body: clause}).Workload; workload.IsBuiltin("pgbench", name) {
			return []parser.Command{{Config: parser.Config{Tool: "pgbench", Workload: name}, Source: c.Source}}
		}
	}
	return nil
}

var (
	plainly = regexp.MustCompile(`(?i)\b(for|in|on|of) (plain )?([\w/-]+ pgbench|pgbench [\w/-]+)\b`)
	// qualified is a clause that speaks of more than the plain script, or of more than this change.
	qualified = regexp.MustCompile(`(?i)\b(when|with|if|while|using|commits|patches)\b`)
)
