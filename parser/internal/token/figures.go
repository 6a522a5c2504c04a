package token

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Figures returns every number among the tokens, as Quantities does, and also those that look like part of a name:
// the ends of "63-65M IOPS", or the 12 of "12ms/op2".
func (l List) Figures() []Quantity {
	var out []Quantity
	for i := 0; i < len(l); i++ {
		q, ok := l.Quantity(i, false)
		if !ok && l[i].Numeric() {
			q, ok = l.figure(i), true
		}
		if !ok {
			continue
		}
		if n := len(out) - 1; n >= 0 && out[n].opensRange(l, q) {
			out[n].adopt(q)
		}
		out, i = append(out, q), q.Next-1
	}
	return out
}

// figure reads the number at i, whatever it is joined to.
func (l List) figure(i int) Quantity {
	n := l[i]
	q := Quantity{Value: n.Value, Step: n.Step, Style: n.Style, Start: n.Start, First: i, Next: i + 1}
	if n.Kind == Clock {
		q.Unit, q.Clock = vocab.UnitNamed("s"), strings.Contains(n.Text, ":")
	} else {
		q.Next = q.suffixes(l, i+1)
	}
	q.End = l[q.Next-1].End
	return q
}

// opensRange reports whether q is the bare low end of a range whose high end has the unit.
func (q *Quantity) opensRange(l List, high Quantity) bool {
	bare := q.Unit == nil && !q.Relative() && !high.Signed
	return bare && high.First == q.Next+1 && l[q.Next].In("-", "--", "..", "~") && (q.Prefix > 0 || q.Value*max(1, high.Prefix) <= high.Value)
}

func (q *Quantity) adopt(high Quantity) {
	if q.Unit, q.Percent, q.Factor = high.Unit, high.Percent, high.Factor; q.Prefix == 0 && high.Prefix > 0 {
		q.scale(high.Prefix)
	}
}
