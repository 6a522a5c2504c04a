package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// A Danger is a command that may do more than run a benchmark.
type Danger struct {
	Line      int
	Text, Why string
}

// Dangers lists the first commands of a script that need the user's trust.
func Dangers(s sqlscan.Script, d sqlscan.Dialect) (out []Danger) {
	const enough = 10
	for i, c := range s {
		if why := cmp.Or(danger(c, d), misread(s, i, d)); why != "" && len(out) < enough {
			text, _, _ := strings.Cut(c.String(), "\n")
			out = append(out, Danger{c.Line, text, why})
		}
	}
	return out
}

var (
	// The server refuses this to an ordinary role, however it is put together. The pattern only says so early.
	copyProgram = regexp.MustCompile(`(?is)\bcopy\b.*?\b(from|to)\s+program\b`)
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
)

func harmless(c sqlscan.Command, d sqlscan.Dialect) bool {
	args := strings.Join(c.Args, " ")
	if d == sqlscan.Pgbench {
		return slices.Contains(pgbenchCommands, strings.ToLower(c.Name)) && expression.MatchString(args)
	}
	switch {
	case strings.Contains(args, "`"):
		return false
	case c.Name == "set" || c.Name == "unset": // psql reads a value again where it is used, so a backslash there can start a command
		return !strings.Contains(args, `\`) && (args == "" || plainName.MatchString(c.Args[0]))
	case strings.HasPrefix(c.Name, "g"): // an argument is a file or a pipe, and \gset gives a variable any value
		return args == "" && (sends(c) || c.Name == "gexec")
	case slices.Contains(psqlRuns, c.Name):
		return expression.MatchString(args)
	}
	return Displays(c) || slices.Contains(psqlSkips, c.Name)
}

// misread says why psql could take a part of the i-th command for a meta-command, or returns "". [ForPsql] has the reasons.
func misread(s sqlscan.Script, i int, d sqlscan.Dialect) string {
	switch _, _, plain := copyParts(s[i]); {
	case d != sqlscan.Psql || s[i].IsMeta() || plain:
	case s[i].Rows != nil:
		return "has rows that psql could take for commands"
	case hasBackslash(s[i]) && isRewritten(s, i):
		return "has a backslash that psql could take for a command"
	}
	return ""
}
