package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
	"github.com/hearsay/hearsay/replay/internal/target"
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
	p.Superuser = b.Superuser || p.Workloads[0].needsSuperuser()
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

// A UserWorkload is what the user gives of a workload: what to run, its setup, pgbench's flags, or several of these.
type UserWorkload struct {
	work               Workload
	flags              workload.Pgbench
	clients            []int
	hasSetup, hasFlags bool
}

// Workload reads the files that the bench's Setup, SQL and Pgbench name, for [Request] and [Plan.SetWorkload].
func (b Bench) Workload() (*UserWorkload, error) {
	flags, err := workload.ReadPgbench(b.Pgbench)
	if err != nil {
		return nil, err
	}
	u := &UserWorkload{flags: flags, clients: appendNew(nil, b.Clients...), hasSetup: b.Setup != "", hasFlags: len(b.Pgbench) > 0}
	if flags.Clients > 0 && len(u.clients) > 0 {
		return nil, errors.New("give --clients or pgbench's -c, not both")
	} else if flags.Clients > 0 {
		u.clients = []int{flags.Clients}
	}
	w := Workload{Tool: "pgbench", Builtins: flags.Builtins, Options: flags.Options}
	if b.SQL != "" {
		w.Tool, flags.Files = "sql", []string{b.SQL}
	}
	names := slices.Clone(w.Builtins)
	for _, path := range flags.Files {
		var f File
		if named := transcript.Weighted(path); b.SQL == "" {
			path, f.Weight = named.Name, named.Weight
		}
		if f.Text, err = readText(path); err != nil {
			return nil, err
		}
		if f.Name = filepath.Base(path); len(w.script(f).Script) == 0 {
			return nil, fmt.Errorf("%s has no statement", path)
		}
		w.Scripts, names = append(w.Scripts, f), append(names, f.Name)
	}
	if u.hasSetup {
		w.Setup, err = readText(b.Setup)
	}
	w.Name = strings.Join(names, " + ")
	u.work = w
	return u, err
}

// namesWork reports whether the user says what to run, and not only how.
func (u *UserWorkload) namesWork() bool { return u != nil && u.work.Name != "" }

// whole returns the workload, with pgbench's default script if it names none.
func (u *UserWorkload) whole() Workload {
	w := u.work
	if w.Options = maps.Clone(w.Options); w.Name == "" {
		w.Name, w.Builtins = "tpcb-like", []string{"tpcb-like"}
	}
	return w
}

func (w *Workload) metric() string {
	if w.Tool == "sql" {
		return "latency"
	}
	return "tps"
}

func (w *Workload) needsSuperuser() bool {
	return slices.ContainsFunc(w.statements(), script.Statement.NeedsSuperuser) ||
		slices.ContainsFunc(w.measured(), func(s script.Statement) bool { return s.Verb() == "checkpoint" })
}

func (u *UserWorkload) threads(clients int) int {
	return min(clients, cmp.Or(u.flags.Threads, ThisMachine().Cores))
}

func (b Bench) planWorkload(p *Plan) error {
	u, err := b.Workload()
	if err != nil {
		return err
	}
	w, clients, scale := u.whole(), u.clients, u.flags.Scale
	p.Workloads, p.DurationSeconds = []Workload{w}, u.flags.Seconds
	if len(clients) == 0 {
		clients = []int{1}
	}
	// With more clients than branches, the default script measures their waiting for each other.
	if scale == 0 && slices.Contains(w.Builtins, "tpcb-like") {
		scale = slices.Max(clients)
	}
	for _, n := range clients {
		p.Cells = append(p.Cells, Cell{Workload: w.Name, Metric: w.metric(), Clients: n, Threads: u.threads(n), Scale: max(1, scale)})
	}
	return nil
}

// What the user can give, as an Origin names it.
const (
	ofWorkload = "workload"
	ofSetup    = "setup"
	ofFlags    = "flags for pgbench"
	ofTarget   = "target"
)

// SetWorkload puts what the user gives in the place of the mail's, before [Plan.Fit]. The target stays.
// The user's SQL needs no trust on throw-away clusters. Nil changes nothing but that, for a plan that others will run.
func (p *Plan) SetWorkload(u *UserWorkload) error {
	if p.ownSQL = nil; u == nil {
		return nil
	}
	differed := p.sidesDiffer()
	switch {
	case u.namesWork() || u.hasFlags && p.workload(p.Cells[0].Workload).Tool != "pgbench":
		p.replaceWork(u)
	case u.hasFlags:
		p.amendWork(u)
	}
	if u.hasSetup {
		for i := range p.Workloads {
			p.Workloads[i].Setup = u.work.Setup
		}
		p.Missing = slices.DeleteFunc(p.Missing, isLackOfData)
		if p.noteGiven(ofSetup, "--setup"); p.Baseline.Setup+p.Candidate.Setup == "" {
			p.ownSQL = append(p.ownSQL, ofSetup)
		}
	}
	if differed && !p.sidesDiffer() && p.Baseline.Build == p.Candidate.Build && slices.Equal(p.Baseline.Patches, p.Candidate.Patches) {
		p.lack(lacksDifference + " the sides, once both run your workload")
	}
	p.takeLoad(u)
	p.Superuser = p.ownSuperuser || u.work.needsSuperuser() || p.Superuser && !p.hasOnlyOwnSQL()
	return cmp.Or(p.validate(), p.readable())
}

func (p *Plan) hasOnlyOwnSQL() bool {
	return p.ownSQL != nil && !slices.ContainsFunc(p.scripts(), func(s parsed) bool { return len(s.Script) > 0 && !slices.Contains(p.ownSQL, s.of) })
}

// tablesLacked returns those that a workload's scripts use, and nothing in it makes.
func (w *Workload) tablesLacked() []string {
	return script.Lacking(w.setup().statements(), w.measured()).Tables
}

// replaceWork keeps of the mail's workload only the load, and the setup if the user's scripts need one.
func (p *Plan) replaceWork(u *UserWorkload) {
	*p = *p.firstRows("user's workload")
	old, w := p.Workloads[0], u.whole()
	if !u.hasSetup && len(w.tablesLacked()) > 0 {
		w.Setup = old.Setup
	}
	p.Origins = slices.DeleteFunc(p.Origins, func(o Origin) bool {
		of, _, _ := strings.Cut(o.Of, " ")
		return slices.Contains([]string{"script", "option", "tool", "command"}, of) || of == ofSetup && w.Setup == ""
	})
	for _, side := range p.sides() {
		if side.Scripts = nil; w.Tool != old.Tool {
			side.Options = nil
		}
	}
	p.Workloads = []Workload{w}
	for i := range p.Cells {
		c := &p.Cells[i]
		if c.Workload = w.Name; c.Mail.Baseline == 0 && (c.Metric == "tps" || c.Metric == "latency") && c.Metric != w.metric() {
			p.turnMetric(i, w.metric())
		}
		if w.Tool == "sql" {
			c.Clients, c.Threads = 1, 1
		}
		if !w.scales() {
			c.Scale = 1
		}
	}
	if w.Tool == "sql" {
		p.forget("clients")
	}
	// Nothing says that one client is too few, unless the claim is about concurrency or the mail had pgbench.
	if p.concurrent && w.Tool == "sql" {
		p.deviate(noClients)
	} else if p.concurrent {
		p.leaveClientsOpen()
	}
	p.strikeWorkload(w.Setup != "" && !u.hasSetup)
	if tables := w.tablesLacked(); !u.hasSetup && len(tables) > 0 && p.Baseline.Setup == "" {
		p.lack(transcript.LacksSetup + "table " + strings.Join(tables, ", "))
	}
	for _, f := range w.Scripts {
		p.ownSQL = append(p.ownSQL, w.script(f).of)
	}
	p.noteGiven(ofWorkload, map[string]string{"sql": "--sql", "pgbench": "pgbench's flags"}[w.Tool])
}

// turnMetric has a cell measure the latency in place of the tps, or the reverse.
func (p *Plan) turnMetric(i int, metric string) {
	c := &p.Cells[i]
	if c.Metric = metric; c.ClaimedRatio > 0 {
		c.ClaimedRatio = 1 / c.ClaimedRatio
	}
	if i == 0 {
		p.Expect = cmp.Or(map[string]string{expectNoFall: expectNoRise, expectNoRise: expectNoFall}[p.Expect], p.Expect)
	}
}

// strikeWorkload takes out of Missing what the user's workload stands in for. What no SQL can make up for is then a deviation.
func (p *Plan) strikeWorkload(keepsSetup bool) {
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		switch {
		case startsWith(what, lacksPatch, lacksDifference, lacksBaseline, lacksLocale, lacksSign):
			return false
		case isLackOfData(what):
			return !keepsSetup || strings.HasPrefix(what, transcript.LacksSetup)
		case !isLackOfWork(what):
			p.deviate("the user's workload may lack %s", what)
		}
		return true
	})
}

func (p *Plan) amendWork(u *UserWorkload) {
	for i := range p.Workloads {
		w := &p.Workloads[i]
		if w.Options == nil {
			w.Options = map[string]string{}
		}
		for name, value := range u.work.Options {
			w.Options[name] = value
			p.forget("option " + name)
		}
	}
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool {
		names, ofValues := strings.CutPrefix(what, transcript.LacksValue+" ")
		undefined := func(name string) bool { return u.work.Options[workload.Variable+strings.Trim(name, `:'"`)] == "" }
		return ofValues && !slices.ContainsFunc(strings.Split(names, ", "), undefined) || strings.HasPrefix(what, lacksRate) && u.work.Options["rate"] != ""
	})
	p.noteGiven(ofFlags, "--")
}

// takeLoad has Fit keep the clients, the scale and the length of a run that pgbench's flags give.
func (p *Plan) takeLoad(u *UserWorkload) {
	if !u.hasFlags {
		return
	}
	p.ownLoad = Overrides{Clients: cmp.Or(u.clients...), Scale: u.flags.Scale, Duration: seconds(u.flags.Seconds)}
	for i := range p.Cells {
		c := &p.Cells[i]
		clients := cmp.Or(p.ownLoad.Clients, c.Clients)
		if p.ownLoad.Clients+u.flags.Threads > 0 {
			c.Threads = u.threads(clients)
		}
		if c.Mail.Scale == 0 && slices.Contains(p.workload(c.Workload).Builtins, "tpcb-like") {
			c.Scale = max(c.Scale, clients)
		}
	}
}

// SetTarget holds the replay to the user's words, such as "2x faster". It is then of no claim of the author's.
func (p *Plan) SetTarget(words string) error {
	if words == "" {
		return nil
	}
	c, err := target.Parse(words)
	if err != nil {
		return err
	}
	p.Cells = only(p.Cells, func(c Cell) bool { return c.Metric == "tps" || c.Metric == "latency" })
	if len(p.Cells) == 0 {
		return errors.New("a target is a change in speed, and the plan measures neither tps nor latency")
	}
	p.Cells = only(p.Cells, func(c Cell) bool { return c.Metric == p.Cells[0].Metric })
	for i := range p.Cells {
		m := &p.Cells[i].Mail
		m.Baseline, m.Candidate, m.Unit = 0, 0, ""
	}
	p.ClaimID, p.Claim, p.Every, p.Precision = "", c.Text, false, 0
	p.Deviations = slices.DeleteFunc(p.Deviations, func(text string) bool { return strings.HasSuffix(text, notJudged) || text == probablyNoClaim })
	p.holdTo(c, false)
	p.forget("claimed_ratio")
	p.noteGiven(ofTarget, "--target")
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
