// Package build compiles PostgreSQL from a commit and patches, and keeps the results.
//
// The cache has four folders. Every build happens in "workshop", one at a time, since a configured tree knows where it is.
// "trees" holds a compiled source tree for each commit and set of options, so that another build costs only what it changes.
// "installs" holds the accepted builds, each with a record beside it that is written last. "logs" holds what the last build of each printed.
package build

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A Recipe is all that a build depends on.
type Recipe struct {
	Commit    string
	Shared    []source.Patch // applied first, and part of the tree that is kept
	Patches   []source.Patch
	Configure []string
	Env       []string // NAME=value, in order
	Command   string   // for the shell, in place of configure and make
	Contrib   bool     // the modules are needed too
}

func (r Recipe) key() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%s %q %q %q %t %d", r.Commit, r.Configure, r.Env, r.Command, r.Contrib, len(r.Shared))
	for _, p := range slices.Concat(r.Shared, r.Patches) {
		fmt.Fprintf(sum, " %d %s", len(p.Text), p.Text)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
}

// An Entry is a build in the cache.
type Entry struct {
	ID        string   `json:"build_id"`
	Commit    string   `json:"commit"`
	Patches   []string `json:"patches"`
	Configure []string `json:"configure"`
	Env       []string `json:"env"` // NAME=VALUE
	Command   string   `json:"command"`
	// Either of these makes it unfit to measure with.
	Assertions  bool `json:"assertions"`
	Unoptimized bool `json:"unoptimized"`

	Version string    `json:"version"`
	Prefix  string    `json:"prefix"`
	Bytes   int64     `json:"bytes"` // with its source tree, if it is unpatched
	Used    time.Time `json:"last_used"`
}

// A record is an entry as it is stored.
type record struct {
	Entry
	// Shown is the user's folders that the build could read, and so may have linked to.
	Shown []string `json:"shown"`
}

// A Cache is the folder that builds are kept in.
type Cache string

// DefaultCache returns $HEARSAY_CACHE, or a folder that the user who builds can reach.
func DefaultCache() Cache {
	if dir := os.Getenv("HEARSAY_CACHE"); dir != "" {
		abs, _ := filepath.Abs(dir) // fails only without a working folder
		return Cache(abs)
	}
	home, err := os.UserCacheDir()
	if err != nil || os.Geteuid() == 0 {
		home = "/var/cache" // root's own is closed to others
	}
	return Cache(filepath.Join(home, "hearsay", "builds"))
}

func (c Cache) path(folder, name string) string { return filepath.Join(string(c), folder, name) }

func (c Cache) workshop() string { return c.path("workshop", "") }

func (c Cache) entry(id string) (e record, err error) {
	file := c.path("installs", id+".json")
	content, err := os.ReadFile(file)
	if err != nil {
		return e, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return e, err
	}
	err = json.Unmarshal(content, &e)
	r := Recipe{Configure: e.Configure, Env: e.Env, Command: e.Command}
	e.Env, e.Assertions, e.Unoptimized = append([]string{}, e.Env...), e.Assertions || r.Assertions(), e.Unoptimized || r.Unoptimized()
	e.ID, e.Prefix, e.Used = id, c.path("installs", id), info.ModTime().UTC().Truncate(time.Second)
	return e, err
}

// List returns the builds, the last used first.
func (c Cache) List() ([]Entry, error) {
	files, err := os.ReadDir(c.path("installs", ""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []Entry{}
	for _, f := range files {
		if id, ok := strings.CutSuffix(f.Name(), ".json"); ok {
			if e, err := c.entry(id); err == nil { // one that cannot be read is built again
				e.Bytes = size(e.Prefix) + size(c.path("trees", id))
				all = append(all, e.Entry)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return b.Used.Compare(a.Used) })
	return all, nil
}

func size(dir string) (bytes int64) {
	_ = filepath.WalkDir(dir, func(_ string, d fs.DirEntry, err error) error { // what cannot be read is not counted
		if err == nil {
			if info, err := d.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}

// Remove deletes a build with its tree and its log, unless a replay is using it.
func (c Cache) Remove(id string) error {
	doomed := []string{c.path("installs", id+".json"), c.path("logs", id+".log")}
	for _, dir := range []string{c.path("installs", id), c.path("trees", id)} {
		lock, err := sandbox.Lock(dir, sandbox.Exclusive)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("build %s is in use", id)
		}
		defer lock.Close()
		doomed = append(doomed, dir)
	}
	for _, path := range doomed {
		remove := sandbox.Remove
		if path == c.path("trees", id) {
			remove = removeTree
		}
		if err := remove(path); err != nil {
			return err
		}
	}
	return nil
}

// Sweep deletes what failed builds have left.
func (c Cache) Sweep() {
	if lock, err := sandbox.Lock(c.workshop(), sandbox.Exclusive); errors.Is(err, syscall.EWOULDBLOCK) {
		return // what has no record yet may be the running build's
	} else if err == nil {
		defer lock.Close()
		_ = sandbox.Remove(c.path("workshop", "shop")) // the next build tries again
	}
	for _, folder := range []string{"logs", "trees", "installs"} {
		files, _ := os.ReadDir(c.path(folder, "")) // there may be none
		for _, f := range files {
			id, _, _ := strings.Cut(f.Name(), ".")
			if _, err := c.entry(id); err != nil {
				_ = c.Remove(id) // it is in use
			}
		}
	}
}
