// Package doctor looks for the programs that replays and builds run.
package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/hearsay/hearsay/replay"
)

// A Program is one that was looked for. It was found if it has a Path.
type Program struct {
	Name    string  `json:"name"`
	Path    *string `json:"path"` // of PostgreSQL, the install prefix
	Version *string `json:"version"`
	Needed  string  `json:"needed_for"`
	Debian  string  `json:"debian_package"`
	Problem *string `json:"problem"` // why it cannot do its job, where that is tried
}

const building = "building a revision or a patch"

var onPath = []Program{
	{Name: "sysbench", Needed: "replaying sysbench claims", Debian: "sysbench"},
	{Name: "git", Needed: building + "; public-inbox archives", Debian: "git"},
	{Name: "make", Needed: building, Debian: "make"},
	{Name: "cc", Needed: building, Debian: "build-essential"},
	{Name: "patch", Needed: building, Debian: "patch"},
	{Name: "tar", Needed: building, Debian: "tar"},
	{Name: "bison", Needed: building, Debian: "bison"},
	{Name: "flex", Needed: building, Debian: "flex"},
	{Name: "perl", Needed: building, Debian: "perl"},
	{Name: "pkg-config", Needed: building, Debian: "pkg-config"},
	{Name: "bwrap", Needed: "the sandbox of builds, servers and tools", Debian: "bubblewrap"},
}

// Look returns each PostgreSQL and pgbench that is installed, and then the other programs.
func Look(ctx context.Context) []Program {
	all := slices.Concat(
		inPrefixes(ctx, Program{Name: "PostgreSQL", Needed: "replay; its path is a BUILD", Debian: "postgresql"}, "postgres"),
		inPrefixes(ctx, Program{Name: "pgbench", Needed: "replay", Debian: "postgresql"}, "pgbench"))
	for _, p := range onPath {
		if path, err := exec.LookPath(p.Name); err == nil {
			p.Path, p.Version = &path, version(ctx, path)
		}
		// A container or a kernel may forbid what it does.
		if _, err := replay.Sandbox(); err != nil && p.Name == "bwrap" {
			p.Problem = new(err.Error())
		}
		all = append(all, p)
	}
	return all
}

func inPrefixes(ctx context.Context, p Program, file string) (found []Program) {
	for _, prefix := range Prefixes() {
		path := filepath.Join(prefix, "bin", file)
		if v := version(ctx, path); v != nil {
			if p.Path, p.Version = &path, v; file == "postgres" {
				p.Path = &prefix
			}
			found = append(found, p)
		}
	}
	if found == nil {
		return []Program{p}
	}
	return found
}

// Prefixes returns the folders where packages, conda and "make install" put a server.
func Prefixes() []string {
	var candidates, found []string
	if path, err := exec.LookPath("initdb"); err == nil {
		candidates = append(candidates, path)
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*", "/usr/pgsql-*", "/usr/local/pgsql*", "/opt/homebrew/opt/postgresql*", "/usr/local/opt/postgresql*", os.Getenv("CONDA_PREFIX")} {
		if matches, _ := filepath.Glob(pattern + "/bin/initdb"); pattern != "" { // a malformed pattern matches nothing
			candidates = append(candidates, matches...)
		}
	}
	for _, initdb := range candidates {
		if real, err := filepath.EvalSymlinks(initdb); err == nil && !slices.Contains(found, filepath.Dir(filepath.Dir(real))) {
			found = append(found, filepath.Dir(filepath.Dir(real)))
		}
	}
	return found
}

var number = regexp.MustCompile(`\d+(\.\d+)+|\d+(devel|beta\d|rc\d)`)

func version(ctx context.Context, path string) *string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output() // then it has none
	if v := string(number.Find(out)); v != "" {
		return &v
	}
	return nil
}
