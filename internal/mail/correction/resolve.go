package correction

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// Edits are a file's entries, each at its place in a mail.
type Edits struct {
	// Misfit is the first entry that does not fit. Only the claims to drop are then kept.
	Misfit *Mistake
	// Idle is the first entry that drops what is not read, or whose figures give its claim no sides. In a new file that is a slip.
	Idle *Mistake

	note    string
	results []resultEdit
	claims  []claimEdit
}

type resultEdit struct {
	Result
	number parser.Result // as the parser has it; with no ID if it is to be added
}

// Resolve finds what a file names in a mail, given the parser's report of that.
func (f *File) Resolve(mail parser.Mail, report *parser.Report) *Edits {
	f, lost := f.Carried(mail, report)
	p, e := newPage(mail, report), &Edits{note: f.Note, Misfit: lost}
	named := map[parser.Span]int{}
	for _, entry := range f.Results {
		e.misfit(e.addResult(p, entry, named))
	}
	for _, entry := range f.Claims {
		e.misfit(e.addClaim(p, entry))
	}
	if e.Misfit != nil {
		e.results, e.claims = nil, slices.DeleteFunc(e.claims, func(c claimEdit) bool { return !c.Drop })
	}
	if e.Idle == nil && slices.ContainsFunc(e.claims, claimEdit.isTie) {
		e.Idle = Apply(new(*report), e).loose
	}
	return e
}

// misfit keeps the first mistake, unless that may be only stale and this one cannot.
func (e *Edits) misfit(m *Mistake) {
	if m != nil && (e.Misfit == nil || e.Misfit.Stale && !m.Stale) {
		e.Misfit = m
	}
}

func (e *Edits) addResult(p *page, entry Result, named map[parser.Span]int) *Mistake {
	value, found := digits(*entry.Value), p.named(&entry)
	switch {
	case len(found) == 0 && p.numbers(*entry.Value) == nil:
		return entry.mistake("value", "%s is not in the mail", value)
	case len(found) == 0:
		return entry.mistake("line", "%s is not at that place, but on %s", value, p.where(p.numbers(*entry.Value)))
	case entry.Drop && found[0].ID == 0:
		e.Idle = cmp.Or(e.Idle, entry.mistake("value", "%s is not read as a result, so there is nothing to drop", value))
		return nil
	case len(found) > 1 && entry.Line > 0:
		return entry.stale("line", "%s is on that line %d times; say which with nth", value, len(found))
	case len(found) > 1:
		return entry.stale("value", "%s recurs, on %s; say which with line", value, p.where(found))
	case named[found[0].Span] > 0:
		return entry.mistake("value", "the entry on line %d names this result too", named[found[0].Span])
	}
	number := found[0]
	if number.ID == 0 {
		changed := number
		if entry.change(&changed); changed.Kind == "" {
			return entry.stale("value", "%s is not read as a result; to add it, give its kind or unit", value)
		}
	}
	if i := slices.IndexFunc(e.results, func(other resultEdit) bool { return p.clash(resultEdit{entry, number}, other) }); i >= 0 {
		return entry.stale("role", "%s is compared with %s, which is given the role %s too", value, digits(e.results[i].number.Value), *entry.Role)
	}
	named[number.Span] = max(1, entry.lines[""])
	e.results = append(e.results, resultEdit{entry, number})
	return nil
}

// clash reports whether two edits leave a setup with two baselines, or with two sides and none.
func (p *page) clash(a, b resultEdit) bool {
	onlyRole := func(e resultEdit) bool { return e.Role != nil && *e.Role != "" && e.fields == fields{Role: e.Role} }
	if !onlyRole(a) || !onlyRole(b) || *a.Role != *b.Role || a.number.Setup != b.number.Setup || a.number.Variant == b.number.Variant {
		return false
	}
	isThird := func(r parser.Result) bool {
		return r.Setup == a.number.Setup && r.Variant != a.number.Variant && r.Variant != b.number.Variant
	}
	return *a.Role == string(parser.Baseline) || !slices.ContainsFunc(p.report.Results, isThird)
}
