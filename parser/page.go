package parser

import (
	"regexp"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Page is a mail's text, for a reading from outside to point into.
type Page struct {
	doc    *outline.Doc
	starts []Span // where each of the outline's lines starts in the mail, in the mail's order
	lines  []int  // their indexes in the outline
}

// NewPage outlines a mail.
func NewPage(m Mail) *Page {
	p := &Page{doc: outlineOf(m)}
	startOf := func(i int) Span {
		part, from, to := p.doc.Source(p.doc.Lines[i].Start, p.doc.Lines[i].End())
		return Span{part, from, to}
	}
	for i := range p.doc.Lines {
		p.lines = append(p.lines, i)
	}
	sort.SliceStable(p.lines, func(a, b int) bool { return startOf(p.lines[a]).before(startOf(p.lines[b])) }) // listings may stand side by side
	for _, i := range p.lines {
		p.starts = append(p.starts, startOf(i))
	}
	return p
}

func (s Span) before(other Span) bool {
	return s.Part < other.Part || s.Part == other.Part && s.Start < other.Start
}

// lineAt returns the index of the outline's line that a span starts on.
func (p *Page) lineAt(s Span) int {
	return p.lines[max(0, sort.Search(len(p.starts), func(i int) bool { return s.before(p.starts[i]) })-1)]
}

// Source says who wrote a span.
func (p *Page) Source(s Span) Source {
	voice := p.doc.Voices[p.doc.Lines[p.lineAt(s)].Voice]
	return Source{Span: s, Quoted: voice.Depth > 0, Author: voice.Author}
}

// Figures returns all the numbers on the page.
func (p *Page) Figures() []Figure { return figuresOf(p.doc) }

// Claim returns the claim that some words make, with the sentence that they start in, and no figures.
// Its Direction and Amount are set as far as the words themselves give them, and its Doubt
// if they report no measurement of the writer's. It returns false if the span has no words.
func (p *Page) Claim(words Span) (Claim, bool) {
	within := func(t *token.Token) bool {
		part, from, to := p.doc.Source(t.Start, t.End)
		return part == words.Part && from < words.End && words.Start < to
	}
	for _, s := range p.doc.SentencesAround(p.lineAt(words)) {
		phrase := s.Tokens.Without(func(t *token.Token) bool { return !within(t) })
		if len(phrase) == 0 {
			continue
		}
		direction, amount, stance := claim.Says(s, phrase)
		c := Claim{
			Text: claimText(s.Tokens, phrase), Phrase: phrase.String(), Direction: Direction(direction), Amount: amountOf(amount),
			Source: sourceOf(p.doc, s.Start, s.End),
		}
		if stance != "" && stance != claim.Measured {
			c.Doubt, c.Cause = "it may not be the writer's own, present measurement", OtherSubject
		}
		return c, true
	}
	return Claim{}, false
}

// ParseAmount reads the size of a change, such as "25%", "about 1.8x", "up to 3-7%" or "twice". It returns nil if there is none.
func ParseAmount(words string) *Amount {
	for _, r := range rewordings {
		words = r.rare.ReplaceAllString(words, r.usual)
	}
	return amountOf(claim.AmountIn(token.Of(words)))
}

// rewordings are spellings that are safe to take for an amount only in words that are known to state a change.
var rewordings = []struct {
	rare  *regexp.Regexp
	usual string
}{
	{regexp.MustCompile(`(?i)\bper cent\b`), "percent"},
	{regexp.MustCompile(`(?i)(\pL)fold\b`), "$1 fold"},
	{regexp.MustCompile(`(?i)\b(?:a|one) (third|quarter|fifth|tenth) (off|less|more|faster|slower|longer|quicker)\b`), "by a $1 $2"},
	{regexp.MustCompile(`(?i)\bhalf (?:of )?the (?:speed|throughput|rate|time)\b`), "half as fast"},
}

func amountOf(a *claim.Amount) *Amount {
	if a == nil {
		return nil
	}
	return &Amount{Number(a.Low), Number(a.High), a.Factor, a.Hedged, Bound(a.Bound)}
}
