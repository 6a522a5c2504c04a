package script

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

var (
	// psqlRuns is the meta-commands that are passed on to psql without trust.
	psqlRuns = strings.Fields("set unset gexec if elif else endif")
	// psqlSkips would change where or how long a setup runs, or are pgbench's.
	psqlSkips = strings.Fields("c connect r reset q quit watch restrict unrestrict setrandom sleep aset startpipeline syncpipeline endpipeline")
	// psqlDisplay only shows something, or changes how.
	psqlDisplay = regexp.MustCompile(`^(timing|echo|qecho|warn|pset|[aCfHtTx]|d[A-Za-z]*\+?|[lz]\+?|list|s[fv]\+?|conninfo|p|print)$`)
	// psql acts on these variables. The first keeps an error's text, which can hold anything, out of another.
	psqlOwn   = regexp.MustCompile(`^(ON_ERROR_\w+|AUTOCOMMIT|SINGLE\w+|ECHO\w*|QUIET|VERBOSITY|FETCH_COUNT|HIST\w+|PROMPT\d)$`)
	plainName = regexp.MustCompile(`^\w+$`)
)

// Displays reports whether a meta-command only shows something.
func Displays(c sqlscan.Command) bool { return c.IsMeta() && psqlDisplay.MatchString(c.Name) }

func setsOwn(c sqlscan.Command) bool {
	return (c.Name == "set" || c.Name == "unset") && len(c.Args) > 0 && psqlOwn.MatchString(c.Args[0])
}

func sends(c sqlscan.Command) bool { return (c.Name == "g" || c.Name == "gx") && len(c.Args) == 0 }

func isQuiet(c sqlscan.Command) bool { return Displays(c) || setsOwn(c) || sends(c) }

// LeftOut returns the meta-commands of a psql script that are never run, and whose absence may change what it does.
func LeftOut(s sqlscan.Script) (names []string) {
	for _, c := range s {
		if slices.Contains(psqlSkips, c.Name) {
			names = append(names, `\`+c.Name)
		}
	}
	return names
}

// NeedsPsql reports whether a script is more than statements.
func NeedsPsql(s sqlscan.Script) bool {
	return slices.ContainsFunc(s, func(c sqlscan.Command) bool {
		return c.Rows != nil || c.IsMeta() && !isQuiet(c) && !slices.Contains(psqlSkips, c.Name)
	})
}

// ForPsql writes a script for psql 9.6 or later, which must run with ON_ERROR_STOP in the folder that write puts files in.
//
// How psql cuts text up depends on what has run so far: a variable can open a quote, and a setting can change what closes one.
// So it is not enough that a backslash stands in a string. Of a script with no [Dangers], the only backslashes that psql
// reads, in the text or in a variable, are those of the meta-commands that were checked.
func ForPsql(s sqlscan.Script, write func(content string) (path string, err error)) (string, error) {
	var b strings.Builder
	for i, c := range s {
		switch table, options, plain := copyParts(c); {
		case isQuiet(c) || slices.Contains(psqlSkips, c.Name):
		case plain:
			rows, err := write(*c.Rows)
			if err != nil {
				return "", err
			}
			// A file of its own, since the options may hold a backslash.
			line, err := write(fmt.Sprintf("\\copy %s from '%s' %s\n", table, filepath.Base(rows), options))
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&b, "\\i %s\n", filepath.Base(line))
		case c.IsMeta() || c.Rows != nil || isForMeta(s, i):
			fmt.Fprintln(&b, c)
		case hasBackslash(c) && !isRewritten(s, i):
			fmt.Fprintf(&b, "SELECT pg_catalog.convert_from(pg_catalog.decode('%x', 'hex'), 'UTF8') \\gexec\n", c.SQL())
		default:
			fmt.Fprintf(&b, "%s;\n", strings.TrimSuffix(c.String(), ";"))
		}
	}
	return b.String(), nil
}

func hasBackslash(c sqlscan.Command) bool {
	return strings.Contains(c.String(), `\`)
}

// isForMeta reports whether the i-th command is a statement that the next one sends.
func isForMeta(s sqlscan.Script, i int) bool {
	return i+1 < len(s) && strings.HasPrefix(s[i+1].Name, "g") && !sends(s[i+1]) && !strings.HasSuffix(s[i].SQL(), ";")
}

// isRewritten reports whether psql has to read the i-th command itself, to fill in a variable or to use its rows.
func isRewritten(s sqlscan.Script, i int) bool {
	return isForMeta(s, i) || slices.ContainsFunc(s[i].Tokens, func(t sqlscan.Token) bool {
		return t.Kind == sqlscan.Variable && slices.ContainsFunc(s[:i], func(c sqlscan.Command) bool {
			return c.Name == "gset" || c.Name == "set" && len(c.Args) > 0 && c.Args[0] == strings.Trim(t.Text, `:'"`)
		})
	})
}

var (
	copyIn    = regexp.MustCompile(`(?i)^copy ((?:\w+|"[\w ]+")(?:\.(?:\w+|"[\w ]+"))? ?(?:\((?:[\w, ]|"[\w ]+")*\))?) ?from stdin\b([^\n\r]*);$`)
	copyWords = regexp.MustCompile(`(?i)\b(from|to|program)\b`)
)

// copyParts returns the table and the options of a COPY FROM STDIN that is plain enough to be written as a \copy.
func copyParts(c sqlscan.Command) (table, options string, ok bool) {
	if c.Rows == nil || c.IsMeta() {
		return "", "", false
	}
	m := copyIn.FindStringSubmatch(c.SQL())
	if m == nil || copyWords.MatchString(m[1]) {
		return "", "", false
	}
	return m[1], m[2], true
}

// Filled returns a script's statements with the values that its \set commands, and those before it, give to variables.
// It is for statements that are timed, which psql does not see.
func Filled(before, s sqlscan.Script) (out sqlscan.Script) {
	values := map[string]string{}
	fill := func(variable string) string {
		value, ok := values[strings.Trim(variable, `:'"`)]
		if !ok {
			return variable
		}
		if quote := variable[1:2]; quote == "'" || quote == `"` {
			return quote + strings.ReplaceAll(value, quote, quote+quote) + quote
		}
		return value
	}
	for i, c := range slices.Concat(before, s) {
		if c.Name == "set" && len(c.Args) > 0 {
			value := ""
			for _, arg := range c.Args[1:] {
				if len(arg) > 1 && arg[0] == '\'' {
					arg = strings.ReplaceAll(arg[1:len(arg)-1], "''", "'")
				} else if len(arg) > 1 && arg[0] == ':' {
					arg = fill(arg)
				}
				value += arg
			}
			const longest = 1 << 16 // each \set can double a value
			values[c.Args[0]] = value[:min(len(value), longest)]
		}
		if c.IsMeta() || i < len(before) {
			continue
		}
		c.Tokens = slices.Clone(c.Tokens)
		for j, t := range c.Tokens {
			if t.Kind == sqlscan.Variable {
				c.Tokens[j].Text = fill(t.Text)
			}
		}
		out = append(out, c)
	}
	return out
}
