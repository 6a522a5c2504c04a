package outline

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
)

func isCode(text string) bool {
	switch {
	case endsIn(text, "{") || text[0] == '}':
		return true
	case endsIn(text, ";"):
		return strings.ContainsAny(text, "=(") && strings.Count(text, " ") < 12 && !strings.Contains(text, "%;")
	case hasPrefix(text, "#include", "#define", "#if", "#endif", "#!", "/*", "*/", "echo ", "export ", "printf "):
		return true
	case hasPrefix(text, "for (", "if (", "while ("), strings.Contains(text, "$((") || strings.HasSuffix(text, "; do"):
		return true
	}
	// A shell assignment of a quoted or worked-out value. With a plain number it may be a result.
	name, value, ok := strings.Cut(text[:min(len(text), 60)], "=")
	value, _, _ = strings.Cut(value, " #")
	return ok && len(name) > 4 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" && strings.ContainsAny(value, `"$(`)
}

// isOptions reports whether a line is options of a command that was broken over lines.
func isOptions(text string) bool {
	if len(text) < 4 || text[0] != '-' || strings.Contains(text, "=>") || strings.Contains(text, ": ") {
		return false
	}
	if strings.HasPrefix(text, "--") && token.IsLetter(text[2]) && strings.Contains(text, " --") {
		return true
	}
	name, _, assigned := strings.Cut(strings.TrimLeft(text, "-"), "=")
	return assigned && name != "" && token.IsLetter(name[0]) && strings.Count(name, " ") == strings.Count(name, " -")
}

// scriptSpan covers a script from its #! to the first sentence, fence or wide gap.
func scriptSpan(d *Doc, i int, text string) int {
	if !hasPrefix(text, "#!") {
		return 0
	}
	indent := len(d.Lines[i].Text) - len(text)
	j := i + 1
	for ; d.alongside(i, j); j++ {
		line := d.trimmed(j)
		outdented := line != "" && len(d.Lines[j].Text)-len(line) < indent
		if outdented && d.trimmed(j-1) == "" || indent == 0 && d.opensProse(j) {
			break
		}
		if _, typed := shellPrompt(line); typed && line[0] != '#' || hasPrefix(line, "```", "---") || line == "" && d.trimmed(j+1) == "" {
			break
		}
	}
	return j - i
}

func (d *Doc) opensProse(j int) bool {
	line := d.trimmed(j)
	if d.trimmed(j-1) != "" || line == "" || line[0] == '#' || strings.ContainsAny(line, "$=|;") {
		return false
	}
	return strings.Count(line, " ") > 7 || endsIn(line, ":") || isCapital(line[0])
}

// listingSpan covers source code that is printed with its line numbers.
func listingSpan(d *Doc, i int, text string) int {
	first, coded := lineNumber(text)
	if first == 0 {
		return 0
	}
	j := i + 1
	for ; d.alongside(i, j) || j < len(d.Lines) && d.trimmed(j) != "" && d.Lines[j].Depth == d.Lines[i].Depth+1; j++ { // ">" marks the line at fault
		n, code := lineNumber(d.trimmed(j))
		if n != first+j-i {
			break
		}
		coded = coded || code
	}
	if !coded || j-i < 2 && !strings.Contains(text, " | ") {
		return 0
	}
	return j - i
}

// lineNumber returns the number that a line starts with, or 0, and whether the rest looks like code.
func lineNumber(text string) (n int, code bool) {
	i := 0
	for ; i < len(text) && i < 6 && token.IsDigit(text[i]); i++ {
		n = 10*n + int(text[i]-'0')
	}
	if i < len(text) && text[i] != ' ' && text[i] != '\t' {
		return 0, false
	}
	return n, n > 0 && endsIn(text, ";{}")
}
