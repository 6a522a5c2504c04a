package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/cli"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/replay"
)

// printedCommand finds a command in quotation marks, or at the end of a line.
var printedCommand = regexp.MustCompile(`(?m)“(hearsay [^”]+)”|(?:: |^ +)(hearsay [a-z]+ .*)$`)

func hintsIn(text string) (commands []string) {
	for _, found := range printedCommand.FindAllStringSubmatch(text, -1) {
		commands = append(commands, found[1]+found[2])
	}
	return commands
}

// Each command runs in an empty folder of its own, so one that lost its --db finds no warehouse.
func TestEveryHintRunsAsPrinted(t *testing.T) {
	t.Parallel()
	prefix, dir := testenv.Postgres(t), filepath.Join(t.TempDir(), "it's my folder")
	db := filepath.Join(dir, "the mail.duckdb")
	must(t, os.Mkdir(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "broken.gz"), []byte("\x1f\x8b\x08 not gzip"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "q.sql"), []byte("SELECT 1;"), 0o600))
	env := []string{"DIR=" + dir, "EXAMPLES=" + filepath.Join(testenv.Root(), "examples"), "BASELINE=" + prefix, "CANDIDATE=" + prefix}
	// follow runs a command on the warehouse by its relative name, and returns the first hint that has some words.
	follow := func(command, words string) string {
		t.Helper()
		out, _ := runPrinted(t, `cd "$DIR" && `+command, "", env...) // many hints come with a failure
		for _, found := range hintsIn(out) {
			if strings.Contains(found, words) {
				return found
			}
		}
		t.Fatalf("%s suggests no %q:\n%s", command, words, out)
		return ""
	}
	run := func(command, want string) {
		t.Helper()
		if out, _ := runPrinted(t, command, "n\n", env...); !strings.Contains(out, want) {
			t.Errorf("%s: no %q in:\n%s", command, want, out)
		}
	}
	const on = " --db 'the mail.duckdb'"
	run(follow(`hearsay ingest "$EXAMPLES" broken.gz`+on, "sql"), "broken.gz")
	run(follow("HEARSAY_DB='the mail.duckdb' hearsay show nothing", "claims"), "e2ffb97ee781")
	run(follow("hearsay news --since 2000"+on, "show"), "example.org")
	run(follow("hearsay news --since 2000 --format markdown"+on, "replay"), "Run it? [y/N]")
	lacking := strings.ReplaceAll(follow("hearsay replay 7cf3531faf53"+on, "replay"), "BUILD", `"$BASELINE"`) // the user supplies what is in capitals
	run(`cp "$DIR/q.sql" QUERY.sql; cp QUERY.sql SETUP.sql; `+lacking, "Run it? [y/N]")

	const quick = ` --baseline "$BASELINE" --duration 1s --budget 1s`
	run(follow("hearsay bench --sql q.sql --candidate-set work_mem=5MB --precision 0.0001%"+quick+on, "--resume"), "--resume")
	run(follow("hearsay replay e2ffb97ee781 --yes"+quick+on, "--resume"), "Run it? [y/N]")

	tamper(t, db, `UPDATE hearsay_tables.replays SET report = json_merge_patch(report, '{"finished": false}'); UPDATE hearsay_tables.meta SET parser = 1`)
	resume := follow("hearsay show e2ffb97ee781"+on, "--resume")
	run(resume, "Run it? [y/N]")
	page := open(t, serve(t, db)+"/mail/"+url.PathEscape(ask(t, db, "SELECT any_value(message_id) FROM replays")))
	contains(t, page.text(), resume)
	run(follow("hearsay replays 000000"+on, "replays"), ask(t, db, "SELECT left(min(replay_id), 8) FROM replays"))
	run(follow("hearsay claims"+on, "reparse"), "the mail.duckdb holds")
}

func TestHintsGiveEachCommandTheFlagsThatItTakes(t *testing.T) {
	t.Parallel()
	place := hint.Place{Warehouse: "/w", Queue: "postgres://ann:secret@queue.example.org/q"}
	for _, cmd := range cli.Commands().Commands() {
		line := place.Command(cmd.Name())
		if strings.Contains(line, "--db") != (cmd.Flag("db") != nil) || strings.Contains(line, "--queue") && cmd.Flag("queue") == nil {
			t.Errorf("%q does not suit its command", line)
		}
	}
	contains(t, place.Complete("see 'hearsay collect'"), `'hearsay collect --db /w --queue "$QUEUE"'`)

	r := &replay.Report{ID: "ab12", Plan: &replay.Plan{Superuser: true, Baseline: replay.Side{Build: "0123abc"}}}
	given := hint.Given{Source: "/my checkout", Candidate: place.Queue, Trust: true, Superuser: true}
	same(t, "commands to resume", []string{place.Resume(r, given), place.Resume(r, hint.Given{})},
		`hearsay replay --db /w --resume ab12 --source '/my checkout' --candidate "$CANDIDATE" --trust --superuser`,
		`hearsay replay --db /w --resume ab12 --source "$SOURCE"`)
}

func TestAQuotedWordComesThroughTheShellUnchanged(t *testing.T) {
	t.Parallel()
	words := []string{"", "plain", "a b", "it's", `back\slash\`, "$(false)`false`", "~", "=x", "a\nb", "*", "é;&|!#"}
	line := `printf '%s\0'`
	for _, word := range words {
		line += " " + hint.Word(word)
	}
	out, err := runPrinted(t, line, "")
	must(t, err)
	same(t, "words", strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), words...)
}
