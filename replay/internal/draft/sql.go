package draft

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// A Guard holds drafted SQL to the rules for a mail's, with no trust to be had, and keeps it from undoing the mail's own.
type Guard struct {
	// Stated is the mail's own setup.
	Stated []script.Statement
	// MayAlter is set if the mail tells in words of a step that changes what it has made.
	MayAlter bool
}

var setsSetting = regexp.MustCompile(`(?i)\bset_config\b|^alter (role|user|database)\b|^update (pg_catalog \. )?pg_settings\b`)

// Setup returns the mistakes in a drafted setup.
func (g Guard) Setup(of, text string) []error {
	all, mistakes := read(of, text, sqlscan.Psql)
	for _, s := range all {
		if name := g.undone(s); name != "" {
			mistakes = append(mistakes, fmt.Errorf("line %d of the %s changes %s, which the mail's own SQL settles", s.Line, of, name))
		}
	}
	return mistakes
}

// undone returns what a statement makes again, alters or empties of the mail's, or "".
func (g Guard) undone(s script.Statement) string {
	sort, name := s.Object()
	for _, own := range g.Stated {
		ownSort, ownName := own.Object()
		if own.Verb() != "create" || ownName == "" {
			continue
		}
		same := sort == ownSort && name == ownName
		alters := slices.Contains([]string{"alter", "drop", "truncate", "delete", "update"}, s.Verb()) && (same || s.Touches(ownName))
		if remakes := same && s.Verb() == "create"; remakes || alters && !g.MayAlter {
			return ownName
		}
	}
	return ""
}

// Script returns the mistakes in a drafted script or timed statement.
func (Guard) Script(of, text string, d sqlscan.Dialect) []error {
	all, mistakes := read(of, text, d)
	if mistakes == nil && text != "" && !slices.ContainsFunc(all, isSQL) {
		return []error{fmt.Errorf("the %s has no statement", of)}
	}
	return mistakes
}

func isSQL(s script.Statement) bool { return !s.IsMeta() && strings.Trim(s.Verb(), ";") != "" }

func read(of, text string, d sqlscan.Dialect) (all []script.Statement, mistakes []error) {
	commands, err := sqlscan.Parse(text, d)
	if err != nil {
		return nil, []error{fmt.Errorf("the %s cannot be read: %w", of, err)}
	}
	for _, danger := range script.Dangers(commands, d) {
		mistakes = append(mistakes, fmt.Errorf("line %d of the %s %s: %s", danger.Line, of, danger.Why, danger.Text))
	}
	if mistakes != nil {
		return nil, mistakes
	}
	all = script.Read(commands)
	for _, s := range all {
		switch {
		case s.IsMeta() && d == sqlscan.Psql:
			mistakes = append(mistakes, fmt.Errorf("line %d of the %s is a command of psql's, and only SQL can be drafted", s.Line, of))
		case s.Kind() == script.Setting || setsSetting.MatchString(s.Key()):
			mistakes = append(mistakes, fmt.Errorf("line %d of the %s changes a setting, which drafted SQL may not", s.Line, of))
		case s.NeedsSuperuser():
			mistakes = append(mistakes, fmt.Errorf("line %d of the %s needs a superuser, which a draft never gets", s.Line, of))
		}
	}
	return all, mistakes
}

// Join puts setups one after the other. It fails if one would run into the next, as an open COPY does.
func Join(setups ...string) (string, error) {
	var whole string
	var want []string
	for _, text := range setups {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		want = append(want, keys(text)...)
		if whole += text + "\n"; !strings.HasSuffix(text, ";") {
			whole += ";\n"
		}
	}
	if !slices.Equal(keys(whole), want) {
		return "", errors.New("a setup's last statement does not end")
	}
	return whole, nil
}

func keys(setup string) (all []string) {
	commands, _ := sqlscan.Parse(setup, sqlscan.Psql) // one that cannot be read has none
	for _, s := range script.Read(commands) {
		if isSQL(s) {
			all = append(all, s.Key())
		}
	}
	return all
}
