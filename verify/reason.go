package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
)

var evidenceOrder = []Evidence{Significant, Suggestive, WithinNoise, SingleRun, NoEvidence}

// explain turns a ruling into a judgement with its reason.
func (c *checker) explain(claim *parser.Claim, r ruling) Judgement {
	j := Judgement{Verdict: r.verdict, Evidence: NoEvidence}
	parts := []string{"claims " + claimed(claim)}
	if claim.Amount != nil {
		low, _ := stated(claim.Amount, claim.Amount.Low)
		high, _ := stated(claim.Amount, claim.Amount.High)
		j.Claimed = new(math.Round((low+high)*500) / 1000)
	}
	if r.verdict == Unverifiable {
		j.Sense, j.Speedup = senseOf(claim, nil, false)
		j.Cause, parts = r.cause, append(parts, r.doubt)
		if len(r.rests) > 0 {
			parts = append(parts, "nearest: "+r.rests[0].arithmetic())
		}
		j.Reason = strings.Join(parts, "; ")
		return j
	}
	j.Ground = claim.Ground
	j.Sense, j.Speedup = senseOf(claim, r.rests, r.verdict == Supported)
	for _, row := range r.rests {
		i := c.list(row.pair)
		j.Comparisons = append(j.Comparisons, i)
		if e := c.report.Comparisons[i].Evidence; slices.Index(evidenceOrder, e) < slices.Index(evidenceOrder, j.Evidence) {
			j.Evidence = e
		}
	}
	j.Measured = new(r.rests[0].size(j.Claimed))
	parts = append(parts, r.rests[0].arithmetic())
	if len(r.rests) > 1 {
		parts = append(parts, summary(r.rests))
	}
	if r.note != "" {
		parts = append(parts, r.note)
	}
	if len(r.others) > 0 {
		parts = append(parts, "but "+listed(r.others))
	}
	if note := c.evidenceNote(r.rests, j); note != "" {
		parts = append(parts, note)
	}
	j.Reason = strings.Join(parts, "; ")
	return j
}

// size returns the change in percent, by the honest reading that is nearest to what was claimed.
func (r row) size(claimed *float64) float64 {
	growth := (r.growth() - 1) * 100
	if claimed == nil {
		return growth
	}
	readings := sizes(r.claim.Amount, Interval{r.growth(), r.growth()}, r.isGain())
	return slices.MinFunc(readings, func(a, b Interval) int { return cmp.Compare(math.Abs(a.Low-*claimed), math.Abs(b.Low-*claimed)) }).Low
}

func claimed(c *parser.Claim) string {
	a := c.Amount
	if a == nil {
		words := map[parser.Direction]string{
			parser.Better: "a gain", parser.Worse: "a loss", parser.Higher: "a rise", parser.Lower: "a fall", parser.Different: "a change",
			parser.Same: "no change", parser.NoWorse: "no regression", parser.NoBetter: "no gain",
		}[c.Direction]
		if c.Every {
			words += " on every row"
		}
		return words
	}
	text := plain(a.High.Value) + "%"
	if a.Factor {
		text = plain(a.High.Value) + "x"
	}
	if a.Low != a.High {
		text = plain(a.Low.Value) + "-" + text
	}
	if a.Hedged {
		text = "about " + text
	}
	if c.Direction == parser.Worse || c.Direction == parser.Lower {
		text += " " + string(c.Direction)
	}
	return strings.TrimSpace(string(a.Bound) + " " + text)
}

func plain(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func (r row) change() string {
	if r.claim != nil && r.claim.Amount != nil && r.claim.Amount.Factor && r.growth() >= 1 {
		return fmt.Sprintf("%.2fx", r.growth())
	}
	if r.claim != nil && r.claim.Amount != nil && r.claim.Amount.High.Step < 0.1 && math.Abs(r.ratio()-1) < 0.1 {
		return fmt.Sprintf("%+.3f%%", (r.ratio()-1)*100)
	}
	return phrase.Percent(r.ratio())
}

// arithmetic shows the sum that a row is: "3366 to 3634 tps is +8.0%".
func (r row) arithmetic() string {
	by := r.aggregate()
	from, to := phrase.Figure(r.base.center(by)), strings.TrimSpace(phrase.Figure(r.other.center(by))+" "+r.other.Unit)
	if r.base.Unit != r.other.Unit {
		from += " " + r.base.Unit
	}
	text := fmt.Sprintf("%s to %s is %s", from, to, r.change())
	if len(r.base.values) > 1 && len(r.other.values) > 1 {
		lead := string(by) + "s "
		if by == parser.Best {
			lead = "best runs "
		}
		text = lead + text
	}
	if r.claim != nil && r.claim.Amount != nil && !r.claim.Amount.Factor && r.base.Kind == parser.Time && r.ratio() < 0.95 {
		text += fmt.Sprintf(" (speed %s)", phrase.Percent(1/r.ratio()))
	}
	if r.claim != nil && (r.claim.Ground == parser.Named || len(r.claim.Results) > len(r.base.ids)+len(r.other.ids)) {
		text += where(r, row{}, " ")
	}
	return text
}

// where names what tells a row from another, or from none.
func where(r, other row, lead string) string {
	var a parser.Result
	variant := ""
	if other.base != nil {
		a, variant = *other.base.Result, other.other.Variant
	}
	var parts []string
	b := r.base
	if b.Clients != a.Clients && b.Clients > 0 {
		parts = append(parts, "at "+phrase.Count(b.Clients, "client"))
	}
	if b.Scale != a.Scale && b.Scale > 0 && other.base != nil {
		parts = append(parts, fmt.Sprintf("at scale %d", b.Scale))
	}
	if b.Label != a.Label && b.Label != "" {
		parts = append(parts, "for "+b.Label)
	}
	if other.base != nil && b.Workload != a.Workload && b.Workload != "" && a.Workload != "" {
		parts = append(parts, "for "+b.Workload)
	}
	if other.base != nil && b.Metric != a.Metric {
		parts = append(parts, "in "+b.Metric)
	}
	if other.base != nil && r.other.Variant != variant {
		parts = append(parts, "with "+r.other.Variant)
	}
	if len(parts) == 0 {
		return ""
	}
	return lead + strings.Join(parts, " ")
}

const mostListed = 6

// unlikeAny returns a row that differs from r, so that where can name the difference.
func unlikeAny(r row, rows []row) row {
	other := row{}
	for _, o := range rows[:min(len(rows), 30)] {
		if o.pair != r.pair && len(where(r, o, "")) > 0 && (other.base == nil || len(where(r, o, "")) > len(where(r, other, ""))) {
			other = o
		}
	}
	return other
}

func inOrder(rows []row) []row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(a.base.ID, b.base.ID) })
}

func listed(rows []row) string {
	if len(rows) > mostListed {
		low, high := slices.MinFunc(rows, byRatio), slices.MaxFunc(rows, byRatio)
		return fmt.Sprintf("%d rows from %s to %s", len(rows), phrase.Percent(low.ratio()), phrase.Percent(high.ratio()))
	}
	var parts []string
	for _, r := range inOrder(rows) {
		parts = append(parts, r.change()+where(r, unlikeAny(r, rows), " "))
	}
	return strings.Join(parts, ", ")
}

func byRatio(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) }

func summary(rows []row) string {
	if oneCandidate(rows) {
		return fmt.Sprintf("%s against %s is %s", rows[0].other.Variant, rows[0].base.Variant, listed(rows))
	}
	return "the figures give " + listed(rows)
}

// evidenceNote gives the interval of a single row, and names the weaker of several.
func (c *checker) evidenceNote(rows []row, j Judgement) string {
	if first := c.report.Comparisons[j.Comparisons[0]]; len(rows) == 1 && first.Interval != nil {
		return fmt.Sprintf("geometric means give %s, 95%% interval %s to %s (Welch's test on logarithms)",
			phrase.Percent(first.MeanRatio), phrase.Percent(first.Interval.Low), phrase.Percent(first.Interval.High))
	}
	var notes []string
	for _, level := range evidenceOrder {
		var names []string
		for _, r := range inOrder(rows) {
			if level != j.Evidence && c.report.Comparisons[c.list(r.pair)].Evidence == level && len(names) <= mostListed {
				names = append(names, where(r, unlikeAny(r, rows), ""))
			}
		}
		if len(names) > mostListed {
			names = []string{"on many rows"}
		}
		if len(names) > 0 {
			notes = append(notes, strings.ReplaceAll(string(level), "_", " ")+" "+strings.Join(names, " and "))
		}
	}
	if len(notes) > 0 && j.Evidence == Significant {
		notes[len(notes)-1] += " (Welch's test on logarithms)"
	}
	return strings.Join(notes, "; ")
}
