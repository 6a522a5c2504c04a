package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestLostOutputFailsTheCommand(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	t.Setenv("HEARSAY_DB", unpackWarehouse(t, "testdata/released/format-1.duckdb.gz"))
	for _, line := range []string{
		"reparse", "ingest " + examples, "check " + examples, "check --fail-on overstated " + examples,
		"check --format json " + examples, "claims", "claims --format csv", "show copy@example.org", "schema",
		"sql SELECT(1)", "export", "export --format parquet", "notebook", "notebook claims", "replays",
		"plan " + examples + "/prepared.eml", "serve --listen 127.0.0.1:0",
		"version", "--version", "--help", "help check", "completion bash",
	} {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "hearsay", strings.Fields(line)...)
		cmd.Stdout, cmd.Stderr = full, &stderr
		err := cmd.Run()
		const want = "hearsay: cannot write to standard output: no space left on device\n"
		if cmd.ProcessState.ExitCode() != 1 || strings.Count(stderr.String(), want) != 1 {
			t.Errorf("%s: %v, and on standard error:\n%s", line, err, &stderr)
		}
	}
}
