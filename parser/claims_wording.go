package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// amountWordings finds the claims of a sentence that give an amount. carried is the direction of the sentence before.
func (r *reading) amountWordings(s *sentence, carried Direction, hasFigures bool) []wording {
	l := s.terms
	var all []wording
	var signs []string
	for i := 0; i < len(l); i++ {
		if a, n, sign := amountAt(l, i); a != nil {
			w := wording{sentence: s, amount: a, first: a.qualify(l, i, i+n), last: i + n - 1, cue: -1}
			w.from, w.to = clauseAround(l, i)
			all, signs = append(all, w), append(signs, sign)
			i += n - 1
		}
	}
	for i := 1; i < len(all); i++ {
		if before, w := &all[i-1], &all[i]; before.to > w.first {
			w.from = breakBetween(l, before.last+1, max(before.last+1, w.first))
			before.to = w.from
		}
	}
	var out []wording
	for i, w := range all {
		if !w.isChange() || unreal(l, w.first) {
			continue
		}
		w.findCue()
		var previous *wording
		if len(out) > 0 {
			previous = &out[len(out)-1]
		}
		switch listed := l.At(w.first-1).Text == ":" && w.last >= len(l)-2; {
		case w.cue >= 0:
			w.direction = directionOf(l[w.cue])
		case signs[i] != "" && (hasFigures || l.Has(vocab.Speed|vocab.Throughput)):
			w.direction = map[string]Direction{"+": Higher, "-": Lower}[signs[i]]
		case previous != nil && !w.isShare() && w.last+1 >= w.to-6:
			w.direction, w.metric, w.loose = previous.direction, previous.metric, l.At(w.last+1).Text != "at" && l.At(w.first-1).Kind != token.Word // "20% faster at 8 clients and 30% at 16"
		case i+1 < len(all) && all[i+1].first-w.last <= 2 && all[i+1].cueAfter() >= 0:
			w.direction = directionOf(l[all[i+1].cueAfter()]) // "20% and 30% faster"
		case carried != "" && (listed || w.amount.Factor && l[w.last].Text == "x" && l.Has(vocab.Measured)):
			w.direction = carried
		case w.amount.Factor && (l.At(w.last+1).Is(vocab.Than) || l.At(skipAll(l, w.last+1, "the", "of")).Is(vocab.Throughput|vocab.Speed|vocab.Time) || l.At(w.last+1).Text == "of") && l.Has(vocab.Throughput|vocab.Time|vocab.Speed|vocab.Duration) ||
			w.amount.Factor && slices.ContainsFunc(w.clause(), func(t token.Token) bool { return t.Unit != nil && t.Unit.Class == vocab.Throughput }) && l[w.last].Text != "half" && l.At(w.last+1).Is(vocab.Function|vocab.Throughput):
			w.direction = Higher // "twice the throughput"
		case w.amount.Factor && l[w.last].Is(vocab.Time) && l[w.last].Text != "times":
			w.direction = Better
		case w.amount.Factor && l.At(w.last+1).Text == "of" && l.Clip(w.last+2, w.last+4).Has(vocab.Role):
			w.direction = Higher // "4x of master"
		case hasFigures && !w.isShare() && w.standsAsObject():
			w.direction, w.loose = Different, true // "padding alone gives 9.7%"
		default:
			continue
		}
		if l[w.last].Text == "half" {
			w.direction = map[Direction]Direction{Better: Worse, Worse: Better, Higher: Lower, Lower: Lower}[w.direction]
		}
		if w.cue >= 0 && w.cue > w.last && w.cue <= w.last+3 {
			w.last = w.cue
		} else if w.cue >= 0 && w.cue < w.first && w.cue >= w.first-5 {
			w.first = w.cue
		}
		if and := l[w.last:max(w.last, w.to)].Find("and"); and > 0 && l[w.last+and:w.to].Has(vocab.Better|vocab.Worse|vocab.Same|vocab.Differs) {
			w.to = w.last + and // what follows is a claim of its own
		}
		if m := metricNear(l, w.from, w.to, w.first, w.last); m.Kind != 0 {
			w.metric = m
		}
		if w.direction != "" && r.aboutSpeed(w, hasFigures) && !negated(l, w.first) {
			out = append(out, w)
		}
	}
	return out
}

// breakBetween returns where the words between two amounts stop speaking of the first.
func breakBetween(l token.List, from, to int) int {
	for _, mark := range []string{"and", ",", "(", "to"} {
		if i := l[from:to].Find(mark); i >= 0 {
			return from + i
		}
	}
	return to
}

// isChange rules out the percentages and factors that are settings, shares and counts.
func (w wording) isChange() bool {
	l := w.terms
	before, after := l.At(w.first-1), l.At(w.last+1)
	switch word := l[w.last].Text; {
	case after.Text == "->" || before.Text == "->" || before.Text == "from" && after.Text == "to" && !w.amount.Factor && !l.Has(vocab.Better|vocab.Worse):
		return false // a share that moved
	case word == "%" && (after.Is(vocab.Versus) && l.At(w.last+3).Text == "%" || before.Is(vocab.Versus) && l.At(w.first-2).Text == "%"):
		return false // two shares
	case before.Text == "=" || before.Text == "±" || before.Text == "+/-" || after.Glued && after.Kind != token.Mark:
		return false
	case !w.amount.Factor:
		ofTime := l.At(skipAll(l, w.last+2, "the", "total")).Is(vocab.Time|vocab.Speed|vocab.Throughput) && l.Clip(w.first-3, w.first).Has(vocab.Down|vocab.Worse)
		profiled := l.At(w.first-2).Text == ")" && l.At(w.first-3).Text == "(" // "f() costs 25%"
		return (after.Text != "of" || ofTime) && !profiled && !vocab.ShareNoun.Has(after.Text) && before.Text != "at"
	case word == "half":
		return after.Is(vocab.Better|vocab.Worse|vocab.Up) && strings.HasPrefix(after.Text, "as ") || before.Text == "in" || before.Text == "by"
	case factorWords[word] > 0 && l[w.last].Is(vocab.Up|vocab.Down): // "doubles" needs to say what
		return slices.ContainsFunc(l.Clip(w.first-3, w.last+4), func(t token.Token) bool {
			return t.Is(vocab.Throughput|vocab.Speed|vocab.Time) || t.Unit != nil && t.Unit.Class == vocab.Throughput
		})
	case word == "times" || word == "twice":
		return w.cueAfter() >= 0 && w.cueAfter() <= w.last+2 || after.Is(vocab.Than) && after.Text != "over" || after.Text == "of" || after.Text == "the" || before.Text == "by"
	}
	return before.Text != "for" && before.Text != "with" || w.cueAfter() >= 0 && !l[w.cueAfter()].Is(vocab.Ambiguous|vocab.Up|vocab.Down)
}

// standsAsObject reports whether an amount with no word of change is what its clause gives, and is of nothing else.
func (w wording) standsAsObject() bool {
	before := w.terms.At(w.first - 1)
	if before.In("only", "just") {
		before = w.terms.At(w.first - 2)
	}
	return !w.clause().Has(vocab.OtherMetric|vocab.Deviation|vocab.Machine) && w.terms[w.last].Text != "times" &&
		(before.Is(vocab.Measured) || before.In("is", "that's", "it's", ",", "about") && w.from+4 >= w.first)
}

// isShare reports whether a noun follows the amount, as in "20% reads".
func (w wording) isShare() bool {
	after := w.terms.At(w.last + 1)
	return after.Kind == token.Word && !after.Is(vocab.Preposition|vocab.Function|vocab.Contrast|vocab.Than|vocab.Hedge|vocab.Role|vocab.Plain|vocab.Every|vocab.Except) && after.Text != "respectively"
}

// cueAfter returns the word of change that closely follows the amount, or -1.
func (w wording) cueAfter() int {
	l := w.terms
	for i, words := w.last+1, 0; i < min(w.to, w.last+9); i++ {
		switch t := l[i]; {
		case t.Is(vocab.Change):
			return i
		case t.Text == "(" && l.Clip(i, i+5).Find(")") > 0:
			i += l.Clip(i, i+5).Find(")")
		case t.Text == ")" && i == w.last+1, t.Text == "-" || t.Text == "or so" || t.Text == "ish":
		case t.Kind != token.Word || t.Is(vocab.Preposition|vocab.Function) || words == 3:
			return -1
		default:
			words++
		}
	}
	return -1
}

func (w *wording) findCue() {
	if w.terms[w.last].Is(vocab.Change) { // "doubles"
		w.cue = w.last
		return
	}
	if w.cue = w.cueAfter(); w.cue >= 0 {
		// In "10% lower overhead" and "5% performance hit" the last word of change is the noun.
		return
	}
	if w.isShare() && !w.terms.At(w.last+1).Is(vocab.Metric|vocab.Speed) && w.terms.At(w.last+1).Unit == nil {
		return
	}
	const reach = 14
	for i := w.first - 1; i >= max(0, w.first-reach) && (i >= w.from || w.terms[w.from].Text == "--" || w.terms[w.from].Text == "("); i-- {
		if t := w.terms[i]; t.Is(vocab.Change) && (w.cue < 0 || !t.Is(vocab.Differs) && w.terms[w.cue].Is(vocab.Differs)) {
			w.cue = i
		} else if t.Is(vocab.Down) && w.cue > 0 && w.terms[w.cue].Is(vocab.Worse) && w.cue-i <= 3 {
			w.cue = i // "reduces the overhead by"
		}
	}
}

// aboutSpeed reports whether a change is one of speed, or of something else that the mail has figures for.
func (r *reading) aboutSpeed(w wording, hasFigures bool) bool {
	cue := w.terms.At(w.cue)
	switch {
	case w.metric.Is(vocab.OtherMetric) && (cue.Is(vocab.Ambiguous|vocab.Up|vocab.Down|vocab.Differs) || w.cue < 0):
		return hasFigures
	case w.cue < 0 || w.metric.Kind != 0 || cue.Is(vocab.Better|vocab.Worse) && !cue.Is(vocab.Ambiguous):
		return true
	case cue.Is(vocab.Ambiguous):
		return hasFigures || vocab.LooseCue.Has(cue.Text) || r.speaksOfSpeed()
	}
	return hasFigures || w.terms.Count(vocab.Role) >= 2 || w.terms.Has(vocab.Speed|vocab.Throughput|vocab.Benchmark) || slices.ContainsFunc(w.terms, func(t token.Token) bool { return t.Unit != nil && t.Unit.Class == vocab.Throughput })
}

// negated reports whether a negation governs the word at i.
func negated(l token.List, i int) bool {
	const between = vocab.Function | vocab.Plain | vocab.Measured | vocab.Every | vocab.Speed | vocab.Metric | vocab.Hedge
	for j := i - 1; j >= max(0, i-7); j-- {
		switch t := l[j]; {
		case t.Is(vocab.Negation):
			return l.At(j+1).Text != "only" && (t.Text != "without" || j >= i-3)
		case t.Is(vocab.Contrast) || t.Text == "and":
			return false
		case !t.Is(between) && t.Unit == nil && (j < i-1 || t.Class != 0 || t.Kind != token.Word) && !strings.HasSuffix(t.Text, "able") && !strings.HasSuffix(t.Text, "ible") && !strings.HasSuffix(t.Text, "ly") &&
			!vocab.Noticing.Has(t.Text):
			return false
		}
	}
	return false
}
