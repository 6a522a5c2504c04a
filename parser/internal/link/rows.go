package link

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/label"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A picking is the rows that a claim's own words leave.
type picking struct {
	setups []*label.Setup
	named  bool // it names them as their labels do
	doubt  *Doubt
}

func keep(setups []*label.Setup, test func(*label.Setup) bool) []*label.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s *label.Setup) bool { return !test(s) })
}

// pick narrows setups to the metric, the counts and the cases that a claim names.
func pick(c *claim.Claim, setups []*label.Setup) picking {
	var p picking
	if p.setups, p.doubt = byMetric(c, setups); len(p.setups) == 0 {
		return p
	}
	phrases := slices.Concat(c.Circumstances, []token.List{c.Subject, c.Agent})
	for _, phrase := range phrases {
		p.byCounts(phrase)
	}
	if p.byCases(phrases); !p.named && len(c.Opening) > 0 && c.Opening[0][0].Start < c.Clause[0].Start {
		// What opens the sentence may or may not hold for a later clause.
		opened := picking{setups: p.setups}
		for _, phrase := range c.Opening {
			opened.byCounts(phrase)
		}
		if opened.byCases(c.Opening); opened.named {
			p.setups, p.doubt = opened.setups, cmp.Or(p.doubt, &Doubt{someRows, c.Opening[0]})
		}
	}
	for _, phrase := range c.Circumstances {
		p.byEnd(phrase)
	}
	if c.Partial && len(p.setups) > 1 && (c.Amount == nil || c.Every) {
		p.doubt = cmp.Or(p.doubt, &Doubt{Kind: someRows})
	}
	return p
}

// byMetric keeps the setups that measure what the claim says has changed.
func byMetric(c *claim.Claim, setups []*label.Setup) ([]*label.Setup, *Doubt) {
	ofKind := func(test func(gloss.Kind) bool) []*label.Setup {
		return keep(setups, func(s *label.Setup) bool { return test(s.Results[0].Measure.Kind) })
	}
	speeds := ofKind(gloss.Kind.IsSpeed)
	if class := c.Metric.Class; class == 0 || class == vocab.Speed || class == vocab.OtherMetric && (&Link{Claim: c}).isOfSpeed() {
		return headlines(speeds), doubtIf(len(speeds) == 0, otherMetric, nil)
	}
	kind := gloss.KindOf(c.Metric.Class)
	same := ofKind(func(k gloss.Kind) bool { return k == kind })
	if stated := keep(same, func(s *label.Setup) bool { return !s.Results[0].Assumed }); len(stated) > 0 {
		same = stated
	}
	words := token.Bag{}.Add(c.Metric.Words)
	worded := keep(same, func(s *label.Setup) bool { return token.Of(s.Results[0].Metric()).Any(words.Has) })
	assumed := keep(speeds, func(s *label.Setup) bool { return s.Results[0].Assumed })
	switch {
	case len(worded) > 0:
		return worded, nil
	case kind == gloss.OtherKind && c.Amount == nil && len(speeds) > 0 && slices.ContainsFunc(speeds, func(s *label.Setup) bool {
		return c.Metric.Words.Any(func(t *token.Token) bool { return t.Is(vocab.Workload) && caseWords(s).Has(t) })
	}):
		return headlines(speeds), nil // "reads" names rows here, and is no count of them
	case kind == gloss.OtherKind:
	case len(same) > 0:
		return headlines(same), nil
	case len(assumed) > 0:
		return assumed, &Doubt{unknownSubject, c.Metric.Words}
	case len(speeds) > 0 && (c.Amount == nil || len(speeds) == 1 || len(topical(c.Metric.Words)) == 0 && len(topical(c.Subject)) == 0) && (c.Direction == claim.Better || c.Direction == claim.Worse || c.Amount == nil && c.Direction != claim.Higher && c.Direction != claim.Lower):
		return headlines(speeds), &Doubt{unknownSubject, c.Metric.Words} // a rate and a time are two views of one speed
	}
	return nil, &Doubt{otherMetric, c.Metric.Words}
}

func doubtIf(when bool, kind Kind, words token.List) *Doubt {
	if when {
		return &Doubt{kind, words}
	}
	return nil
}

// headlines leaves out a tool's lesser figures, if others remain.
func headlines(setups []*label.Setup) []*label.Setup {
	if main := keep(setups, func(s *label.Setup) bool { return s.Results[0].Headline }); len(main) > 0 {
		return main
	}
	return setups
}

// A count is a number of something that a phrase names rows by, or a range of them.
type count struct {
	low, high float64
	noun      *token.Token
}

// countsIn reads "at 16 workers", "with 8 or 16 clients", "from 32 clients up" and "at 4".
func countsIn(l token.List) []count {
	var out []count
	for i := 0; i < len(l); i++ {
		q, ok := l.Quantity(i, false)
		c := count{low: q.Value, high: q.Value, noun: l.At(l.Skip(q.Next, "-", "concurrent", "parallel"))}
		if n := gloss.SpelledNumber(l[i].Text); n > 0 && l.At(i+1).Is(vocab.Count|vocab.Dimension|vocab.Machine) {
			ok, c, q.Next = true, count{n, n, l[i+1]}, i+1
		}
		if l[i].In("single", "one") && l.At(l.Skip(i+1, "-")).Is(vocab.Clients|vocab.Threads) {
			ok, c, q.Next = true, count{1, 1, l.At(l.Skip(i+1, "-"))}, i+1
		}
		if !ok || q.Relative() || q.Measures() {
			continue
		}
		if before := l.At(i - 1); before.Is(vocab.Count|vocab.Dimension) && !c.noun.Is(vocab.Count|vocab.Dimension) {
			c.noun = before
		} else if before.Text == "=" {
			c.noun = l.At(i - 2)
		} else if q.Unit != nil {
			c.noun = l[q.Next-1]
		}
		switch before := l.At(i - 1); {
		case before.Is(vocab.Over) || before.In("beyond", "past", ">", "from") && !l[i:].Contains("to") || l[q.Next:].Contains("up", "more", "above", "higher", "+"):
			c.high = 1e18
		case before.Is(vocab.Under|vocab.UpTo) || before.Text == "<" || l[q.Next:].Contains("fewer", "less", "below"):
			c.low = 0
		case before.In("to", "-") && len(out) > 0:
			c.low, out = out[len(out)-1].low, out[:len(out)-1]
		}
		out, i = append(out, c), q.Next-1
	}
	for i := len(out) - 2; i >= 0; i-- {
		if n := out[i].noun; n.Kind != token.Word || n.In("and", "or") {
			out[i].noun = out[i+1].noun
		}
	}
	return out
}

// valuesOf returns the numbers that a setup has for a noun.
func (c count) valuesOf(s *label.Setup) []float64 {
	config := s.Results[0].Config
	var out []float64
	unnamed := c.noun.Kind != token.Word || c.noun.Is(vocab.Function)
	if config.Clients > 0 && (unnamed || c.noun.Is(vocab.Clients|vocab.Threads)) {
		out = append(out, float64(config.Clients))
	}
	if config.Scale > 0 && c.noun.Is(vocab.Scale) {
		out = append(out, float64(config.Scale))
	}
	for _, g := range s.Cases {
		if words := (token.Bag{}).Add(g.Name); unnamed || words.Has(c.noun) || g.Name.Words() == 0 {
			for _, q := range g.Name.Quantities() {
				out = append(out, q.Value)
			}
		}
	}
	return out
}

func (p *picking) byCounts(phrase token.List) {
	counts := countsIn(phrase)
	if len(counts) == 0 || len(p.setups) == 0 {
		return
	}
	known := false
	fitting := keep(p.setups, func(s *label.Setup) bool {
		return slices.ContainsFunc(counts, func(c count) bool {
			values := c.valuesOf(s)
			known = known || len(values) > 0 && c.noun.Is(vocab.Count|vocab.Dimension|vocab.Machine)
			return slices.ContainsFunc(values, func(v float64) bool { return c.low <= v && v <= c.high })
		})
	})
	switch {
	case len(fitting) > 0:
		p.setups, p.named = fitting, true
		if phrase.At(0).Text == "from" && phrase.Contains("to") {
			p.doubt = cmp.Or(p.doubt, &Doubt{acrossRows, phrase})
		}
	case known && !namesVariant(phrase, p.setups):
		p.doubt = &Doubt{missingRow, phrase}
	}
}

func namesVariant(phrase token.List, setups []*label.Setup) bool {
	return bestVariant(phrase, setups) != ""
}

// caseWords returns the words that tell a setup from others.
func caseWords(s *label.Setup) token.Bag {
	words := token.Bag{}
	for _, g := range s.Cases {
		addWords(words, g.Name)
	}
	if r := s.Results[0]; r.Block.Run != nil {
		addWords(words, token.Of(r.Config.Workload+" "+r.Block.Run.Job))
	}
	return words
}

// byCases keeps the setups whose labels have most of the claim's words.
func (p *picking) byCases(phrases []token.List) {
	const most = 2000
	said := slices.Concat(phrases...).Without(func(t *token.Token) bool {
		return t.Kind != token.Word || t.Is(vocab.Function|vocab.Preposition|vocab.Role) && !t.In("no", "without") || t.Is(vocab.Plain) && !t.Is(vocab.LowEnd|vocab.HighEnd)
	})
	if len(said) == 0 || len(p.setups) > most {
		return
	}
	scores, best := map[*label.Setup]int{}, 0
	for _, s := range p.setups {
		words := caseWords(s)
		for _, t := range said {
			if words.Has(t) {
				scores[s]++
			}
		}
		best = max(best, scores[s])
	}
	if best > 0 {
		p.setups, p.named = keep(p.setups, func(s *label.Setup) bool { return scores[s] == best }), true
	}
}

// byEnd keeps one half of a sweep for "at high client counts" or "on the smaller scales".
func (p *picking) byEnd(phrase token.List) {
	at := phrase.Index(vocab.LowEnd | vocab.HighEnd)
	if at < 0 || len(p.setups) < 2 || p.named {
		return
	}
	c := count{noun: phrase.At(phrase.Index(vocab.Count))}
	var values []float64
	for _, s := range p.setups {
		values = append(values, c.valuesOf(s)...)
	}
	p.doubt = cmp.Or(p.doubt, &Doubt{someRows, phrase})
	if slices.Sort(values); len(values) != len(p.setups) {
		return
	}
	values = slices.Compact(values)
	low, high := values[0], values[(len(values)-1)/2]
	if phrase[at].Is(vocab.HighEnd) {
		low, high = values[len(values)/2], values[len(values)-1]
	}
	p.setups = keep(p.setups, func(s *label.Setup) bool {
		return slices.ContainsFunc(c.valuesOf(s), func(v float64) bool { return low <= v && v <= high })
	})
}
