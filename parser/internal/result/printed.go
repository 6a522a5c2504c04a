package result

import (
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// widestResults is the most metrics that a benchmark's summary sets side by side. A monitor has more.
const widestResults = 5

// isMonitor reports whether a block is many counters side by side, as iostat and its like print them.
func (b *block) isMonitor() bool {
	const many, metrics = 5, 3
	if b.Layout != layout.Table || len(b.results) < many || b.results[many-1].Row != b.results[0].Row {
		return false
	}
	seen := map[string]bool{}
	for _, r := range b.rows()[0] {
		if seen[r.Metric()] = true; r.Clock && r.Step >= 1 {
			return true
		}
	}
	return len(seen) >= metrics
}

// dropCounters drops times that rise by one whole step, down a column or along a row: a clock, or the values of a setting.
func (b *block) dropCounters() {
	const fewest = 4
	series := map[string][]*Result{}
	for _, r := range b.results {
		if r.Measure.Kind == gloss.Time && r.Unit != nil && r.Step >= 1 {
			key := ""
			if n := len(r.Labels); n > 0 {
				key = r.Labels[n-1].Key
			}
			series[key] = append(series[key], r)
		}
	}
	for _, all := range series {
		even := 0
		for i := 2; i < len(all); i++ {
			if step := all[i].Value - all[i-1].Value; step > 0 && step == all[i-1].Value-all[i-2].Value {
				even++
			}
		}
		for _, r := range all {
			r.drop(len(all) >= fewest && 4*even >= 3*(len(all)-2) && even >= 2, aMoment)
		}
	}
}

// dropHeadRow finds a first line of whole numbers, each a multiple of the one before, to head the lines below it.
func (b *block) dropHeadRow() {
	const fewest = 3
	rows := b.rows()
	if b.Layout != layout.Labelled || len(rows) < 2 || len(rows[0]) < fewest {
		return
	}
	head := rows[0]
	for i, r := range head {
		if r.Unit != nil || r.Step != 1 || r.Value <= 0 || i > 0 && (r.Value <= head[i-1].Value || math.Mod(r.Value, head[i-1].Value) != 0) {
			return
		}
	}
	for _, r := range head {
		r.drop(true, aSetting)
	}
}

// isMachineText reports whether a line is a program's record of something: it has addresses, braces, a clock among
// other numbers, or several keys that are no metrics. People do not set results out so.
func isMachineText(l token.List) bool {
	keys, numbers, clocks, codes, bracketed := 0, 0, 0, 0, 0
	for i, t := range l {
		if t.Text == "(" && !t.Glued() {
			bracketed = l.Closing(i) // there, keys say what was run
		}
		if t.Kind == token.Number {
			numbers++
		} else if t.Kind == token.Clock && strings.Contains(t.Text, ":") {
			clocks++
		}
		switch before := l.At(i - 1); {
		case t.Kind == token.Word && len(t.Text) == 2 && t.Unit == nil && t.Class == 0 && before.Kind == token.Number && l.At(i+1).Text == ",":
			codes++
		case t.Kind == token.Clock && strings.Count(t.Text, ":") == 2 && len(t.Text) >= len("00:00:00.000000"):
			return true
		case t.Text == ":" && before.In("error", "warning") && l.At(i-2).Text == ":":
			return true
		case i < 3 && l[0].Text == "[" && t.Kind == token.Number && t.Step <= 1e-6, i < 3 && t.Text == "-" && t.Glued() && before.Text == `\`:
			return true // a log's timestamp, or a branch of a tree
		case t.Text == "%" && before.Text == `"` && t.Glued():
			return true // a format string
		case t.In("{", "}"), t.Kind == token.Version && (strings.Contains(t.Text, ":") || strings.Count(t.Text, ".") == 3 && len(t.Text) > 10):
			return true
		case t.Kind == token.Word && (isHex(t.Text) || t.Glued() && before.Text == "0" && t.Text[0] == 'x'):
			return true
		case t.Text == "[" && l.At(i+1).Whole() && (l.At(i+2).Text == "/" || l[i+1].Value >= 100 && l.At(i+2).Text == "]"), t.Text == "=" && before.Text == "=" && l.At(i+1).Text == "=":
			return true
		case t.Text == "=" && i >= bracketed && !before.Is(vocab.Metric|vocab.Count|vocab.Dimension|vocab.Role|vocab.Aggregate|vocab.Aside) && before.Unit == nil && t.Glued() && !l.At(i+2).IsUnit(vocab.Throughput):
			keys++
		}
	}
	return codes > 2 || clocks > 0 && numbers > 2*clocks || keys >= 2 && !slices.ContainsFunc(l, func(t *token.Token) bool { return t.Text == "iops" || t.Text == "tps" })
}

func isHex(word string) bool {
	const shortest = 13 // a commit's name is shorter
	return len(word) >= shortest && strings.Trim(word, "0123456789abcdef") == ""
}
