package outline

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

// planSpan covers the nodes of a query plan, but not the times printed under it.
func planSpan(d *Doc, i int, text string) int {
	if text != "QUERY PLAN" && !isPlanNode(text) {
		return 0
	}
	j := i + 1
	for ; d.alongside(i, j) && d.trimmed(j) != ""; j++ {
		next := d.trimmed(j)
		if !d.isPlanDetail(j) || hasPrefix(strings.ToLower(next[:min(len(next), 20)]), "planning time", "execution time", "total runtime", "time:") {
			break
		}
	}
	return j - i
}

func isPlanNode(text string) bool {
	return strings.Contains(text, "=") &&
		(strings.Contains(text, "(cost=") || strings.Contains(text, "(actual time") || strings.Contains(text, "(actual rows") || strings.Contains(text, " loops="))
}

func (d *Doc) isPlanDetail(j int) bool {
	text := d.trimmed(j)
	indented := len(text) < len(d.Lines[j].Text)
	wrapped := len(text) < 24 && !endsIn(text, ":") || strings.Contains(text, "rows=")
	between := strings.Contains(text, ": ") && isPlanNode(d.trimmed(j+1))
	return indented || wrapped || between || isPlanNode(text) || hasPrefix(text, "->", "--")
}

var prompt = regexp.MustCompile(`^(\[\w+\] )?[^\s=]*[-=(][*!]?[#>] *`)

// StripPrompt returns a line without the psql prompt in front of it, and whether there was one.
func StripPrompt(text string) (string, bool) {
	head := text[:min(len(text), 70)]
	if !strings.ContainsAny(head, "#>") {
		return text, false
	}
	found := prompt.FindString(text)
	rest := text[len(found):]
	if found == "" || strings.Contains(found, ">") && !OpensStatement(rest) {
		return text, false
	}
	return rest, true
}

// OpensStatement reports whether text starts with an SQL verb or a backslash command.
func OpensStatement(text string) bool {
	if len(text) > 2 && text[0] == '\\' && (token.IsLetter(text[1]) || text[1] == '!') {
		return true
	}
	var word [8]byte
	n := 0
	for ; n < len(text) && token.IsLetter(text[n]); n++ {
		if n == len(word) {
			return false
		}
		word[n] = text[n] | 0x20
	}
	return (n == len(text) || strings.IndexByte(" ;(\n", text[n]) >= 0) && sqlVerbs.Has(string(word[:n]))
}

// statementSpan covers an SQL statement up to its semicolon, or a backslash command.
func statementSpan(d *Doc, i int, text string) int {
	text, prompted := StripPrompt(text)
	if !prompted && !OpensStatement(text) {
		return 0
	}
	if hasPrefix(text, `\`) {
		return 1
	}
	const longest = 40
	for j := i; d.alongside(i, j) && j < i+longest; j++ {
		line := d.trimmed(j)
		code, _, _ := strings.Cut(line, " --")
		if endsIn(strings.TrimSpace(code), ";") || strings.HasSuffix(line, `\gset`) {
			return j - i + 1
		}
		if line == "" || hasPrefix(line, "Time:") || endsIn(line, ".:") {
			break
		}
	}
	// Before 9.6 a line of a pgbench script needs no semicolon.
	inScript := i > 0 && d.Lines[i-1].Genre == Session && !endsIn(d.trimmed(i-1), ";") && !endsIn(text, ".:")
	return count(prompted || inScript)
}

var hostPrompt = regexp.MustCompile(`^(\[[^\]\n]*[@~][^\]\n]*\] ?|[\w.-]+@[\w.-]+[: ][^\s$#]* ?|[\w.-]*:?(~|~?/[\w./-]*) ?)[$#%] +`)

// shellPrompt returns a line without the shell's prompt in front of it, and whether there was one.
func shellPrompt(text string) (string, bool) {
	if len(text) > 3 && text[0] == '$' && (text[1] == ' ' || isCommand(text[1:])) {
		return unindented(text[1:]), true
	}
	if hasPrefix(text, "# ", "+ ") {
		return text[2:], isCommand(text[2:]) // or else it is a heading, a comment or a variant
	}
	head := text[:min(len(text), 80)]
	if !strings.Contains(head, "$ ") && !strings.Contains(head, "# ") && !strings.Contains(head, "% ") {
		return text, false
	}
	found := hostPrompt.FindString(head)
	return text[len(found):], found != ""
}

// isCommand reports whether text is a program's name with options or a path after it.
func isCommand(text string) bool {
	program, rest, _ := strings.Cut(text, " ")
	if hasPrefix(program, "./", "/") {
		return !endsIn(program, ":") && !hasPrefix(program, "//") && !hasPrefix(unindented(rest), "=")
	}
	if program == "" || program[0] < 'a' || program[0] > 'z' || endsIn(program, ":,") {
		return false
	}
	takesWords := wrappers.Has(program) && rest != "" && !strings.Contains(rest, ": ")
	return takesWords || hasPrefix(rest, "/", "./", "if=") || len(rest) > 1 && rest[0] == '-' && (rest[1] == '-' || token.IsLetter(rest[1]))
}

// commandSpan covers a shell command with the lines that it was broken or wrapped onto.
func commandSpan(d *Doc, i int, text string) int {
	if _, prompted := shellPrompt(text); !prompted && !d.isBareCommand(i, text) || strings.Contains(text, " => ") {
		return 0
	}
	j := i + 1
	for ; d.alongside(i, j) && d.trimmed(j) != ""; j++ {
		next := d.trimmed(j)
		option := len(next) > 2 && next[0] == '-' && (token.IsLetter(next[1]) || next[1] == '-' && token.IsLetter(next[2]))
		if !endsIn(d.trimmed(j-1), `\`) && !option {
			break
		}
	}
	return j - i
}

// isBareCommand reports whether a line with no prompt is a command all the same.
func (d *Doc) isBareCommand(i int, text string) bool {
	if endsIn(text, ":.,") || strings.Contains(text, ": ") || strings.Contains(text, ", ") || wideGaps(text) > 1 || d.isWrapped(max(0, i-1)) && i > 0 {
		return false
	}
	return endsIn(text, `\`) && len(text) > 12 || isCommand(text) && strings.Count(text, " -")+strings.Count(text, "=") >= 2
}

// Typed returns a line of a session without its prompt, and whether it is SQL and not a shell command.
func Typed(l *Line) (tokens token.List, sql bool) {
	text, sql := StripPrompt(unindented(l.Text))
	if !sql {
		if sql = OpensStatement(text); !sql {
			text, _ = shellPrompt(text)
		}
	}
	for tokens = l.Tokens; len(tokens) > 0 && tokens[0].Start < l.End()-len(text); {
		tokens = tokens[1:]
	}
	return tokens, sql
}

var commandTag = regexp.MustCompile(`^((INSERT \d+|UPDATE|DELETE|COPY|SELECT|MERGE) \d+|SET|RESET|BEGIN|COMMIT|DO|VACUUM|ANALYZE|` +
	`REINDEX|CLUSTER|CHECKPOINT|PREPARE|ROLLBACK|(CREATE|DROP|ALTER|TRUNCATE) [A-Z ]+|\(\d+ rows?\)|Timing is on\.)$`)

// markAnswers marks what psql printed: command tags, and the rows of a one-row answer.
// A longer answer is left as text, since people show tables of results that way.
func (d *Doc) markAnswers() {
	for i := range d.Lines {
		text := d.trimmed(i)
		if g := d.Lines[i].Genre; g != Prose && g != Session || len(text) > 30 || len(text) < 2 {
			continue
		}
		if !hasPrefix(text, "(", "Timing") && !isCapital(text[1]) || !commandTag.MatchString(text) {
			continue
		}
		d.Lines[i].Genre = Output
		if text == "(1 row)" && i >= 3 && d.Lines[i-2].Genre == Rule && !strings.Contains(d.Lines[i-1].Text, "|") {
			d.Lines[i-1].Genre, d.Lines[i-3].Genre = Output, Output
		}
	}
}
