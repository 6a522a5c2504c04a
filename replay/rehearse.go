package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/build"
	"github.com/hearsay/hearsay/replay/internal/postgres"
)

// rehearsalTime bounds a rehearsal. A setup that takes longer is left to the replay.
const rehearsalTime = 30 * time.Second

// absent is the errors that no other build would mend. Any other may be for want of the patch or of another version.
var absent = regexp.MustCompile(`relation "([^"]*)" does not exist|could not open file`)

// rehearse tries the setups and scripts on a server at hand, if a build is still to be made.
func (s *session) rehearse(ctx context.Context) error {
	unbuilt := func(side *Side) bool { return isRevision(side.Build) && !build.DefaultCache().Has(s.plan.recipe(side)) }
	if !s.plan.hasSQL() || !slices.ContainsFunc(s.plan.sides(), unbuilt) {
		return nil
	}
	install := s.atHand(ctx)
	if install == nil {
		return nil
	}
	s.step("trying the workload on PostgreSQL %s before building", install.Version)
	limited, cancel := context.WithTimeout(ctx, rehearsalTime)
	defer cancel()
	err := s.tryBoth(limited, install)
	if err == nil || limited.Err() != nil {
		return ctx.Err()
	}
	if m := absent.FindStringSubmatch(err.Error()); m != nil && !strings.HasPrefix(m[1], "pg_") {
		return fmt.Errorf("nothing was built, since the workload lacks something: %w; write a plan with 'hearsay plan' and add it to the setup", err)
	}
	s.step("it fails there, which the builds may mend: %v", err)
	return nil
}

// atHand returns a side's own install, one of the machine's or a cached build, or nil.
func (s *session) atHand(ctx context.Context) *postgres.Install {
	for _, prefix := range append([]string{s.plan.Baseline.Build, s.plan.Candidate.Build}, s.Installs...) {
		if prefix == "" { // it would be taken for the working folder
			continue
		}
		if install, err := postgres.Inspect(ctx, s.box, prefix); err == nil {
			return install
		}
	}
	cached, _ := build.DefaultCache().List() // then there is none
	for _, e := range cached {
		// One with a mail's patch was trusted for that replay only.
		if len(e.Patches) > 0 {
			continue
		}
		if install, err := postgres.InspectBuilt(ctx, s.box, e.Prefix, e.ID); err == nil {
			return install
		}
	}
	return nil
}

// tryBoth tries the baseline, and the candidate if that would be another trial.
func (s *session) tryBoth(ctx context.Context, install *postgres.Install) error {
	a, b := s.plan.Baseline, s.plan.Candidate
	if err := s.tryOn(ctx, install, a); err != nil || sameSQL(a, b) && maps.Equal(s.triedSettings(a), s.triedSettings(b)) {
		return err
	}
	return s.tryOn(ctx, install, b)
}

// triedSettings returns a side's drafted settings. The mail's may need its patch, or its machine.
func (s *session) triedSettings(side Side) map[string]string {
	all := s.plan.settingsOf(&side)
	maps.DeleteFunc(all, func(name, _ string) bool { return !s.plan.isDrafted("setting " + name) })
	return all
}

var errNoCluster = errors.New("no server could be started for the trial")

// tryOn runs each workload once as one side would, but small and without the mail's settings.
func (s *session) tryOn(ctx context.Context, install *postgres.Install, side Side) (err error) {
	plan := *s.plan
	plan.Settings, side.Settings, plan.DurationSeconds, plan.Cells = s.triedSettings(side), nil, 1, nil
	for _, w := range plan.Workloads {
		plan.Cells = append(plan.Cells, Cell{Workload: w.Name, Clients: 1, Threads: 1, Scale: 1})
	}
	trial := &session{Options: Options{Trust: s.Trust}, plan: &plan, box: s.box, report: newReport(&plan)}
	srv := trial.newHost("trial", &side)
	trial.sides = [2]*host{srv, srv}
	srv.Use(install)
	defer func() { err = errors.Join(err, srv.Close()) }()
	if err := srv.Create(ctx); err != nil {
		return fmt.Errorf("%w: %w", errNoCluster, err)
	}
	_, err = srv.Start(ctx, srv.Server)
	for _, c := range plan.Cells {
		if err == nil {
			err = trial.load(ctx, srv, c)
		}
		if err == nil {
			err = trial.trial(srv, c).Rehearse(ctx)
		}
	}
	return err
}
