package parser_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/testenv"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

func eachLine(text string, change func(string) string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return out.String()
}

func wrap(line string, width int) string {
	var out []string
	for len(line) > width {
		cut := strings.LastIndexByte(line[:width+1], ' ')
		if cut <= 0 {
			break
		}
		out, line = append(out, strings.TrimRight(line[:cut], " ")), line[cut+1:]
	}
	return strings.Join(append(out, line), "\n")
}

// damages are what mail does to pasted output.
var damages = map[string]func(string) string{
	"as it is":     func(s string) string { return s },
	"quoted twice": func(s string) string { return eachLine(s, func(l string) string { return "> > " + l }) },
	"wrapped":      func(s string) string { return eachLine(s, func(l string) string { return wrap(l, 56) }) },
	"wrapped and quoted": func(s string) string {
		return eachLine(eachLine(s, func(l string) string { return wrap(l, 40) }), func(l string) string { return ">> " + l })
	},
	"indented":    func(s string) string { return eachLine(s, func(l string) string { return "\t  " + l }) },
	"on one line": func(s string) string { return strings.Join(strings.Fields(s), " ") },
	"CRLF and no-break spaces": func(s string) string {
		return strings.NewReplacer("\n", "\r\n", " ", "\u00a0").Replace(s)
	},
}

// TestCapturedOutput reads real output of every pgbench from 9.5 to 18, and of sysbench.
func TestCapturedOutput(t *testing.T) {
	dir := testenv.Corpus(t, "tools")
	f, err := os.Open(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	reader := csv.NewReader(f)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal("no captures", err)
	}
	for _, want := range rows[1:] {
		text, err := os.ReadFile(filepath.Join(dir, want[0]))
		if err != nil {
			t.Fatal(err)
		}
		for i, cell := range want[2:] {
			if v, err := strconv.ParseFloat(cell, 64); err == nil {
				want[2+i] = number(v)
			}
		}
		for name, damage := range damages {
			report := parser.Parse(parser.Mail{Body: damage(string(text))})
			if got := captured(report, want); !slices.Equal(got, want) {
				t.Errorf("%s, %s:\n got %q\nwant %q", want[0], name, got, want)
			}
			for _, finding := range verify.Check(report).Findings {
				// pgbench 10 counts skipped transactions as processed.
				if finding.Rule == "arithmetic" && !strings.Contains(finding.Text, "count skipped transactions") {
					t.Errorf("%s, %s: %s", want[0], name, finding.Text)
				}
			}
			aborted := slices.ContainsFunc(report.Runs, func(r parser.Run) bool { return r.Aborted })
			if want[6] != "" && aborted != strings.Contains(want[0], "abort") {
				t.Errorf("%s, %s: aborted is %v", want[0], name, aborted)
			}
		}
	}
}

func number(v float64) string {
	if v == 0 {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// captured returns a report as a row of expected.tsv.
func captured(report *parser.Report, want []string) []string {
	got := []string{want[0], want[1], "", "", "", "", "", ""}
	headlines := 0
	for _, r := range report.Results {
		if r.Headline {
			headlines++
			got[1], got[2], got[3], got[4] = r.Tool, number(float64(r.Clients)), number(float64(r.Scale)), number(r.Duration)
		}
		// The table gives no throughput for sysbench's file test, which has several.
		if r.Headline && r.Kind == parser.Throughput && r.Metric != "reads" {
			got[6] = number(r.Value)
		}
		if r.Metric == "latency average" {
			got[7] = number(r.Value)
		}
	}
	for _, run := range report.Runs {
		got[5] = number(run.Totals.Processed.Value)
		// The table has the excluding figure even for -C, where the headline is the including one.
		if strings.Contains(want[0], "-connect") && got[6] == number(run.Totals.IncludingRate.Value) {
			got[6] = number(run.Totals.Rate.Value)
		}
	}
	if headlines > 1 || len(report.Claims) > 0 {
		got = append(got, "more than one run, or a claim")
	}
	return got
}
