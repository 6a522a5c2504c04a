package build

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Sources is a digest for each file of a tree, before anything has been made in it.
type Sources map[string]string

func readSources(shop *os.Root, dir string) (Sources, error) {
	tree, err := shop.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	all := Sources{}
	return all, fs.WalkDir(tree.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			all[name], err = digest(tree, name)
		}
		return err
	})
}

func digest(tree *os.Root, name string) (string, error) {
	info, err := tree.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		target, _ := tree.Readlink(name) // if it is a link
		return "to " + target, err
	}
	f, err := tree.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	sum.Write([]byte{byte(info.Mode() & 0o100)})
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)[:12]), err
}

// A change leads from one tree's sources to another's.
type change struct {
	written, removed []string
	// stale is the folders in which make cannot be relied on to see what has to be made again. "." is the whole tree.
	stale []string
}

var (
	// unbuilt is the files that no part of a replay's build is made from.
	unbuilt = regexp.MustCompile(`^(doc|src/test|src/interfaces/ecpg|src/tools/(msvc|pgindent|ci))/|/(t|sql|expected|specs|po)/[^/]+$|(^|/)nls\.mk$`)
	// global is what configure reads, what every makefile includes, and the generators, whose products lie elsewhere.
	global   = regexp.MustCompile(`^(configure|config/|src/(template|makefiles)/|src/[^/]*(?i:makefile)[^/]*$)|\.(in|pl|pm|sh|sed|awk|py)$`)
	makefile = regexp.MustCompile(`(^|/)(GNUm|M|m)akefile[^/]*$|\.mk$`)
)

func (from Sources) changeTo(to Sources) (c change) {
	headers := map[string]bool{}
	for name := range from {
		if _, kept := to[name]; !kept {
			c.removed = append(c.removed, name)
		} else if path.Ext(name) == ".h" {
			headers[path.Base(name)] = true
		}
	}
	for name, sum := range to {
		if from[name] != sum {
			c.written = append(c.written, name)
		}
	}
	for _, name := range slices.Concat(c.written, c.removed) {
		added, removed := from[name] == "", to[name] == ""
		switch {
		case unbuilt.MatchString(name):
		case global.MatchString(name), added && headers[path.Base(name)]: // the new header may hide the other
			c.stale = append(c.stale, ".")
		case makefile.MatchString(name), removed && compiled.MatchString(name):
			c.stale = append(c.stale, path.Dir(name))
		}
	}
	return c
}

var compiled = regexp.MustCompile(`\.([chylsS]|cpp)$`)

// reachesHeaders reports whether a header may differ, a generated one too.
func (c change) reachesHeaders() bool {
	return slices.ContainsFunc(slices.Concat(c.written, c.removed), func(name string) bool { return path.Ext(name) != ".c" && !unbuilt.MatchString(name) })
}

func (c change) spoils(name string) bool {
	return slices.ContainsFunc(c.stale, func(dir string) bool { return dir == "." || strings.HasPrefix(name, dir+"/") })
}

// cost is about how many files have to be compiled again.
func (c change) cost(of Sources) (files int) {
	const header = 100
	for _, name := range c.written {
		if path.Ext(name) == ".h" {
			files += header
		} else if !unbuilt.MatchString(name) {
			files++
		}
	}
	for name := range of {
		if path.Ext(name) == ".c" && c.spoils(name) {
			files++
		}
	}
	return files
}
