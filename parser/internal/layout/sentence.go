package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// sentenceReader reads figures in prose: "from A to B", "A vs. B", "A on master and B with the patch".
// It leaves the text on the page, since the same sentences hold the claims.
type sentenceReader struct{}

func (sentenceReader) Read(p *Page) []*Block {
	var blocks []*Block
	var clauses *Axis
	for para := range p.Paragraphs() {
		if !para.Figured {
			continue
		}
		// Figures in paragraphs that follow each other may be compared.
		const near = 300
		if n := len(blocks) - 1; n < 0 || para.Start-blocks[n].End > near || blocks[n].Voice != para.Voice {
			clauses = &Axis{}
		}
		if !mayMeasure(p.Doc.Text[para.Start:para.End]) {
			continue
		}
		b := &Block{Layout: Sentences, Voice: para.Voice}
		for _, s := range p.Sentences(para) {
			if text := p.Doc.Text[s.Start:s.End]; !token.HasNumber(text) || len(b.Figures) == 0 && !mayMeasure(text) {
				continue
			}
			l := token.Terms(p.Doc.Text, s.Start, s.End)
			figures := p.reported(l, b.Figures)
			if len(figures) == 0 {
				continue
			}
			p.labelClauses(l, figures, clauses)
			if len(b.Figures) == 0 {
				b.Start = s.Start
			}
			b.Figures, b.End = append(b.Figures, figures...), s.End
		}
		if len(b.Figures) > 0 {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

var measures = vocab.NewSieve(vocab.Throughput, vocab.Throughput|vocab.Time)

// mayMeasure reports whether text may hold a unit of speed or a clock time, without which it reports no figure.
func mayMeasure(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if c := text[i]; (c == ':' || c == 'm' || c == 'h') && token.IsDigit(text[i-1]) && token.IsDigit(text[i+1]) {
			return true
		}
	}
	return measures.Passes(text)
}

// reported returns the figures that a sentence gives as measured. Their Row is the sentence's offset.
func (p *Page) reported(l token.List, earlier []*Figure) []*Figure {
	metric := slices.IndexFunc(l, func(t token.Token) bool {
		return t.Unit != nil && t.Unit.Class != vocab.OtherMetric || t.Kind == token.Clock || t.Is(vocab.Throughput)
	})
	if metric < 0 && len(earlier) == 0 || l[len(l)-1].Text == "?" {
		return nil
	}
	var all []*Figure
	for i := 0; i < len(l); i++ {
		q, ok := l.Quantity(p.Doc.Text, i, false)
		if spaced, _ := l.Quantity(p.Doc.Text, i, true); ok && spaced.Measures() && !l.At(i-1).Is(vocab.Dimension|vocab.Scale) {
			q = spaced
		}
		if ok && l[:i].Count(vocab.Unreal) == 0 {
			all, i = append(all, &Figure{Quantity: q, Row: l[0].Start}), q.Next-1
		}
	}
	shareUnits(l, all, metric, earlier)
	var out []*Figure
	for _, f := range all {
		limit := l.Clip(first(l, f)-5, first(l, f)).Has(vocab.Configured)
		if f.Measures() && !f.Signed && !isBound(l, f) && (f.Unit.Class == vocab.Throughput && !limit || isTiming(l, f)) {
			out = append(out, f)
		}
	}
	return out
}

// first returns the position of a figure's first token.
func first(l token.List, f *Figure) int {
	i := f.Next - 1
	for l[i].Start > f.Start {
		i--
	}
	return i
}

// lead returns the position of the word before a figure, passing over hedges.
func lead(l token.List, f *Figure) int {
	i := first(l, f) - 1
	for l.At(i).Is(vocab.Hedge) || l.At(i).Text == "only" || l.At(i).Text == "just" {
		i--
	}
	return i
}

// shareUnits gives a bare number the unit of the figure it is set against, or of the metric that the sentence or paragraph names.
func shareUnits(l token.List, all []*Figure, metric int, earlier []*Figure) {
	const counted = vocab.Clients | vocab.Threads | vocab.Dimension | vocab.Machine | vocab.Repeat | vocab.OtherMetric
	bare := func(f *Figure) bool {
		after := l.At(f.Next)
		noun := after.Kind == token.Word && !after.Is(vocab.Function|vocab.Preposition|vocab.Versus|vocab.Contrast|vocab.Role) && after.Text != "respectively"
		return f.Unit == nil && !f.Relative() && !noun && !after.Is(counted) && !l.At(first(l, f)-1).Is(counted|vocab.Scale) && l.At(first(l, f)-1).Text != "="
	}
	for i, f := range all {
		if w := l.At(lead(l, f)); metric < 0 && i > 0 && bare(f) && bare(all[i-1]) && f.Step != 1 && (w.Is(vocab.Versus) || l.At(lead(l, f)-1).Is(vocab.Versus)) {
			f.Unit = earlier[len(earlier)-1].Unit // "with one client it is 29.4k vs 29.6k"
		}
		if w := l.At(lead(l, f)); bare(f) && l.At(metric).Unit != nil && l[metric].Unit.Class == vocab.Throughput && metric < f.Next && l.At(metric-1).Kind != token.Number &&
			(f.Value >= 100 || f.Step < 1) && (w.Text == "(" && lead(l, f) == metric+1 || isFrom(w) || w.Text == "of" || w.Text == "was" || w.Text == "is" || w.Is(vocab.Measured)) {
			f.Unit = l[metric].Unit
		}
		if i > 0 && bare(f) && all[i-1].Measures() && comparable(f, all[i-1]) {
			if w := l.At(lead(l, f)); w.Text == "to" || w.Is(vocab.Versus|vocab.Measured|vocab.Role) || w.Text == "." || w.Text == "and" || w.Text == "," || w.Text == "but" {
				f.Unit = all[i-1].Unit
			}
		}
	}
	for i := len(all) - 2; i >= 0; i-- {
		f, next := all[i], all[i+1]
		between := trimMarks(l[f.Next:max(f.Next, lead(l, next)+1)], ".")
		joined := len(between) == 1 && (between[0].Text == "and" || between[0].Text == "," || between[0].Text == "->" || between[0].Is(vocab.Versus)) ||
			isFrom(l.At(lead(l, f))) && l.At(lead(l, next)).Text == "to"
		if bare(f) && next.Measures() && joined && (comparable(f, next) || len(between) == 1 && between[0].Text != ",") {
			f.Unit = next.Unit
		}
	}
}

// isFrom also takes "down from" and "up from", which are phrases of the vocabulary.
func isFrom(t token.Token) bool { return t.Text == "from" || strings.HasSuffix(t.Text, " from") }

// comparable reports whether two numbers are near enough in size to be the same kind of thing.
func comparable(a, b *Figure) bool { return a.Value < 12*b.Value && b.Value < 12*a.Value }

// isBound reports whether a figure is one end of a range, a limit or a difference, and so no single measurement.
func isBound(l token.List, f *Figure) bool {
	at := first(l, f)
	before, after := l.At(at-1), l.At(f.Next)
	inRange := (before.Text == "-" || before.Text == "to" && !slices.ContainsFunc(l[:at], isFrom)) && l.At(at-2).Kind == token.Number || after.Text == "-" && l.At(f.Next+1).Kind == token.Number
	limit := before.Is(vocab.Under|vocab.Over|vocab.UpTo) && !slices.ContainsFunc(l[:at], isFrom) || before.Text == "<" || before.Text == ">"
	return inRange || limit || l.At(lead(l, f)).Text == "by" || after.Is(vocab.Better|vocab.Worse|vocab.Up|vocab.Down|vocab.Differs) && !after.Is(vocab.Versus)
}

// isTiming tells a time that was measured from a setting, the length of a run or a time of day.
func isTiming(l token.List, f *Figure) bool {
	at := lead(l, f)
	before, after := l.At(at), l.At(f.Next)
	ranFor := before.Text == "for" && l.At(at-1).Text == "ran" && l.Has(vocab.Role) && !l.Has(vocab.Benchmark)
	if ranFor {
		return true
	}
	if vocab.Period.Has(before.Text) || before.Is(vocab.Configured) ||
		after.Is(vocab.Configured|vocab.Repeat|vocab.Workload|vocab.Benchmark) || after.Text == "of" || after.Text == "long" || after.Text == "-" && after.Glued {
		return false
	}
	near := l.Clip(at-5, at)
	if comma := near.Find(","); comma >= 0 && before.Is(vocab.Measured) {
		near = near[comma:] // what stands before it describes the test
	}
	if near.Has(vocab.Configured) || slices.ContainsFunc(near, func(t token.Token) bool { return vocab.IsSetting(t.Text) && strings.Contains(t.Text, "_") }) && !near.Has(vocab.Measured) {
		return false
	}
	if l[first(l, f)].Kind == token.Clock && f.Step >= 1 && !l[:at+1].Has(vocab.Measured|vocab.Time) {
		return false
	}
	return l.Has(vocab.Measured|vocab.Time|vocab.Versus|vocab.Better|vocab.Worse|vocab.Down) || l.Count(vocab.Role) >= 2
}

// labelClauses gives each figure the clause that it stands in as its label.
func (p *Page) labelClauses(l token.List, figures []*Figure, clauses *Axis) {
	if p.labelRespectively(l, figures) {
		return
	}
	if slices.ContainsFunc(figures[1:], func(f *Figure) bool { return f.Unit == figures[0].Unit }) && l.Has(vocab.Baseline) && l.Has(vocab.Candidate) {
		clauses = &Axis{} // it is a whole comparison, and the next sentence another
	}
	cuts := []int{0}
	for i, f := range figures[1:] {
		cuts = append(cuts, clauseBreak(l, figures[i].Next, first(l, f)))
	}
	cuts = append(cuts, len(l))
	for i := 0; i < len(figures); i++ {
		label := func(j int, axis *Axis, side Side) {
			clause := l[cuts[j]:cuts[j+1]]
			at := axis.Add(InClause, p.Text(clause), clause[0].Start)
			at.Side, at.Head = side, p.Text(l)
			figures[j].Labels = []*Label{at}
		}
		if left, right := sides(l, figures, i); left != 0 {
			pair := &Axis{Closed: true}
			label(i, pair, left)
			i++
			label(i, pair, right)
		} else {
			label(i, clauses, 0)
		}
	}
}

// sides reports how figures i and i+1 are set against each other, if they are.
func sides(l token.List, figures []*Figure, i int) (Side, Side) {
	if i+1 == len(figures) || figures[i].Unit.Class != figures[i+1].Unit.Class {
		return 0, 0
	}
	a, b := l.At(lead(l, figures[i])), l.At(lead(l, figures[i+1]))
	between := l[figures[i].Next:first(l, figures[i+1])]
	switch {
	case isFrom(a) && (b.Text == "to" || b.Text == "up to") || b.Text == "->" || b.Text == "=>":
		return From, To
	case b.Text == "from" && a.Text == "to" || strings.HasSuffix(b.Text, " from") || b.Text == "instead of" || b.Text == "was" && between.Find("(") >= 0:
		return To, From
	case between.Has(vocab.Versus):
		return Left, Right
	}
	return 0, 0
}

// clauseBreak returns where the words between two figures stop speaking of the first.
func clauseBreak(l token.List, from, to int) int {
	for _, breaks := range []func(token.Token) bool{
		func(t token.Token) bool { return t.Is(vocab.Versus|vocab.Contrast) || t.Text == ";" },
		func(t token.Token) bool { return t.Text == "and" || t.Text == "to" || t.Text == "up to" },
		func(t token.Token) bool { return t.Text == "," },
	} {
		if i := slices.IndexFunc(l[from:to], breaks); i >= 0 {
			return from + i
		}
	}
	return to
}

// labelRespectively pairs a list of figures with the list of names in the same sentence.
func (p *Page) labelRespectively(l token.List, figures []*Figure) bool {
	if l.Find("respectively") < 0 || len(figures) < 2 {
		return false
	}
	for and, t := range l {
		if t.Text != "and" || t.Start > figures[0].Start && t.Start < figures[len(figures)-1].End {
			continue
		}
		item := func(at, step int) (name token.List, next int) {
			from := at
			for ; l.At(at).Kind != 0 && l[at].Text != "," && (!l[at].Is(vocab.Function|vocab.Measured|vocab.Preposition) || l[at].Is(vocab.Role|vocab.On|vocab.Off) || at == from); at += step {
				if l[at].Text == "respectively" || l[at].Start == figures[0].Start || l[at].End == figures[len(figures)-1].End || l[at].Text == ":" {
					break
				}
			}
			return l.Clip(min(from, at+1), max(from+1, at)), at
		}
		last, _ := item(and+1, 1)
		names := []token.List{last}
		for at := and; len(names) < len(figures) && at > 0 && (at == and || l[at].Text == ","); {
			if l.At(at-1).Text == "," {
				at--
			}
			var name token.List
			name, at = item(at-1, -1)
			names = append([]token.List{name}, names...)
		}
		if len(names) < len(figures) || slices.ContainsFunc(names, func(n token.List) bool { return len(n) == 0 }) {
			continue
		}
		axis := &Axis{}
		whole := new(Axis).Add(InClause, p.Text(l[:max(0, and-2*len(figures))]), l[0].Start)
		for i, f := range figures {
			name := axis.Add(OnLine, p.Text(names[i]), names[i][0].Start)
			if last[0].Kind == token.Number && len(last) > 1 && len(names[i]) == 1 {
				name.Head = p.Text(last[1:2]) // "1, 8 and 32 clients"
			}
			f.Labels = []*Label{whole, name}
		}
		return true
	}
	return false
}
