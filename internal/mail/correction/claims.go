package correction

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A claimEdit is an entry with the claim that it names or adds.
type claimEdit struct {
	Claim
	claim parser.Claim // as it is read without the correction
	added bool
}

func (e *Edits) addClaim(p *page, entry Claim) *Mistake {
	found := p.claims(&entry)
	switch {
	case len(found) == 0 && !p.says(entry.Text):
		return entry.mistake("text", "the mail does not say %q", entry.Text)
	case len(found) == 0 && entry.Drop:
		e.Idle = cmp.Or(e.Idle, entry.mistake("text", "%q is not read as a claim, so there is nothing to drop", entry.Text))
		return nil
	case len(found) == 0:
		c, m := p.newClaim(entry)
		if m != nil {
			return m
		}
		return e.keep(p, claimEdit{entry, c, true})
	}
	// To say that a sentence is no claim takes out all that it was read to make.
	first, last := p.report.Claims[found[0]], p.report.Claims[found[len(found)-1]]
	if first.Span != last.Span || !entry.Drop && first.Phrase != last.Phrase {
		return entry.stale("text", "%d claims have these words; say which with more of them, or with phrase or line", len(found))
	}
	return e.keep(p, claimEdit{entry, first, false}, found[1:]...)
}

// keep checks an edit and keeps it, also for the other claims with some indexes.
func (e *Edits) keep(p *page, edit claimEdit, others ...int) *Mistake {
	if edit.Amount != nil && !edit.Drop && !gives(edit.claim, *edit.Amount) {
		return edit.mistake("amount", "the sentence does not give the amount %q; write it with the sentence's own number or words", *edit.Amount)
	}
	if edit.added && slices.ContainsFunc(e.claims, func(other claimEdit) bool { return other.names(edit.claim) }) {
		return edit.mistake("text", "another entry adds this claim too")
	}
	if !edit.Drop && edit.FiguresIn == "" {
		if m := e.addFigures(p, edit.Claim); m != nil {
			return m
		}
	}
	e.claims = append(e.claims, edit)
	for _, i := range others {
		e.claims = append(e.claims, claimEdit{Claim: edit.Claim, claim: p.report.Claims[i]})
	}
	return nil
}

func (e claimEdit) names(c parser.Claim) bool {
	return placeOf(e.claim.Source) == placeOf(c.Source) && e.claim.Phrase == c.Phrase
}

var numeral = regexp.MustCompile(`\d+(?:[.,]\d+)*`)

// gives reports whether a claim's sentence has an amount. Nobody may be held to one that they did not write.
func gives(c parser.Claim, amount string) bool {
	if amount == "" || c.Amount != nil && amount == amountText(c.Amount) {
		return true
	}
	numerals := func(text string) []string { return numeral.FindAllString(strings.ReplaceAll(text, ",", "."), -1) }
	wanted, written := numerals(amount), numerals(c.Text)
	if wanted == nil {
		return strings.Contains(squeezed(c.Text), squeezed(amount))
	}
	return !slices.ContainsFunc(wanted, func(n string) bool { return !slices.Contains(written, n) })
}

// newClaim returns the claim that an entry's words make, where the reading has none.
func (p *page) newClaim(entry Claim) (parser.Claim, *Mistake) {
	spans := p.spansOf(entry)
	if len(spans) > 1 {
		return parser.Claim{}, entry.stale("text", "the mail says %q %d times; say which with more words, or with line", entry.Text, len(spans))
	}
	var c parser.Claim
	found := false
	if len(spans) == 1 {
		c, found = p.outline().Claim(spans[0])
	}
	if !found {
		return c, entry.stale("text", "%q is in no sentence at that place", entry.Text)
	}
	if entry.Phrase != "" {
		within := p.find(entry.Phrase, c.Span)
		if len(within) == 0 {
			return c, entry.mistake("phrase", "the sentence does not say %q", entry.Phrase)
		}
		c, _ = p.outline().Claim(within[0]) // they are words of a sentence
	} else if whole, _ := p.outline().Claim(c.Span); c.Amount == nil && whole.Direction != "" {
		// Naming "faster" must not make "30% faster" easier to bear out.
		whole.Direction = cmp.Or(c.Direction, whole.Direction)
		c = whole
	}
	switch own := parser.ParseAmount(c.Phrase); {
	case c.Direction == "" && entry.Direction == nil:
		return c, entry.stale("text", "%q is not read as a claim; to add it, give its direction", entry.Text)
	case entry.Amount != nil:
	case c.Amount == nil:
		c.Amount = own
	case own == nil:
		return c, entry.stale("text", "it is unclear which amount %q claims; give it with amount", entry.Text)
	}
	c.Cause, c.Doubt = parser.NoFigures, "a correction adds it, and names no figures"
	return c, nil
}

// spansOf returns the places of an entry's words.
func (p *page) spansOf(e Claim) (spans []parser.Span) {
	for part, text := range p.parts() {
		spans = append(spans, p.find(e.Text, parser.Span{Part: part, End: min(len(text), parser.LongestText)})...)
	}
	return slices.DeleteFunc(spans, func(s parser.Span) bool { return !p.runsOver(s, &e) })
}

// change gives a claim what an entry says of its words.
func (e Claim) change(c *parser.Claim) {
	if e.Direction != nil {
		c.Direction = parser.Direction(*e.Direction)
	}
	if e.Amount != nil {
		c.Amount = parser.ParseAmount(*e.Amount)
	}
	if e.Rows != nil {
		c.Every, c.Average = *e.Rows == "all", *e.Rows == "average"
	}
}

// isTie reports whether an entry says which figures its claim speaks of.
func (e Claim) isTie() bool { return e.Results != nil || e.Baseline != nil }

// saysNothing reports whether an entry only names a claim.
func (e Claim) saysNothing() bool {
	return !e.Drop && !e.isTie() && e.Direction == nil && e.Amount == nil && e.Rows == nil
}

// values returns all the figures that an entry names.
func (e Claim) values() []float64 {
	if e.Results != nil {
		return *e.Results
	}
	return slices.Concat(e.Baseline, e.Candidate)
}

// addFigures makes sure that the values of a tie are results. One that is not, but stands once in the mail, is added
// if its unit or the tie's other figures say what it measures.
func (e *Edits) addFigures(p *page, entry Claim) *Mistake {
	var like parser.Result
	var lacking []float64
	for _, value := range entry.values() {
		if r, ok := e.resultOf(p, value); ok {
			like = r
		} else if !slices.Contains(lacking, value) {
			lacking = append(lacking, value)
		}
	}
	for _, value := range lacking {
		numbers := p.numbers(value)
		if numbers == nil {
			return entry.mistake(entry.keyOf(value), "%s is not in the mail", digits(value))
		}
		n := numbers[0]
		if len(numbers) > 1 || n.ID > 0 || cmp.Or(n.Kind, like.Kind) == "" {
			return entry.stale(entry.keyOf(value), "%s is not a result; add it with a [[result]]", digits(value))
		}
		added := Result{Value: &value, fields: fields{Kind: new(string(cmp.Or(n.Kind, like.Kind)))}}
		e.results = append(e.results, resultEdit{added, n})
	}
	return nil
}

// resultOf returns a result that has a value once the file's results are applied.
func (e *Edits) resultOf(p *page, value float64) (parser.Result, bool) {
	left := slices.Clone(p.results[value])
	for _, edit := range e.results {
		if r := edit.number; r.Value == value {
			left = slices.DeleteFunc(left, func(o parser.Result) bool { return o.Span == r.Span })
			if edit.change(&r); !edit.Drop {
				return r, true
			}
		}
	}
	if len(left) == 0 {
		return parser.Result{}, false
	}
	return left[0], true
}

// Refusal returns a mistake in what an entry says of another mail.
func (e Claim) Refusal(why string) error { return e.mistake("figures_in", "%s", why) }

func (e Claim) keyOf(value float64) string {
	switch {
	case e.Results != nil:
		return "results"
	case slices.Contains(e.Baseline, value):
		return "baseline"
	}
	return "candidate"
}
