package replay

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// A Plan is everything that a replay needs but the builds themselves. It can be edited as TOML.
type Plan struct {
	MessageID string `toml:"message_id" json:"message_id"`
	Subject   string `toml:"subject" json:"subject"`
	ClaimID   string `toml:"claim_id" json:"claim_id"`
	Claim     string `toml:"claim" json:"claim"`
	Expect    string `toml:"expect" json:"expect" comment:"change (each cell's claimed_ratio), same, no-fall or no-rise"`
	Every     bool   `toml:"every" json:"every" comment:"true: the outcome is the worst cell's; false: the first cell's"`

	Duration int `toml:"duration_s" json:"duration_s" comment:"of one run"`
	Budget   int `toml:"budget_s" json:"budget_s" comment:"for setting up and measuring; building comes on top"`
	// MailCores is how many cores the mail's machine had, or 0.
	MailCores  int      `toml:"mail_cores" json:"mail_cores"`
	Deviations []string `toml:"deviations,multiline" json:"deviations" comment:"how this differs from the mail"`
	Missing    []string `toml:"missing,multiline" json:"missing" comment:"what the mail does not give; fill it in below, then empty this list"`

	Baseline  Side              `toml:"baseline" json:"baseline"`
	Candidate Side              `toml:"candidate" json:"candidate"`
	Settings  map[string]string `toml:"settings" json:"settings" comment:"server settings for both sides"`
	Workloads []Workload        `toml:"workload" json:"workloads"`
	Cells     []Cell            `toml:"cell" json:"cells"`
	Origins   []Origin          `toml:"origin,inline,multiline" json:"origins" comment:"where each value comes from; for the reader only"`
}

// What a plan expects.
const (
	expectChange = "change"
	expectSame   = "same"
	expectNoFall = "no-fall"
	expectNoRise = "no-rise"
)

// A Side is a build and what is set differently on it.
type Side struct {
	Variant  string            `toml:"variant" json:"variant"`
	Build    string            `toml:"build" json:"build" comment:"an install prefix, a revision or date in the git checkout, or a server's URL"`
	Protocol string            `toml:"protocol,omitempty" json:"protocol,omitempty"`
	Threads  int               `toml:"threads,omitempty" json:"threads,omitempty"`
	Connect  bool              `toml:"connect,omitempty" json:"connect,omitempty"`
	Settings map[string]string `toml:"settings,omitempty" json:"settings,omitempty"`
	Patches  []File            `toml:"patch,omitempty" json:"patches,omitempty"`
}

// A File is a script or a patch.
type File struct {
	Name string `toml:"name" json:"name"`
	Text string `toml:"text,multiline" json:"text"`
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
	How   string `toml:"how" json:"how"` // stated, assumed or adapted
	Where string `toml:"where" json:"where"`
}

const (
	stated  = "stated"
	assumed = "assumed"
	adapted = "adapted"
)

func (p *Plan) note(of, how, where string, args ...any) {
	p.Origins = slices.DeleteFunc(p.Origins, func(o Origin) bool { return o.Of == of })
	p.Origins = append(p.Origins, Origin{of, how, fmt.Sprintf(where, args...)})
}

func (p *Plan) deviate(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Deviations, text) {
		p.Deviations = append(p.Deviations, text)
	}
}

const planHead = "# A hearsay replay plan. Edit it, then run: hearsay replay FILE\n"

// TOML returns the plan as a file to edit.
func (p *Plan) TOML() ([]byte, error) {
	body, err := toml.Marshal(p)
	return append([]byte(planHead+"\n"), body...), err
}

var planKey = regexp.MustCompile(`(?m)^\[\[cell\]\]\s*$`)

// IsPlan reports whether a file's content is a plan and not a mail.
func IsPlan(content []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(content, []byte("\ufeff")), []byte(planHead[:24])) || planKey.Match(content) && toml.Unmarshal(content, new(Plan)) == nil
}

// ReadPlan reads a plan from TOML.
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
	return p, p.validate()
}

func (p *Plan) workload(name string) *Workload {
	if i := slices.IndexFunc(p.Workloads, func(w Workload) bool { return w.Name == name }); i >= 0 {
		return &p.Workloads[i]
	}
	return nil
}

var metrics = []string{"tps", "latency", "wal", "checkpoints", "autovacuums"}

func (p *Plan) validate() error {
	switch {
	case !slices.Contains([]string{expectChange, expectSame, expectNoFall, expectNoRise}, p.Expect):
		return fmt.Errorf("expect is %q; it must be change, same, no-fall or no-rise", p.Expect)
	case len(p.Cells) == 0:
		return errors.New("the plan has no cell to run")
	case p.Duration < 0 || p.Budget < 0:
		return errors.New("duration_s and budget_s cannot be negative")
	}
	for _, s := range p.sides() {
		if !slices.Contains([]string{"", "simple", "extended", "prepared"}, s.Protocol) {
			return fmt.Errorf("protocol is %q; it must be simple, extended or prepared", s.Protocol)
		}
	}
	for i, c := range p.Cells {
		switch w := p.workload(c.Workload); {
		case w == nil:
			return fmt.Errorf("cell %d runs %q, which is not among the plan's workloads", i+1, c.Workload)
		case drivers[w.Tool] == nil:
			return fmt.Errorf("workload %s has the tool %q; it must be pgbench, sysbench or sql", w.Name, w.Tool)
		case c.Clients < 1 || c.Scale < 1:
			return fmt.Errorf("cell %d needs clients and scale of at least 1", i+1)
		case !slices.Contains(metrics, c.Metric):
			return fmt.Errorf("cell %d has the metric %q; it must be one of %v", i+1, c.Metric, metrics)
		case p.Expect == expectChange && c.ClaimedRatio <= 0:
			return fmt.Errorf("cell %d needs a claimed_ratio above 0", i+1)
		}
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
