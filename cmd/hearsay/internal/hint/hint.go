// Package hint writes the commands that messages, reports and pages suggest, so that each runs as it is printed.
package hint

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A Warehouse is the path that a command gives to --db. The empty one is found without that flag.
type Warehouse string

// For returns the warehouse at a path, as commands find it from any folder.
func For(path string) Warehouse {
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	return Warehouse(path)
}

// Command returns a command line that works on the warehouse. Its words are written as they are: see [Word].
func (w Warehouse) Command(name string, words ...string) string {
	line := []string{"hearsay", name}
	if w != "" {
		line = append(line, "--db", Word(string(w)))
	}
	return strings.Join(append(line, words...), " ")
}

var plain = regexp.MustCompile(`^[\w./@+:,-][\w./@+:,=~%-]*$`)

// A backslash stands outside the quotes too, since fish gives it a meaning within them.
var escapes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)

// Word quotes text for the shell, if it needs that.
func Word(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + escapes.Replace(text) + "'"
}

// Argument is [Word] for a command's last word, which must not be taken for a flag.
func Argument(text string) string {
	if strings.HasPrefix(text, "-") {
		return "-- " + Word(text)
	}
	return Word(text)
}
