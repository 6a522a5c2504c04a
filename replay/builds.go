package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay/internal/build"
	"github.com/hearsay/hearsay/replay/internal/change"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A CodeChange is a commit, or a series of patches, to replay against what came before it.
type CodeChange struct{ read *change.Change }

func changeOf(read *change.Change, err error) (*CodeChange, error) {
	if read == nil {
		return nil, err
	}
	return &CodeChange{read}, err
}

// ReadCommit returns the commit that a revision or a date names in a checkout, or nil if it names none.
func ReadCommit(ctx context.Context, checkout, revision string) (*CodeChange, error) {
	return changeOf(change.Commit(ctx, checkout, revision))
}

// ReadSeries reads patch files, a mailbox that git format-patch wrote, or a folder of patches. It returns nil for mail.
func ReadSeries(paths ...string) (*CodeChange, error) { return changeOf(change.Patches(paths)) }

// Messages returns the commit's message, or those of the patches and their cover letter.
func (c *CodeChange) Messages() []*ingest.Message { return c.read.Messages }

// A Successor is a commit that a mail may have become.
type Successor struct {
	Hash, Title string
	Committed   time.Time
	Signs       []string // why it may be
}

// LacksPatch reports whether a plan from [NewPlan] may be of a change to the code that its thread does not have.
func (p *Plan) LacksPatch() bool {
	return len(p.mails) > 0 && p.mails[0].Commit == nil && slices.ContainsFunc(p.Missing, func(what string) bool {
		unexplained := strings.HasPrefix(what, lacksDifference+` "`) && !strings.HasSuffix(what, twoMachines) && p.Candidate.Patches == nil
		return unexplained || strings.HasPrefix(what, lacksPatch)
	})
}

// Successors returns, if the plan lacks its patch, the commits of a checkout that its mail most likely became.
func (p *Plan) Successors(ctx context.Context, checkout string) (all []Successor, err error) {
	if !p.LacksPatch() {
		return nil, nil
	}
	found, err := change.Became(ctx, checkout, p.mails[0], p.thread, p.Claim)
	for _, s := range found {
		all = append(all, Successor(s))
	}
	return all, err
}

// SetBuilds names the builds; "" leaves a side as it is. A build is an install prefix, a server's URL,
// or a revision or date with any patch files after it, as in master+fix.patch.
// A candidate that is named is taken to hold the change, so the mail's patches are not applied to it.
func (p *Plan) SetBuilds(baseline, candidate string) error {
	shared := slices.Equal(p.Baseline.Patches, p.Candidate.Patches)
	for i, name := range []string{baseline, candidate} {
		if name == "" {
			continue
		}
		side := p.sides()[i]
		if !postgres.IsURL(name) && strings.Contains(name, "password=") {
			return fmt.Errorf("give the %s's server as a URL: postgres://USER@HOST/DATABASE", sideNames[i])
		}
		if !isRevision(name) {
			if !postgres.IsURL(name) {
				name, _ = filepath.Abs(name) // fails only without a working folder
			}
			side.setBuild(name)
			side.Patches = nil
			p.forget(sideNames[i] + " patches")
			continue
		}
		parts := strings.Split(name, "+")
		if side.setBuild(parts[0]); i == 1 || len(parts) > 1 {
			side.Patches = nil
			p.forget(sideNames[i] + " patches")
		}
		for _, file := range parts[1:] {
			patch, err := ReadPatch(file)
			if err != nil {
				return err
			}
			side.Patches = append(side.Patches, patch)
		}
	}
	for i, name := range []string{baseline, candidate} {
		p.fileBuilds = slices.DeleteFunc(p.fileBuilds, func(build string) bool { return name != "" && build == p.sides()[i].Build })
	}
	if baseline != "" || candidate != "" {
		p.forget("builds")
	}
	// An install or a server that serves both sides is taken to hold the patch that both need.
	if shared && candidate == "" && baseline != "" && !isRevision(baseline) {
		p.Candidate.Patches = nil
		p.forget("candidate patches")
	}
	p.supplied()
	return nil
}

// setBuild keeps a URL's password out of everything that is printed or stored.
func (s *Side) setBuild(name string) {
	if s.Build, s.url = name, ""; postgres.IsURL(name) {
		s.Build, s.url = postgres.Redact(name), name
	}
}

func isRevision(name string) bool {
	return name != "" && !postgres.IsURL(name) && !strings.ContainsAny(name[:1], "/.~") && !postgres.IsPrefix(name)
}

// Locate works out each side's build on this machine without running anything, or says what is wrong with them.
// Checkout is the user's PostgreSQL git checkout, or "". Revisions become commits, so the plan then says exactly what runs.
func (p *Plan) Locate(ctx context.Context, checkout string) error {
	a, b := &p.Baseline, &p.Candidate
	if a.Build == "" && (len(b.Patches) > 0 || p.Base.Candidate != "" || (p.sidesDiffer() || p.Calibration) && checkout != "") && b.Build == "" {
		if err := p.findBase(ctx, checkout); err != nil {
			return err
		}
	}
	if b.Build == "" && p.Base.Candidate != "" && !p.Calibration {
		if err := p.findCandidate(ctx, checkout); err != nil {
			return err
		}
	}
	if b.Build == "" && p.candidateFollows() {
		b.Build, b.url = a.Build, a.url
	}
	if b.Build == a.Build && b.url == "" { // a stored plan has no password, and one server needs it given only once
		b.url = a.url
	}
	for i, side := range p.sides() {
		fromFile := isRevision(side.Build) && slices.Contains(p.fileBuilds, side.Build)
		if err := side.locate(ctx, sideNames[i], checkout); err != nil {
			return err
		}
		if fromFile && !isOfficial(ctx, checkout, side.Build) {
			p.fileCommits = appendNew(p.fileCommits, side.Build)
		}
	}
	return nil
}

func isOfficial(ctx context.Context, checkout, commit string) bool {
	repo, err := source.Open(ctx, checkout)
	return err == nil && repo.Official(ctx, commit)
}

// candidateFollows reports whether the candidate can be made from the baseline's build.
func (p *Plan) candidateFollows() bool {
	if len(p.Candidate.Patches) > 0 {
		return isRevision(p.Baseline.Build)
	}
	return p.sidesDiffer() || p.Calibration
}

func (p *Plan) findBase(ctx context.Context, checkout string) error {
	if checkout == "" {
		return errors.New("to build the mail's patch, give your PostgreSQL git checkout with --source; or give two install prefixes with --baseline and --candidate")
	}
	repo, err := source.Open(ctx, checkout)
	if err != nil {
		return err
	}
	base, err := repo.Base(ctx, p.Base.Commit, patchesOf(p.Candidate.Patches), p.Base.Date)
	if err != nil {
		return err
	}
	origin, text := assumed, fmt.Sprintf("%.12s: %s", base.Commit, base.How)
	if base.Named {
		origin = stated
	}
	for _, commit := range base.Lacking {
		text += fmt.Sprintf("; the checkout lacks %.12s, which is named", commit)
	}
	if base.Lacking != nil {
		p.deviate("the base is %s", text)
	}
	if p.Baseline.Build = base.Commit; !repo.Official(ctx, base.Commit) {
		p.stray = append(p.stray, base.Commit)
	}
	p.note("base", origin, "%s", text)
	return nil
}

func (p *Plan) findCandidate(ctx context.Context, checkout string) error {
	if checkout == "" {
		return noBuild(sideNames[1])
	}
	repo, err := source.Open(ctx, checkout)
	if err != nil {
		return err
	}
	if p.Candidate.Build, err = repo.Resolve(ctx, p.Base.Candidate); err == nil && !repo.Official(ctx, p.Candidate.Build) {
		p.stray = append(p.stray, p.Candidate.Build)
	}
	return err
}

func (s *Side) locate(ctx context.Context, name, checkout string) error {
	switch {
	case s.Build == "":
		return noBuild(name)
	case !isRevision(s.Build) && len(s.Patches) > 0:
		return fmt.Errorf("the %s has patches, so its build must be a revision or a date, not %s", name, s.Build)
	case postgres.IsURL(s.Build) || postgres.IsPrefix(s.Build):
		return nil
	case !isRevision(s.Build):
		return postgres.NoServer(s.Build)
	case checkout == "":
		return fmt.Errorf("%w; for a revision, give your PostgreSQL git checkout with --source", postgres.NoServer(s.Build))
	}
	repo, err := source.Open(ctx, checkout)
	if err == nil {
		var commit string
		commit, err = repo.Resolve(ctx, s.Build)
		s.Build = cmp.Or(commit, s.Build)
	}
	return err
}

// Calibrate turns the plan into one that runs the baseline against itself, on the first cell and for the whole budget.
func (p *Plan) Calibrate() {
	if p.Baseline.Build == "" && len(p.Baseline.Patches) == 0 && p.Candidate.Build != "" && !isRevision(p.Candidate.Build) {
		p.Baseline.Build, p.Baseline.url = p.Candidate.Build, p.Candidate.url
	}
	p.Calibration, p.Expect, p.Candidate, p.Cells = true, expectSame, p.Baseline, p.Cells[:1]
	p.Candidate.Settings = maps.Clone(p.Baseline.Settings) // Fit changes each side's in turn
	p.forget("candidate patches")
	// A patch that adds a setting is still lacking, since the baseline may be given that setting.
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		return strings.HasPrefix(what, lacksDifference) || strings.HasPrefix(what, lacksPatch) && !strings.HasPrefix(what, lacksPatch+" that adds")
	})
}

func (s *session) compile(ctx context.Context, side *Side) (*postgres.Install, error) {
	repo, err := source.Open(ctx, s.Checkout)
	if err != nil {
		return nil, err
	}
	builder := build.Builder{Cache: build.DefaultCache(), Checkout: repo, Box: s.box, Typed: s.plan.typed(), Step: s.step}
	return builder.Get(ctx, s.plan.recipe(side))
}
