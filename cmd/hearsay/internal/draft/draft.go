// Package draft reads a mail before it is sent, and says what a reviewer would ask for.
package draft

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/verify"
)

// An Ask is one thing that a draft lacks.
type Ask struct {
	For  string `json:"for"`
	Text string `json:"text"`
}

// A draft is a mail, with the plan that a reader could make of it.
type draft struct {
	*checked.Mail
	own  string       // the text, without quotations
	plan *replay.Plan // empty if none can be made
}

var rules = []struct {
	name string
	ask  func(*draft) []string
}{
	{"claim", claims}, {"repeats", repeats}, {"base_commit", baseCommit}, {"machine", machine}, {"command", command}, {"script", scripts},
}

var quotation = regexp.MustCompile(`(?m)^>.*$`)

// Review returns what a mail lacks, and an empty list for one that reports no benchmark of its own.
func Review(m *checked.Mail) []Ask {
	asks := []Ask{}
	if !slices.ContainsFunc(m.Parsed.Results, func(r parser.Result) bool { return !r.Quoted }) &&
		!slices.ContainsFunc(m.Parsed.Claims, func(c parser.Claim) bool { return !c.Quoted }) {
		return asks
	}
	d := &draft{Mail: m, own: quotation.ReplaceAllString(m.Body, ""), plan: &replay.Plan{}}
	if plan, err := replay.NewPlan(replay.Request{Message: m.Message}); err == nil {
		d.plan = plan
	}
	for _, rule := range rules {
		for _, text := range rule.ask(d) {
			asks = append(asks, Ask{rule.name, text})
		}
	}
	return asks
}

func unless(given bool, text string) []string {
	if given {
		return nil
	}
	return []string{text}
}

func claims(d *draft) (asks []string) {
	for i, c := range d.Parsed.Claims {
		switch j := d.Verified.Judgements[i]; {
		case c.Quoted:
		case j.Verdict != verify.Supported:
			asks = append(asks, fmt.Sprintf("Figures that carry %q: %s.", c.Phrase, j.Reason))
		case j.Evidence == verify.WithinNoise && !slices.Contains([]parser.Direction{parser.Same, parser.NoWorse, parser.NoBetter}, c.Direction):
			asks = append(asks, fmt.Sprintf("More runs for %q: it is within the noise of those given.", c.Phrase))
		}
	}
	return asks
}

var saysSpread = regexp.MustCompile(`(?i)\b(95% interval|confidence interval)\b`)

func repeats(d *draft) []string {
	single := slices.ContainsFunc(d.Verified.Comparisons, func(c verify.Comparison) bool {
		a, b := d.Result(c.Baseline.Results[0]), d.Result(c.Candidate.Results[0])
		return !b.Quoted && c.Evidence == verify.SingleRun && (a.Spread == 0 || b.Spread == 0)
	})
	// A row of hearsay's own report has no interval until it has had some rounds.
	bounded := saysSpread.MatchString(d.own) && !strings.Contains(d.own, "  none yet  ")
	return unless(!single || bounded, "Three or more runs a side, each with its figure, or their spread. One figure a side says nothing of noise.")
}

var namesRelease = regexp.MustCompile(`(?i)\b(postgres(ql)?|pg|rel)[ _]?v?\d+[._]\d+\b`)

func baseCommit(d *draft) []string {
	inPatch := slices.ContainsFunc(d.Attachments, func(a ingest.Attachment) bool { return strings.Contains(a.Text, "\nbase-commit: ") })
	named := d.Parsed.BaseCommit != "" || d.plan.Base.Commit != "" || inPatch || namesRelease.MatchString(d.own)
	return unless(named, "The commit that the baseline was built from, or its exact release. \"master\" moves.")
}

func machine(d *draft) []string {
	described := slices.ContainsFunc(d.Parsed.Machines, func(m parser.Machine) bool { return !m.Quoted && (m.CPU != "" || m.Cores > 0) })
	return unless(described, "The machine: its CPU, cores and memory.")
}

var callsTool = regexp.MustCompile(`(?m)^\s*\$ \S|\b(fio|iperf3?|hyperfine|perf (stat|bench)) +-`)

func command(d *draft) []string {
	given := slices.ContainsFunc(d.Parsed.Commands, func(c parser.Command) bool { return !c.Init }) || callsTool.MatchString(d.own)
	timed := slices.ContainsFunc(d.plan.Workloads, func(w replay.Workload) bool { return w.Tool == "sql" }) &&
		!slices.ContainsFunc(d.plan.Missing, func(what string) bool { return strings.Contains(what, "was timed") })
	return unless(given || timed, "The command that was run, with its flags, or the statement that was timed.")
}

var (
	scriptName   = regexp.MustCompile(`[\w./-]*\w\.(?:sql|pgbench|sh|lua)\b`)
	saysAttached = regexp.MustCompile(`(?i)\battached (\w+ )?script|\bscripts? (\(|is |are )?attached\b`)
	patchName    = regexp.MustCompile(`(?i)\.(patch|diff)(\.gz)?$`)
	// lacksSQL finds, in what a plan is missing, a script or the data for one.
	lacksSQL = regexp.MustCompile(`^the (script|setup|rows|partitions|data)\b`)
)

func scripts(d *draft) (asks []string) {
	var told []string
	for _, name := range scriptName.FindAllString(d.own, 50) {
		inTree := strings.Contains(name, "src/") || strings.Contains(name, "contrib/")
		if name = path.Base(name); !inTree && !d.has(name) && !slices.Contains(told, name) {
			told, asks = append(told, name), append(asks, name+" is mentioned, but neither shown nor attached.")
		}
	}
	attached := slices.ContainsFunc(d.Attachments, func(a ingest.Attachment) bool { return !patchName.MatchString(a.Name) })
	if asks == nil && !attached && saysAttached.MatchString(d.own) {
		return []string{"A script is said to be attached, and none is."}
	}
	for _, what := range d.plan.Missing {
		again := slices.ContainsFunc(told, func(name string) bool { return strings.Contains(what, name) || what == "the script" })
		if lacksSQL.MatchString(what) && !again {
			asks = append(asks, "Nobody can repeat it without "+what+".")
		}
	}
	return asks
}

// has reports whether a file of some name is attached or shown.
func (d *draft) has(name string) bool {
	files := slices.Concat(d.plan.Baseline.Scripts, d.plan.Candidate.Scripts)
	for _, w := range d.plan.Workloads {
		// A plan's setup has no name of its own.
		if files = append(files, w.Scripts...); strings.Contains(name, "setup") {
			files = append(files, replay.File{Name: name, Text: w.Setup + d.plan.Baseline.Setup + d.plan.Candidate.Setup})
		}
	}
	return slices.ContainsFunc(d.Attachments, func(a ingest.Attachment) bool {
		return path.Base(a.Name) == name || strings.Contains(a.Text, "/"+name+"\n")
	}) ||
		slices.ContainsFunc(d.Parsed.Scripts, func(s parser.Script) bool { return path.Base(s.File) == name }) ||
		slices.ContainsFunc(files, func(f replay.File) bool { return path.Base(f.Name) == name && f.Text != "" })
}
