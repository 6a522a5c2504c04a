package ingest

import "strings"

// A reading is how far one branch of a history was read. A mark has one on each line.
type reading struct {
	tip string
	// branch is a full name, or HEAD if none was checked out. It is empty in the marks of format 2.
	branch string
	// shallow is set for a shallow clone, which may yet get the commits before its first.
	shallow bool
}

const detached = "HEAD"

func readings(mark string) (all []reading) {
	for line := range strings.Lines(mark) {
		if words := append(strings.Fields(line), "", "", ""); objectName.MatchString(words[0]) {
			all = append(all, reading{words[0], words[1], words[2] != ""})
		}
	}
	return all
}

func markOf(all []reading) string {
	var lines []string
	for _, r := range all {
		line := r.tip + " " + r.branch
		if r.shallow {
			line += " shallow"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

func (r reading) onBranch() bool { return strings.HasPrefix(r.branch, "refs/") }
