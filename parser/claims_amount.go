package parser

import (
	"maps"
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// amountSyntax is the size of a change: 10%, 3-7%, 1.8x, twice, a factor of 3.
type amountSyntax struct {
	Low     *token.Figure `parser:"( ('between'? @@ ('%' | 'x')? ('-' | 'to' | 'and' | '--' | '..' | '~') (?= ('+' | '-')? Number))?"`
	Sign    string        `parser:"  @('+' | '-')?"`
	High    *token.Figure `parser:"  @@"`
	Plus    bool          `parser:"  @'+'?"`
	Unit    string        `parser:"  @('%' | 'percent' | 'pct' | 'x' | 'times' | '-'? 'fold')"`
	Of      *token.Figure `parser:"| 'factor' 'of' ('about' | 'around' | 'roughly' | '~')? @@ (?! 'x')"`
	Spelled string        `parser:"| 'factor' 'of' @Word"`
	Count   string        `parser:"| @Word"`
	Counted string        `parser:"  @('times' | '-'? 'fold' | 'percent')? )"`
}

var amountGrammar = token.NewGrammar[amountSyntax]()

var numberWords = map[string]float64{
	"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100,
}

// factorWords are amounts in one word.
var factorWords = map[string]float64{
	"twice": 2, "twofold": 2, "double": 2, "doubles": 2, "doubled": 2, "doubling": 2, "halving": 2, "halves": 2, "halved": 2, "half": 2,
	"thrice": 3, "threefold": 3, "triple": 3, "triples": 3, "tripled": 3, "quadruples": 4, "quadrupled": 4, "fourfold": 4, "tenfold": 10,
}

// mayHoldAmount is a quick test that spares most paragraphs the tokenizer. It must pass whatever amountAt reads.
func mayHoldAmount(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == '%' || c|0x20 == 'x' && i > 0 && (token.IsDigit(text[i-1]) || i > 1 && text[i-1] == ' ' && token.IsDigit(text[i-2])) {
			return true
		}
	}
	return amountWords.In(text)
}

var amountWords = token.NewNeedles(slices.AppendSeq([]string{"times", "fold", "percent", "pct", "factor", "magnitude", "third", "quarter", "fifth", "tenth"}, maps.Keys(factorWords))...)

// amountAt reads the amount that starts at l[i], and returns how many tokens it is and its sign.
func amountAt(l token.List, i int) (a *Amount, n int, sign string) {
	t := l[i]
	signed := (t.Text == "+" || t.Text == "-") && !t.Glued && l.At(i+1).Glued || t.Text == "+" && l.At(i-1).Text == "("
	if a, n := vagueAmountAt(l, i); a != nil {
		return a, n, ""
	}
	spelled := numberWords[t.Text] > 0 || factorWords[t.Text] > 0
	if t.Kind != token.Number && !signed && !spelled && t.Text != "factor" && t.Text != "between" || t.Glued && l.At(i-1).Kind == token.Word {
		return nil, 0, ""
	}
	window := l.Clip(i, i+8)
	if !spelled && t.Text != "factor" && !slices.ContainsFunc(window, func(t token.Token) bool {
		return vocab.AmountUnit.Has(t.Text)
	}) {
		return nil, 0, ""
	}
	s, n := amountGrammar.Match(window)
	if s == nil {
		return nil, 0, ""
	}
	number := func(f *token.Figure) Number { return Number{f.In(window).Value, f.In(window).Step} }
	a = &Amount{Factor: true}
	switch {
	case s.High != nil:
		a.High, a.Factor = number(s.High), s.Unit != "%" && s.Unit != "percent" && s.Unit != "pct"
		if s.Low != nil {
			a.Low = number(s.Low)
			if a.Low.Value >= a.High.Value || window[:n].Find("and") >= 0 && t.Text != "between" {
				return soleAmount(l, i)
			}
		}
		if s.Plus {
			a.Bound = Over
		}
	case s.Of != nil:
		a.High = number(s.Of)
	case s.Counted != "" || s.Spelled != "":
		a.High, a.Factor = Number{numberWords[s.Count+s.Spelled], 1}, s.Counted != "percent"
	default:
		a.High = Number{factorWords[s.Count], 1}
	}
	if a.Low.Step == 0 {
		a.Low = a.High
	}
	if a.High.Value == 0 && a.High.Step == 1 && a.Factor || a.High.Value == 0 && spelled {
		return nil, 0, ""
	}
	return a, n, s.Sign
}

// vagueAmountAt reads "a third" and "an order of magnitude", which people use for anything from 5x to 30x.
func vagueAmountAt(l token.List, i int) (*Amount, int) {
	switch t := l[i].Text; {
	case (t == "order" || t == "orders") && l.At(i+1).Text == "of" && l.At(i+2).Text == "magnitude":
		if t == "orders" {
			return &Amount{Low: Number{30, 1}, High: Number{30, 1}, Factor: true, Bound: Over}, 3
		}
		return &Amount{Low: Number{5, 1}, High: Number{30, 1}, Factor: true}, 3
	case fractionWords[t] > 0 && l.At(i+1).Text == "of" && l.At(i+3).Is(vocab.Time) && l.Clip(i-4, i).Has(vocab.Measured) && !l.Clip(i-4, i).Has(vocab.Down):
		factor := Number{math.Round(100 / fractionWords[t]), 1} // "it takes a third of the time"
		return &Amount{Low: factor, High: factor, Factor: true}, 4
	case fractionWords[t] > 0 && (l.At(i-1).Text == "a" || l.At(i-1).Text == "one") && (l.At(i+1).Kind != token.Word || l.At(i+1).Is(vocab.Change|vocab.Preposition)):
		size := Number{fractionWords[t], 1}
		return &Amount{Low: size, High: size, Hedged: true}, 1
	}
	return nil, 0
}

var fractionWords = map[string]float64{"third": 33, "quarter": 25, "fifth": 20, "tenth": 10}

// soleAmount reads "10%" where "10% and 20%" is two amounts and no range.
func soleAmount(l token.List, i int) (*Amount, int, string) {
	if unit := l.At(i + 1).Text; unit == "%" || unit == "x" {
		return amountAt(l[:i+2], i)
	}
	return nil, 0, ""
}

// qualify reads the hedges and the bound around an amount, and returns the first token of them.
func (a *Amount) qualify(l token.List, first, next int) int {
	a.Hedged = a.Hedged || l.At(next).Text == "or so" || l.At(skipAll(l, next, "-")).Text == "ish" || l.At(next).Text == "on average" || l[first:next].Has(vocab.Hedge) || l[first:next].Find("~") >= 0
	switch after := l.At(next).Text + " " + l.At(next+1).Text; after {
	case "or more", "or better":
		a.Bound = Over
	case "or less":
		a.Bound = Under
	}
	start := first
	for i := first - 1; i >= 0; i-- {
		switch t := l[i]; {
		case t.Is(vocab.Hedge) || t.Text == "~":
			a.Hedged = true
		case t.Is(vocab.UpTo):
			a.Bound = UpTo
		case t.Is(vocab.Over) || t.Text == ">":
			a.Bound = Over
		case t.Is(vocab.Under) || t.Text == "<":
			a.Bound = Under
		case t.Text == "a" || t.Text == "an" || t.Text == "=" && i > 0 && l[i-1].Kind == token.Mark:
			continue
		default:
			return start
		}
		start = i
	}
	return start
}
