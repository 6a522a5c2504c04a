package replay

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
	"github.com/hearsay/hearsay/replay/internal/workload"
)

var (
	namedMode    = regexp.MustCompile(`(?i)\b(simple|extended|prepared)\b`)
	namedFlags   = regexp.MustCompile(`(?:^|[\s(])(--?[a-zA-Z].*)`)
	namesMachine = regexp.MustCompile(`(?i)\d ?-?(v?cpus?|cores?|sockets?)\b`)
	namedSetting = regexp.MustCompile(`(?i)(?:\b(with|without|no) +)?\b([a-z][a-z_]+)\b(?: *[=: ] *'?(-?\d[\d.]* ?(?:[kmgt]b|ms|min|s)?\b|[a-z_]+))?`)
)

// planSides sets on each side what its variant sets. The rest of a variant is its build.
func (k *planner) planSides(base, other *parser.Result) {
	p := k.plan
	p.Baseline = Side{Variant: base.Variant, Options: k.optionsOf(base, other), Settings: k.settingsOf(base)}
	p.Candidate = Side{Variant: other.Variant, Options: k.optionsOf(other, base), Settings: k.settingsOf(other)}
	for _, name := range append(sortedKeys(p.Baseline.Options), sortedKeys(p.Candidate.Options)...) {
		a, onBaseline := p.Baseline.Options[name]
		b, onCandidate := p.Candidate.Options[name]
		for _, w := range p.Workloads {
			if delete(w.Options, name); onBaseline && onCandidate && a == b {
				w.Options[name] = a
			}
		}
	}
	for name, value := range p.Workloads[0].Options {
		if _, own := p.Baseline.Options[name]; own && p.Baseline.Options[name] == value {
			delete(p.Baseline.Options, name)
			delete(p.Candidate.Options, name)
		}
	}
	if namesMachine.MatchString(base.Variant) && namesMachine.MatchString(other.Variant) {
		p.deviate("the mail compares two machines, and both sides run on this one")
	}
}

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

func (k *planner) settingsOf(r *parser.Result) map[string]string {
	set := map[string]string{}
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
			if value = "off"; strings.EqualFold(text[m[2]:m[3]], "with") {
				value = "on"
			}
		}
		if value != "" && (settings.Known(name) || k.states(name)) {
			set[name] = settings.Normal(strings.ReplaceAll(value, " ", ""))
		}
		text = text[m[5]:]
	}
	// A variant may be just the value, as "off" is under "I varied fsync = on and fsync = off".
	for _, stated := range k.mail.Parsed.Settings {
		if len(set) == 0 && strings.EqualFold(stated.Value, r.Variant) {
			set[stated.Name] = settings.Normal(stated.Value)
		}
	}
	return set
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
