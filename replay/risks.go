package replay

import (
	"fmt"
	"slices"

	"github.com/hearsay/hearsay/replay/internal/settings"
)

// Risks lists what in the plan could do more than run a benchmark, each with its place.
func (p *Plan) Risks() []string {
	var risks []string
	for _, given := range []map[string]string{p.Settings, p.Baseline.Settings, p.Candidate.Settings} {
		for _, name := range sortedKeys(given) {
			if settings.UseOf(name, given[name]) != settings.Trust {
				continue
			}
			where := ""
			if i := slices.IndexFunc(p.Origins, func(o Origin) bool { return o.Of == "setting "+name }); i >= 0 {
				where = " (" + p.Origins[i].Where + ")"
			}
			risks = append(risks, fmt.Sprintf("%s = %s%s is not on the list of harmless settings", name, given[name], where))
		}
	}
	return risks
}
