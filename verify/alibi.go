package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
)

// alibi returns how a claim could be true of other figures than those that it was held to, or "".
// In a large table some pair matches any amount, so only what the claim could mean is looked at.
func (h *hearing) alibi() string {
	if len(h.claim.Others) > 0 {
		other := h.rule(h.claim, h.claim.Others, nil)
		goesItsWay := other.verdict == Overstated || other.verdict == Understated
		if other.verdict == Supported || h.verdict == Contradicted && goesItsWay {
			return "it may speak of other figures, where " + other.rests[0].arithmetic()
		}
	}
	if h.claim.Amount == nil {
		return ""
	}
	for _, search := range []func(*hearing) string{
		(*hearing).anotherBase, (*hearing).sumOfRows, (*hearing).acrossRows, (*hearing).likeNumbers, (*hearing).unpairedResults,
		(*hearing).printedElsewhere, (*hearing).anotherClause,
	} {
		if found := search(h); found != "" {
			return found
		}
	}
	return ""
}

// mostSearched bounds the rows that an alibi is looked for around.
const mostSearched = 24

func (h *hearing) searched() []row { return h.rests[:min(len(h.rests), mostSearched)] }

// gives reports whether the change between two numbers, either way, is the claim's amount.
func (h *hearing) gives(a, b float64) bool {
	growth := max(a/b, b/a)
	return a != b && slices.ContainsFunc(sizes(h.claim.Amount, Interval{growth, growth}, false), accepted(h.claim.Amount).meets)
}

func (h *hearing) anotherBase() string {
	for _, r := range h.searched() {
		s := h.byID[r.base.Setup]
		if s == nil || h.claim.Against != "" {
			continue
		}
		sides := s.samples[:min(len(s.samples), mostSearched)]
		for i, a := range sides {
			for _, b := range sides[i+1:] {
				if p := (pair{a, b}); p != r.pair && p != (pair{r.other, r.base}) && h.gives(1, p.ratio()) {
					return fmt.Sprintf("it may set %s against %s", b.Variant, a.Variant)
				}
			}
		}
	}
	return ""
}

func (h *hearing) sumOfRows() string {
	var base, other float64
	for _, r := range h.rests {
		base += r.base.center(r.aggregate()) * r.base.inUnitsOf(h.rests[0].base.Result)
		other += r.other.center(r.aggregate()) * r.other.inUnitsOf(h.rests[0].base.Result)
	}
	if len(h.rests) > 1 && h.gives(base, other) {
		return "it may speak of the sum of the rows"
	}
	return ""
}

// acrossRows looks for two figures that are not each other's sides: the baseline of one case and the candidate of another,
// as two changes together may give, or the ends of a sweep, as a claim of scaling has.
func (h *hearing) acrossRows() string {
	const few = 4
	rows, amount := h.searched(), h.claim.Amount
	for _, a := range rows {
		for _, b := range rows {
			if a.base == b.base || a.base.Metric != b.base.Metric || amount.Bound == parser.Under {
				continue
			}
			var tried []pair
			if swept := a.base.Clients != b.base.Clients || a.base.Scale != b.base.Scale; len(rows) <= few && !swept {
				tried = append(tried, pair{a.base, b.other})
			}
			if amount.Factor && amount.Bound == "" {
				tried = append(tried, pair{a.base, b.base}, pair{a.other, b.other})
			}
			if slices.ContainsFunc(tried, func(p pair) bool { return row{pair: p, claim: h.claim}.holds(false) }) {
				return "it may set one row against another"
			}
		}
	}
	return ""
}

// figureAt returns the index of the first figure that ends after a span starts.
func (c *checker) figureAt(s parser.Span) int {
	all := c.mail.Figures
	return min(len(all)-1, sort.Search(len(all), func(i int) bool { return all[i].Part > s.Part || all[i].Part == s.Part && all[i].End > s.Start }))
}

// figuresAround returns the figures within some lines of a span.
func (c *checker) figuresAround(s parser.Span, lines int) []parser.Figure {
	const most = 60
	all, at := c.mail.Figures, c.figureAt(s)
	return slices.DeleteFunc(slices.Clone(all[max(0, at-most):min(len(all), at+most)]), func(f parser.Figure) bool {
		return f.Line < all[at].Line-lines || f.Line > all[at].Line+lines
	})
}

// likeNumbers looks for two numbers, results or not, that stand in one row, in one column or under one label, around the
// figures and the sentence. Such are another metric of the same runs.
func (h *hearing) likeNumbers() string {
	const nearFigures, nearSentence = 12, 2
	if len(h.mail.Figures) == 0 {
		return ""
	}
	for _, r := range h.searched() {
		base, other := h.mail.Figures[h.figureAt(r.base.Span)], h.mail.Figures[h.figureAt(r.other.Span)]
		around := slices.Concat(h.figuresAround(r.base.Span, nearFigures), h.figuresAround(r.other.Span, nearFigures), h.figuresAround(h.claim.Span, nearSentence))
		around = slices.DeleteFunc(around, func(f parser.Figure) bool {
			anothers := f.Quoted != h.rests[0].base.Quoted && !h.isInSentence(f)
			return f.Relative || f.Value == 0 || anothers || h.namesARow(f, r) || h.isOfAnotherRow(f, r)
		})
		for _, a := range around {
			for _, b := range around {
				parallel := b.Line-a.Line == other.Line-base.Line && (b.Nth-a.Nth == other.Nth-base.Nth || a.Line == b.Line)
				underOneLabel := a.Label == b.Label && a.Nth == b.Nth
				said := h.isInSentence(a) && h.isInSentence(b)
				counts := max(a.Value/a.Step, b.Value/b.Step) < 10 && a.Unit == ""
				if a.Unit == b.Unit && (parallel || underOneLabel || said) && !counts && !h.areSides(a, b) && h.gives(a.Value, b.Value) {
					return fmt.Sprintf("it may speak of %s and %s", phrase.Figure(a.Value), phrase.Figure(b.Value))
				}
			}
		}
	}
	return ""
}

// unpairedResults looks for two results near those of the claim, one of which is set against nothing.
func (h *hearing) unpairedResults() string {
	const reach = 8
	at := h.rests[0].base.ID
	near := h.mail.Results[max(0, at-reach):min(len(h.mail.Results), at+reach)]
	for _, a := range near {
		if s := h.byID[a.Setup]; s != nil && len(s.samples) > 1 {
			continue
		}
		for _, b := range near {
			if a.Kind == b.Kind && a.Metric == b.Metric && h.gives(a.Value*cmp.Or(a.Common, 1), b.Value*cmp.Or(b.Common, 1)) {
				return fmt.Sprintf("it may speak of %s and %s", phrase.Figure(a.Value), phrase.Figure(b.Value))
			}
		}
	}
	return ""
}

func (h *hearing) isInSentence(f parser.Figure) bool {
	return f.Part == h.claim.Part && h.claim.Start <= f.Start && f.Start < h.claim.End
}

func (c *checker) resultAt(f parser.Figure) *parser.Result {
	if c.byFigure == nil {
		c.byFigure = map[parser.Span]*parser.Result{}
		for i := range c.mail.Results {
			c.byFigure[c.mail.Figures[c.figureAt(c.mail.Results[i].Span)].Span] = &c.mail.Results[i]
		}
	}
	return c.byFigure[f.Span]
}

// namesARow reports whether a figure is a bare count that says which row is meant: one just before a result, or the row's clients.
func (h *hearing) namesARow(f parser.Figure, r row) bool {
	next := h.mail.Figures[min(h.figureAt(f.Span)+1, len(h.mail.Figures)-1)]
	leads := f.Nth == 0 && next.Line == f.Line && h.resultAt(next) != nil
	return f.Step == 1 && f.Unit == "" && h.resultAt(f) == nil && (leads || f.Value == float64(r.base.Clients))
}

// isOfAnotherRow reports whether a figure is a result of the same metric as a row, in one that the claim does not speak of.
func (h *hearing) isOfAnotherRow(f parser.Figure, r row) bool {
	v := h.resultAt(f)
	if v == nil || v.Kind != r.base.Kind || v.Metric != r.base.Metric || h.byID[v.Setup] == nil || len(h.byID[v.Setup].samples) < 2 {
		return false
	}
	return v.Setup != r.base.Setup && v.Setup != r.other.Setup
}

// areSides reports whether two figures are the very ones that the claim was held to.
func (h *hearing) areSides(a, b parser.Figure) bool {
	x, y := h.resultAt(a), h.resultAt(b)
	return x != nil && y != nil && slices.ContainsFunc(h.searched(), func(r row) bool {
		return len(r.base.ids)+len(r.other.ids) == 2 && (x.ID == r.base.ID && y.ID == r.other.ID || y.ID == r.base.ID && x.ID == r.other.ID)
	})
}

// printedElsewhere looks for the claim's own amount in a table or a list: anywhere to the digit, or rounded on the line of its figures.
func (h *hearing) printedElsewhere() string {
	if len(h.mail.Figures) == 0 {
		return ""
	}
	a, line := h.claim.Amount.High, h.mail.Figures[h.figureAt(h.rests[0].other.Span)].Line
	isIt := func(f parser.Figure) bool {
		exact, rounded := a.Step < 1 && f.Number == a, f.Line == line && math.Abs(f.Value-a.Value) <= a.Step/2
		return f.Relative && (exact || rounded) && !h.isInSentence(f)
	}
	if slices.ContainsFunc(h.mail.Figures, isIt) {
		return "its amount stands elsewhere in the mail, and may come from there"
	}
	return ""
}

// anotherClause looks for a second amount in the sentence that the very same figures bear out, and so belong to.
func (h *hearing) anotherClause() string {
	for i := range h.mail.Claims {
		c := &h.mail.Claims[i]
		if c.Span != h.claim.Span || c.Amount == nil || *c.Amount == *h.claim.Amount {
			continue
		}
		if c.Direction != h.claim.Direction && (row{pair: h.rests[0].pair, claim: c}).holds(false) {
			return "the figures are those of another amount in its sentence"
		}
	}
	return ""
}
