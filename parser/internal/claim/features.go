package claim

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var isClaim = &model.Model[*Claim]{Name: "claim", Features: slices.Concat(Wording, features), Places: (*Claim).Places}

// Wording is the features that also tell which figures a claim speaks of. None knows the size of its amount.
var Wording = []model.Feature[*Claim]{
	model.Many("amount", amountForm),
	model.Words("word for the change", func(c *Claim) token.List { return c.Sentence.Tokens.Clip(c.cue, c.cue+1) }),
	model.Class("direction", func(c *Claim) Direction { return c.Direction }),
	model.Class("stance", func(c *Claim) Stance { return c.Stance }),
	model.Class("metric", metricName),
	model.Lists("clause", func(c *Claim) vocab.Lists { return c.Clause.Lists() }),
	model.Words("first word", func(c *Claim) token.List { return c.Sentence.Tokens.Clip(0, 1) }),
	model.Words("last word", func(c *Claim) token.List { return c.Sentence.Tokens[len(c.Sentence.Tokens)-1:] }),
	model.Many("wording", wording),
}

var features = []model.Feature[*Claim]{
	model.Words("just before", func(c *Claim) token.List { return c.around(-1) }),
	model.Words("before", func(c *Claim) token.List { return c.around(-5) }),
	model.Words("just after", func(c *Claim) token.List { return c.around(1) }),
	model.Words("after", func(c *Claim) token.List { return c.around(5) }),
	model.Words("phrase", func(c *Claim) token.List { return c.Phrase }),
	model.Words("metric's words", func(c *Claim) token.List { return c.Metric.Words }),
	model.Words("sentence", func(c *Claim) token.List { return c.Sentence.Tokens.Clip(c.from-30, c.to+20) }),
	model.Lists("sentence before", func(c *Claim) vocab.Lists { return c.previous.Lists() }),
	model.Lists("sentence after", func(c *Claim) vocab.Lists { return c.next.Lists() }),
	model.Lists("subject", func(c *Claim) vocab.Lists { return c.page.Doc.Subject.Lists() }),
	model.Number("size", size),
	model.Many("line", line),
	model.Many("results", results),
	model.Flag("repeats the subject", isTitle),
	model.Flag("moves from one amount to another", movesOn),
	model.Number("words of speed in the mail", func(c *Claim) int { return c.speed }),
}

// around returns so many tokens after the phrase, or before it.
func (c *Claim) around(n int) token.List {
	if n < 0 {
		return c.Sentence.Tokens.Clip(c.from+n, c.from)
	}
	return c.Sentence.Tokens.Clip(c.to, c.to+n)
}

func amountForm(c *Claim, s *model.Signs) {
	a := c.Amount
	if a == nil {
		return
	}
	s.Set("", 1)
	s.Set("bound "+string(a.Bound), 1)
	s.Flag("is a factor", a.Factor)
	s.Flag("is a range", a.Low != a.High)
	s.Flag("is hedged", a.Hedged)
	s.Flag("has a sign", c.Signed)
	s.Flag("has decimals", a.High.Step < 1)
	s.Flag("is in words", c.Sentence.Tokens[a.to-1].Kind == token.Word && c.Sentence.Tokens[a.from].Kind == token.Word)
	s.Flag("has no word for the change", c.cue < 0)
}

func size(c *Claim) float64 {
	if c.Amount == nil {
		return 0
	}
	return c.Amount.High.Value
}

func metricName(c *Claim) string {
	switch c.Metric.Class {
	case 0:
		return ""
	case vocab.Speed:
		return "speed"
	}
	return string(gloss.KindOf(c.Metric.Class))
}

func wording(c *Claim, s *model.Signs) {
	s.Flag("is printed", c.Printed)
	s.Flag("is manifold", c.Manifold)
	s.Flag("is elliptic", c.Elliptic)
	s.Flag("is of a known change", c.Known)
	s.Flag("is of every row", c.Every)
	s.Flag("is of an average", c.Average)
	s.Flag("is of some rows", c.Partial)
	s.Flag("has a subject", c.HasSubject)
	s.Flag("has a than", len(c.Than) > 0)
	s.Flag("is negated", c.around(-4).Has(vocab.Negation))
	s.Set("circumstances", float64(len(c.Circumstances)))
	s.Set("other candidates", float64(c.others))
	s.Set("tokens before", float64(c.from))
	s.Set("tokens after", float64(len(c.Sentence.Tokens)-c.to))
}

func line(c *Claim, s *model.Signs) {
	l, at := c.Sentence.Tokens, c.page.Doc.LineAt(c.Phrase[0].Start)
	s.Set(c.page.Doc.Lines[at].Genre.String(), 1)
	s.Set("quoted", float64(c.page.Doc.Lines[at].Depth))
	s.Set("function words", float64(l.Count(vocab.Function)))
	s.Set("share of words", float64(l.Words())/float64(len(l)))
	s.Set("percentages", float64(len(l)-len(l.Without(func(t *token.Token) bool { return t.Text == "%" }))))
	s.Flag("is one of figures", c.page.SentenceAt(c.Sentence.Start) == nil)
	s.Flag("is like the one before", l.Shape(true) == c.previous.Shape(true))
	s.Flag("is like the one after", l.Shape(true) == c.next.Shape(true))
}

func results(c *Claim, s *model.Signs) {
	above, below, held := c.linesTo(c.compared[c.Sentence.Voice])
	s.Set("compared, lines above", float64(above))
	s.Set("compared, lines below", float64(below))
	s.Set("compared, in the sentence", float64(held))
	s.Set("compared, by its writer", float64(len(c.compared[c.Sentence.Voice])))
	if above+below > 0 {
		s.Set("compared, lines away", float64(min(max(above, below*count(above == 0)), max(below, above*count(below == 0)))))
	}
	above, below, held = c.linesTo(c.results)
	s.Set("lines above", float64(above))
	s.Set("lines below", float64(below))
	s.Set("in the sentence", float64(held))
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// isTitle reports whether the sentence only repeats the mail's subject, as the first line of a commit message does.
func isTitle(c *Claim) bool {
	subject, words := c.page.Doc.Subject.Trim("."), c.Sentence.Tokens.Trim(".")
	return len(words) > 0 && len(words) <= len(subject) && words.String() == subject[len(subject)-len(words):].String()
}

// movesOn reports whether an amount is one end of "from 20% to 3%", and so a level and not a change.
func movesOn(c *Claim) bool {
	if c.Amount == nil {
		return false
	}
	l := c.Sentence.Tokens
	before, after := l.Clip(c.Amount.from-8, c.Amount.from), l.Clip(c.Amount.to, c.Amount.to+8)
	return before.Last().Text == "from" && after.Contains("to") || before.Last().In("to", "->", "=>") && before.Contains("%", "x") || after.At(0).In("->", "=>")
}
