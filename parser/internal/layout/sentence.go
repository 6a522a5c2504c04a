package layout

import (
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// sentenceReader reads the speeds and times that stand in running text. It runs last, on what no other reader took.
type sentenceReader struct{}

func (sentenceReader) read(p *Page) []*Block {
	p.cutParagraphs()
	var blocks []*Block
	var clauses *Axis
	for _, para := range p.Paragraphs {
		// Figures in paragraphs that follow each other may be compared.
		const near = 300
		if n := len(blocks) - 1; n < 0 || para.Start-blocks[n].End > near || blocks[n].Voice != para.Voice {
			clauses = &Axis{}
		}
		var earlier *Figure
		for _, s := range para.Sentences {
			figures := figuresIn(s.Tokens, earlier)
			if len(figures) == 0 || p.Segments[para.Last].naming && s.End > p.Segments[para.Last].Start && s.Tokens.Words() <= 2 {
				continue
			}
			labelClauses(s.Tokens, figures, clauses)
			blocks = append(blocks, &Block{Layout: Sentence, Start: s.Start, End: s.End, Voice: para.Voice, Words: s.Tokens, Figures: figures})
			earlier = figures[len(figures)-1]
		}
	}
	return blocks
}

// figuresIn returns the single speeds and times in a sentence: no ranges, limits, differences or periods.
func figuresIn(l token.List, earlier *Figure) []*Figure {
	metric := slices.IndexFunc(l, func(t *token.Token) bool {
		return t.IsUnit(vocab.Speeds) || t.Kind == token.Clock || t.Is(vocab.Throughput)
	})
	if metric < 0 && earlier == nil {
		return nil
	}
	var all []*Figure
	for i := 0; i < len(l); i++ {
		q, ok := l.Quantity(i, false)
		if !ok {
			continue
		}
		if spaced, _ := l.Quantity(i, true); spaced.Measures() && !l.At(i-1).Is(vocab.Dimension|vocab.Scale) {
			q = spaced
		}
		if !q.Relative() {
			all = append(all, &Figure{Quantity: q, Row: l[0].Start})
		}
		i = q.Next - 1
	}
	shareUnits(l, all, metric, earlier)
	return slices.DeleteFunc(all, func(f *Figure) bool {
		return !f.Measures() || f.Signed || l.At(f.First-1).Text == "=" && l.At(f.First-2).Is(counted) || isBound(l, f) || f.Unit.Class == vocab.Time && isPeriod(l, f)
	})
}

// Lead returns the position of the word before a figure in its sentence, passing over hedges.
func Lead(l token.List, f *Figure) int {
	i := f.First - 1
	if l.At(i).Text == ")" { // "to (a fair) 1.5 minutes"
		if open := l.Clip(i-4, i).Find("("); open >= 0 {
			i = max(0, i-4) + open - 1
		}
	}
	for l.At(i).Is(vocab.Hedge) || l.At(i).Is(vocab.Aggregate) && l.At(i-1).Text == "by" || l.At(i).In("only", "just", "~", "even", "still") || l.At(i).Text == "." && l.At(i-1).In("vs", "approx", "ca") {
		i--
	}
	return i
}

// isBare reports whether a number has no unit, and counts nothing.
func isBare(l token.List, f *Figure) bool {
	before, after := l.At(f.First-1), l.At(f.Next)
	noun := after.Kind == token.Word && !after.Is(vocab.Function|vocab.Preposition|vocab.Versus|vocab.Contrast|vocab.Role) && after.Text != "respectively"
	return f.Unit == nil && !noun && !after.Is(counted) && !before.Is(counted|vocab.Scale) && before.Text != "="
}

// shareUnits gives a bare number the unit of the figure it is set against, or of the rate that its clause is about.
func shareUnits(l token.List, all []*Figure, metric int, earlier *Figure) {
	const reach = 20 // tokens
	for i, f := range all {
		if !isBare(l, f) {
			continue
		}
		at := Lead(l, f)
		if again := lastRate(l[:f.First]); again > metric {
			metric = again
		}
		lead, rate := l.At(at), l.At(metric)
		switch {
		case metric < 0:
			if i > 0 && lead.Is(vocab.Versus) && isBare(l, all[i-1]) && comparable(f, earlier) {
				f.Unit = earlier.Unit // "with one client it is 29.4k vs 29.6k"
			}
		case i > 0 && all[i-1].Measures() && comparable(f, all[i-1]) && f.First-all[i-1].Next < reach && (lead.In("to", "and", ",", "but", "->") || lead.Is(vocab.Versus|vocab.Measured|vocab.Role)):
			f.adopt(all[i-1])
		case rate.IsUnit(vocab.Throughput) && metric < f.First && f.First-metric < 9 && !l[metric:f.First].Contains("when", "if", "while") && l.At(metric-1).Kind != token.Number && (f.Value >= 100 || f.Step != 1):
			if lead.Text == "(" && at == metric+1 || isFrom(lead) || lead.In("of", "was", "is", "are", "were") && !l.At(at-1).Is(vocab.Dimension|vocab.Count|vocab.Delta) && (lead.Text != "of" || f.Value >= 100) || lead.Is(vocab.Measured) {
				f.Unit = rate.Unit
				if i+1 < len(all) && isFrom(lead) && isBare(l, all[i+1]) && all[i+1].Prefix > 0 {
					all[i+1].Unit = rate.Unit
					f.adopt(all[i+1])
				}
			}
		}
	}
	for i := len(all) - 2; i >= 0; i-- {
		f, next := all[i], all[i+1]
		between := l.Clip(f.Next, Lead(l, next)+1).Trim(".")
		listed := len(between) == 1 && (between[0].In("and", ",", "->", "=>", "/") || between[0].Is(vocab.Versus))
		moved := opensMove(l, Lead(l, f)) && l.At(Lead(l, next)).Text == "to" && len(between) <= 4
		arrived := l.At(Lead(l, f)).Text == "to" && len(between) == 1 && isFrom(between[0]) && comparable(f, next)
		if isBare(l, f) && next.Measures() && !next.Clock && (listed || moved || arrived) && (comparable(f, next) || len(between) == 1 && !between[0].In(",", "and")) {
			f.adopt(next)
		}
	}
	if at := lastRate(l); at >= 0 && l.Contains("%") && l.Has(vocab.Change) {
		giveRate(l, all, l[at].Unit)
	}
}

// lastRate returns the position of the last unit of throughput that has no number of its own, or -1.
func lastRate(l token.List) int {
	for i, t := range slices.Backward(l) {
		if t.IsUnit(vocab.Throughput) && !l.At(i-1).Numeric() && !l.At(i-2).Numeric() {
			return i
		}
	}
	return -1
}

// giveRate gives the rate whose change a sentence states to the two figures that it then sets against each other:
// "IOPS is up 4% on my desktop, from 2.51M to 2.61M".
func giveRate(l token.List, all []*Figure, unit *vocab.Unit) {
	for i := 1; i < len(all); i++ {
		a, b := all[i-1], all[i]
		between := l.Clip(a.Next, b.First)
		set := len(between) <= 5 && between.Has(vocab.Versus) || len(between) <= 2 && between.Contains("to", "->") && opensMove(l, Lead(l, a))
		if set && a.Unit == nil && b.Unit == nil && a.Prefix > 0 && b.Prefix > 0 && !(a.isSize() && b.isSize()) && comparable(a, b) {
			a.Unit, b.Unit = unit, unit
		}
	}
}

// isSize reports whether a figure has the digits of a size or a count that someone chose, as 64k and 500 have.
func (f *Figure) isSize() bool {
	digits := int(math.Round(f.Value / f.Step))
	return f.Step >= max(1, f.Prefix) && (digits&(digits-1) == 0 || digits < 10 || digits%100 == 0)
}

// opensMove reports whether the token at i leads to "A to B" as a change and not as a range: it is "from", or a bracket
// just after the change's size.
func opensMove(l token.List, i int) bool {
	return isFrom(l.At(i)) || l.At(i).Text == "(" && l.Clip(i-5, i).Contains("%", "x") && l.Clip(i-8, i).Has(vocab.Change)
}

// isFrom also takes "down from" and "up from", which are phrases of the vocabulary.
func isFrom(t *token.Token) bool { return t.Text == "from" || strings.HasSuffix(t.Text, " from") }

// comparable reports whether two numbers are near enough in size to be the same kind of thing.
func comparable(a, b *Figure) bool {
	near := func(x, y float64) bool { return x < 12*y && y < 12*x }
	return near(a.Value, b.Value) || a.Prefix == 0 && near(a.Value*b.Prefix, b.Value)
}

// isBound reports whether a figure is one end of a range, a limit or a difference, and so no single measurement.
func isBound(l token.List, f *Figure) bool {
	before, after, moved := l.At(f.First-1), l.At(f.Next), l.Clip(f.First-9, f.First).Any(isFrom) && l.Clip(f.First-9, f.First).Any((*token.Token).Numeric) || l.Clip(f.First-2, f.First).Any(isFrom)
	moved = moved || before.Text == "to" && opensMove(l, f.First-3)
	ranged := func(t *token.Token) bool { return t.In("-", "~", "..", "or") || t.Text == "to" && !moved }
	switch {
	case before.In("-", "~") && l.At(f.First-2).Unit == f.Unit && l.At(f.First-3).Kind == token.Number && l[f.First-3].Value < f.Value && l[f.First-3].Value*2 > f.Value:
		return true
	case !moved && (isSpan(l, f.First-3, f.Unit) || isSpan(l, f.First, f.Unit)):
		return true
	case ranged(before) && l.At(f.First-2).Kind == token.Number, ranged(after) && l.At(f.Next+1).Kind == token.Number && after.Text != "to":
		return true
	case l.Clip(f.First-5, f.First).Contains("between"), moved && isRange(l[:f.First]):
		return true
	case before.Is(vocab.Under|vocab.Over|vocab.UpTo) && !moved && l.At(f.First-2).Unit != f.Unit, before.In("<", ">", "±", "+/-"), before.Text == "than" && !l[:f.First].Any((*token.Token).Numeric):
		return true
	}
	return l.At(Lead(l, f)).In("by", "extra", "additional", "saves", "saved", "saving", "adds") || after.Is(vocab.Change) && !after.Is(vocab.Versus) && !after.In("down", "up") && !before.In("->", "=>", "to", "vs")
}

// isSpan reports whether "2 ms to 5 ms" starts at i, and is what something takes or is set to.
func isSpan(l token.List, i int, unit *vocab.Unit) bool {
	before := l.At(i - 1)
	return l.At(i+1).Unit == unit && l.At(i+2).Text == "to" && l.At(i+4).Unit == unit && l.At(i).Value < l.At(i+3).Value && (before.Of(timing) || before.In("typically", "usually"))
}

var timing = vocab.Named("timing")

var ranging = vocab.Named("ranging")

// isRange reports whether the last "from" in some words opens a range of values, and not a change.
func isRange(l token.List) bool {
	for i, t := range slices.Backward(l) {
		if isFrom(t) {
			return l.At(i - 1).Of(ranging)
		}
	}
	return false
}

var periods = vocab.Named("period")

// isPeriod reports whether a time says when or for how long something was done, or describes a noun: "a 30s timeout".
func isPeriod(l token.List, f *Figure) bool {
	at := Lead(l, f)
	before, after := l.At(at), l.At(f.Next)
	switch {
	case before.Text == "for" && l.At(at-1).Text == "ran" && l.Has(vocab.Role) && !l.Has(vocab.Benchmark):
		return false
	case before.Text == "at" && l.Clip(at-3, at).Has(vocab.Measured|vocab.Time), before.Text == "=" && l.At(at-1).Is(vocab.Time|vocab.Role|vocab.Aggregate):
		return false
	}
	return before.In("late", "early", "mid") || before.Text == `"` || before.Of(periods) || before.Text == "of" && l.At(at-1).Is(vocab.Configured) || before.Is(vocab.Configured) || after.Is(vocab.Configured|vocab.Repeat|vocab.Workload|vocab.Benchmark) && after.Text != "each" ||
		after.In("of", "long", "old") || after.Text == "-" && after.Glued()
}
