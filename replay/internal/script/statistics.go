package script

import (
	"slices"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
)

func (s Statement) analyzes() bool {
	return s.Kind() == Upkeep && (slices.Contains(s.words, "analyze") || slices.Contains(s.words, "analyse"))
}

// outdates reports whether an ANALYZE after a statement may find something else than one before it.
func (s Statement) outdates() bool {
	switch sort, _ := s.Object(); {
	case s.IsMeta():
		return s.Name == "gexec"
	case s.Verb() == "create" && sort == "index": // one on an expression has statistics of its own
		open := slices.Index(s.words, "(")
		return open >= 0 && slices.Contains(s.words[open+1:], "(")
	case s.Verb() == "create":
		return sort == "statistics"
	case s.Verb() == "alter":
		return sort == "table"
	}
	return s.Kind() == Change || s.Verb() == "cluster" || s.HasEffect()
}

// Outdated returns a test for the tables that a setup may have changed since it last analyzed them.
func Outdated(setup []Statement) func(table string) bool {
	const unknown = ""
	changed := map[string]bool{}
	for _, s := range setup {
		tables := s.objects.filled
		if len(tables) == 0 {
			tables = s.Tables()
		}
		switch {
		case s.analyzes() && len(tables) == 0:
			clear(changed)
		case s.analyzes():
			delete(changed, unknown)
			for _, word := range s.words {
				delete(changed, word)
			}
		case s.outdates():
			changed[unknown] = changed[unknown] || len(tables) == 0 || s.HasEffect()
			for _, table := range tables {
				changed[table] = true
			}
		}
	}
	return func(table string) bool { return changed[table] || changed[unknown] }
}

// StatisticsTarget returns the statements that gave a setup's last ANALYZE the size of its sample.
func StatisticsTarget(setup []Statement) (inForce sqlscan.Script) {
	var seen sqlscan.Script
	for _, s := range setup {
		if name, _ := s.Assignment(); s.IsForSession() && name == "default_statistics_target" {
			seen = append(seen, s.Command)
		} else if s.analyzes() {
			inForce = seen
		}
	}
	return inForce
}

// OutlastsDatabase reports whether a statement makes something that stays when its database is dropped.
func (s Statement) OutlastsDatabase() bool {
	sort, _ := s.Object()
	return s.Verb() == "create" && slices.Contains([]string{"role", "user", "group", "database", "tablespace", "subscription"}, sort)
}

// Planned returns the statement without any EXPLAIN before it.
func (s Statement) Planned() sqlscan.Command {
	c := s.Command
	if s.Verb() != "explain" {
		return c
	}
	skip := s.words.past(1, "analyze", "analyse", "verbose")
	if s.words.is(1, "(") && !s.words.is(2, "select", "with", "values", "table", "(") {
		skip = s.words.closing(1)
	}
	for i := range c.Tokens {
		if skip -= len(wordsOf(sqlscan.Command{Tokens: c.Tokens[i : i+1]})); skip < 0 {
			c.Tokens = c.Tokens[i:]
			break
		}
	}
	return c
}
