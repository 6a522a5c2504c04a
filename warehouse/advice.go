package warehouse

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// queryError adds to DuckDB's error a way forward for someone who knows psql.
func queryError(ctx context.Context, query string, err error) error {
	if err == nil {
		return nil
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	script, _ := sqlscan.Parse(query, sqlscan.Psql) // as far as it can be read
	f := failure{err.Error(), script}
	for _, advise := range advisers {
		if advice := advise(f); advice != "" {
			return errors.New(advice)
		}
	}
	return err
}

// A failure is DuckDB's message, and the query as psql would read it.
type failure struct {
	message string
	script  sqlscan.Script
}

// An adviser returns what to say in place of the message, or "". The first that has something to say is heard.
var advisers = []func(failure) string{
	onMetaCommand, onWriting, onOtherFiles, onBacktick, onParameter, onDoubleQuotes, onUnknownView, onPostgresName,
}

func (f failure) says(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(f.message, part) })
}

// first returns the first token of a kind of which something is so, or "".
func (f failure) first(kind sqlscan.Kind, so func(text string) bool) string {
	for _, c := range f.script {
		for _, t := range c.Tokens {
			if t.Kind == kind && so(t.Text) {
				return t.Text
			}
		}
	}
	return ""
}

// named returns what a pattern captures of the message.
func (f failure) named(pattern *regexp.Regexp) string {
	if m := pattern.FindStringSubmatch(f.message); m != nil {
		return m[1]
	}
	return ""
}

// pointing adds to some advice the lines in which DuckDB points at the place.
func (f failure) pointing(format string, args ...any) string {
	advice := fmt.Sprintf(format, args...)
	if _, place, ok := strings.Cut(f.message, "\n\nLINE "); ok {
		return advice + "\n\nLINE " + place
	}
	return advice
}

func onMetaCommand(f failure) string {
	if !f.says(`syntax error at or near "\`) {
		return ""
	}
	return f.pointing(`of psql's commands there are only \d, which lists the views, and \d NAME, which describes one; each must stand alone`)
}

func onWriting(f failure) string {
	starts := func(verbs ...string) bool {
		return slices.ContainsFunc(f.script, func(c sqlscan.Command) bool { return !c.IsMeta() && c.Tokens[0].Is(verbs...) })
	}
	// A query may make temporary tables and fill them, and then a mistake in that is the cause.
	writes := starts("insert", "update", "delete", "merge", "truncate", "alter", "drop", "grant", "revoke") && !starts("create")
	if !writes && !f.says("read-only mode", "is not an table", "Can only update base table", "Can only delete from base table") {
		return ""
	}
	return "the warehouse is open read-only, and this statement would change it. Its rows come from mail: " +
		"the command ingest adds some, correct changes how one is read, and forget takes one out. For tables of your own, export the rows"
}

func onOtherFiles(f failure) string {
	if !f.says("disabled by configuration", "disabled through configuration", "LocalFileSystem has been disabled") {
		return ""
	}
	return "queries cannot read or write other files, or load extensions; the command export writes an answer to a file"
}

func onBacktick(f failure) string {
	if f.first(sqlscan.Symbol, func(text string) bool { return text == "`" }) == "" {
		return ""
	}
	return f.pointing(`backticks quote nothing; write a name as "name" or bare, and a string as 'text'`)
}

func onParameter(f failure) string {
	const way = "write the value in its place, as in verdict = 'supported'. The console and notebooks ask for the value of a named one, such as $verdict"
	if name := f.first(sqlscan.Variable, func(string) bool { return true }); name != "" && f.says(`syntax error at or near ":"`) {
		return f.pointing("psql's variable %s has no value here; %s", name, way)
	}
	if !f.says("incorrect argument count", "Mixing named and positional", "Values were not provided") {
		return ""
	}
	if name := f.first(sqlscan.Number, func(text string) bool { return text[0] == '$' }); name != "" {
		return "the parameter " + name + " has no value; " + way
	}
	return "a parameter has no value; " + way
}

var unknownColumn = regexp.MustCompile(`^Binder Error: Referenced (?:column|table) "(.*)" (?:was )?not found`)

// onDoubleQuotes keeps the message, since the name may as well be a column's, misspelt.
func onDoubleQuotes(f failure) string {
	name := f.named(unknownColumn)
	quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	if f.first(sqlscan.Name, func(text string) bool { return text == quoted }) == "" {
		return ""
	}
	return fmt.Sprintf("double quotes make %s the name of a column; for a string, write %s\n%s", quoted, literal(name), f.message)
}

var unknownTable = regexp.MustCompile(`^Catalog Error: Table with name "?(.*?)"? does not exist`)

// onUnknownView lists the views, since DuckDB's own suggestion may be a private table.
func onUnknownView(f failure) string {
	name := f.named(unknownTable)
	if name == "" {
		return ""
	}
	var views []string
	for _, m := range documentedView.FindAllStringSubmatch(sqlFile("sql/views.sql"), -1) {
		views = append(views, m[2])
	}
	if bare := name[strings.LastIndexByte(name, '.')+1:]; slices.Contains(views, bare) {
		return f.pointing("there is no view %s; write %s, with no schema", name, bare)
	}
	slices.Sort(views)
	return f.pointing(`there is no view %s. Mail is in messages, and \d describes all the views: %s`, name, strings.Join(views, ", "))
}

var unknownName = regexp.MustCompile(`^(?:Catalog Error: [\w ]+ with name|Binder Error: No function matches [\w ]+) '?([^\s(]+)`)

// equivalents has, for what PostgreSQL has and DuckDB lacks, an expression that does the same job.
var equivalents = map[string]string{
	"to_char":            "strftime(sent_at, '%Y-%m-%d') for a date, or format('{:,.2f}', 1234.5) for a number",
	"to_date":            "strptime('01 Mar 2020', '%d %b %Y')::DATE",
	"to_timestamp":       "strptime('2020-03-01 14:30', '%Y-%m-%d %H:%M')",
	"to_number":          "replace('1,234.5', ',', '')::DOUBLE",
	"~*":                 "regexp_matches(subject, 'lock', 'i')",
	"!~*":                "NOT regexp_matches(subject, 'lock', 'i')",
	"regexp_match":       `regexp_extract(subject, 'v(\d+)', 1)`,
	"regexp_substr":      `regexp_extract(subject, 'v\d+')`,
	"regexp_like":        "regexp_matches(subject, 'lock')",
	"btrim":              "trim(subject)",
	"to_tsvector":        "body ILIKE '%lock%'",
	"to_tsquery":         "body ILIKE '%lock%'",
	"jsonb":              "'{}'::JSON",
	"json_agg":           "json_group_array(subject)",
	"jsonb_agg":          "json_group_array(subject)",
	"json_build_object":  "json_object('subject', subject)",
	"jsonb_build_object": "json_object('subject', subject)",
}

func onPostgresName(f failure) string {
	name := strings.ToLower(f.named(unknownName))
	if equivalents[name] == "" {
		return ""
	}
	return f.pointing("this is DuckDB's SQL, which lacks PostgreSQL's %s; write it as %s", name, equivalents[name])
}
