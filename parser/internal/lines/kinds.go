package lines

import (
	"regexp"
	"strings"
)

// A marker recognises one kind of text. It returns how many lines from i are of that kind, or 0.
type marker struct {
	kind Kind
	span func(d *Doc, i int, trimmed string) int
}

// markers are tried in order on each line that is not yet marked.
var markers = []marker{
	{Diff, diffSpan},
	{Signature, signatureSpan},
	{Rule, oneLine(isRule)},
	{Header, oneLine(isHeader)},
	{Trace, oneLine(isTrace)},
	{Profile, profileSpan},
	{Plan, planSpan},
	{Statement, statementSpan},
	{Code, scriptSpan},
	{Code, oneLine(isCode)},
}

func oneLine(is func(string) bool) func(*Doc, int, string) int {
	return func(_ *Doc, _ int, text string) int {
		if len(text) < 400 && is(text) {
			return 1
		}
		return 0
	}
}

func (d *Doc) markKinds() {
	for i := 0; i < len(d.Lines); {
		i += d.mark(i)
	}
	d.markOutput()
}

func (d *Doc) mark(i int) int {
	text := d.trimmed(i)
	if text == "" {
		d.Lines[i].Kind = Blank
	}
	if d.Lines[i].Kind != Text {
		return 1
	}
	for _, m := range markers {
		if n := m.span(d, i, text); n > 0 {
			for j := i; j < i+n; j++ {
				d.Lines[j].Kind = m.kind
			}
			return n
		}
	}
	return 1
}

func (d *Doc) trimmed(i int) string {
	if i < 0 || i >= len(d.Lines) {
		return ""
	}
	text := d.Lines[i].Text
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// alongside reports whether line j exists and is in the same text and quote as line i.
func (d *Doc) alongside(i, j int) bool {
	return j < len(d.Lines) && d.Lines[j].Depth == d.Lines[i].Depth && d.Lines[j].Part == d.Lines[i].Part
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, p := range prefixes {
		if text != "" && text[0] == p[0] && strings.HasPrefix(text, p) {
			return true
		}
	}
	return false
}

func isRule(text string) bool {
	if strings.HasPrefix(text, "```") {
		return len(text) < 12
	}
	return strings.ContainsRune("-=+|*_~#.:", rune(text[0])) && len(text) >= 2 && strings.Trim(text, "-=+|*_~#.: \t") == ""
}

func isHeader(text string) bool {
	name, _, ok := strings.Cut(text[:min(len(text), 20)], ": ")
	if !ok {
		return false
	}
	switch name {
	case "Subject", "From", "To", "Cc", "Date", "Sent", "Message-ID", "Message-Id", "In-Reply-To", "References",
		"Author", "AuthorDate", "Committer", "CommitDate", "CommitterDate", "Commit-ID", "Gitweb", "Discussion", "Link", "Fixes", "Backpatch-through":
		return true
	}
	return strings.HasSuffix(name, "-by") || strings.HasSuffix(name, "-By")
}

var frame = regexp.MustCompile(`^(#\d+\s+(0x[0-9a-f]+|\w+ \()|\[\s*\d+\.\d{6}\] |\[<[0-9a-f]+>\]|at [\w.$]+\(.*\)$)`)

var logLine = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d.* [A-Z]+:|LOG:|ERROR:|FATAL:|DETAIL:|NOTICE:|INFO:|DEBUG:|WARNING:|CONTEXT:|HINT:)`)

var traceEvent = regexp.MustCompile(`\[\d{3}\].* \d+\.\d{6}:`)

func isTrace(text string) bool {
	if len(text) > 20 && (text[4] == '-' || text[0] >= 'A' && text[0] <= 'W' && strings.Contains(text[:10], ":  ")) && logLine.MatchString(text) {
		return true
	}
	return hasPrefix(text, "#", "[", "at ") && frame.MatchString(text) || strings.Contains(text, "+0x") || strings.Contains(text, "] ") && traceEvent.MatchString(text)
}

func isCode(text string) bool {
	switch last := text[len(text)-1]; {
	case last == '{' || text[0] == '}':
		return true
	case last == ';':
		return strings.ContainsAny(text, "=(") && strings.Count(text, " ") < 12 && !strings.Contains(text, "%;")
	case hasPrefix(text, "#include", "#define", "#if", "#endif", "#!", "/*", "*/", "echo ", "export ", "printf ", "for (", "if (", "while ("):
		return true
	case len(text) >= 60 && (text[0] == 'M' && len(text) == 61 && text == strings.ToUpper(text) || len(text) <= 76 && !strings.ContainsAny(text, " ,;|\t.")):
		return true // uuencode or base64
	}
	// A shell assignment: DURATION=10. A value with a unit, or a second value, makes it a result.
	name, value, ok := strings.Cut(text[:min(len(text), 60)], "=")
	value, _, _ = strings.Cut(value, " #")
	return ok && len(name) > 4 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" && strings.ContainsAny(value, `"$(`)
}

// scriptSpan covers a script from its #! to the first sentence, fence or wide gap.
func scriptSpan(d *Doc, i int, text string) int {
	if !hasPrefix(text, "#!") {
		return 0
	}
	j := i + 1
	for ; d.alongside(i, j); j++ {
		line := d.trimmed(j)
		prose := d.trimmed(j-1) == "" && line != "" && line[0] != '#' && !strings.ContainsAny(line, "$=|;") && (strings.Count(line, " ") > 5 || strings.HasSuffix(line, ":") || line[0] >= 'A' && line[0] <= 'Z')
		if prose || hasPrefix(line, "```", "--") || line == "" && d.trimmed(j+1) == "" {
			break
		}
	}
	return j - i
}

// signatureSpan covers a signature or a list's footer.
func signatureSpan(d *Doc, i int, text string) int {
	footer := hasPrefix(text, "Sent via ", "-----BEGIN PGP SIGNATURE") || text[0] == '-' && strings.Contains(text, "(end of broadcast)")
	if !footer && (text != "--" || strings.HasSuffix(d.trimmed(i-1), ":")) {
		return 0
	}
	const longest, longestParagraph = 10, 4
	written, paragraph, j := 0, 0, i+1
	for ; d.alongside(i, j) && j < i+40 && written <= longest; j++ {
		switch {
		case d.trimmed(j) != "":
			written++
		case paragraph == 0 && written > 0:
			paragraph = j - i
		}
	}
	switch {
	case written <= longest:
		return j - i
	case paragraph > 0 && paragraph <= longestParagraph+1:
		return paragraph
	}
	return 1
}
