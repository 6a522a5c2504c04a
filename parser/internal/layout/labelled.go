package layout

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// labelledReader reads lines such as "master: 120 tps", "base=1.2 patch=1.4", "cmd => 30 ms" and bare repeats.
type labelledReader struct{}

// An entry is one label on a line and the values that follow it.
type entry struct {
	label  token.List
	values []*Figure
	side   Side
}

func (labelledReader) Read(p *Page) []*Block {
	var blocks []*Block
	var b *Block
	var lead, own *Axis
	for i := range p.Segments {
		if k := p.Segments[i].Kind; k == lines.Rule || k == lines.Blank && i > 0 && p.Segments[i-1].Kind != lines.Blank {
			continue
		}
		shared, entries := p.entries(i)
		if len(entries) == 0 {
			b = nil
			continue
		}
		s := &p.Segments[i]
		if b == nil || s.Voice != b.Voice {
			b, lead, own = &Block{Layout: Labelled, Start: s.Start, Voice: s.Voice}, &Axis{}, &Axis{}
			blocks = append(blocks, b)
		}
		s.Taken, b.End = Labelled, s.End()
		var labels []*Label
		if len(shared) > 0 {
			labels = append(labels, lead.Add(OnLine, p.Text(shared), shared[0].Start))
		}
		pair := &Axis{Closed: true}
		for _, e := range entries {
			mine := slices.Clone(labels)
			if e.side != 0 {
				mine = append(mine, pair.Add(OnLine, p.Text(e.label), e.values[0].Start))
				mine[len(mine)-1].Side = e.side
			} else if len(e.label) > 0 {
				mine = append(mine, own.Add(OnLine, p.Text(e.label), e.label[0].Start))
			}
			for _, f := range e.values {
				f.Labels, f.Row = mine, i
				b.Figures = append(b.Figures, f)
			}
		}
	}
	return blocks
}

const separators = ": = => -> --> ==> -- - .. , ; / | . ` [ ] ( ) * ~"

// entries reads segment i. It returns the label that the whole line shares, and the labelled values.
func (p *Page) entries(i int) (shared token.List, entries []entry) {
	const longest = 400
	if !p.Free(i) || !p.Segments[i].Figured || len(p.Segments[i].Text) > longest || !token.HasNumber(p.Segments[i].Text) {
		return nil, nil
	}
	l := p.Unbulleted(i)
	from := 0 // where the text after the last value starts
	for at := 0; at < len(l); at++ {
		q, ok := p.valueAt(l, at, len(entries) > 0 && len(trimSeparators(l[from:at])) == 0)
		if !ok {
			continue
		}
		f := &Figure{Quantity: q}
		between := l[from:at]
		switch side := pairing(between); {
		case len(entries) > 0 && side != 0 && len(entries[len(entries)-1].values) == 1:
			entries[len(entries)-1].side = side - 1
			entries = append(entries, entry{values: []*Figure{f}, side: side})
		case len(entries) > 0 && len(trimSeparators(between)) == 0:
			entries[len(entries)-1].values = append(entries[len(entries)-1].values, f)
		default:
			entries = append(entries, entry{label: between, values: []*Figure{f}})
		}
		from = p.annotate(f, l, q.Next)
		at = from - 1
	}
	if len(entries) == 0 || !p.setOut(i, entries, l[from:]) {
		return nil, nil
	}
	if tail := trimSeparators(l[from:]); len(trimSeparators(entries[0].label)) == 0 && len(tail) > 0 || len(entries) == 1 && len(entries[0].label) == 0 {
		labelsFollow(entries, l, from)
	}
	if first := &entries[0]; first.side != 0 {
		shared, first.label = first.label, nil
	} else if len(entries) > 1 && len(first.label) > 0 && first.label[len(first.label)-1].Text == ":" && onlyMetrics(entries[1:]) {
		shared, first.label = first.label, nil // "ssl: 39100 tps, latency 0.256 ms"
	} else if cut := sharedEnd(first.label); len(entries) > 1 && cut > 0 {
		shared, first.label = first.label[:cut], first.label[cut:]
	}
	if tail := trimSeparators(l[from:]); len(shared) == 0 && len(entries[0].label) > 0 && entries[0].label[0].Start < entries[0].values[0].Start && len(tail) <= 3 && tail.Has(vocab.Clients|vocab.Threads) {
		shared = tail // "Throughput 412.8 MB/sec 8 procs"
	}
	for j := range entries {
		entries[j].label = trimSeparators(entries[j].label)
	}
	return trimSeparators(shared), entries
}

func onlyMetrics(entries []entry) bool {
	for _, e := range entries {
		if l := trimSeparators(e.label); l.Count(vocab.Metric|vocab.Aggregate|vocab.Deviation|vocab.Aside) < l.Words() && l.At(len(l)-1).Unit == nil {
			return false
		}
	}
	return true
}

// labelsFollow gives each value the text after it, as in "158.97 real 1.81 user" and "120 tps (patched)".
func labelsFollow(entries []entry, l token.List, tail int) {
	for j := range entries[1:] {
		entries[j].label = entries[j+1].label
	}
	last := entries[len(entries)-1]
	if rest := l[last.values[len(last.values)-1].Next:]; len(l[tail:]) > 0 || rest.Has(vocab.Role|vocab.Off|vocab.On|vocab.Aggregate) {
		entries[len(entries)-1].label = rest
	}
}

// sharedEnd returns where the first value's own label starts, as after "8 clients:" in "8 clients: master 10, patched 12".
func sharedEnd(l token.List) int {
	for j := len(trimEnd(l)) - 1; j > 0; j-- {
		if l[j].Text == ":" || l[j].Text == "," || l[j].Kind == token.Number && l[j-1].Text == "=" {
			return j + 1
		}
	}
	if own := len(trimEnd(l)) - 1; own > 0 && (l[own].Is(vocab.Role) || l.At(own+1).Text == "=") && !l[own].Glued {
		return own
	}
	return 0
}

func isSeparator(t token.Token) bool {
	return t.Kind == token.Mark && strings.Contains(" "+separators+" ", " "+t.Text+" ")
}

func trimEnd(l token.List) token.List {
	for len(l) > 0 && isSeparator(l[len(l)-1]) && l[len(l)-1].Text != ")" {
		l = l[:len(l)-1]
	}
	return l
}

func trimSeparators(l token.List) token.List {
	for l = trimEnd(l); len(l) > 0 && isSeparator(l[0]) && l[0].Text != "(" && (l[0].Text != "-" || !l.At(1).Glued); {
		l = l[1:]
	}
	return l
}

// pairing returns the side of the value after an arrow or "vs", or 0.
func pairing(between token.List) Side {
	switch l := trimMarks(between, ".,"); {
	case len(l) != 1:
		return 0
	case l[0].Text == "->" || l[0].Text == "=>" || l[0].Text == "-->":
		return To
	case l[0].Is(vocab.Versus):
		return Right
	}
	return 0
}

// annotate takes the brackets and the printed change after a value, and returns where they end.
func (p *Page) annotate(f *Figure, l token.List, at int) int {
	for {
		if l.At(at).Text == "]" {
			at++ // a Markdown link
		}
		if end := bracketEnd(l, at); end > 0 {
			if l[at:end].Words() <= 1 {
				f.Beside = append(f.Beside, p.quantities(l[at+1:end-1])...)
			}
			at = end
		} else if q, ok := l.Quantity(p.Doc.Text, at, false); ok && q.Relative() && l.At(q.Next).Kind != token.Word {
			f.Beside, at = append(f.Beside, q), q.Next
		} else {
			return at
		}
	}
}

// valueAt reads the quantity at l[at] if it is a value and not part of a label.
func (p *Page) valueAt(l token.List, at int, afterValue bool) (token.Quantity, bool) {
	const counted = vocab.Clients | vocab.Threads | vocab.Dimension | vocab.Machine | vocab.Repeat
	q, ok := l.Quantity(p.Doc.Text, at, false)
	if spaced, _ := l.Quantity(p.Doc.Text, at, true); ok && spaced.Next > q.Next && !afterValue && (len(l[at].Text) < 3 || spaced.Unit != nil && spaced.Next == q.Next+2) &&
		(l.At(at-1).Kind != token.Word || spaced.Unit != nil) {
		q = spaced
	}
	if !ok || q.Relative() || q.Signed && q.Value < 0 {
		return q, false
	}
	before, after := l.At(at-1), l.At(q.Next)
	isKey := l.At(q.Next+1).Text == "=" && l.At(q.Next+2).Kind != 0 && l.At(q.Next+2).Text != "=" // and not the end of "== 8 clients =="
	if after.Text == ":" || after.Is(counted) && q.Unit == nil && !after.Is(vocab.Aside) && !isKey && l.At(q.Next+1).Text != ":" || l.At(q.Next+1).Kind == token.Number && after.Text == "-" {
		return q, false
	}
	if rest := l[q.Next:]; !afterValue && before.Text != ":" && slices.ContainsFunc(rest, func(t token.Token) bool { return t.Text == ":" || t.Text == "=>" }) &&
		(before.Text == "=" || !q.Measures() || q.Unit.Class == vocab.Time) && l[:at].Find(":") < 0 && !l.At(at-2).Is(vocab.Role|vocab.Metric) {
		return q, false // "work_mem=64: 120 ms"
	}
	if low := l.At(at - 2); before.Text == "-" && low.Kind == token.Number && low.Value < q.Value && q.Value < 2*low.Value {
		return q, false // the end of a range
	}
	assigned := isSeparator(before) && (len(before.Text) > 1 || !strings.Contains(",;/.()[]`*", before.Text))
	key := trimEnd(l[:at])
	if (assigned || !afterValue) && statesSetting(key, q, before.Text) {
		return q, false
	}
	switch {
	case l[q.Next-1].Kind == token.Clock && (before.Text == "[" || q.Step >= 1 && !assigned && !afterValue && !p.wideGap(l, at)):
		return q, false // a time of day
	case q.Measures(), afterValue && q.Unit == nil:
		return q, true
	case q.Unit != nil:
		return q, assigned && key.Has(vocab.Role|vocab.OtherMetric)
	case assigned:
		last := key.At(len(key) - 1)
		known := last.Is(vocab.Role|vocab.Metric|vocab.Aggregate|vocab.Repeat|vocab.On|vocab.Off) || last.Unit != nil || last.Kind != token.Word || token.HasDigit(last.Text)
		written := p.Doc.Text[last.Start:last.End]
		constant := len(written) > 5 && written == strings.ToUpper(written) && q.Step >= 1
		option := key.Find("--") >= 0 && before.Text == "=" || key.Find("(") > key.Find(")")
		return q, !option && key.Count(vocab.Function) <= 1 && (known || !constant && (!l[at].Glued || q.Step < 1 || q.Value >= 100 && before.Text == "="))
	}
	if l[:at].Find("-") >= 0 && l.Has(vocab.Benchmark) {
		return q, false // an option's value
	}
	precise := q.Step < 1 || q.Value >= 100
	if at == 0 {
		if next, ok := l.Quantity(p.Doc.Text, q.Next+1, false); ok && pairing(l[q.Next:q.Next+1]) == To && q.Step == 1 && next.Step < 1 {
			return q, false // "200 -> 87.5 s" is a label and its value
		}
		return q, precise && (after.Kind != token.Word || after.Is(vocab.Time))
	}
	named := before.Is(vocab.Role|vocab.Throughput|vocab.Time|vocab.Aggregate) || before.Unit != nil
	alone := after.Kind == 0 || after.Text == "(" || after.Text == "±"
	return q, precise && (named && (after.Kind != token.Word || after.Is(vocab.Role|vocab.Aside)) || alone && p.wideGap(l, at) || alone && at <= 2 && (l[0].Is(vocab.Role) || q.Value/q.Step >= 3000 && !l[:at].Has(vocab.Function)))
}

// statesSetting reports whether a key and a quantity say how the test was set up, as "clients: 8" and "work_mem = 4MB" do.
func statesSetting(key token.List, q token.Quantity, separator string) bool {
	last := key.At(len(key) - 1)
	switch {
	case q.Measures() && q.Unit.Class == vocab.Throughput:
		return last.Text == "limit" || last.Text == "target"
	case key.At(len(key)-2).Kind == token.Number || key.At(len(key)-2).Text == "=":
		return false // "8 clients: 120", "fsync=off: 120"
	case q.Measures():
		return vocab.IsSetting(last.Text) && strings.Contains(last.Text, "_") || last.IsSetting() && separator == "=" || last.Is(vocab.Duration|vocab.Configured)
	}
	return last.IsSetting() || namesDimension(token.List{last}) && !last.Is(vocab.Repeat) || last.Is(vocab.Duration|vocab.Configured) || last.Text == "version"
}

// setOut reports whether a line is set out as labels and values, and is not a piece of a sentence.
func (p *Page) setOut(i int, entries []entry, tail token.List) bool {
	first := entries[0].label
	colon := len(first) > 0 && isSeparator(first[len(first)-1]) && !strings.Contains("(~,;.", first[len(first)-1].Text) ||
		slices.ContainsFunc(first.Clip(len(first)-4, len(first)), func(t token.Token) bool { return t.Text == ":" })
	for _, e := range entries[1:] {
		if e.label.Words() > 5 || e.label.Count(vocab.Function) > 0 && e.label.Find("and") < 0 || e.label.Has(vocab.Versus) {
			return false
		}
	}
	if open := first.Find("("); open >= 0 && first[open:].Find(")") < 0 && first.Words() > 3 {
		return false
	}
	if colon && (first.Find(":") >= 0 || first.Count(vocab.Function) <= 2) {
		return first.Words() <= 20 && (tail.Words() <= 4 || tail.Count(vocab.Function) <= 1 && tail.Words() <= 8) && !tail.Has(vocab.Versus) && first.Find("from") != len(first)-1
	}
	words := first.Words() + tail.Words()
	prose := first.Count(vocab.Function)+tail.Count(vocab.Function|vocab.Measured) > 0 || words > 6 || first.Has(vocab.Configured) || first.Find("from") >= 0
	return !prose && !p.FlowsOn(i-1) && !strings.HasSuffix(p.Segments[i].Text, ".")
}
