package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// labelledReader reads lines such as "master: 120 tps", "base=1.2 patch=1.4", "cmd => 30 ms" and bare repeats.
type labelledReader struct{}

// A labelledLine is the label that a whole line shares, and the labelled values on it.
type labelledLine struct {
	shared  token.List
	entries []entry
	note    token.List // what follows the last value
}

// An entry is one label on a line and the values that follow it.
type entry struct {
	label  token.List
	values []*Figure
	side   Side
}

func (labelledReader) read(p *Page) []*Block {
	var blocks []*Block
	var b *Block
	var shared, own, notes, remarks *Axis
	for i := range p.Segments {
		if p.is(i, outline.Rule) || p.is(i, outline.Blank) && !p.is(i-1, outline.Blank) {
			continue
		}
		line := p.labelledLine(i)
		if line == nil {
			b = nil
			continue
		}
		s := &p.Segments[i]
		if b == nil || s.Voice != b.Voice {
			b = &Block{Layout: Labelled, Start: s.Start, Voice: s.Voice}
			shared, own, notes, remarks = &Axis{}, &Axis{}, &Axis{}, &Axis{}
			blocks = append(blocks, b)
		}
		s.Taken, b.End = Labelled, s.End()
		var labels []*Label
		if len(line.shared) > 0 {
			labels = append(labels, shared.add(OnLine, line.shared, lineGloss(line.shared)))
		}
		if len(line.note) > 0 {
			labels = append(labels, notes.add(InNote, line.note, gloss.OfLabel(line.note)))
		}
		pair := &Axis{Closed: true}
		for _, e := range line.entries {
			mine := slices.Clone(labels)
			if e.side != 0 {
				mine = append(mine, pair.addSide(e.side, e.label, e.values[0].Start))
			} else if len(e.label) > 0 {
				mine = append(mine, own.add(OnLine, e.label, lineGloss(e.label)))
			}
			for j, f := range e.values {
				f.Labels, f.Row = mine, i
				if len(e.values) > 1 && f.Remark.Words() > 0 && !f.Remark.Any((*token.Token).Numeric) { // "620k (read), 300k (write)"
					f.Labels = append(slices.Clone(mine), remarks.add(OnLine, f.Remark, gloss.OfLabel(f.Remark)))
				} else if last := e.values[len(e.values)-1]; len(e.values) > 1 && last.Remark.Contains("%") && last.Beside != nil && e.values[1].Remark != nil {
					// Figures that each have their change are columns whose heads were lost, and not repeats.
					name := token.Of("column " + strconv.Itoa(j+1))
					column := remarks.add(OnLine, nil, &gloss.Gloss{Name: name, Key: gloss.KeyOf(name)})
					column.Start, f.Labels = f.Start, append(slices.Clone(mine), column)
				}
				b.Figures = append(b.Figures, f)
			}
		}
	}
	return blocks
}

// lineGloss reads a label that may be worded as a sentence: "with the patch I get".
func lineGloss(l token.List) *gloss.Gloss {
	if l.Count(vocab.Function) > 1 || l.Contains("i", "we") {
		if g := gloss.OfProse(l); g.Key != "" {
			return g
		}
	}
	return gloss.OfLabel(l)
}

func (p *Page) labelledLine(i int) *labelledLine {
	const longest = 400
	if !p.figured(i) || len(p.Segments[i].Text) > longest {
		return nil
	}
	l := p.Segments[i].Unbulleted()
	line, tail := cutEntries(l)
	if len(line.entries) == 0 || !p.setOut(i, line.entries, l[tail:]) {
		return nil
	}
	line.shareUnits()
	line.placeLabels(l, tail)
	for j := range line.entries {
		line.entries[j].label = trimSeparators(line.entries[j].label)
	}
	line.nameEach()
	line.shared = trimSeparators(line.shared)
	return line
}

// cutEntries gives each value the text before it. It also returns where the text after the last one starts.
func cutEntries(l token.List) (line *labelledLine, tail int) {
	line = &labelledLine{}
	for at := 0; at < len(l); at++ {
		last, between := len(line.entries)-1, l[tail:at]
		listed := last >= 0 && len(trimSeparators(between)) == 0
		q, ok := valueAt(l, at, listed || last >= 0 && pairing(between) != 0)
		if !ok {
			continue
		}
		f := &Figure{Quantity: q}
		switch side := pairing(between); {
		case last >= 0 && side != 0 && len(line.entries[last].values) == 1:
			line.entries[last].side = side - 1
			line.entries = append(line.entries, entry{values: []*Figure{f}, side: side})
		case listed:
			line.entries[last].values = append(line.entries[last].values, f)
		default:
			line.entries = append(line.entries, entry{label: between, values: []*Figure{f}})
		}
		tail = annotate(f, l, q.Next)
		at = tail - 1
	}
	return line, tail
}

// shareUnits gives the unit that ends a list or a pair to all of its values.
func (line *labelledLine) shareUnits() {
	for j, e := range line.entries {
		values := e.values
		if e.side == To || e.side == Right {
			values = append(values[:len(values):len(values)], line.entries[j-1].values...)
		}
		if at := slices.IndexFunc(values, func(f *Figure) bool { return f.Unit != nil }); at >= 0 {
			for _, f := range values {
				if f.Unit == nil && (e.side != 0 && len(values) == 2 || isRepeat(f, values[at])) {
					f.adopt(values[at])
				}
			}
		}
	}
}

// isRepeat reports whether a bare figure is near enough to another to be a repeat of it.
func isRepeat(f, model *Figure) bool {
	near := func(v float64) bool { return v < 3*model.Value && model.Value < 3*v }
	return near(f.Value) || f.Prefix == 0 && near(f.Value*model.Prefix)
}

// placeLabels settles which words label one value and which the whole line.
func (line *labelledLine) placeLabels(l token.List, tail int) {
	entries, first := line.entries, &line.entries[0]
	lastValues := entries[len(entries)-1].values
	rest := l[lastValues[len(lastValues)-1].Next:]
	if last := lastValues[len(lastValues)-1]; last.Remark == nil {
		rest = takeChange(last, rest)
	}
	if len(trimSeparators(first.label)) == 0 && first.side == 0 && (len(trimSeparators(l[tail:])) > 0 || len(entries) == 1) {
		for j := range entries[1:] { // "158.97 real 1.81 user", "120 tps (patched)"
			entries[j].label = entries[j+1].label
		}
		if entries[len(entries)-1].label = nil; isNote(rest) {
			entries[len(entries)-1].label = rest
		}
		return
	}
	switch cut := sharedEnd(first.label); {
	case first.side != 0:
		line.shared, first.label = first.label, nil
	case len(entries) > 1 && first.label.Last().Text == ":" && onlyMetrics(entries[1:]) && !onlyMetrics(entries[:1]):
		line.shared, first.label = first.label, nil // "ssl: 39100 tps, latency 0.256 ms"
	case len(entries) > 1 && cut > 0:
		line.shared, first.label = first.label[:cut], first.label[cut:]
	}
	if isNote(rest) && !line.isListed() {
		line.note = rest // "Throughput 412.8 MB/sec 8 procs"
	}
}

// takeChange gives a figure the change in brackets that ends the words after it, and returns those before that.
func takeChange(f *Figure, rest token.List) token.List {
	open := rest.Find("(")
	if q, ok := rest.Quantity(open+1, false); open > 0 && ok && q.Relative() && q.Signed && q.Next == len(rest)-1 {
		f.Remark, f.Beside = rest[open+1:q.Next], append(f.Beside, q)
		return rest[:open]
	}
	return rest
}

// nameEach parts "min/avg/max = 1/2/3" into an entry for each value.
func (line *labelledLine) nameEach() {
	e := line.entries[0]
	n := len(e.values)
	names := e.label.Clip(len(e.label)-(2*n-1), len(e.label))
	if len(line.entries) > 1 || n < 2 || len(names) != 2*n-1 {
		return
	}
	var entries []entry
	for i, f := range e.values {
		if i > 0 && names[2*i-1].Text != "/" || !names[2*i].Is(vocab.Aggregate|vocab.Aside|vocab.Deviation|vocab.Role|vocab.Workload) {
			return
		}
		entries = append(entries, entry{label: names[2*i : 2*i+1], values: []*Figure{f}})
	}
	line.shared, line.entries = slices.Concat(line.shared, e.label[:len(e.label)-len(names)]), entries
}

// isNote tells a name after a value from further figures, and from a remark on the change.
func isNote(l token.List) bool {
	further := len(l.Quantities()) > 1 && !l.Has(vocab.Count) || l.Contains("=") && !l.Any((*token.Token).IsSetting)
	return l.Words() > 0 && !further && !l.Contains("%", "x") && !l.Has(vocab.Change|vocab.Deviation)
}

func (line *labelledLine) isListed() bool {
	values := line.entries[len(line.entries)-1].values
	return len(values) > 1 && len(values[0].Remark) > 0
}

func onlyMetrics(entries []entry) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool {
		l := trimSeparators(e.label)
		return l.Count(vocab.Metric|vocab.Aggregate|vocab.Deviation|vocab.Aside) < l.Words() && l.Last().Unit == nil
	})
}

// sharedEnd returns where the first value's own label starts, as after "8 clients:" in "8 clients: master 10, patched 12".
func sharedEnd(l token.List) int {
	own := len(trimEnd(l)) - 1
	for j := own; j > 0; j-- {
		if l[j].In(":", ",") || l[j].Kind == token.Number && l[j-1].Text == "=" {
			return j + 1
		}
	}
	if own > 0 && (l[own].Is(vocab.Role) || l.At(own+1).Text == "=") && !l[own].Glued() {
		return own
	}
	return 0
}

func isSeparator(t *token.Token) bool {
	return t.Kind == token.Mark && t.In(":", "=", "=>", "->", "-->", "--->", "==>", "--", "-", "..", ",", ";", "/", "|", ".", "`", "[", "]", "(", ")", "*", "~")
}

func trimEnd(l token.List) token.List {
	for isSeparator(l.Last()) && l.Last().Text != ")" {
		l = l[:len(l)-1]
	}
	return l
}

func trimSeparators(l token.List) token.List {
	for l = trimEnd(l); isSeparator(l.At(0)) && l[0].Text != "(" && (l[0].Text != "-" || !l.At(1).Glued()); {
		l = l[1:]
	}
	return l
}

// pairing returns the side of the value after an arrow or "vs", or 0.
func pairing(between token.List) Side {
	switch l := between.Trim(".", ","); {
	case len(l) != 1:
		return 0
	case l[0].In("->", "=>", "-->", "--->", "==>"):
		return To
	case l[0].Is(vocab.Versus):
		return Right
	}
	return 0
}

// setOut reports whether a line is set out as labels and values, and is not a piece of a sentence.
func (p *Page) setOut(i int, entries []entry, tail token.List) bool {
	first := entries[0].label
	for _, e := range entries[1:] {
		if e.label.Words() > 5 || e.label.Count(vocab.Function) > 0 && !e.label.Contains("and") || (e.label.Has(vocab.Versus) || strings.HasSuffix(e.label.Last().Text, "than")) && e.side == 0 {
			return false
		}
	}
	if open := first.Find("("); open >= 0 && !first[open:].Contains(")") && first.Words() > 3 {
		return false
	}
	separated := isSeparator(first.Last()) && !first.Last().In("(", "~", ",", ";", ".") || first.Clip(len(first)-4, len(first)).Contains(":")
	if separated && (first.Contains(":") || first.Count(vocab.Function) <= 2) {
		short := tail.Words() <= 4 || tail.Count(vocab.Function) <= 1 && tail.Words() <= 8
		return first.Words() <= 20 && short && !tail.Has(vocab.Versus) && first.Last().Text != "from"
	}
	prose := first.Has(vocab.Function|vocab.Configured) || tail.Has(vocab.Function|vocab.Measured|vocab.Versus) || first.Contains("from")
	return !prose && first.Words()+tail.Words() <= 6 && !p.flowsOn(i-1) && p.Segments[i].Tokens.Last().Text != "."
}
