package build

import (
	"context"
	"errors"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/source"
)

// lean leaves out the libraries that configure insists on and no replay uses. A later option overrides one.
// Without --enable-depend, make does not notice that a header has changed.
var lean = []string{"--enable-depend", "--without-readline", "--without-zlib", "--without-icu"}

// parts is what a replay needs of a tree, in the order of PostgreSQL's own src/Makefile. A tree has only some of them.
// The rest takes time, and may no longer compile when the server still does.
var parts = strings.Fields(`src/common src/port src/timezone src/backend src/backend/utils/mb/conversion_procs src/backend/snowball
	src/include src/interfaces/libpq src/fe_utils src/bin/initdb src/bin/psql src/bin/pgbench src/pl contrib/pgbench`)

func (j *job) configure(ctx context.Context) error {
	if j.Command != "" {
		return nil
	}
	if !j.has("configure") {
		return errors.New("the commit has no configure script; give a --build-command")
	}
	return j.run(ctx, "./configure", slices.Concat([]string{"--prefix=" + j.at(staged)}, lean, j.Configure)...)
}

func (j *job) has(name string) bool {
	_, err := j.shop.Stat(path.Join(work, name))
	return err == nil
}

func jobs() string { return strconv.Itoa(runtime.GOMAXPROCS(0)) }

func (j *job) make(ctx context.Context, args ...string) error {
	return j.run(ctx, "make", append([]string{"-j", jobs()}, args...)...)
}

func (j *job) compile(ctx context.Context) error {
	if j.Command != "" {
		return j.run(ctx, "sh", append([]string{"-ec", j.Command, "build"}, j.Configure...)...)
	}
	// The top Makefile makes these first. A parallel make in a folder would compile before they are there.
	if rules, _ := j.shop.ReadFile(path.Join(work, "src/backend/Makefile")); strings.Contains(string(rules), "\ngenerated-headers:") {
		if err := j.make(ctx, "-C", "src/backend", "generated-headers"); err != nil {
			return err
		}
	}
	for _, dir := range j.needed() {
		// Apart, since "install" alone does not make a folder's parts in the right order.
		for _, target := range []string{"all", "install"} {
			if err := j.make(ctx, "-C", dir, target); err != nil {
				return err
			}
		}
	}
	if !j.Contrib || !j.has("contrib/Makefile") {
		return nil
	}
	// A module that no longer compiles shows when a script asks for it, unless a patch is what broke it.
	if err := j.make(ctx, "-k", "-C", "contrib", "install"); slices.ContainsFunc(j.Patches, changesContrib) {
		return err
	}
	return nil
}

// needed returns the folders to run make in. A tree that is not laid out as PostgreSQL's is made whole.
func (j *job) needed() []string {
	if !j.has("src/backend/Makefile") {
		return []string{"."}
	}
	dirs := slices.Clone(parts)
	if slices.Contains(j.Configure, "--with-llvm") {
		dirs = append(dirs, "src/backend/jit/llvm")
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !j.has(dir + "/Makefile") })
}

func changesContrib(p source.Patch) bool {
	return slices.ContainsFunc(p.Paths(), func(name string) bool { return strings.Contains(name, "contrib/") })
}
