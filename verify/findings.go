package verify

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/phrase"
	"github.com/hearsay/hearsay/parser"
)

// The rules that findings are made under.
const (
	ruleDiff       = "diff_mismatch"
	ruleArithmetic = "arithmetic"
	ruleAborted    = "aborted_run"
	ruleUnlike     = "unlike_sides"
	ruleShort      = "short_run"
	ruleClients    = "clients_exceed_scale"
	ruleRegression = "unmentioned_regression"
)

func (c *checker) find(rule string, at parser.Source, format string, args ...any) {
	c.report.Findings = append(c.report.Findings, Finding{Rule: rule, Text: fmt.Sprintf(format, args...), Source: at})
}

func (c *checker) findProblems() {
	for _, run := range c.mail.Runs {
		c.checkRun(run)
	}
	c.checkPrintedChanges()
	c.checkSides()
	c.checkMethod()
	c.checkRegressions()
}

// gives reports whether a pair yields a printed change, by any way that people work one out.
func (p pair) gives(change parser.PrintedChange) bool {
	v := math.Abs(change.Value)
	printed := Interval{v - change.Step, v + change.Step}
	// Authors work from unrounded figures, or from means that they do not print.
	if change.Percent {
		printed = Interval{min(printed.Low, v-point), max(printed.High, v+point)}
	}
	for _, r := range p.ratios() {
		for _, i := range []Interval{r, r.inverse()} {
			rise, fall := Interval{(i.Low - 1) * 100, (i.High - 1) * 100}, Interval{(1 - i.High) * 100, (1 - i.Low) * 100}
			ways := []Interval{rise, fall, {i.Low * 100, i.High * 100}}
			if !change.Percent {
				gap := math.Abs(p.other.center(p.aggregate()) - p.base.center(p.aggregate()))
				ways = append(ways, Interval{i.Low - 0.01, i.High + 0.01}, Interval{rise.Low / 100, rise.High / 100}, Interval{gap - p.base.Step, gap + p.base.Step})
			}
			if slices.ContainsFunc(ways, printed.meets) {
				return true
			}
		}
	}
	return false
}

func (c *checker) checkPrintedChanges() {
	type tally struct{ right, all int }
	columns := map[int]tally{}
	wrong := map[int]pair{}
	for i, change := range c.mail.Changes {
		pairs := c.pairsAround(change.Results)
		if len(pairs) == 0 {
			continue
		}
		t := columns[change.Column]
		t.all++
		// The baseline's own row says 0%, 100% or 1.0x.
		own := change.Value == 0 || change.Value == 100 || change.Value == 1
		if slices.ContainsFunc(pairs, func(p pair) bool {
			return p.gives(change) || own && slices.Contains(p.base.ids, change.Results[0]) && len(change.Results) == 1
		}) {
			t.right++
		} else {
			wrong[i] = pairs[len(pairs)-1]
		}
		columns[change.Column] = t
	}
	for i, change := range c.mail.Changes {
		// A column that few of its rows give was worked out from something else.
		if p, isWrong := wrong[i]; isWrong && (2*columns[change.Column].right >= columns[change.Column].all || columns[change.Column].all == 1 && change.Percent) {
			sign := ""
			if change.Percent {
				sign = "%"
			}
			c.find(ruleDiff, change.Source, "the printed change is %s%s, but %s%s", plain(change.Value), sign,
				row{pair: p}.arithmetic(), where(row{pair: p}, row{}, " "))
		}
	}
}

// pairsAround returns every pair that holds one of the results.
func (c *checker) pairsAround(ids []int) []pair {
	const most = 12
	var out []pair
	for _, id := range ids[:min(len(ids), most)] {
		s := c.byID[c.result(id).Setup]
		if s == nil {
			continue
		}
		samples := s.samples[:min(len(s.samples), most)]
		mine := slices.IndexFunc(samples, func(s *sample) bool { return s.Variant == c.result(id).Variant })
		for i, other := range samples {
			if mine >= 0 && i != mine {
				p := pair{samples[min(i, mine)], samples[max(i, mine)]}
				if other.Role == parser.Baseline {
					p = pair{other, samples[mine]}
				}
				out = append(out, p)
			}
		}
	}
	return out
}

// unlike says how the sides of a pair differ beyond what their names say, or returns "".
func (c *checker) unlike(p pair) string {
	a, b := p.base, p.other
	names := strings.ToLower(a.Variant + " " + b.Variant)
	var ways []string
	differ := func(what string, x, y string, named bool) {
		if x != y && x != "" && y != "" && x != "0" && y != "0" && !named {
			ways = append(ways, fmt.Sprintf("%s (%s against %s)", what, x, y))
		}
	}
	differ("workload", a.Workload, b.Workload, strings.EqualFold(a.Workload, b.Workload))
	differ("clients", fmt.Sprint(a.Clients), fmt.Sprint(b.Clients), false)
	differ("scale", fmt.Sprint(a.Scale), fmt.Sprint(b.Scale), false)
	differ("query mode", a.Mode, b.Mode, strings.Contains(names, a.Mode) || strings.Contains(names, b.Mode))
	differ("threads", fmt.Sprint(a.Threads), fmt.Sprint(b.Threads), strings.Contains(names, "-j") || strings.Contains(names, "thread") || a.Clients != b.Clients)
	if a.Tool == "pgbench" {
		differ("duration", plain(a.Duration), plain(b.Duration), false)
	}
	return strings.Join(ways, " and ")
}

func (c *checker) checkSides() {
	var lone []*sample
	seen := map[string]bool{}
	report := func(p pair, tail string) {
		if ways := c.unlike(p); ways != "" && !seen[ways] {
			seen[ways] = true
			c.find(ruleUnlike, p.other.Source, "%s and %s also differ in %s%s", clip(p.base.Variant), clip(p.other.Variant), ways, tail)
		}
	}
	compared := map[string]bool{}
	for _, s := range c.setups {
		for _, p := range s.pairs() {
			report(p, "")
			compared[p.other.Variant] = true
		}
		if len(s.samples) == 1 && s.samples[0].Headline {
			lone = append(lone, s.samples[0])
		}
	}
	for i := 1; i < len(lone); i++ {
		p := pair{lone[i-1], lone[i]}
		if p.base.Role == parser.Candidate {
			p = pair{p.other, p.base}
		}
		if p.ordered() && p.other.Role == parser.Candidate && !compared[p.other.Variant] && p.base.Metric == p.other.Metric && p.base.Quoted == p.other.Quoted {
			report(p, ", so they are not compared")
		}
	}
}

// shortRun is the length below which start-up, caching and a single checkpoint decide the figure.
const shortRun = 60

func (c *checker) checkMethod() {
	elapsed := map[int]float64{}
	for _, run := range c.mail.Runs {
		if rate := max(run.Totals.IncludingRate.Value, run.Totals.Rate.Value); rate > 0 {
			elapsed[run.ID] = run.Totals.Processed.Value / rate
		}
	}
	var short, crowded []*parser.Result
	seconds := func(r *parser.Result) float64 {
		if r.Duration > 0 {
			return r.Duration
		}
		return elapsed[r.Run]
	}
	for i := range c.mail.Results {
		r := &c.mail.Results[i]
		if !r.Headline || r.Kind != parser.Throughput {
			continue
		}
		if s := seconds(r); s > 0 && s < shortRun-1 {
			short = append(short, r)
		}
		if r.Workload == "tpcb-like" && r.Scale > 0 && r.Clients > r.Scale {
			crowded = append(crowded, r)
		}
	}
	if len(short) > 0 {
		c.find(ruleShort, short[0].Source, "%s took under %d s (the first %s s), too short for caches and checkpoints to settle",
			phrase.Count(len(short), "run"), shortRun, phrase.Figure(seconds(short[0])))
	}
	if len(crowded) > 0 {
		c.find(ruleClients, crowded[0].Source, "%s had more clients than scale (%d at scale %d), where the default script mostly waits on its branch rows",
			phrase.Count(len(crowded), "run"), crowded[0].Clients, crowded[0].Scale)
	}
}

// checkRegressions reports the rows that lose, in a mail that claims gains and owns to no loss.
func (c *checker) checkRegressions() {
	for _, quoted := range []bool{false, true} {
		gains, owned := false, false
		for i, claim := range c.mail.Claims {
			if j := c.report.Judgements[i]; claim.Quoted == quoted {
				gains = gains || j.Verdict == Supported && c.report.Comparisons[j.Comparisons[0]].Speedup > 1 && !isNoChange(&claim)
				owned = owned || claim.Direction == parser.Worse || claim.Direction == parser.Lower && j.Verdict != Supported ||
					j.Verdict == Supported && c.report.Comparisons[j.Comparisons[0]].Speedup < 1-sameWithin
			}
		}
		var losing []row
		for _, s := range c.setups {
			for _, p := range s.pairs() {
				r := row{pair: p}
				if gains && !owned && p.ordered() && p.base.Quoted == quoted && p.base.Headline && p.base.Kind != parser.Other && p.speedup() < 1 && !r.unchanged() {
					losing = append(losing, r)
				}
			}
		}
		if len(losing) == 1 {
			c.find(ruleRegression, losing[0].other.Source, "the text passes over a loss: %s%s", losing[0].arithmetic(), where(losing[0], row{}, " "))
		} else if len(losing) > 1 {
			c.find(ruleRegression, losing[0].other.Source, "the text passes over losses: %s", listed(losing))
		}
	}
}
