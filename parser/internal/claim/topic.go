package claim

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Topic is what a claim is about. It is found by position, so that words of praise and filler are in none of its parts.
type Topic struct {
	// Subject is what is said to have changed: "the sort" in "the sort is 2x faster" and "it speeds the sort up by 5%".
	Subject token.List
	// Agent is what is said to have changed it: "prefetching" in "prefetching gives a 5% gain".
	Agent      token.List
	HasSubject bool
	// Circumstances are the phrases that say where or when: "on my laptop", "at 64 clients".
	Circumstances []token.List
	// Opening is those that open the sentence, which may hold for all its clauses.
	Opening []token.List
	// Than is the side after "than" or "compared to".
	Than token.List

	Every, Average bool
	Partial        bool // it leaves some rows out: "mostly", "except"
}

var (
	copulas   = vocab.Named("copula")
	causing   = vocab.Named("causing")
	observers = vocab.Named("observer")
)

func isVerb(t *token.Token) bool { return t.Of(copulas) || t.Of(causing) }

func topicOf(l token.List, k core, from, to int) Topic {
	var t Topic
	clause := l[from:to]
	t.Every, t.Partial = saysEvery(clause), l.Has(vocab.Except)
	t.Average = clause.Has(vocab.Mean) || clause.Contains("overall", "average of")
	t.readBefore(l[from:k.from], l.At(k.cue), k.cue == k.from)
	if l[0].Is(vocab.Preposition) {
		var whole Topic
		whole.takeCircumstances(l[:k.from])
		t.Opening = whole.Circumstances[:min(1, len(whole.Circumstances))]
	}
	// "improves the sort by 5%", "a 5% sort speedup"
	inside := l[k.from:k.to].Without(func(w *token.Token) bool {
		return w.Start == l.At(k.cue).Start || k.amount != nil && w.Start >= l[k.amount.from].Start && w.Start <= l[k.amount.to-1].Start
	})
	if k.amount != nil {
		t.Subject = slices.Concat(t.Subject, t.takeCircumstances(inside))
	}
	after := l[k.to:to]
	if cue := l.At(k.cue); cue.Is(vocab.Than) && k.cue == k.to-1 || cue.In("beat", "beats", "outperforms", "outperform") {
		after = slices.Concat(token.Of("than"), after)
	}
	rest := t.takeCircumstances(after)
	if end := slices.IndexFunc(rest, func(w *token.Token) bool { return w.Kind == token.Mark && !w.Glued() || w.In(",", ":", "and") }); end >= 0 {
		rest = rest[:end] // what follows a comma is comment
	}
	t.Subject = slices.Concat(t.Subject, rest)
	return t
}

// saysEvery tells "at any client count" and "in all cases" from "not any gain" and "first of all".
func saysEvery(l token.List) bool {
	for i, t := range l {
		if t.Is(vocab.Every) && l.At(i-1).Text != "of" && (!t.In("any", "each", "all", "every") || l.At(i-1).Is(vocab.Preposition) && !l[i-1].In("when", "where", "once") && l.At(i+1).Kind == token.Word || i == 0) {
			return true
		}
	}
	return false
}

// readBefore reads the words of the clause that stand before the phrase.
func (t *Topic) readBefore(l token.List, cue *token.Token, cueFirst bool) {
	if colon := l.Find(":"); colon >= 0 { // a label: "random reads: 20% faster"
		t.Circumstances, l = append(t.Circumstances, l[:colon]), l[colon+1:]
	}
	l = t.takeCircumstances(l)
	for comma := l.Find(","); comma >= 0 && comma < len(l)-1 && !l[:comma].Any(func(w *token.Token) bool { return w.Of(copulas) }); comma = l.Find(",") {
		l = l[comma+1:] // "As the table shows,"
	}
	l = l[l.Skip(0, "and", "but", "so", "then", ";", ",", "while", "whereas", "however", "(", "or"):]
	verb := slices.IndexFunc(l, isVerb)
	if at := slices.IndexFunc(l, func(w *token.Token) bool { return w.Of(observers) }); at >= 0 && l[at+1:].Any(isVerb) && l.At(at+1).In("that", "the") {
		l = l[at+1:] // "the results show that"
		verb = slices.IndexFunc(l, isVerb)
	}
	t.HasSubject = verb > 0 || verb < 0 && l.Words() > 0 && !l[0].In("a", "an")
	switch {
	case verb < 0 && cueFirst && !cue.Of(changeNouns):
		t.Agent = l
	case verb < 0 && t.HasSubject:
		t.Subject = l
	case verb < 0:
	case l[verb].Of(copulas):
		t.Subject = l[:verb]
	default:
		t.Agent = l[:verb]
		if object := l[verb+1:]; l[verb].In("make", "makes", "made", "making") && !object.At(0).In("a", "an") {
			t.Subject = object
		}
	}
}

// takeCircumstances moves the phrases that start with a preposition, or with "than", out of some words.
func (t *Topic) takeCircumstances(l token.List) (rest token.List) {
	for i := 0; i < len(l); i++ {
		opens := l[i].Is(vocab.Preposition|vocab.Than) || l[i].Is(vocab.Role) && len(l[i].Text) > 5 && l[i].Text[:4] == "with"
		if !opens || l[i].Text == "on" && l.At(i+1).Kind != token.Word && !l.At(i+1).Numeric() {
			rest = append(rest, l[i])
			continue
		}
		end := i + 1
		for end < len(l) && !isVerb(l[end]) && !l[end].In(",", ":", ";", "(", ")", "i", "we", "it", "by", "there") && (!l[end].Is(vocab.Preposition|vocab.Than) || end == i+1 || l[end].Text == "of" || l[end].Text == "to" && l[i].Text == "from") {
			end++
		}
		if l[i].Is(vocab.Than) {
			t.Than = l[i+1 : end]
		} else {
			t.Circumstances = append(t.Circumstances, l[i:end])
		}
		i = end - 1
	}
	return rest
}
