// Package export writes rows in the formats that other programs read, where package render has none.
package export

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/warehouse"
)

// BenchstatQueries are the views that have a meaning as benchmarks, with the columns that Benchstat reads.
var BenchstatQueries = map[string]string{
	"results": "FROM results WHERE headline ORDER BY sent_at, message_id, part, span_start",
	"replay_runs": `SELECT replay_id, workload, clients, scale, side AS variant, tps AS value, 'tps' AS unit, 'throughput' AS kind
		FROM replay_runs JOIN replays USING (replay_id, cell) ORDER BY replays.started_at, replay_id, cell, round, side`,
}

// Benchstat writes rows in Go's benchmark format. The variant is a key of the name, so "benchstat -col /variant" compares variants.
type Benchstat struct {
	Out    io.Writer
	origin string
	units  []string
}

// word makes text safe in a name or a unit, where spaces, slashes and a number after a dash have meanings.
func word(text, also string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(".+"+also, r)
	}), "_")
}

// Row writes one result.
func (b *Benchstat) Row(columns []warehouse.Column, values []any) error {
	field := func(name string) string {
		if i := slices.IndexFunc(columns, func(c warehouse.Column) bool { return c.Name == name }); i >= 0 {
			return render.Text(values[i], columns[i])
		}
		return ""
	}
	if !slices.ContainsFunc(columns, func(c warehouse.Column) bool { return c.Name == "value" && render.IsNumeric(c) }) {
		return fmt.Errorf("benchstat's format needs a numeric column named value; export results, replay_runs, or a query on results")
	}
	if field("value") == "" {
		return nil
	}
	var out strings.Builder
	// Figures from different mails are from different machines, and benchstat keeps apart what differs in this key.
	if origin := render.Safe(cmp.Or(field("replay_id"), field("message_id"))); origin != b.origin {
		b.origin = origin
		fmt.Fprintf(&out, "\nsource: %s\n", origin)
	}
	value, unit := field("value"), word(cmp.Or(field("unit"), field("metric")), "/")
	if field("common_unit") == "s" {
		value, unit = field("common_value"), "sec/op"
	}
	unit = cmp.Or(unit, "value")
	if field("kind") == "throughput" && !slices.Contains(b.units, unit) {
		b.units = append(b.units, unit)
		fmt.Fprintf(&out, "Unit %s better=higher\n", unit)
	}
	tool := []rune(cmp.Or(word(field("tool"), ""), "result"))
	fmt.Fprintf(&out, "Benchmark%c%s", unicode.ToUpper(tool[0]), string(tool[1:]))
	for _, key := range []string{"workload", "label", "metric", "clients", "scale", "variant"} {
		if text := word(field(key), ""); text != "" && text != unit {
			fmt.Fprintf(&out, "/%s=%s", key, text)
		}
	}
	_, err := fmt.Fprintf(b.Out, "%s 1 %s %s\n", out.String(), value, unit)
	return err
}

// End has nothing to finish.
func (*Benchstat) End([]warehouse.Column) error { return nil }
