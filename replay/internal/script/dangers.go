package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/sqlscan"
)

// A Danger is a command that may do more than run a benchmark.
type Danger struct {
	Line      int
	Text, Why string
}

// Dangers lists the first commands of a script that need the user's trust.
func Dangers(s sqlscan.Script, d sqlscan.Dialect) (out []Danger) {
	const enough = 10
	for _, c := range s {
		if why := danger(c, d); why != "" && len(out) < enough {
			text, _, _ := strings.Cut(c.String(), "\n")
			out = append(out, Danger{c.Line, text, why})
		}
	}
	return out
}

var (
	// The server refuses this to an ordinary role, however it is put together. The pattern only says so early.
	copyProgram = regexp.MustCompile(`(?is)\bcopy\b.*?\bprogram\b`)
	// Before 9.6 pgbench knows no quotes, and takes a line in a string for a command.
	quotedShell = regexp.MustCompile(`(?i)\\[^a-z]*(set)?shell`)
	// This only words a refusal. What is refused is all that is not known to be harmless.
	startsProgram = regexp.MustCompile(`(?i)^\\(shell|setshell|!)|` + "`" + `|^\\(g|gx|o|out|w|write) \||^\\copy .*\bprogram\b`)
)

// danger says why a command needs trust, or returns "".
func danger(c sqlscan.Command, d sqlscan.Dialect) string {
	switch text := c.String(); {
	case c.IsMeta() && harmless(c, d):
	case c.IsMeta() && startsProgram.MatchString(text):
		return "runs a program"
	case c.IsMeta():
		return "is not a meta-command that is known to be harmless"
	case copyProgram.MatchString(c.SQL()):
		return "runs a program on the server"
	case d == sqlscan.Pgbench && quotedShell.MatchString(text):
		return "has a shell command in quotes, which an old pgbench would run"
	}
	return ""
}

var (
	// pgbenchCommands compute, wait, branch or group statements. pgbench never reads a variable's value as a command.
	pgbenchCommands = strings.Fields("set setrandom sleep if elif else endif gset aset startpipeline syncpipeline endpipeline")
	// Their arguments are names and expressions.
	expression = regexp.MustCompile(`^[\w\x{80}-\x{10ffff} :.,()+*/%<>=!&|#~^-]*$`)

	// psqlDisplay only shows something, or changes how.
	psqlDisplay = regexp.MustCompile(`^(timing|echo|qecho|warn|pset|[aCfHtTx]|d[A-Za-z]*\+?|[lz]\+?|list|s[fv]\+?|conninfo|p|print)$`)
	// psqlSession changes only psql's own state.
	psqlSession = strings.Fields("set unset c connect r reset q quit watch restrict unrestrict")
)

func harmless(c sqlscan.Command, d sqlscan.Dialect) bool {
	args := strings.Join(c.Args, " ")
	if d == sqlscan.Pgbench {
		return slices.Contains(pgbenchCommands, strings.ToLower(c.Name)) && expression.MatchString(args)
	}
	switch {
	case strings.Contains(args, "`"):
		return false
	case c.Name == "set": // psql reads a value again where it is used, so a backslash there can start a command
		return !strings.Contains(args, `\`)
	case c.Name == "g" || c.Name == "gx": // an argument is a file or a pipe
		return args == ""
	}
	return psqlDisplay.MatchString(c.Name) || slices.Contains(psqlSession, c.Name) || slices.Contains(pgbenchCommands, c.Name)
}

// LeftOut returns the meta-commands of a psql script whose absence may change what it does.
// A replay sends the statements itself, and never starts psql.
func LeftOut(s sqlscan.Script) (names []string) {
	for _, c := range s {
		sends := c.Name == "g" || c.Name == "gx"
		if c.IsMeta() && !sends && !psqlDisplay.MatchString(c.Name) {
			names = append(names, `\`+c.Name)
		}
	}
	return names
}

var privileged = regexp.MustCompile(`(?im)\b(create\s+(extension|tablespace)|language\s+'?(c|internal)\b|copy\b[^;]*\b(from|to)\s+')|^\s*(checkpoint|load)\b`)

// NeedsSuperuser reports whether SQL has a statement that an ordinary role may be refused.
func NeedsSuperuser(text string) bool {
	return privileged.MatchString(text) || copyProgram.MatchString(text)
}
