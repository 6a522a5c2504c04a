package replay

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
