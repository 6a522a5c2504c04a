package token

import (
	"math"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Quantity is a number with what is written around it: a sign, a prefix such as k, a unit, a spread.
type Quantity struct {
	Value, Step float64
	Unit        *vocab.Unit // nil when none is written
	Spread      float64     // what follows ±, in the value's unit
	Prefix      float64     // what a k or M multiplied it by, or 0
	Percent     bool
	Factor      bool // 1.8x
	Signed      bool
	Rough       bool // ~20
	Clock       bool // it is written as 02:44, and may be a time of day
	Style       Style
	Start, End  int // offsets in the text
	First, Next int // the positions of its first token, and of the token after it
}

// Relative reports whether the quantity is a percentage or a factor.
func (q Quantity) Relative() bool { return q.Percent || q.Factor }

// Measures reports whether the quantity's unit is one of speed or time.
func (q Quantity) Measures() bool { return q.Unit != nil && q.Unit.Class != vocab.OtherMetric }

var prefixes = map[string]float64{"k": 1e3, "m": 1e6, "million": 1e6, "thousand": 1e3}

// Quantity reads the quantity that starts at token i. With spaced, "1 234" is one number.
func (l List) Quantity(i int, spaced bool) (Quantity, bool) {
	q := Quantity{Start: l.At(i).Start, First: i}
	first, sign := i, 1.0
	if q.Rough = l.At(i).Text == "~"; q.Rough {
		i++
	}
	if t := l.At(i).Text; (t == "+" || t == "-") && l.At(i+1).Glued() {
		q.Signed = true
		if i++; t == "-" {
			sign = -1
		}
	}
	n := l.At(i)
	if !n.Numeric() || l.inName(first) {
		return q, false
	}
	q.Value, q.Step, q.Style = n.Value, n.Step, n.Style
	i++
	if n.Kind == Clock {
		q.Unit, q.Clock = vocab.UnitNamed("s"), strings.Contains(n.Text, ":")
		if u := l.At(i).Unit; u != nil && u.Class == vocab.Time {
			i++
		}
	} else {
		if spaced && n.Whole() && len(n.Text) <= 3 {
			i = q.groups(l, i)
		}
		i = q.suffixes(l, i)
	}
	if l.At(i).Glued() && l.continuesName(i) || q.Unit == nil && l.At(i).Text == ":" && l.At(i).Glued() && l.At(i+1).Numeric() && l.inName(i+1) {
		return q, false
	}
	q.Value *= sign
	q.End, q.Next = l[i-1].End, i
	return q, true
}

// inName reports whether the token at i is the tail of a name, such as the 2 of DBT-2 or of a/2.
func (l List) inName(i int) bool {
	if i == 0 || !l.At(i).Glued() {
		return false
	}
	switch prev := l.At(i - 1); prev.Text {
	case "-", "+", ".", "/":
		return prev.Glued() && l.At(i-2).Kind != Mark && (prev.Text != "/" || l.At(i-2).Kind == Word && l.At(i-2).Unit == nil)
	case "#", "$", "_", "@", "^":
		return true
	case ":": // core.c:214, and the device 8:64
		key := l.At(i - 2)
		return prev.Glued() && (key.Kind == Word && key.Glued() && l.At(i-3).Text == "." || key.Whole() && l[i].Whole() && l[i].Value < 256 && l.At(i+1).Unit == nil)
	default:
		return prev.Kind != Mark
	}
}

func (l List) continuesName(i int) bool {
	t, after := l.At(i), l.At(i+1)
	return t.Kind == Word || (t.Text == "-" || t.Text == "+" || t.Text == ".") && after.Glued() && after.Kind != Mark
}

func (q *Quantity) groups(l List, i int) int {
	for q.Step == 1 {
		t := l.At(i)
		digits := len(t.Text)
		if cut := strings.IndexAny(t.Text, ".,"); cut >= 0 {
			digits = cut
		}
		if t.Kind != Number && t.Kind != Version || digits != 3 || t.Start != l[i-1].End+1 {
			break
		}
		group := number("1"+t.Text, 0) // the 1 keeps a group such as 045 a number
		if group.Kind != Number {
			break
		}
		q.Value, q.Step, q.Style = Round(q.Value*1000+group.Value-1000, group.Step), group.Step, group.Style
		i++
	}
	return i
}

func (q *Quantity) suffixes(l List, i int) int {
	if l.isPrefix(i) {
		q.scale(prefixes[l[i].Text])
		i++
	}
	i = q.spread(l, i)
	switch t := l.At(i); {
	case t.Text == "%":
		q.Percent = true
		return i + 1
	case t.Text == "x" && (t.Glued() || i == len(l)-1):
		q.Factor = true
		return i + 1
	case t.Written == "H" || t.Written == "S", t.Text == "min" && (l.At(i+1).In("/", ":") || l.At(i-2).Text == "max"): // a letter of a name, a minimum
		return i
	case t.Unit != nil && (t.Glued() || l.At(i+1).Text != "="): // in "delay=200 tps = 90" it belongs to the next number
		q.Unit = t.Unit
		i++
	case t.Text == "(" && l.At(i+1).Unit != nil && l.At(i+2).Text == ")":
		q.Unit = l[i+1].Unit
		i += 3
	case t.Kind == Word && t.Gap == Space && t.Class&^vocab.Dimension == 0 && isRate(l.At(i+1).Unit):
		q.Unit = l[i+1].Unit // "index lookups per second"
		i += 2
	default:
		return i
	}
	q.scale(q.Unit.Factor)
	return q.spread(l, q.smallerUnits(l, i))
}

func (l List) isPrefix(i int) bool {
	t := l.At(i)
	if prefixes[t.Text] == 0 || t.Written == "m" {
		return false
	}
	alone := t.Gap == Space && t.Text == "k" && (i+1 == len(l) || l[i+1].Gap == Wide) // a cell such as "220 k"
	return t.Glued() || len(t.Text) > 1 || l.At(i+1).Unit != nil || alone
}

// smallerUnits takes in the rest of "5 min 57 secs" or "1 hour and 20 minutes".
func (q *Quantity) smallerUnits(l List, i int) int {
	for q.Unit.Class == vocab.Time && q.Unit.Common >= 60 && q.Step == 1 {
		at := l.Skip(i, "and")
		small, unit := l.At(at), l.At(at+1).Unit
		if small.Kind != Number || small.Gap == Wide || unit == nil || unit.Common*60 != q.Unit.Common {
			break
		}
		q.Value, q.Step, q.Unit, i = Round(q.Value*60+small.Value, small.Step), small.Step, unit, at+2
	}
	return i
}

// Quantities returns every quantity among the tokens.
func (l List) Quantities() []Quantity {
	var out []Quantity
	for i := 0; i < len(l); i++ {
		if q, ok := l.Quantity(i, false); ok {
			out, i = append(out, q), q.Next-1
		}
	}
	return out
}

func isRate(u *vocab.Unit) bool { return u != nil && strings.Contains(u.Name, "/") }

func (q *Quantity) scale(by float64) {
	if by != 1 {
		q.Step, q.Prefix = q.Step*by, by
		q.Value, q.Spread, q.Style = Round(q.Value*by, q.Step), q.Spread*by, Unmarked
	}
}

func (q *Quantity) spread(l List, i int) int {
	j := i
	open := l.At(j).Text == "("
	if open {
		j++
	}
	if m := l.At(j).Text; m != "±" && m != "+/-" && m != "+-" || l.At(j+1).Kind != Number {
		return i
	}
	q.Spread = l[j+1].Value
	switch j += 2; {
	case l.At(j).Text == "%":
		q.Spread *= math.Abs(q.Value) / 100
		j++
	case q.Unit != nil && l.At(j).Unit == q.Unit:
		j++
	}
	if open && l.At(j).Text == ")" {
		j++
	}
	return j
}
