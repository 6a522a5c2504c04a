package build

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A Builder makes builds, as the box's user.
type Builder struct {
	Cache    Cache
	Checkout *source.Checkout
	Box      *sandbox.Box
	Step     func(format string, args ...any)
}

// Get returns a build, from the cache if it is there. It cannot be pruned until the box is closed.
func (b Builder) Get(ctx context.Context, r Recipe) (*postgres.Install, error) {
	if install, err := b.cached(ctx, r); err == nil {
		b.Step("using the cached build %s of %s", r.key(), r.describe())
		return install, nil
	}
	tree := b.Cache.path("trees", r.unpatched().key())
	for _, dir := range []string{tree, b.Cache.path("installs", ""), b.Cache.path("logs", "")} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, fmt.Errorf("cannot keep builds: %w; set HEARSAY_CACHE to another folder", err)
		}
	}
	if err := b.Box.Own(tree); err != nil {
		return nil, err
	}
	if !b.Box.CanReach(tree) {
		return nil, fmt.Errorf("started as root, builds run as the user nobody, who cannot reach %s; set HEARSAY_CACHE to another folder", b.Cache)
	}
	lock, err := sandbox.WaitForLock(ctx, tree, func() { b.Step("waiting for another build of %.12s", r.Commit) })
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if _, err := os.Stat(filepath.Join(tree, "built")); err != nil && len(r.Patches) > 0 {
		if err := b.build(ctx, r.unpatched(), tree); err != nil {
			return nil, err
		}
	}
	if install, err := b.cached(ctx, r); err == nil {
		return install, nil
	}
	if err := b.build(ctx, r, tree); err != nil {
		return nil, err
	}
	return b.cached(ctx, r)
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

func (b Builder) cached(ctx context.Context, r Recipe) (*postgres.Install, error) {
	e, err := b.Cache.entry(r.key())
	if err != nil {
		return nil, err
	}
	if err := b.Box.Hold(e.Prefix); err != nil {
		return nil, err
	}
	_ = os.Chtimes(e.Prefix+".json", time.Now(), time.Now()) // it only orders the listing
	return postgres.InspectBuilt(ctx, b.Box, e.Prefix, r.key())
}

// A job is one build. Every build of a commit happens in the same folder, since a configured tree knows where it is.
type job struct {
	Builder
	Recipe
	work, built, staged string
	log                 *os.File
}

func (b Builder) build(ctx context.Context, r Recipe, tree string) (err error) {
	b.Step("building %s", r.describe())
	j := job{Builder: b, Recipe: r, work: filepath.Join(tree, "work"), built: filepath.Join(tree, "built"), staged: filepath.Join(tree, "install")}
	clean := func() error { return errors.Join(os.RemoveAll(j.work), os.RemoveAll(j.staged)) }
	if err := clean(); err != nil {
		return err
	}
	if j.log, err = os.Create(b.Cache.path("logs", r.key()+".log")); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.log.Close(), clean()) }()
	for _, step := range []func(context.Context) error{j.layOut, j.compile, j.accept} {
		if err := step(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return j.failure(err)
		}
	}
	if len(r.Patches) > 0 {
		return nil
	}
	return errors.Join(os.RemoveAll(j.built), os.Rename(j.work, j.built))
}

// toolchain is the variables that tell a build where the user's tools and libraries are.
var toolchain = []string{"PKG_CONFIG_PATH", "CPATH", "LIBRARY_PATH", "SDKROOT"}

func (j job) run(ctx context.Context, stdin io.Reader, program string, args ...string) error {
	fmt.Fprintf(j.log, "%s%s %s\n", stepMark, program, strings.Join(args, " "))
	cmd := j.Box.Command(ctx, program, args...)
	if slices.ContainsFunc(j.Env, func(v string) bool { return strings.HasPrefix(v, "PATH=") }) {
		cmd = j.Box.Command(ctx, "env", append([]string{program}, args...)...) // it looks the program up on that PATH
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, j.log, j.log
	if _, err := os.Stat(j.work); err == nil {
		cmd.Dir = j.work
	}
	for _, name := range toolchain {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	// git must not take a repository around the cache for the tree's own.
	cmd.Env = slices.Concat(cmd.Env, j.Env, []string{"PREFIX=" + j.staged, "JOBS=" + jobs(), "GIT_CEILING_DIRECTORIES=" + filepath.Dir(j.work)})
	if err := cmd.Run(); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed; 'hearsay doctor' lists what building needs", program)
	} else if err != nil {
		return fmt.Errorf("%s failed (%w)", filepath.Base(program), err)
	}
	return nil
}

// layOut fills the work folder with a configured tree.
func (j job) layOut(ctx context.Context) error {
	if len(j.Patches) == 0 {
		if err := j.export(ctx); err != nil {
			return err
		}
		if err := j.apply(ctx, j.Shared); err != nil {
			return err
		}
		return j.configure(ctx)
	}
	if err := j.run(ctx, nil, "cp", "-pPR", j.built, j.work); err != nil {
		return err
	}
	if err := j.apply(ctx, j.Patches); err != nil {
		return err
	}
	changed, err := j.changed()
	if err != nil || !slices.Contains(changed, "configure") {
		return err
	}
	return j.configure(ctx)
}

func (j job) export(ctx context.Context) error {
	if err := errors.Join(os.Mkdir(j.work, 0o755), j.Box.Own(j.work)); err != nil {
		return err
	}
	r, w := io.Pipe()
	archived := make(chan error, 1)
	go func() {
		err := j.Checkout.Archive(ctx, j.Commit, w)
		_ = w.Close() // it never fails
		archived <- err
	}()
	err := j.run(ctx, r, "tar", "-xf", "-")
	_, _ = io.Copy(io.Discard, r) // tar may stop before the padding
	return cmp.Or(<-archived, err)
}

// accept moves the install into the cache if its server works. An old tree can compile into one that crashes.
func (j job) accept(ctx context.Context) error {
	prefix := j.Cache.path("installs", j.key())
	if err := cmp.Or(os.RemoveAll(prefix+".json"), os.RemoveAll(prefix)); err != nil {
		return err
	}
	if !postgres.IsPrefix(j.staged) {
		return errors.New("it installs no bin/postgres and bin/initdb under $PREFIX")
	}
	if err := relocate(j.staged, prefix); err != nil {
		return err
	}
	install, err := postgres.InspectBuilt(ctx, j.Box, prefix, j.key())
	var traits postgres.Traits
	if err == nil {
		traits, err = postgres.Smoke(ctx, j.Box, install)
	}
	if err != nil {
		fmt.Fprintln(j.log, err)
		return errors.Join(errors.New("it compiles, but its server does not work"), os.RemoveAll(prefix))
	}
	record, err := json.Marshal(Entry{
		Commit: j.Commit, Patches: j.patchNames(), Configure: append([]string{}, j.Configure...), Env: j.Env, Command: j.Command,
		Assertions: traits.Assertions, Unoptimized: traits.Unoptimized(), Version: install.Version,
	})
	if err != nil {
		return err
	}
	return os.WriteFile(prefix+".json", record, 0o644)
}
