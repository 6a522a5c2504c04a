package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hearsay/hearsay/replay/internal/driver"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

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
