package replay

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// plainConfigure is the options of configure that name no program or file.
var plainConfigure = regexp.MustCompile(`^(--(with|without|enable|disable)-[\w-]+(=\w+)?|(C|CXX|CPP)FLAGS=(-(O|g|m|D|W|fno-)[\w=-]* *)*)$`)

// Risks lists what in the plan could do more than run a benchmark, each with its place.
func (p *Plan) Risks() []string {
	var risks []string
	add := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(risks, text) {
			risks = append(risks, text)
		}
	}
	for _, given := range []map[string]string{p.Settings, p.Baseline.Settings, p.Candidate.Settings} {
		for _, name := range sortedKeys(given) {
			if settings.UseOf(name, given[name]) != settings.Trust {
				continue
			}
			why := "is not on the list of harmless settings"
			if !settings.Known(name) {
				why += ", or is misspelt"
			}
			add("%s = %s%s %s", name, given[name], p.where("setting "+name), why)
		}
	}
	for _, w := range p.Workloads {
		for _, d := range script.Dangers(w.Setup) {
			add("line %d of the setup%s %s: %s", d.Line, p.where("setup"), d.Why, d.Text)
		}
		for _, f := range w.Scripts {
			for _, d := range script.Dangers(f.Text) {
				add("line %d of the script %s%s %s: %s", d.Line, f.Name, p.where("script "+f.Name), d.Why, d.Text)
			}
		}
	}
	if p.Superuser {
		add("the SQL runs as a superuser")
	}
	for _, side := range p.sides() {
		for _, f := range side.Patches {
			add("building the patch %s runs its code", f.Name)
		}
	}
	for _, option := range p.Configure {
		if !plainConfigure.MatchString(option) && !p.ownConfigure {
			add("configure's option %s can name a program", option)
		}
	}
	return risks
}

func (p *Plan) where(of string) string {
	if i := slices.IndexFunc(p.Origins, func(o Origin) bool { return o.Of == of }); i >= 0 && p.Origins[i].Where != "" {
		return " (" + p.Origins[i].Where + ")"
	}
	return ""
}
