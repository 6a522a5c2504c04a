package prose

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var (
	namesScript = pattern.MustCompile(`(?i)\b(custom|pgbench|test|benchmark|attached|following|my|our|own|this|modified)\s+(script|workload|transaction)|\.sql\b`)
	// builtinWords are how people speak of pgbench's own scripts.
	builtinWords = map[string]*pattern.Pattern{
		"select-only":   pattern.MustCompile(`(?i)\b(read|select)[- ]?only\b`),
		"simple-update": pattern.MustCompile(`(?i)\bsimple[- ]update\b`),
		"tpcb-like": pattern.MustCompile(`(?i)\btpc-?b\b|\bread[-/ ]write\b|\b(default|standard|stock|plain|regular|normal|usual)\s+pgbench\b|` +
			`\bpgbench('s)?\s+(default|standard)\b|\b(default|standard)\s+(script|workload|transaction|test)\b`),
	}
)

// builtinIn returns a text if it names one of pgbench's scripts.
func builtinIn(text string) string {
	for _, words := range builtinWords {
		if words.MatchString(text) {
			return text
		}
	}
	return ""
}

// NamesScript reports whether a text speaks of a script other than pgbench's own.
func NamesScript(text string) bool { return namesScript.MatchString(text) }

// Builtins returns those of pgbench's scripts that a row's label names, or else a text.
func Builtins(label, text string) []string {
	return list.Only(slices.Sorted(maps.Keys(builtinWords)), func(name string) bool { return builtinWords[name].MatchString(cmp.Or(builtinIn(label), text)) })
}

// NamedCommand returns the command that a claim names in words, as commit messages do: "1.07x for read-only pgbench".
func NamedCommand(c parser.Claim) []parser.Command {
	// A sentence may go on to other cases, so only the clause of this one counts.
	for clause := range strings.SplitSeq(c.Text, ", ") {
		if !strings.Contains(clause, c.Phrase) || !plainly.MatchString(clause) || qualified.MatchString(withOthers.ReplaceAllString(clause, "")) {
			continue
		}
		if name := parser.ParseConditions(parser.Mail{Body: clause}).Workload; workload.IsBuiltin("pgbench", name) {
			return []parser.Command{{Config: parser.Config{Tool: "pgbench", Workload: name}, Source: c.Source}}
		}
	}
	return nil
}

var (
	plainly = regexp.MustCompile(`(?i)\b(for|in|on|of) (plain )?([\w/-]+ pgbench|pgbench [\w/-]+)\b`)
	// qualified is a clause that speaks of more than the plain script, or of more than this change.
	qualified = regexp.MustCompile(`(?i)\b(when|with|if|while|using|commits|patches)\b`)
)

// withOthers is how a commit's message says that a measurement was of other commits too.
var withOthers = regexp.MustCompile(`(?i)\b(?:and|with|plus) (?:the )?(\w+ )?` +
	`(preceding|previous|prior|earlier|last|following|next|subsequent|upcoming|later) (\w+ )?(commit|patch)(e?s)?\b`)

// OtherCommits reports whether a claim is also of other commits than its own. If those are the n just before it, it returns n.
func OtherCommits(sentence string) (n int, shared bool) {
	at := withOthers.FindStringIndex(sentence)
	if at == nil || compared.MatchString(sentence[:at[0]]) {
		return 0, false
	}
	m := withOthers.FindStringSubmatch(strings.ToLower(sentence))
	count := strings.TrimSpace(m[1] + m[3])
	switch {
	case !slices.Contains([]string{"preceding", "previous", "prior", "last"}, m[2]):
	case m[5] == "" && count == "":
		n = 1
	default:
		if n, _ = strconv.Atoi(count); n == 0 { // or else it is a word
			n = 1 + slices.Index([]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}, count)
		}
	}
	return n, true
}

// compared ends the words before a commit that is the other side, and no part of the change.
var compared = regexp.MustCompile(`(?i)\b(than|compared|comparison|as) $`)

var saysScale = regexp.MustCompile(`(?i)\bscal(?:e|ing)(?: factor)?(?: of)?[ =]+(\d{1,5})(?:[ ),;]|\.?$)`)

// Scale returns the scale that a sentence gives, or 0.
func Scale(sentence string) (scale int) {
	if m := saysScale.FindStringSubmatch(sentence); m != nil {
		scale, _ = strconv.Atoi(m[1]) // it matched
	}
	return scale
}

var mysql = pattern.MustCompile(`(?i)\b(mysql|mariadb|innodb)`)

// OnMySQL reports whether the benchmark ran on MySQL.
func (t *Text) OnMySQL() bool {
	lower := strings.ToLower(t.mail.Body)
	return mysql.MatchString(lower) && !strings.Contains(lower, "pgsql") && !strings.Contains(lower, "postgres")
}
