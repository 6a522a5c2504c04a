package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
)

// unlike says how the sides of a pair differ beyond what their names say, or returns "".
func unlike(p pair) string {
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

// unlikeSides finds sides that differ in more than the thing compared, where the tool's own output says so.
func unlikeSides(c *checker, report reporter) {
	printed := map[int]parser.Config{}
	for _, run := range c.mail.Runs {
		printed[run.ID] = run.Config
	}
	asPrinted := func(s *sample) *sample {
		r := *s.Result
		r.Config = printed[r.Run]
		return &sample{Result: &r}
	}
	seen, compared := map[string]bool{}, map[string]bool{}
	try := func(p pair, tail string) {
		if ways := unlike(pair{asPrinted(p.base), asPrinted(p.other)}); ways != "" && !seen[ways] && p.ordered() && isDatabaseRun(p.base.Result) {
			seen[ways] = true
			report(p.other.Source, "%s and %s also differ in %s%s", p.base.Variant, p.other.Variant, ways, tail)
		}
	}
	var lone []*sample
	for _, s := range c.setups {
		for _, p := range s.pairs() {
			try(p, "")
			compared[p.other.Variant] = true
		}
		if len(s.samples) == 1 && s.samples[0].Headline {
			lone = append(lone, s.samples[0])
		}
	}
	if len(lone) != 2 {
		return
	}
	p := pair{lone[0], lone[1]}
	if p.base.Role == parser.Candidate {
		p = pair{p.other, p.base}
	}
	if p.other.Role == parser.Candidate && !compared[p.other.Variant] && p.base.Metric == p.other.Metric && p.base.Quoted == p.other.Quoted {
		try(p, ", so they are not compared")
	}
}

func isDatabaseRun(r *parser.Result) bool { return r.Tool == "pgbench" || r.Tool == "sysbench" }

// comparedRates returns the throughputs of pgbench that are one side of a comparison, and pass a test.
func (c *checker) comparedRates(test func(*parser.Result) bool) []*parser.Result {
	var out []*parser.Result
	for i := range c.mail.Results {
		r := &c.mail.Results[i]
		if s := c.byID[r.Setup]; s != nil && len(s.samples) > 1 && r.Headline && r.Kind == parser.Throughput && r.Tool == "pgbench" && test(r) {
			out = append(out, r)
		}
	}
	return out
}

// shortRun finds comparisons of runs so short that start-up, caching and a single checkpoint decide the figure.
func shortRun(c *checker, report reporter) {
	const longest = 10 // seconds
	elapsed := map[int]float64{}
	for _, run := range c.mail.Runs {
		if rate := max(run.Totals.IncludingRate.Value, run.Totals.Rate.Value); rate > 0 {
			elapsed[run.ID] = run.Totals.Processed.Value / rate
		}
	}
	seconds := func(r *parser.Result) float64 { return cmp.Or(elapsed[r.Run], r.Duration) }
	if short := c.comparedRates(func(r *parser.Result) bool { return seconds(r) > 0 && seconds(r) < longest+0.5 }); len(short) > 0 {
		report(short[0].Source, "%s took %d s or less (the first %s s), too short for caches and checkpoints to settle",
			phrase.Count(len(short), "run"), longest, phrase.Figure(seconds(short[0])))
	}
}

func clientsExceedScale(c *checker, report reporter) {
	if crowded := c.comparedRates(func(r *parser.Result) bool { return r.Workload == "tpcb-like" && r.Scale > 0 && r.Clients > r.Scale }); len(crowded) > 0 {
		report(crowded[0].Source, "%s had more clients than scale (%d at scale %d), where the default script mostly waits on its branch rows",
			phrase.Count(len(crowded), "run"), crowded[0].Clients, crowded[0].Scale)
	}
}

// unmentionedRegression finds rows that clearly lose, in the same sweep as a gain that is claimed, where no sentence owns to any loss.
func unmentionedRegression(c *checker, report reporter) {
	const clearly = 0.9 // speedup
	if c.mail.Concedes {
		return
	}
	var lost []pair
	for _, s := range c.setups {
		for _, p := range s.pairs() {
			if p.ordered() && c.isSure(p) && p.base.Basis != parser.Reported && p.speedup() < clearly && !(row{pair: p}).unchanged() {
				lost = append(lost, p)
			}
		}
	}
	for i, claim := range c.mail.Claims {
		j := c.report.Judgements[i]
		if j.Verdict != Supported || j.Ground == parser.Distant || isUnsure(claim.Linking, sureLink) || claim.EitherWay || isNoChange(&claim) || c.report.Comparisons[j.Comparisons[0]].Speedup <= 1 {
			continue
		}
		won := c.result(c.report.Comparisons[j.Comparisons[0]].Candidate.Results[0])
		var losing []row
		for _, p := range lost {
			alike := p.other.Variant == won.Variant && p.other.Metric == won.Metric && p.other.Unit == won.Unit && p.other.Quoted == won.Quoted
			covered := p.other.Label == won.Label || j.Ground == parser.Adjacent && claim.Doubt == ""
			if alike && covered && won.Unit != "" {
				losing = append(losing, row{pair: p})
			}
		}
		if len(losing) > 0 {
			worst := slices.MinFunc(losing, func(a, b row) int { return cmp.Compare(a.speedup(), b.speedup()) })
			report(worst.other.Source, "the text passes over a loss in %s: %s%s", phrase.Count(len(losing), "row"), worst.arithmetic(), where(worst, row{}, " "))
			return
		}
	}
}
