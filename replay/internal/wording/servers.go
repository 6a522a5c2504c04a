package wording

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
)

// A Server is what one side says of itself.
type Server struct {
	Locale, Encoding string
	Configure        []string
	CFlags           string
	// Settings are those that the other side lacks, or has another value of.
	Settings map[string]string
}

// Servers lists the locale, and then each difference.
func Servers(baseline, candidate Server) (items []string) {
	switch a, b := baseline.text(), candidate.text(); {
	case baseline.Locale == "":
	case a == b:
		items = append(items, a)
	default:
		items = append(items, "baseline: "+a, "candidate: "+b)
	}
	for _, name := range slices.Sorted(maps.Keys(baseline.Settings)) {
		if other, has := candidate.Settings[name]; has {
			items = append(items, fmt.Sprintf("%s: baseline %s, candidate %s", name, value(baseline.Settings[name]), value(other)))
		}
	}
	return slices.Concat(items, baseline.alone("baseline", candidate), candidate.alone("candidate", baseline))
}

func value(text string) string { return cmp.Or(text, "''") }

func (s Server) text() string { return "locale " + s.Locale + ", encoding " + s.Encoding }

// alone lists what only this side has.
func (s Server) alone(name string, other Server) (items []string) {
	var settings []string
	for _, setting := range slices.Sorted(maps.Keys(s.Settings)) {
		if _, shared := other.Settings[setting]; !shared {
			settings = append(settings, setting+" = "+value(s.Settings[setting]))
		}
	}
	const most = 8 // a patch adds one or two, and a release dozens
	if len(settings) > most {
		settings = []string{phrase.Count(len(settings), "setting") + "; --format json lists them"}
	}
	if len(settings) > 0 {
		items = append(items, "only the "+name+" has "+strings.Join(settings, ", "))
	}
	others := other.options()
	own := slices.DeleteFunc(s.options(), func(option string) bool { return slices.Contains(others, option) })
	if len(own) > 0 && other.CFlags != "" {
		items = append(items, "only the "+name+" is built with "+phrase.Options(own))
	}
	return items
}

// shaping is the options that choose features or shape the code, and hold no path.
var shaping = regexp.MustCompile(`^(--(with|without|enable|disable)-|CC=|CPPFLAGS=|-[ODfm])[^/]*$`)

func (s Server) options() (options []string) {
	for _, option := range slices.Concat(s.Configure, strings.Fields(s.CFlags)) {
		if shaping.MatchString(option) && !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	return options
}
