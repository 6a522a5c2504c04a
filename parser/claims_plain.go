package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// plainWordings finds the claims that give a direction or say that nothing changed: one at most in a clause.
func plainWordings(s *sentence, withAmount []wording) []wording {
	var out []wording
	l := s.terms
	if first := l[0].Text; first == "to" || first == "what" || first == "how" || l.Count(vocab.Function|vocab.Measured|vocab.Plain|vocab.Negation|vocab.Speed) == 0 {
		return nil // a purpose, a question or a title
	}
	for i := 0; i < len(l); i++ {
		if !l[i].Is(vocab.Change|vocab.Same) || !predicates(l, i) {
			continue
		}
		w := wording{sentence: s, first: i, last: i, cue: i}
		w.from, w.to = clauseAround(l, i)
		w.metric = metricNear(l, w.from, w.to, i, i)
		taken := slices.ContainsFunc(withAmount, func(a wording) bool { return min(a.from, a.first) <= i && i < a.to })
		if cue := l[i]; cue.Is(vocab.Better|vocab.Worse) && !negated(l, i) {
			taken = taken || slices.ContainsFunc(withAmount, func(a wording) bool { return a.direction == Different || a.direction == directionOf(cue) })
		}
		if w.readDirection(); taken || w.direction == "" || unreal(l, i) || unrealAfter(l[i:w.to]) {
			continue
		}
		// "No change at 1 client and a gain at 32" is two claims.
		if and := l[i:w.to].Find("and"); and > 0 && l[i+and:w.to].Has(vocab.Better|vocab.Worse|vocab.Same) {
			w.to = i + and
		}
		for _, earlier := range slices.Concat(withAmount, out) {
			if earlier.to <= i {
				w.from = max(w.from, earlier.to)
			}
		}
		out = append(out, w)
		i = w.to - 1
	}
	return out
}

// predicates tells "it is faster" from "a faster sort", "reducing the time" and the key of a legend.
func predicates(l token.List, i int) bool {
	t, next := l[i], l.At(i+1)
	noun := next.Kind == token.Word && !next.Is(vocab.Function|vocab.Preposition|vocab.Than|vocab.Contrast|vocab.Metric|vocab.Speed|vocab.Every|vocab.Measured|vocab.Role|vocab.Negation) &&
		next.Unit == nil && next.Text != "overall" && next.Text != "results" && next.Text != "numbers" && !isAdverb(next)
	attributive := strings.HasSuffix(t.Text, "er") || strings.HasSuffix(t.Text, "same") || t.Text == "worse"
	return !(attributive && noun) && !strings.HasSuffix(t.Text, "ing") && next.Text != "%" && (next.Text != ":" || i > 1) && (l.At(i-2).Text != "+" && l.At(i-2).Text != "-")
}

// unrealAfter reports whether the words that follow a word of change make it a hope: "the gain would be large".
func unrealAfter(l token.List) bool {
	for _, t := range l {
		if t.Text == "," || t.Text == "and" || t.Text == "if" || t.Text == "i expected" {
			break
		}
		if t.Is(vocab.Unreal) {
			return true
		}
	}
	return false
}

// weakCues are words of change that mostly mean something else, unless the clause names a metric or a variant.
var weakCues = []string{"better", "worse", "help", "helps", "helped", "cost", "costs", "hit", "longer", "as long", "behind", "ahead",
	"lost", "lose", "loses", "advantage", "cheaper", "improve", "improving", "speed up", "flat", "identical", "unchanged"}

// amountOnlyCues speak of speed only with an amount beside them.
var amountOnlyCues = []string{"buy", "buys", "bought", "good for", "worth", "as long as", "overhead", "scaling", "lost", "cost"}

func (w *wording) readDirection() {
	l, cue, clause := w.terms, w.terms[w.cue], w.clause()
	measured := w.metric.Kind != 0 && !w.metric.Is(vocab.OtherMetric)
	anchored := measured || clause.Has(vocab.Role|vocab.Than|vocab.Clients|vocab.Threads|vocab.Scale|vocab.Workload) || slices.ContainsFunc(clause, func(t token.Token) bool { return t.Text == "results" || t.Text == "numbers" })
	noun := slices.ContainsFunc(l.Clip(w.cue-3, w.cue), func(t token.Token) bool { return t.Text == "a" }) && l.At(w.cue+1).Text != "of"
	slight := slices.ContainsFunc(l.Clip(max(w.from, w.cue-3), min(w.to, w.cue+6)), isSlight) || l.At(w.cue-1).Text == "little" && !noun
	switch {
	case w.metric.Is(vocab.OtherMetric) && !(cue.Is(vocab.Better|vocab.Worse) && !cue.Is(vocab.Ambiguous)):
	case cue.In("hit", "behind", "costs") && !l.At(w.cue-1).Is(vocab.Speed|vocab.Plain) && !l.At(w.cue+1).Is(vocab.Role):
	case slices.Contains(amountOnlyCues, cue.Text) && cue.Text != "overhead" && cue.Text != "cost", l.At(w.cue-1).Text == "-" && cue.Glued:
	case l.At(w.cue+1).Text == "time" && l.At(w.cue+2).In("in", "spent", "inside") && cue.Is(vocab.Up|vocab.Down):
		// a profile: "more time in hashing"
	case cue.Is(vocab.Same):
		if !negated(l, w.cue) && (measured || !slices.ContainsFunc(l.Clip(max(w.from, w.cue-3), w.cue), isApparatus)) {
			w.direction, w.weak = Same, !anchored && (slices.Contains(weakCues, cue.Text) || strings.HasSuffix(cue.Text, "the same") && !l.Has(vocab.Versus) || cue.Text == "noise")
		}
	case l.At(w.cue-1).Text == "to" && !l.At(w.cue-2).Is(vocab.Plain), cue.Text == "longer" && l.At(w.cue-1).Text == "no":
		// a purpose: "to speed up"
	case slight || negated(l, w.cue) || l.At(w.cue+1).Text == "nothing":
		for w.first > w.from && !slight && !l[w.first].Is(vocab.Negation) {
			w.first--
		}
		switch {
		case cue.Is(vocab.Differs) && (!strings.HasPrefix(cue.Text, "change") || anchored || l.At(w.cue-1).Text == "nothing" || l.At(w.cue-1).Text == "any" || l.At(w.cue-1).Is(vocab.Plain) || clause.Has(vocab.Measured|vocab.Benchmark)), cue.Text == "as fast" || cue.Text == "as fast as":
			if w.direction = Worse; cue.Is(vocab.Differs) {
				w.direction = Same
			}
		case cue.Is(vocab.Worse) && cue.Text != "longer", cue.Is(vocab.Down) && measured && !w.metric.Is(vocab.Time):
			w.direction = NoWorse
		case cue.Is(vocab.Better) && (anchored || !slices.Contains(weakCues, cue.Text)):
			w.direction = NoBetter
		}
	case strings.HasPrefix(cue.Text, "as fast") || strings.HasPrefix(cue.Text, "as quick"):
		w.direction = NoWorse
	case cue.Is(vocab.Better | vocab.Worse):
		if slices.Contains(amountOnlyCues, cue.Text) {
			return
		}
		lessened := slices.ContainsFunc(l.Clip(w.cue-3, w.cue), func(t token.Token) bool {
			return t.Is(vocab.Down) || vocab.Remedy.Has(t.Text)
		})
		if !lessened {
			w.direction, w.weak = directionOf(cue), !anchored && (!noun || cue.Text == "better" || cue.Text == "longer") && slices.Contains(weakCues, cue.Text)
		}
	case cue.Is(vocab.Up|vocab.Down) && !cue.Is(vocab.Plain):
		sweep := l.Clip(w.cue+1, w.cue+3).Has(vocab.Clients | vocab.Scale | vocab.Dimension | vocab.Threads)
		near := measured && w.metric.Start >= l.At(max(0, w.cue-4)).Start && w.metric.Start <= l[min(len(l)-1, w.cue+3)].Start
		if !sweep && (near || noun && cue.Text == "drop") {
			w.direction = directionOf(cue)
		}
	}
}

// isApparatus reports whether a word names what a test is made of. To call that unchanged says nothing of speed.
func isApparatus(t token.Token) bool {
	return vocab.Apparatus.Has(stem(t.Text))
}

// isSlight also takes a misspelt "negligible", which few people get right.
func isSlight(t token.Token) bool {
	return t.Is(vocab.Slight) || len(t.Text) > 7 && t.Text[:3] == "neg" && t.Text[len(t.Text)-3:] == "ble" && t.Text != "negotiable"
}
