package transcript

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// A passage is SQL in one place of one mail.
type passage struct {
	parser.Script
	mail     *ingest.Message
	attached bool // it is a whole attachment
}

// A step is one command that a mail shows or runs, in the order of the mail.
type step struct {
	script.Statement
	in   *passage
	last bool // of its passage
	// absent is the name of a file that it runs and that the thread does not have.
	absent string
}

// before reports whether a passage starts above a place in the same mail. An attachment comes before the text that speaks of it.
func (p *passage) before(s parser.Span) bool {
	if p.Part != s.Part {
		return p.attached || p.Part < s.Part
	}
	return p.Start < s.Start
}

func (p *passage) text() string {
	if p.Part > 0 {
		return p.mail.Attachments[p.Part-1].Text
	}
	return p.mail.Body
}

// lead returns the end of the sentence or the heading that introduces a passage.
func (p *passage) lead() string {
	const reach = 200
	lead := strings.TrimRight(p.text()[max(0, p.Start-reach):p.Start], " \t\n>`-=")
	for _, end := range []string{"\n\n", ". ", ".\n", ";\n", ".) "} {
		if at := strings.LastIndex(lead, end); at >= 0 {
			lead = lead[at+len(end):]
		}
	}
	return lead
}

func (p *passage) isNamed(name string) bool {
	return p.File != "" && strings.EqualFold(path.Base(p.File), path.Base(name))
}

// passages returns the SQL of a mail: its attached scripts, and then what stands in its text.
func (k *Reader) passages(m *ingest.Message) []*passage {
	if all, read := k.sql[m]; read {
		return all
	}
	var all []*passage
	for part, a := range m.Attachments {
		isSQL := slices.Contains([]string{".sql", ".pgbench", ".pgb", ".bench"}, strings.ToLower(path.Ext(a.Name))) || strings.HasPrefix(a.Text, `\set`)
		if isSQL && a.Text != "" && !source.IsPatch(a.Text) {
			whole := parser.Source{Span: parser.Span{Part: part + 1}}
			all = append(all, &passage{parser.Script{Text: a.Text, File: a.Name, Source: whole}, m, true})
		}
	}
	attached := len(all)
	for _, s := range k.Stated(m).Scripts {
		// A patch's message repeats the mail, if it has a benchmark at all.
		again := s.Part > 0 && (source.IsPatch(m.Attachments[s.Part-1].Text) && s.Part != k.Part ||
			slices.ContainsFunc(all[:attached], func(p *passage) bool { return p.Part == s.Part }))
		if !again {
			all = append(all, &passage{Script: s, mail: m})
		}
	}
	k.sql[m] = all
	return all
}

// file returns the passage of the thread that has a name, or nil. Of several in one mail, it is the last above a place.
func (k *Reader) file(name string, above parser.Span) *passage {
	for _, m := range k.Sources() {
		named := slices.DeleteFunc(slices.Clone(k.passages(m)), func(p *passage) bool { return !p.isNamed(name) })
		if len(named) > 0 {
			return named[max(0, list.LastIndex(named, func(p *passage) bool { return m != k.Mail.Message || p.before(above) }))]
		}
		for part, a := range m.Attachments {
			if a.Text != "" && strings.EqualFold(path.Base(a.Name), path.Base(name)) {
				return &passage{parser.Script{Text: a.Text, File: a.Name, Source: parser.Source{Span: parser.Span{Part: part + 1}}}, m, true}
			}
		}
	}
	return nil
}

func includes(c sqlscan.Command) (file string, ok bool) {
	if !slices.Contains([]string{"i", "ir", "include", "include_relative"}, c.Name) || len(c.Args) == 0 {
		return "", false
	}
	return strings.Trim(c.Args[0], "';"), true
}

// mostSteps bounds the planner's work, which grows faster than the SQL that it reads.
const mostSteps = 2000

// steps returns the commands of some passages. A file that one of them runs is put where it is run, and not where it is shown.
func (k *Reader) steps(passages []*passage) (all []step) {
	var run []*passage
	for _, p := range passages {
		for _, s := range commandsOf(p.Text) {
			if len(all) > mostSteps {
				break
			}
			name, ok := includes(s.Command)
			if !ok {
				all = append(all, step{Statement: s, in: p})
				continue
			}
			file := k.file(name, p.Span)
			if file == nil {
				all = append(all, step{Statement: s, in: p, absent: name})
				continue
			}
			run = append(run, file)
			for _, s := range commandsOf(file.Text) {
				inner, _ := includes(s.Command)
				all = append(all, step{Statement: s, in: p, absent: inner})
			}
		}
		if n := len(all); n > 0 && all[n-1].in == p {
			all[n-1].last = true
		}
	}
	if len(all) > mostSteps {
		return []step{{in: all[0].in, absent: fmt.Sprintf("at %s, which has more than %d statements to plan from", k.placesOf(all[:1]), mostSteps)}}
	}
	return slices.DeleteFunc(all, func(s step) bool { return slices.Contains(run, s.in) })
}

var (
	clientCopy = pattern.MustCompile(`(?im)^\\copy (.*?);?[ \t]*$`)
	toNowhere  = pattern.MustCompile(`(?i)\bto +'?/dev/null'?`)
)

// commandsOf reads psql's input. Its \copy becomes the COPY that it sends, whose rows are read and thrown away.
func commandsOf(text string) []script.Statement {
	text = clientCopy.ReplaceAllStringFunc(text, func(line string) string {
		return "COPY " + toNowhere.ReplaceAllString(clientCopy.FindStringSubmatch(line)[1], "TO STDOUT") + ";"
	})
	return statementsIn(text, sqlscan.Psql)
}

// textOf writes steps as a script.
func textOf(steps []step) string {
	var b strings.Builder
	for i, s := range steps {
		text := s.Source()
		sentByNext := i+1 < len(steps) && strings.HasPrefix(steps[i+1].Name, "g")
		if !s.IsMeta() && s.Rows == nil && !sentByNext && !strings.HasSuffix(text, ";") {
			text += ";"
		}
		b.WriteString(text + "\n")
	}
	return b.String()
}

func statementsOf(steps []step) []script.Statement {
	all := make([]script.Statement, len(steps))
	for i, s := range steps {
		all[i] = s.Statement
	}
	return all
}

func keyOf(steps []step) string {
	var keys []string
	for _, s := range steps {
		keys = append(keys, s.Key())
	}
	return strings.Join(keys, "\n")
}

// placesOf says where steps stand.
func (k *Reader) placesOf(steps []step) string {
	var places []string
	for i, s := range steps {
		if i == 0 || s.in != steps[i-1].in {
			places = list.AppendNew(places, k.PlaceOf(s.in.mail, s.in.Span))
		}
	}
	return strings.Join(places, ", ")
}

// statementsIn returns as much of a text as can be read.
func statementsIn(text string, d sqlscan.Dialect) []script.Statement {
	s, _ := sqlscan.Parse(text, d) // a plan that has the rest is refused before it runs
	return script.Read(s)
}
