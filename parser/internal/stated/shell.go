package stated

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hearsay/hearsay/internal/text/pattern"
)

// shellCommand matches a line up to a command that can hold SQL: any prompt, and the start of any loop around it.
var shellCommand = pattern.MustCompile(`^((?:[^'"]{0,60}?[$#%>] ?)?(?:(?:for|while) [^'"]*?; *)?(?:do +)?)` +
	`(?:time +|\w+=(?:'[^']*'|"[^"]*"|\S*) +)*(?:[\w./~${}-]*/)?(?:psql|cat|echo|printf|pgbench)\s`)

// shell reads the SQL in the command that starts at line i, and returns the command's last line.
func (r *reader) shell(i int) (last int, ok bool) {
	line := r.text(i)
	if !strings.Contains(line, "psql") && !strings.Contains(line, "<<") && !strings.Contains(line, "echo ") && !strings.Contains(line, "printf ") {
		return i, false
	}
	const longestLine, longest = 4000, 400
	m := shellCommand.FindStringSubmatch(line[:min(len(line), 300)])
	if m == nil || len(line) > longestLine {
		return i, false
	}
	indent := r.Lines[i].Text[:len(r.Lines[i].Text)-len(line)]
	text, _, _ := strings.Cut(line[len(m[1]):], "; done")
	for last = i; r.budget > 0; last++ {
		r.budget -= 4 * len(text)
		file, err := syntax.NewParser().Parse(strings.NewReader(text+"\n"), "")
		if err == nil && !strings.HasSuffix(text, `\`) {
			found := len(r.scripts)
			for _, s := range file.Stmts {
				r.command(text, s, "", Span{r.Lines[i].End() - len(line), r.Lines[last].End()})
			}
			return last, len(r.scripts) > found
		}
		unfinished := err == nil || syntax.IsIncomplete(err) || strings.Contains(err.Error(), "here-document")
		if !unfinished || !r.follows(i, last+1) || last > i+longest {
			break
		}
		text += "\n" + strings.TrimPrefix(strings.TrimPrefix(r.Lines[last+1].Text, indent), "> ")
	}
	return i, false
}

// command takes the SQL of one command, whose standard input is piped. It returns what the command would print of SQL.
func (r *reader) command(source string, s *syntax.Stmt, piped string, at Span) (printed string) {
	switch c := s.Cmd.(type) {
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return r.command(source, c.Stmt, piped, at)
		}
	case *syntax.BinaryCmd:
		if printed = r.command(source, c.X, piped, at); c.Op != syntax.Pipe {
			printed = ""
		}
		return r.command(source, c.Y, printed, at)
	case *syntax.CallExpr:
		if len(c.Args) > 0 {
			return r.call(callOf(source, c, s.Redirs, piped), at)
		}
	}
	return ""
}

// A call is one program with its words unquoted. Variables stay as they are written.
type call struct {
	program       string
	args          []string
	input, output string // the text that it reads, and the file that it writes
}

func callOf(source string, c *syntax.CallExpr, redirects []*syntax.Redirect, piped string) call {
	out := call{program: path.Base(unquoted(source, c.Args[0].Parts, bareEscapes)), input: piped}
	for _, w := range c.Args[1:] {
		out.args = append(out.args, unquoted(source, w.Parts, bareEscapes))
	}
	for _, to := range redirects {
		switch word := unquoted(source, to.Word.Parts, bareEscapes); {
		case to.Hdoc != nil && to.Word.Lit() != "" && !strings.Contains(to.Word.Lit(), `\`):
			out.input = unquoted(source, to.Hdoc.Parts, documentEscapes)
		case to.Hdoc != nil:
			out.input = unquoted(source, to.Hdoc.Parts, nil)
		case to.Op == syntax.WordHdoc:
			out.input = word
		case to.Op == syntax.RdrIn:
			out.input = include(word)
		case (to.Op == syntax.RdrOut || to.Op == syntax.AppOut) && to.N == nil:
			out.output = word
		}
	}
	return out
}

var (
	bareEscapes     = pattern.MustCompile(`\\(.)`)
	quotedEscapes   = pattern.MustCompile("\\\\([$`\"\\\\])")
	documentEscapes = pattern.MustCompile("\\\\([$`\\\\])")
)

func unquoted(source string, parts []syntax.WordPart, escapes *pattern.Pattern) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if escapes == nil {
				b.WriteString(p.Value)
			} else {
				b.WriteString(escapes.ReplaceAllString(p.Value, "$1"))
			}
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquoted(source, p.Parts, quotedEscapes))
		default:
			end := min(len(source), int(p.End().Offset()))
			b.WriteString(source[min(end, int(p.Pos().Offset())):end])
		}
	}
	return b.String()
}

// include is how psql's own language says to run a file.
func include(file string) string { return `\i ` + file }

func (r *reader) call(c call, at Span) (printed string) {
	add := func(text, file string, driven bool) {
		if text = strings.TrimSpace(text); text != "" {
			r.scripts = append(r.scripts, Script{Text: text + "\n", File: file, Driven: driven, Span: at})
		}
	}
	switch c.program {
	case "psql":
		add(c.psqlScript(), "", false)
	case "pgbench":
		add(c.input, "-", true)
	case "cat":
		if printed = c.input; len(c.args) == 1 && c.output == "" {
			printed = include(c.args[0])
		}
	case "echo", "printf":
		printed = strings.Join(slices.DeleteFunc(slices.Clone(c.args), func(a string) bool { return a == "-e" || a == "-n" }), " ")
		if c.program == "printf" || slices.Contains(c.args, "-e") {
			printed = strings.NewReplacer(`\n`, "\n", `\\`, `\`).Replace(printed)
		}
	}
	if text := strings.TrimSpace(printed); c.output != "" && (isMeta(text) || startsSQL(text) || strings.HasPrefix(text, "--")) {
		add(text, c.output, pgbenchCommand.MatchString(text))
	}
	return printed
}

// psqlOption matches -c and -f, also after options that take no value, as in -Atc.
var psqlOption = pattern.MustCompile(`(?s)^(?:-[aAbeEnqtxX1]*([cf])|--(c)ommand=?|--(f)ile=?)(.*)$`)

// psqlScript returns all that psql is given to run.
func (c call) psqlScript() string {
	var script []string
	for i := 0; i < len(c.args); i++ {
		m := psqlOption.FindStringSubmatch(c.args[i])
		if m == nil {
			continue
		}
		value := m[4]
		if value == "" && i+1 < len(c.args) {
			i++
			value = c.args[i]
		}
		switch value = strings.TrimSpace(value); {
		case value == "-" || value == "":
		case m[1]+m[2]+m[3] == "f":
			script = append(script, include(value))
		case isMeta(value):
			script = append(script, value)
		default:
			script = append(script, strings.TrimSuffix(value, ";")+";")
		}
	}
	return strings.Join(append(script, c.input), "\n")
}
