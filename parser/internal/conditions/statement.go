package conditions

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/outline"
)

const explain = `(?:explain\s*(?:\([^)]*\)|(?:analy[sz]e|verbose|\s)*)\s*)?`

var (
	startsStatement = pattern.MustCompile(`^(?:(?i:` + explain + `(?:select \S+ .*from|insert into|update (?:\S+ ){1,3}set|delete from|create (?:unique )?index))|` +
		`(?i:` + explain + `)(?:SELECT|COPY|VACUUM|REINDEX|CLUSTER))\b`)
	verb   = pattern.MustCompile(`(?is)^[\s(]*` + explain + `\\?(select|insert|update|delete|merge|copy|vacuum|analyze|reindex|cluster|truncate|create\s+(?:unique\s+)?index)\b`)
	prompt = pattern.MustCompile(`^\s*[\w@:\[\]./]*[=(-]\*?[#>]`)
)

// statementKind returns sql-select or the like, or "".
func statementKind(sql string) string {
	m := verb.FindStringSubmatch(sql)
	if m == nil {
		return ""
	}
	if name := strings.ToLower(m[1]); !strings.HasPrefix(name, "create") {
		return "sql-" + name
	}
	return "sql-create-index"
}

// typedBefore returns the statement that a timing answers, or "" if prose stands between.
func (r *Reader) typedBefore(at int) string {
	const reach, mostProse = 500, 2 // a heading such as "patched:" is prose too
	lines, i := r.doc.Lines, r.doc.LineAt(at)
	voice, first := lines[i].Voice, max(0, i-reach)
	for prose := 0; lines[i].Genre != outline.Session; i-- {
		if lines[i].Genre == outline.Prose {
			prose++
		}
		if i == first || prose > mostProse || lines[i].Voice != voice && lines[i].Genre != outline.Blank {
			return ""
		}
	}
	sql := ""
	for ; i >= first && lines[i].Genre == outline.Session && !strings.HasPrefix(prompt.ReplaceAllString(lines[i].Text, ""), ` \t`); i-- {
		sql = prompt.ReplaceAllString(lines[i].Text, "") + "\n" + sql
	}
	sql = strings.TrimRight(sql, "; \n")
	return sql[strings.LastIndexByte(sql, ';')+1:]
}

// inWords is how labels name each kind of statement.
var inWords = []struct {
	kind  string
	words *pattern.Pattern
}{
	{"sql-insert", pattern.MustCompile(`\binserts?\b`)},
	{"sql-update", pattern.MustCompile(`\bupdates?\b`)},
	{"sql-delete", pattern.MustCompile(`\bdeletes?\b`)},
	{"sql-copy", pattern.MustCompile(`\bcopy (?:from|to|binary)\b`)},
	{"sql-create-index", pattern.MustCompile(`\b(?:create index|index (?:build|creation))\b`)},
	{"sql-select", pattern.MustCompile(`\b(?:selects?|order ?by|group ?by|(?:index|seq|sequential) scans?)\b`)},
}

// circumstance makes a statement the setting of a figure, and not what was timed: "after 1000 updates".
var circumstance = pattern.MustCompile(`\b(?:after|before|during|while|concurrent|without|no|per)\b`)

// statementInLabel returns the one kind of statement that a label names, or "".
func statementInLabel(label string) (kind string) {
	if label = strings.ToLower(label); !hasAny(label, "insert", "update", "delete", "copy", "index", "select", "by", "scan") {
		return ""
	}
	for part := range strings.SplitSeq(label, ", ") {
		for _, w := range inWords {
			if at := w.words.FindStringIndex(part); at != nil && !circumstance.MatchString(part[:at[0]]) {
				if kind != "" && kind != w.kind {
					return ""
				}
				kind = w.kind
			}
		}
	}
	return kind
}

var namedStatement = pattern.MustCompile(`\b(?:COPY (?:FROM|TO|BINARY)|CREATE INDEX|REINDEX|VACUUM|INSERT|UPDATE|DELETE|MERGE|SELECT)\b`)

// statements is the kinds of statement that a writer shows, or names in a sentence about a test.
type statements []string

func (s *statements) read(p passage, postgres bool) {
	if !hasAny(p.lower, "select", "insert", "update", "delete", "merge", "copy", "vacuum", "index", "cluster") {
		return
	}
	var found []string
	for text := range strings.SplitSeq(prompt.ReplaceAllString(p.text, ""), ";") {
		if text = strings.TrimSpace(text); startsStatement.MatchString(text) {
			found = append(found, text)
		}
	}
	if found == nil && ofTest.MatchString(p.lower) {
		found = namedStatement.FindAllString(p.text, -1)
	}
	for _, text := range found {
		if postgres || strings.Contains(text, " ") { // UPDATE alone is a word of many programs
			s.add(statementKind(text))
		}
	}
}

func (s *statements) add(kind string) {
	if !slices.Contains(*s, kind) {
		*s = append(*s, kind)
	}
}

// only returns the kind, if there is one. A lone INSERT is as often the setup of a test that is not shown.
func (s statements) only() string {
	if len(s) != 1 || s[0] == "sql-insert" {
		return ""
	}
	return s[0]
}
