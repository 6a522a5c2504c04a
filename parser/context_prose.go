package parser

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// proseMeaning reads a lead-in or a clause. Only a phrase that names a variant is kept as its name.
func proseMeaning(label *layout.Label) *meaning {
	text := splitCompounds(label.Text)
	l := terms(text)
	m := &meaning{}
	m.config, _ = countsIn(text, l)
	if found := command.Find(text); len(found) == 1 {
		m.config.fill(commandConfig(found[0]))
	}
	for i := range slices.Backward(l) { // the last mention is the nearest
		if !l[i].Is(vocab.OtherMetric) && (l[i].Unit == nil || l.At(i-1).Kind != token.Number && l[i].Unit.Class != vocab.OtherMetric) && !isTally(l, i) {
			m.take(l, i)
		}
		if l[i].Is(vocab.Aggregate) {
			m.aggregate = aggregateOf(l[i])
		}
	}
	if phrase := variantPhrase(l); len(phrase) > 0 {
		m.setName(text[phrase[0].Start:phrase[len(phrase)-1].End])
		m.varied = slices.ContainsFunc(phrase, token.Token.IsSetting) || phrase.Has(vocab.Machine)
		if phrase.Has(vocab.Role) {
			m.class = variantClass
		} else if phrase[0].IsSetting() {
			m.class = headingClass("setting " + phrase[0].Text)
		}
	}
	return m
}

// isTally reports whether the word at i is the "time" of "3 times" or "this time".
func isTally(l token.List, i int) bool {
	before := l.At(i - 1)
	return strings.HasPrefix(l[i].Text, "time") && (before.Kind == token.Number || numberWords[before.Text] > 0 ||
		vocab.Determiner.Has(before.Text))
}

// variantPhrase returns the words of some prose that name one variant, or nil if it names none or both sides.
func variantPhrase(l token.List) token.List {
	l = slices.Clone(l)
	for i, t := range l {
		// "before the run", "for now" and "the new index" name no variant.
		next := l.At(i + 1)
		if (t.Text == "before" || t.Text == "after") && (next.Text == "the" || next.Text == "a" || next.Text == "each" || next.Kind == token.Number) ||
			t.Text == "now" && (l.At(i-1).Text == "for" || i == 0 && !l.Has(vocab.Measured)) {
			l[i].Class &^= vocab.Role
		}
	}
	named := func(t token.Token) bool { return t.Is(vocab.Role) && !(t.Is(vocab.Elsewhere) && t.Text != "used to") }
	first := slices.IndexFunc(l, named)
	if first >= 0 {
		// "now" and "before" give way to a real name.
		for i, t := range l {
			if named(t) && vocab.Temporal.Has(l[first].Text) {
				first = i
			}
		}
		end := first + 1
		for l.At(end).Is(vocab.Role) || l.At(end).Text == "+" || isVersion(l.At(end)) {
			end++
		}
		other := vocab.Role &^ l[end-1].Class
		if slices.ContainsFunc(l, func(t token.Token) bool {
			return t.Is(other) && (t.Start < l[first].Start || t.Start > l[end-1].Start) && len(t.Text) > 3 && t.Text != "current"
		}) || slices.ContainsFunc(l, func(t token.Token) bool { return t.Text == "with" || t.Text == "and" }) && l.Find("without") >= 0 && l.Find("with") >= 0 {
			return nil
		}
		return l[first:end]
	}
	for i, t := range l {
		switch next := l.At(i + 1); {
		case t.IsSetting() && (next.Text == "=" || next.Is(vocab.On|vocab.Off)):
			end := skipAll(l, i+1, "=") + 1
			if l.At(end).Unit != nil {
				end++
			}
			return l.Clip(i, end)
		case t.Whole() && l.At(skipAll(l, i+1, "-")).Is(vocab.Machine):
			return l[i : skipAll(l, i+1, "-")+1]
		case isVersion(t) && t.Kind != token.Number, (t.Text == "pg" || t.Text == "postgresql" || t.Text == "postgres") && next.Kind == token.Number:
			end := i + 1
			if !isVersion(t) {
				end++
			}
			for (l.At(end).Text == "and" || l.At(end).Text == "+") && isPatchNumber(l.At(end+1)) {
				end += 2
			}
			return l[i:end]
		}
	}
	for i, t := range l {
		if t.Text != "with" && t.Text != "without" && t.Text != "using" {
			continue
		}
		end := skipAll(l, i+1, "the", "a", "it")
		for ; end < len(l) && end < i+5 && (l[end].Kind == token.Word || l[end].Text == "-" && l[end].Glued) && (l[end].Is(vocab.On|vocab.Off) && l[end].Text != "with" ||
			!l[end].Is(vocab.Function|vocab.Preposition|vocab.Measured|vocab.Contrast|vocab.Metric|vocab.Benchmark|vocab.Clients)); end++ {
		}
		if end > i+1 || t.Text == "without" {
			return l[i:end]
		}
	}
	return nil
}
