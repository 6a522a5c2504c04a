package correction

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// Corrected is the basis of a result that a correction adds.
const Corrected = "corrected"

// Marks say what of a report comes from a correction.
type Marks struct {
	Results map[int]bool  // by ID
	Setups  map[int]bool  // that gained, lost or changed a result
	Claims  map[int]bool  // by index: those that are added, changed or tied, or speak of such a setup
	Ties    map[int]Claim // by index: the entries that name a claim's figures
	Kept    []int         // for each claim, its index before; an added one's is past the end
	Note    string
	Misfit  string // why the correction no longer fits

	loose *Mistake // the first tie that gives its claim no sides
}

// A row is a result while it is being corrected.
type row struct {
	parser.Result
	before parser.Result // with no ID if it is added
	given  fields
	edited bool
}

// A place is where something starts. Its end may differ from one reading to another.
type place struct{ part, start int }

func placeOf(s parser.Source) place { return place{s.Part, s.Start} }

// Apply changes a report as some edits say.
func Apply(report *parser.Report, e *Edits) Marks {
	marks := Marks{Results: map[int]bool{}, Setups: map[int]bool{}, Claims: map[int]bool{}, Ties: map[int]Claim{}, Note: e.note}
	if e.Misfit != nil {
		marks.Misfit = e.Misfit.Text
	}
	re := e.applyToResults(report, &marks)
	e.applyToClaims(report, re, &marks)
	return marks
}

func (e *Edits) applyToResults(report *parser.Report, marks *Marks) Rereading {
	re := Rereading{Before: report.Results, Now: map[int]parser.Result{}, Gained: map[int]bool{}}
	rows := editRows(re.Before, e.results, marks.Setups)
	regroup(rows)
	assignRoles(rows)

	paired := map[int]bool{} // the setups whose sides a person has spoken of
	for _, r := range rows {
		paired[r.Setup] = paired[r.Setup] || r.before.ID == 0 || r.given.Role != nil || r.given.Variant != nil || r.given.Setup != nil
	}
	report.Results = nil
	for i, r := range rows {
		r.ID, r.Metric = i+1, cmp.Or(r.Metric, string(r.Kind))
		if paired[r.Setup] {
			r.Pairing = 1
		}
		if r.edited || r.Role != r.before.Role || r.Variant != r.before.Variant {
			marks.Results[r.ID], marks.Setups[r.Setup], marks.Setups[r.before.Setup] = true, true, true
		}
		if r.before.ID > 0 {
			re.Now[r.before.ID] = r.Result
		} else {
			re.Gained[r.Setup] = true
		}
		report.Results = append(report.Results, r.Result)
	}
	// A finding is made only on figures whose reading is beyond doubt.
	report.Changes = only(report.Changes, func(c parser.PrintedChange) bool { return len(re.ids(c.Results)) == len(c.Results) })
	for i := range report.Changes {
		report.Changes[i].Results = re.ids(report.Changes[i].Results)
	}
	report.Runs = only(report.Runs, func(run parser.Run) bool {
		return !slices.ContainsFunc(re.Before, func(r parser.Result) bool { return r.Run == run.ID && r.Headline && re.Now[r.ID].ID == 0 })
	})
	return re
}

func (e *Edits) applyToClaims(report *parser.Report, re Rereading, marks *Marks) {
	all := e.withAdded(report.Claims)
	report.Claims = nil
	for i, c := range all {
		edit := e.of(c)
		if edit.Drop {
			continue
		}
		touched := edit.added || !edit.saysNothing() ||
			slices.ContainsFunc(c.Results, func(id int) bool { return marks.Setups[re.Before[id-1].Setup] })
		if edit.added || !edit.saysNothing() {
			c.Confidence = 1
		}
		re.Relink(&c)
		switch edit.change(&c); {
		case edit.FiguresIn != "":
			marks.Ties[len(report.Claims)] = edit.Claim
			c.Results, c.Others, c.Sides, c.Ground = nil, nil, nil, ""
			c.Cause, c.Doubt = parser.FiguresElsewhere, "a correction says that its figures are in "+edit.FiguresIn
		case edit.isTie():
			marks.Ties[len(report.Claims)] = edit.Claim
			if err := edit.Tie(&c, report.Results); err != nil && marks.loose == nil {
				marks.loose = edit.mistake(edit.keyOf(edit.values()[0]), "%v", err)
			}
		case marks.Misfit != "" && len(c.Results) > 0:
			c.Doubt, c.Cause, touched = "a correction of the figures no longer fits", parser.Ambiguous, true
		}
		marks.Claims[len(report.Claims)] = touched
		report.Claims, marks.Kept = append(report.Claims, c), append(marks.Kept, i)
	}
}

// withAdded returns some claims, and after them those that the edits add.
func (e *Edits) withAdded(claims []parser.Claim) []parser.Claim {
	claims = slices.Clone(claims)
	for _, edit := range e.claims {
		if edit.added {
			claims = append(claims, edit.claim)
		}
	}
	return claims
}

// of returns the edit of a claim, if it has one.
func (e *Edits) of(c parser.Claim) (last claimEdit) {
	for _, edit := range e.claims {
		if edit.names(c) && !last.Drop {
			last = edit
		}
	}
	return last
}

// editRows drops, changes and adds results. It notes the setups that lose one.
func editRows(results []parser.Result, edits []resultEdit, shrunk map[int]bool) []*row {
	var rows []*row
	at, runs := map[place]*row{}, 0
	for _, r := range results {
		rows, runs = append(rows, &row{Result: r, before: r}), max(runs, r.Run)
		at[placeOf(r.Source)] = rows[len(rows)-1]
	}
	dropped := map[*row]bool{}
	for _, edit := range edits {
		r := at[placeOf(edit.number.Source)]
		switch {
		case edit.Drop && r != nil:
			dropped[r], shrunk[r.Setup] = true, true
			continue
		case edit.Drop:
			continue
		case r == nil:
			runs++
			r = &row{Result: edit.number}
			r.Run, r.Basis, r.Headline = runs, Corrected, true
			rows = append(rows, r)
		}
		r.given, r.edited = edit.fields, edit.fields != fields{}
		if edit.change(&r.Result); r.edited {
			r.Confidence = 1
		}
	}
	return slices.DeleteFunc(rows, func(r *row) bool { return dropped[r] })
}

func set[T any](to, given *T) bool {
	if given != nil {
		*to = *given
	}
	return given != nil
}

// change gives a result the fields that are set, and what follows from them.
func (f fields) change(r *parser.Result) {
	was := *r
	if f.Unit != nil {
		unit := unitOf(*f.Unit)
		r.Unit, r.Common, r.Kind = unit.Unit, unit.Common, cmp.Or(unit.Kind, r.Kind)
		r.KindAssumed = r.KindAssumed && unit.Kind == ""
	}
	if f.Kind != nil {
		if r.Kind, r.KindAssumed = parser.Kind(*f.Kind), false; r.Kind != was.Kind && r.Kind != parser.Other && f.Unit == nil {
			r.Unit, r.Common = "", 0 // the unit was of the other kind
		}
	}
	// The parser names a throughput by its unit.
	if r.Kind != was.Kind || was.Metric == "" || r.Unit != was.Unit && r.Kind == parser.Throughput {
		if r.Metric = ""; r.Kind == parser.Throughput {
			r.Metric = r.Unit
		}
	}
	set(&r.Metric, f.Metric)
	set(&r.Variant, f.Variant)
	set(&r.Label, f.Label)
	set(&r.Clients, f.Clients)
	set(&r.Scale, f.Scale)
	if f.Role != nil {
		r.Role, r.RoleAssumed, r.Variant = parser.Role(*f.Role), false, cmp.Or(r.Variant, *f.Role)
	}
	c := &r.Conditions
	if set(&c.Workload, f.Workload) {
		r.Workload, c.Silent.Workload = c.Workload, false
	}
	if set(&c.Version, f.Version) {
		c.Silent.Version = false
	}
	if cores, memory := set(&c.Cores, f.Cores), set(&c.MemoryGB, f.MemoryGB); cores || memory {
		c.Silent.Machine = false
	}
}
