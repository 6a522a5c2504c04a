package link

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// An exhibit is comparisons that one writer shows together, with no discussion between them.
type exhibit struct {
	start, end int
	voice      int
	setups     []*label.Setup
	member     map[*label.Setup]bool
	labels     token.Bag          // the words of its labels, headings and commands
	lead       []outline.Sentence // the prose that describes it
}

func (e *exhibit) holds(s *label.Setup) bool { return e.member[s] }

// A sentence is one of the page's, with the claims that it makes.
type sentence struct {
	outline.Sentence
	paragraph int
	claims    []*claim.Claim
}

func proseOf(p *layout.Page, claims []*claim.Claim) []sentence {
	byStart := map[int][]*claim.Claim{}
	for _, c := range claims {
		byStart[c.Sentence.Start] = append(byStart[c.Sentence.Start], c)
	}
	var out []sentence
	for i, para := range p.Paragraphs {
		for _, s := range para.Sentences {
			out = append(out, sentence{s, i, byStart[s.Start]})
		}
	}
	return out
}

// between returns the sentences that lie wholly in a range of the text.
func (k *linker) between(from, to int) []sentence {
	first := sort.Search(len(k.prose), func(i int) bool { return k.prose[i].Start >= from })
	last := sort.Search(len(k.prose), func(i int) bool { return k.prose[i].End > to })
	return k.prose[first:max(first, last)]
}

// gather makes the exhibits of the setups that compare something.
func (k *linker) gather() []*exhibit {
	var all []*exhibit
	open := map[int]*exhibit{}
	for _, s := range k.labelled.Setups {
		if len(s.Variants) < 2 {
			continue
		}
		first, last := s.Results[0].Block, s.Results[len(s.Results)-1].Block
		e := open[first.Voice]
		if e == nil || first.Start >= e.end && (k.isDiscussed(e.end, first.Start) || first.Layout == layout.Sentence || first.Apart) {
			e = &exhibit{start: first.Start, voice: first.Voice, member: map[*label.Setup]bool{}, labels: token.Bag{}}
			all, open[first.Voice] = append(all, e), e
		}
		e.setups, e.member[s], e.end = append(e.setups, s), true, max(e.end, last.End)
	}
	for _, e := range all {
		k.describe(e)
	}
	return all
}

// isDiscussed reports whether more than headings and a lead-in stand in a range of the text.
func (k *linker) isDiscussed(from, to int) bool {
	full := 0
	for _, s := range k.between(from, to) {
		if len(s.claims) > 0 && s.claims[0].Amount != nil {
			return true
		}
		if s.Tokens.Last().In(".", "!", "?") && s.Tokens.Words() > 5 {
			full++
		}
	}
	return full > 1
}

// describe collects the words that say what an exhibit's figures are of.
func (k *linker) describe(e *exhibit) {
	seen, sections := map[*layout.Label]bool{}, map[*layout.Section]bool{}
	for _, s := range e.setups {
		for _, r := range s.Results {
			for _, l := range r.AllLabels() {
				if !seen[l] && l.Place != layout.InClause {
					seen[l] = true
					addWords(e.labels, l.Words)
					addWords(e.labels, l.Name)
				}
			}
			if !sections[r.Block.Section] {
				sections[r.Block.Section] = true
				e.lead = append(e.lead, r.Block.Section.Lead...)
				addWords(e.labels, r.Block.Words)
			}
		}
		r := s.Results[0]
		addWords(e.labels, token.Of(r.Config.Tool+" "+r.Config.Workload+" "+r.Config.Mode+" "+r.Metric()))
		if r.Block.Run != nil {
			addWords(e.labels, token.Of(r.Block.Run.Job))
		}
	}
	slices.SortFunc(e.lead, func(a, b outline.Sentence) int { return cmp.Compare(a.Start, b.Start) })
	// The commands and scripts above the figures say what was run.
	const above = 120
	doc := k.page.Doc
	for i, top := doc.LineAt(e.end), doc.LineAt(e.start)-above; i >= max(0, top); i-- {
		if l := &doc.Lines[i]; l.Voice == e.voice && !l.Genre.IsText() {
			addWords(e.labels, l.Tokens)
		}
	}
}

// mostExhibits is how many exhibits a claim may look past, either way. It keeps the cost of a claim bounded.
const mostExhibits = 32

// pool returns the exhibits that a claim's writer could be speaking of: their own, and those that they quote.
func (k *linker) pool(c *claim.Claim) []*exhibit {
	voices := k.page.Doc.Voices
	var own, quoted []*exhibit
	at := sort.Search(len(k.exhibits), func(i int) bool { return k.exhibits[i].start >= c.Sentence.Start })
	for _, e := range k.exhibits[max(0, at-mostExhibits):min(len(k.exhibits), at+mostExhibits)] {
		switch {
		case e.voice == c.Sentence.Voice:
			own = append(own, e)
		case voices[e.voice].Depth > voices[c.Sentence.Voice].Depth:
			quoted = append(quoted, e)
		}
	}
	if len(own) == 0 {
		return quoted
	}
	return append(own, slices.DeleteFunc(quoted, func(e *exhibit) bool {
		return e.end > c.Sentence.Start || len(k.between(e.end, c.Sentence.Start)) > reach
	})...)
}

func setupsOf(exhibits []*exhibit) []*label.Setup {
	var out []*label.Setup
	for _, e := range exhibits {
		out = append(out, e.setups...)
	}
	return out
}

func exhibitsOf(setups []*label.Setup, among []*exhibit) []*exhibit {
	return slices.DeleteFunc(slices.Clone(among), func(e *exhibit) bool { return !slices.ContainsFunc(setups, e.holds) })
}

// reach is the most sentences that may stand between a claim and figures that it introduces or follows.
const reach = 3

// neighbours returns the exhibits that a claim introduces or follows, and the sentences that part it from them.
func (k *linker) neighbours(c *claim.Claim, pool []*exhibit, setups []*label.Setup) (next []*exhibit, between []sentence) {
	var before, after *exhibit
	s := c.Sentence
	for _, e := range pool {
		switch {
		case e.start <= s.Start && s.End <= e.end:
			if slices.ContainsFunc(setups, e.holds) {
				return []*exhibit{e}, nil
			}
		case e.end <= s.Start && (before == nil || e.end > before.end):
			before = e
		case e.start >= s.End && (after == nil || e.start < after.start):
			after = e
		}
	}
	var above, below []sentence
	if before != nil {
		if above = k.between(before.end, s.Start); len(above) > reach || !slices.ContainsFunc(setups, before.holds) {
			before = nil
		}
	}
	if after != nil {
		if below = k.between(s.End, after.start); len(below) > reach || !slices.ContainsFunc(setups, after.holds) {
			after = nil
		}
	}
	introduces := s.Tokens.Last().Text == ":"
	switch {
	case after != nil && (before == nil || introduces || before.voice != s.Voice && after.voice == s.Voice):
		return []*exhibit{after}, below
	case before != nil && (after == nil || len(above) == 0 && len(below) > 0):
		return []*exhibit{before}, above
	case before != nil:
		return []*exhibit{before, after}, above
	}
	return nil, nil
}

// beside returns the exhibit that starts on the lines just after a claim with an amount, or nil.
func (k *linker) beside(c *claim.Claim, pool []*exhibit) *exhibit {
	const lines = 2
	doc := k.page.Doc
	for _, e := range pool {
		if c.Amount != nil && e.voice == c.Sentence.Voice && e.start >= c.Sentence.End && doc.LineAt(e.start)-doc.LineAt(c.Sentence.End) <= lines && len(k.between(c.Sentence.End, e.start)) == 0 {
			return e
		}
	}
	return nil
}

// nearest returns the exhibit that a claim stands closest to, as a list of one.
func nearest(c *claim.Claim, among []*exhibit) []*exhibit {
	distance := func(e *exhibit) int { return max(e.start-c.Sentence.End, c.Sentence.Start-e.end) }
	return []*exhibit{slices.MinFunc(among, func(a, b *exhibit) int { return distance(a) - distance(b) })}
}

// keepLatest narrows a claim that follows figures to those since the claim before it, where figures and claims take turns.
func (k *linker) keepLatest(l *Link, e *exhibit) {
	from := e.start
	for _, s := range k.between(e.start, l.Sentence.Start) {
		if len(s.claims) > 0 && s.claims[0].Amount != nil && s.End < e.end {
			from = s.End
		}
	}
	isLatest := func(s *label.Setup) bool {
		return s.Results[0].Start >= from && s.Results[len(s.Results)-1].End <= l.Sentence.Start
	}
	if latest := keep(l.Setups, isLatest); len(latest) > 0 && l.Sentence.Tokens.Last().Text != ":" && (from > e.start || l.Sentence.Start < e.end) {
		l.Setups, l.Others = latest, append(l.Others, keep(l.Setups, func(s *label.Setup) bool { return !isLatest(s) })...)
	}
}
