package script

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

// objects are the things that a statement speaks of.
type objects struct {
	made    []string // tables, views and sequences
	local   []string // the names in a WITH
	read    []string // their rows matter
	filled  []string
	named   []string // they must exist, and no more
	indexes []string // those that it names, which must exist
	called  []string // functions that PostgreSQL does not come with

	reads, writes string // the file of a COPY
}

//go:embed builtins.txt
var builtinList string

var builtins = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for line := range strings.Lines(builtinList) {
		for _, name := range strings.Fields(line) {
			all[name] = all[name] || line[0] != '#'
		}
	}
	return all
})

func note(list *[]string, name string) {
	if name != "" && !slices.Contains(*list, name) && len(*list) < 200 {
		*list = append(*list, name)
	}
}

func (s Statement) findObjects() (o objects) {
	w := s.words
	switch sort, name := s.Object(); {
	case w.is(0, "drop"):
		return o
	case w.is(0, "alter") && sort == "table":
		note(&o.named, name)
	case w.is(0, "alter") && sort == "index" && !w.is(2, "if", "all"):
		note(&o.indexes, name)
	case w.is(0, "select") && sort == "table":
		note(&o.made, name)
		note(&o.filled, name)
	case w.is(0, "vacuum", "analyze", "analyse", "cluster", "reindex", "truncate", "lock", "refresh"):
		o.takeUpkeep(w)
		return o
	case w.is(0, "copy"):
		if o.takeCopy(s); !w.is(1, "(") {
			return o
		}
	}
	o.scan(w)
	if w.is(0, "do") {
		o.scan(s.body())
	}
	o.read = slices.DeleteFunc(o.read, func(name string) bool { return slices.Contains(o.local, name) })
	return o
}

// takeUpkeep notes what a VACUUM, a REINDEX or their like is run on.
func (o *objects) takeUpkeep(w words) {
	i := w.past(w.closing(1), "full", "freeze", "verbose", "analyze", "table", "only", "materialized", "view", "concurrently")
	if w.is(i, "index") {
		name, _ := w.name(w.past(i+1, "concurrently"))
		note(&o.indexes, name)
		return
	}
	for more := !w.is(i, "database", "system", "schema"); more; i++ {
		var name string
		name, i = w.name(i)
		note(&o.named, name)
		if i = w.closing(i); w.is(0, "cluster") && w.is(i, "using") {
			name, _ = w.name(i + 1)
			note(&o.indexes, name)
		}
		more = w.is(i, ",")
	}
}

func (o *objects) takeCopy(s Statement) {
	table, _ := s.words.name(s.words.past(1, "binary"))
	file := s.words.at(s.copyWayAt() + 1)
	if !strings.HasPrefix(file, "'") {
		file = ""
	}
	if file = strings.Trim(file, "'"); s.copyWay() == "from" {
		note(&o.filled, table)
		o.reads = file
	} else if note(&o.read, table); file != "/dev/null" {
		o.writes = file
	}
}

// body returns the words of a DO block or of a routine.
func (s Statement) body() (w words) {
	for _, t := range s.Tokens {
		if t.Kind != sqlscan.String || t.Text[0] != '$' {
			continue
		}
		tag := t.Text[:1+strings.IndexByte(t.Text[1:], '$')+1]
		inner, _ := sqlscan.Parse(strings.TrimSuffix(t.Text[len(tag):], tag), sqlscan.Pgbench) // it may be in any language
		for _, c := range inner {
			w = append(w, wordsOf(c)...)
		}
	}
	return w
}

var (
	endsFrom = strings.Fields("where group order having limit offset union intersect except select set returning window for into loop conflict ;")
	// In these, FROM is followed by a value.
	takesFrom = strings.Fields("extract substring trim overlay")
	// After any other word, a name before a parenthesis is that of a table, an alias or a type.
	beforeCall = strings.Fields("select from join call perform where and or not by when then else lateral ( , = + - * / < > |")
)

// scan follows a statement's clauses as far as is needed to tell which names are tables and which are functions.
func (o *objects) scan(w words) {
	type level struct{ listing, value bool }
	levels := []level{{}}
	table := func(list *[]string, i int) {
		if name, next := w.name(w.past(i, "only", "lateral")); list != &o.read || !w.is(next, "(") && !w.is(i, "rows") {
			note(list, name)
		}
	}
	for i, word := range w {
		here := &levels[len(levels)-1]
		switch {
		case word == "(":
			levels = append(levels, level{value: w.is(i-1, takesFrom...)})
		case word == ")":
			levels = levels[:max(1, len(levels)-1)]
		case word == "from" && !here.value && !w.is(i-1, "distinct", "values") && !w.is(0, "fetch", "revoke", "move"), word == "join", word == "," && here.listing:
			here.listing = true
			if table(&o.read, i+1); w.is(i-1, "delete") {
				table(&o.named, i+1)
			}
		case w.is(i, endsFrom...):
			if here.listing = false; word == "into" && w.is(i-1, "insert", "merge") {
				table(&o.filled, i+1)
			}
		case word == "update" && !w.is(i-1, "for", "do", "on", "key", "or", "before", "after", "then", "grant", ","):
			table(&o.read, i+1)
			table(&o.named, i+1)
		case word == "references", word == "of" && w.is(i-1, "partition"):
			table(&o.named, i+1)
		case word == "create":
			o.takeCreate(w[i:])
		case word == "rename" && w.is(i+1, "to"):
			table(&o.made, i+2)
			table(&o.filled, i+2)
		case w.is(i-1, "with", "recursive", ",") && w.is(w.closing(i+1), "as") && w.is(w.past(w.closing(i+1)+1, "not", "materialized"), "("):
			note(&o.local, word)
		case w.is(i+1, "(") && w.is(i-1, beforeCall...) && !builtins()[word] && !w.is(i-2, "partition"):
			name, _ := w.name(i)
			note(&o.called, name)
		}
	}
}

func (o *objects) takeCreate(w words) {
	if end := slices.Index(w[:min(len(w), 2000)], ";"); end > 0 {
		w = w[:end]
	}
	switch sort, name := (Statement{words: w}).Object(); sort {
	case "index":
		table, _ := w.name(w.past(slices.Index(w, "on")+1, "only"))
		note(&o.read, table)
		note(&o.named, table)
	case "table", "view", "sequence":
		note(&o.made, name)
		if sort != "table" || w.is(1, "foreign") || slices.ContainsFunc(w, func(word string) bool { return word == "select" || word == "as" && !slices.Contains(w, "generated") }) {
			note(&o.filled, name)
		}
	}
}
