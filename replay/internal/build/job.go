package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A job is one try at a build. It can write only in its shop, a folder in the workshop that is emptied after it.
type job struct {
	Builder
	Recipe
	shop *os.Root
	log  *os.File
	tree tree
	// from is the tree that it has started from, if any. A job that is fresh starts from none.
	from             *tree
	fresh, miscopied bool
}

// The folders of a shop.
const (
	export = "export"
	work   = "work"
	staged = "install"
)

func (j *job) at(name string) string { return filepath.Join(j.Cache.workshop(), "shop", name) }

func (j *job) do(ctx context.Context) (err error) {
	if err := cmp.Or(sandbox.Remove(j.at(".")), os.MkdirAll(j.at(export), 0o755), j.Box.Own(j.at(".")), j.Box.Own(j.at(export))); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Remove(j.at("."))) }()
	if j.shop, err = os.OpenRoot(j.at(".")); err != nil {
		return err
	}
	defer j.shop.Close()
	if j.log, err = os.Create(j.Cache.path("logs", j.key()+".log")); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.log.Close()) }()
	for _, step := range []func(context.Context) error{j.export, j.patch, j.layOut, j.compile, j.accept} {
		if err = step(ctx); err != nil {
			break
		}
	}
	if ctx.Err() != nil { // a compiler that is killed leaves half an object, so nothing is kept
		return ctx.Err()
	}
	if j.tree.Failed = err != nil; j.tree.Failed {
		err = j.failure(err)
	}
	// A command of the user's may leave half a file when it fails. PostgreSQL's makefiles do not.
	if len(j.Patches) > 0 || j.tree.Failed && (j.Command != "" || j.mayBeStale()) {
		return err
	}
	return errors.Join(err, j.keep())
}

// mayBeStale reports whether a failure could be that of the tree that the job started from.
func (j *job) mayBeStale() bool {
	return j.miscopied || j.from != nil && j.from.Commit != j.Commit && len(j.Patches) == 0
}

// A step is a program that a job runs.
type step struct {
	*exec.Cmd
	name string
}

// command prepares a step in one of the shop's folders.
func (j *job) command(ctx context.Context, dir string, reach sandbox.Reach, program string, args ...string) step {
	fmt.Fprintf(j.log, "%s%s %s\n", stepMark, program, strings.Join(args, " "))
	reach.Read, reach.Write = append(j.shown(), reach.Read...), []string{j.at(".")}
	cmd := j.Box.Command(ctx, reach, program, args...)
	if toolchain(j.Env).get("PATH") != "" {
		cmd = j.Box.Command(ctx, reach, "env", append([]string{program}, args...)...) // it looks the program up on that PATH
	}
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.at(dir), j.log, j.log
	// git must not take a repository around the cache for the tree's own.
	cmd.Env = slices.Concat(cmd.Env, j.toolchain(), []string{"PREFIX=" + j.at(staged), "JOBS=" + jobs(), "GIT_CEILING_DIRECTORIES=" + j.at(".")})
	return step{cmd, filepath.Base(program)}
}

func (s step) run() error {
	if err := s.Run(); errors.Is(err, exec.ErrNotFound) {
		return missingProgram(s.name)
	} else if err != nil {
		return fmt.Errorf("%s failed (%w)", s.name, err)
	}
	return nil
}

type missingProgram string

func (name missingProgram) Error() string {
	return string(name) + " is not installed; 'hearsay doctor' lists what building needs"
}

// run runs a program in the work folder.
func (j *job) run(ctx context.Context, program string, args ...string) error {
	return j.command(ctx, work, sandbox.Reach{}, program, args...).run()
}

// feed runs a program in the export folder, on some input.
func (j *job) feed(ctx context.Context, input io.Reader, program string, args ...string) error {
	s := j.command(ctx, export, sandbox.Reach{}, program, args...)
	s.Stdin = input
	return s.run()
}

func (j *job) export(ctx context.Context) error {
	r, w := io.Pipe()
	archived := make(chan error, 1)
	go func() {
		err := j.Checkout.Archive(ctx, j.Commit, w)
		_ = w.Close() // it never fails
		archived <- err
	}()
	err := j.feed(ctx, r, "tar", "-xf", "-")
	_, _ = io.Copy(io.Discard, r) // tar may stop before the padding
	return cmp.Or(<-archived, err)
}

// patch applies the patches, and notes what the sources then are.
func (j *job) patch(ctx context.Context) (err error) {
	j.tree = tree{Commit: j.Commit, Grammars: j.grammars()}
	for _, p := range slices.Concat(j.Shared, j.Patches) {
		j.tree.Patches = append(j.tree.Patches, fmt.Sprintf("%x", sha256.Sum256([]byte(p.Text))))
	}
	if err := j.apply(ctx, j.Shared); err != nil {
		return err
	}
	if j.tree.Sources, err = readSources(j.shop, export); err != nil || len(j.Patches) == 0 {
		return err
	}
	if err := j.apply(ctx, j.Patches); err != nil {
		return err
	}
	before := j.tree.Sources
	if j.tree.Sources, err = readSources(j.shop, export); err == nil && maps.Equal(before, j.tree.Sources) {
		return errors.New("the patches leave the tree as it was")
	}
	return err
}

// layOut fills the work folder with a configured tree.
func (j *job) layOut(ctx context.Context) error {
	if !j.fresh {
		j.from = j.nearest(ctx)
	}
	if j.from == nil {
		j.Step("building %s", j.describe())
		if err := j.shop.Rename(export, work); err != nil {
			return err
		}
		err := j.configure(ctx)
		j.tree.Configured = j.made(j.tree.Sources)
		return err
	}
	j.Step("building %s, from the compiled tree of %.12s", j.describe(), j.from.Commit)
	if err := j.startFrom(ctx, j.from); err != nil { // it may just have been pruned
		j.miscopied = true
		return err
	}
	if j.from.Failed || j.from.Grammars != j.tree.Grammars { // what was lacking may be there now
		return j.configure(ctx)
	}
	return nil
}

// accept moves the install into the cache if its server works. An old tree can compile into one that crashes.
func (j *job) accept(ctx context.Context) error {
	prefix := j.Cache.path("installs", j.key())
	if err := cmp.Or(os.RemoveAll(prefix+".json"), sandbox.Remove(prefix)); err != nil {
		return err
	}
	if info, err := j.shop.Lstat(staged); err != nil || !info.IsDir() || !postgres.IsPrefix(j.at(staged)) {
		return errors.New("it installs no bin/postgres and bin/initdb under $PREFIX")
	}
	if err := relocate(j.at(staged), prefix); err != nil {
		return err
	}
	install, err := postgres.InspectBuilt(ctx, j.Box, prefix, j.key(), j.shown())
	var traits postgres.Traits
	if err == nil {
		traits, err = postgres.Smoke(ctx, j.Box, install)
	}
	if err != nil {
		fmt.Fprintln(j.log, err)
		return errors.Join(errors.New("it compiles, but its server does not work"), sandbox.Remove(prefix))
	}
	record, err := json.Marshal(record{Shown: j.shown(), Entry: Entry{
		Commit: j.Commit, Patches: j.patchNames(), Configure: append([]string{}, j.Configure...), Env: j.Env, Command: j.Command,
		Assertions: traits.Assertions, Unoptimized: traits.Unoptimized(), Version: install.Version,
	}})
	if err != nil {
		return err
	}
	return os.WriteFile(prefix+".json", record, 0o644)
}
