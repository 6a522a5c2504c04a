package claim

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// sized returns the changes that a sentence gives an amount.
func sized(l token.List, onLine bool) []core {
	var cores []core
	floor := 0
	for _, a := range amounts(l) {
		k := core{from: a.from, to: a.to, cue: -1, amount: a}
		if isShare(l, a) {
			floor = a.to
			continue
		}
		if a.verb {
			k.cue = a.to - 1
		} else if k.cue = cueAfter(l, a); k.cue < 0 {
			k.cue = cueBefore(l, a, floor)
		}
		switch {
		case k.cue >= 0:
			k.from, k.to, k.direction = min(k.from, k.cue), max(k.to, k.cue+1), directionOf(l[k.cue], a)
		case isPrinted(l, a, onLine):
			k.direction = [...]Direction{Lower, Different, Higher}[a.sign+1]
		case a.Factor && l[a.to-1].Text == "x" && l.At(a.from-1).In("see", "saw", "get", "got", "measure", "measured") && l.At(a.to).Kind != token.Word:
			k.direction = Better
		case len(cores) > 0 && continues(l, cores[len(cores)-1], a):
			k.direction = cores[len(cores)-1].direction
		default:
			continue
		}
		cores, floor = append(cores, k), k.to
	}
	return cores
}

var (
	shareNouns = vocab.Named("share-noun")
	setting    = vocab.Named("setting")
)

// isShare reports whether a percentage is a part of something, or a factor a count: "30% of the time", "ran it 3 times".
func isShare(l token.List, a *Amount) bool {
	after := l.At(a.to)
	if lead := l.Clip(a.from-5, a.from); lead.Last().Text == "to" && lead.Says(setting) {
		return true // "set the limit to half"
	}
	if a.Factor {
		return after.In("in", "for", "per", "each", "with", "and") && l[a.to-1].Text == "times" && !l.Clip(a.from-3, a.from).Has(vocab.Change) && !l.Clip(a.from-3, a.from).Contains("by")
	}
	movesOn := l.At(a.from-1).Text == "from" && l.Clip(a.to, a.to+5).Contains("to") || after.In("->", "=>") || after.Is(vocab.Versus) && !l.Clip(a.from-2, a.from).Contains("by") && l.Clip(a.to, a.to+4).Contains("%") || l.At(a.from-1).In("->", "=>", "vs", "to")
	return after.Text == "of" && !l.Clip(a.to+1, a.to+3).Any(isCue) || l.Phrase(a.to, shareNouns) > 0 || movesOn && !l.Clip(a.to, a.to+2).Has(vocab.Better|vocab.Worse)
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

// isPrinted reports whether an amount is a change by its place: in brackets after a figure, or signed beside a metric.
func isPrinted(l token.List, a *Amount, onLine bool) bool {
	before, after := l.At(a.from-1), l.At(a.to)
	if sumsUp(l, a) {
		return true
	}
	if before.Text == "(" && after.In(")", ",") {
		figure := l.At(a.from-2).Numeric() || l.At(a.from-2).IsUnit(vocab.Speeds)
		return (figure || onLine) && (a.sign != 0 || a.Factor)
	}
	if onLine && a.sign != 0 && before.Text == "," && a.to == len(l) && l.Has(vocab.Versus) {
		return true
	}
	return a.sign != 0 && (l.Clip(a.to, a.to+3).Any(isSpeedWord) || l.Clip(a.from-3, a.from).Any(isSpeedWord) && (!onLine || before.In("=", ":")))
}

// sumsUp reports whether an amount ends a sentence's account of two speeds: "from 7.5k tps to 9.2k, which is +22%".
func sumsUp(l token.List, a *Amount) bool {
	before := l[:a.from]
	speeds := slices.DeleteFunc(before.Quantities(), func(q token.Quantity) bool { return !q.Measures() })
	if len(speeds) == 0 || len(speeds) == 1 && !before.Contains("from", "->") || !before.Has(vocab.Function) || before.Contains("%") || l.At(a.to).Kind == token.Word {
		return false
	}
	if a.sign == 0 {
		return before.Contains("from") && before.Last().In("or", "(") && a.from-speeds[len(speeds)-1].Next <= 2
	}
	return before.Last().In("or", "(", "is", "that's", ",")
}

func isSpeedWord(t *token.Token) bool {
	return t.Is(vocab.Speeds|vocab.Speed) || t.IsUnit(vocab.Throughput)
}

// continues reports whether an amount leaves out the words of the change before it: "5% faster for A, and 9% for B".
func continues(l token.List, before core, a *Amount) bool {
	lead := l.At(a.from - 1)
	return before.cue >= 0 && (lead.In("and", ",", "by", "but", "or") && (l.At(a.to).Is(vocab.Preposition) || lead.Text == "by") ||
		l.At(a.to).Is(vocab.Preposition) && l.Clip(a.from-3, a.from).Contains("and"))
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

// unsized returns the changes, and the statements that there is none, that have no amount.
func unsized(l token.List, sized []core) []core {
	var cores []core
	for i := 0; i < len(l); i++ {
		if !l[i].Is(vocab.Change|vocab.Same) || slices.ContainsFunc(sized, func(k core) bool { return sharesClause(l, i, k) }) {
			continue
		}
		k, ok := unchangedAt(l, i)
		if ok && !l[i].Of(ofSpeed) && (l[i].Is(vocab.Ambiguous) || !l[i].Is(vocab.Better|vocab.Worse)) {
			// A table's layout may be unchanged too.
			near := l.Clip(k.from-6, k.to+3)
			if !near.Any(isSpeedWord) && !near.Has(vocab.Benchmark) && !near.Says(figureNouns) {
				continue
			}
		}
		if !ok {
			k, ok = core{from: i, to: i + 1, cue: i, direction: directionOf(l[i], nil)}, statesDirection(l, i)
		}
		if n := len(cores) - 1; ok && (n < 0 || !sharesClause(l, i, cores[n]) && k.from >= cores[n].to) {
			cores = append(cores, k)
		}
	}
	return cores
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
	noticing    = vocab.Named("noticing")
	ofSpeed     = vocab.Named("of-speed")
	figureNouns = vocab.Named("outcome-noun")
	idioms      = vocab.Named("idiom")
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

// statesDirection reports whether the word at i says that something got faster or slower.
func statesDirection(l token.List, i int) bool {
	from, to := clauseOf(l, []core{{from: i, to: i + 1}}, 0)
	t, near := l[i], l.Clip(max(from, i-9), min(to, i+7))
	switch {
	case l.Words() < 2 || l.Contains("re", "subject") || l.At(i+1).In("nothing", "]", "reports", "report") || l.At(i-1).Text == "(" && l.At(i+1).Text != "from" || t.Glued() && l.At(i-1).Text == "-" && l.At(i+1).Text == "-":
		return false
	case l.Phrase(i, idioms) > 0 || l.Phrase(i-1, idioms) > 1 || l.Clip(i-3, i).Has(vocab.Negation) || l.At(i-1).In("to", "for") && !t.Of(changeNouns):
		return false
	case t.In("more", "less") && l.At(i+1).Text == "time" && l.At(i-1).In("take", "takes", "took", "taking"):
		return true
	case t.Is(vocab.Differs) || strings.HasPrefix(t.Text, "as ") || t.In("more", "less", "above", "below", "up", "down", "scaling", "overhead", "cost", "costs"):
		return false
	case isAttribute(l, i), t.In("good for", "worth", "buys", "buy", "bought"): // these need an amount
		return false
	case t.Is(vocab.Better|vocab.Worse) && !t.Is(vocab.Ambiguous):
		return true
	}
	// What a sentence that leads in to figures calls better is their speed.
	introduces := l.Last().Text == ":" && (strings.HasPrefix(t.Text, "improve") || t.In("better", "worse", "gain", "gains")) && l.Words() > 3
	return introduces || near.Any(isSpeedWord) || t.Of(verdictWords) && (l.Clip(i-2, i).Any(func(t *token.Token) bool { return t.Of(degrees) }) || l.At(i+1).Is(vocab.Every) && t.Of(changeNouns))
}

// isAttribute reports whether a comparative tells one thing from another, as in "the slower disk", and states no change.
func isAttribute(l token.List, i int) bool {
	if !l[i].In("faster", "slower", "quicker") || l.Clip(i, i+6).Contains("than") {
		return false
	}
	before, noun := l.At(i-1), l.At(l.Skip(i+1, "and", "or", "faster", "slower"))
	if before.Of(degrees) {
		before = l.At(i - 2)
	}
	return noun.Kind == token.Word && !noun.Is(vocab.Function|vocab.Preposition|vocab.Contrast) && (before.Text == "the" || before.Is(vocab.Preposition) ||
		noun.Class == 0 && !strings.HasSuffix(noun.Text, "ly") && (before.In("a", "and", "or") || strings.HasSuffix(before.Text, "ing")))
}

var (
	verdictWords = vocab.Named("verdict-word")
	degrees      = vocab.Named("degree")
)
