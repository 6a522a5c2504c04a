package script

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// Lacks is what a workload uses and neither it nor pgbench makes.
type Lacks struct {
	Tables     []string
	Rows       []string // tables that the measured statements read, and that nothing fills
	Partitions []string // partitioned tables that have none
	Indexes    []string
	Prepared   []string // statements that are executed
	Functions  []string
	Files      []string
	Values     []string // variables and placeholders, as they are written
}

// A stock is what a workload's statements make.
type stock struct {
	made, filled, routines, files []string
	indexed                       []string // tables with an index that the server names
	parents, divided              []string
	// SQL that is put together as it runs makes names that only start with these.
	madeAs, filledAs []string
	extensions       bool
}

var (
	makesTable = pattern.MustCompile(`(?i)\bcreate\s+(?:\w+\s+)?(?:table|view)\s+(?:if not exists\s+)?(\w*)`)
	fillsTable = pattern.MustCompile(`(?i)\b(?:insert\s+into|create\s+table)\s+(\w*)`)
)

func (k *stock) take(s Statement) {
	o := s.objects
	sort, name := s.Object()
	if sort == "function" || sort == "procedure" || sort == "aggregate" {
		o.scan(s.body())
	}
	k.made, k.filled, k.files = append(k.made, o.made...), append(k.filled, o.filled...), append(k.files, o.writes)
	if s.Kind() == Define && sort != "table" && s.Verb() != "alter" {
		k.routines = append(k.routines, name)
	}
	k.extensions = k.extensions || sort == "extension" && name != "pg_prewarm"
	text := strings.Join(slices.Concat(s.words, s.body()), " ")
	if sort == "index" && name == "" || hasKey.MatchString(text) {
		k.indexed = slices.Concat(k.indexed, o.made, o.named)
	}
	for _, m := range namesIndex.FindAllStringSubmatch(text, 100) {
		k.routines = append(k.routines, m[1])
	}
	if strings.Contains(text, ") partition by ") && sort == "table" {
		k.parents = append(k.parents, name)
	}
	for _, m := range hasPartition.FindAllStringSubmatch(text, 100) {
		k.divided = append(k.divided, strings.ToLower(m[1]+m[2]))
		if sort == "table" { // rows reach it through its parent
			k.filled = append(k.filled, name)
		}
	}
	if strings.Contains(text, " inherits ( ") {
		k.filledAs = append(k.filledAs, "")
	}
	for _, word := range slices.Concat(s.words, s.body()) {
		if !strings.HasSuffix(word, "'") {
			continue
		}
		if m := makesTable.FindStringSubmatch(word); m != nil {
			k.madeAs = append(k.madeAs, strings.ToLower(m[1]))
		}
		if m := fillsTable.FindStringSubmatch(word); m != nil {
			k.filledAs = append(k.filledAs, strings.ToLower(m[1]))
		}
	}
}

var hasPartition = pattern.MustCompile(`(?i)\bpartition\s+of\s+(\w*)|\balter\s+table\s+(\w*)\S*\s+attach\s+partition`)

var (
	hasKey = pattern.MustCompile(`\b(primary key|unique|exclude|including)\b`)
	// namesIndex also finds one that is made in a block or a string.
	namesIndex = pattern.MustCompile(`(?i)\b(?:create (?:unique )?index(?: concurrently)?(?: if not exists)?|constraint|rename to) (\w+)`)
	ownIndex   = pattern.MustCompile(`_(pkey|key|idx|excl)\d*$`)
)

// hasIndex reports whether a statement makes an index, under its name or under one that the server picks.
func (k *stock) hasIndex(name string) bool {
	if slices.Contains(k.routines, name) || k.madeAs != nil || strings.HasPrefix(name, "pgbench_") && strings.HasSuffix(name, "_pkey") {
		return true
	}
	return ownIndex.MatchString(name) && slices.ContainsFunc(k.indexed, func(table string) bool { return strings.HasPrefix(name, table+"_") })
}

func has(names, starts []string, name string) bool {
	return slices.Contains(names, name) || ownTables.MatchString(name) ||
		slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) })
}

// Lacking returns what a setup and the statements that are measured after it lack. Given are the variables that the tool sets.
func Lacking(setup, measured []Statement, given ...string) (l Lacks) {
	var k stock
	all := slices.Concat(setup, measured)
	for _, s := range all {
		k.take(s)
	}
	for i, s := range all {
		o := s.objects
		if sort, _ := s.Object(); sort == "function" || sort == "procedure" {
			var inner objects
			inner.scan(s.body())
			o.named = inner.filled // its other names may be variables
		}
		for _, name := range slices.Concat(o.read, o.filled, o.named) {
			if !has(k.made, k.madeAs, name) {
				note(&l.Tables, name)
			}
		}
		if s.Kind() == Upkeep {
			o.read = o.named
		}
		for _, name := range o.read {
			// How partitions are planned and locked is often measured on empty ones.
			if i >= len(setup) && slices.Contains(k.made, name) && !has(k.filled, k.filledAs, name) && !slices.Contains(k.parents, name) {
				note(&l.Rows, name)
			}
		}
		if sort, name := s.Object(); i >= len(setup) && s.Kind() == Drop && sort == "index" && !s.words.is(2, "if") {
			o.indexes = []string{name}
		}
		for _, name := range o.indexes {
			if !k.hasIndex(name) {
				note(&l.Indexes, name)
			}
		}
		if name := s.executes(); !slices.Contains(k.routines, name) {
			note(&l.Prepared, name)
		}
		for _, name := range o.called {
			if !k.extensions && !slices.Contains(k.routines, name) && !slices.Contains(k.made, name) {
				note(&l.Functions, name)
			}
		}
		if !slices.Contains(k.files, o.reads) {
			note(&l.Files, o.reads)
		}
		if s.Rows != nil && *s.Rows == "" {
			note(&l.Files, "on the standard input")
		}
		given = append(given, s.variables(all[i+1:])...)
		for _, value := range s.placeholders(given) {
			note(&l.Values, value)
		}
	}
	for _, name := range k.parents {
		if !slices.Contains(k.divided, name) && !slices.Contains(k.divided, "") {
			note(&l.Partitions, name)
		}
	}
	return l
}

// executes returns the name of the prepared statement that is run or explained, or "".
func (s Statement) executes() string {
	w, i := s.words, 0
	if w.is(0, "explain") {
		i = w.past(w.closing(1), "analyze", "analyse", "verbose")
	}
	if !w.is(i, "execute") {
		return ""
	}
	return w.at(i + 1)
}

// variables returns those that a command sets.
func (s Statement) variables(after []Statement) []string {
	switch {
	case s.IsMeta() && strings.HasPrefix(strings.ToLower(s.Name), "set") && len(s.Args) > 0:
		return s.Args[:1]
	case len(after) > 0 && (after[0].Name == "gset" || after[0].Name == "aset"):
		var names []string
		for _, word := range s.words {
			names = append(names, strings.Join(after[0].Args, "")+word)
		}
		return names
	}
	return nil
}

var (
	inExpression = pattern.MustCompile(`:[A-Za-z_]\w*|\$\{?[A-Za-z_]\w*\}?`)
	// A word that the shell or the reader was to replace, and what the writer left out.
	unfilled = pattern.MustCompile(`\$\{?[A-Za-z_]\w*\}?|\$\(|\.\.\.|[ (=]<[A-Za-z][\w -]{0,30}>(?:\s*(?:[,;)]|$)|\s+(?i:from|where|and|order|limit)\b)`)
)

// placeholders returns what in a command stands for a value that nothing gives.
func (s Statement) placeholders(given []string) (found []string) {
	unset := func(variable string) bool {
		return !slices.ContainsFunc(given, func(name string) bool { return strings.EqualFold(name, strings.Trim(variable, `:'"`)) })
	}
	if s.IsMeta() {
		return slices.DeleteFunc(inExpression.FindAllString(strings.Join(s.Args, " "), 10), func(v string) bool { return !unset(v) })
	}
	var bare strings.Builder
	brackets := 0
	for _, t := range s.Tokens {
		switch t.Text {
		case "[":
			brackets++
		case "]":
			brackets--
		}
		if t.Kind == sqlscan.Variable && brackets == 0 && unset(t.Text) {
			found = append(found, t.Text)
		}
		if t.Kind != sqlscan.String && t.Kind != sqlscan.Comment && t.Kind != sqlscan.Name {
			bare.WriteString(t.Text)
		}
	}
	for _, text := range unfilled.FindAllString(bare.String(), 10) {
		found = append(found, strings.TrimLeft(strings.SplitAfter(text, ">")[0], " (="))
	}
	return found
}
