package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// bySentence keeps to the figures that stand in the claim's own sentence or line.
func (k *linker) bySentence(s *scope) {
	inside := func(f *figure) bool { return f.Quantity.Start >= s.Start && f.Quantity.End <= s.End }
	s.inline = s.keep(func(x *setup) bool {
		return x.start < s.End && x.end > s.Start && slices.ContainsFunc(x.figures, inside)
	})
}

func (k *linker) byMetric(s *scope) {
	m := s.metric
	ofKind := func(kind Kind, headline bool) func(*setup) bool {
		return func(x *setup) bool { return x.first().Kind == kind && (x.first().Headline || !headline) }
	}
	assumed := func(x *setup) bool { return x.first().KindAssumed }
	switch {
	case m.Is(vocab.OtherMetric) && (s.cue < 0 || s.terms[s.cue].Is(vocab.Ambiguous|vocab.Up|vocab.Down|vocab.Differs)):
		if !s.keep(func(x *setup) bool { return x.first().Kind == Other && wordSet{}.add(terms(x.first().Metric)).has(m) }) {
			s.lacks("the mail has no figures for %s", m.Text)
		}
	case m.Is(vocab.Time):
		named := func(x *setup) bool { return m.Text != "time" && strings.Contains(x.first().Metric, m.Text) }
		if m.Is(vocab.Aside) && !s.keep(func(x *setup) bool {
			return x.first().Kind == Time && strings.Contains(x.first().Metric+x.first().Label, m.Text[:3])
		}) {
			s.lacks("the mail has no figures for %s", m.Text)
		} else if !m.Is(vocab.Aside) && !s.keep(named) && !s.keep(ofKind(Time, true)) && !s.keep(ofKind(Time, false)) {
			s.lacks("the mail compares no times")
		}
	case m.Is(vocab.Throughput) || m.Unit != nil:
		if !s.keep(ofKind(Throughput, true)) && !s.keep(assumed) {
			s.lacks("the mail compares no throughputs")
		}
	case !s.keep(func(x *setup) bool { return x.first().Kind != Other && x.first().Headline }):
		s.lacks("nothing says whether higher figures are better")
	}
}

// byCounts keeps to the clients or the scale that the claim names.
func (k *linker) byCounts(s *scope) {
	l := s.terms
	for i := s.from; i < s.to; i++ {
		c, n := countAt(k.doc.Text, l, i)
		if n == 0 || c.Duration > 0 {
			continue
		}
		of, noun := func(c Config) int { return c.Scale }, "scale %d"
		if c.Threads > 0 && s.setups[0].first().Threads > 0 && !s.clause().Has(vocab.Clients) {
			of, noun = func(c Config) int { return c.Threads }, "%d threads"
		} else if c.Scale == 0 {
			of, noun = func(c Config) int { return cmp.Or(c.Clients, c.Threads) }, "%d clients"
		}
		named, first := []int{of(c)}, i
		for l.At(first-1).In(",", "and", "or", "to", "-") && l.At(first-2).Whole() {
			first -= 2
			named = append(named, int(l[first].Value))
		}
		last := i + n
		for ; c.Scale > 0 && l.At(last).In(",", "and") && l.At(last+1).Whole() && l.At(last+2).Text != "%"; last += 2 {
			named = append(named, int(l[last+1].Value))
		}
		low, high := slices.Min(named), slices.Max(named)
		want := func(n int) bool { return slices.Contains(named, n) }
		switch before, after := l.At(first-1), l.At(last).Text+" "+l.At(last+1).Text; {
		case l[first:i].Find("to") >= 0 || l[first:i].Find("-") >= 0:
			want = func(n int) bool { return n >= low && n <= high }
			if before.Text == "from" {
				s.doubts("it may compare one client count with another")
			}
		case before.Is(vocab.Over) || before.Text == "beyond" || before.Text == "past" || before.Text == ">":
			want = func(n int) bool { return n > low || n == low && before.Text == "at least" }
		case before.Text == "from" || vocab.AndUp.Has(after):
			want = func(n int) bool { return n >= low }
		case before.Is(vocab.Under | vocab.UpTo):
			want = func(n int) bool { return n < high || n == high && before.Is(vocab.UpTo) }
		case l.Clip(first-3, first).Has(vocab.Except):
			want = func(n int) bool { return !slices.Contains(named, n) }
		case l.Clip(first-2, first).Has(vocab.Than):
			s.doubts("it may compare one client count with another")
		}
		stated := slices.ContainsFunc(s.setups, func(x *setup) bool { return of(x.first().Config) > 0 })
		if !stated {
			s.doubts("the figures do not say that they are for "+noun, low)
			i = last - 1
			continue // the number may still be one of their labels
		} else if !s.keep(func(x *setup) bool {
			return slices.ContainsFunc(x.figures, func(f *figure) bool { return want(of(f.Config)) })
		}) {
			s.lacks("the mail has no figures for "+noun, low)
			return
		}
		for j := first - 1; j < last; j++ {
			s.known[j] = true
		}
		i = last - 1
	}
	k.byBareCount(s)
}

// byBareCount reads the "at 32" of "20% at 8 clients and 30% at 32", and of "a wash at 32".
func (k *linker) byBareCount(s *scope) {
	l := s.terms
	for i := s.from + 1; i < s.to; i++ {
		t, next := l[i], l.At(i+1)
		alone := l[i-1].Text == "at" && (next.Kind == 0 || next.In(".", ",", ";", ")") || next.Is(vocab.Function))
		if t.Whole() && !s.known[i] && (i < s.first || i > s.last) && (alone || l[i-1].In("at", "with") && l.Has(vocab.Clients|vocab.Threads)) {
			s.known[i] = s.keep(func(x *setup) bool { return x.first().Clients == int(t.Value) })
		}
	}
	// In "At 64 clients it is I/O bound and there is no gain", the opening may hold for every clause.
	opening := l.Clip(0, min(s.from, 4))
	if s.from > 0 && len(s.known) == 0 && len(s.setups) > 1 && l[0].In("at", "with") && slices.ContainsFunc(opening, token.Token.Whole) {
		s.doubts("it is unclear whether %q holds for it too", k.page.Text(l.Clip(0, 3)))
	}
}

func (k *linker) wordsOf(x *setup) wordSet {
	if x.words == nil {
		f := x.first()
		x.words = wordSet{}.add(terms(splitCompounds(f.Label + " " + f.Workload + " " + f.Metric + " " + f.Mode)))
		if f.Workload == "select-only" {
			x.words.add(terms("read"))
		}
	}
	return x.words
}

// byLabels keeps to the setups whose labels have most of the claim's words.
func (k *linker) byLabels(s *scope) {
	l := s.terms
	end := s.to
	if at := s.clause().Index(vocab.Except); at >= 0 && s.from+at > s.last {
		end = s.from + at
	}
	scores, best := make(map[*setup]int, len(s.setups)), 0
	for i := s.from; i < end; i++ {
		t := l[i]
		bounded := t.Kind == token.Number && l.At(i-1).Is(vocab.Over|vocab.Under|vocab.UpTo)
		if t.Kind == token.Mark || s.known[i] || i >= s.first && i <= s.last && t.Kind == token.Number || bounded || t.Is(vocab.Function|vocab.Change|vocab.Preposition) {
			continue
		}
		for _, x := range s.setups {
			if k.wordsOf(x).has(t) {
				scores[x]++
				best, s.known[i] = max(best, scores[x]), true
			}
		}
	}
	s.named = best > 0
	s.keep(func(x *setup) bool { return scores[x] == best })
}

// byEnd reads "at higher client counts" and "the largest scale".
func (k *linker) byEnd(s *scope) {
	l := s.terms
	for i := s.from; i < s.to; i++ {
		t := l[i]
		const swept = vocab.Clients | vocab.Threads | vocab.Scale | vocab.Dimension | vocab.Repeat | vocab.Workload
		comparative := t.Is(vocab.Extreme) || t.Text == "smaller" || t.Text == "larger" || t.Text == "bigger"
		about := l.Clip(i+1, i+3)
		if !t.Is(vocab.LowEnd|vocab.HighEnd) || i == s.cue || !about.Has(swept) && !(comparative && l.At(i-1).Text == "the") && t.Text != "low end" && t.Text != "high end" {
			continue
		}
		s.known[i], s.known[i+1] = true, true
		s.doubts("it does not say which rows %q means", k.page.Text(l.Clip(i, i+2)))
		of := s.sweep(about)
		var values []float64
		for _, x := range s.setups {
			values = append(values, of(x))
		}
		slices.Sort(values)
		if values = slices.Compact(values); t.Is(vocab.HighEnd) {
			slices.Reverse(values)
		}
		switch {
		case t.Is(vocab.Extreme):
			values = values[:1]
		case s.direction == Same || s.direction == NoWorse || s.direction == NoBetter:
			values = values[:max(1, len(values)/3)]
		default:
			values = values[:max(1, len(values)-1)]
		}
		low, high := min(values[0], values[len(values)-1]), max(values[0], values[len(values)-1])
		s.keep(func(x *setup) bool { return of(x) >= low && of(x) <= high })
		return
	}
}

// sweep returns the number that a scope's setups run over.
func (s *scope) sweep(named token.List) func(*setup) float64 {
	clients := func(x *setup) float64 { return float64(x.first().Clients) }
	scale := func(x *setup) float64 { return float64(x.first().Scale) }
	varies := func(of func(*setup) float64) bool {
		return slices.ContainsFunc(s.setups, func(x *setup) bool { return of(x) != of(s.setups[0]) })
	}
	switch {
	case varies(scale) && (named.Has(vocab.Scale) || !varies(clients)):
		return scale
	case varies(clients):
		return clients
	}
	return func(x *setup) float64 {
		for _, t := range terms(x.first().Label) {
			if t.Kind == token.Number {
				return t.Value
			}
		}
		return 0
	}
}

// byPlace keeps a claim without an amount to the figures next to it. One with an amount may sum up any of them.
func (k *linker) byPlace(s *scope) {
	if s.inline {
		return
	}
	after := slices.IndexFunc(s.setups, func(x *setup) bool { return x.start >= s.End })
	if after < 0 {
		after = len(s.setups)
	}
	const far = 8 // sentences
	back, ahead := far+1, far+1
	if after > 0 {
		back = k.sentencesBetween(s.setups[after-1].end, s.Start)
	}
	if after < len(s.setups) {
		ahead = k.sentencesBetween(s.End, s.setups[after].start)
	}
	if s.adjacent = min(back, ahead) <= 2; min(back, ahead) > far {
		s.remote = true
		s.doubts("it stands far from the figures")
	}
	if s.doubt == aboutQuote && back <= 3 && pointsBack(s.terms) {
		s.doubt = ""
	}
	if s.amount != nil || after == 0 || after == len(s.setups) || s.setups[after-1].group == s.setups[after].group {
		return
	}
	group := s.setups[after-1].group
	if ahead < back || ahead == 0 && s.terms[len(s.terms)-1].Text == ":" {
		group = s.setups[after].group
	}
	s.doubts("it stands between two sets of figures")
	s.keep(func(x *setup) bool { return x.group == group })
}

const aboutQuote = "it may not be about the quoted figures"

// pointsBack reports whether a sentence says that it is about what was just quoted: "That is 30% faster", "Your numbers show".
func pointsBack(l token.List) bool {
	if slices.ContainsFunc(l, func(t token.Token) bool {
		return vocab.FirstPerson.Has(t.Text)
	}) {
		return false
	}
	first := l.At(skipAll(l, 0, "so", "nice", "wow", "ok", "great", ",", "!")).Text
	return vocab.Demonstrative.Has(first) || l.Find("your") >= 0
}
