package link

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/claim"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/pair"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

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
func (c count) valuesOf(s *pair.Setup) []float64 {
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

// rowsNamed returns 1 if a setup is one that a claim names by a number, -1 if it is another of those rows, and otherwise 0.
func rowsNamed(c *claim.Claim, s *pair.Setup) (named int) {
	for _, phrase := range slices.Concat(c.Circumstances, c.Opening, []token.List{c.Subject, c.Agent}) {
		for _, n := range countsIn(phrase) {
			values := n.valuesOf(s)
			if slices.ContainsFunc(values, func(v float64) bool { return n.low <= v && v <= n.high }) {
				return 1
			} else if len(values) > 0 && n.noun.Is(vocab.Count|vocab.Dimension|vocab.Machine) {
				named = -1
			}
		}
	}
	return named
}
