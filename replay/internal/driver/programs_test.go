package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/server"
)

func TestFindAsksEachPgbench(t *testing.T) {
	machine := testenv.Postgres(t)
	box, err := sandbox.New()
	must(t, err)
	t.Cleanup(func() { must(t, box.Close()) })
	// Each calls itself newer than the machine's, which decides nothing.
	withHelp := func(name, script string) *postgres.Install {
		bin := filepath.Join(box.Dir, name, "bin")
		must(t, os.MkdirAll(bin, 0o755))
		for program, text := range map[string]string{"pgbench": script, "postgres": "echo 99" + name, "initdb": ""} {
			must(t, os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"+text), 0o755))
		}
		install, err := postgres.Inspect(t.Context(), box, filepath.Dir(bin))
		must(t, err)
		return install
	}
	counting := withHelp("counting", "echo 'usage: pgbench [-c clients][-t count][-s scale][-n][-S]' >&2; exit 1")
	timing := withHelp("timing", `printf '  %s\n' '-c N' '-s N' '-n' '-S' '-T N'`)
	work := Work{Tool: "pgbench", Builtins: []string{"select-only"}, Clients: 2, Threads: 1}
	threaded, unheard := work, work
	threaded.Threads, unheard.Options = 2, map[string]string{"protocol": "prepared"}
	for _, c := range []struct {
		side *postgres.Install
		own  bool
		work Work
		want string // in the deviation, the error, or the name of what is found
	}{
		{counting, false, threaded, "drives both sides, since the builds' own has no -T, -j, --builtin"},
		{counting, true, work, "its own pgbench has no -T;"},
		{timing, true, work, "found pgbench 99timing"},
		{timing, true, unheard, "its own pgbench has no -M;"},
		{counting, true, Work{Tool: "sql"}, "<nil>"},
	} {
		var said string
		search := Search{Box: box, Sides: []*postgres.Install{c.side}, Machine: []string{machine}}
		search.Deviate = func(format string, args ...any) { said = fmt.Sprintf(format, args...) }
		found, err := search.Find(t.Context(), map[bool]*postgres.Install{true: c.side}[c.own], []Work{c.work})
		if got := fmt.Sprint(said, err, " found ", found.pgbench); !strings.Contains(got, c.want) {
			t.Errorf("%s, own: %t: %s", c.side.Version, c.own, got)
		}
	}
}

func TestOldPgbenchGetsItsOwnWords(t *testing.T) {
	box, err := sandbox.New()
	must(t, err)
	t.Cleanup(func() { must(t, box.Close()) })
	trial := with(t, Trial{Server: &server.Server{Spec: server.Spec{Box: box}}}, "pgbench", "\\set id random(1, :rows)\nSELECT\n  :id;")
	trial.Clients, trial.Scale, trial.Options = 1, 1, map[string]string{"define rows": "9"}
	args, err := pgbench{}.args(trial, 1)
	must(t, err)
	text, err := os.ReadFile(args[len(args)-1])
	must(t, err)
	if got := strings.Join(args[:len(args)-1], " ") + "\n" + string(text); got != "-n -T 1 -c 1 -Drows=9 -s 1 -f\n\\setrandom id 1 :rows\nSELECT :id;\n" {
		t.Error(got)
	}
}
