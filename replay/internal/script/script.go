// Package script reads the SQL and pgbench scripts that mail holds. It ports old ones and finds what is dangerous in them.
package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/sqlscan"
)

var (
	setRandom = regexp.MustCompile(`(?im)^[ \t]*\\setrandom +(\w+) +(\S+) +(\S+)(?: +(uniform|gaussian|exponential)(?: +(\S+))?)?[ \t]*$`)
	verb      = regexp.MustCompile(`(?i)^(\\|(select|insert|update|delete|create|drop|alter|begin|commit|end|rollback|lock|truncate|vacuum|analyze|savepoint|release|start)\b)`)
	oldTable  = regexp.MustCompile(`(?i)\b(from|update|into|join|table)(\s+)(accounts|branches|tellers|history)\b`)
	ownTables = regexp.MustCompile(`(?i)\bpgbench_(accounts|branches|tellers|history)\b`)
)

// Port rewrites a pgbench script for version 9.6 and later, keeping its lines, and says what it changed.
// In an old script a line is a statement; setup is what makes the script's own tables.
func Port(text, setup string, old bool) (ported string, changes []string) {
	change := func(to, what string) {
		if to != text {
			text, changes = to, append(changes, what)
		}
	}
	old = old || setRandom.MatchString(text) || !strings.Contains(text, ";")
	change(setRandom.ReplaceAllStringFunc(text, func(line string) string {
		m := setRandom.FindStringSubmatch(line)
		if m[5] == "" {
			return fmt.Sprintf(`\set %s random(%s, %s)`, m[1], m[2], m[3])
		}
		return fmt.Sprintf(`\set %s random_%s(%s, %s, %s)`, m[1], strings.ToLower(m[4]), m[2], m[3], m[5])
	}), `\setrandom is written as \set with random()`)
	if old {
		change(endStatements(text), "each statement is ended with a semicolon")
	}
	if !creates(setup+text, oldTable) {
		change(oldTable.ReplaceAllString(text, "$1${2}pgbench_$3"), "pgbench's tables have their present names")
	}
	return text, changes
}

// endStatements leaves a line open where the next cannot start a statement, since mail wraps long ones.
func endStatements(text string) string {
	lines := strings.Split(text, "\n")
	next := `\`
	for i := len(lines) - 1; i >= 0; i-- {
		line := strings.TrimSpace(lines[i])
		if line == "" || strings.HasPrefix(line, "--") {
			continue
		}
		if verb.MatchString(next) && !strings.Contains(line, `\`) && !strings.Contains(line, "--") && !strings.ContainsAny(line[len(line)-1:], ";(,") {
			lines[i] = strings.TrimRight(lines[i], " \t") + ";"
		}
		next = line
	}
	return strings.Join(lines, "\n")
}

var createTable = regexp.MustCompile(`(?i)\bcreate\s+(\w+\s+)?table\s+(?:if not exists\s+)?(\w+)`)

func creates(text string, tables *regexp.Regexp) bool {
	for _, m := range createTable.FindAllStringSubmatch(text, -1) {
		if tables.MatchString("table " + m[2]) {
			return true
		}
	}
	return false
}

// NeedsPgbenchTables reports whether SQL uses the tables of pgbench -i without making them.
func NeedsPgbenchTables(text string) bool {
	return ownTables.MatchString(text) && !creates(text, ownTables)
}

var writing = regexp.MustCompile(`(?i)\b(insert|update|delete|merge|create|drop|alter|truncate|copy|vacuum|cluster|reindex|refresh|call|do|execute|into|nextval)\b`)

// Writes reports whether SQL may change data.
func Writes(text string) bool { return writing.MatchString(text) }

var building = regexp.MustCompile(`(?im)^\s*(create|insert|alter\s+(table|index|sequence)|copy|analy[sz]e|vacuum|cluster)\b`)

// Builds reports whether SQL makes or fills tables.
func Builds(text string) bool { return building.MatchString(text) }

var (
	readsTable = regexp.MustCompile(`(?i)\b(?:from|join|update|into)\s+([a-z_]\w*)(\s*[(.])?`)
	definedAs  = regexp.MustCompile(`(?i)\b(?:(?:table|view|sequence)\s+(\w+)|(\w+)(?:\s*\([\w, ]*\))?\s+as\s*(?:materialized\s*)?\()`)
	notTable   = regexp.MustCompile(`(?i)^(pg_\w+|set|only|lateral|stdin|program|skip|nowait|of)$`)
	noClause   = regexp.MustCompile(`(?is)'[^']*'|--[^\n]*|\$\$.*?\$\$|\b(extract|substring|trim|overlay)\s*\([^)]*\)|\b(distinct\s+from|for\s+(no\s+key\s+)?update|do\s+update)\b`)
)

// UnknownTables returns the tables that SQL uses and that neither it nor pgbench makes.
func UnknownTables(text string) (names []string) {
	known := map[string]bool{}
	for _, m := range definedAs.FindAllStringSubmatch(strings.ReplaceAll(strings.ToLower(text), "if not exists", ""), -1) {
		known[m[1]+m[2]] = true
	}
	for _, m := range readsTable.FindAllStringSubmatch(noClause.ReplaceAllString(text, " ; "), -1) {
		call := m[2] != "" && !strings.HasPrefix(strings.ToLower(m[0]), "into")
		if name := strings.ToLower(m[1]); !call && !known[name] && !notTable.MatchString(name) && !ownTables.MatchString(name) {
			known[name], names = true, append(names, name)
		}
	}
	return names
}

var usesModule = regexp.MustCompile(`(?i)\bcreate extension\b|^load '`)

// UsesModules reports whether a script asks for an extension or a library.
func UsesModules(s sqlscan.Script) bool {
	return slices.ContainsFunc(s, func(c sqlscan.Command) bool { return usesModule.MatchString(c.SQL()) })
}
