// Package hint writes the commands that messages, reports and pages suggest, so that each runs as it is printed.
// What only the reader knows, such as a password, is a shell variable in them.
package hint

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Place is what commands work on. A field is empty if they find it without a flag.
type Place struct{ Warehouse, Queue string }

// For returns the warehouse at a path, as commands find it from any folder.
func For(warehouse string) Place { return Place{Warehouse: absolute(warehouse)} }

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

var (
	withoutWarehouse = []string{"builds", "check", "completion", "doctor", "help", "jobs", "version", "worker"}
	withQueue        = []string{"collect", "jobs", "worker"}
)

// Command returns a command line that works on the place. Its words are written as they are: see [Word].
func (p Place) Command(name string, words ...string) string {
	line := []string{"hearsay", name}
	if p.Warehouse != "" && !slices.Contains(withoutWarehouse, name) {
		line = append(line, "--db", Word(p.Warehouse))
	}
	if p.Queue != "" && slices.Contains(withQueue, name) {
		line = append(line, Flag("queue", p.Queue))
	}
	return strings.Join(append(line, words...), " ")
}

// Problems returns the command that lists what could not be read.
func (p Place) Problems() string { return p.Command("sql", Word("FROM problems")) }

var mention = regexp.MustCompile(`'hearsay ([a-z]+)((?: --[a-z-]+)*)'`)

// Complete adds the place to each command that a message mentions as 'hearsay NAME'. So the packages that
// write messages need not know how the program was called.
func (p Place) Complete(message string) string {
	return mention.ReplaceAllStringFunc(message, func(found string) string {
		parts := mention.FindStringSubmatch(found)
		line := p.Command(parts[1]) + parts[2]
		if strings.Contains(line, "'") {
			return "“" + line + "”"
		}
		return "'" + line + "'"
	})
}
