package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/link"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/stated"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// ids holds the ID of each result in the report.
type ids map[*result.Result]int

// report writes what the stages found in the exported types.
func (r *reading) report() *Report {
	out := &Report{}
	var id ids
	out.Results, id = r.results()
	for _, l := range r.links {
		if l.Stands {
			out.Claims = append(out.Claims, r.claim(l, id))
		}
	}
	if len(out.Results)+len(out.Claims) == 0 {
		return out
	}
	out.Runs, out.Changes, out.Concedes = r.runs(out.Results), r.changes(id), claim.Concedes(r.page)
	machines := stated.Machines(r.doc)
	r.addConditions(out.Results, machines)
	voice := 0
	if kept := r.kept(); len(kept) > 0 && !slices.ContainsFunc(out.Results, func(r Result) bool { return !r.Quoted }) {
		voice = kept[0].Block.Voice
	}
	out.Stated = statedIn(r.doc, voice, machines)
	return out
}

// claimed returns the setups that some claim speaks of.
func (r *reading) claimed() map[*label.Setup]bool {
	claimed := map[*label.Setup]bool{}
	for _, l := range r.links {
		for _, s := range slices.Concat(l.Setups, l.Others) {
			claimed[s] = claimed[s] || l.Stands && (l.Amount != nil || l.Side != "" || !s.Tentative)
		}
	}
	return claimed
}

// kept leaves out the results that are no speeds, unless they stand beside speeds or a claim speaks of them.
func (r *reading) kept() []*label.Result {
	wanted, beside := r.claimed(), map[*layout.Section]bool{}
	for _, f := range r.labelled.Results {
		beside[f.Block.Section] = beside[f.Block.Section] || f.Measure.Kind.IsSpeed()
	}
	return slices.DeleteFunc(slices.Clone(r.labelled.Results), func(f *label.Result) bool { return !beside[f.Block.Section] && !wanted[f.Setup] })
}

func (r *reading) results() ([]Result, ids) {
	var out []Result
	id, runs, claimed := ids{}, runCounter{}, r.claimed()
	for _, f := range r.kept() {
		v := Result{
			ID: len(out) + 1, Number: Number{f.Value, f.Step}, Spread: f.Spread, Kind: Kind(f.Measure.Kind), Metric: f.Metric(), Basis: Basis(f.Basis),
			Headline: f.Headline && !f.Summary, Aggregate: Aggregate(f.Aggregate), KindAssumed: f.Assumed, Separator: separators[f.Style],
			Setup: f.Setup.ID, Label: caseOf(f.Setup), Config: Config(f.Config), Source: sourceOf(r.doc, f.Start, f.End),
		}
		if u := f.Measure.Unit; u != nil {
			v.Unit, v.Common = u.Name, u.Common
		}
		if f.Setup.Tentative && !claimed[f.Setup] {
			v.Label = strings.Trim(v.Label+", "+clip(f.Variant.Words.String(), longestName), ", ")
		} else if f.Variant != nil {
			v.Variant, v.Role, v.RoleAssumed = clip(f.Variant.Name, longestName), Role(f.Variant.Role), f.Variant.Assumed
		}
		v.Run = runs.of(f, v)
		out, id[f.Result] = append(out, v), v.ID
	}
	return out, id
}

var separators = map[token.Style]Separator{token.EitherComma: Customary, token.EitherPoint: Customary, token.Guessed: Guessed}

const longestName = 200

func caseOf(s *label.Setup) string {
	var names []string
	for _, g := range s.Cases {
		names = append(names, g.Name.String())
	}
	return clip(strings.Join(names, ", "), longestName)
}

func clip(text string, most int) string {
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return text
}

func (r *reading) changes(id ids) []PrintedChange {
	type column struct {
		block *layout.Block
		label *layout.Label
	}
	var out []PrintedChange
	columns, compared := map[column]int{}, map[*result.Result]bool{}
	for _, f := range r.labelled.Results {
		compared[f.Result] = id[f.Result] > 0 && len(f.Setup.Variants) > 1
	}
	for _, c := range r.sifted.Changes {
		v := PrintedChange{Number: Number{c.Value, c.Step}, Percent: c.Percent, Source: sourceOf(r.doc, c.Start, c.End)}
		for _, f := range c.From {
			if compared[f] {
				v.Results = append(v.Results, id[f])
			}
		}
		if at := (column{c.Block, c.Column}); len(v.Results) > 0 {
			if columns[at] == 0 {
				columns[at] = len(columns) + 1
			}
			v.Column = columns[at]
			out = append(out, v)
		}
	}
	return out
}

func (r *reading) claim(l *link.Link, id ids) Claim {
	results := func(setups []*label.Setup) (out []int) {
		for _, s := range setups {
			for _, f := range s.Results {
				if id[f.Result] > 0 {
					out = append(out, id[f.Result])
				}
			}
		}
		return out
	}
	c := Claim{
		Text: claimText(l.Sentence.Tokens, l.Phrase), Phrase: l.Phrase.String(), Direction: Direction(l.Direction),
		Results: results(l.Setups), Others: results(l.Others), Ground: Ground(l.Ground),
		Subject: clip(l.Side, longestName), Against: clip(l.Against, longestName), EitherWay: l.EitherWay, Every: l.Every, Average: l.Average,
		Source: sourceOf(r.doc, l.Sentence.Start, l.Sentence.End),
	}
	c.Amount = amountOf(l.Amount)
	if l.Doubt != nil {
		c.Doubt, c.Cause = l.Doubt.String(), Cause(l.Doubt.Cause())
	}
	return c
}

// claimText returns a sentence, cut to the words around its phrase if it is long.
func claimText(sentence, phrase token.List) string {
	const longest = 400
	for len(sentence) > 1 && sentence.Last().End-sentence[0].Start > longest && len(sentence.String()) > longest {
		if phrase[0].Start-sentence[0].Start > sentence.Last().End-phrase.Last().End {
			sentence = sentence[1:]
		} else {
			sentence = sentence[:len(sentence)-1]
		}
	}
	return clip(sentence.String(), longest)
}

// A runCounter numbers runs. Typed figures are one run while they stand in one row under one variant and measure different things.
type runCounter struct {
	last    int
	open    openRun
	metrics []string
}

type openRun struct {
	block   *layout.Block
	row     int
	variant string
	config  gloss.Config
}

func (c *runCounter) of(f *label.Result, v Result) int {
	at := openRun{f.Block, f.Row, v.Variant, f.Config}
	if f.Block.Run != nil {
		at = openRun{block: f.Block}
	}
	if at != c.open || f.Block.Run == nil && slices.Contains(c.metrics, v.Metric) {
		c.last, c.open, c.metrics = c.last+1, at, nil
	}
	c.metrics = append(c.metrics, v.Metric)
	return c.last
}
