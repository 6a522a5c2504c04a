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
	for _, s := range p.scripts() {
		for _, d := range script.Dangers(s.Script, s.dialect) {
			add("line %d of the %s%s %s: %s", d.Line, s.of, p.where(s.of), d.Why, d.Text)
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
	for _, c := range p.stray {
		if p.Baseline.Build == c {
			add("the mail's base %.12s is on no main or release branch, and building it runs its code", c)
		} else if p.Candidate.Build == c {
			add("the mail's commit %.12s is on no main or release branch, and building it runs its code", c)
		}
	}
	for _, option := range p.Configure {
		if !plainConfigure.MatchString(option) && !slices.Contains(p.ownConfigure, option) {
			add("configure's option %s can name a program", option)
		}
	}
	return appendNew(risks, p.Building.risks(p.ownBuilding)...)
}

func (p *Plan) where(of string) string {
	if i := slices.IndexFunc(p.Origins, func(o Origin) bool { return o.Of == of }); i >= 0 && p.Origins[i].Where != "" {
		return " (" + p.Origins[i].Where + ")"
	}
	return ""
}
