package main

import (
	"os/exec"
	"regexp"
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
		"ingest": {}, "notebooks": {}, "internal/text": {},
		"parser":        {"internal/text"},
		"verify":        {"internal/text", "parser"},
		"internal/mail": {"internal/text", "ingest", "parser", "verify"},
		"replay":        {"internal/text", "internal/mail", "ingest", "parser", "verify"},
		"warehouse":     {"internal/text", "internal/mail", "ingest", "parser", "verify", "replay"},
	}
	folderOf := regexp.MustCompile(`^(internal/)?\w+`).FindString
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	must(t, err)
	seen := map[string]bool{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "./")) {
		paths := strings.Fields(line)
		top := folderOf(strings.TrimPrefix(paths[0], "./"))
		if seen[top] = true; paths[0] == "./parser/internal/train" { // a program, which nothing imports
			continue
		}
		for _, path := range paths[1:] {
			own, isOwn := strings.CutPrefix(path, "./")
			allowed, limited := mayImport[top]
			switch {
			case isOwn && limited && folderOf(own) != top && !slices.Contains(allowed, folderOf(own)),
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
