package link

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	machines   = vocab.Named("machine-noun")
	wholeWords = vocab.Named("whole-change")
	pointers   = vocab.Named("pointer")
	trying     = vocab.Named("trying")
	elsewhere  = vocab.Named("another")
)

// addWords puts words in a bag, with the pieces of those such as "randread" that join two.
func addWords(b token.Bag, l token.List) {
	b.Add(l)
	for i, t := range l {
		if next := l.At(i + 1); t.Is(vocab.Workload) && next.Whole() { // "case 2" is also written "case2"
			b[t.Text[strings.LastIndexByte(t.Text, ' ')+1:]+next.Text] = true
		}
		for _, form := range [][2]string{{"rand", "random"}, {"seq", "sequential"}} {
			short, long := form[0], form[1]
			if rest, ok := strings.CutPrefix(t.Text, short); ok && t.Kind == token.Word && (rest == "" || vocab.Of(rest)&vocab.Workload != 0) {
				b.Add(token.Of(long + " " + short + " " + rest))
			}
		}
	}
}

// topical returns the words that say what something is about, and not that it is the change, a result or a test.
func topical(l token.List) token.List {
	const empty = vocab.Function | vocab.Preposition | vocab.Role | vocab.Metric | vocab.Speed | vocab.Change | vocab.Same | vocab.Hedge | vocab.Measured |
		vocab.Contrast | vocab.Than | vocab.Every | vocab.Except | vocab.Aggregate | vocab.Repeat | vocab.Negation | vocab.UpTo | vocab.Over | vocab.Under | vocab.Plain | vocab.Count
	return l.Without(func(t *token.Token) bool {
		return t.Kind != token.Word || t.Is(empty) || t.Unit != nil || t.Of(wholeWords) || len(t.Text) == 1 || strings.HasSuffix(t.Text, "ly")
	})
}

// description returns the words that describe some exhibits, other than those of the claim's own sentence.
func description(c *claim.Claim, exhibits []*exhibit) token.Bag {
	const nearest = 6 // sentences
	words := token.Bag{}
	for _, e := range exhibits {
		for stem := range e.labels {
			words[stem] = true
		}
		first := 0
		for first < len(e.lead) && e.lead[first].Start < e.start {
			first++
		}
		for _, s := range e.lead[max(0, first-nearest):] {
			if s.Start != c.Sentence.Start {
				addWords(words, s.Tokens)
			}
		}
	}
	return words
}

// topicDoubt doubts a claim whose subject or circumstances are not among the words that describe the figures.
func (k *linker) topicDoubt(c *claim.Claim, exhibits []*exhibit) *Doubt {
	known := description(c, exhibits)
	introduces := c.Sentence.Tokens.Last().Text == ":" && slices.ContainsFunc(exhibits, func(e *exhibit) bool {
		return len(k.between(c.Sentence.End, e.start)) <= 1 && e.start >= c.Sentence.End
	})
	if introduces {
		return nil // it is the figures' own description
	}
	unknown := func(l token.List) token.List {
		words := topical(l)
		if words.Any(known.Has) && !words.Without(known.Has).Has(vocab.Workload|vocab.Benchmark) && 2*len(words.Without(known.Has)) <= len(words) {
			return nil // "random input" names the row "random"
		}
		return words.Without(known.Has)
	}
	var weak *Doubt
	for _, phrase := range slices.Concat(c.Circumstances, c.Opening) {
		if at := phrase.Seek(machines); at >= 0 && phrase.At(0).Text == "on" && !known.Has(phrase[at]) && !phrase.Contains("same", "this") {
			if slices.ContainsFunc(exhibits, func(e *exhibit) bool { return e.namesMachine(c) }) && (phrase.Contains("my", "our") || phrase.Says(elsewhere)) {
				return &Doubt{otherMachine, phrase}
			}
			weak = &Doubt{unknownCircumstance, phrase}
		}
		if phrase.Says(elsewhere) || len(unknown(phrase)) > 0 || phrase.Has(vocab.Negation) && !phrase.Any(known.Has) {
			weak = &Doubt{unknownCircumstance, phrase}
		}
	}
	subject := unknown(c.Subject)
	if c.Subject.Contains("build", "regression tests", "regression test") && !c.Subject.Has(vocab.Role) {
		subject = c.Subject.Without(func(t *token.Token) bool { return t.Is(vocab.Function) || known.Has(t) })
	}
	switch agent := unknown(c.Agent).Without(token.Bag{}.Add(k.page.Doc.Subject).Has); {
	case slices.Concat(subject, agent).Has(vocab.Benchmark) || subject.Has(vocab.Workload) && weak != nil:
		if slices.ContainsFunc(exhibits, (*exhibit).namesBenchmark) {
			return &Doubt{otherWorkload, slices.Concat(agent, subject)}
		}
		fallthrough
	case len(subject)+len(agent) > 0:
		return &Doubt{unknownSubject, slices.Concat(agent, subject)}
	case len(unknown(c.Than)) > 0 || c.Than.Says(elsewhere) || c.Than.Any((*token.Token).Numeric) && !c.Than.Any(known.Has):
		return &Doubt{unknownSide, c.Than}
	}
	return weak
}

// namesMachine reports whether the prose before the figures, other than a claim, says where they are from.
func (e *exhibit) namesMachine(c *claim.Claim) bool {
	const nearest = 2
	for _, s := range e.lead[max(0, len(e.lead)-nearest):] {
		if at := s.Tokens.Seek(machines); at >= 0 && s.Start != c.Sentence.Start && s.Tokens.Clip(at-4, at).Contains("on") {
			return true
		}
	}
	return false
}

func (e *exhibit) namesBenchmark() bool {
	r := e.setups[0].Results[0]
	return r.Config.Tool != "" && (r.Block.Run == nil || !r.Block.Run.Incidental())
}

// stanceDoubt doubts what is not the writer's own, present measurement.
func (k *linker) stanceDoubt(c *claim.Claim, exhibits []*exhibit) *Doubt {
	own := slices.ContainsFunc(exhibits, func(e *exhibit) bool { return e.voice == c.Sentence.Voice })
	switch {
	case c.Stance == claim.Recalled && own, c.Stance == claim.Reported && own && c.Sentence.Tokens.Says(elsewhere):
		return &Doubt{Kind: otherOccasion}
	case c.Stance == claim.Qualified:
		return &Doubt{Kind: unknownCircumstance}
	case c.Stance != claim.Measured:
		return &Doubt{Kind: notOwn}
	case c.Known:
		return &Doubt{Kind: knownChange}
	case len(exhibits) > 0 && !own && c.Sentence.Tokens.Says(trying):
		return &Doubt{Kind: newMeasurement}
	}
	return nil
}

// contextDoubt doubts a claim that the sentences before it, or between it and the figures, turn to something else.
func (k *linker) contextDoubt(l *Link, between []sentence, exhibits []*exhibit) *Doubt {
	if l.Ground == "" {
		return nil
	}
	c, known := l.Claim, description(l.Claim, exhibits)
	if at := c.Sentence.Tokens.Seek(pointers); at >= 0 {
		return &Doubt{newTopic, c.Sentence.Tokens[at : at+1]}
	}
	follows := len(exhibits) > 0 && exhibits[0].end <= c.Sentence.Start
	if !follows {
		// What stands between a claim and the figures below it describes them. What stands before it may say whose it is.
		between = k.between(max(0, c.Sentence.Start-300), c.Sentence.Start)
		between = between[max(0, len(between)-1):]
		for _, s := range between {
			if s.Voice == c.Sentence.Voice && (s.Tokens.Says(citing) || s.Tokens.Last().Text == ":" && s.Tokens.Contains("you", "your")) {
				return &Doubt{Kind: notOwn}
			}
		}
		if after := k.between(c.Sentence.End, exhibits[0].start); len(after) > 0 && after[0].Tokens.At(0).In("but", "however", "my", "now") {
			return &Doubt{newTopic, after[0].Tokens}
		}
		return nil
	}
	if l.Ground == Named && len(between) == 0 {
		between = k.between(exhibits[0].end, c.Sentence.Start)
		between = between[max(0, len(between)-reach):]
	}
	for _, s := range between {
		words := topical(s.Tokens).Without(known.Has)
		turns := s.Tokens.Says(pointers) || s.Tokens.Says(trying) && len(s.claims) == 0 || s.Tokens.Says(citing)
		if turns || len(words) > 0 && (len(s.claims) == 0 || l.Ground != Named) {
			return &Doubt{newTopic, s.Tokens}
		}
	}
	return nil
}

var citing = vocab.Named("citing")

// lack says why a mail has no comparison for a claim.
func (k *linker) lack(c *claim.Claim) *Doubt {
	const near = 400
	for _, s := range k.between(max(0, c.Sentence.Start-near), c.Sentence.End+near) {
		if at := s.Tokens.Seek(pointers); at >= 0 && s.Voice == c.Sentence.Voice {
			return &Doubt{pointsAway, s.Tokens[at : at+s.Tokens.Phrase(at, pointers)]}
		}
	}
	for _, r := range k.labelled.Results {
		if r.Measure.Kind.IsSpeed() && r.Block.Voice == c.Sentence.Voice {
			return &Doubt{Kind: noPairs}
		}
	}
	return &Doubt{Kind: noResults}
}
