package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/replay/internal/driver"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/server"
)

// A host is the server of one side of a running replay.
type host struct {
	*server.Server
	side     *Side
	programs driver.Programs
	loaded   map[string]string // a cell's dataset to the database that holds it
}

func (s *session) newHost(name string, side *Side) *host {
	spec := server.Spec{
		Name: name, Build: side.Build, Box: s.box, Step: s.step, Deviate: s.deviate, Superuser: s.plan.Superuser,
		Settings: server.Settings{Shared: s.plan.Settings, Own: side.Settings, Typed: s.plan.Own},
	}
	if i := slices.Index(s.plan.sides(), side); i >= 0 {
		spec.Settings.Other = s.plan.sides()[1-i].Settings
	}
	for _, sql := range s.plan.scripts() {
		spec.Settings.SQL += sql.String()
	}
	for _, c := range s.plan.Cells {
		spec.Clients = max(spec.Clients, c.Clients)
	}
	return &host{Server: &server.Server{Spec: spec}, side: side, loaded: map[string]string{}}
}

// admit makes the sides, and visits the running servers among them. It comes first, so that a refusal precedes all work.
func (s *session) admit(ctx context.Context) error {
	p := s.plan
	for i, side := range p.sides() {
		if s.sides[i] = s.newHost(sideNames[i], side); !postgres.IsURL(side.Build) {
			continue
		}
		rights := server.Rights{
			Need: p.beyondScratchRole(), Escape: p.beyondSession(), OnlyBuiltin: !p.hasSQL() && !p.Superuser,
			Superuser: p.ownSuperuser, Trust: s.TrustOnServer,
		}
		if err := s.sides[i].Visit(ctx, cmp.Or(side.url, side.Build), rights); err != nil {
			return s.sides[i].Blame(ctx, err)
		}
	}
	return nil
}

// resolve finds or makes each side's build. What is there comes first, so that it can be tried before anything more is built.
func (s *session) resolve(ctx context.Context) (err error) {
	order := s.sides
	if s.isUnbuilt(order[0].side) && !s.isUnbuilt(order[1].side) {
		slices.Reverse(order[:])
	}
	for i, h := range order {
		if i > 0 && s.isUnbuilt(h.side) {
			if err := s.vet(ctx, order[0]); err != nil {
				return fmt.Errorf("the %s was not built, since the %s cannot run the workload: %w", h.Name, order[0].Name, err)
			}
		}
		var install *postgres.Install
		switch {
		case !h.IsOurs():
			continue
		case isRevision(h.Build):
			install, err = s.compile(ctx, h.side)
		default:
			install, err = postgres.Inspect(ctx, s.box, h.Build)
		}
		if err == nil {
			err = s.exposed(install)
		}
		if err != nil {
			return h.Blame(ctx, err)
		}
		h.Use(install)
	}
	return nil
}

// findPrograms gives the sides their pgbench and psql: the same ones, unless the claim is about pgbench.
func (s *session) findPrograms(ctx context.Context) (err error) {
	a, b := s.sides[0], s.sides[1]
	search := driver.Search{Box: s.box, Sides: []*postgres.Install{a.Install, b.Install}, Machine: s.Installs, Deviate: s.deviate}
	workOf := func(hosts ...*host) (all []driver.Work) {
		for _, h := range hosts {
			for _, c := range s.plan.Cells {
				all = append(all, s.trial(h, c).Work)
			}
		}
		return all
	}
	if !s.plan.OwnPgbench {
		a.programs, err = search.Find(ctx, nil, workOf(a, b))
		b.programs = a.programs
		return err
	}
	for _, h := range s.sides {
		if h.programs, err = search.Find(ctx, h.Install, workOf(h)); err != nil {
			return fmt.Errorf("%s: %w", h.Name, err)
		}
	}
	return nil
}

func (s *session) setUp(ctx context.Context) error {
	if err := s.findPrograms(ctx); err != nil {
		return err
	}
	if err := s.onBoth(ctx, (*host).Create); err != nil {
		return err
	}
	// In turn, since the candidate takes a bare number in the baseline's unit.
	for i, side := range s.sides {
		settings, err := side.Start(ctx, s.sides[0].Server)
		if err != nil {
			return side.Blame(ctx, err)
		}
		s.report.Builds[i] = Build{Side: side.Name, Name: side.Build, Version: side.Version, Hash: side.Hash, Settings: settings}
	}
	if err := server.CheckSettings(s.sides[0].Server, s.sides[1].Server); err != nil {
		return err
	}
	a, b := s.sides[0], s.sides[1]
	s.report.Control = a.Hash == b.Hash && maps.Equal(s.report.Builds[0].Settings, s.report.Builds[1].Settings) &&
		maps.Equal(a.side.Options, b.side.Options) && sameSQL(*a.side, *b.side)
	if err := s.observe(ctx); err != nil {
		return err
	}
	s.report.Restarted = a.IsOurs() && b.IsOurs() && (s.Resume == nil || s.Resume.Restarted)
	if r := s.Resume; r != nil {
		if r.Builds[0].Hash != a.Hash || r.Builds[1].Hash != b.Hash {
			return fmt.Errorf("replay %s ran on other builds than these, so it cannot go on; start a new one", r.ID)
		}
		if here := s.report.Machine; r.Machine.CPU != here.CPU || r.Machine.Cores != here.Cores {
			return fmt.Errorf("replay %s ran on another machine, so it cannot go on here; start a new one", r.ID)
		}
		s.report.ID, s.report.Started, s.report.Runs = r.ID, r.Started, r.Runs
	}
	s.report.assess()
	for _, c := range s.plan.Cells {
		if err := s.onBoth(ctx, func(side *host, ctx context.Context) error { return s.load(ctx, side, c) }); err != nil {
			return err
		}
	}
	return nil
}

// load makes the database that a cell's runs start from, unless another cell has.
func (s *session) load(ctx context.Context, h *host, c Cell) error {
	if h.loaded[c.dataset()] != "" {
		return nil
	}
	s.step("loading %s at scale %d on the %s", c.Workload, c.Scale, h.Name)
	h.loaded[c.dataset()] = fmt.Sprintf("seed%d", len(h.loaded))
	return s.trial(h, c).Load(ctx)
}

// trial returns a cell as one side runs it.
func (s *session) trial(h *host, c Cell) driver.Trial {
	w := s.plan.workload(c.Workload).on(h.side)
	work := w.forDriver()
	maps.Copy(work.Options, h.side.Options)
	work.Clients, work.Threads, work.Scale, work.Seconds = c.Clients, c.Threads, c.Scale, s.plan.DurationSeconds
	if w.Tool == "sysbench" && c.Scale != w.sysbenchScale() {
		tables, rows := w.sysbenchTables()
		work.Options["table-size"] = strconv.Itoa(max(1, c.Scale*rowsPerScale/tables))
		s.deviate("tables of %s rows instead of %d", work.Options["table-size"], rows)
	}
	return driver.Trial{Server: h.Server, Work: work, DB: h.Database(h.loaded[c.dataset()]), Programs: h.programs}
}

// apart is onBoth for what reads a server's totals. Two running servers may be one, so there the sides go in turn.
func (s *session) apart(ctx context.Context, do func(*host, context.Context) error) error {
	if !s.plan.usesRunningServer() {
		return s.onBoth(ctx, do)
	}
	for _, h := range s.sides {
		if err := do(h, ctx); err != nil {
			return h.Blame(ctx, err)
		}
	}
	return nil
}

// onBoth does on both sides at once what is not measured. Of two errors it returns the baseline's.
func (s *session) onBoth(ctx context.Context, do func(*host, context.Context) error) error {
	var group errgroup.Group
	var errs [2]error
	for _, n := range rand.Perm(2) {
		group.Go(func() error {
			errs[n] = do(s.sides[n], ctx)
			return errs[n]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	n := slices.IndexFunc(errs[:], func(err error) bool { return err != nil })
	return s.sides[n].Blame(ctx, errs[n])
}
