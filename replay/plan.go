package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay/internal/driver"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/target"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

// A Plan is everything that a replay needs but the builds themselves. It can be edited as TOML.
type Plan struct {
	MessageID string `toml:"message_id" json:"message_id"`
	Subject   string `toml:"subject" json:"subject"`
	ClaimID   string `toml:"claim_id" json:"claim_id"`
	Claim     string `toml:"claim" json:"claim"`
	Expect    string `toml:"expect" json:"expect" comment:"change (each cell's claimed_ratio), same, no-fall, no-rise, or nothing (only measure)"`
	Every     bool   `toml:"every" json:"every" comment:"true: the outcome is the worst cell's; false: the first cell's"`
	// Amount is set for a claim with no figures.
	Amount []Reading `toml:"amount,inline,omitempty" json:"amount,omitempty" comment:"the ways to read the claim's amount; the kindest outcome counts. Not used once claimed_ratio is edited"`

	DurationSeconds int `toml:"duration_s" json:"duration_s" comment:"of one run"`
	BudgetSeconds   int `toml:"budget_s" json:"budget_s" comment:"for setting up and measuring; building comes on top"`
	// Precision is how far from its estimate, as a fraction, the interval of a plan that expects nothing may reach.
	Precision float64 `toml:"precision,omitempty" json:"precision,omitempty"`
	// WholeRuns keeps the sides from taking turns within a round.
	WholeRuns bool `toml:"whole_runs,omitempty" json:"whole_runs,omitempty"`
	// Own is set for a plan that [Bench] made of the user's own files. A plan file cannot say so.
	Own bool `toml:"-" json:"own,omitempty"`
	// MailCores is how many cores the mail's machine had, or 0.
	MailCores int `toml:"mail_cores" json:"mail_cores"`
	// Calibration is set for a plan that measures only the machine's noise.
	Calibration bool     `toml:"calibration,omitempty" json:"calibration"`
	Superuser   bool     `toml:"superuser" json:"superuser" comment:"true: the SQL runs as a superuser, which needs --trust, or on a running server --superuser"`
	OwnPgbench  bool     `toml:"own_pgbench" json:"own_pgbench" comment:"true: each side is driven by its own pgbench"`
	Configure   []string `toml:"configure" json:"configure" comment:"further options for building both sides"`
	Deviations  []string `toml:"deviations,multiline" json:"deviations" comment:"how this differs from the mail"`
	Missing     []string `toml:"missing,multiline" json:"missing" comment:"what the mail does not give; fill it in below, then empty this list"`
	Unused      []string `toml:"unused,multiline,omitempty" json:"unused,omitempty" comment:"what the mail says of its test and this plan does not use; take out each that you add below"`

	Base      Base              `toml:"base" json:"base" comment:"what the baseline is built from if no build is given"`
	Building  Building          `toml:"building" json:"building" comment:"for both sides, where configure and make alone fail; in a file this needs --trust"`
	Baseline  Side              `toml:"baseline" json:"baseline"`
	Candidate Side              `toml:"candidate" json:"candidate"`
	Settings  map[string]string `toml:"settings" json:"settings" comment:"server settings for both sides"`
	Workloads []Workload        `toml:"workload" json:"workloads"`
	Cells     []Cell            `toml:"cell" json:"cells"`
	Origins   []Origin          `toml:"origin,inline,multiline" json:"origins" comment:"where each value comes from; reports name those that a model drafted"`

	// These are what the user typed, which needs no trust.
	ownConfigure []string
	ownBuilding  Building
	ownSuperuser bool
	ownSQL       []string // the setup and the scripts, named as in an Origin
	ownLoad      Overrides

	namedBy     string   // the plan file, job or report that fileBuilds are from
	fileBuilds  []string // those that it names, and the user has not typed
	fileCommits []string // the commits among them that are outside the project's own history

	stray []string // commits that the mail led to, outside the project's own history

	mails, earlier []*ingest.Message // what a draft goes by: the claim's own, and its writer's before that
	thread         []*ingest.Message
	concurrent     bool // the claim is about many sessions at once
}

// A Reading is one way to take a claim's amount: as ratios, candidate over baseline, of "speed" or of "time".
type Reading struct {
	Of   string  `toml:"of" json:"of"`
	From float64 `toml:"from" json:"from"`
	To   float64 `toml:"to,omitempty" json:"to,omitempty"` // 0 if From is a floor
}

// readings returns the plan's Amount, unless a cell's ratio no longer follows from it.
func (p *Plan) readings(c Cell) (all []target.Reading) {
	for _, r := range p.Amount {
		all = append(all, target.Reading(r))
	}
	if all == nil || math.Abs(all[0].Ratio(c.Metric)/c.ClaimedRatio-1) > 1e-9 {
		return nil
	}
	return all
}

// Claimed says in words what change a cell is held to.
func (p *Plan) Claimed(c Cell) string {
	var texts []string
	for _, r := range p.readings(c) {
		texts = append(texts, r.Text(c.Metric))
	}
	return cmp.Or(strings.Join(texts, " or "), phrase.Percent(c.ClaimedRatio))
}

// A Base is what a mail says of the commit that its patches apply to.
type Base struct {
	Commit string    `toml:"commit" json:"commit"`
	Date   time.Time `toml:"date" json:"date"`
	// Candidate is the commit that the mail measured against it, in place of patches.
	Candidate string `toml:"candidate,omitempty" json:"candidate,omitempty"`
}

// What a plan expects.
const (
	expectChange  = "change"
	expectSame    = "same"
	expectNoFall  = "no-fall"
	expectNoRise  = "no-rise"
	expectNothing = "nothing"
)

// A Side is a build and what is set differently on it.
type Side struct {
	Variant string `toml:"variant" json:"variant"`
	Build   string `toml:"build" json:"build" comment:"an install prefix, a revision or date in the git checkout, or a server's URL; if empty, it follows from the mail or the baseline"`
	// Options are the tool's flags that differ on this side, as in a Workload.
	Options  map[string]string `toml:"options,omitempty" json:"options,omitempty"`
	Settings map[string]string `toml:"settings,omitempty" json:"settings,omitempty"`
	// Setup runs after a workload's own, and Scripts take the place of its scripts.
	Setup   string `toml:"setup,multiline,omitempty" json:"setup,omitempty"`
	Scripts []File `toml:"script,omitempty" json:"scripts,omitempty"`
	Patches []File `toml:"patch,omitempty" json:"patches,omitempty"`

	url string // Build with its password
}

// A File is a script or a patch.
type File struct {
	Name   string `toml:"name" json:"name"`
	Weight int    `toml:"weight,omitempty" json:"weight,omitempty"` // of a script among several
	Text   string `toml:"text,multiline" json:"text"`
}

// A Workload is what the cells run.
type Workload struct {
	Name string `toml:"name" json:"name"`
	Tool string `toml:"tool" json:"tool" comment:"pgbench, sysbench, or sql for one timed statement"`
	// Builtins are pgbench's scripts, with any weight, or sysbench's one test.
	Builtins []string `toml:"builtins,omitempty" json:"builtins,omitempty"`
	// Options are the tool's further flags, by long name.
	Options map[string]string `toml:"options,omitempty" json:"options,omitempty"`
	Setup   string            `toml:"setup,multiline,omitempty" json:"setup,omitempty"`
	Scripts []File            `toml:"script,omitempty" json:"scripts,omitempty"`
}

// A Cell is one configuration, run on both sides.
type Cell struct {
	Workload     string  `toml:"workload" json:"workload"`
	Metric       string  `toml:"metric" json:"metric" comment:"tps, latency, wal, checkpoints or autovacuums"`
	Clients      int     `toml:"clients" json:"clients"`
	Threads      int     `toml:"threads" json:"threads"`
	Scale        int     `toml:"scale" json:"scale"`
	ClaimedRatio float64 `toml:"claimed_ratio" json:"claimed_ratio" comment:"candidate over baseline"`
	Mail         Figures `toml:"mail,inline" json:"mail"`

	label string // of its row in the mail
}

// Figures are what the mail gives for a cell. They are shown beside the replay's and never judged.
type Figures struct {
	Baseline  float64 `toml:"baseline,omitempty" json:"baseline,omitempty"`
	Candidate float64 `toml:"candidate,omitempty" json:"candidate,omitempty"`
	Unit      string  `toml:"unit,omitempty" json:"unit,omitempty"`
	Clients   int     `toml:"clients,omitempty" json:"clients,omitempty"`
	Scale     int     `toml:"scale,omitempty" json:"scale,omitempty"`
	Duration  float64 `toml:"duration_s,omitempty" json:"duration_s,omitempty"`
}

// An Origin says where one of a plan's values comes from.
type Origin struct {
	Of    string `toml:"of" json:"of"`
	How   string `toml:"how" json:"how"` // stated, assumed, adapted, drafted, or given by the user
	Where string `toml:"where" json:"where"`
}

const (
	stated  = "stated"
	assumed = "assumed"
	adapted = "adapted"
	drafted = "drafted"
	byUser  = "given"
)

func (p *Plan) note(of, how, where string, args ...any) {
	p.forget(of)
	p.Origins = append(p.Origins, Origin{of, how, fmt.Sprintf(where, args...)})
}

func (p *Plan) forget(of string) {
	p.Origins = slices.DeleteFunc(p.Origins, func(o Origin) bool { return o.Of == of })
}

func (p *Plan) lack(what string) {
	if !slices.Contains(p.Missing, what) {
		p.Missing = append(p.Missing, what)
	}
}

// sidesDiffer reports whether the sides differ in more than their builds.
func (p *Plan) sidesDiffer() bool {
	return !maps.Equal(p.Baseline.Settings, p.Candidate.Settings) || !maps.Equal(p.Baseline.Options, p.Candidate.Options) ||
		!sameSQL(p.Baseline, p.Candidate)
}

func (p *Plan) deviate(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Deviations, text) {
		p.Deviations = append(p.Deviations, text)
	}
}

func (p *Plan) workload(name string) *Workload {
	if i := slices.IndexFunc(p.Workloads, func(w Workload) bool { return w.Name == name }); i >= 0 {
		return &p.Workloads[i]
	}
	return nil
}

func (p *Plan) sides() []*Side { return []*Side{&p.Baseline, &p.Candidate} }

// settingsOf returns the shared settings with a side's own over them.
func (p *Plan) settingsOf(s *Side) map[string]string {
	all := map[string]string{}
	maps.Copy(all, p.Settings)
	maps.Copy(all, s.Settings)
	return all
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

// draftedLead starts the deviation for a drafted value.
const draftedLead = "a model drafted the "

func (p *Plan) noteDrafted(of string) {
	p.note(of, drafted, "by a model, from the mail's words")
	p.declareDrafts()
}

// givenLead starts the deviation for a value that the user gave in place of the author's.
const givenLead = "the user, not the author, gave the "

func (p *Plan) noteGiven(of, flag string) {
	p.note(of, byUser, "by the user, with %s", flag)
	p.declareDrafts()
}

func (p *Plan) isGiven(of ...string) bool {
	return slices.ContainsFunc(p.Origins, func(o Origin) bool { return o.How == byUser && slices.Contains(of, o.Of) })
}

// WorkloadBy says who made the workload, or some of it: "user", "model" or "author".
func (p *Plan) WorkloadBy() string {
	switch {
	case p.MessageID == "" || p.isGiven(ofWorkload, ofSetup, ofFlags):
		return "user"
	case p.hasDrafts():
		return "model"
	}
	return "author"
}

// TargetBy says who named the change that is expected: "user" or "author". It is "" for a plan that only measures.
func (p *Plan) TargetBy() string {
	switch {
	case p.Expect == expectNothing || p.Calibration:
		return ""
	case p.isGiven(ofTarget):
		return "user"
	}
	return "author"
}

// declareDrafts gives each drafted or given value its deviation, also where that was taken out of a plan file.
func (p *Plan) declareDrafts() {
	for _, o := range p.Origins {
		switch o.How {
		case drafted:
			p.deviate("%s%s", draftedLead, o.Of)
		case byUser:
			p.deviate("%s%s", givenLead, o.Of)
		}
	}
}

func (p *Plan) isDrafted(of string) bool {
	return slices.ContainsFunc(p.Origins, func(o Origin) bool { return o.Of == of && o.How == drafted })
}

func (p *Plan) hasDrafts() bool { return len(after(draftedLead, p.Deviations)) > 0 }

// clone returns a copy in which all that a draft writes to is its own.
func (p *Plan) clone() *Plan {
	own := func(m map[string]string) map[string]string {
		c := map[string]string{}
		maps.Copy(c, m)
		return c
	}
	c := *p
	c.Deviations, c.Missing, c.Origins = slices.Clone(p.Deviations), slices.Clone(p.Missing), slices.Clone(p.Origins)
	c.Cells, c.Workloads, c.Settings = slices.Clone(p.Cells), slices.Clone(p.Workloads), own(p.Settings)
	for i, w := range c.Workloads {
		c.Workloads[i].Options, c.Workloads[i].Scripts = own(w.Options), slices.Clone(w.Scripts)
	}
	for _, side := range c.sides() {
		side.Settings = own(side.Settings)
	}
	return &c
}

const planHead = "# A hearsay replay plan. Edit it, then run: hearsay replay FILE\n"

// TOML returns the plan as a file to edit.
func (p *Plan) TOML() ([]byte, error) {
	body, err := toml.Marshal(p)
	return append([]byte(planHead+"\n"), body...), err
}

var (
	planTop = regexp.MustCompile(`^\x{feff}?(#.*\n)*# A hearsay replay plan`)
	planKey = regexp.MustCompile(`(?m)^\[\[cell\]\]\s*$`)
)

// IsPlan reports whether a file's content is a plan and not a mail.
func IsPlan(content []byte) bool {
	return planTop.Match(content) || planKey.Match(content) && toml.Unmarshal(content, new(Plan)) == nil
}

// ReadPlan reads a plan from TOML. Anyone may have written it, so the builds that it names are among its [Plan.Risks].
func ReadPlan(content []byte) (*Plan, error) {
	p := &Plan{}
	err := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte("\ufeff")))).DisallowUnknownFields().Decode(p)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		return nil, fmt.Errorf("line %d: a plan has no key %q", line, unknown.Errors[0].Key()[len(unknown.Errors[0].Key())-1])
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return nil, fmt.Errorf("line %d: %w", line, err)
	case err != nil:
		return nil, err
	}
	for _, side := range p.sides() {
		side.setBuild(side.Build)
	}
	p.NamedBy("plan file", nil)
	return p, p.validate()
}

var metrics = []string{"tps", "latency", "wal", "checkpoints", "autovacuums"}

func (p *Plan) validate() error {
	switch {
	case !slices.Contains([]string{expectChange, expectSame, expectNoFall, expectNoRise, expectNothing}, p.Expect):
		return fmt.Errorf("expect is %q; it must be change, same, no-fall, no-rise or nothing", p.Expect)
	case len(p.Cells) == 0:
		return errors.New("the plan has no cell to run")
	case p.DurationSeconds < 0 || p.BudgetSeconds < 0 || !(p.Precision >= 0):
		return errors.New("duration_s, budget_s and precision cannot be negative")
	case slices.ContainsFunc(p.Amount, func(r Reading) bool { return !target.Reading(r).Valid() }):
		return errors.New("each amount must be of speed or time, from a ratio other than 1 to one no nearer to 1")
	}
	for _, name := range slices.Concat(sortedKeys(p.Settings), sortedKeys(p.Baseline.Settings), sortedKeys(p.Candidate.Settings)) {
		if !settingName.MatchString(name) {
			return fmt.Errorf("%q is not the name of a setting", name)
		}
	}
	for _, w := range p.Workloads {
		if err := cmp.Or(p.validateWorkload(w.on(&p.Baseline)), p.validateWorkload(w.on(&p.Candidate))); err != nil {
			return fmt.Errorf("workload %s: %w", w.Name, err)
		}
	}
	for i, c := range p.Cells {
		switch {
		case p.workload(c.Workload) == nil:
			return fmt.Errorf("cell %d runs %q, which is not among the plan's workloads", i+1, c.Workload)
		case c.Clients < 1 || c.Scale < 1:
			return fmt.Errorf("cell %d needs clients and scale of at least 1", i+1)
		case !slices.Contains(metrics, c.Metric):
			return fmt.Errorf("cell %d has the metric %q; it must be one of %v", i+1, c.Metric, metrics)
		case p.Expect == expectChange && !(c.ClaimedRatio > 0) || c.ClaimedRatio > 1e9:
			return fmt.Errorf("cell %d needs a claimed_ratio above 0", i+1)
		}
	}
	return p.Building.validate()
}

var settingName = regexp.MustCompile(`^[a-zA-Z][\w.]{0,80}$`)

func (p *Plan) validateWorkload(w *Workload) error {
	switch {
	case !driver.Knows(w.Tool):
		return fmt.Errorf("its tool is %q; it must be pgbench, sysbench or sql", w.Tool)
	case w.Tool == "pgbench" && len(w.Builtins)+len(w.Scripts) == 0 && len(p.Missing) == 0:
		return errors.New("it needs a builtin or a script")
	case w.Tool == "sysbench" && (len(w.Builtins) != 1 || len(w.Scripts) > 0):
		return errors.New("it needs one builtin and no script")
	case w.Tool == "sql" && len(w.Scripts) != 1:
		return errors.New("it needs one script")
	}
	for _, name := range w.Builtins {
		if !workload.IsBuiltin(w.Tool, name) {
			return fmt.Errorf("%s has no builtin %q that can be replayed", w.Tool, name)
		}
	}
	for _, f := range w.Scripts {
		if strings.TrimSpace(f.Text) == "" && len(p.Missing) == 0 {
			return fmt.Errorf("its script %s has no text", f.Name)
		}
	}
	for _, given := range []map[string]string{w.Options, p.Baseline.Options, p.Candidate.Options} {
		for _, name := range sortedKeys(given) {
			if err := workload.Check(w.Tool, name, given[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// only returns the elements that pass a test.
func only[T any](all []T, keep func(T) bool) []T { return list.Only(all, keep) }
