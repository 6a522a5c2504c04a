package token

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Terms returns the tokens of text[start:end] with their word lists and units
// filled in. A phrase of the vocabulary becomes one token.
func Terms(text string, start, end int) List {
	in, n := Split(text, start, end, 0), 0
	for i := 0; i < len(in); n++ {
		used := 1
		if in[i].Kind == Word {
			used = term(in, i)
		}
		if n != i {
			in[n] = in[i]
		}
		i += used
	}
	return in[:n]
}

// term fills in the token at i, and returns how many tokens it stands for.
func term(in List, i int) (used int) {
	t, used := &in[i], 1
	for _, e := range vocab.Lookup(t.Text) {
		if n := match(in, i, e.Words); n > 0 {
			t.Class, t.Unit, t.End, used = e.Class, e.Unit, in[i+n-1].End, n
			if n > 1 {
				t.Text = strings.Join(e.Words, " ")
			}
			break
		}
	}
	if used == 1 && prefixes[t.Text] == 0 && i+2 < len(in) && (in[i+1].Text == "/" || in[i+1].Text == "per") && (t.Unit == nil || t.Unit.Class != vocab.Time) {
		if per := vocab.UnitNamed(in.At(i + 2).Text); per != nil && per.Class == vocab.Time && per.Common >= 1 && (t.Unit == nil || per.Common == 1) {
			t.Class, t.Unit, t.End, used = 0, vocab.Rate(t.Text, per), in[i+2].End, 3
			t.Text = t.Unit.Name
		}
	}
	if len(t.Text) < len("_per_s") {
		return used
	}
	if things, per, ok := strings.Cut(t.Text, "_per_"); ok && (per == "sec" || per == "second" || per == "s") {
		t.Unit = vocab.Rate(things, vocab.UnitNamed("s"))
	}
	return used
}

// match returns how many tokens from i spell the words, or 0. Hyphens inside are passed over.
func match(in List, i int, words []string) int {
	j := i + 1
	for _, w := range words[1:] {
		if t := in.At(j); t.Text == "-" && t.Glued {
			j++
		}
		if in.At(j).Text != w {
			return 0
		}
		j++
	}
	return j - i
}

// IsSetting reports whether the token looks like the name of a setting or a constant.
func (t Token) IsSetting() bool {
	if t.Kind != Word || t.Unit != nil {
		return false
	}
	if !strings.Contains(t.Text, "_") {
		return t.Class == 0 && vocab.IsSetting(t.Text)
	}
	return vocab.IsSetting(t.Text) || !IsCompound(t.Text)
}

// IsCompound reports whether a lower-case name such as patched_tps joins words that describe a result.
func IsCompound(name string) bool {
	if !strings.Contains(name, "_") || vocab.IsSetting(name) {
		return false
	}
	parts := strings.Split(name, "_")
	for _, part := range []string{parts[0], parts[len(parts)-1]} {
		const describes = vocab.Role | vocab.Throughput | vocab.Time | vocab.Clients | vocab.Threads | vocab.Scale | vocab.Aggregate | vocab.Delta
		if u := vocab.UnitNamed(part); vocab.Of(part)&describes != 0 || u != nil && u.Class != vocab.OtherMetric && part != "min" {
			return true
		}
	}
	return false
}
