package web

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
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

// quotable matches what means the same between single quotes in every shell, and is not taken for a flag.
var quotable = regexp.MustCompile(`^[^-'\\[:^graph:]][^'\\[:^graph:]]*$`)

// correctCommand returns the command that edits a mail's reading, or "" if the mail has no id that is safe to paste.
func (s *site) correctCommand(m *checked.Mail) string {
	switch {
	case quotable.MatchString(m.ID): // unlike a claim's id, it holds whichever parser made the stored rows
		return s.command("correct", shellWord(m.ID))
	case len(m.ClaimIDs) > 0:
		return s.command("correct", m.ClaimIDs[0])
	}
	return ""
}
