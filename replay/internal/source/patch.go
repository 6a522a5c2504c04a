package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Patch is a diff, unified or context, with any text before it.
type Patch struct{ Name, Text string }

// fileHead matches the start of one file's changes: unified, context, or what git writes for a file that has no hunks.
var fileHead = regexp.MustCompile(`(?m)^(?:--- (\S+).*\n\+\+\+ (\S+).*\n@@ |\*\*\* (\S+).*\n--- (\S+).*\n\*{15}|` +
	`diff --git (\S+) (\S+)\n(?:[a-z].*\n){0,6}?(?:rename to |copy to |new mode |GIT binary patch))`)

// IsPatch reports whether text holds a diff.
func IsPatch(text string) bool { return fileHead.MatchString(text) }

// IsBinary reports whether a patch holds the content of a binary file.
func (p Patch) IsBinary() bool { return strings.Contains(p.Text, "\nGIT binary patch\n") }

// Paths returns the files that a patch names, old and new, as it writes them.
func (p Patch) Paths() (paths []string) {
	for _, m := range fileHead.FindAllStringSubmatch(p.Text, -1) {
		for _, name := range m[1:] {
			if name != "" && name != "/dev/null" {
				paths = append(paths, name)
			}
		}
	}
	return slices.Compact(paths)
}

// Strip returns a path without its first n folders, as patch -p does, or "" if it has too few.
func Strip(name string, n int) string {
	parts := strings.SplitN(name, "/", n+1)
	if len(parts) <= n {
		return ""
	}
	return path.Clean(parts[n])
}

var (
	trailer  = regexp.MustCompile(`(?m)^base-commit: ([0-9a-f]{7,64})\s*$`)
	preImage = regexp.MustCompile(`(?m)^diff --git a/(\S+) b/\S+\n(?:[a-z][^\n]*\n)*?index ([0-9a-f]{7,64})\.\.`)
)

func baseTrailer(patches []Patch) string {
	for _, p := range patches {
		if m := trailer.FindStringSubmatch(p.Text); m != nil {
			return m[1]
		}
	}
	return ""
}

// blobs maps each file that a series changes to the start of its hash before the series.
func blobs(patches []Patch) map[string]string {
	const enough = 200 // to tell commits apart, and few enough for a command line
	seen, out := map[string]bool{}, map[string]string{}
	for _, p := range patches {
		for _, m := range preImage.FindAllStringSubmatch(p.Text, -1) {
			if !seen[m[1]] && strings.Trim(m[2], "0") != "" && len(out) < enough {
				out[m[1]] = m[2]
			}
			seen[m[1]] = true
		}
	}
	return out
}
