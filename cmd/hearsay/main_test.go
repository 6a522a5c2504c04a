package main

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/warehouse"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

var soaking = flag.Bool("soak", false, "run the tests that repeat a load or a job many times, too")

// soak leaves a long test to make soak.
func soak(t *testing.T) {
	t.Helper()
	if !*soaking {
		t.Skip("run it with: make soak")
	}
}

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hearsay": main}) }

func runScripts(t *testing.T, params testscript.Params, env ...string) {
	params.UpdateScripts = *update
	params.Setup = func(e *testscript.Env) error {
		e.Vars = append(append(e.Vars, "EXAMPLES="+filepath.Join(testenv.Root(), "examples")), env...)
		return nil
	}
	params.Cmds = map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "hex": writeHex, "signal-at": signalAt, "empty-warehouse": emptyWarehouse}
	testscript.Run(t, params)
}

// exits runs a command and checks its exit status: exits 2 hearsay check
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// writeHex rewrites a file with its \x00 escapes turned into bytes, which a script cannot hold.
func writeHex(ts *testscript.TestScript, _ bool, args []string) {
	var out []byte
	for text := ts.ReadFile(args[0]); text != ""; text = text[1:] {
		if len(text) >= 4 && text[:2] == `\x` {
			b, err := strconv.ParseUint(text[2:4], 16, 8)
			ts.Check(err)
			out, text = append(out, byte(b)), text[3:]
		} else {
			out = append(out, text[0])
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), out, 0o644))
}

func emptyWarehouse(ts *testscript.TestScript, _ bool, args []string) {
	w, err := warehouse.Open(context.Background(), ts.MkAbs(args[0]), warehouse.Options{Write: true})
	ts.Check(err)
	ts.Check(w.Close())
}

func TestScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/script"})
}

func TestCorpus(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/corpus"}, "CORPUS="+testenv.Corpus(t, ""))
}
