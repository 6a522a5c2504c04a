package replay

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

func protocol(mode string) string {
	if slices.Contains([]string{"simple", "extended", "prepared"}, mode) {
		return mode
	}
	return ""
}

var (
	namedMode    = regexp.MustCompile(`(?i)\b(simple|extended|prepared)\b`)
	namedSetting = regexp.MustCompile(`(?i)(?:\b(with|without|no) +)?\b([a-z][a-z_]+)\b(?: *[=: ] *'?(-?\d[\d.]* ?(?:[kmgt]b|ms|min|s)?\b|[a-z_]+))?`)
)

// side returns what a result's variant sets: pgbench flags and server settings. The rest of a variant is its build.
func (k *planner) side(r, other *parser.Result) Side {
	s := Side{Variant: r.Variant, Protocol: protocol(r.Mode), Settings: map[string]string{}}
	if mode := namedMode.FindString(r.Variant); mode != "" && namedMode.MatchString(other.Variant) {
		s.Protocol = strings.ToLower(mode)
	}
	if r.Threads != other.Threads {
		s.Threads = r.Threads
	}
	s.Connect = slices.Contains(strings.Fields(r.Variant), "-C") || slices.ContainsFunc(k.mail.Parsed.Runs, func(run parser.Run) bool { return run.ID == r.Run && run.Reconnects })
	for text := r.Variant; text != ""; {
		m := namedSetting.FindStringSubmatchIndex(text)
		if m == nil {
			break
		}
		name, value := strings.ToLower(text[m[4]:m[5]]), ""
		switch {
		case m[6] >= 0:
			value = text[m[6]:m[7]]
		case m[2] >= 0:
			value = map[bool]string{true: "on", false: "off"}[strings.EqualFold(text[m[2]:m[3]], "with")]
		}
		if value != "" && (settings.Known(name) || k.states(name)) {
			s.Settings[name] = settings.Normal(strings.ReplaceAll(value, " ", ""))
		}
		text = text[m[5]:]
	}
	// A variant may be just the value, as "off" is under "I varied fsync = on and fsync = off".
	for _, stated := range k.mail.Parsed.Settings {
		if len(s.Settings) == 0 && strings.EqualFold(stated.Value, r.Variant) {
			s.Settings[stated.Name] = settings.Normal(stated.Value)
		}
	}
	return s
}

func (k *planner) states(name string) bool {
	return slices.ContainsFunc(k.mail.Parsed.Settings, func(s parser.Setting) bool { return s.Name == name })
}

// planSettings takes the settings that the figures' author gives. Of two values, the last before the figures holds.
func (k *planner) planSettings() {
	for _, s := range k.mail.Parsed.Settings {
		_, seen := k.plan.Settings[s.Name]
		switch varied := k.plan.Baseline.Settings[s.Name] != "" || k.plan.Candidate.Settings[s.Name] != ""; {
		case s.Quoted != k.first.Quoted || seen && s.Start > k.first.Start:
		case varied:
			k.plan.note("setting "+s.Name, stated, "%s", k.place(s.Span))
		case settings.UseOf(s.Name, s.Value) == settings.Ignore:
			k.plan.deviate("%s is left at its default", s.Name)
		default:
			k.plan.Settings[s.Name] = settings.Normal(s.Value)
			k.plan.note("setting "+s.Name, stated, "%s", k.place(s.Span))
		}
	}
}
