package main

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
)

// runPrinted runs a command from a page as it stands, in a folder of its own, and returns all that it wrote.
func runPrinted(t *testing.T, command, input string, env ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdin = t.TempDir(), append(os.Environ(), env...), strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestEveryCommandOnAPageRuns(t *testing.T) {
	prefix := testenv.Postgres(t)
	// The warehouse has a name that a shell would split, relative to a folder that the commands are not run in.
	archive := filepath.Join(testenv.Root(), "examples")
	t.Chdir(t.TempDir())
	const db = "it's mine.duckdb"
	site := serve(t, db)
	env := []string{"ARCHIVE=" + archive, "BASELINE=" + prefix, "CANDIDATE=" + prefix, "EDITOR=true"}
	run := func(command, input string) string {
		t.Helper()
		out, err := runPrinted(t, command, input, env...)
		if err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
		return out
	}
	contains(t, run(open(t, site).texts(".command")[0], ""), "6 messages")

	commands := open(t, site+"/notebooks").texts(".command")
	lacking := 0
	for id := range strings.FieldsSeq(ask(t, db, "SELECT string_agg(message_id, ' ') FROM messages")) {
		page := open(t, site+"/mail/"+url.PathEscape(id))
		commands = append(commands, page.texts(".command")...)
		for _, card := range page.all(".judgement") {
			claim := strings.TrimPrefix(card.attr("id"), "verdict-")
			offered := slices.ContainsFunc(card.texts(".command"), func(c string) bool { return strings.Contains(c, "replay") && strings.Contains(c, claim) })
			if !offered && !strings.Contains(card.text(), "quoted from") {
				lacking++
				contains(t, card.text(), ask(t, db, "SELECT coalesce(missing[1], 'a command') FROM plans WHERE claim_id = '"+claim+"'"))
			}
		}
	}
	replays := 0
	for _, command := range commands {
		switch {
		case !strings.HasPrefix(command, "hearsay replay"):
			run(command, "")
		case strings.Contains(command, "e2ffb97ee781"): // its data is small enough to run
			contains(t, run(command+" --duration 1s --budget 1s", "y\n"), "option protocol = prepared")
		default: // it asks only once the plan is known to be runnable
			replays++
			out, _ := runPrinted(t, command, "n\n", env...)
			contains(t, out, "Run it? [y/N]")
		}
	}
	if stored := ask(t, db, "SELECT string_agg(DISTINCT claim_id) FROM replays"); stored != "e2ffb97ee781" || replays < 2 || lacking < 1 {
		t.Errorf("replayed %q; %d other commands, and %d claims without one", stored, replays, lacking)
	}
}

func TestAnOutdatedWarehousesPageSaysHowToRenewIt(t *testing.T) {
	t.Parallel()
	site := serve(t, unpackWarehouse(t, filepath.Join("testdata", "released", "format-1.duckdb.gz")))
	if out, err := runPrinted(t, open(t, site).texts(".command")[0], ""); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	same(t, "commands afterwards", open(t, site).texts(".command"))
}

func TestACommitsPageReplaysItAgainstItsParent(t *testing.T) {
	t.Parallel()
	db := historyDB(t)
	page := open(t, serve(t, db)+"/mail/"+ask(t, db, "SELECT commit FROM commits WHERE thread_id IS NOT NULL"))
	out, _ := runPrinted(t, page.texts(".command")[0], "n\n") // declining is a failure
	contains(t, out, ask(t, db, "SELECT left(parent, 10) FROM commits WHERE thread_id IS NOT NULL"), "Run it? [y/N]")
}

func TestAMessageIDStaysTextInAPrintedCommand(t *testing.T) {
	t.Parallel()
	var mails []string
	for _, id := range []string{"$(false);`false`|&!", "it's", `back\slash`, "--print"} {
		mails = append(mails, madeUp(id, 1, "\nIt is 5% faster."))
	}
	db := mailDB(t, mails...)
	site, ids := serve(t, db), strings.Fields(ask(t, db, "SELECT string_agg(message_id, ' ') FROM claims"))
	if len(ids) != len(mails) {
		t.Fatalf("only %q have a claim", ids)
	}
	for _, id := range ids {
		command := open(t, site+"/mail/"+url.PathEscape(id)).texts(".command")[0]
		if out, err := runPrinted(t, command, "", "VISUAL=cat"); err != nil || !strings.Contains(out, "5% faster") {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
	}
}
