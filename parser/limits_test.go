package parser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

func TestTextPastALimitIsReportedAndTheRestIsRead(t *testing.T) {
	const figures = "master: 100 tps\npatched: 120 tps\n\n"
	line := strings.Repeat("master: 7 tps ", parser.LongestLine/10)
	filler := strings.Repeat("Nothing here.\n", parser.LongestText/10)
	cut := strings.LastIndexByte((figures + filler)[:parser.LongestText], '\n') + 1
	diff := "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n" + strings.Repeat("+int x = 1;\n", parser.LongestText/10)
	for name, c := range map[string]struct {
		body   string
		unread []parser.Span
	}{
		"a long line": {line + "\n\n" + figures, []parser.Span{{End: len(line)}}},
		"a long text": {figures + filler + figures, []parser.Span{{Start: cut, End: len(figures + filler + figures)}}},
		"a long diff": {figures + diff, nil},
	} {
		report := parser.Parse(parser.Mail{Body: c.body})
		if len(report.Results) != 2 || !slices.Equal(report.Unread, c.unread) {
			t.Errorf("%s: %d results and unread %v, want 2 and %v", name, len(report.Results), report.Unread, c.unread)
		}
	}
}

func TestAMailIsLimitedAsAWhole(t *testing.T) {
	const table = "clients,master tps,patched tps\n64,540,610\n"
	for name, c := range map[string]struct {
		line  string
		lines int
	}{
		"in bytes":   {strings.Repeat("x", 99) + "\n", parser.LongestMail / 100},
		"in numbers": {"[    1.000001] 1 2 3 4 5 6 7 8 9\n", parser.MostNumbers / 10},
	} {
		log := strings.Repeat(c.line, c.lines*6/10)
		report := parser.Parse(parser.Mail{Attachments: []string{log, log, log, table}})
		if len(report.Results) != 2 || len(report.Unread) != 2 || report.Unread[0].Start == 0 || report.Unread[1] != (parser.Span{Part: 3, End: len(log)}) {
			t.Errorf("%s: %d results and unread %v, want the table's 2, and the logs cut in the second", name, len(report.Results), report.Unread)
		}
	}
}

func TestATableThatWasCutAccusesNobody(t *testing.T) {
	const table = "clients,master tps,patched tps\n64,540,610\n"
	rest := strings.Repeat(strings.Repeat("x", 99)+"\n", parser.LongestText/99)
	for text, want := range map[string]verify.Verdict{table: verify.Overstated, table + rest + table: verify.Unverifiable} {
		report := parser.Parse(parser.Mail{Body: "At 64 clients the patch is 40% faster.\n", Attachments: []string{text}})
		if got := verify.Check(report).Judgements; len(got) != 1 || got[0].Verdict != want {
			t.Errorf("%d bytes: got %v, want %s", len(text), got, want)
		}
	}
}
