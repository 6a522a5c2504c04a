package replay

import (
	"context"
	"slices"
	"time"

	"github.com/hearsay/hearsay/replay/internal/build"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A Commit is one of a plan's [Plan.History]. Its author and subject are untrusted text.
type Commit struct {
	Hash, Author, Subject string
	Committed             time.Time
	// Inert is set if it changes nothing that the plan runs, as when it only touches the manual or the tests.
	Inert bool
	// Built is set if the cache has its build for the plan.
	Built bool
}

// History returns the commits of a located plan's two sides and those between them, along first parents, oldest first.
// Either side may be the older.
func (p *Plan) History(ctx context.Context, checkout string) ([]Commit, error) {
	repo, err := source.Open(ctx, checkout)
	if err != nil {
		return nil, err
	}
	logged, err := repo.Range(ctx, p.Baseline.Build, p.Candidate.Build)
	if err != nil {
		return nil, err
	}
	recipe, cache := p.recipe(&p.Baseline), build.DefaultCache()
	runs := func(path string) bool { return source.IsServerCode(path, recipe.Contrib) }
	if recipe.Command != "" { // it may install anything
		runs = source.IsCode
	}
	commits := make([]Commit, len(logged))
	for i, c := range logged {
		recipe.Commit = c.Hash
		commits[i] = Commit{c.Hash, c.Author, c.Subject, c.Committed.UTC(), i > 0 && !slices.ContainsFunc(c.Paths, runs), cache.Has(recipe)}
	}
	return commits, nil
}
