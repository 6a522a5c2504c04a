package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A tree is a compiled source tree that another build can start from. Its record is beside it, named for its family.
type tree struct {
	Commit   string
	Patches  []string // digests
	Grammars string
	Failed   bool
	Sources  Sources
	// Configured is the files that configure has made.
	Configured []string

	dir    string
	change change // to the sources of the build at hand
}

const built = "built"

// nearest returns the cached tree that leaves least to compile, or nil.
func (j *job) nearest(ctx context.Context) *tree {
	var all []*tree
	cost, family := map[*tree]int{}, j.family(j.Cache.workshop())
	dirs, _ := os.ReadDir(j.Cache.path("trees", "")) // there may be none
	for _, dir := range dirs {
		t := &tree{dir: j.Cache.path("trees", dir.Name())}
		if t.read(family) {
			if t.change = t.Sources.changeTo(j.tree.Sources); !slices.Contains(t.change.stale, ".") {
				all, cost[t] = append(all, t), t.change.cost(j.tree.Sources)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *tree) int { return cmp.Compare(cost[a], cost[b]) })
	if i := slices.IndexFunc(all, func(t *tree) bool { return j.trusts(ctx, t) }); i >= 0 {
		return all[i]
	}
	return nil
}

func (t *tree) read(family string) bool {
	record := filepath.Join(t.dir, family+".json")
	info, err := os.Stat(record)
	if err != nil || info.ModTime().After(time.Now()) { // make goes by the clock
		return false
	}
	content, err := os.ReadFile(record)
	return err == nil && json.Unmarshal(content, t) == nil
}

// trusts reports whether all code that has run in a tree is the project's own, or part of this build anyway.
// Any other could have left objects that its sources do not give.
func (j *job) trusts(ctx context.Context, t *tree) bool {
	foreign := func(patch string) bool { return !slices.Contains(j.tree.Patches, patch) }
	return !slices.ContainsFunc(t.Patches, foreign) && (j.Checkout.Contains(ctx, j.Commit, t.Commit) || j.Checkout.Official(ctx, t.Commit))
}

// startFrom fills the work folder with a copy of a tree, brought up to date with the exported sources.
func (j *job) startFrom(ctx context.Context, t *tree) error {
	lock, err := sandbox.Lock(t.dir, sandbox.Shared)
	if err != nil {
		return err
	}
	defer lock.Close()
	from := filepath.Join(t.dir, built)
	if err := j.command(ctx, ".", sandbox.Reach{Read: []string{from}}, "cp", "-pPR", from, work).run(); err != nil {
		return err
	}
	byNinja, headers := j.hasAny(t.Sources, ".ninja_deps"), t.change.reachesHeaders()
	spoilt := func(name string) bool {
		return t.change.spoils(name) || j.isLinked(name) || headers && !byNinja && j.isUntracked(name)
	}
	for _, name := range j.made(t.Sources) {
		if !slices.Contains(t.Configured, name) && spoilt(name) {
			err = errors.Join(err, j.shop.Remove(path.Join(work, name)))
		}
	}
	for _, name := range t.change.removed {
		err = errors.Join(err, j.shop.RemoveAll(path.Join(work, name)))
	}
	for name := range j.tree.Sources {
		isGrammar := path.Ext(name) == ".y" || path.Ext(name) == ".l"
		if j.tree.Sources[name] != t.Sources[name] || isGrammar && t.Grammars != j.tree.Grammars {
			err = errors.Join(err, j.bring(name))
		}
	}
	j.tree.Configured = t.Configured
	return err
}

// bring moves a file from the export to the work folder, as newer than all that is made from it.
func (j *job) bring(name string) error {
	// A new folder comes whole, so that it has the builder's owner.
	top := name
	for path.Dir(top) != "." && !j.has(path.Dir(top)) {
		top = path.Dir(top)
	}
	if _, err := j.shop.Lstat(path.Join(export, top)); err == nil {
		if err := cmp.Or(j.shop.RemoveAll(path.Join(work, top)), j.shop.Rename(path.Join(export, top), path.Join(work, top))); err != nil {
			return err
		}
	}
	if info, err := j.shop.Lstat(path.Join(work, name)); err != nil || !info.Mode().IsRegular() {
		return err
	}
	return j.shop.Chtimes(path.Join(work, name), time.Now(), time.Now())
}

// made lists the files of the work folder that are not sources.
func (j *job) made(sources Sources) (names []string) {
	_ = fs.WalkDir(j.shop.FS(), work, func(name string, d fs.DirEntry, err error) error { // make complains of what cannot be read
		if name = strings.TrimPrefix(name, work+"/"); err == nil && !d.IsDir() && sources[name] == "" {
			names = append(names, name)
		}
		return nil
	})
	return names
}

var library = regexp.MustCompile(`\.(a|so|dylib)(\.[\d.]+)?$|(^|/)(objfiles\.txt|SUBSYS\.o)$`)

// isLinked reports whether a file is the linker's work. All that is done again, since makefiles leave out that a program depends on its libraries.
func (j *job) isLinked(name string) bool {
	info, err := j.shop.Lstat(path.Join(work, name))
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return library.MatchString(name)
	}
	f, err := j.shop.Open(path.Join(work, name))
	if err != nil {
		return true
	}
	defer f.Close()
	start := make([]byte, 2)
	_, _ = f.Read(start) // an empty file is no script
	return !bytes.Equal(start, []byte("#!"))
}

// isUntracked reports whether a file is an object of which make does not know the headers. PostgreSQL compiles some files twice,
// and takes the server's object to depend on what the client's does.
func (j *job) isUntracked(name string) bool {
	stem, isObject := strings.CutSuffix(name, ".o")
	if !isObject {
		return path.Ext(name) == ".bc"
	}
	return !slices.ContainsFunc([]string{path.Join(path.Dir(stem), ".deps", path.Base(stem)+".Po"), stem + ".d", name + ".d"}, j.has)
}

// hasAny reports whether something has been made whose name has one of some endings.
func (j *job) hasAny(sources Sources, endings ...string) bool {
	return slices.ContainsFunc(j.made(sources), func(name string) bool { return slices.Contains(endings, path.Ext(name)) })
}

// keep puts the work folder in the cache, if it knows which headers its objects are made from.
func (j *job) keep() error {
	dir := j.Cache.path("trees", j.key())
	if info, err := j.shop.Lstat(work); err != nil || !info.IsDir() || !j.hasAny(j.tree.Sources, ".Po", ".d", ".ninja_deps") {
		return nil //nolint:nilerr // there is nothing to keep
	}
	record, err := json.Marshal(j.tree)
	if err != nil {
		return err
	}
	if err := cmp.Or(removeTree(dir), os.MkdirAll(dir, 0o755), os.Rename(j.at(work), filepath.Join(dir, built))); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, j.family(j.Cache.workshop())+".json"), record, 0o644)
}

// removeTree removes the record first, so that half a tree is no start for a build.
func removeTree(dir string) error {
	records, _ := fs.Glob(os.DirFS(dir), "*.json") // the pattern is well formed
	for _, name := range records {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return sandbox.Remove(dir)
}
