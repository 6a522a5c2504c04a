package prose

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

var namedSetting = pattern.MustCompile(`(?i)(?:\b(with|without|no) +)?\b([a-z][a-z_.\d]*[a-z\d])\b(?: *([=: ]) *'?(-?\d[\d.]* ?(?:[kmgt]b|ms|min|s)?\b|[a-z_]+))?`)

var (
	checksums      = pattern.MustCompile(`(?i)\b(data[ _])?checksums?\b`)
	speaksOfOption = pattern.MustCompile(`(?i)\b(setting|GUC|parameter|set \w+ ?=)`)
)

// SettingsIn returns the settings in the name of a variant or a row.
func (t *Text) SettingsIn(label string) map[string]string {
	set := map[string]string{}
	for text := checksums.ReplaceAllString(label, "data_checksums"); text != ""; {
		m := namedSetting.FindStringSubmatchIndex(text)
		if m == nil {
			break
		}
		name, value := strings.ToLower(text[m[4]:m[5]]), ""
		switch {
		case m[8] >= 0:
			value = text[m[8]:m[9]]
		case m[2] >= 0:
			if value = "off"; strings.EqualFold(text[m[2]:m[3]], "with") {
				value = "on"
			}
		}
		// A name that PostgreSQL does not have may be a patch's.
		added := m[6] >= 0 && text[m[6]] == '=' && strings.ContainsAny(name, "_.") && speaksOfOption.MatchString(t.mail.Body)
		if name == "data_checksums" && !settings.Same(settings.Normal(value), "on") && !settings.Same(settings.Normal(value), "off") {
			value = "" // the name of an algorithm, say
		}
		if value != "" && (settings.Known(name) || t.states(name) || added) {
			set[name] = t.ValueOf(name, strings.ReplaceAll(value, " ", ""))
		}
		text = text[m[5]:]
	}
	// A variant may be just the value, as "off" is under "I varied fsync = on and fsync = off".
	for _, stated := range t.mail.Parsed.Settings {
		if len(set) == 0 && strings.EqualFold(stated.Value, label) {
			set[stated.Name] = t.ValueOf(stated.Name, stated.Value)
		}
	}
	return set
}

// ValueOf spells a value so that any server reads it as the mail's did.
func (t *Text) ValueOf(name, value string) string {
	return settings.WithUnit(name, settings.Normal(value), t.sent)
}

func (t *Text) states(name string) bool {
	return slices.ContainsFunc(t.mail.Parsed.Settings, func(s parser.Setting) bool { return s.Name == name })
}

// contrasting starts a sentence, below the figures, about another run than theirs.
var contrasting = pattern.MustCompile(`(?i)^\s*(with|without|setting|using|after|when|but)\b|\b(also|instead|tried)\b`)

// IsAside reports whether a setting is only supposed, or is that of another run than a result's.
func (t *Text) IsAside(s parser.Setting, first *parser.Result) bool {
	lead := ""
	if s.Part == 0 {
		lead = sentenceAt(t.mail.Body, s.Start)
	}
	return supposing.MatchString(lead) || s.Start > first.Start && contrasting.MatchString(lead)
}
