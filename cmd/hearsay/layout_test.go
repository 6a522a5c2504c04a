package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/cli"
)

func TestImportsPointOneWay(t *testing.T) {
	t.Parallel()
	const module = "github.com/hearsay/hearsay/"
	mayImport := map[string][]string{
		"ingest": {}, "parser": {"internal/pattern", "internal/post", "internal/sqlscan"}, "notebooks": {},
		"verify": {"parser", "internal/median", "internal/phrase"},
		"replay": {"ingest", "parser", "verify", "internal/checked", "internal/pattern", "internal/phrase", "internal/post", "internal/sqlscan"},
		"warehouse": {"ingest", "parser", "verify", "replay", "internal/checked", "internal/correction", "internal/dbfile", "internal/identity",
			"internal/mask", "internal/pipeline", "internal/sqlfile", "internal/tie", "internal/trailer", "internal/words"},
	}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	must(t, err)
	seen := map[string]bool{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		paths := strings.Fields(line)
		top := strings.Split(paths[0], "/")[1]
		seen[top] = true
		for _, path := range paths[1:] {
			own, isOwn := strings.CutPrefix(path, "./")
			allowed, limited := mayImport[top]
			switch {
			case isOwn && limited && !strings.HasPrefix(own+"/", top+"/") && !slices.Contains(allowed, own),
				(path == "C" || strings.Contains(path, "duckdb")) && top != "warehouse",
				(top == "parser" || top == "verify") && slices.Contains([]string{"os", "os/exec", "net", "net/http", "database/sql"}, path):
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
	for top := range mayImport {
		if !seen[top] {
			t.Errorf("%s was not looked at", top)
		}
	}
}

func TestEveryHelpHasAnExampleAndTheExitStatuses(t *testing.T) {
	t.Parallel()
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || !strings.Contains(cmd.Long, "Exit status: 0") {
			t.Errorf("the help of %q lacks one", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(cli.Commands())
}
