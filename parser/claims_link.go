package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A setup is the results of one setup that has more than one variant: a row that a claim can speak of.
type setup struct {
	figures    []*figure
	start, end int     // of its figures
	words      wordSet // of its labels, but not its variants
	group      int     // setups with no prose between them share it
}

func (s *setup) first() *figure { return s.figures[0] }

// claimCost is the work of reading one claim's words, counted in setups.
const claimCost = 300

// A linker ties claims to the setups that they speak of.
type linker struct {
	*reading
	setups     map[int][]*setup // by voice
	labelWords map[string][]string
	budget     int // of setups and figures left to look at, so that many claims on a vast table stay linear
}

func (r *reading) newLinker() *linker {
	k := &linker{reading: r, budget: 300_000}
	if len(r.figures) == 0 {
		return k
	}
	k.setups, k.labelWords = map[int][]*setup{}, map[string][]string{}
	byID := map[int]*setup{}
	for _, f := range r.figures {
		if !f.compared {
			continue
		}
		s := byID[f.Setup]
		if s == nil {
			s = &setup{start: f.Quantity.Start}
			byID[f.Setup] = s
			k.setups[f.block.Voice] = append(k.setups[f.block.Voice], s)
		}
		s.figures, s.end = append(s.figures, f), max(s.end, f.Quantity.End)
	}
	for _, list := range k.setups {
		reach := list[0].end
		for i, s := range list[1:] {
			if s.group = list[i].group; s.first().block != list[i].first().block && r.sentencesBetween(reach, s.start) > 0 {
				s.group++
			}
			reach = max(reach, s.end)
		}
	}
	return k
}

func (k *linker) compares(voice int) bool { return len(k.setups[voice]) > 0 }

// sentencesBetween counts the full sentences between two offsets, up to a number that is "many".
func (r *reading) sentencesBetween(start, end int) (n int) {
	const many = 20
	for _, p := range r.paragraphs()[r.paragraphAfter(start):] {
		if p.Start >= end || n >= many {
			break
		}
		for _, s := range p.sentences(r) {
			if s.Start >= start && s.End <= end && s.terms.Count(vocab.Function) >= 2 {
				n++
			}
		}
	}
	return n
}

// A scope is the setups that a claim may speak of, as its words narrow them.
type scope struct {
	wording
	setups   []*setup
	doubt    string
	named    bool         // it has a word of their labels
	strange  int          // how many of its words are not understood
	adjacent bool         // it stands right by them
	inline   bool         // the figures stand in its own sentence
	remote   bool         // it stands far from them, or speaks of another time
	known    map[int]bool // tokens that were understood
}

func (s *scope) doubts(format string, args ...any) {
	s.doubt = cmp.Or(s.doubt, fmt.Sprintf(format, args...))
}

// keep narrows the scope, unless that would leave nothing. It reports whether it did.
func (s *scope) keep(want func(*setup) bool) bool {
	kept := slices.DeleteFunc(slices.Clone(s.setups), func(x *setup) bool { return !want(x) })
	if len(kept) > 0 {
		s.setups = kept
	}
	return len(kept) > 0
}

func (s *scope) lacks(format string, args ...any) {
	s.setups, s.doubt = nil, fmt.Sprintf(format, args...)
}

// link fills in the results that a claim speaks of. It reports whether the claim is worth reporting.
func (k *linker) link(c *Claim, w wording) bool {
	s := &scope{wording: w, setups: k.setups[w.voice], known: map[int]bool{}}
	if len(s.setups) == 0 && w.voice == 0 {
		for voice := range k.doc.Voices {
			s.setups = append(s.setups, k.setups[voice]...)
		}
		s.doubts(aboutQuote)
	}
	if k.budget -= claimCost + len(s.setups); k.budget < 0 {
		s.lacks("the mail has too many claims and figures to match up")
	} else if len(s.setups) == 0 {
		s.lacks("the mail has no figures to compare")
	}
	for _, narrow := range []func(*scope){k.bySentence, k.byMetric, k.byCounts, k.byLabels, k.byEnd, k.byPlace} {
		if len(s.setups) > 0 {
			narrow(s)
		}
	}
	if len(s.setups) > 0 {
		// "From A to B" in its own sentence says which way the claim goes, whatever else the sentence names.
		if v := s.setups[0].first().variant; !s.inline || v == nil || v.Side != layout.From && v.Side != layout.To {
			c.Subject, c.Against = k.variantsNamed(s)
		}
		if f := s.setups[0].first(); s.inline && c.Subject != "" && c.Subject == f.Variant && f.Role == Baseline && !terms(f.Variant).Has(vocab.Baseline) {
			s.doubts("it is unclear which side it calls %s", s.direction)
		}
		k.checkWords(s)
	}
	for _, x := range s.setups {
		k.budget -= len(x.figures)
		for _, f := range x.figures {
			c.Results = append(c.Results, f.ID)
		}
	}
	clause := w.clause()
	c.Every = w.direction != Same && clause.Has(vocab.Every) && !clause.Has(vocab.Except) && !negated(w.terms, w.cue)
	c.Average, c.Doubt = clause.Has(vocab.Mean), s.doubt
	tied := s.named || s.inline || c.Subject != "" || c.Against != ""
	if w.amount == nil && (s.remote || !tied && (w.weak && !(s.adjacent && w.direction == Same) || s.strange >= 4 && w.metric.Kind == 0 && !s.adjacent)) {
		return false
	}
	return len(c.Results) > 0 || w.amount != nil && !w.metric.Is(vocab.OtherMetric) || w.amount != nil && !w.terms.At(w.cue).Is(vocab.Ambiguous|vocab.Up|vocab.Down|vocab.Differs) && w.cue >= 0
}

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
			return x.first().Kind == Time && strings.Contains(x.first().Metric+x.first().Case, m.Text[:3])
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
		for slices.Contains([]string{",", "and", "or", "to", "-"}, l.At(first-1).Text) && l.At(first-2).Whole() {
			first -= 2
			named = append(named, int(l[first].Value))
		}
		last := i + n
		for ; c.Scale > 0 && slices.Contains([]string{",", "and"}, l.At(last).Text) && l.At(last+1).Whole() && l.At(last+2).Text != "%"; last += 2 {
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
		case before.Text == "from" || slices.Contains([]string{"and up", "and above", "or more", "and beyond", "and higher"}, after):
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

// byBareCount reads the "at 32" of "20% at 8 clients and 30% at 32".
func (k *linker) byBareCount(s *scope) {
	for i := s.from + 1; i < s.to && s.terms.Has(vocab.Clients|vocab.Threads); i++ {
		t := s.terms[i]
		if t.Whole() && !s.known[i] && (i < s.first || i > s.last) && (s.terms[i-1].Text == "at" || s.terms[i-1].Text == "with") {
			s.known[i] = s.keep(func(x *setup) bool { return x.first().Clients == int(t.Value) })
		}
	}
}

func (k *linker) wordsOf(x *setup) wordSet {
	if x.words == nil {
		f := x.first()
		x.words = wordSet{}.add(terms(splitCompounds(f.Case + " " + f.Workload + " " + f.Metric + " " + f.Mode)))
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
		for _, t := range terms(x.first().Case) {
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
		return slices.Contains([]string{"i", "i'm", "i've", "my", "me", "we", "our", "here"}, t.Text)
	}) {
		return false
	}
	first := l.At(skipAll(l, 0, "so", "nice", "wow", "ok", "great", ",", "!")).Text
	return slices.Contains([]string{"that", "that's", "this", "these", "those"}, first) || l.Find("your") >= 0
}

// variantsNamed returns the variant that the claim is about, and the one that it is set against.
func (k *linker) variantsNamed(s *scope) (subject, against string) {
	var variants []*figure
	for _, x := range s.setups[:min(len(s.setups), 50)] {
		for _, f := range x.figures {
			if len(variants) < 50 && !slices.ContainsFunc(variants, func(v *figure) bool { return v.Variant == f.Variant }) {
				variants = append(variants, f)
			}
			if s.inline && f.block.Layout == layout.Labelled && f.Quantity.Start >= s.Start && f.Quantity.End <= s.terms[s.first].Start {
				subject = f.Variant
			}
		}
	}
	l := s.terms
	than := -1
	for i := s.from; i < s.to && than < 0; i++ {
		if l[i].Is(vocab.Than) && (i < s.first || i > s.last) || i == s.last && slices.Contains([]string{"beat", "beats", "outperforms", "outperform"}, l[i].Text) || i == s.last && l[i].Is(vocab.Than) {
			than = i
		}
	}
	end := s.to
	if than >= 0 {
		if comma := l[than:s.to].Find(","); comma > 0 {
			end = than + comma
		} else if than < s.first {
			end = min(than+3, s.first)
		}
		against = s.variantIn(variants, than+1, end, "")
	}
	if subject == "" && (than < 0 || than > s.first) {
		subject = s.variantIn(variants, s.from, cmp.Or(max(than, 0), s.to), against)
	} else if subject == "" {
		subject = s.variantIn(variants, end, s.to, against)
	}
	return subject, against
}

// everydayRoles name a side in a label, but seldom in a sentence.
var everydayRoles = []string{"now", "today", "current", "currently", "before", "after", "pre", "post", "main", "base", "reference", "control", "existing", "fix", "fixed"}

// variantIn returns the variant that the tokens from..to name, if they name just one.
func (s *scope) variantIn(variants []*figure, from, to int, not string) string {
	l := s.terms.Clip(from, to)
	said := wordSet{}.add(l)
	var best []*figure
	bestScore := 0
	for _, v := range variants {
		score := 0
		for _, t := range terms(v.Variant) {
			switch {
			case t.Kind == token.Mark || t.Is(vocab.Function) || t.Text == "with":
			case said.has(t):
				score += 3
			default:
				score--
			}
		}
		if v.Variant == not || score < max(1, bestScore) {
			continue
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		best = append(best, v)
	}
	role := roleOf(slices.DeleteFunc(slices.Clone(l), func(t token.Token) bool {
		return slices.Contains(everydayRoles, t.Text)
	}))
	if len(best) == 0 || role == Candidate && best[0].Role == Baseline {
		best = slices.DeleteFunc(slices.Clone(variants), func(v *figure) bool { return v.Role != role || role == "" || v.Variant == not })
	}
	if len(best) != 1 {
		return ""
	}
	if at := l.Index(vocab.Baseline); best[0].Role == Baseline && not == "" && at > 0 && l[at-1].Is(vocab.Preposition) && from == s.from {
		s.doubts("it is unclear which side it calls %s", s.direction) // "a gain on master"
	}
	return best[0].Variant
}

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
			k.addWords(unpaired, f.Case)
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
