// Package script reads the SQL and pgbench scripts that mail holds. It tells what a statement is for and what a workload lacks,
// ports old scripts, finds what is dangerous in them, and writes them for psql.
package script

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	setRandom = regexp.MustCompile(`(?im)^[ \t]*\\setrandom +(\w+) +(\S+) +(\S+)(?: +(uniform|gaussian|exponential)(?: +(\S+))?)?[ \t]*$`)
	verb      = regexp.MustCompile(`(?i)^(\\|(select|insert|update|delete|create|drop|alter|begin|commit|end|rollback|lock|truncate|vacuum|analyze|savepoint|release|start)\b)`)
	// With no semicolon after it, such a line shows that the script is an old one.
	framesItself = regexp.MustCompile(`(?im)^\s*begin\s*$`)
	oldTable     = regexp.MustCompile(`(?i)\b(from|update|into|join|table)(\s+)(accounts|branches|tellers|history)\b`)
	ownTables    = regexp.MustCompile(`(?i)\bpgbench_(accounts|branches|tellers|history)\b`)
)

// Port rewrites a pgbench script for version 9.6 and later, keeping its lines, and says what it changed.
// In an old script a line is a statement; setup is what makes the script's own tables.
func Port(text, setup string, old bool) (ported string, changes []string) {
	change := func(to, what string) {
		if to != text {
			text, changes = to, append(changes, what)
		}
	}
	old = old || setRandom.MatchString(text)
	change(setRandom.ReplaceAllStringFunc(text, func(line string) string {
		m := setRandom.FindStringSubmatch(line)
		if m[5] == "" {
			return fmt.Sprintf(`\set %s random(%s, %s)`, m[1], m[2], m[3])
		}
		return fmt.Sprintf(`\set %s random_%s(%s, %s, %s)`, m[1], strings.ToLower(m[4]), m[2], m[3], m[5])
	}), `\setrandom is written as \set with random()`)
	if old || !strings.Contains(text, ";") && framesItself.MatchString(text) {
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
		if verb.MatchString(next) && !goesOn(line, next) && !strings.Contains(line, `\`) && !strings.Contains(line, "--") && !strings.ContainsAny(line[len(line)-1:], ";(,") {
			lines[i] = strings.TrimRight(lines[i], " \t") + ";"
		}
		next = line
	}
	return strings.Join(lines, "\n")
}

var wantsQuery = regexp.MustCompile(`(?i)^insert\s+into\s+[\w.]+\s*(\([^()]*\))?$|\b(as|union|all|except|intersect)$`)

// goesOn reports whether a line cannot be a statement without the query on the next.
func goesOn(line, next string) bool {
	return wantsQuery.MatchString(line) && !strings.HasPrefix(next, `\`)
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
