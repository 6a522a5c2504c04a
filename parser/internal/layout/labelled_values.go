package layout

import (
	"math"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// counted is the things that a number may be a count of.
const counted = vocab.Clients | vocab.Threads | vocab.Dimension | vocab.Machine | vocab.Repeat

// valueAt reads the quantity at l[at] if it is a value and not part of a label. If listed, a value stands just before it.
func valueAt(l token.List, at int, listed bool) (token.Quantity, bool) {
	q, ok := l.Quantity(at, false)
	if !ok || q.Relative() || q.Value < 0 {
		return q, false
	}
	if spaced, _ := l.Quantity(at, true); spaced.Next > q.Next && !listed &&
		(len(l[at].Text) < 3 || spaced.Unit != nil && spaced.Next == q.Next+2) && (l.At(at-1).Kind != token.Word || spaced.Unit != nil) {
		q = spaced
	}
	before, key := l.At(at-1), trimEnd(l[:at])
	assigned := isSeparator(before) && (len(before.Text) > 1 || !strings.Contains(",;/.()[]`*", before.Text))
	switch {
	case before.In("<", ">") || before.Text == "=" && l.At(at-2).In("<", ">") || l.Clip(at-3, at).Contains("between"):
		return q, false // a bound
	case isInLabel(l, q, listed), (assigned || !listed) && statesSetting(key, q, before.Text):
		return q, false
	case q.Clock && (before.Text == "[" || q.Step >= 1 && !assigned && !listed && l[at].Gap != token.Wide):
		return q, false // a time of day
	case q.Measures(), listed && q.Unit == nil:
		return q, true
	case q.Unit != nil:
		return q, assigned && key.Has(vocab.Role|vocab.OtherMetric)
	case assigned && before.Text != "(":
		return q, isAssignedValue(key, q, before.Text, l[at].Glued())
	}
	return q, standsAsValue(l, q)
}

// isInLabel reports whether a quantity belongs to a label, as the 8 of "8 clients:" and the 64 of "work_mem=64: 120 ms" do.
func isInLabel(l token.List, q token.Quantity, listed bool) bool {
	before, after, beyond := l.At(q.First-1), l.At(q.Next), l.At(q.Next+1)
	opensKey := beyond.Text == ":" || beyond.Text == "=" && l.At(q.Next+2).Kind != 0 && l.At(q.Next+2).Text != "="
	low := l.At(q.First - 2)
	switch {
	case q.Measures() && after.Is(vocab.Configured) && !after.Is(vocab.Off) && after.Text != "each":
		return true
	case after.Text == ":", after.Is(counted) && q.Unit == nil && !after.Is(vocab.Aside) && !opensKey:
		return true
	case after.Text == "-" && beyond.Kind == token.Number && after.Gap == beyond.Gap && beyond.Value > q.Value && beyond.Value < 3*q.Value:
		return true // the start of a range
	case before.Text == "-" && low.Kind == token.Number && low.Value < q.Value && q.Value < 2*low.Value:
		return true
	}
	keyGoesOn := l[q.Next:].Contains(":", "=>") && !l[:q.First].Contains(":")
	return keyGoesOn && !listed && (before.Text == "=" || !q.Measures() || q.Unit.Class == vocab.Time) && !low.Is(vocab.Role|vocab.Metric) && !low.IsUnit(vocab.Speeds)
}

// isAssignedValue tells a bare number after a separator from the value of an option or a constant.
func isAssignedValue(key token.List, q token.Quantity, separator string, glued bool) bool {
	last := key.Last()
	known := last.Is(vocab.Role|vocab.Metric|vocab.Aggregate|vocab.Repeat|vocab.State) || last.Unit != nil || last.Kind != token.Word || token.HasDigit(last.Text)
	constant := len(last.Written) > 5 && last.Written == strings.ToUpper(last.Written) && q.Step >= 1
	option := key.At(key.Find("--")+1).Glued() && key.Contains("--") && separator == "=" || key.Find("(") > key.Find(")")
	return !option && key.Count(vocab.Function) <= 1 && (known || !constant && (!glued || q.Step < 1))
}

// standsAsValue reports whether a bare number with no separator before it is set out as a value all the same.
func standsAsValue(l token.List, q token.Quantity) bool {
	before, after := l.At(q.First-1), l.At(q.Next)
	if q.Step >= 1 && q.Value < 100 || l[:q.First].Contains("-") && l.Has(vocab.Benchmark) {
		return false
	}
	if next, ok := l.Quantity(q.Next+1, false); ok && after.Text == "->" && next.Measures() {
		if a, b := (&Figure{Quantity: q}), (&Figure{Quantity: next}); comparable(a, b) && !a.isSize() && q.Step/max(1, q.Prefix) == next.Step/max(1, next.Prefix) {
			return true
		}
	}
	if q.First == 0 {
		next, ok := l.Quantity(q.Next+1, false)
		isLabel := ok && pairing(l[q.Next:q.Next+1]) == To && q.Step == 1 && next.Step < 1           // "200 -> 87.5 s"
		if next, ok := l.Quantity(q.Next, false); ok && next.Measures() && after.Gap == token.Wide { // "5.10    86 s"
			return false
		}
		return !isLabel && (after.Kind != token.Word || after.Is(vocab.Time|vocab.Versus))
	}
	named := before.Is(vocab.Role|vocab.Speeds|vocab.Aggregate) || before.Unit != nil
	if named && (after.Kind != token.Word || after.Is(vocab.Role|vocab.Aside)) {
		return true
	}
	alone := after.Kind == 0 || after.In("(", "±", "->", "=>") || after.Kind == token.Number && after.Gap == token.Wide
	return alone && (l[q.First].Gap == token.Wide || q.First <= 2 && (l[0].Is(vocab.Role) || q.Value/q.Step >= 3000 && !l[:q.First].Has(vocab.Function)))
}

// statesSetting reports whether a key and a quantity say how the test was set up, as "clients: 8" and "work_mem = 4MB" do.
func statesSetting(key token.List, q token.Quantity, separator string) bool {
	last, before := key.Last(), key.At(len(key)-2)
	round := separator == "=" && q.Step >= 1
	switch {
	case round && strings.Contains(last.Text, "_") && !last.Parts().Has(vocab.Role), round && q.Unit == nil && last.Is(vocab.Time) && len(key) <= 2:
		return true
	case round && q.Measures() && q.Unit.Class == vocab.Time && math.Mod(q.Value, 10) == 0 && last.Class == 0 && !key.Has(vocab.Role|vocab.Time):
		return true
	case q.Measures() && q.Unit.Class == vocab.Throughput:
		return last.In("limit", "target")
	case before.Kind == token.Number || before.Text == "=":
		return false // "8 clients: 120", "fsync=off: 120"
	case q.Measures():
		return vocab.IsSetting(last.Text) && strings.Contains(last.Text, "_") || last.IsSetting() && separator == "=" ||
			last.Is(vocab.Duration|vocab.Configured) && !last.Is(vocab.Off)
	}
	return last.IsSetting() && q.Step >= 1 || gloss.NamesDimension(token.List{last}) && !last.Is(vocab.Repeat) ||
		last.Is(vocab.Duration|vocab.Configured) && !last.Is(vocab.Off) || last.Text == "version"
}

// annotate takes the brackets and the printed change after a value, and returns where they end.
func annotate(f *Figure, l token.List, at int) int {
	for {
		at = l.Skip(at, "]") // a Markdown link
		if q, ok := l.Quantity(at+1, false); ok && l[at].Text == "," && q.Signed && q.Relative() && q.Next == len(l) {
			at++
		}
		if end := bracketEnd(l, at); end > 0 {
			if f.Remark = l[at+1 : end-1]; f.Remark.Words() <= 1 {
				f.Beside = append(f.Beside, l[at+1:end-1].Quantities()...)
			}
			at = end
		} else if q, ok := l.Quantity(at, false); ok && q.Relative() && l.At(q.Next).Kind != token.Word {
			f.Beside, at = append(f.Beside, q), q.Next
		} else {
			return at
		}
	}
}
