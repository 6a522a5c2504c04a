package parser

import (
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// addWords adds a label's words to a set. Labels repeat, so each is split once.
func (k *linker) addWords(to wordSet, label string) {
	words, ok := k.labelWords[label]
	if !ok {
		words = slices.Collect(maps.Keys(wordSet{}.add(terms(splitCompounds(label[:min(len(label), longestClaim)])))))
		k.labelWords[label] = words
	}
	for _, w := range words {
		to[w] = true
	}
}

// checkWords puts a claim in doubt if it has a word that may tie it to some other measurement.
func (k *linker) checkWords(s *scope) {
	known := wordSet{}
	for _, x := range s.setups[:min(len(s.setups), 20)] {
		for _, f := range x.figures[:min(len(x.figures), 8)] {
			known.add(terms(f.Variant + " " + f.Tool))
			for _, l := range f.labels {
				if l.Start >= s.End || l.Start+len(l.Text) <= s.Start {
					k.addWords(known, l.Head)
					k.addWords(known, l.Text)
				}
			}
		}
	}
	if (s.direction == Higher || s.direction == Lower) && s.metric.Kind == 0 && s.setups[0].first().Kind == Time {
		s.doubts("it does not say whether it means the time or the speed")
	}
	if s.amount != nil && len(s.setups) > 1 && slices.ContainsFunc(s.clause(), func(t token.Token) bool { return t.Text == "together" || t.Text == "combined" }) {
		s.doubts("it may add up changes from several rows")
	}
	if s.weak && s.direction == Same && !s.named {
		s.doubts("it does not say that it is the speed that is unchanged")
	}
	if s.loose {
		s.doubts("it does not say that the amount is a change")
	}
	// A row that we could not pair may be the one that it speaks of.
	unpaired, paired := wordSet{}, wordSet{}
	for _, f := range k.figures[:min(len(k.figures), 500)] {
		if !f.compared && f.Headline && f.block.Voice == s.voice && f.block.Layout != layout.Sentences {
			k.addWords(unpaired, f.Label)
			if s.amount != nil && f.Variant != "" && f.Role != Baseline && f.Kind == s.setups[0].first().Kind && !slices.ContainsFunc(s.clause(), func(t token.Token) bool { return t.Is(vocab.Clients | vocab.Scale) }) {
				s.doubts("some figures could not be paired, and it may be about those")
			}
		}
	}
	for _, x := range s.setups[:min(len(s.setups), 20)] {
		maps.Copy(paired, k.wordsOf(x))
	}
	if i := slices.IndexFunc(s.clause(), func(t token.Token) bool {
		return t.Kind == token.Word && !t.Is(vocab.Function) && unpaired.has(t) && !paired.has(t)
	}); i >= 0 {
		s.doubts("the figures for %q are compared with none", s.clause()[i].Text)
	}
	subject := wordSet{}.add(terms(k.mail.Subject))
	const specific = vocab.Workload | vocab.Dimension | vocab.Machine | vocab.Benchmark | vocab.OtherMetric | vocab.Clients | vocab.Scale | vocab.Threads
	for i, t := range s.terms[:s.to] {
		if t.Is(vocab.Elsewhere|vocab.Except) && !s.inline && !known.has(t) && !s.known[i] {
			s.doubts("%q may point to other figures", t.Text)
		}
		understood := s.known[i] || s.known[i-1] && s.terms[i-1].Kind == token.Number || i >= s.first && i <= s.last && (s.amount != nil || t.Class != 0) || t.Kind == token.Mark || t.Unit != nil || known.has(t) ||
			t.Is(vocab.Plain|vocab.Function) || t.Class != 0 && !t.Is(specific) || t.Class == 0 && (subject.has(t) || isAdverb(t)) ||
			t.Is(vocab.Clients|vocab.Scale|vocab.Threads) && s.clause().Has(vocab.Every) || t.Kind != token.Word && s.inline
		if i >= s.from && t.Is(vocab.Candidate) && strings.Contains(t.Text, "patch") && len(s.setups) > 0 && s.setups[0].first().strength == byState && !known.has(token.Token{Text: "patch"}) {
			s.doubts("the figures do not say which of them are the patch's")
		}
		if next := s.terms.At(i + 1); i >= s.from && (t.Text == "with" || t.Text == "without" || t.Text == "at") && next.Is(vocab.Off|vocab.On|vocab.Negation) && !known.has(next) && len(s.setups) > 1 {
			s.doubts("it is unclear which rows %q means", t.Text+" "+next.Text)
		}
		if i >= s.from && t.Is(vocab.LowEnd|vocab.HighEnd) && !s.known[i] && s.terms.At(i-1).Text == "the" && s.terms.At(i-2).Is(vocab.Preposition) && len(s.setups) > 1 {
			s.doubts("it does not say which rows %q means", t.Text) // "for the big one"
		}
		if i >= s.from && isPatchNumber(t) && !known.has(t) && !subject.has(t) && s.amount == nil {
			s.lacks("the figures do not name %s", t.Text)
		}
		if i >= s.from && !understood && !s.inline && (i > 0 || t.Kind != token.Number && len(t.Text) > 1) {
			s.strange++
			s.doubts("it is unclear whether the figures are about %q", k.doc.Text[t.Start:t.End])
		}
	}
	if cue := s.terms.At(s.cue); cue.Text == "scaling" || cue.Is(vocab.Down) && s.clause().Has(vocab.Worse) {
		s.doubts("%q may not mean the change in these figures", cue.Text)
	}
}

func isAdverb(t token.Token) bool { return len(t.Text) > 5 && t.Text[len(t.Text)-2:] == "ly" }
