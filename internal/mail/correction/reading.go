package correction

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

const readingHead = `# How hearsay reads a mail. Change what is wrong, and store it with: hearsay correct ID --file FILE
# Only what differs from the parser's reading is kept. Deleting a line or an entry leaves that as the parser has it.
#
# A [[result]] takes variant, role, kind, unit, metric, workload, label, clients, scale, pg_version, cores and memory_gb;
# "" or 0 is unknown. Results with the same setup are compared. drop = true takes one out.
# To add a number that the mail has, give its value and its kind or unit.
# A [[claim]] takes baseline = [VALUE, ...] and candidate = [VALUE, ...] for its sides, with figures_in = "MESSAGE-ID" if
# those are in an earlier mail; direction and amount; or drop = true if it is no claim. To add one, give its words as text.
`

// Reading returns how a mail is read, as a file to edit. The report is the parser's own; stored may be nil.
// madeOn is the tie to the mail, in case another copy takes its place before the file is stored.
func Reading(messageID, madeOn string, mail parser.Mail, report *parser.Report, stored *File) string {
	p, edits := newPage(mail, report), &Edits{}
	w := &writer{}
	w.WriteString(readingHead + "\n")
	w.comment(mail.Subject)
	if w.text("message_id", &messageID); madeOn != "" {
		w.text("made_on", &madeOn)
	}
	if stored != nil {
		edits = stored.Resolve(mail, report)
	}
	w.text("note", &edits.note)
	w.WriteString("whole_reading = true\n")
	if edits.Misfit != nil {
		w.WriteString("\n")
		w.comment("The stored correction no longer fits: " + edits.Misfit.Text + ". Storing this file replaces it. It says:")
		for line := range strings.Lines(stored.TOML()) {
			w.WriteString("# " + line)
		}
		edits.Misfit = nil
	}
	corrected := new(*report)
	marks := Apply(corrected, edits)
	for _, r := range corrected.Results {
		w.reading(p, r)
	}
	for _, e := range edits.results {
		if e.Drop {
			entry := p.entryFor(e.number, true)
			entry.Drop = true
			w.result(entry, p.lineText(e.number.Span))
		}
	}
	for i, c := range edits.withAdded(report.Claims) {
		edit := edits.of(c)
		entry := edit.Claim
		if !edit.added {
			name := p.claimEntry(c)
			entry.Text, entry.Phrase, entry.Attachment, entry.Line = name.Text, name.Phrase, name.Attachment, name.Line
		}
		if w.claim(entry); !entry.Drop {
			w.unsaid(entry, corrected, corrected.Claims[slices.Index(marks.Kept, i)])
		}
	}
	return w.String()
}

// unsaid writes how a claim is read where its entry does not say. These are comments, so that taking off a # confirms one.
func (w *writer) unsaid(entry Claim, report *parser.Report, c parser.Claim) {
	if entry.Direction == nil {
		fmt.Fprintf(w, "# direction = %q\n", c.Direction)
	}
	if entry.Amount == nil && c.Amount != nil {
		fmt.Fprintf(w, "# amount = %q\n", amountText(c.Amount))
	}
	switch {
	case entry.isTie():
	case len(c.Sides) == 1 && !c.EitherWay:
		fmt.Fprintf(w, "# baseline = %s\n# candidate = %s\n", list(valuesOf(report, c.Sides[0].Baseline)), list(valuesOf(report, c.Sides[0].Candidate)))
	default:
		w.WriteString("# results = " + list(valuesOf(report, c.Results)) + "\n")
	}
	if c.Doubt != "" && entry.FiguresIn == "" {
		w.comment("in doubt: " + c.Doubt)
	}
}

func (w *writer) reading(p *page, r parser.Result) {
	entry := p.entryFor(r, true)
	entry.fields = fieldsOf(r)
	entry.forget(fieldsOf(parser.Result{}))
	if w.result(entry, p.lineText(r.Span)); r.RoleAssumed {
		fmt.Fprintf(w, "# role = %q # assumed from the order of the figures\n", r.Role)
	}
}

// fieldsOf returns every field of a result, but for a role that is only assumed.
func fieldsOf(r parser.Result) fields {
	c := &r.Conditions
	f := fields{&r.Variant, new(string(r.Role)), new(string(r.Kind)), &r.Unit, &r.Metric, &c.Workload, &r.Label,
		&r.Clients, &r.Scale, &c.Version, &c.Cores, &c.MemoryGB, &r.Setup}
	if r.RoleAssumed {
		f.Role = nil
	}
	return f
}

func forget[T comparable](field **T, known *T) {
	if *field != nil && known != nil && **field == *known {
		*field = nil
	}
}

// forget unsets the fields that say nothing new.
func (f *fields) forget(known fields) {
	forget(&f.Variant, known.Variant)
	forget(&f.Role, known.Role)
	forget(&f.Kind, known.Kind)
	forget(&f.Unit, known.Unit)
	forget(&f.Metric, known.Metric)
	forget(&f.Workload, known.Workload)
	forget(&f.Label, known.Label)
	forget(&f.Clients, known.Clients)
	forget(&f.Scale, known.Scale)
	forget(&f.Version, known.Version)
	forget(&f.Cores, known.Cores)
	forget(&f.MemoryGB, known.MemoryGB)
}

func valuesOf(report *parser.Report, ids []int) (values []float64) {
	for _, id := range ids {
		values = append(values, report.Results[id-1].Value)
	}
	return values
}

// claimEntry returns an entry that names a claim and no other.
func (p *page) claimEntry(c parser.Claim) Claim {
	e := Claim{Text: c.Text}
	if len(p.claims(&e)) > 1 {
		e.Phrase = c.Phrase
	}
	if len(p.claims(&e)) > 1 {
		e.Attachment, e.Line = c.Part, p.line(c.Span)
	}
	return e
}

// mostEntries bounds the work that a correction causes each time its mail is read.
const mostEntries = 5000

// Reduce leaves in a file only what changes something. A whole reading needs its mail, and must fit it.
func (f *File) Reduce(mail parser.Mail, report *parser.Report) error {
	if f.Whole {
		p := newPage(mail, report)
		f.Claims = slices.DeleteFunc(f.Claims, func(c Claim) bool { return c.saysNothing() && len(p.claims(&c)) > 0 })
		edits := f.Resolve(mail, report)
		if edits.Misfit != nil {
			return edits.Misfit
		}
		f.Results, f.Whole = changesIn(p, edits.results), false
	} else if f.MadeOn == "" && report != nil && len(f.Results) <= mostEntries {
		newPage(mail, report).pin(f.Results)
	}
	if len(f.Results) > mostEntries {
		return f.Results[mostEntries].mistake("", "a correction changes at most %d results", mostEntries)
	}
	return nil
}

// pin gives entries the lines of the results that they name now, where their values are written elsewhere too.
func (p *page) pin(entries []Result) {
	for i := range entries {
		e := &entries[i]
		if found := p.named(e); len(found) == 1 && e.Line == 0 {
			now := p.entryFor(found[0], false)
			e.Attachment, e.Line, e.Nth = now.Attachment, now.Line, now.Nth
		}
	}
}

func changesIn(p *page, edits []resultEdit) (changes []Result) {
	// The parser's numbers for setups do not last. One that gains a result has all its results listed.
	gained := map[int]bool{}
	for _, e := range edits {
		if e.Setup != nil && *e.Setup != e.number.Setup && !e.Drop {
			gained[*e.Setup] = true
		}
	}
	for _, e := range edits {
		entry := p.entryFor(e.number, false)
		if entry.Drop, entry.lines = e.Drop, e.lines; !e.Drop {
			entry.fields = e.fields
		}
		if e.number.ID > 0 {
			entry.forget(fieldsOf(e.number))
		}
		if entry.Setup != nil && !gained[*entry.Setup] {
			entry.Setup = nil
		}
		if entry.Drop || entry.fields != (fields{}) || e.number.ID == 0 {
			changes = append(changes, entry)
		}
	}
	return changes
}
