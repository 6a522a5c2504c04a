package gloss

import (
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A Config is how a benchmark was run.
type Config struct {
	Tool     string
	Workload string
	Mode     string
	Clients  int
	Threads  int
	Scale    int
	Duration float64
}

// Fill takes from other what c lacks, and returns the names of the fields it took.
func (c *Config) Fill(other Config) (filled []string) {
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

// Merge combines what two statements say. A field on which they differ is no longer certain.
func (c *Config) Merge(other Config) {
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

// Certain returns c without the fields for which the text gives several values.
func (c Config) Certain() Config {
	name := func(s string) string { return strings.TrimPrefix(s, severalNames) }
	return Config{
		name(c.Tool), name(c.Workload), name(c.Mode),
		max(0, c.Clients), max(0, c.Threads), max(0, c.Scale), max(0, c.Duration),
	}
}

// ConfigOf returns what a command line says.
func ConfigOf(c *command.Command) Config {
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

var clientNouns = vocab.Named("client-noun")

func counting(noun *token.Token, value float64) Config {
	n := int(min(value, 1e9))
	switch {
	case noun.Is(vocab.Clients) || noun.Text == "c":
		return Config{Clients: n}
	case noun.Is(vocab.Threads) || noun.Text == "j":
		return Config{Threads: n}
	}
	return Config{Scale: n}
}

// CountAt reads "8 clients", "clients=8", "scale factor 100", "c=8", "-c 8", "c8" or "5-minute runs" at l[i],
// and returns its length in tokens.
func CountAt(l token.List, i int) (Config, int) {
	t, next := l[i], l.At(i+1)
	noun := l.Skip(i+1, "-")
	single := t.In("single", "one") && l.At(noun).Of(clientNouns)
	if (t.Whole() || single) && l.At(noun).Is(vocab.Clients|vocab.Threads) && l.At(i-1).Text != "=" && l.At(noun+1).Text != "=" {
		return counting(l[noun], max(1, t.Value)), noun + 1 - i
	}
	if t.Is(vocab.Count) && t.Text != "scales" || t.In("c", "j", "s") && next.Text == "=" {
		if q, ok := countAfter(l, i); ok {
			return counting(t, q.Value), q.Next - i
		}
	}
	if t.Text == "-" && !t.Glued() && next.Glued() && l.At(i+2).Whole() && (next.Written == "c" || next.Written == "s") {
		return counting(next, l[i+2].Value), 3
	}
	if stem := strings.TrimRight(t.Text, "0123456789"); stem != t.Text && (stem == "c" && l.At(i-1).Kind != token.Number || vocab.Of(stem)&vocab.Count != 0) {
		n, _ := strconv.Atoi(t.Text[len(stem):]) // 0 if it is too long to be a count
		return counting(&token.Token{Text: stem, Class: vocab.Of(stem)}, float64(n)), 1
	}
	return durationAt(l, i)
}

// countAfter reads the number that belongs to the noun at i, and not to a noun after it.
func countAfter(l token.List, i int) (token.Quantity, bool) {
	at := l.Skip(i+1, "=", ":", "of", "was", "is")
	q, ok := l.Quantity(at, false)
	if !ok || !l.At(at).Whole() || q.Unit != nil || q.Relative() {
		return q, false
	}
	tied := at > i+1 || l[i].Is(vocab.Scale)
	return q, tied || len(l) <= 6 && !l.At(at+1).Is(vocab.Count&^l[i].Class)
}

func durationAt(l token.List, i int) (Config, int) {
	at := i
	if l[i].Is(vocab.Duration) {
		at = l.Skip(i+1, "=", ":", "of", "was", "is")
	}
	unit := l.Skip(at+1, "-")
	if l.At(at).Kind != token.Number || !l.At(unit).IsUnit(vocab.Time) || l[unit].Unit.Common < 1 {
		return Config{}, 0
	}
	after := l.At(l.Skip(unit+1, "long", "pgbench", "per", "each"))
	ranFor := l.At(i-1).Text == "for" && l.Clip(i-8, i).Has(vocab.Repeat|vocab.Benchmark|vocab.Workload)
	runsOf := l.At(i-1).Text == "of" && l.At(i-2).Is(vocab.Repeat)
	if at > i || ranFor || runsOf || after.Is(vocab.Repeat) || after.In("test", "tests") || l.At(unit+1).Text == "each" {
		return Config{Duration: l[at].Value * l[unit].Unit.Common}, unit + 1 - i
	}
	return Config{}, 0
}

var (
	toolNames = map[string]string{
		"dbt": "dbt2", "dbt2": "dbt2", "pgbench": "pgbench", "sysbench": "sysbench", "hammerdb": "hammerdb", "benchbase": "benchbase",
	}
	builtinNames = map[string]string{"select only": "select-only", "simple update": "simple-update", "tpcb like": "tpcb-like"}
)

// CountsIn returns what a sentence says of the configuration. A count that is one of a list is not certain.
func CountsIn(l token.List) Config {
	var all Config
	for i := 0; i < len(l); i++ {
		if l[i].Class != 0 {
			all.Merge(Config{Tool: toolNames[l[i].Text], Workload: builtinNames[l[i].Text]})
		}
		c, n := CountAt(l, i)
		if n == 0 {
			continue
		}
		if isListed(l, i, n) {
			all.Merge(Config{Clients: 2 * c.Clients, Threads: 2 * c.Threads, Scale: 2 * c.Scale})
		}
		all.Merge(c)
		i += n - 1
	}
	return all
}

// isListed reports whether the count of n tokens at i has others beside it, as in "8 and 16 clients".
func isListed(l token.List, i, n int) bool {
	joins := func(t *token.Token) bool { return t.In(",", "and", "to", "or", "-", "/", "up to") }
	if l[i].Whole() {
		return joins(l.At(i-1)) && l.At(i-2).Whole() && !l.At(i-3).Is(vocab.Count) && l.At(i-3).Text != "="
	}
	return joins(l.At(i+n)) && l.At(i+n+1).Whole() && l.At(i+n+2).Kind != token.Word
}

// OptionsIn returns the load that a line gives any program, as "--threads=16" and "numjobs=4" do.
func OptionsIn(l token.List) (all Config) {
	for i, t := range l {
		isOption := l.At(i+1).Text == "=" && l.At(i+1).Glued() || l.At(i-1).Text == "--" && t.Glued()
		if value := l.At(l.Skip(i+1, "=")); t.Is(vocab.Clients|vocab.Threads) && !t.Is(vocab.Aside) && isOption && value.Whole() {
			all.Merge(counting(t, value.Value))
		}
	}
	return all
}
