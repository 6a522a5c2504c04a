package claim

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// sized returns a core for each amount in a sentence, with the word for the change that it belongs to, if there is one.
func sized(l token.List) []core {
	var cores []core
	floor := 0
	for _, a := range amounts(l) {
		k := core{from: a.from, to: a.to, amount: a}
		if a.verb {
			k.cue = a.to - 1
		} else if k.cue = cueAfter(l, a); k.cue < 0 {
			k.cue = cueBefore(l, a, floor)
		}
		switch n := len(cores) - 1; {
		case k.cue >= 0:
			k.from, k.to, k.direction = max(floor, min(k.from, k.cue)), max(k.to, k.cue+1), directionOf(l[k.cue], a)
		case l.At(a.from-1).Text == "=" && l[a.from-1].Glued() && l.At(a.from-2).Kind == token.Word: // a setting, as fillfactor=90%
			continue
		case a.sign == 0 && n >= 0 && l.At(a.from-1).Text != "(": // "5% faster for A, and 9% for B"
			k.direction = cores[n].direction
		default:
			k.direction = [...]Direction{Lower, Different, Higher}[a.sign+1]
		}
		if k.from < k.to {
			cores, floor = append(cores, k), k.to
		}
	}
	return cores
}

// unsized returns a core for each other word for a change, or for there being none.
func unsized(l token.List, sized []core) []core {
	var cores []core
	for i, t := range l {
		if !t.Is(vocab.Change|vocab.Same) || slices.ContainsFunc(sized, func(k core) bool { return k.cue >= 0 && sharesClause(l, i, k) || k.from <= i && i < k.to }) {
			continue
		}
		k, unchanged := unchangedAt(l, i)
		if !unchanged {
			k = core{from: i, to: i + 1, cue: i, direction: directionOf(t, nil)}
		}
		if unchanged || t.Is(vocab.Change) {
			cores = append(cores, k)
		}
	}
	return cores
}

func isCue(t *token.Token) bool { return t.Is(vocab.Change) }

// cueAfter finds the word for the change in "10% faster" or "20% sequential read improvement".
func cueAfter(l token.List, a *Amount) int {
	const reach = 4
	for i, words := a.to, 0; i < len(l) && words <= reach; i++ {
		switch t := l[i]; {
		case isCue(t) && (words == 0 || t.Of(changeNouns) || t.In("faster", "slower")):
			if weak := t.In("more", "less", "cost", "costs"); weak && l.At(i+1).Is(vocab.Better|vocab.Worse) {
				continue
			}
			return i
		case a.Factor && words == 0 && (t.In("than", "as") || t.Text == "of" && l[:i].Any(isSpeedWord)):
			return i
		case t.In(")", "*", "-", "/") || t.Text == "," && words == 0 && l.At(i+1).Is(vocab.Metric) || t.Text == "of" && words == 0:
		case l.Closing(i) > 0:
			i = l.Closing(i) - 1
		case t.Kind == token.Mark || t.Is(vocab.Function|vocab.Preposition|vocab.Contrast|vocab.Than) && t.Text != "the":
			return -1
		default:
			words++
		}
	}
	return -1
}

// cueBefore finds the word for the change in "improves throughput by 10%", "a gain of 10%" or "faster (10%)".
func cueBefore(l token.List, a *Amount, floor int) int {
	at := a.from - 1
	for l.At(at).In("a", "an", "only", "just", "even", "still", "another", "further", "between", "from", "now", "an additional", "additional", "extra") || strings.HasSuffix(l.At(at).Text, "ly") {
		at--
	}
	reach := 3
	switch link := l.At(at); {
	case link.Text == "by":
		reach = 16
	case link.In("is", "was", "are", "were", "of", "to", "(", ":", "=", ",", "at", "in", "reaches", "ranges", "became"):
		reach = 7
	case link.Is(vocab.Measured) && !isCue(link) || link.Is(vocab.Preposition):
		return -1
	}
	found := -1
	for i := at; i >= max(floor, at-reach); i-- {
		if endsClause(l, i) || l[i].Text == "," && i < at && reach < 16 {
			break
		}
		// "change" and "more" also have other uses, so a clearer word further back wins.
		if vague := l[i].Is(vocab.Differs) || l[i].In("more", "less", "up", "above", "below", "cost", "overhead"); isCue(l[i]) && (found < 0 || !vague) && !namesPatch(l, i) {
			if found = i; !vague {
				break
			}
		}
	}
	return found
}

// namesPatch reports whether "change" is the patch, and not its effect.
func namesPatch(l token.List, i int) bool {
	return l[i].In("change", "changes") && l.At(i-1).In("this", "these", "my", "your", "that", "the")
}

func isSpeedWord(t *token.Token) bool {
	return t.Is(vocab.Speeds|vocab.Speed) || t.IsUnit(vocab.Throughput)
}

func directionOf(cue *token.Token, a *Amount) Direction {
	fraction := a != nil && a.Factor && a.High.Value < 1
	switch {
	case cue.Is(vocab.Better) && !(fraction && strings.HasPrefix(cue.Text, "as ")), cue.Is(vocab.Worse) && fraction && strings.HasPrefix(cue.Text, "as "):
		return Better
	case cue.Is(vocab.Better | vocab.Worse):
		return Worse
	case cue.Is(vocab.Down) || fraction:
		return Lower
	case cue.Is(vocab.Differs):
		return Different
	}
	return Higher
}

// sharesClause reports whether nothing parts the token at i from a phrase.
func sharesClause(l token.List, i int, k core) bool {
	between := l.Clip(min(i, k.to), max(i, k.from))
	for j := range between {
		if endsClause(between, j) && !between[j].In("which", "so") || between[j].Text == "and" && len(between) > 2 {
			return false
		}
	}
	return true
}

var (
	noticing = vocab.Named("noticing")
	idioms   = vocab.Named("idiom")
)

// unchangedAt reads "in the noise", "no regression" or "the overhead is negligible".
func unchangedAt(l token.List, i int) (core, bool) {
	k := core{from: i, to: i + 1, cue: i, direction: Same}
	if l[i].Is(vocab.Same) {
		return k, !l.Clip(i-3, i).Has(vocab.Negation) && l[i].Text != "noise" || l[i].Text == "noise" && l.Clip(i-4, i).Contains("within", "in")
	}
	if l.Phrase(i, idioms) > 0 || l[i].In("more", "up", "down", "above", "below", "longer", "less", "help", "helps", "worth", "move") {
		return k, false
	}
	const reach = 6
	at := i - 1
	for at >= max(0, i-reach) && !l[at].Is(vocab.Negation|vocab.Slight) && (l[at].Is(vocab.Function|vocab.Plain|vocab.Measured|vocab.Speed|vocab.Speeds) || l[at].Of(noticing) || l[at].IsUnit(vocab.Throughput)) && !l[at].Is(vocab.Contrast) {
		at--
	}
	switch slight := l.Clip(i+1, i+5).Index(vocab.Slight); {
	case l.At(at).Is(vocab.Negation|vocab.Slight) && l.At(at+1).Text != "only":
		k.from = at
	case slight >= 0:
		k.to = i + slight + 2
	default:
		return k, false
	}
	switch directionOf(l[i], nil) {
	case Worse, Lower:
		k.direction = NoWorse
	case Better:
		k.direction = NoBetter
	}
	return k, true
}
