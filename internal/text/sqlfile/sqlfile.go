// Package sqlfile reads embedded files of SQL, in which a line "-- name: x" stands above each statement.
package sqlfile

import "strings"

// Statements returns a function that gives the SQL under a name.
// It panics if there is none, since both the names and the files are part of the program.
func Statements(files ...string) func(name string) string {
	all := map[string]string{}
	for _, file := range files {
		for _, block := range strings.Split(file, "-- name: ")[1:] {
			name, text, _ := strings.Cut(block, "\n")
			all[name] = strings.TrimSpace(text)
		}
	}
	return func(name string) string {
		text, ok := all[name]
		if !ok {
			panic("there is no statement " + name)
		}
		return text
	}
}
