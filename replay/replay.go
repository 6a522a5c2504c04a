// Package replay runs a mail's benchmark again on live PostgreSQL builds.
//
// [NewPlan] turns a claim into a [Plan], [Plan.Fit] adapts that to a machine,
// and [Run] carries it out: it makes a throw-away cluster for each side, and runs
// the two in rounds until the outcome is settled or the budget is spent. Within a
// round they take turns, as briefly as is sound: on a busy machine, one build timed
// against itself can differ by a third when run as A and then B.
//
// A plan holds text from a mail, which is untrusted. It never reaches a shell,
// and what [Plan.Risks] lists runs only with [Options.Trust].
package replay

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// Options say how to carry a plan out.
type Options struct {
	// Trust allows what Plan.Risks lists.
	Trust bool
	// TrustOnServer is for a running server, where the SQL otherwise runs only as a scratch role. It allows the URL's own user
	// where no such role can be had, unless that is a superuser (see Plan.SetSuperuser), and the meta-commands that need trust.
	TrustOnServer bool
	// Checkout is the user's PostgreSQL git checkout, for builds that are revisions.
	Checkout string
	// Installs are prefixes on this machine. The workload is tried on one before anything is built.
	Installs []string
	// Rehearsed leaves out the trials before building, for a workload that is known to run.
	Rehearsed bool
	// Resume is an earlier state of this replay, whose rounds are kept.
	Resume *Report
	// Step, if set, is told what is being done.
	Step func(string)
	// Round, if set, is called after each round, while no benchmark runs.
	Round func(*Report)
}

// A session is one Run.
type session struct {
	Options
	plan   *Plan
	box    *sandbox.Box
	sides  [2]*host
	report *Report
	notes  sync.Mutex // both sides may tell of a step or a deviation at once
}

// Run carries out a plan that has been fitted. It leaves no server or folder behind.
// With an error it also returns the rounds that were done, if there are any.
func Run(ctx context.Context, p *Plan, o Options) (report *Report, err error) {
	if err := p.Runnable(o.Trust); err != nil {
		return nil, err
	}
	if err := p.Locate(ctx, o.Checkout); err != nil {
		return nil, err
	}
	// Only now is it known which commit the mail leads to.
	if err := p.Runnable(o.Trust); err != nil {
		return nil, err
	}
	s := &session{Options: o, plan: p, report: newReport(p)}
	if s.box, err = sandbox.New(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.admit(ctx); err != nil {
		return nil, err
	}
	s.report.Sandboxed = s.box.Confined()
	if _, why := Sandbox(); why != nil && len(p.Risks()) > 0 {
		s.step("running with no sandbox: %v", why)
	}
	if err := s.rehearse(ctx); err != nil {
		return nil, err
	}
	if err := s.resolve(ctx); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(seconds(p.BudgetSeconds))
	// Rounds stop by the clock. This is for a setup or a statement that would never end.
	ctx, cancel := context.WithDeadlineCause(ctx, deadline.Add(max(time.Minute, 3*seconds(p.DurationSeconds), seconds(p.BudgetSeconds)/2)),
		fmt.Errorf("it is far past its budget of %s; give a larger --budget, or a smaller --scale", seconds(p.BudgetSeconds)))
	defer cancel()
	if err := s.setUp(ctx); err != nil {
		return nil, err
	}
	if err = s.measure(ctx, deadline); err != nil && len(s.report.Runs) == 0 {
		return nil, err
	}
	s.report.Finished = err == nil
	return s.report, err
}

// Runnable says why a plan cannot be run as it stands, or returns nil.
func (p *Plan) Runnable(trust bool) error {
	if err := cmp.Or(p.validate(), p.readable()); err != nil {
		return err
	}
	if len(p.Missing) > 0 {
		return fmt.Errorf("the mail does not give %s; write a plan with 'hearsay plan' and fill that in", strings.Join(p.Missing, ", or "))
	}
	if risks := p.Risks(); len(risks) > 0 && !trust {
		return fmt.Errorf("refused: %s; read the plan, and pass --trust to allow it", strings.Join(risks, "; "))
	}
	return nil
}

func newReport(p *Plan) *Report {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // it never fails
	return &Report{
		ID: hex.EncodeToString(id), Plan: p, Started: time.Now().UTC().Truncate(time.Second), Machine: ThisMachine(),
		Deviations: append([]string{}, p.Deviations...), Runs: []RunReport{},
	}
}

func (s *session) step(format string, args ...any) {
	s.notes.Lock()
	defer s.notes.Unlock()
	if s.Step != nil {
		s.Step(fmt.Sprintf(format, args...))
	}
}

func (s *session) deviate(format string, args ...any) {
	s.notes.Lock()
	defer s.notes.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.report.Deviations, text) {
		s.report.Deviations = append(s.report.Deviations, text)
	}
}

func (s *session) close() error {
	var err error
	for _, side := range s.sides {
		if side != nil {
			err = errors.Join(err, side.Close())
		}
	}
	return errors.Join(err, s.box.Close())
}

func sortedKeys(m map[string]string) []string { return slices.Sorted(maps.Keys(m)) }
