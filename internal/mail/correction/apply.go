package correction

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// Corrected is the basis of a result that a correction adds, and the ground of a claim that it ties.
const Corrected = "corrected"

// Marks say what of a report comes from a correction.
type Marks struct {
	Results map[int]bool // by ID
	Setups  map[int]bool // that gained, lost or changed a result
	Claims  map[int]bool // by index: those that are tied, or speak of such a setup
	Kept    []int        // for each claim, its index before
	Note    string
	Misfit  string // why the correction no longer fits
}

// A row is a result while it is being corrected.
type row struct {
	parser.Result
	before parser.Result // with no ID if it is added
	given  fields
	file   int // which of the edits it is from
	edited bool
}

// A place is where something starts. Its end may differ from one reading to another.
type place struct{ part, start int }

func placeOf(s parser.Source) place { return place{s.Part, s.Start} }

// Apply changes a report as some edits say. Several are those of a reply and of the mail that it answers.
func Apply(report *parser.Report, all ...*Edits) Marks {
	marks := Marks{Results: map[int]bool{}, Setups: map[int]bool{}, Claims: map[int]bool{}}
	for _, e := range all {
		if marks.Note = cmp.Or(e.note, marks.Note); e.Misfit != nil {
			marks.Misfit = e.Misfit.Text
		}
	}
	before := report.Results
	rows := editRows(before, all, marks.Setups)
	regroup(rows)
	assignRoles(rows)

	report.Results = nil
	now := map[int]int{}
	for i, r := range rows {
		r.ID, now[r.before.ID] = i+1, i+1
		r.Metric = cmp.Or(r.Metric, string(r.Kind))
		if r.edited || r.Role != r.before.Role || r.Variant != r.before.Variant {
			marks.Results[r.ID], marks.Setups[r.Setup], marks.Setups[r.before.Setup] = true, true, true
		}
		report.Results = append(report.Results, r.Result)
	}
	renumber := func(ids []int) (left []int) {
		for _, id := range ids {
			if now[id] > 0 {
				left = append(left, now[id])
			}
		}
		return left
	}
	// A finding is made only on figures whose reading is beyond doubt.
	report.Changes = slices.DeleteFunc(report.Changes, func(c parser.PrintedChange) bool { return len(renumber(c.Results)) < len(c.Results) })
	for i := range report.Changes {
		report.Changes[i].Results = renumber(report.Changes[i].Results)
	}
	report.Runs = slices.DeleteFunc(report.Runs, func(run parser.Run) bool {
		return slices.ContainsFunc(before, func(r parser.Result) bool { return r.Run == run.ID && r.Headline && now[r.ID] == 0 })
	})

	var claims []parser.Claim
	for i, c := range report.Claims {
		touched := slices.ContainsFunc(c.Results, func(id int) bool { return marks.Setups[before[id-1].Setup] })
		had := len(c.Results)
		c.Results, c.Others = renumber(c.Results), renumber(c.Others)
		c.Subject, c.Against = sideNow(c.Subject, c.Text, rows), sideNow(c.Against, c.Text, rows)
		switch edit := editOf(c, all); {
		case edit.Drop:
			continue
		case edit.Results != nil:
			tieClaim(&c, *edit.Results, rows)
			touched = true
		case marks.Misfit != "" && had > 0:
			c.Doubt, c.Cause, touched = "a correction of the figures no longer fits", parser.Ambiguous, true
		case had > 0 && len(c.Results) == 0:
			c.Ground, c.Doubt, c.Cause = "", "a correction takes out its figures", parser.NoFigures
		}
		marks.Claims[len(claims)] = touched
		claims, marks.Kept = append(claims, c), append(marks.Kept, i)
	}
	report.Claims = claims
	return marks
}

// editRows drops, changes and adds results. It notes the setups that lose one.
func editRows(results []parser.Result, all []*Edits, shrunk map[int]bool) []*row {
	var rows []*row
	at, runs := map[place]*row{}, 0
	for _, r := range results {
		rows, runs = append(rows, &row{Result: r, before: r}), max(runs, r.Run)
		at[placeOf(r.Source)] = rows[len(rows)-1]
	}
	dropped := map[*row]bool{}
	for file, e := range all {
		for _, edit := range e.results {
			r := at[placeOf(edit.number.Source)]
			switch {
			case edit.Drop && r != nil:
				dropped[r], shrunk[r.Setup] = true, true
				continue
			case edit.Drop || r == nil && edit.number.ID > 0:
				continue
			case r == nil:
				runs++
				r = &row{Result: edit.number}
				r.Run, r.Basis, r.Headline = runs, Corrected, true
				rows = append(rows, r)
			}
			r.given, r.file, r.edited = edit.fields, file, edit.fields != fields{}
			edit.change(&r.Result)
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

// sideNow returns the variant that a sentence's side now is. One that it does not name, as with "the patch", follows its role.
func sideNow(variant, sentence string, rows []*row) string {
	recast := func(r *row) bool {
		return r.before.Variant == variant && r.before.Role != "" && r.Role != r.before.Role
	}
	if variant == "" || !strings.Contains(strings.ToLower(sentence), strings.ToLower(variant)) && slices.ContainsFunc(rows, recast) {
		return ""
	}
	if slices.ContainsFunc(rows, func(r *row) bool { return r.Variant == variant }) {
		return variant
	}
	if i := slices.IndexFunc(rows, func(r *row) bool { return r.before.Variant == variant }); i >= 0 {
		return rows[i].Variant
	}
	return variant
}

func editOf(c parser.Claim, all []*Edits) (last Claim) {
	for _, e := range all {
		for _, edit := range e.claims {
			if placeOf(edit.claim.Source) == placeOf(c.Source) && edit.claim.Phrase == c.Phrase && !last.Drop {
				last = edit.Claim
			}
		}
	}
	return last
}

// tieClaim holds a claim to the results with some values. One that recurs counts in the setups that have the most of them.
func tieClaim(c *parser.Claim, values []float64, rows []*row) {
	named, best := map[int]int{}, map[float64]int{}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !slices.Contains(values, r.Value) })
	for _, r := range rows {
		named[r.Setup]++
	}
	for _, r := range rows {
		best[r.Value] = max(best[r.Value], named[r.Setup])
	}
	c.Results, c.Others, c.Ground, c.Doubt, c.Cause, c.EitherWay = nil, nil, Corrected, "", "", false
	for _, r := range rows {
		if named[r.Setup] == best[r.Value] {
			c.Results = append(c.Results, r.ID)
		}
	}
	if c.Results == nil {
		c.Ground, c.Doubt, c.Cause = "", "a correction says that it is about none of these figures", parser.OtherSubject
	}
}
