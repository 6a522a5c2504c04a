package stated

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/outline"
)

// A Script is SQL that stands in the mail.
type Script struct {
	Text   string
	Driven bool // pgbench runs it
	Span
}

var (
	inlineSQL      = regexp.MustCompile(`(?:\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|BEGIN|COMMIT|END|LOCK|TRUNCATE|ALTER)\b[^;\n]{0,300}; ?)+`)
	pgbenchCommand = regexp.MustCompile(`(?i)\\(set|sleep|shell|startpipeline|gset)`)
	namesDrive     = regexp.MustCompile(`(?i)script|pgbench|\.sql\b|transaction`)
	setsUp         = regexp.MustCompile(`(?i)\b(I|we)('ve| have)? set up\b`)
	namesSetup     = regexp.MustCompile(`(?i)set ?up|schema|initiali[sz]|prepar(e|ation)\b|init\.sql`)
)

// Scripts returns each run of SQL statements, and the statements that stand inside a sentence.
func Scripts(d *outline.Doc) []Script {
	var out []Script
	for i := 0; i < len(d.Lines); i++ {
		switch line := &d.Lines[i]; {
		case opensSQL(line):
			text, typed, last := statements(d.Lines[i:])
			i += last
			out = append(out, Script{text, !typed && isDriven(d.Text[:line.Start], text), Span{line.Start, d.Lines[i].End()}})
		case len(line.Tokens) > 0 && line.Genre != outline.Output && strings.Contains(line.Text, ";"):
			for _, at := range inlineSQL.FindAllStringIndex(line.Text, 20) {
				text, start := strings.TrimSpace(line.Text[at[0]:at[1]]), line.Start+at[0]
				out = append(out, Script{strings.ReplaceAll(text, "; ", ";\n") + "\n", isDriven(d.Text[:start], text), Span{start, start + len(text)}})
			}
		}
	}
	return out
}

func opensSQL(l *outline.Line) bool {
	if l.Genre != outline.Session {
		return false
	}
	_, sql := outline.Typed(l)
	return sql
}

// statements returns the SQL that starts at the first line, whether it was typed at a prompt, and its last line.
func statements(lines []outline.Line) (text string, typed bool, last int) {
	var out strings.Builder
	scripted, open := false, false
	for i := 0; i < len(lines) && lines[i].Voice == lines[0].Voice; i++ {
		l := &lines[i]
		if !opensSQL(l) && !(open && l.Genre == outline.Session) && !(scripted && isGap(lines[i:])) {
			break
		}
		statement, prompted := outline.StripPrompt(strings.TrimSpace(l.Text))
		out.WriteString(statement + "\n")
		scripted, typed, last = scripted || strings.Contains(statement, `\set`), typed || prompted, i
		open = !strings.HasSuffix(statement, ";") && !strings.HasPrefix(statement, `\`)
	}
	return out.String(), typed, last
}

// isGap reports whether the first line is a blank or a comment inside a script.
func isGap(rest []outline.Line) bool {
	for i := range rest[:min(len(rest), 4)] {
		if l := &rest[i]; l.Genre != outline.Blank && !strings.HasPrefix(strings.TrimSpace(l.Text), "-- ") {
			_, typed := outline.StripPrompt(l.Text)
			return i > 0 && opensSQL(l) && l.Voice == rest[0].Voice && !typed
		}
	}
	return false
}

// isDriven reports whether a script, or the sentence before it, shows that pgbench runs it.
func isDriven(before, script string) bool {
	lead := before[max(0, len(before)-100):]
	if cut := strings.LastIndex(strings.TrimSpace(lead), "\n\n"); cut >= 0 {
		lead = lead[cut:]
	}
	lead = lead[strings.LastIndex(strings.TrimRight(lead, " .\n"), ". ")+1:]
	return pgbenchCommand.MatchString(script) || namesDrive.MatchString(lead) && !namesSetup.MatchString(setsUp.ReplaceAllString(lead, ""))
}
