package parser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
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
