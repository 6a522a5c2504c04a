package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/hearsay/hearsay/internal/text/median"
	"github.com/hearsay/hearsay/parser"
)

// A Comparison is two variants' results under one configuration.
type Comparison struct {
	Baseline, Candidate Side
	// Ratio is candidate over baseline, in like units.
	Ratio float64
	// Speedup is above 1 when the candidate is better. It is 0 for a metric that is neither a throughput nor a time.
	Speedup float64
	// Interval is the 95% interval of MeanRatio, the ratio of the geometric means. It is widened to hold Ratio,
	// which is usually of medians, where it would not. It is nil, and MeanRatio 0, if a side has one figure and the mail prints none.
	Interval  *Interval
	MeanRatio float64
	Evidence  Evidence
	// Confidence is that of the least sure of its results, or of their pairing. It is 0 where no weights were asked.
	Confidence float64
}

// A Side is one variant's part of a comparison.
type Side struct {
	Variant string
	Results []int   // IDs
	Value   float64 // their median, or the aggregate that the author names
}

// A setup is the results that may be compared with each other.
type setup struct {
	samples []*sample
	// reference is the side that a claim sets the others against, where the figures name no baseline.
	reference *sample
}

// A sample is one variant's repeats within a setup.
type sample struct {
	*parser.Result // the first
	ids            []int
	values         []float64 // in the first one's unit
	named          parser.Aggregate
}

func (s *sample) center(by parser.Aggregate) float64 {
	switch {
	case by == parser.Mean:
		return mean(s.values)
	case by == parser.Best && s.Kind == parser.Time:
		return slices.Min(s.values)
	case by == parser.Best:
		return slices.Max(s.values)
	}
	return median.Of(s.values)
}

// inUnitsOf returns what a value of s is multiplied by to be in the unit of other.
func (s *sample) inUnitsOf(other *parser.Result) float64 {
	if s.Common == 0 || other.Common == 0 {
		return 1
	}
	return s.Common / other.Common
}

func (c *checker) compareAll() {
	c.byID, c.chosen, c.listed = map[int]*setup{}, map[string]*sample{}, map[[2]*sample]int{}
	type key struct {
		setup   int
		variant string
	}
	samples, headlined := map[key]*sample{}, map[key]bool{}
	for _, r := range c.mail.Results {
		headlined[key{r.Setup, r.Variant}] = headlined[key{r.Setup, r.Variant}] || r.Headline
	}
	var summaries []*parser.Result
	for i := range c.mail.Results {
		r := &c.mail.Results[i]
		k := key{r.Setup, r.Variant}
		if r.Variant == "" || r.Value <= 0 {
			continue
		}
		if !r.Headline && headlined[k] {
			summaries = append(summaries, r)
			continue
		}
		if c.byID[r.Setup] == nil {
			c.byID[r.Setup] = &setup{}
			c.setups = append(c.setups, c.byID[r.Setup])
		}
		if samples[k] == nil {
			samples[k] = &sample{Result: r}
			c.byID[r.Setup].samples = append(c.byID[r.Setup].samples, samples[k])
		}
		samples[k].add(r)
	}
	for _, r := range summaries {
		if s := samples[key{r.Setup, r.Variant}]; s != nil {
			s.named = cmp.Or(s.named, r.Aggregate)
		}
	}
	for i := range c.mail.Claims {
		c.orient(&c.mail.Claims[i])
	}
	for _, s := range c.setups {
		for _, p := range s.pairs() {
			if p.base.Headline {
				c.list(p)
			}
		}
	}
}

// orient turns the comparisons that have no baseline the way that a claim about them reads.
// That gives them no roles, and so never counts against the claim.
func (c *checker) orient(claim *parser.Claim) {
	if len(claim.Sides) > 0 {
		return
	}
	for _, id := range claim.Results {
		s := c.byID[c.result(id).Setup]
		if s == nil || s.reference != nil {
			continue
		}
		if s.reference = s.named(claim.Against); s.reference != nil || len(s.samples) != 2 || claim.Doubt != "" && claim.Amount == nil {
			continue
		}
		flipped := row{pair: pair{s.samples[1], s.samples[0]}, claim: claim}
		directed := !isNoChange(claim) && claim.Direction != parser.Different
		if claim.Subject == s.samples[0].Variant || claim.Subject == "" && directed && (flipped.holds(true) || claim.Ground == parser.Inline && claim.Amount != nil) && flipped.growth() > 1 {
			s.reference = s.samples[1]
		}
	}
}

func (s *setup) named(variant string) *sample {
	if i := slices.IndexFunc(s.samples, func(s *sample) bool { return s.Variant == variant }); i >= 0 {
		return s.samples[i]
	}
	return nil
}

// A pair is a comparison with its samples.
type pair struct{ base, other *sample }

// pairs sets each candidate against each baseline or, where the mail names none, each variant against the first.
func (s *setup) pairs() []pair {
	base := s.samples[max(0, slices.IndexFunc(s.samples, func(s *sample) bool { return s.Role == parser.Baseline }))]
	if base.Role != parser.Baseline && s.reference != nil {
		base = s.reference
	} else if base.Role == parser.Candidate {
		base = s.samples[max(0, slices.IndexFunc(s.samples, func(s *sample) bool { return s.Role == "" }))]
	}
	var out []pair
	for _, from := range s.samples {
		for _, other := range s.samples {
			if from != base && from.Role != parser.Baseline {
				break
			} else if other != from && other.Role != parser.Baseline {
				out = append(out, pair{from, other})
			}
		}
	}
	return out
}

// ordered reports whether the mail says which side is the reference.
func (p pair) ordered() bool { return p.base.Role == parser.Baseline && !p.base.RoleAssumed }

func (p pair) aggregate() parser.Aggregate { return cmp.Or(p.other.named, p.base.named, parser.Median) }

func (p pair) ratioBy(by parser.Aggregate) float64 {
	return p.other.center(by) * p.other.inUnitsOf(p.base.Result) / p.base.center(by)
}

func (p pair) ratio() float64 { return p.ratioBy(p.aggregate()) }

// speedup is above 1 when the other side is better. For a metric of unknown kind it is the ratio.
func (p pair) speedup() float64 {
	if p.base.Kind == parser.Time {
		return 1 / p.ratio()
	}
	return p.ratio()
}

// list returns the pair's index among the report's comparisons, adding it if it is new.
func (c *checker) list(p pair) int {
	key := [2]*sample{p.base, p.other}
	if i, ok := c.listed[key]; ok {
		return i
	}
	out := Comparison{
		Baseline:   Side{p.base.Variant, p.base.ids, p.base.center(p.aggregate())},
		Candidate:  Side{p.other.Variant, p.other.ids, p.other.center(p.aggregate())},
		Ratio:      p.ratio(),
		Confidence: c.confidence(p),
	}
	if p.base.Kind != parser.Other {
		out.Speedup = p.speedup()
	}
	if out.Evidence, out.Interval = p.evidence(); out.Interval != nil {
		out.MeanRatio = math.Exp(mean(logs(p.other.values))-mean(logs(p.base.values))) * p.other.inUnitsOf(p.base.Result)
	}
	c.listed[key] = len(c.report.Comparisons)
	c.report.Comparisons = append(c.report.Comparisons, out)
	return c.listed[key]
}

func (c *checker) confidence(p pair) float64 {
	least := 1.0
	for _, id := range slices.Concat(p.base.ids, p.other.ids) {
		least = min(least, c.result(id).Confidence, c.result(id).Pairing)
	}
	return least
}

// moments returns those of the side's runs, times some factor: from the runs themselves, or from a mean with its deviation.
func (s *sample) moments(by float64) moments {
	if len(s.values) == 1 {
		spread := s.Spread / s.Value
		return moments{math.Log(s.Value * by), spread * spread, float64(s.Repeats)}.rounded(s.Step * by)
	}
	return summarise(scaled(s.values, by), s.Step*by)
}

// printed returns the interval that the mail prints for just these two figures.
func (p pair) printed() (Interval, bool) {
	first, second := p.base, p.other
	if first.Start > second.Start {
		first, second = second, first
	}
	row := first.Paired
	if row == nil || second.Paired == nil || *second.Paired != *row ||
		!slices.Equal(first.values, []float64{row.Baseline}) || !slices.Equal(second.values, []float64{row.Candidate}) {
		return Interval{}, false
	}
	if first != p.base {
		return Interval{1 / row.High, 1 / row.Low}, true
	}
	return Interval{row.Low, row.High}, true
}

func (s *sample) isRepeated() bool { return max(len(s.values), s.Repeats) > 1 }

func (p pair) evidence() (Evidence, *Interval) {
	units := p.other.inUnitsOf(p.base.Result)
	interval, isPrinted := p.printed()
	if !isPrinted && !(p.base.isRepeated() && p.other.isRepeated()) {
		return SingleRun, nil
	}
	if !isPrinted {
		interval = welch(p.base.moments(1), p.other.moments(units))
	}
	a, b := p.base.values, scaled(p.other.values, units)
	interval = Interval{min(interval.Low, p.ratio()), max(interval.High, p.ratio())}
	switch {
	case !interval.holds(1):
		return Significant, &interval
	case min(len(a), len(b)) > 1 && (slices.Max(a) < slices.Min(b) || slices.Max(b) < slices.Min(a)):
		return Suggestive, &interval
	}
	return WithinNoise, &interval
}

// noise returns the spread of the mail's own repeats, as a share of the value.
func (p pair) noise() float64 {
	spread := func(s *sample) float64 {
		return max((slices.Max(s.values)-slices.Min(s.values))/s.center(parser.Median), s.Spread/s.Value)
	}
	if p.base.Spread > 0 && p.other.Spread > 0 {
		return spread(p.base) + spread(p.other) // the two ± ranges overlap
	}
	return max(spread(p.base), spread(p.other))
}

// ratios returns the ranges that the ratio may honestly be said to lie in:
// by each usual aggregate, and allowing for the rounding of the printed figures.
func (p pair) ratios() []Interval {
	by := []parser.Aggregate{p.aggregate()}
	if len(p.base.values) > 1 || len(p.other.values) > 1 {
		by = append(by, parser.Median, parser.Mean)
	}
	var out []Interval
	for _, aggregate := range by {
		a, b := p.base.center(aggregate), p.other.center(aggregate)
		da, db, units := min(p.base.Step, a)/2, min(p.other.Step, b)/2, p.other.inUnitsOf(p.base.Result)
		out = append(out, Interval{(b - db) / (a + da) * units, (b + db) / (a - da) * units})
	}
	return out
}
