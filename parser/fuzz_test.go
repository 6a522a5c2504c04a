package parser_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// FuzzParse runs every stage, the tool, command and amount grammars among them, and the checker.
func FuzzParse(f *testing.F) {
	cases(f, func(_ string, file *txtar.File) {
		mail, _, _ := strings.Cut(string(file.Data), divider)
		f.Add(mail)
	})
	f.Fuzz(func(t *testing.T, body string) {
		mail := parser.Mail{Body: body}
		report := parser.Parse(mail)
		finite := func(values ...float64) {
			for _, v := range values {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					t.Fatalf("%v cannot be stored or written as JSON", v)
				}
			}
		}
		for _, r := range report.Results {
			if finite(r.Value); !strings.ContainsAny(mail.Text(r.Span), "0123456789") {
				t.Fatalf("%v points to %q", r.Value, mail.Text(r.Span))
			}
		}
		for _, c := range report.Claims {
			if utf8.RuneCountInString(c.Text) > 400 || c.End > len(body) {
				t.Fatalf("claim %q at %v", c.Text, c.Span)
			}
		}
		checked := verify.Check(report)
		for _, c := range checked.Comparisons {
			if finite(c.Ratio, c.Speedup); c.Interval != nil {
				finite(c.Interval.Low, c.Interval.High)
			}
		}
		parser.Explain(mail)
	})
}

// BenchmarkGrowth parses hostile shapes at two sizes. Time grows linearly if the two MB/s agree.
func BenchmarkGrowth(b *testing.B) {
	repeat := func(unit string) func(int) string {
		return func(size int) string { return strings.Repeat(unit, size/len(unit)) }
	}
	rows := func(head, format, tail string) func(int) string {
		return func(size int) string {
			var text strings.Builder
			text.WriteString(head)
			for i := range size / 100 { // 100,000 rows at the larger size
				fmt.Fprintf(&text, format, i+1, 1000+i%977, 1100+i%991)
			}
			return text.String() + tail
		}
	}
	for _, shape := range []struct {
		name string
		text func(size int) string
	}{
		{"line of prose", repeat("the patch is 10% faster at 8 clients and takes 5 ms, ")},
		{"line of digits", repeat("1,2.3:")},
		{"line of one word", repeat("a")},
		{"line of runs", repeat("08 tps = 514.880290 (including connections establishing) ")},
		{"line of commands", repeat("pgbench -c 8 ")},
		{"line of labels", repeat("master: 10 tps patched: 12 tps ")},
		{"table", rows("clients master patched\n", "%d %d %d\n", "\nThe patch is up to 30% faster in tps.\n")},
		{"table of variants", rows("version | tps | latency\n", "v%d | %d | %d\n", "\nIt is 30% faster.\n")},
		{"sections", rows("", "case %d\nmaster: %d tps\npatched: %d tps\nIt is 10%% faster.\n\n", "")},
	} {
		for _, size := range []int{1, 10} {
			text := shape.text(size * 1_000_000)
			b.Run(fmt.Sprintf("%s/%dx", shape.name, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					verify.Check(parser.Parse(parser.Mail{Body: text}))
				}
			})
		}
	}
}
