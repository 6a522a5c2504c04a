package replay

import (
	"cmp"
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
	"github.com/hearsay/hearsay/replay/internal/script"
)

// rehearsalTime bounds a rehearsal. A setup that takes longer is left to the replay.
const rehearsalTime = 30 * time.Second

// absent is the errors that no other build would mend. Any other may be for want of the patch or of another version.
var absent = regexp.MustCompile(`could not open file|\b(?:relation|table|index|view|sequence|schema|tablespace|prepared statement|cursor|trigger|column|constraint) ` +
	`"([^"]*)"(?: (?:of relation|for table) "([^"]*)")? does not exist`)

// isAbsent reports whether a trial failed for want of something of the workload's own.
func (p *Plan) isAbsent(err error) bool {
	if err == nil {
		return false
	}
	m := absent.FindStringSubmatch(err.Error())
	if m == nil {
		return false
	}
	// A column of no named table may be a catalog's, and later versions name NOT NULL constraints by themselves.
	ofServer := strings.HasPrefix(m[0], "column") && m[2] == "" || strings.HasPrefix(m[1], "pg_") || strings.HasPrefix(m[2], "pg_") || strings.HasSuffix(m[1], "_not_null")
	return !ofServer
}

func (s *session) isUnbuilt(side *Side) bool {
	return isRevision(side.Build) && !build.DefaultCache().Has(s.plan.recipe(side))
}

// vet makes sure that a side's own build can run its work, with its settings. Unlike on a server at hand, no error is then for want
// of another build. A small trial passes quickly; it may fail for being small, so only one of the real size refuses.
func (s *session) vet(ctx context.Context, h *host) (err error) {
	if s.Rehearsed || !h.IsOurs() {
		return nil
	}
	s.step("trying the workload on the %s before building more", h.Name)
	quick := cmp.Or(s.plan.hollow(), s.plan).small()
	whole := *s.plan
	whole.Cells = nil
	for _, c := range s.plan.Cells {
		if !slices.ContainsFunc(whole.Cells, func(taken Cell) bool { return taken.Workload == c.Workload }) {
			whole.Cells = append(whole.Cells, c)
		}
	}
	for _, plan := range []*Plan{quick, &whole} {
		limited, cancel := context.WithTimeout(ctx, rehearsalTime)
		err = s.try(limited, h.Install, plan, h.Name, plan.sides()[slices.Index(s.sides[:], h)])
		late := limited.Err() != nil
		if cancel(); err == nil || late {
			return ctx.Err()
		}
	}
	return err
}

// rehearse tries the setups and scripts on a server at hand, if a build is still to be made.
func (s *session) rehearse(ctx context.Context) error {
	if s.Rehearsed || !s.plan.hasSQL() || !slices.ContainsFunc(s.plan.sides(), s.isUnbuilt) {
		return nil
	}
	install := s.atHand(ctx)
	if install == nil {
		return nil
	}
	s.step("trying the workload on PostgreSQL %s before building", install.Version)
	plans := []*Plan{s.plan}
	if hollow := s.plan.hollow(); hollow != nil {
		plans = []*Plan{hollow, s.plan}
	}
	for _, plan := range plans {
		limited, cancel := context.WithTimeout(ctx, rehearsalTime)
		err := (&session{Options: s.Options, plan: plan, box: s.box}).tryBoth(limited, install)
		late := limited.Err() != nil
		switch cancel(); {
		case s.plan.isAbsent(err):
			return fmt.Errorf("nothing was built, since the workload lacks something: %w; write a plan with 'hearsay plan' and add it to the setup", err)
		case err != nil && !late && plan == s.plan:
			s.step("it fails there, which the builds may mend: %v", err)
		}
	}
	return ctx.Err()
}

// hollow returns the plan with empty tables and each script as a workload of its own, so that a trial comes to every name
// however long the setup takes and however seldom a script is drawn. It is nil if that would be no other trial, or no fair one.
func (p *Plan) hollow() *Plan {
	h := p.clone()
	setups := []*string{&h.Baseline.Setup, &h.Candidate.Setup}
	for i := range h.Workloads {
		setups = append(setups, &h.Workloads[i].Setup)
	}
	other := false
	for _, setup := range setups {
		text, ok := script.Hollow((&Workload{Setup: *setup}).setup().statements())
		if !ok {
			return nil
		}
		*setup, other = text, other || text != ""
	}
	whole := h.Workloads
	h.Workloads = nil
	for _, w := range whole {
		if len(w.Scripts)+len(w.Builtins) < 2 {
			h.Workloads = append(h.Workloads, w)
			continue
		}
		for i := range w.Scripts {
			alone := w
			alone.Name, alone.Scripts, other = fmt.Sprint(w.Name, " ", i), slices.Clone(w.Scripts), true
			for n := range alone.Scripts {
				alone.Scripts[n].Weight = 1
			}
			alone.Scripts[i].Weight = mostWeight
			h.Workloads = append(h.Workloads, alone)
		}
	}
	if !other {
		return nil
	}
	return h
}

// mostWeight has one script drawn, while the others still say which tables the workload needs.
const mostWeight = 999_999

// atHand returns a side's own install, one of the machine's or a cached build, or nil.
func (s *session) atHand(ctx context.Context) *postgres.Install {
	for _, prefix := range append([]string{s.plan.Baseline.Build, s.plan.Candidate.Build}, s.Installs...) {
		if prefix == "" { // it would be taken for the working folder
			continue
		}
		if install, err := postgres.Inspect(ctx, s.box, prefix); err == nil && s.exposed(install) == nil {
			return install
		}
	}
	cached, _ := build.DefaultCache().List() // then there is none
	for _, e := range cached {
		// One with a mail's patch was trusted for that replay only.
		if len(e.Patches) > 0 {
			continue
		}
		if install, err := build.DefaultCache().Open(ctx, s.box, e.ID); err == nil && s.exposed(install) == nil {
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

// small returns the plan with one cell for each workload, of one client at scale 1.
func (p *Plan) small() *Plan {
	plan := *p
	plan.DurationSeconds, plan.Cells = 1, nil
	for _, w := range plan.Workloads {
		plan.Cells = append(plan.Cells, Cell{Workload: w.Name, Clients: 1, Threads: 1, Scale: 1})
	}
	return &plan
}

// tryOn runs each workload once as one side would, but small and without the mail's settings.
func (s *session) tryOn(ctx context.Context, install *postgres.Install, side Side) error {
	plan := s.plan.small()
	plan.Settings, side.Settings = s.triedSettings(side), nil
	return s.try(ctx, install, plan, "trial", &side)
}

// try runs each cell of a plan once, as one side would, on a cluster of its own.
func (s *session) try(ctx context.Context, install *postgres.Install, plan *Plan, name string, side *Side) (err error) {
	trial := &session{Options: Options{Trust: s.Trust, Installs: s.Installs}, plan: plan, box: s.box, report: newReport(plan)}
	srv := trial.newHost(name, side)
	trial.sides = [2]*host{srv, srv}
	srv.Use(install)
	defer func() { err = errors.Join(err, srv.Close()) }()
	if err := trial.findPrograms(ctx); err != nil {
		return err
	}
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
