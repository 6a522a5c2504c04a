package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// ErrFailed is in the error of sources that do not give a working server.
var ErrFailed = errors.New("cannot build")

// A Builder makes builds, as the box's user.
type Builder struct {
	Cache    Cache
	Checkout *source.Checkout
	Box      *sandbox.Box
	// Typed is the options, variables and command that are the user's own. A build may read the paths in them.
	Typed Recipe
	Step  func(format string, args ...any)
}

// Get returns a build, from the cache if it is there. It cannot be pruned until the box is closed.
func (b Builder) Get(ctx context.Context, r Recipe) (*postgres.Install, error) {
	if install, err := b.Cache.Open(ctx, b.Box, r.key()); err == nil {
		b.Step("using the cached build %s of %s", r.key(), r.describe())
		return install, nil
	}
	if err := b.refuseHidden(r); err != nil {
		return nil, err
	}
	for _, dir := range []string{b.Cache.workshop(), b.Cache.path("installs", ""), b.Cache.path("logs", "")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, fmt.Errorf("cannot keep builds: %w; set HEARSAY_CACHE to another folder", err)
		}
	}
	if !b.Box.CanReach(b.Cache.workshop()) {
		return nil, fmt.Errorf("started as root, builds run as the user nobody, who cannot reach %s; set HEARSAY_CACHE to another folder", b.Cache)
	}
	lock, err := sandbox.WaitForLock(ctx, b.Cache.workshop(), func() { b.Step("waiting for another build") })
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if install, err := b.Cache.Open(ctx, b.Box, r.key()); err == nil {
		return install, nil
	}
	j := &job{Builder: b, Recipe: r}
	if err = j.do(ctx); errors.Is(err, ErrFailed) && j.mayBeStale() {
		b.Step("that failed, so it is tried from scratch")
		err = (&job{Builder: b, Recipe: r, fresh: true}).do(ctx)
	}
	if err != nil {
		return nil, err
	}
	return b.Cache.Open(ctx, b.Box, r.key())
}

// Open returns a cached build. It cannot be pruned until the box is closed.
func (c Cache) Open(ctx context.Context, box *sandbox.Box, id string) (*postgres.Install, error) {
	e, err := c.entry(id)
	if err != nil {
		return nil, err
	}
	if err := box.Hold(e.Prefix); err != nil {
		return nil, err
	}
	_ = os.Chtimes(e.Prefix+".json", time.Now(), time.Now()) // it only orders the listing
	return postgres.InspectBuilt(ctx, box, e.Prefix, id, e.Shown)
}

// Has reports whether a build is in the cache.
func (c Cache) Has(r Recipe) bool {
	_, err := c.entry(r.key())
	return err == nil
}

func (r Recipe) describe() string {
	if len(r.patchNames()) == 0 {
		return fmt.Sprintf("%.12s", r.Commit)
	}
	return fmt.Sprintf("%.12s with %s", r.Commit, strings.Join(r.patchNames(), ", "))
}

func (r Recipe) patchNames() []string {
	names := []string{}
	for _, p := range slices.Concat(r.Shared, r.Patches) {
		names = append(names, p.Name)
	}
	return names
}
