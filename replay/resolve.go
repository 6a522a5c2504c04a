package replay

import (
	"context"
	"fmt"

	"github.com/hearsay/hearsay/replay/internal/postgres"
)

// CheckBuilds says what is wrong with the plan's builds, as far as that shows without running anything.
func (p *Plan) CheckBuilds() error {
	for i, side := range p.sides() {
		if side.Build == "" {
			return fmt.Errorf("no build for the %s; give --%[1]s with an install prefix, such as /usr/lib/postgresql/15", sideNames[i])
		}
		if !postgres.IsPrefix(side.Build) {
			return postgres.NoServer(side.Build)
		}
	}
	return nil
}

// resolve finds each side's build.
func (s *session) resolve(ctx context.Context) error {
	for i, side := range s.plan.sides() {
		install, err := postgres.Inspect(ctx, s.box, side.Build)
		if err != nil {
			return err
		}
		s.sides[i] = &server{session: s, Side: side, name: sideNames[i], install: install, major: install.Major, loaded: map[string]string{},
			build: Build{Name: side.Build, Version: install.Version, Hash: install.Hash}}
	}
	return nil
}
