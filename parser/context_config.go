package parser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// fill takes from other what c lacks, and returns the names of the fields it took.
func (c *Config) fill(other Config) (filled []string) {
	fill(&c.Tool, other.Tool, "tool", &filled)
	fill(&c.Workload, other.Workload, "workload", &filled)
	fill(&c.Mode, other.Mode, "mode", &filled)
	fill(&c.Clients, other.Clients, "clients", &filled)
	fill(&c.Threads, other.Threads, "threads", &filled)
	fill(&c.Scale, other.Scale, "scale", &filled)
	fill(&c.Duration, other.Duration, "duration", &filled)
	return filled
}

func fill[T comparable](field *T, value T, name string, filled *[]string) {
	var zero T
	if *field == zero && value != zero {
		*field, *filled = value, append(*filled, name)
	}
}

// several marks a field of a Config for which the text gives more than one value.
const several, severalNames = -1, "?"

// merge combines what two statements say. A field on which they differ is marked several.
func (c *Config) merge(other Config) {
	merge(&c.Tool, other.Tool, severalNames)
	merge(&c.Workload, other.Workload, severalNames)
	merge(&c.Mode, other.Mode, severalNames)
	merge(&c.Clients, other.Clients, several)
	merge(&c.Threads, other.Threads, several)
	merge(&c.Scale, other.Scale, several)
	merge(&c.Duration, other.Duration, several)
}

func merge[T comparable](field *T, value, conflict T) {
	var zero T
	if *field == zero {
		*field = value
	} else if value != zero && value != *field {
		*field = conflict
	}
}

// certain returns c without the fields that are marked several.
func (c Config) certain() Config {
	name := func(s string) string { return strings.TrimPrefix(s, severalNames) }
	return Config{name(c.Tool), name(c.Workload), name(c.Mode), max(0, c.Clients), max(0, c.Threads), max(0, c.Scale), max(0, c.Duration)}
}

func commandConfig(c *command.Command) Config {
	if c.Init {
		return Config{Tool: c.Tool, Scale: c.Int("scale")}
	}
	mode, _ := c.Value("protocol")
	out := Config{c.Tool, c.Workload(), mode, c.Clients(), c.Int("jobs"), c.Int("scale"), float64(c.Seconds())}
	if _, given := c.Value("client"); given && out.Clients == 0 {
		out.Clients = several // -c $n
	}
	if strings.Contains(mode, "$") {
		out.Mode = severalNames
	}
	return out
}

func blockConfig(b *tool.Block) Config {
	c := Config{b.Tool, b.Workload, b.Mode, b.Clients, b.Threads, b.Scale, b.Duration}
	if c.Duration == 0 {
		c.Duration = b.Printed[tool.TotalTime].Value
	}
	return c
}

// countAt reads "8 clients", "clients=8", "scale factor 100", "c=8" or "5-minute runs" at l[i], and returns its length in tokens.
func countAt(text string, l token.List, i int) (Config, int) {
	const counted = vocab.Clients | vocab.Threads | vocab.Scale
	of := func(noun token.Token, value float64) Config {
		n := int(min(value, 1e9))
		switch {
		case noun.Is(vocab.Clients) || noun.Text == "c":
			return Config{Clients: n}
		case noun.Is(vocab.Threads) || noun.Text == "j":
			return Config{Threads: n}
		}
		return Config{Scale: n}
	}
	t := l[i]
	if t.Whole() || (t.Text == "single" || t.Text == "one") && vocab.ClientNoun.Has(l.At(skipAll(l, i+1, "-")).Text) {
		if noun := skipAll(l, i+1, "-"); l.At(noun).Is(vocab.Clients|vocab.Threads) && l.At(i-1).Text != "=" && l.At(noun+1).Text != "=" {
			return of(l[noun], max(1, t.Value)), noun + 1 - i
		}
	}
	if letter := t.Text == "c" || t.Text == "j" || t.Text == "s"; t.Is(counted) && t.Text != "scales" || letter && l.At(i+1).Text == "=" {
		at := skipAll(l, i+1, "=", ":", "of", "was", "is")
		if n := l.At(at); n.Whole() && !l.At(at+1).Is(counted&^t.Class) || n.Whole() && (at > i+1 || t.Is(vocab.Scale)) {
			if q, ok := l.Quantity(text, at, false); ok && q.Unit == nil && !q.Relative() && (at > i+1 || len(l) <= 6 || t.Is(vocab.Scale)) {
				return of(t, q.Value), q.Next - i
			}
		}
	}
	if flag := l.At(i + 1); t.Text == "-" && !t.Glued && flag.Glued && l.At(i+2).Whole() && (text[flag.Start] == 'c' || text[flag.Start] == 's') && len(flag.Text) == 1 {
		return of(flag, l[i+2].Value), 3 // a pgbench flag that stands alone in a sentence
	}
	if stem := strings.TrimRight(t.Text, "0123456789"); stem != t.Text && (stem == "c" || stem == "sf" || vocab.Of(stem)&counted != 0) {
		n, _ := strconv.Atoi(t.Text[len(stem):]) // 0 if it is too long to be a count
		return of(token.Token{Text: stem, Class: vocab.Of(stem)}, float64(n)), 1
	}
	return durationAt(l, i)
}

func durationAt(l token.List, i int) (Config, int) {
	at := i
	if l[i].Is(vocab.Duration) {
		at = skipAll(l, i+1, "=", ":", "of", "was", "is")
	}
	unit := skipAll(l, at+1, "-")
	if l.At(at).Kind != token.Number || l.At(unit).Unit == nil || l[unit].Unit.Class != vocab.Time || l[unit].Unit.Common < 1 {
		return Config{}, 0
	}
	after := l.At(skipAll(l, unit+1, "long", "pgbench", "per", "each"))
	ran := l.At(i-1).Text == "for" && l.Clip(i-8, i).Has(vocab.Repeat|vocab.Benchmark|vocab.Workload) || l.At(i-1).Text == "of" && l.At(i-2).Is(vocab.Repeat)
	if at > i || ran || after.Is(vocab.Repeat) || after.Text == "test" || after.Text == "tests" || l.At(unit+1).Text == "each" {
		return Config{Duration: l[at].Value * l[unit].Unit.Common}, unit + 1 - i
	}
	return Config{}, 0
}

var (
	toolNames    = map[string]string{"dbt": "dbt2", "dbt2": "dbt2", "pgbench": "pgbench", "sysbench": "sysbench", "hammerdb": "hammerdb", "benchbase": "benchbase"}
	builtinNames = map[string]string{"select only": "select-only", "simple update": "simple-update", "tpcb like": "tpcb-like"}
)

// countsIn returns what a sentence says of the configuration: the certain part, and all of it.
func countsIn(text string, l token.List) (certain, all Config) {
	for i := 0; i < len(l); i++ {
		if l[i].Is(vocab.Benchmark) {
			all.merge(Config{Tool: toolNames[l[i].Text]})
		}
		all.merge(Config{Workload: builtinNames[l[i].Text]})
		c, n := countAt(text, l, i)
		if n == 0 {
			continue
		}
		listed := func(mark, number int) bool {
			return l.At(mark).In(",", "and", "to", "or", "-", "/", "up to") && l.At(number).Whole() &&
				(number < i && !l.At(number-1).Is(vocab.Scale|vocab.Clients|vocab.Threads) && l.At(number-1).Text != "=" || number > i && l.At(number+1).Kind != token.Word)
		}
		if l[i].Whole() && listed(i-1, i-2) || !l[i].Whole() && listed(i+n, i+n+1) {
			all.merge(Config{Clients: 2 * c.Clients, Threads: 2 * c.Threads, Scale: 2 * c.Scale}) // one of a list, so not the only one
		}
		all.merge(c)
		i += n - 1
	}
	return all.certain(), all
}

// A statement is what a command, a sentence or the head of a tool's output says about the configuration.
type statement struct {
	at, voice int
	place     string
	config    Config
}

func (r *reading) statements() []statement {
	var all []statement
	for _, c := range r.commands() {
		all = append(all, statement{c.Start, r.doc.Lines[r.doc.LineAt(c.Start)].Voice, "command", commandConfig(c)})
	}
	for _, b := range r.blocks {
		if b.Run != nil && len(b.Figures) == 0 {
			all = append(all, statement{b.Start, b.Voice, string(inOutput), blockConfig(b.Run)})
		}
	}
	for _, p := range r.paragraphs() {
		for _, s := range p.sentences(r) {
			if _, c := countsIn(r.doc.Text, s.terms); c != (Config{}) && !s.terms.Has(vocab.Unreal) && !singlesOutRow(s.terms) {
				all = append(all, statement{s.Start, s.voice, "prose", c})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b statement) int { return cmp.Compare(a.at, b.at) })
	return all
}

// singlesOutRow reports whether a sentence names clients to pick a row, as "a loss at 64 clients" does.
func singlesOutRow(l token.List) bool {
	at := l.Index(vocab.Clients | vocab.Threads)
	return l.Has(vocab.Better|vocab.Worse|vocab.Same) && l.At(at-2).Text == "at"
}

// A context is the configuration that is in force, and where each field of it was said.
type context struct {
	config Config
	said   map[string]statement
}

// override puts what some statements say over what was said before.
func (c *context) override(statements []statement) {
	var exact, loose Config // a command outranks prose
	for _, s := range statements {
		if s.place == "prose" {
			loose.merge(s.config)
		} else {
			exact.merge(s.config)
		}
	}
	exact.fill(loose)
	if exact.Tool != "" && c.config.Tool != "" && exact.Tool != c.config.Tool {
		c.config = Config{}
	}
	for _, s := range statements {
		for _, field := range new(Config).fill(s.config) {
			if old, ok := c.said[field]; !ok || old.place == "prose" || s.place != "prose" {
				c.said[field] = s
			}
		}
	}
	exact.fill(c.config)
	c.config = exact
}

// configure gives each figure its clients, scale and so on: from the tool's output, else its labels,
// else the latest statement before it, else the only one after it.
func (r *reading) configure(all []*figure) {
	statements := map[int][]statement{}
	for _, s := range r.statements() {
		statements[s.voice] = append(statements[s.voice], s)
	}
	whole, current := map[int]*context{}, map[int]*context{}
	for voice, list := range statements {
		whole[voice], current[voice] = &context{said: map[string]statement{}}, &context{said: map[string]statement{}}
		whole[voice].override(list)
	}
	for _, f := range all {
		voice := f.block.Voice
		if f.block.Run != nil {
			f.Config = blockConfig(f.block.Run)
		}
		for _, l := range slices.Backward(f.labels) {
			for _, field := range f.Config.fill(r.meaning(l).config.certain()) {
				f.from(field, l)
			}
		}
		if f.Tool == "psql" || f.Tool == "explain" {
			f.Workload = r.statementAbove(f)
			continue
		}
		if current[voice] != nil {
			n := slices.IndexFunc(statements[voice], func(s statement) bool { return s.at > f.Quantity.Start })
			if n < 0 {
				n = len(statements[voice])
			}
			current[voice].override(statements[voice][:n])
			statements[voice] = statements[voice][n:]
			f.inherit(current[voice], whole[voice])
		}
		if f.Clients == 0 && f.Tool != "pgbench" {
			f.Clients = f.Threads
		}
	}
}

func (f *figure) inherit(before, whole *context) {
	c := before.config
	c.fill(whole.config)
	if c = c.certain(); f.Tool != "" && c.Tool != "" && c.Tool != f.Tool {
		return
	}
	if f.Threads > 0 && c.Tool != "pgbench" {
		c.Clients = 0
	}
	for _, field := range f.Config.fill(c) {
		s, ok := before.said[field]
		if !ok {
			s = whole.said[field]
		}
		f.origins = append(f.origins, origin{field, s.place, s.at})
	}
}

func (r *reading) statementAbove(f *figure) string {
	for _, l := range slices.Backward(f.labels) {
		if l.Place == layout.InSQL && r.meaning(l).swept {
			return l.Text
		}
	}
	return ""
}
