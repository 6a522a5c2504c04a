package web

import (
	"regexp"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/replay"
)

// command returns a command line that works on the served warehouse from any folder.
// What only the reader knows is a shell variable in it, so that it runs as it is printed.
func (s *site) command(name string, words ...string) string {
	return s.hints().Command(name, words...)
}

func (s *site) hints() hint.Place { return hint.For(s.Warehouse) }

func (s *site) ingestCommand() string { return s.command("ingest", `"$ARCHIVE"`) }

// replayFacts adds to a replay's facts the command that finishes it.
func (s *site) replayFacts(r *replay.Report) [][2]string {
	facts := render.ReplayFacts(r)
	if !r.Finished {
		facts = append(facts, [2]string{"go on with", s.hints().Resume(r, hint.Given{})})
	}
	return facts
}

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
