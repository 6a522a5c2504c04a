package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/source"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A Bench is the user's own change, to be measured with no mail.
type Bench struct {
	// Baseline and Candidate are builds as [Plan.SetBuilds] takes them, or the folder of a checkout for its uncommitted work.
	Baseline, Candidate                           string
	Settings, BaselineSettings, CandidateSettings map[string]string

	// Setup and SQL are the paths of files. SQL is timed; without it, pgbench runs with its flags.
	Setup, SQL string
	Pgbench    []string
	Clients    []int
	Superuser  bool    // as by Plan.SetSuperuser
	Precision  float64 // as in a Plan
}

// Checkout returns the folder whose uncommitted work is one of the sides, or "".
func (b Bench) Checkout() string {
	for _, name := range []string{b.Candidate, b.Baseline} {
		if isUncommitted(name) {
			return name
		}
	}
	return ""
}

func isUncommitted(name string) bool {
	return name != "" && source.IsWorkTree(name) && !postgres.IsPrefix(name)
}

// Plan reads the files that the bench names, and returns a plan that expects nothing and only measures.
func (b Bench) Plan(ctx context.Context) (*Plan, error) {
	p := &Plan{Own: true, Expect: expectNothing, Precision: b.Precision, Settings: spelled(b.Settings)}
	p.Baseline.Settings, p.Candidate.Settings = spelled(b.BaselineSettings), spelled(b.CandidateSettings)
	if err := cmp.Or(b.planWorkload(p), b.planBuilds(ctx, p)); err != nil {
		return nil, err
	}
	p.Subject = p.Candidate.Variant + " against " + p.Baseline.Variant
	p.ownSuperuser = b.Superuser
	p.Superuser = b.Superuser || slices.ContainsFunc(p.Workloads[0].statements(), script.Statement.NeedsSuperuser) ||
		slices.ContainsFunc(p.Workloads[0].measured(), func(s script.Statement) bool { return s.Verb() == "checkpoint" })
	return p, cmp.Or(p.validate(), p.readable())
}

func spelled(given map[string]string) map[string]string {
	out := map[string]string{}
	for name, value := range given {
		out[strings.ToLower(name)] = settings.Normal(value)
	}
	return out
}

func (b Bench) planBuilds(ctx context.Context, p *Plan) error {
	if err := p.SetBuilds(b.Baseline, b.Candidate); err != nil {
		return err
	}
	for i, name := range []string{b.Baseline, b.Candidate} {
		side := p.sides()[i]
		if side.Variant = name; postgres.IsURL(name) {
			side.Variant = side.Build
		}
		if isUncommitted(name) {
			if err := side.takeUncommitted(ctx, name); err != nil {
				return err
			}
		}
		var own []string
		for _, setting := range sortedKeys(side.Settings) {
			own = append(own, setting+"="+side.Settings[setting])
		}
		if len(own) > 0 && b.Baseline == b.Candidate {
			side.Variant = strings.Join(own, " ")
		}
	}
	return nil
}

func (s *Side) takeUncommitted(ctx context.Context, dir string) error {
	repo, err := source.Open(ctx, dir)
	if err != nil {
		return err
	}
	if s.Build, err = repo.Resolve(ctx, "HEAD"); err != nil {
		return err
	}
	patch, err := repo.Uncommitted(ctx)
	if err == nil && !source.IsPatch(patch) {
		err = fmt.Errorf("%s has no uncommitted work; name a revision, such as HEAD", dir)
	}
	s.Variant, s.Patches = "uncommitted work", []File{{Name: "uncommitted.patch", Text: patch}}
	return err
}

func (b Bench) planWorkload(p *Plan) error {
	flags, err := workload.ReadPgbench(b.Pgbench)
	if err != nil {
		return err
	}
	w, metric := Workload{Tool: "pgbench", Builtins: flags.Builtins, Options: flags.Options}, "tps"
	if b.SQL != "" {
		w.Tool, metric, flags.Files = "sql", "latency", []string{b.SQL}
	} else if len(w.Builtins)+len(flags.Files) == 0 {
		w.Builtins = []string{"tpcb-like"}
	}
	names := slices.Clone(w.Builtins)
	for _, path := range flags.Files {
		var f File
		if named := transcript.Weighted(path); b.SQL == "" {
			path, f.Weight = named.Name, named.Weight
		}
		if f.Text, err = readText(path); err != nil {
			return err
		}
		if f.Name = filepath.Base(path); len(w.script(f).Script) == 0 {
			return fmt.Errorf("%s has no statement", path)
		}
		w.Scripts, names = append(w.Scripts, f), append(names, f.Name)
	}
	if b.Setup != "" {
		if w.Setup, err = readText(b.Setup); err != nil {
			return err
		}
	}
	w.Name = strings.Join(names, " + ")
	p.Workloads, p.DurationSeconds = []Workload{w}, flags.Seconds
	clients := appendNew(nil, b.Clients...)
	if flags.Clients > 0 && len(clients) > 0 {
		return errors.New("give --clients or pgbench's -c, not both")
	} else if len(clients) == 0 {
		clients = []int{max(1, flags.Clients)}
	}
	// With more clients than branches, the default script measures their waiting for each other.
	if flags.Scale == 0 && slices.Contains(w.Builtins, "tpcb-like") {
		flags.Scale = slices.Max(clients)
	}
	for _, n := range clients {
		threads := min(n, cmp.Or(flags.Threads, ThisMachine().Cores))
		p.Cells = append(p.Cells, Cell{Workload: w.Name, Metric: metric, Clients: n, Threads: threads, Scale: max(1, flags.Scale)})
	}
	return nil
}

// readText reads a file of the user's, however their editor has saved it.
func readText(path string) (string, error) {
	const largest = 64 << 20
	if info, err := os.Stat(path); err == nil && info.Size() > largest {
		return "", fmt.Errorf("%s is larger than %d MB", path, largest>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // a decoder replaces what it cannot read
	if text := string(content); strings.ToValidUTF8(text, "") != text || strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte order mark", path)
	}
	return strings.TrimRight(strings.ReplaceAll(string(content), "\r\n", "\n"), " \t\n") + "\n", nil
}
