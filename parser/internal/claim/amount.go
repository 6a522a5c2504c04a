package claim

import (
	"math"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Bound says that an amount is a limit.
type Bound string

// The bounds.
const (
	UpTo  Bound = "up to"
	Over  Bound = "over"
	Under Bound = "under"
)

// A Number is a value, and that of its last digit.
type Number struct{ Value, Step float64 }

// An Amount is the size of a claimed change.
type Amount struct {
	Low, High Number // equal unless it is a range
	Factor    bool   // 1.8x; otherwise a percentage
	Hedged    bool
	Bound     Bound

	sign     int
	from, to int  // its tokens
	verb     bool // "doubled" is its own word for the change
}

type numeral struct {
	Tokens []lexer.Token
	Sign   string        `parser:"@('+' | '-')?"`
	Digits *token.Figure `parser:"( @@"`
	Word   string        `parser:"| @('two' | 'three' | 'four' | 'five' | 'six' | 'seven' | 'eight' | 'nine' | 'ten' | 'twelve' | 'fifteen' | 'twenty' | 'thirty' | 'forty' | 'fifty' | 'hundred') )"`
	More   bool          `parser:"(@'+' (?= 'times' | 'x' | '%'))?"`
	Unit   string        `parser:"('-'? @('%' | 'percent' | 'pct' | 'x' | 'times' | 'fold'))?"`
}

// written is a number or a range, with its unit after it, or "a factor of" before it.
type written struct {
	Factor bool     `parser:"@('factor' 'of'? ('about' | 'around' | 'roughly' | 'almost' | 'nearly' | 'over' | 'more than' | 'up to' | '~')?)?"`
	Low    *numeral `parser:"@@"`
	High   *numeral `parser:"(('-' | '--' | '~' | 'to' | '..' | 'and' | 'or') '~'? @@)?"`
}

var grammar = token.NewGrammar[written]()

// wordAmounts are factors that are one word or phrase.
var wordAmounts = map[string]float64{
	"twice": 2, "double": 2, "doubles": 2, "doubled": 2, "doubling": 2, "twofold": 2, "triple": 3, "triples": 3, "tripled": 3, "threefold": 3,
	"quadruple": 4, "quadruples": 4, "quadrupled": 4, "fourfold": 4, "fivefold": 5, "tenfold": 10,
	"halve": 0.5, "halves": 0.5, "halved": 0.5, "halving": 0.5,
}

var fractions = map[string]float64{"half": 0.5, "third": 1.0 / 3, "quarter": 0.25, "fifth": 0.2, "tenth": 0.1}

var (
	numerals    = vocab.Named("numeral")
	amountWords = vocab.Named("amount-word")
)

// amounts returns the percentages and factors in a sentence.
func amounts(l token.List) []*Amount {
	var out []*Amount
	for i := 0; i < len(l); i++ {
		if a := prefixedAt(l, i); a != nil {
			a.takeHedges(l)
			out = append(out, a)
			continue
		}
		if t := l[i]; t.Kind == token.Word && !t.Of(numerals) && !t.Of(amountWords) && !l.At(i+2).Of(amountWords) {
			continue
		}
		a := writtenAt(l, i)
		if a == nil {
			a = wordedAt(l, i)
		}
		if a != nil {
			a.takeHedges(l)
			out, i = append(out, a), a.to-1
		}
	}
	return out
}

// prefixedAt reads a factor that is written as x2.6.
func prefixedAt(l token.List, i int) *Amount {
	t := l[i]
	if t.Kind != token.Word || len(t.Text) < 2 || t.Text[0] != 'x' || t.Glued() && !l.At(i-1).In("~", "(") {
		return nil
	}
	digits := token.Of(t.Text[1:])
	if len(digits) != 1 || digits[0].Kind != token.Number || digits[0].Step == 1 && slices.Contains([]float64{86, 64, 32}, digits[0].Value) {
		return nil // x86 is a machine
	}
	n := Number{digits[0].Value, digits[0].Step}
	return &Amount{Low: n, High: n, Factor: true, from: i, to: i + 1}
}

func isUnit(t *token.Token) bool { return t.In("%", "percent", "pct", "x", "times", "fold") }

func writtenAt(l token.List, i int) *Amount {
	t, longest := l[i], l.Clip(i, i+12)
	signed := t.In("+", "-") && (l.At(i+1).Glued() || l.At(i-1).Text == "(") && l.At(i+1).Kind == token.Number && !(t.Glued() && l.At(i-1).Kind != token.Mark)
	number := t.Kind == token.Number && !(t.Glued() && l.At(i-1).In("/", ".", "±", "+/-", "+-")) || t.Of(numerals)
	if t.Text != "factor" && (!signed && !number || !longest.Clip(0, 7).Any(isUnit)) || l.At(i-1).In("scale", "±", "+/-", "+-") {
		return nil
	}
	w, n := grammar.Match(longest)
	if w == nil {
		return nil
	}
	low, high := w.Low, w.Low
	if w.High != nil && w.ranges(longest, l.Clip(i-3, i)) {
		high = w.High
	} else if w.High != nil {
		n = low.Tokens[len(low.Tokens)-1].Pos.Offset + 1
	}
	if after := l.At(i + n); high.Unit == "" && !w.Factor || after.Glued() && after.Kind != token.Mark || high.Unit == "x" && after.Kind == token.Number {
		return nil
	}
	a := &Amount{Low: low.number(longest), High: high.number(longest), Factor: w.Factor || !(high.Unit == "%" || high.Unit[0] == 'p'), from: i, to: i + n}
	if high.More {
		a.Bound = Over
	}
	if low.Sign != "" {
		a.sign = map[string]int{"+": 1, "-": -1}[low.Sign]
	}
	for _, t := range longest[:low.Tokens[0].Pos.Offset] {
		a.qualify(t)
	}
	return a
}

// ranges tells "3 to 5%" from "from 20% to 3%" and from "at 8 and 20% at 16".
func (w *written) ranges(l, before token.List) bool {
	link := l[w.Low.Tokens[len(w.Low.Tokens)-1].Pos.Offset+1]
	alike := w.Low.Unit == "" || w.High.Unit == w.Low.Unit
	listed := link.Text == "and" && !before.Contains("between")
	return alike && !listed && w.Low.number(l).Value < w.High.number(l).Value && (w.High.Unit != "" || w.Factor)
}

func (n *numeral) number(l token.List) Number {
	if n.Digits == nil {
		return Number{gloss.SpelledNumber(n.Word), 1}
	}
	t := n.Digits.In(l)
	return Number{t.Value, t.Step}
}

func wordedAt(l token.List, i int) *Amount {
	t := l[i]
	factor := func(value float64, from, to int) *Amount {
		n := Number{value, 1}
		if value < 1 {
			n.Step = 0.01
		}
		return &Amount{Low: n, High: n, Factor: true, Hedged: value < 1, from: from, to: to}
	}
	switch {
	case t.Kind != token.Word, t.Is(vocab.Up) && (l.At(i+1).In("every", "each") || isPurpose(l, i)):
	case wordAmounts[t.Text] > 0 && l.At(i+1).Text != "-" && !l.At(i-1).In("two", "both", "the") && (t.Text != "twice" || l.At(i+1).In("the", "faster", "slower") || strings.HasPrefix(l.At(i+1).Text, "as")) && (!t.Is(vocab.Up|vocab.Down) || l.Clip(i-8, i+6).Any(isSpeedWord)):
		a := factor(wordAmounts[t.Text], i, i+1)
		a.verb = t.Is(vocab.Up | vocab.Down)
		return a
	case t.In("order", "orders") && l.At(i+1).Text == "of" && l.At(i+2).Text == "magnitude":
		a := factor(math.Pow(10, max(1, min(6, gloss.SpelledNumber(l.At(i-1).Text)+l.At(i-1).Value))), i, i+3)
		if a.Hedged = true; t.Text == "order" || a.Low.Value > 10 { // a bare plural gives no size
			return a
		}
	case fractions[t.Text] > 0:
		from := i
		for l.At(from-1).In("a", "one") || l.At(from-1).Is(vocab.Hedge|vocab.Under) {
			from--
		}
		switch lead := l.At(from - 1); {
		case lead.Text == "by" && t.Text != "half":
			n := Number{math.Round(100 * fractions[t.Text]), 1}
			return &Amount{Low: n, High: n, Hedged: true, from: i, to: i + 1}
		case lead.In("to", "in", "by") && l.At(i+1).Kind != token.Word, l.At(i+1).In("as fast", "as fast as", "as long", "as long as"):
			return factor(fractions[t.Text], i, i+1)
		case l.Clip(i+1, i+5).Has(vocab.Speeds|vocab.Speed) && l.At(i+1).In("the", "of") && (lead.Is(vocab.Measured) || lead.In("to", "in")) && !lead.In("spend", "spends", "spent"):
			a := factor(fractions[t.Text], i, i+1)
			a.verb = true
			return a
		}
	}
	return nil
}

// takeHedges takes in the words around the amount that make it rough, or a limit.
func (a *Amount) takeHedges(l token.List) {
	for a.qualify(l.At(a.from-1)) || l.At(a.from-1).In("a", "an") && !a.verb && a.qualify(l.At(a.from-2)) {
		a.from--
	}
	switch after := l.At(a.to); {
	case after.In("or so", "ish"):
		a.Hedged, a.to = true, a.to+1
	case after.Text == "+" && after.Glued():
		a.Bound, a.to = Over, a.to+1
	case after.Text == "or" && l.At(a.to+1).In("more", "better"):
		a.Bound, a.to = Over, a.to+2
	}
}

// qualify applies a word to the amount, and reports whether it is one that can be applied.
func (a *Amount) qualify(t *token.Token) bool {
	switch {
	case t.Is(vocab.Hedge) || t.Text == "~":
		a.Hedged = true
	case t.Is(vocab.UpTo):
		a.Bound = UpTo
	case t.Is(vocab.Over) && t.Text != "above" || t.Text == ">":
		a.Bound = Over
	case t.Is(vocab.Under) || t.Text == "<":
		a.Bound = Under
	default:
		return false
	}
	return true
}

// isPurpose reports whether the verb at i says what something is done for: "two links are used to double the bandwidth".
func isPurpose(l token.List, i int) bool {
	if strings.HasSuffix(l.At(i-1).Text, "ly") {
		i--
	}
	return l.At(i-1).Text == "to" && !l.At(i-2).In("seem", "seems", "seemed", "appear", "appears", "appeared", "managed", "able", "enough", "close")
}
