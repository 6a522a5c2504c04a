package parser

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A wording is one statement of a change within a sentence.
type wording struct {
	*sentence
	from, to    int // the tokens of its clause
	first, last int // the tokens of its phrase, inclusive
	cue         int // the word that gives the direction, or -1
	direction   Direction
	amount      *Amount
	weak        bool        // its word of change counts only if the clause names some of the figures
	loose       bool        // it has no word of change
	metric      token.Token // what it says changed, if it does
}

func (w wording) clause() token.List { return w.terms[w.from:w.to] }

// findClaims is the fourth stage.
func (r *reading) findClaims() {
	links := r.newLinker()
	var previous *sentence
	var carried Direction // by a sentence that introduces a list of amounts
	for _, s := range r.claimSentences(links) {
		if previous == nil || previous.voice != s.voice || s.Start-previous.End > 40 {
			carried = ""
		}
		previous = s
		if s.terms[len(s.terms)-1].Text == "?" {
			continue
		}
		found := r.amountWordings(s, carried, links.compares(s.voice))
		if links.compares(s.voice) && !r.isSubject(s.Start) && !s.labelled {
			found = append(found, plainWordings(s, found)...)
		}
		slices.SortStableFunc(found, func(a, b wording) int { return cmp.Compare(a.first, b.first) })
		for _, w := range found {
			if better, ok := map[Direction]Direction{Higher: Better, Lower: Worse}[w.direction]; ok && w.metric.Is(vocab.Speed) {
				w.direction = better // performance drops when a time rises
			}
			claim := Claim{
				Text: r.claimText(w), Phrase: r.page.Text(s.terms[w.first : w.last+1]),
				Direction: w.direction, Amount: w.amount, Source: r.source(s.Start, s.End),
			}
			if links.link(&claim, w) {
				r.report.Claims, r.claimAt = append(r.report.Claims, claim), append(r.claimAt, s.terms[w.first].Start)
			}
		}
		if len(found) > 0 && found[0].amount != nil {
			carried = found[len(found)-1].direction
		} else {
			carried = announced(s.terms)
		}
	}
}

// announced returns the direction of a sentence such as "these all got slower:".
func announced(l token.List) Direction {
	for _, t := range l {
		if t.Is(vocab.Better|vocab.Worse) && !t.Is(vocab.Ambiguous) && !l.Has(vocab.Unreal|vocab.Negation) {
			return directionOf(t)
		}
	}
	return ""
}

// claimSentences returns the sentences that can hold a claim. Without figures to compare, only one with an amount is reported.
func (r *reading) claimSentences(links *linker) []*sentence {
	var out []*sentence
	all := r.paragraphs()
	wanted := func(i int) bool {
		return i < len(all) && (links.compares(all[i].Voice) || mayHoldAmount(r.doc.Text[all[i].Start:all[i].End]))
	}
	for i, next := 0, wanted(0); i < len(all); i++ {
		this := next
		if next = wanted(i + 1); this || next && all[i].End-all[i].Start < 300 {
			out = append(out, all[i].sentences(r)...)
		}
	}
	for i, s := range r.page.Segments {
		// A labelled line can hold a claim beside its figure: "1382 ms (43% faster)".
		if s.Taken == layout.Labelled && mayHoldAmount(s.Text) && r.page.Terms(i).Has(vocab.Change) {
			out = append(out, &sentence{layout.Sentence{Start: r.page.Terms(i)[0].Start, End: s.End()}, s.Voice, r.page.Terms(i), true})
		}
	}
	slices.SortStableFunc(out, func(a, b *sentence) int { return cmp.Compare(a.Start, b.Start) })
	return out
}

const longestClaim = 400

// claimText returns the sentence or, if that is too long, the part of it around the phrase.
func (r *reading) claimText(w wording) string {
	first, last := 0, len(w.terms)-1
	if words := longestClaim / 8; w.End-w.Start > 2*longestClaim {
		first, last = max(first, w.first-words), min(last, w.last+words)
	}
	for {
		text := r.page.Text(w.terms[first : last+1])
		if first > 0 {
			text = "..." + text
		}
		if last < len(w.terms)-1 {
			text += "..."
		}
		over := utf8.RuneCountInString(text) - longestClaim
		switch step := 1 + over/24; {
		case over <= 0:
			return text
		case first >= w.first && last <= w.last:
			return string([]rune(text)[:longestClaim])
		case w.first-first > last-w.last:
			first = min(w.first, first+step)
		default:
			last = max(w.last, last-step)
		}
	}
}

func directionOf(t token.Token) Direction {
	switch {
	case t.Is(vocab.Better):
		return Better
	case t.Is(vocab.Worse):
		return Worse
	case t.Is(vocab.Up):
		return Higher
	case t.Is(vocab.Down):
		return Lower
	}
	return Different
}

func endsClause(l token.List, i int) bool {
	t := l[i]
	if t.Text == "so" || t.Text == "then" {
		return i == 0 || l[i-1].Kind == token.Mark
	}
	return t.Is(vocab.Contrast) || t.Text == ";" || t.Text == "--" || t.Text == "," && l.At(i+1).Text == "i" && l.At(i+2).Is(vocab.Unreal) ||
		t.Text == "and" && (l.At(i-1).Text == "," && l.At(i+1).Kind != token.Number || vocab.ClauseOpener.Has(l.At(i+1).Text) && l.At(i-1).Text != "with")
}

// clauseAround returns the bounds of the clause that holds token i.
func clauseAround(l token.List, i int) (from, to int) {
	for from = i; from > 0 && (!endsClause(l, from) || l[from].Text == "which"); {
		from--
	}
	remark := func(at int) bool {
		return l[at].Text == "(" && l.Clip(at+1, at+4).Has(vocab.Function) && l.Clip(at+1, at+5).Words() == 4 && !l.At(at+1).Is(vocab.Preposition)
	}
	for to = i + 1; to < len(l) && !endsClause(l, to) && !remark(to); {
		to++
	}
	return from, to
}

// unreal reports whether the words before token i make it a hope, a condition or an estimate.
func unreal(l token.List, i int) bool {
	from := 0
	for j, t := range l[:i] {
		if t.Text == "(" && l[j:i].Find(")") < 0 && j > 0 && l[j-1].Is(vocab.Same|vocab.Plain|vocab.Differs) || t.Text == "but" || t.Text == ";" || t.Text == "however" || t.Text == "though" {
			from = j
		}
	}
	for j := from; j < i; j++ {
		if !l[j].Is(vocab.Unreal) {
			continue
		}
		// "If I turn it off I get", "we could see" and "as you can see" do report something.
		observed := (l[j].Text == "if" || l[j].Text == "could") && l[j:i].Has(vocab.Measured) && l[j+1:].Count(vocab.Unreal) == 0
		if !observed {
			return true
		}
	}
	return false
}

// metricNear returns the nearest word within a clause that says what changed.
func metricNear(l token.List, from, to, first, last int) token.Token {
	isMetric := func(i int) bool {
		return i >= from && i < to && (l[i].Is(vocab.Metric|vocab.Speed) && !isTally(l, i) && l[i].Text != "times" && l[i].Text != "real" ||
			l[i].Unit != nil && l[i].Unit.Class == vocab.Throughput)
	}
	for i := first; i <= last; i++ {
		if isMetric(i) {
			return l[i]
		}
	}
	for d := 1; d <= 12; d++ {
		for _, i := range []int{last + d, first - d} {
			// An object of "with" or "on" is a circumstance, not the thing that changed.
			circumstance := l.At(i).Is(vocab.OtherMetric) && (i > last+3 || l.At(i-1).Is(vocab.Benchmark) || l.At(i+1).Is(vocab.Workload) || slices.ContainsFunc(l.Clip(i-3, i), func(t token.Token) bool {
				return t.Is(vocab.Preposition) && t.Text != "in" && t.Text != "of"
			}))
			if isMetric(i) && !circumstance {
				return l[i]
			}
		}
	}
	return token.Token{}
}

var speedWords = []string{"perform", "faster", "slower", "speed", "bench", "tps", "throughput", "latenc", "hammerdb", "dbt", "improve"}

func (r *reading) speaksOfSpeed() bool {
	if r.speed == 0 {
		r.speed = -1
		text := strings.ToLower(r.mail.Subject + r.doc.Text)
		if slices.ContainsFunc(speedWords, func(w string) bool { return strings.Contains(text, w) }) {
			r.speed = 1
		}
	}
	return r.speed > 0
}
