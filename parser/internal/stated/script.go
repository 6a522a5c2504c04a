package stated

import (
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser/internal/outline"
)

// A Script is SQL that stands in the mail, without prompts, shell quoting or what psql answered.
// It ends where anything else is shown, so a figure belongs to the last statement of the script above it, if to any.
type Script struct {
	Text   string
	File   string // the name that it is shown under
	Driven bool   // pgbench runs it
	Inline bool   // it is part of a sentence
	Span
}

// A reader finds the scripts of one mail.
type reader struct {
	*outline.Doc
	scripts []Script
	// budget is how many more bytes may be lexed. A statement is lexed again as it grows, and one may never end.
	budget int
}

// Scripts returns each run of SQL statements, the SQL in shell commands, and the statements that stand inside a sentence.
func Scripts(d *outline.Doc) []Script {
	r := reader{Doc: d, budget: 32 << 20}
	for i := 0; i < len(d.Lines) && r.budget > 0; i++ {
		if d.Lines[i].Genre > outline.Code {
			continue
		}
		if last, ok := r.shell(i); ok {
			i = last
		} else if last, ok := r.run(i); ok {
			i = last
		} else if d.Lines[i].Genre != outline.Output {
			r.sentence(i)
		}
	}
	return r.scripts
}

func (r *reader) text(i int) string {
	if i < 0 || i >= len(r.Lines) {
		return ""
	}
	return strings.TrimSpace(r.Lines[i].Text)
}

// follows reports whether line j is there, and by the writer of line i.
func (r *reader) follows(i, j int) bool {
	return j < len(r.Lines) && r.Lines[j].Voice == r.Lines[i].Voice && r.Lines[j].Part == r.Lines[i].Part
}

func (r *reader) ending(text string) sqlscan.Ending {
	r.budget -= len(text)
	return sqlscan.EndingOf(text)
}

var (
	pgbenchCommand = pattern.MustCompile(`(?i)\\(set|sleep|shell|startpipeline|gset)`)
	namesDrive     = pattern.MustCompile(`(?i)script|pgbench|\.sql\b|transaction`)
	setsUp         = pattern.MustCompile(`(?i)\b(I|we)('ve| have)? set up\b`)
	namesSetup     = pattern.MustCompile(`(?i)set ?up|schema|initiali[sz]|prepar(e|ation)\b|init\.sql`)
	makesObject    = pattern.MustCompile(`(?im)^\s*create\s`)
	hasFigure      = pattern.MustCompile(`\d ?(ms|msec|s|secs?|seconds|tps)\b`)
)

// run reads the statements that follow each other from line i, and returns their last line.
func (r *reader) run(i int) (last int, ok bool) {
	first, ok := r.statement(i, false)
	if !ok {
		return i, false
	}
	script := Script{File: r.fileAbove(i), Span: Span{first.start, first.end}}
	led := !first.prompted && leadsToDriven(r.Text[:first.start])
	var text strings.Builder
	for s, scripted, makes := first, false, false; ok; {
		text.WriteString(s.text + "\n")
		last, script.End = s.last, s.end
		scripted, makes = scripted || pgbenchCommand.MatchString(s.text), makes || makesObject.MatchString(s.text)
		script.Driven = !first.prompted && (scripted || led)
		next := r.pastGap(last, !first.prompted && (script.File != "" || script.Driven && !makes))
		if s.annotated || !r.follows(i, next) {
			break
		}
		if s, ok = r.statement(next, true); s.prompted != first.prompted && next > last+1 || s.labelled {
			break
		}
	}
	script.Text = text.String()
	r.scripts = append(r.scripts, script)
	return last, true
}

// pastGap returns the line after the comments that follow line i, and after blank lines too if the script is a whole file.
func (r *reader) pastGap(i int, blanks bool) int {
	const widest = 6
	j := i + 1
	for ; j < i+widest && r.follows(i, j); j++ {
		line := r.text(j)
		comment := strings.HasPrefix(line, "-- ") && !hasFigure.MatchString(line) && !fileName.MatchString(line)
		if !comment && !(blanks && line == "") {
			break
		}
	}
	return j
}

var (
	fileName = pattern.MustCompile(`(?i)(-f ?|--file[= ])?([\w./~-]*\w\.(?:sql|pgbench|pgb|bench))\b`)
	showFile = pattern.MustCompile(`(?:^|[$#%>] ?)(?:cat|more|less) +([\w./~-]+)$`)
)

// fileAbove returns the name under which the text that starts at line i is shown, or "".
func (r *reader) fileAbove(i int) string {
	j := i - 1
	for j > i-8 && j >= 0 && (r.Lines[j].Genre == outline.Blank || r.Lines[j].Genre == outline.Rule || strings.HasPrefix(r.text(j), "-- ") && !fileName.MatchString(r.text(j))) {
		j--
	}
	const longest, heading = 300, 40
	line := r.text(j)
	if len(line) > longest {
		return ""
	}
	if m := showFile.FindStringSubmatch(line); m != nil {
		return m[1]
	}
	names := fileName.FindAllStringSubmatch(line[strings.LastIndex(line, ". ")+1:], -1)
	if len(names) == 0 || len(line) > heading && !strings.HasSuffix(line, ":") || strings.Contains(line, `\i`) || strings.ContainsAny(line, "<>") && len(line) > heading {
		return ""
	}
	if m := names[len(names)-1]; m[1] == "" && !strings.Contains(line, "psql") {
		return m[2]
	}
	return ""
}

// leadsToDriven reports whether the last sentence of a text says that pgbench runs what follows.
func leadsToDriven(before string) bool {
	lead := before[max(0, len(before)-100):]
	if cut := strings.LastIndex(strings.TrimSpace(lead), "\n\n"); cut >= 0 {
		lead = lead[cut:]
	}
	lead = lead[strings.LastIndex(strings.TrimRight(lead, " .\n"), ". ")+1:]
	return namesDrive.MatchString(lead) && !namesSetup.MatchString(setsUp.ReplaceAllString(lead, ""))
}

var (
	inlineSQL = pattern.MustCompile(`(?:\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|BEGIN|COMMIT|END|LOCK|TRUNCATE|ALTER)\b[^;\n]{0,300}; ?)+`)
	quotedSQL = pattern.MustCompile("`([^`]{8,400})`|\"([^\"]{8,400})\"")
)

// sentence reads the statements inside a line of prose: those in quotes, and those in capitals up to a semicolon.
func (r *reader) sentence(i int) {
	line := &r.Lines[i]
	if !line.Plain.Any(isVerb) {
		return
	}
	add := func(from, to int) {
		text, start := strings.TrimSpace(line.Text[from:to]), line.Start+from
		r.scripts = append(r.scripts, Script{
			Text: strings.ReplaceAll(text, "; ", ";\n") + "\n", Inline: true, Span: Span{start, start + len(text)},
			Driven: pgbenchCommand.MatchString(text) || leadsToDriven(r.Text[:start]),
		})
	}
	const most = 20
	found := len(r.scripts)
	if strings.ContainsAny(line.Text, "`\"") {
		for _, at := range quotedSQL.FindAllStringIndex(line.Text, most) {
			if text := line.Text[at[0]+1 : at[1]-1]; startsSQL(text) && isSurelySQL(text) {
				add(at[0]+1, at[1]-1)
			}
		}
	}
	if len(r.scripts) == found && strings.Contains(line.Text, ";") {
		for _, at := range inlineSQL.FindAllStringIndex(line.Text, most) {
			add(at[0], at[1])
		}
	}
}
