// Package locale finds in a mail's text the locale that its cluster was made with.
package locale

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
)

// A Mention is a locale that a text names.
type Mention struct {
	Name string // as initdb takes it
	At   int
}

// name is a locale as Unix spells it. Case counts, since my_id is none.
const name = `((?:[a-z]{2,3}_[A-Z]{2}|C)(?:\.(?i:utf-?8))?(?:@\w+)?|POSIX)`

var mentions = []*pattern.Pattern{
	pattern.MustCompile(`(?:\b(?i:locale|collation|lc[-_]collate|datcollate)|\bLC_ALL|\bLANG)(?: is| was| of| set to)?[ =:|]+["']?` + name + `(?:[^\w.-]|\.?$|\.\s)`),
	pattern.MustCompile(`(?:^|[\s"'(])` + name + `["']? (?:locale|collation)\b`),
	pattern.MustCompile(`\b([a-z]{2,3}_[A-Z]{2}\.(?i:utf-?8))\b`),
}

// ofOneValue ends the text before a collation that SQL gives to a column or an expression, or that is for something else than order.
var ofOneValue = pattern.MustCompile(`(?i)(\bcollate +|\bcreate +collation\b[^;]*|\blc_(messages|monetary|numeric|time)[ =:|]+)["']?$`)

// Find returns the locales that a text names, each at its first place.
func Find(text string) (found []Mention) {
	const most, lookBack = 200, 120
	for _, p := range mentions {
		for _, m := range p.FindAllStringSubmatchIndex(text, most) {
			if !ofOneValue.MatchString(text[max(0, m[2]-lookBack):m[2]]) {
				found = append(found, Mention{Spell(text[m[2]:m[3]]), m[2]})
			}
		}
	}
	slices.SortFunc(found, func(a, b Mention) int { return a.At - b.At })
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(m Mention) bool {
		again := seen[m.Name]
		seen[m.Name] = true
		return again
	})
}

// parted is a locale in a variant's name, which has spaces for underscores.
var parted = pattern.MustCompile(`\b([a-z]{2}) ([A-Z]{2})\b`)

// OfLabel returns the locale that a variant is named for, or "".
func OfLabel(label string) string {
	if found := Find("locale " + parted.ReplaceAllString(label, "${1}_$2")); len(found) == 1 {
		return found[0].Name
	}
	return ""
}

var parts = pattern.MustCompile(`^([a-z]{2,3}_[A-Z]{2}|C)(\.(?i:utf-?8))?(@\w+)?$`)

// Spell gives one locale one name. Clusters are in UTF-8, so a language with no encoding gets that.
func Spell(locale string) string {
	switch m := parts.FindStringSubmatch(locale); {
	case locale == "C" || strings.EqualFold(locale, "POSIX"):
		return "C"
	case m != nil:
		return m[1] + ".UTF-8" + m[3]
	}
	return locale
}

var (
	provider  = pattern.MustCompile(`(?i)\blocale[-_ ]provider[ =:]+["']?(icu|builtin)\b|\b(icu|builtin)[-_]locale\b`)
	collating = pattern.MustCompile(`(?i)\b(collations?|locales?|strcoll|strxfrm)\b`)
	collate   = pattern.MustCompile(`(?i)\bcollate\b`)
)

// NamesProvider reports whether a text makes a cluster or a database with a locale that is not the C library's.
func NamesProvider(text string) bool { return provider.MatchString(text) }

// Matters reports whether a claim speaks of collation, and the SQL that tests it leaves that to the cluster.
func Matters(claim, sql string) bool {
	return collating.MatchString(claim) && !collate.MatchString(sql)
}
