package script

import (
	"regexp"
	"strings"
)

// A Danger is a line that can do more than run a benchmark.
type Danger struct {
	Line      int
	Text, Why string
}

// These match anywhere, also in quotes and comments: a false alarm costs a flag, and a miss costs the machine.
var dangers = []struct {
	pattern *regexp.Regexp
	why     string
}{
	// pgbench allows spaces and continued lines between the backslash and the word.
	{regexp.MustCompile(`(?i)\\[\s\\]*(shell|setshell|!)`), "runs a program"},
	{regexp.MustCompile(`(?im)^[ \t]*\\(set|o|g|w|echo)\b.*(` + "`" + `|\s\|[^|])`), "runs a program"},
	{copyProgram, "runs a program on the server"},
}

var copyProgram = regexp.MustCompile(`(?is)\bcopy\b.*?\bprogram\b`)

// Dangers lists what in a script needs the user's trust.
func Dangers(text string) (out []Danger) {
	const enough = 10
	for _, d := range dangers {
		for _, at := range d.pattern.FindAllStringIndex(text, enough) {
			start := strings.LastIndexByte(text[:at[1]], '\n') + 1
			line, _, _ := strings.Cut(text[start:], "\n")
			if isArithmetic.MatchString(line) {
				continue
			}
			out = append(out, Danger{1 + strings.Count(text[:start], "\n"), strings.TrimSpace(line), d.why})
		}
	}
	return out
}

// In pgbench's \set, a bar is an operator.
var isArithmetic = regexp.MustCompile(`^[ \t]*\\set [\w :|&()+*/%,<>=.-]*$`)

var privileged = regexp.MustCompile(`(?im)\b(create\s+(extension|tablespace)|language\s+'?(c|internal)\b|copy\b[^;]*\b(from|to)\s+')|^\s*(checkpoint|load)\b`)

// NeedsSuperuser reports whether SQL has a statement that an ordinary role may be refused.
func NeedsSuperuser(text string) bool {
	return privileged.MatchString(text) || copyProgram.MatchString(text)
}
