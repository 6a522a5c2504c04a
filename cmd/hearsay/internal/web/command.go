package web

import (
	"regexp"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/internal/mail/checked"
)

// command returns a command line that works on the served warehouse from any folder.
// What only the reader knows is a shell variable in it, so that it runs as it is printed.
func (s *site) command(name string, words ...string) string {
	return s.hints().Command(name, words...)
}

func (s *site) hints() hint.Warehouse { return hint.For(s.Warehouse) }

func (s *site) ingestCommand() string { return s.command("ingest", `"$ARCHIVE"`) }

// quotable matches what means the same between single quotes in every shell, and is not taken for a flag.
var quotable = regexp.MustCompile(`^[^-'\\[:^graph:]][^'\\[:^graph:]]*$`)

// correctCommand returns the command that edits a mail's reading, or "" if the mail has no id that is safe to paste.
func (s *site) correctCommand(m *checked.Mail) string {
	switch {
	case quotable.MatchString(m.ID): // unlike a claim's id, it holds whichever parser made the stored rows
		return s.command("correct", hint.Word(m.ID))
	case len(m.ClaimIDs) > 0:
		return s.command("correct", m.ClaimIDs[0])
	}
	return ""
}
