package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/link"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/stated"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// ids holds the ID of each result in the report.
type ids map[*result.Result]int

// report writes what the stages found in the exported types.
func (r *reading) report() *Report {
	out := &Report{}
	var id ids
	out.Results, id = r.results()
	for _, l := range r.links {
		if l.Stands() {
			out.Claims = append(out.Claims, r.claim(l, id))
		}
	}
	if len(out.Results)+len(out.Claims) == 0 {
		return out
	}
	out.Runs, out.Changes, out.Concedes = r.runs(out.Results), r.changes(id), claim.Concedes(r.page)
	if len(out.Claims) > 0 && len(out.Results) > 0 {
		out.Figures = figuresOf(r.doc)
	}
	machines := stated.Machines(r.doc)
	r.addConditions(out.Results, machines)
	voice := 0
	if kept := r.paired.Results; len(kept) > 0 && !slices.ContainsFunc(out.Results, func(r Result) bool { return !r.Quoted }) {
		voice = kept[0].Block.Voice
	}
	out.Stated = statedIn(r.doc, voice, machines)
	return out
}

func (r *reading) results() ([]Result, ids) {
	var out []Result
	id, runs := ids{}, runCounter{}
	for _, f := range r.paired.Results {
		v := Result{
			ID: len(out) + 1, Number: Number{f.Value, f.Step}, Spread: f.Spread, Kind: Kind(f.Measure.Kind), Metric: f.Metric(), Basis: basisOf(f), Confidence: f.Confidence,
			Headline: f.Headline && !f.Summary, Aggregate: Aggregate(f.Aggregate), KindAssumed: f.Assumed, Separator: separators[f.Style],
			Setup: f.Setup.ID, Label: caseOf(f.Setup), Config: Config(f.Config), Source: sourceOf(r.doc, f.Start, f.End),
		}
		if run := f.Block.Run; run != nil && run.Runs > 0 {
			v.Aggregate, v.Spread, v.Repeats = Mean, run.Deviation, run.Runs
		}
		if row := f.Posted; row != nil && row.High > 0 {
			v.Paired = &Paired{Baseline: row.Baseline, Candidate: row.Candidate, Low: row.Low, High: row.High, Rounds: row.Runs}
		}
		if u := f.Measure.Unit; u != nil {
			v.Unit, v.Common = u.Name, u.Common
		}
		if side := f.Variant; side != nil {
			v.Variant, v.Role, v.RoleAssumed, v.Pairing = clip(side.Name, longestName), Role(side.Role), side.Assumed, side.Confidence
		}
		v.Run = runs.of(f, v)
		out, id[f.Result] = append(out, v), v.ID
	}
	return out, id
}

var separators = map[token.Style]Separator{token.EitherComma: Customary, token.EitherPoint: Customary, token.Guessed: Guessed}

func basisOf(f *pair.Result) Basis {
	switch {
	case f.Block.Run != nil:
		return FromTool
	case f.InProse && len(f.Setup.Variants) < 2:
		return Reported
	}
	return Compared
}

const longestName = 200

func caseOf(s *pair.Setup) string {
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
	for _, f := range r.paired.Results {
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
	results := func(setups []*pair.Setup) (out []int) {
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
	c.Amount, c.Confidence, c.Linking = amountOf(l.Amount), l.Confidence, l.Blind
	if l.Metric.Class&vocab.Metric != 0 {
		c.Kind = Kind(gloss.KindOf(l.Metric.Class))
	}
	if l.Doubt != nil {
		c.Doubt, c.Cause = l.Doubt.String(), Cause(l.Doubt.Cause)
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

func (c *runCounter) of(f *pair.Result, v Result) int {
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
