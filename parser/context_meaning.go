package parser

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A meaning is what one label says.
type meaning struct {
	config Config
	measure
	aggregate                       Aggregate
	deviation, delta, aside, repeat bool

	name  string     // what is left: the variant, or the case
	words token.List // of name
	key   string     // name, normalised
	class headingClass

	swept   bool // it names a workload or a size, not a thing to compare
	varied  bool // it gives a setting or a flag
	headed  bool // it stands under a head such as "version"
	decoded bool // by a legend
}

// Headings of one class replace each other.
type headingClass string

const (
	unclassed      headingClass = ""
	ignored        headingClass = "ignored"
	variantClass   headingClass = "variant"
	commandClass   headingClass = "command"
	statementClass headingClass = "statement"
)

func (r *reading) meaning(l *layout.Label) *meaning {
	m := r.meanings[l]
	if m == nil {
		m = r.interpret(l)
		r.meanings[l] = m
	}
	return m
}

func (r *reading) interpret(l *layout.Label) *meaning {
	switch l.Place {
	case layout.InSQL:
		return statementMeaning(l.Text)
	case layout.InLeadIn, layout.InClause:
		return proseMeaning(l)
	}
	text, decoded := r.decode(l)
	if m := r.commandMeaning(text); m != nil {
		return m
	}
	if m := counterMeaning(text); m != nil && l.Place == layout.InRow {
		return m
	}
	if file := logFile.FindStringSubmatch(text); file != nil {
		text = file[1] + strings.Repeat(" run "+file[2], len(file[2]))
	}
	m := labelMeaning(withHead(l.Head, text))
	m.decoded = decoded
	m.headed = terms(l.Head).Has(vocab.Variant)
	return m
}

var (
	logFile = regexp.MustCompile(`^(\S+?)(?:[._-](\d))?\.(?:out|log|txt|res):?$`) // as grep prints it, with the run's number
	counter = regexp.MustCompile(`^[a-z][\w-]*[-_][\w-]*(?:\.[\w%/-]+)+$|^[a-z]\w*(?:\.[\w%/-]+)*\.\w+_\w+$`)
)

// counterMeaning reads the dotted name of a counter, such as will-it-scale.per_thread_ops. Few of them are speeds.
func counterMeaning(name string) *meaning {
	if !counter.MatchString(name) {
		return nil
	}
	last := name[strings.LastIndexByte(name, '.')+1:]
	if token.IsDigit(last[0]) {
		return nil // a version
	}
	m := &meaning{measure: measure{kind: Other, metric: name}}
	switch l := terms(strings.ReplaceAll(last, "_", " ")); {
	case l.Has(vocab.Throughput) || slices.ContainsFunc(l, func(t token.Token) bool { return t.Unit != nil && t.Unit.Class == vocab.Throughput }) && last != "ops":
		m.kind = Throughput
	case last == "elapsed_time":
		m.kind = Time
	}
	return m
}

// withHead makes a cell stand on its own: "8" under "clients" becomes "clients=8".
func withHead(head, text string) string {
	if text == "" || terms(head).Words() == 0 || terms(text).Has(vocab.Role) {
		return text
	}
	h, cell := terms(splitCompounds(head)), terms(text)
	const counts = vocab.Clients | vocab.Threads | vocab.Scale | vocab.Duration | vocab.Repeat
	if at := h.Index(counts); at >= 0 && cell.At(0).Kind == token.Number {
		return h[at].Text + "=" + text
	}
	if slices.ContainsFunc(h, token.Token.IsSetting) || !h.Has(vocab.Variant) && (cell.At(0).Kind == token.Number && cell.Words() <= 1 || len(cell) == 1 && cell.Has(vocab.On|vocab.Off)) {
		if len(h) == 1 && len(h[0].Text) == 1 || len(h) == 2 && h[0].Text == "-" {
			return strings.TrimPrefix(head, "-") + "=" + text
		}
		return head + "=" + text
	}
	return text
}

var compound = regexp.MustCompile(`\w+_\w+`)

// splitCompounds turns patched_tps into two words, and leaves the names of settings alone.
func splitCompounds(text string) string {
	if !strings.Contains(text, "_") {
		return text
	}
	return compound.ReplaceAllStringFunc(text, func(name string) string {
		if token.IsCompound(strings.ToLower(name)) {
			return strings.ReplaceAll(name, "_", " ")
		}
		return name
	})
}

// labelMeaning takes what it knows out of a short label; the rest is the name.
func labelMeaning(text string) *meaning {
	if strings.HasPrefix(text, "=") {
		text = strings.Trim(text, "= ") // "== 8 clients =="
	}
	text = splitCompounds(text)
	l := terms(text)
	m := &meaning{}
	used := make([]bool, len(l))
	for i := 0; i < len(l); i++ {
		n := m.takeCount(text, l, i)
		if n == 0 {
			n = m.takeWord(l, i)
		}
		for j := i; j < i+n; j++ {
			used[j] = true
		}
		i += max(0, n-1)
	}
	var rest strings.Builder
	for i, t := range l {
		if used[i] {
			continue
		}
		if i > 0 && (!t.Glued || used[i-1]) {
			rest.WriteByte(' ')
		}
		rest.WriteString(text[t.Start:t.End])
	}
	m.setName(rest.String())
	if m.kind == Other || m.kind != "" && l.Has(vocab.Time) && m.words.Has(vocab.Variant) {
		m.varied = false
	}
	m.classify()
	return m
}

func (m *meaning) takeCount(text string, l token.List, i int) int {
	c, n := countAt(text, l, i)
	if n > 0 {
		m.config.fill(c)
		return n
	}
	t, next := l[i], l.At(i+1)
	stem := strings.TrimRight(t.Text, "0123456789")
	switch {
	case t.Is(vocab.Aggregate):
		m.aggregate, n = aggregateOf(t), 1
		m.take(l, i) // mmtests' Amean is of times, and Hmean of rates
		if j := skipAll(l, i+1, "of"); (j > i+1 || t.Text == "best of") && j < len(l) {
			n = skipAll(l, j+1, "runs", "run") - i
		}
		return n
	case t.Is(vocab.Repeat) && l.At(skipAll(l, i+1, "#", "=", "-")).Whole(), t.Text == "#" && next.Whole() && next.Glued:
		n = skipAll(l, i+1, "#", "=", "-") + 1 - i
	case t.Kind == token.Word && stem != t.Text && (vocab.Of(stem)&vocab.Repeat != 0 || stem == "r"):
		n = 1
	case t.Whole() && next.In("st", "nd", "rd", "th") && (l.At(i+2).Is(vocab.Repeat) || i+2 == len(l)):
		n = min(3, len(l)-i)
	case t.Whole() && next.Is(vocab.Repeat), t.In("first", "second", "third") && next.Is(vocab.Repeat):
		n = 2
	}
	m.repeat = m.repeat || n > 0
	return n
}

func aggregateOf(t token.Token) Aggregate {
	switch {
	case t.Is(vocab.Mean):
		return Mean
	case t.Is(vocab.Median):
		return Median
	}
	return Best
}

func (m *meaning) takeWord(l token.List, i int) int {
	t := l[i]
	switch {
	case t.Is(vocab.Deviation) || t.Text == "±" || t.Text == "+/-":
		m.deviation = true
	case t.Is(vocab.Delta) && (!t.Is(vocab.Role) && l.At(i-1).Text != "no"):
		m.delta = true
	case t.Text == "%" && l.At(i-1).Kind != token.Number:
		m.relative = true
	case m.take(l, i):
		m.aside = m.aside || t.Is(vocab.Aside) && t.Unit == nil
		return 1 + m.percentileAfter(l, i)
	case t.Is(vocab.Aside) && (len(l) <= 3 || strings.Contains(t.Text, " ") || l.Has(vocab.Time)) && l.At(i-1).Kind != token.Number:
		m.aside, m.metric = true, strings.TrimSpace(m.metric+" "+t.Text)
	case t.Text == "result" || t.Text == "results" || t.Text == "numbers" || t.Text == "in" && l.At(i+1).Unit != nil || t.Text == "vs" && len(l) <= 2:
	default:
		return 0
	}
	return 1
}

var (
	emptyBrackets = regexp.MustCompile(`\(\W*\)|\[\W*\]`)
	numbering     = regexp.MustCompile(`^(\(?\d{1,2}[.)]|\(?[a-z]\))\s+`)
)

func (m *meaning) setName(name string) {
	if strings.ContainsAny(name, "([)") || len(name) > 2 && name[1] == '.' {
		name = numbering.ReplaceAllString(emptyBrackets.ReplaceAllString(name, ""), "")
	}
	name = strings.Join(strings.Fields(name), " ")
	for trimmed := ""; trimmed != name; {
		trimmed = name
		name = strings.Trim(name, " *#=:,;/`\"_~|.>")
		if name = strings.TrimRight(name, "-@<"); !isFlag(name) {
			name = strings.TrimLeft(name, "-<")
		}
		for _, pair := range []string{"()", "[]"} {
			if inner, ok := strings.CutPrefix(name, pair[:1]); ok && strings.Index(inner, pair[1:]) == len(inner)-1 {
				name = strings.TrimSuffix(inner, pair[1:])
			}
		}
		for _, filler := range []string{"the ", "on ", "for ", "at "} {
			if len(name) > len(filler) && strings.EqualFold(name[:len(filler)], filler) {
				name = name[len(filler):]
			}
		}
		for _, filler := range []string{" with", " at", " for", " and", " in"} {
			name = strings.TrimSuffix(name, filler)
		}
	}
	m.name, m.words = name, terms(name)
	var key []string
	for _, t := range m.words {
		if t.Kind != token.Mark || t.Text == "+" || t.Text == "'" || t.Text == "^" {
			key = append(key, t.Text)
		}
	}
	m.key = strings.Join(key, " ")
}

func isFlag(text string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "-"), "-")
	return rest != text && rest != "" && token.IsLetter(rest[0])
}

func (m *meaning) classify() {
	l := m.words
	setting := slices.IndexFunc(l, func(t token.Token) bool { return t.IsSetting() })
	if setting < 0 && len(l) == 3 && l[0].Kind == token.Word && (l[1].Text == "=" || l[1].Text == ":") {
		setting = 0
	}
	valued := setting >= 0 && setting+1 < len(l)
	sized := l.Has(vocab.Dimension|vocab.Workload) || l.Words() == 0 && l.At(0).Kind == token.Number || valued && l[setting].Is(vocab.Dimension) ||
		slices.ContainsFunc(l, func(t token.Token) bool {
			return t.Unit != nil && !valued || vocab.Of(strings.TrimRight(t.Text, "0123456789"))&vocab.Workload != 0
		})
	m.swept = sized && !(valued && vocab.IsSetting(l[setting].Text))
	if slices.ContainsFunc(l, func(t token.Token) bool { return t.Text == "worker" || t.Text == "workers" }) && !l.Has(vocab.Workload) {
		m.swept, m.varied = false, true // people compare degrees of parallelism
	}
	m.varied = m.varied || valued && !m.swept
	switch {
	case l.Has(vocab.Role):
		m.class = variantClass
	case m.config.Clients > 0 && m.key == "", m.config.Threads > 0 && m.key == "":
		m.class = "clients"
	case m.config.Scale > 0 && m.key == "":
		m.class = "scale"
	case m.repeat && m.key == "":
		m.class = "repeat"
	case valued && len(l) <= setting+5:
		m.class = headingClass("setting " + l[setting].Text)
	case m.key == "" && m.measure == (measure{}) && m.aggregate == "" && !m.delta && m.config == (Config{}):
		m.class = ignored
	}
}
