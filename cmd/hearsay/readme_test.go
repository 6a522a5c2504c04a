package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
)

// TestReadme runs the README's commands in order, in a folder that has only the examples.
func TestReadme(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("../../README.md")
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(examples)))
	run := func(t *testing.T, command string) string {
		cmd := exec.Command("sh", "-c", command)
		var log strings.Builder
		cmd.Dir, cmd.Stderr = dir, &log
		out, err := cmd.Output()
		if err != nil || len(out)+log.Len() == 0 {
			t.Errorf("%s: %v\n%s", command, err, &log)
		}
		return string(out)
	}
	// The transcript that needs PostgreSQL's repository is left out. TestReplay has the same command on a small one.
	transcripts := regexp.MustCompile("(?s)```console\n\\$ ([^~\n]*)\n(.*?)```").FindAllStringSubmatch(string(readme), -1)
	if len(transcripts) != 2 {
		t.Fatalf("found %d transcripts", len(transcripts))
	}
	for _, transcript := range transcripts {
		if got := run(t, transcript[1]); got != transcript[2] {
			t.Errorf("the transcript should be:\n%s", got)
		}
	}
	commands := regexp.MustCompile(`(?m)^(?:go run \./cmd/)?(hearsay (\w+).*?)(?: +#.*)?$`).FindAllStringSubmatch(
		strings.Join(regexp.MustCompile("(?s)```sh\n.*?```").FindAllString(string(readme), -1), "\n"), -1)
	if len(commands) < 5 {
		t.Fatalf("found only %d commands", len(commands))
	}
	for _, m := range commands {
		t.Run(m[2], func(t *testing.T) {
			switch command := m[1]; m[2] {
			case "serve":
				contains(t, get(t, serve(t, filepath.Join(dir, "hearsay.duckdb"))+"/claims", http.StatusOK), "overstated")
			case "replay": // one round shows that it runs; TestReplay has the outcome
				command = strings.ReplaceAll(command, "/usr/lib/postgresql/15", testenv.Postgres(t))
				contains(t, run(t, "echo y | "+command+" --budget 1s"), "option protocol = prepared")
			default:
				run(t, command)
			}
		})
	}
}

func TestDocsLinkToWhatExists(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)(?:#([\w-]+))?\)`).FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			if err != nil || link[2] != "" && !strings.Contains(strings.ToLower(string(target)), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n") {
				t.Errorf("%s links to %s, which is not there", page, link[0])
			}
		}
	}
}
