// Package postgres runs throw-away PostgreSQL clusters and talks to servers.
package postgres

import (
	"context"
	"crypto/sha256"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// An Install is a built PostgreSQL.
type Install struct {
	Prefix  string
	Version string // as it calls itself: 15.18, 19devel
	Major   int    // 906 for 9.6, 1500 for 15
	// Hash is of the server and its modules, since two builds may call themselves the same.
	Hash string

	// recipe is set for one of our own builds, which has been moved since it was linked.
	recipe string
	// files are what its programs need to see.
	files []string
}

// Command prepares one of its programs to run.
func (i *Install) Command(ctx context.Context, box *sandbox.Box, reach sandbox.Reach, program string, args ...string) *exec.Cmd {
	reach.Read = slices.Concat(reach.Read, i.files)
	cmd := box.Command(ctx, reach, i.Bin(program), args...)
	for _, name := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if i.recipe != "" {
			cmd.Env = append(cmd.Env, name+"="+strings.TrimSuffix(filepath.Join(i.Prefix, "lib")+":"+os.Getenv(name), ":"))
		}
	}
	return cmd
}

// Supported reports whether its version still gets security fixes. Version 10 came in the autumn of 2017, one has come in
// each since, and each is mended for five years. A tree from before a release is never mended, and counts for one.
func (i *Install) Supported(now time.Time) bool {
	const firstYear, years = 2007, 5
	last := firstYear + i.Major/100 + years
	if strings.ContainsFunc(i.Version, unicode.IsLetter) {
		last -= years - 1
	}
	return now.Before(time.Date(last, time.November, 15, 0, 0, 0, 0, time.UTC))
}

// Bin returns the path of one of its programs.
func (i *Install) Bin(program string) string { return filepath.Join(i.Prefix, "bin", program) }

// Has reports whether it has a program.
func (i *Install) Has(program string) bool {
	info, err := os.Stat(i.Bin(program))
	return err == nil && info.Mode().IsRegular()
}

// IsPrefix reports whether a folder has a server in it.
func IsPrefix(prefix string) bool {
	i := Install{Prefix: prefix}
	return i.Has("postgres") && i.Has("initdb")
}

// NoServer returns the error for a folder that is not a prefix.
func NoServer(prefix string) error {
	return fmt.Errorf("%s has no bin/postgres and bin/initdb; give the folder above bin/, such as /usr/lib/postgresql/15", prefix)
}

// Inspect identifies the install at a prefix.
func Inspect(ctx context.Context, box *sandbox.Box, prefix string) (*Install, error) {
	return InspectBuilt(ctx, box, prefix, "", nil)
}

// InspectBuilt is Inspect for an install that was built from a recipe with some key, and with the libraries in some folders.
func InspectBuilt(ctx context.Context, box *sandbox.Box, prefix, recipe string, libraries []string) (*Install, error) {
	abs, err := filepath.Abs(prefix)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	if err != nil || !IsPrefix(abs) {
		return nil, NoServer(prefix)
	}
	if !box.CanReach(filepath.Join(abs, "bin")) {
		return nil, fmt.Errorf("started as root, servers run as the user nobody, who cannot reach %s; move it, or run as another user", prefix)
	}
	i := &Install{Prefix: abs, recipe: recipe, files: append(sandbox.Prefix(abs), libraries...)}
	if recipe == "" { // where a patch's build points is not to be followed
		i.files = append(i.files, i.linked()...)
	}
	out, err := sandbox.Run(ctx, i.Command(ctx, box, sandbox.Reach{}, "postgres", "--version"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", prefix, err)
	}
	if i.Version, i.Major = ParseVersion(out); i.Major == 0 {
		return nil, fmt.Errorf("%s: bin/postgres does not say which version it is", prefix)
	}
	i.Hash, err = i.hash()
	return i, err
}

// linked returns the folders that the install's programs are links into, or take libraries from.
func (i *Install) linked() (paths []string) {
	for _, program := range []string{"postgres", "initdb", "pgbench", "psql"} {
		paths = append(paths, sandbox.Installed(i.Bin(program))...)
		if f, err := elf.Open(i.Bin(program)); err == nil {
			older, _ := f.DynString(elf.DT_RPATH) // it may have neither
			newer, _ := f.DynString(elf.DT_RUNPATH)
			paths = append(paths, filepath.SplitList(strings.Join(append(older, newer...), ":"))...)
			_ = f.Close() // it was only read
		}
	}
	return paths
}

var version = regexp.MustCompile(`\b(\d+)(?:\.(\d+))?[\w.]*`)

// ParseVersion reads the version in what a program or a server says of itself.
func ParseVersion(text string) (name string, major int) {
	m := version.FindStringSubmatch(text)
	if m == nil {
		return "", 0
	}
	first, _ := strconv.Atoi(m[1])
	second, _ := strconv.Atoi(m[2]) // 0 if there is none
	if first >= 10 {
		second = 0
	}
	return m[0], first*100 + second
}

func (i *Install) hash() (string, error) {
	files := []string{i.Bin("postgres"), i.Bin("pgbench")}
	for _, pattern := range []string{"lib/*.so", "lib/postgresql/*.so"} {
		// A prefix that is shared with other software keeps its modules apart, or has too many libraries to hash.
		if modules, _ := fs.Glob(os.DirFS(i.Prefix), pattern); len(modules) < 400 {
			for _, name := range modules {
				files = append(files, filepath.Join(i.Prefix, name))
			}
		}
	}
	sum := sha256.New()
	sum.Write([]byte(i.recipe))
	for _, name := range files {
		if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() && !strings.HasSuffix(name, "postgres") {
			continue
		}
		f, err := os.Open(name)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, f)
		if _ = f.Close(); err != nil { // it was only read
			return "", err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:8]), nil
}
