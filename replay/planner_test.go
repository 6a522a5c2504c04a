package replay_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/replay"
)

var update = flag.Bool("update", false, "rewrite the expected plans in testdata")

// TestPlans holds each made-up mail in testdata/plans to the plan that follows it in its file.
func TestPlans(t *testing.T) {
	paths, err := filepath.Glob("testdata/plans/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var fresh []txtar.File
		for i, f := range archive.Files {
			if strings.HasSuffix(f.Name, ".plan") {
				continue
			}
			got := txtar.File{Name: strings.TrimSuffix(f.Name, filepath.Ext(f.Name)) + ".plan", Data: []byte(planOf(f.Name, f.Data))}
			if fresh = append(fresh, f, got); !*update && (i+1 == len(archive.Files) || !bytes.Equal(archive.Files[i+1].Data, got.Data)) {
				t.Errorf("%s: the plan of %s is now:\n%s", path, f.Name, got.Data)
			}
		}
		if archive.Files = fresh; *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// FuzzPlan holds that no text keeps a plan from being made, written and read again.
func FuzzPlan(f *testing.F) {
	paths, _ := filepath.Glob("testdata/plans/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.HasSuffix(file.Name, ".txt") {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		plan, err := replay.NewPlan(replay.Request{Message: &ingest.Message{ID: "fuzz@example.org", Body: strings.ToValidUTF8(body, "?")}})
		if err != nil && strings.Contains(err.Error(), "a bug in hearsay") {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		plan.Fit(small, replay.Overrides{})
		plan.Risks()
		if _, err := plan.TOML(); err != nil {
			t.Fatal(err)
		}
	})
}

var small = replay.Machine{Cores: 4, Memory: 16 << 30, FreeDisk: 80 << 30}

// planOf gives the parts of the last mail's plan that say what would run. The mails before it are its thread.
func planOf(name string, content []byte) string {
	var thread []*ingest.Message
	for item, err := range ingest.Read(name, bytes.NewReader(content)) {
		if err != nil {
			return err.Error() + "\n"
		}
		m, _ := item.Decode()
		thread = append(thread, m)
	}
	p, err := replay.NewPlan(replay.Request{Message: thread[len(thread)-1], Thread: thread})
	if err != nil {
		return "no plan: " + err.Error() + "\n"
	}
	p.Fit(small, replay.Overrides{})
	var b strings.Builder
	line := func(head string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				fmt.Fprintf(&b, "%s: %s\n", head, strings.Join(strings.Fields(text), " "))
			}
		}
	}
	parts := func(of, setup string, scripts []replay.File, given ...map[string]string) {
		for _, m := range given {
			for _, name := range slices.Sorted(maps.Keys(m)) {
				line(of+"set", name+" = "+m[name])
			}
		}
		line(of+"setup", setup)
		for _, f := range scripts {
			line(of+"script", f.Text)
		}
	}
	parts("", "", nil, p.Settings)
	for _, w := range p.Workloads {
		line("tool", w.Tool+" "+strings.Join(w.Builtins, " "))
		parts("", w.Setup, w.Scripts, w.Options)
	}
	for i, s := range []replay.Side{p.Baseline, p.Candidate} {
		of := []string{"baseline ", "candidate "}[i]
		parts(of, s.Setup, s.Scripts, s.Settings, s.Options)
		for _, f := range s.Patches {
			line(of+"patch", f.Name)
		}
	}
	for _, c := range p.Cells {
		line("cell", fmt.Sprintf("%s at %d clients, scale %d: %s x%.2f", c.Workload, c.Clients, c.Scale, c.Metric, c.ClaimedRatio))
	}
	line("configure", strings.Join(p.Configure, " "))
	line("deviation", slices.DeleteFunc(p.Deviations, func(d string) bool { return strings.HasPrefix(d, "runs of") || strings.Contains(d, "threads") })...)
	line("needs trust", p.Risks()...)
	line("base", p.Base.Commit)
	line("candidate", p.Base.Candidate)
	line("not used", p.Unused...)
	line("MISSING", p.Missing...)
	return b.String()
}
