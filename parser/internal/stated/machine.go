package stated

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Machine is hardware that the mail describes.
type Machine struct {
	CPU      string
	Cores    int
	MemoryGB float64
	Span
}

var (
	cpuModel = pattern.MustCompile(`(?i)\b(xeon(\(r\))?( (cpu|gold|silver|platinum|[ewx]\d?-?\d{4}\w?|\d{4}\w?|v\d))*|epyc( \d\w+)?|opteron( \d+)?|` +
		`ryzen( \d( \d{4}\w*)?)?|(core )?i[3579]-\d\w+|core i[3579]|power ?(?:[5-9]|1[01])|graviton ?\d?|apple m\d|itanium|pentium( \w{1,3})?|threadripper)\b`)
	guest        = pattern.MustCompile(`(?i)\bguest\b`)
	cpuNames     = token.NewNeedles(cpuWords...)
	cpuWords     = []string{"xeon", "epyc", "opteron", "ryzen", "core i", "i3-", "i5-", "i7-", "i9-", "power", "graviton", "apple m", "itanium", "pentium", "threadripper"}
	hardware     = token.NewNeedles(append([]string{"core", "cpu", "vcpu", "processor", "ram", "dram", "mem"}, cpuWords...)...)
	machineNouns = vocab.Named("machine-noun")
	using        = vocab.Named("using")
	sockets      = map[string]int{"dual": 2, "two": 2, "2x": 2, "2 x": 2, "four": 4, "4x": 4, "4 x": 4} // as in "dual 6-core"
	gigabytes    = map[string]float64{"MB": 1.0 / 1024, "GB": 1, "TB": 1024}
)

// Machines returns one machine for each paragraph that describes any.
func Machines(d *outline.Doc) []Machine {
	var out []Machine
	for i := 0; i < len(d.Lines); i++ {
		var lines []*outline.Line
		for first := i; i < len(d.Lines) && d.Lines[i].Genre.IsText() && d.Lines[i].Voice == d.Lines[first].Voice; i++ {
			lines = append(lines, &d.Lines[i])
		}
		if len(lines) == 0 {
			continue
		}
		if m := machineIn(d, lines); m.CPU != "" || m.Cores > 0 || m.MemoryGB > 0 {
			out = append(out, m)
		}
		i--
	}
	return out
}

func machineIn(d *outline.Doc, lines []*outline.Line) Machine {
	start, end := lines[0].Start, lines[len(lines)-1].End()
	m := Machine{Span: Span{end, start}}
	text := d.Text
	if !token.HasDigit(text[start:end]) || !hardware.In(text[start:end]) {
		return m
	}
	if head := text[start:min(end, start+2000)]; cpuNames.In(head) {
		if at := cpuModel.FindStringIndex(head); at != nil {
			m.CPU = strings.Join(strings.Fields(head[at[0]:at[1]]), " ")
			m.cover(start+at[0], start+at[1])
		}
	}
	described := m.CPU != ""
	var counts []int
	for _, s := range d.Sentences(lines) {
		// A line of a list takes the word for the machine from the line that heads it.
		described = s.Tokens.Says(machineNouns) || described && (m.CPU != "" || s.Tokens.Count(vocab.Function) <= 1)
		var here Machine
		here.Span = m.Span
		here.read(s.Tokens)
		if described || here.Cores > 0 && here.MemoryGB > 0 {
			m.Cores, m.MemoryGB, m.Span = cmp.Or(m.Cores, here.Cores), cmp.Or(m.MemoryGB, here.MemoryGB), here.Span
		}
		if here.Cores > 0 && !slices.Contains(counts, here.Cores) {
			counts = append(counts, here.Cores)
		}
	}
	if len(counts) > 1 && guest.MatchString(text[start:end]) {
		m.Cores, m.MemoryGB = 0, 0 // the test may have run on either
	}
	return m
}

func (m *Machine) cover(from, to int) { m.Start, m.End = min(m.Start, from), max(m.End, to) }

const mostCores = 2048

// read takes the cores and the memory that a sentence says something has, and not those that something uses.
func (m *Machine) read(l token.List) {
	isMemory := func(t *token.Token) bool { return t.In("ram", "memory", "mem", "dram") }
	for i, t := range l {
		if t.Kind != token.Number || l.Clip(i-4, i).Says(using) || gloss.Supposes(l, i) {
			continue
		}
		noun, key := l.At(l.Skip(i+1, "-", "physical", "logical")), l.At(i-2)
		counts := noun.Is(vocab.Machine) && !strings.HasPrefix(noun.Text, "socket") && noun.Text != "numa nodes" && l.At(i-1).Text != "%"
		isCount := t.Whole() && t.Value <= mostCores && m.Cores == 0 && l.At(i+2).Text != "@" // "6346 CPU @ 3.10GHz" is a model
		field := l.At(i - 1)
		if field.Text == ":" {
			field = key
		}
		switch q, ok := l.Quantity(i, false); {
		case isCount && field.In("cores", "vcpus") && l.At(i+1).Unit == nil && (l.At(i-1).Text == ":" || key.Text == "cpu") && !counts:
			m.Cores = int(t.Value)
			m.cover(field.Start, t.End)
		case counts && isCount:
			m.Cores = int(t.Value) * max(1, sockets[l.At(i-1).Text], sockets[l.Clip(i-2, i).String()])
			m.cover(t.Start, noun.End)
		case m.MemoryGB == 0 && l.At(i+1).Text == "g" && l.At(i+1).Glued() && (isMemory(l.At(l.Skip(i+2, "of"))) || isMemory(field)):
			m.MemoryGB = t.Value
			m.cover(t.Start, l.At(i+1).End)
		case ok && q.Unit != nil && m.MemoryGB == 0 && (isMemory(l.At(l.Skip(q.Next, "of"))) || l.At(i-1).Text == ":" && isMemory(key) ||
			m.Cores > 0 && l.At(q.Next).Of(machineNouns)):
			m.MemoryGB = q.Value * gigabytes[q.Unit.Name]
			m.cover(q.Start, q.End)
		}
	}
}
