package lines

import (
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

var (
	profileRow  = regexp.MustCompile(`^[-+|\s]*\d+[.,]\d+%.*\s\[[.k]\](\s|$)|^[-+|\s]*\d+\.\d+%-+`)
	profileHead = regexp.MustCompile(`(?i)symbol name|^#?\s*(overhead|children)\s+(command|self|shared)|^%\s+cumulative|^samples\s+%|^%\s*time\s+seconds|^syscall\s+calls|^time\s+seconds\s+seconds|^Latency histogram`)
)

var profileWords = token.NewNeedles("symbol name", "overhead", "children", "cumulative", "samples", "seconds", "syscall", "histogram")

// profileSpan covers the listings of perf, oprofile, gprof and strace -c.
func profileSpan(d *Doc, i int, text string) int {
	if len(text) > 300 || !strings.Contains(text, "%") && !hasPrefix(text, "#", "Overhead", "Children", "syscall", "time ", "Latency hist") {
		return 0
	}
	if (strings.Contains(text, "%-") || strings.Contains(text, "[.]") || strings.Contains(text, "[k]")) && profileRow.MatchString(text) {
		return 1
	}
	if !profileWords.In(text) || !profileHead.MatchString(text) {
		return 0
	}
	j := i + 1
	for d.alongside(i, j) && d.trimmed(j) != "" {
		j++
	}
	return j - i
}

// planSpan covers the nodes of a query plan, but not the times printed under it.
func planSpan(d *Doc, i int, text string) int {
	isNode := func(s string) bool {
		return len(s) < 2000 && strings.Contains(s, "=") && (strings.Contains(s, "(cost=") || strings.Contains(s, "(actual ") || strings.Contains(s, " loops="))
	}
	if text != "QUERY PLAN" && !isNode(text) {
		return 0
	}
	j := i + 1
	for ; d.alongside(i, j); j++ {
		next := d.trimmed(j)
		lower := strings.ToLower(next[:min(len(next), 20)])
		detail := isNode(next) || len(next) < len(d.Lines[j].Text) || len(next) < 24 && !strings.HasSuffix(next, ":") || hasPrefix(next, "->", "--") ||
			strings.Contains(next, ": ") && isNode(d.trimmed(j+1))
		if next == "" || !detail || hasPrefix(lower, "planning time", "execution time", "total runtime", "time:") {
			break
		}
	}
	return j - i
}

var prompt = regexp.MustCompile(`^(\[\w+\] )?[^\s=]*[-=(][*!]?[#>] *`)

// StripPrompt returns a line without the psql prompt in front of it, and whether there was one.
func StripPrompt(text string) (string, bool) {
	head := text[:min(len(text), 70)]
	if !strings.Contains(head, "=#") && !strings.Contains(head, "-#") && !strings.Contains(head, "=>") && !strings.Contains(head, "*#") {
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
	if len(text) > 2 && text[0] == '\\' && ((text[1]|0x20)-'a' < 26 || text[1] == '!') {
		return true
	}
	var word [8]byte
	n := 0
	for ; n < len(text) && (text[n]|0x20)-'a' < 26; n++ {
		if n == len(word) {
			return false
		}
		word[n] = text[n] | 0x20
	}
	if n < len(text) && !strings.ContainsRune(" ;(\n", rune(text[n])) {
		return false
	}
	switch string(word[:n]) {
	case "select", "insert", "update", "delete", "create", "drop", "alter", "explain", "begin", "commit", "end", "copy", "set",
		"vacuum", "analyze", "truncate", "prepare", "execute", "with", "lock", "call", "do", "rollback", "reset", "merge", "notify", "listen":
		return true
	}
	return false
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
		if strings.HasSuffix(strings.TrimSpace(code), ";") || strings.HasSuffix(line, `\gset`) {
			return j - i + 1
		}
		if line == "" || hasPrefix(line, "Time:") || strings.HasSuffix(line, ".") || strings.HasSuffix(line, ":") {
			break
		}
	}
	// Before 9.6 a line of a pgbench script needs no semicolon.
	if prompted || i > 0 && d.Lines[i-1].Kind == Statement && !strings.HasSuffix(d.trimmed(i-1), ";") && !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ":") {
		return 1
	}
	return 0
}

var commandTag = regexp.MustCompile(`^((INSERT \d+|UPDATE|DELETE|COPY|SELECT|MERGE) \d+|SET|RESET|BEGIN|COMMIT|DO|VACUUM|ANALYZE|(CREATE|DROP|ALTER|TRUNCATE) [A-Z ]+|\(\d+ rows?\)|Timing is on\.)$`)

// markOutput marks what psql printed: command tags, and the rows of a one-row answer.
// A longer answer is left as text, since people show tables of results that way.
func (d *Doc) markOutput() {
	for i := range d.Lines {
		text := d.trimmed(i)
		if d.Lines[i].Kind != Text || len(text) > 30 || len(text) < 2 || text[0] != '(' && text[0]|0x20 == text[0] {
			continue
		}
		if text[0] != '(' && text[0] != 'T' && text[1]|0x20 == text[1] || !commandTag.MatchString(text) {
			continue
		}
		d.Lines[i].Kind = Output
		if text == "(1 row)" && i >= 3 && d.Lines[i-2].Kind == Rule && !strings.Contains(d.Lines[i-1].Text, "|") {
			d.Lines[i-1].Kind, d.Lines[i-3].Kind = Output, Output
		}
	}
}
