package web

import (
	"regexp"
	"strings"
)

// command returns a command line that works on the served warehouse from any folder.
// What only the reader knows is a shell variable in it, so that it runs as it is printed.
func (s *site) command(name string, words ...string) string {
	return strings.Join(append([]string{"hearsay", name, "--db", shellWord(s.Warehouse)}, words...), " ")
}

var plainWord = regexp.MustCompile(`^[\w./@-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (s *site) ingestCommand() string { return s.command("ingest", `"$ARCHIVE"`) }
