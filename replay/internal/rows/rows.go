// Package rows picks the comparisons of a mail that a plan is made for.
package rows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/target"
	"github.com/hearsay/hearsay/replay/internal/transcript"
	"github.com/hearsay/hearsay/verify"
)

// NoClaim stands for a mail's comparisons, in place of a claim's number.
const NoClaim = -1

// A Picker picks rows from one mail.
type Picker struct {
	Mail *checked.Mail
	Text *prose.Text
	SQL  *transcript.Reader
	// Variants are the two that the user asked for, if any.
	Variants []string
	// Assumed is set by Pick to what it had to choose.
	Assumed string
}

// Pick returns the comparisons to replay: those of one pair of variants, the one that the verdict rests on first.
func (k *Picker) Pick(claim int) ([]verify.Comparison, error) {
	all := k.Mail.Verified.Comparisons
	var rows []verify.Comparison
	if claim != NoClaim {
		for _, i := range k.Mail.Verified.Judgements[claim].Comparisons {
			rows = append(rows, all[i])
		}
	} else {
		own := slices.ContainsFunc(all, func(c verify.Comparison) bool { return !k.baseline(c).Quoted })
		rows = slices.DeleteFunc(slices.Clone(all), func(c verify.Comparison) bool {
			return own && k.baseline(c).Quoted || k.baseline(c).Kind == parser.Other
		})
	}
	if len(k.Variants) == 2 {
		return k.rowsOfPair(rows)
	}
	// psql prints a time under the setup too, and EXPLAIN one for planning.
	if k.SQL.HasSQL() && len(rows) > 1 {
		if own := list.Only(rows, func(c verify.Comparison) bool { return !k.isOfSetup(c) && !k.isMerePlanning(c, rows) }); len(own) > 0 {
			rows = own
		}
	}
	if len(rows) == 0 {
		return k.unpairedRow(claim), nil
	}
	first := rows[0]
	other := func(c verify.Comparison) bool {
		return c.Baseline.Variant != first.Baseline.Variant || c.Candidate.Variant != first.Candidate.Variant
	}
	if claim == NoClaim && slices.ContainsFunc(rows, other) {
		return nil, fmt.Errorf("the mail compares more than two variants (%s); pick two with --variants BASELINE,CANDIDATE", strings.Join(k.variantNames(), ", "))
	}
	if names := k.variantNames(); len(names) > 2 {
		k.Assumed = fmt.Sprintf("the pair that the verdict rests on, of: %s; --variants picks another", strings.Join(names, ", "))
	}
	return k.inWrittenOrder(slices.DeleteFunc(rows, other), claim), nil
}

func (k *Picker) isOfSetup(c verify.Comparison) bool {
	r := k.baseline(c)
	k.SQL.Part = r.Part
	return r.Kind == parser.Time && k.SQL.IsOfSetup(r)
}

// isMerePlanning reports whether a row is a planning time that nobody speaks of, and that is small beside another row's time.
func (k *Picker) isMerePlanning(c verify.Comparison, all []verify.Comparison) bool {
	r := k.baseline(c)
	if !strings.HasPrefix(r.Metric, "planning") || strings.Contains(strings.ToLower(k.SQL.Claim+" "+k.Mail.Subject), "plan") {
		return false
	}
	return slices.ContainsFunc(all, func(o verify.Comparison) bool {
		other := k.baseline(o)
		return other.Kind == parser.Time && other.Metric != r.Metric && other.Value*other.Common > 10*r.Value*r.Common
	})
}

// IsUnlikely reports whether the parser gives a reading less than even odds. One with no confidence was read by rule or by hand.
func IsUnlikely(confidence float64) bool { return confidence > 0 && confidence < 0.5 }

// unpairedRow returns the row of two figures that the mail compares without naming sides: each is that of a statement or a
// script of its own, and they give the claim's amount or are the only two.
func (k *Picker) unpairedRow(claim int) []verify.Comparison {
	figures, work := k.SQL.FiguresOfKnownWork()
	onlyTwo := len(figures) == 2
	var j verify.Judgement
	if claim != NoClaim {
		j = k.Mail.Verified.Judgements[claim]
	}
	aboutThem := j.Cause == parser.Unpaired || j.Cause == parser.Ambiguous
	var fitting [][2]*parser.Result
	for i, a := range figures {
		for n, b := range figures[i+1:] {
			fits := onlyTwo && (aboutThem || claim == NoClaim && work[i] == work[i+1+n])
			if j.Claimed != nil {
				fits = (onlyTwo || aboutThem) && gives(b.Value*b.Common/(a.Value*a.Common), *j.Claimed)
			}
			if fits && a.Metric == b.Metric && a.Clients == b.Clients && a.Scale == b.Scale {
				fitting = append(fitting, [2]*parser.Result{a, b})
			}
		}
	}
	if len(fitting) != 1 {
		return nil
	}
	a, b := fitting[0][0], fitting[0][1]
	k.Assumed = fmt.Sprintf("the times at %s and %s, in that order", k.SQL.Place(a.Span), k.SQL.Place(b.Span))
	inFirstUnit := b.Value * b.Common / a.Common
	return []verify.Comparison{{
		Baseline: verify.Side{Results: []int{a.ID}, Value: a.Value}, Candidate: verify.Side{Results: []int{b.ID}, Value: inFirstUnit}, Ratio: inFirstUnit / a.Value,
	}}
}

// gives reports whether a ratio is within a quarter of a change in percent, whichever side is taken as the base.
func gives(ratio, percent float64) bool {
	near := func(change float64) bool { return change > 0.75*percent && change < 1.25*percent }
	larger := max(ratio, 1/ratio)
	return near(100*(larger-1)) || near(100*(1-1/larger))
}

// inWrittenOrder makes the first of two values of a setting the baseline, as in "fsync = on" and then "fsync = off".
func (k *Picker) inWrittenOrder(rows []verify.Comparison, claim int) []verify.Comparison {
	a, b := k.baseline(rows[0]), k.Mail.Result(rows[0].Candidate.Results[0])
	values := len(k.Text.SettingsIn(a.Variant)) > 0 && len(k.Text.SettingsIn(b.Variant)) > 0 && k.Text.BuildWords(a.Variant+" "+b.Variant) == ""
	oneSided := claim != NoClaim && slices.Contains([]parser.Direction{parser.NoWorse, parser.NoBetter}, k.Mail.Parsed.Claims[claim].Direction)
	for i, c := range rows {
		if values && !oneSided && a.Start > b.Start {
			rows[i] = verify.Comparison{Baseline: c.Candidate, Candidate: c.Baseline, Ratio: 1 / c.Ratio}
		}
	}
	return rows
}

func (k *Picker) baseline(c verify.Comparison) *parser.Result {
	return k.Mail.Result(c.Baseline.Results[0])
}

func (k *Picker) variantNames() []string {
	var names []string
	for _, c := range k.Mail.Verified.Comparisons {
		for _, name := range []string{c.Baseline.Variant, c.Candidate.Variant} {
			if !slices.Contains(names, name) && len(names) < 30 {
				names = append(names, name)
			}
		}
	}
	return names
}

// rowsOfPair sets the two variants that the user picked against each other, in the setups that the rows are from.
func (k *Picker) rowsOfPair(rows []verify.Comparison) ([]verify.Comparison, error) {
	sideOf := func(setup int, name string) (verify.Side, bool) {
		for _, c := range k.Mail.Verified.Comparisons {
			for _, s := range []verify.Side{c.Baseline, c.Candidate} {
				if k.baseline(c).Setup == setup && strings.EqualFold(s.Variant, strings.TrimSpace(name)) {
					return s, true
				}
			}
		}
		return verify.Side{}, false
	}
	var out []verify.Comparison
	seen := map[int]bool{}
	for _, row := range rows {
		setup := k.baseline(row).Setup
		a, hasA := sideOf(setup, k.Variants[0])
		b, hasB := sideOf(setup, k.Variants[1])
		if hasA && hasB && !seen[setup] {
			seen[setup], out = true, append(out, verify.Comparison{Baseline: a, Candidate: b, Ratio: b.Value / a.Value})
		}
	}
	if len(out) == 0 {
		return nil, fmt.Errorf("the mail does not compare %q with %q; its variants are: %s", k.Variants[0], k.Variants[1], strings.Join(k.variantNames(), ", "))
	}
	return out, nil
}

// Candidates lists what to try, best first: own claims with figures, the comparisons, and own claims without.
// With claimsFirst, those that have an amount come before the comparisons.
func Candidates(mail *checked.Mail, claimsFirst bool) []int {
	var with, without []int
	for i, c := range mail.Parsed.Claims {
		switch {
		case c.Quoted || mail.ClaimIDs[i] == "" || IsUnlikely(c.Confidence):
		case len(mail.Verified.Judgements[i].Comparisons) > 0:
			with = append(with, i)
		default:
			without = append(without, i)
		}
	}
	slices.SortStableFunc(without, func(a, b int) int { return target.Rank(mail.Parsed.Claims[a]) - target.Rank(mail.Parsed.Claims[b]) })
	const most = 20
	if with, without = with[:min(len(with), most)], without[:min(len(without), most)]; len(mail.Verified.Comparisons) == 0 {
		return append(without, NoClaim)
	}
	// The figures are a better target than a claim that has no amount.
	sized := 0
	for claimsFirst && sized < len(without) && target.Rank(mail.Parsed.Claims[without[sized]]) == 0 {
		sized++
	}
	return slices.Concat(with, without[:sized], []int{NoClaim}, without[sized:])
}
