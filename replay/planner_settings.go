package replay

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var (
	namedMode    = pattern.MustCompile(`(?i)\b(simple|extended|prepared)\b`)
	namedFlags   = pattern.MustCompile(`(?:^|[\s(])(--?[a-zA-Z].*)`)
	namedSetting = pattern.MustCompile(`(?i)(?:\b(with|without|no) +)?\b([a-z][a-z_.\d]*[a-z\d])\b(?: *([=: ]) *'?(-?\d[\d.]* ?(?:[kmgt]b|ms|min|s)?\b|[a-z_]+))?`)
)

func (k *planner) optionsOf(r, other *parser.Result) map[string]string {
	options := map[string]string{}
	tool := k.plan.Workloads[0].Tool
	if slices.ContainsFunc(k.plan.Workloads, func(w Workload) bool { return w.Tool != tool }) || tool == "sql" {
		return options
	}
	if flags := namedFlags.FindStringSubmatch(r.Variant); flags != nil && !strings.Contains(strings.ToLower(r.Variant), "without -") {
		for _, c := range parser.ParseStated(parser.Mail{Body: tool + " " + flags[1]}).Commands {
			k.takeOptions(options, tool, c.Options, "the name of a variant")
		}
	}
	if tool != "pgbench" {
		return options
	}
	mode := r.Mode
	if named := namedMode.FindString(r.Variant); named != "" && (namedMode.MatchString(other.Variant) || r.Mode == other.Mode) && !namesPatch.MatchString(r.Variant) {
		mode = strings.ToLower(named)
	}
	if _, named := options["protocol"]; !named && (mode != r.Mode || r.Mode != other.Mode && other.Mode != "") && workload.Check(tool, "protocol", mode) == nil {
		options["protocol"] = mode
	}
	if r.Threads != other.Threads && r.Threads > 0 && other.Threads > 0 {
		options["jobs"] = strconv.Itoa(min(r.Threads, 9999))
	}
	if slices.ContainsFunc(k.mail.Parsed.Runs, func(run parser.Run) bool { return run.ID == r.Run && run.Reconnects }) {
		options["connect"] = ""
	}
	return options
}

var (
	checksums      = pattern.MustCompile(`(?i)\b(data[ _])?checksums?\b`)
	speaksOfOption = pattern.MustCompile(`(?i)\b(setting|GUC|parameter|set \w+ ?=)`)
)

// settingsIn returns the settings in the name of a variant or a row.
func (k *planner) settingsIn(label string) map[string]string {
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
		added := m[6] >= 0 && text[m[6]] == '=' && strings.ContainsAny(name, "_.") && speaksOfOption.MatchString(k.mail.Body)
		if name == "data_checksums" && !settings.Same(settings.Normal(value), "on") && !settings.Same(settings.Normal(value), "off") {
			value = "" // the name of an algorithm, say
		}
		if value != "" && (settings.Known(name) || k.states(name) || added) {
			set[name] = k.valueOf(name, strings.ReplaceAll(value, " ", ""))
		}
		text = text[m[5]:]
	}
	// A variant may be just the value, as "off" is under "I varied fsync = on and fsync = off".
	for _, stated := range k.mail.Parsed.Settings {
		if len(set) == 0 && strings.EqualFold(stated.Value, label) {
			set[stated.Name] = k.valueOf(stated.Name, stated.Value)
		}
	}
	return set
}

// valueOf spells a value so that any server reads it as the mail's did.
func (k *planner) valueOf(name, value string) string {
	return settings.WithUnit(name, settings.Normal(value), k.Message.Sent)
}

func (k *planner) states(name string) bool {
	return slices.ContainsFunc(k.mail.Parsed.Settings, func(s parser.Setting) bool { return s.Name == name })
}

// addedSettings returns the plan's settings that PostgreSQL itself does not have, and that the sides differ in.
func (k *planner) addedSettings() []string {
	all := appendNew(sortedKeys(k.plan.Baseline.Settings), sortedKeys(k.plan.Candidate.Settings)...)
	return only(all, func(name string) bool { return !settings.Known(name) && !strings.Contains(name, ".") })
}

// planSettings takes the settings that the figures' author gives outside of SQL. Of two values, the last before the figures holds.
func (k *planner) planSettings() {
	p := k.plan
	bySQL := maps.Clone(p.Settings)
	for _, s := range k.mail.Parsed.Settings {
		value := k.valueOf(s.Name, s.Value)
		taken, seen := p.Settings[s.Name]
		inSQL := slices.ContainsFunc(k.passages(k.mail.Message), func(in *passage) bool {
			return !in.Inline && in.Part == s.Part && in.Start <= s.Start && s.Start < in.End && !strings.Contains(in.text()[in.Start:s.Start], "PGOPTIONS")
		})
		lead := ""
		if s.Part == 0 {
			lead = sentenceAt(k.mail.Body, s.Start)
		}
		switch varied := p.Baseline.Settings[s.Name] != "" || p.Candidate.Settings[s.Name] != ""; {
		case s.Quoted != k.first.Quoted || inSQL || taken == value:
		case varied:
			k.planOtherSide(s, value)
		case p.Cells[0].Mail.Baseline == 0 && strings.Contains(k.claim, s.Name) && s.Start > k.first.Start:
			p.lack("the value of " + s.Name + " that the claim is for")
		case bySQL[s.Name] != "" || seen && s.Start > k.first.Start || supposing.MatchString(lead) || s.Start > k.first.Start && contrasting.MatchString(lead):
			p.deviate("%s = %s (%s) is not applied: the figures do not seem to be with it", s.Name, s.Value, k.place(s.Span))
		case settings.UseOf(s.Name, s.Value) == settings.Ignore:
			p.deviate("%s is left at its default", s.Name)
		default:
			if seen {
				p.deviate("the mail also gives %s = %s; the last value before the figures is taken", s.Name, taken)
			}
			p.Settings[s.Name] = value
			p.note("setting "+s.Name, stated, "%s", k.place(s.Span))
		}
	}
}

// contrasting starts a sentence, below the figures, about another run than theirs.
var contrasting = pattern.MustCompile(`(?i)^\s*(with|without|setting|using|after|when|but)\b|\b(also|instead|tried)\b`)

// planOtherSide gives a side that names no value of a varied setting the one that the mail states above the figures.
func (k *planner) planOtherSide(s parser.Setting, value string) {
	k.plan.note("setting "+s.Name, stated, "%s", k.place(s.Span))
	for i, side := range k.plan.sides() {
		if other := k.plan.sides()[1-i]; side.Settings[s.Name] == "" && other.Settings[s.Name] != value && s.Start < k.first.Start {
			side.Settings[s.Name] = value
		}
	}
}
