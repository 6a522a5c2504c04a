// Package gloss says what a few words beside a figure mean: "patched, 8 clients (tps)" gives a configuration, a
// measure and a name. It looks at one label at a time; what the label is among others is for the stages to decide.
package gloss

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// Aggregate is how repeated runs were reduced to one figure.
type Aggregate string

// The aggregates.
const (
	Mean   Aggregate = "mean"
	Median Aggregate = "median"
	Best   Aggregate = "best"
)

// A Gloss is what one label says.
type Gloss struct {
	Config Config
	Measure
	Aggregate Aggregate

	Deviation bool // the figure is a spread
	Delta     bool // the figure is a change that the author worked out
	Aside     bool // the figure is a minimum, a maximum or user time
	Repeat    bool // it numbers one of several runs

	Name token.List // what is left: the variant, or the case
	Key  string     // Name, spelled one way
	Form Form

	Swept  bool // it names a workload or a size, not a thing to compare
	Varied bool // it gives a setting or a flag a value

	Reconnects bool // it is a command line with pgbench's -C
}

// Form is what sort of thing a label names. Headings of one form take turns.
type Form string

// The forms. That of a setting's value is the setting's name.
const (
	Other     Form = ""
	Empty     Form = "(empty)"
	Side      Form = "(side)"
	Command   Form = "(command)"
	Statement Form = "(statement)"
)

var fillers = vocab.Named("label-filler")

// OfLabel reads a short label: it takes out what it knows, and the rest is the name.
func OfLabel(l token.List) *Gloss {
	if g := ofCommandLine(l); g != nil {
		return g
	}
	l = l.Trim("=").Unjoined()
	g := &Gloss{Delta: len(l) == 3 && l[1].In("/", "vs") && l[0].Is(vocab.Candidate) && l[2].Is(vocab.Baseline)} // "after/before"
	var rest token.List
	for i, taken := 0, false; i < len(l); {
		n := g.takeCount(l, i)
		if n == 0 {
			n = g.takeWord(l, i)
		}
		if n == 0 {
			if rest = append(rest, l[i]); taken {
				rest[len(rest)-1] = rest.Last().WithGap(token.Space)
			}
		}
		i, taken = i+max(n, 1), n > 0
	}
	g.setName(rest)
	g.classify()
	return g
}

// OfCell reads a table's cell together with the head that it stands under: "8" under "clients" is "clients=8".
func OfCell(head, cell token.List) *Gloss {
	if len(cell) == 0 || head.Words() == 0 || cell.Has(vocab.Role) {
		return OfLabel(cell)
	}
	assigned := func(name token.List) *Gloss {
		l := append(append(name[:len(name):len(name)], token.NewMark("=")), cell...)
		l[len(name)+1] = l[len(name)+1].WithGap(token.None)
		return OfLabel(l)
	}
	parts, counted := head.Unjoined(), cell[0].Kind == token.Number
	if at := parts.Index(vocab.Count | vocab.Duration | vocab.Repeat); at >= 0 && counted {
		return assigned(parts[at : at+1])
	}
	bare := counted && cell.Words() <= 1 || len(cell) == 1 && cell.Has(vocab.State)
	if head.Any((*token.Token).IsSetting) || bare && !parts.Has(vocab.Variant) {
		return assigned(head.Trim("-", "#"))
	}
	return OfLabel(cell)
}

func (g *Gloss) takeCount(l token.List, i int) int {
	if c, n := CountAt(l, i); n > 0 {
		g.Config.Fill(c)
		return n
	}
	if t := l[i]; t.Is(vocab.Aggregate) {
		g.Aggregate = aggregateOf(t)
		g.take(l, i) // mmtests' Amean is of times, and Hmean of rates
		if j := l.Skip(i+1, "of"); (j > i+1 || t.Text == "best of") && j < len(l) {
			return l.Skip(j+1, "runs", "run") - i
		}
		return 1
	}
	n := repeatAt(l, i)
	g.Repeat = g.Repeat || n > 0
	return n
}

var ordinals = vocab.Named("ordinal")

// repeatAt reads "run 2", "#2", "run2", "2nd run" or "second run", and returns its length in tokens.
func repeatAt(l token.List, i int) int {
	t, next := l[i], l.At(i+1)
	number := l.Skip(i+1, "#", "=", "-")
	stem := strings.TrimRight(t.Text, "0123456789")
	switch {
	case t.Is(vocab.Repeat) && l.At(number).Whole(), t.Text == "#" && next.Whole() && next.Glued() && next.Value < 10:
		return number + 1 - i
	case t.Kind == token.Word && stem != t.Text && (vocab.Of(stem)&vocab.Repeat != 0 || stem == "r"):
		return 1
	case t.Whole() && next.In("st", "nd", "rd", "th") && (l.At(i+2).Is(vocab.Repeat) || i+2 == len(l)):
		return min(3, len(l)-i)
	case (t.Whole() || t.Of(ordinals)) && next.Is(vocab.Repeat):
		return 2
	}
	return 0
}

func aggregateOf(t *token.Token) Aggregate {
	switch {
	case t.Is(vocab.Mean):
		return Mean
	case t.Is(vocab.Median):
		return Median
	}
	return Best
}

func (g *Gloss) takeWord(l token.List, i int) int {
	t, before := l[i], l.At(i-1)
	switch {
	case t.Is(vocab.Deviation) || t.In("±", "+/-"):
		g.Deviation = true
	case t.Is(vocab.Delta) && !t.Is(vocab.Role) && namesChange(l, i):
		g.Delta = true
	case t.Text == "%" && before.Kind != token.Number:
		g.Relative = true
	case g.take(l, i):
		g.Aside = g.Aside || t.Is(vocab.Aside) && t.Unit == nil
		return 1 + g.percentileAfter(l, i)
	case t.Is(vocab.Aside) && before.Kind != token.Number && (len(l) <= 3 || strings.Contains(t.Text, " ") || l.Has(vocab.Time)):
		g.Aside, g.Metric = true, strings.TrimSpace(g.Metric+" "+t.Text)
	case t.Of(fillers), t.Text == "in" && l.At(i+1).Unit != nil, t.Text == "vs" && len(l) <= 2:
	default:
		return 0
	}
	return 1
}

// namesChange tells the "change" over a column of percentages from that of "before change" or "no overhead".
func namesChange(l token.List, i int) bool {
	return !l.At(i-1).Is(vocab.Negation|vocab.Preposition) && l.Words() <= 6 && !(l[i].Text == "change" && l.Words() > 1 && l.Has(vocab.Role))
}

func (g *Gloss) classify() {
	l := g.Name
	setting := settingIn(l)
	valued := setting >= 0 && setting+1 < len(l)
	g.Swept = isSize(l, valued) && !(valued && vocab.IsSetting(l[setting].Text))
	if l.Contains("worker", "workers") && !l.Has(vocab.Workload) {
		g.Swept, g.Varied = false, true // people compare degrees of parallelism
	}
	g.Varied = g.Varied || valued && !g.Swept && g.Kind != OtherKind
	switch nameless := g.Key == ""; {
	case RoleOf(l) != "":
		g.Form = Side
	case nameless && g.Config.Clients+g.Config.Threads > 0:
		g.Form = "(clients)"
	case nameless && g.Config.Scale > 0:
		g.Form = "(scale)"
	case nameless && g.Repeat:
		g.Form = "(repeat)"
	case valued && len(l) <= setting+5:
		g.Form = Form(l[setting].Text)
	case nameless && g.Measure == (Measure{}) && g.Aggregate == "" && !g.Delta && g.Config == (Config{}):
		g.Form = Empty
	}
}

// settingIn returns the position of the name in "work_mem 4MB" or "delay=5", or -1.
func settingIn(l token.List) int {
	for i, t := range l {
		if t.IsSetting() || len(l) == 3 && i == 0 && t.Kind == token.Word && l[1].In("=", ":") {
			return i
		}
	}
	return -1
}

// isSize reports whether a name is that of a workload, a count or a size.
func isSize(l token.List, valued bool) bool {
	if l.Has(vocab.Dimension|vocab.Workload) || l.Words() == 0 && l.At(0).Kind == token.Number {
		return true
	}
	return l.Any(func(t *token.Token) bool {
		return (t.Unit != nil || t.Glued() && t.In("k", "m", "g")) && !valued ||
			vocab.Of(strings.TrimRight(t.Text, "0123456789"))&vocab.Workload != 0
	})
}

// NamesDimension reports whether a head names something that is swept over, and no one value of it.
func NamesDimension(l token.List) bool {
	const dimensions = vocab.Count | vocab.Dimension | vocab.Repeat | vocab.Machine
	l = l.Unjoined()
	valued := l.Any(func(t *token.Token) bool { return token.HasDigit(t.Text) || t.Text == "=" })
	if valued || l.Has(vocab.Metric|vocab.Role) || l.HasUnit(vocab.Speeds) || len(l) > 1 && l.Contains("no") {
		return false
	}
	return l.Has(dimensions) || l.Any(func(t *token.Token) bool {
		return vocab.IsSetting(t.Text) || t.IsSetting() && t.Parts().Last().Is(dimensions)
	})
}

// OfHeading reads a label that stands over figures. A unit in one that ends in a number of its own is that number's.
func OfHeading(l token.List) *Gloss {
	g := OfLabel(l)
	if colon := l.Find(":"); l.Last().Kind == token.Number && l.At(len(l)-2).IsCompound() || colon > 0 && l.At(colon+1).Numeric() && l.Index(vocab.Metric) < colon {
		g.Measure = Measure{}
	}
	return g
}
