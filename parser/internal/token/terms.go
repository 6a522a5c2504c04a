package token

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Terms appends plain tokens to a list. A phrase of the vocabulary becomes one token.
func Terms(to, plain List) List {
	for i := 0; i < len(plain); {
		t, used := plain[i], 1
		if t.Kind == Word {
			t, used = term(plain, i)
		}
		if used > 1 {
			t.End, t.Written = plain[i+used-1].End, plain[i:i+used].String()
		}
		t.readCase()
		to, i = append(to, t), i+used
	}
	return to
}

// Of returns the terms of a short text that is no part of a mail's body.
func Of(text string) List { return Between(text, 0, len(text)) }

// Between returns the terms of a short stretch of a text, as if nothing stood around it.
func Between(text string, start, end int) List {
	var s Splitter
	plain := s.Split(nil, text, start, end)
	return Terms(plain[:0], plain)
}

// term returns the term at i, and how many tokens it stands for. If that is more than one, it is a new token.
func term(in List, i int) (*Token, int) {
	t, used := in[i], 1
	if t.word != nil {
		for _, e := range t.word.Phrases {
			if n := match(in, i, e.Words); n > 0 && (e.Words[len(e.Words)-1] != "than" || boundsAmount(in, i, n)) {
				t, used = t.as(e), n
				break
			}
		}
	}
	if by := in.At(i + used).Text; by != "/" && by != "per" || prefixes[t.Text] > 0 {
		return t, used
	}
	divisor := in.At(i + used + 1)
	per := divisor.Unit
	switch {
	case t.IsUnit(vocab.Time):
		if divisor.Kind == Word && per == nil && divisor.Glued() && !divisor.Is(vocab.Aggregate|vocab.Aside) { // ns/call
			return t.as(t.word), used + 2
		}
	case used == 1 && per != nil && per.Class == vocab.Time && per.Common >= 1 && (t.Unit == nil || per.Common == 1):
		rate := vocab.Rate(t.Text, per)
		return t.as(&vocab.Word{Text: rate.Name, Unit: rate}), 3
	}
	return t, used
}

var amountWords = []*vocab.Set{vocab.Named("numeral"), vocab.Named("amount-word")}

// boundsAmount tells the n tokens of "better than" in "better than 10%" from those in "10% better than master".
func boundsAmount(in List, i, n int) bool {
	next := in.At(in.Skip(i+n, "a", "an", "one", "~", "about", "order", "of", "*"))
	return !in.At(i-1).In("%", "x", "times", "percent") && (next.Numeric() || slices.ContainsFunc(amountWords, next.Of) || next.Kind == 0)
}

// as returns a token in the place of t that is another word.
func (t *Token) as(w *vocab.Word) *Token {
	other := *t
	other.Text, other.Class, other.Unit, other.word = w.Text, w.Class, w.Unit, w
	return &other
}

// readCase tells Gb/s from GB/s, and a plural such as "QPs" from QPS.
func (t *Token) readCase() {
	if t.IsUnit(vocab.Throughput) && len(t.Written) == 3 && t.Written[1:] == "Ps" && t.Written != "OPs" {
		t.Class, t.Unit = 0, nil
	}
	if t.IsUnit(vocab.Throughput) && (strings.HasPrefix(t.Written, "Gb/") || strings.HasPrefix(t.Written, "Mb/")) {
		t.Unit = vocab.UnitNamed(t.Text[:2] + "ps")
	}
	if t.IsUnit(vocab.Throughput) && t.Written[1:] == "Bps" {
		t.Unit = vocab.Lookup(t.Text[:2] + " / s").Unit
	}
}

// match returns how many tokens from i spell the words, or 0. Hyphens inside are passed over, and a column's gap is not.
func match(in List, i int, words []string) int {
	j := i + 1
	for _, w := range words[1:] {
		if t := in.At(j); t.Text == "-" && t.Glued() {
			j++
		}
		if t := in.At(j); t.Text != w || t.Gap == Wide {
			return 0
		}
		j++
	}
	return j - i
}

// IsSetting reports whether the token looks like the name of a setting or a constant.
func (t *Token) IsSetting() bool {
	if t.Kind != Word || t.Unit != nil || t.Text[0] == '_' { // _stressed_
		return false
	}
	if !strings.Contains(t.Text, "_") {
		return t.Class == 0 && t.word != nil && t.word.Setting
	}
	return vocab.IsSetting(t.Text) || !t.IsCompound()
}

// IsCompound reports whether the token is a name such as patched_tps, which joins words that describe a result.
func (t *Token) IsCompound() bool {
	if !strings.Contains(t.Text, "_") || t.Kind != Word || vocab.IsSetting(t.Text) {
		return false
	}
	const describes = vocab.Role | vocab.Throughput | vocab.Time | vocab.Count | vocab.Aggregate | vocab.Delta
	parts := strings.Split(t.Text, "_")
	for i, part := range parts {
		u, atEnd := vocab.UnitNamed(part), i == 0 || i == len(parts)-1
		if atEnd && vocab.Of(part)&describes != 0 || u != nil && u.Class != vocab.OtherMetric && part != "min" && (atEnd || len(part) > 1 && describesResult(parts[i+1])) {
			return true
		}
	}
	return false
}

// describesResult reports whether a word is one that follows the unit in a name, as in lat_ns_mean and clat_us_p99.
func describesResult(word string) bool {
	return vocab.Of(word) != 0 || HasDigit(word) || vocab.UnitNamed(word) != nil
}

// Unjoined returns the list with each compound taken apart. Only labels are read so: in prose, old_size is a variable.
func (l List) Unjoined() List {
	if !l.Any((*Token).IsCompound) {
		return l
	}
	var out List
	for _, t := range l {
		if t.IsCompound() {
			out = append(out, t.Parts()...)
		} else {
			out = append(out, t)
		}
	}
	return out
}

// Parts returns the terms of a name that is joined by underscores.
func (t *Token) Parts() List {
	parts := Of(strings.ReplaceAll(t.Written, "_", " "))
	for i := range parts {
		parts[i].Start, parts[i].End = t.Start+parts[i].Start, t.Start+parts[i].End
	}
	if len(parts) > 0 {
		parts[0].Gap = t.Gap
	}
	return parts
}
