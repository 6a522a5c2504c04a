package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// A Kind is what a statement is for.
type Kind uint8

// The kinds of statement.
const (
	Meta    Kind = iota // a command for psql or pgbench
	Setting             // SET, RESET and ALTER SYSTEM
	Control             // BEGIN, COMMIT and their like
	Look                // it shows a setting, a size or the catalog
	Query               // it reads data or computes
	Change              // it writes rows, or may
	Define              // it makes or alters an object
	Drop
	Upkeep // VACUUM, ANALYZE and their like
)

var kinds = map[Kind][]string{
	Setting: {"set", "reset"},
	Control: {"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release", "discard", "deallocate"},
	Look:    {"show"},
	Query:   {"select", "with", "values", "table", "explain", "execute", "fetch", "("},
	Define:  {"create", "alter", "comment", "grant", "revoke", "prepare", "load"},
	Drop:    {"drop"},
	Upkeep:  {"vacuum", "analyze", "analyse", "cluster", "reindex", "checkpoint"},
}

// A Statement is a command, with the words that tell what it does.
type Statement struct {
	sqlscan.Command
	words   words
	key     string
	objects objects
}

// words are a statement's tokens without the blanks. Names are in lower case and unquoted; a string keeps its quotes.
type words []string

// Read returns the statements of a script.
func Read(s sqlscan.Script) []Statement {
	out := make([]Statement, len(s))
	for i, c := range s {
		out[i] = Statement{Command: c, words: wordsOf(c)}
		out[i].key, out[i].objects = out[i].makeKey(), out[i].findObjects()
	}
	return out
}

func wordsOf(c sqlscan.Command) (w words) {
	for _, t := range c.Tokens {
		switch t.Kind {
		case sqlscan.Space, sqlscan.Comment, sqlscan.Join:
		case sqlscan.Word, sqlscan.Name:
			w = append(w, strings.ToLower(strings.Trim(t.Text, `"`)))
		default:
			w = append(w, t.Text)
		}
	}
	return w
}

func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

func (w words) is(i int, any ...string) bool { return slices.Contains(any, w.at(i)) }

// past returns the first place from i on that holds none of some words.
func (w words) past(i int, any ...string) int {
	for w.is(i, any...) {
		i++
	}
	return i
}

// closing returns the place after the parenthesis that closes the one at i, or i if none opens there.
func (w words) closing(i int) int {
	const farthest = 500 // further than any list of columns or options
	for j, depth := i, 0; w.is(i, "(") && j < min(len(w), i+farthest); j++ {
		switch w[j] {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

var identifier = regexp.MustCompile(`^[a-z_\x{80}-\x{10ffff}][^']*$`)

// name returns the name at i without its schema, and the place after it. The system's own objects have none.
func (w words) name(i int) (name string, next int) {
	system := w.is(i, "pg_catalog", "information_schema")
	for w.is(i+1, ".") && identifier.MatchString(w.at(i+2)) {
		i += 2
	}
	if name = w.at(i); system || !identifier.MatchString(name) || strings.HasPrefix(name, "pg_") {
		name = ""
	}
	return name, i + 1
}

// Verb returns the statement's first word, in lower case.
func (s Statement) Verb() string { return s.words.at(0) }

// Key is equal for two statements that differ only in spacing, letter case and the last semicolon.
func (s Statement) Key() string { return s.key }

func (s Statement) makeKey() string {
	if s.IsMeta() {
		return s.String()
	}
	key := strings.TrimSuffix(strings.Join(s.words, " "), " ;")
	if s.Rows != nil {
		key += *s.Rows
	}
	return key
}

// Kind says what the statement is for.
func (s Statement) Kind() Kind {
	switch w := s.words; {
	case s.IsMeta():
		return Meta
	case w.is(0, "alter") && w.is(1, "system"):
		return Setting
	case w.is(0, "set") && w.is(1, "transaction", "constraints"):
		return Control
	case w.is(0, "select") && s.selectsInto() != "":
		return Define
	case w.is(0, "select") && s.onlyLooks():
		return Look
	case w.is(0, "with") && slices.ContainsFunc(w, func(word string) bool { return word == "insert" || word == "delete" }):
		return Change
	case w.is(0, "copy") && s.copyWay() == "to":
		return Query
	}
	for kind, verbs := range kinds {
		if s.words.is(0, verbs...) {
			return kind
		}
	}
	return Change
}

var looking = regexp.MustCompile(`^(pg_(size_pretty|\w+_size|reload_conf|prewarm|backend_pid|current_\w+|stat\w+|settings|class|buffercache\w*)|version)$`)

func (s Statement) onlyLooks() bool {
	return slices.ContainsFunc(s.words, looking.MatchString) && len(s.objects.read) == 0 && !slices.Contains(s.words, "generate_series")
}

func (s Statement) selectsInto() string {
	i := slices.Index(s.words, "into")
	if i < 0 {
		return ""
	}
	name, _ := s.words.name(s.words.past(i+1, "temp", "temporary", "unlogged", "table"))
	return name
}

// copyWay returns "from" or "to".
func (s Statement) copyWay() string { return s.words.at(s.copyWayAt()) }

func (s Statement) copyWayAt() int {
	depth := 0
	return slices.IndexFunc(s.words, func(word string) bool {
		depth += map[string]int{"(": 1, ")": -1}[word]
		return depth == 0 && (word == "from" || word == "to")
	})
}

var modifiers = strings.Fields("or replace unique temp temporary unlogged global local materialized recursive foreign")

// Object returns the sort and the name of what a CREATE, ALTER or DROP is about. An index may have no name.
func (s Statement) Object() (sort, name string) {
	w := s.words
	if w.is(0, "select") && s.selectsInto() != "" {
		return "table", s.selectsInto()
	}
	if w.is(0, "prepare") {
		return "prepared", w.at(1)
	}
	if !w.is(0, "create", "alter", "drop") {
		return "", ""
	}
	at := w.past(1, modifiers...)
	i := w.past(at+1, "concurrently", "if", "not", "exists", "only")
	if w.is(at, "extension") {
		return "extension", w.at(i)
	}
	if name, _ = w.name(i); name == "on" {
		name = ""
	}
	return w.at(at), name
}

// Touches reports whether a statement makes, alters, fills or maintains a table.
func (s Statement) Touches(table string) bool {
	o := &s.objects
	return slices.Contains(o.made, table) || slices.Contains(o.filled, table) || slices.Contains(o.named, table)
}

// Tables returns the tables that a statement reads, writes or names.
func (s Statement) Tables() []string {
	o := s.objects
	return slices.Concat(o.read, o.filled, o.named)
}

// Assignment returns the name and value of a SET or an ALTER SYSTEM. A RESET has no value.
func (s Statement) Assignment() (name, value string) {
	w := s.words
	i := w.past(0, "alter", "system", "set", "reset", "session", "local")
	for name = w.at(i); w.is(i+1, "."); i += 2 {
		name += "." + w.at(i+2)
	}
	for _, word := range w[min(len(w), w.past(i+1, "=", "to")):] {
		if word != ";" && word != "default" {
			value += strings.Trim(word, "'")
		}
	}
	return name, value
}

// IsTemporary reports whether a statement makes something that ends with its session.
func (s Statement) IsTemporary() bool {
	return s.Kind() == Define && slices.ContainsFunc(s.words[:min(len(s.words), 4)], func(w string) bool { return w == "temp" || w == "temporary" })
}

// IsForSession reports whether a statement prepares its own session, and has to be repeated in another.
func (s Statement) IsForSession() bool { return s.words.is(0, "set", "reset", "prepare", "load") }

// HasEffect reports whether a query may leave something behind: it calls a function that is not built in, or one that sets state.
func (s Statement) HasEffect() bool {
	if s.words.is(0, "copy") {
		return s.objects.writes != ""
	}
	return s.words.is(0, "select") && (len(s.objects.called) > 0 || slices.ContainsFunc(s.words, func(w string) bool { return w == "setseed" || w == "setval" }))
}
