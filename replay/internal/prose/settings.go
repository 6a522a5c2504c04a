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

// A nickname is what people write for a setting. Some say its value too.
type nickname struct {
	words        string // a pattern
	name, stands string
}

var nicknames = []nickname{
	{`async(?:h|hronous)?[ -]commits?`, "synchronous_commit", "off"},
	{`sync(?:h|hronous)?[ -]commits?`, "synchronous_commit", "on"},
	{`auto[ -]?vac(?:uum)?`, "autovacuum", ""},
	{`full[ -]page[ -]writes|fpw`, "full_page_writes", ""},
	{`shared buffers`, "shared_buffers", ""},
	{`wal buffers`, "wal_buffers", ""},
	{`checkpoint segments`, "checkpoint_segments", ""},
	{`huge pages`, "huge_pages", ""},
	{`wal compression`, "wal_compression", ""},
}

// nicknamed has a group for each nickname.
var nicknamed = pattern.MustCompile(func() string {
	var groups []string
	for _, n := range nicknames {
		groups = append(groups, "("+n.words+")")
	}
	return `(?i)\b(?:` + strings.Join(groups, "|") + `)\b`
}())

var (
	// usedBefore and usedAfter stand around a mode that is in use, or is not: in a list, or after a word such as "with".
	usedBefore = pattern.MustCompile(`(?i)(?:(?:^|[,;:(]|\band) ?|\b(?:with|using|used|under|(without|no)) )$`)
	usedAfter  = pattern.MustCompile(`(?i)^ ?($|[,;:.)]|and\b|mode\b)`)
	opposite   = map[string]string{"on": "off", "off": "on"}
)

// withNames puts each setting's own name in the place of its nickname, with the value where the nickname gives one.
func withNames(text string) string {
	var out strings.Builder
	from := 0
	for _, m := range nicknamed.FindAllStringSubmatchIndex(text, 20) {
		i := 0
		for m[2+2*i] < 0 {
			i++
		}
		n, before, after := nicknames[i], text[from:m[0]], text[m[1]:]
		from = m[1]
		switch said, used := switchBeside(before, after), usedBefore.FindStringSubmatch(text[:m[0]]); {
		case n.stands == "", said != "" && n.stands == "on":
			out.WriteString(before + n.name)
		case said != "": // the words around it would now say the opposite
			out.WriteString(valueBefore.ReplaceAllString(before, "") + n.name + " " + opposite[said] + ",")
		case used == nil || !usedAfter.MatchString(after):
			out.WriteString(before + n.name)
		case used[1] != "":
			out.WriteString(before + n.name + " " + opposite[n.stands])
		default:
			out.WriteString(before + n.name + " " + n.stands)
		}
	}
	return out.String() + text[from:]
}

// switchBeside returns "on" or "off" if the words around a name say so.
func switchBeside(before, after string) string {
	if value := valueBeside(before, after); opposite[value] != "" {
		return value
	}
	return ""
}

// listed returns the items of a sentence that only lists how a server was set up, as "fsync on, no archiving, 1GB shared buffers".
func listed(sentence string) []string {
	const mostWords = 5
	items := strings.FieldsFunc(sentence[strings.Index(sentence, ": ")+1:], func(r rune) bool { return r == ',' || r == ';' })
	valued := 0
	for _, item := range items {
		if len(strings.Fields(item)) > mostWords {
			return nil
		}
		if slices.ContainsFunc(settingsTold(item), func(s parser.Setting) bool { return s.Value != "" }) {
			valued++
		}
	}
	if valued < 2 {
		return nil
	}
	return items
}

// SettingsIn returns the settings in the name of a variant or a row.
func (t *Text) SettingsIn(label string) map[string]string {
	set := map[string]string{}
	for text := checksums.ReplaceAllString(withNames(label), "data_checksums"); text != ""; {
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
		if byNickname := name != "data_checksums" && !strings.Contains(strings.ToLower(label), name); byNickname && !isValueOf(name, value) {
			value = "" // "shared buffers hit" sets nothing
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

func isValueOf(name, value string) bool {
	value = valueBeside("", " "+value)
	return value != "" && takes(parser.Setting{Name: name, Value: value})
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
