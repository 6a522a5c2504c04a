package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

var builtins = []string{"tpcb-like", "select-only", "simple-update"}

// workload adds what a result was measured with to the plan, and returns its name.
func (k *planner) workload(r *parser.Result) (string, error) {
	if r.Tool != "pgbench" && (r.Tool != "" || r.Unit != "tps") {
		return "", fmt.Errorf("%s cannot be replayed; hearsay drives pgbench", cmp.Or(r.Tool, "a benchmark that the mail does not name"))
	}
	name := cmp.Or(r.Workload, "tpcb-like")
	if !slices.Contains(builtins, name) {
		return "", fmt.Errorf("the workload %s is not one of pgbench's own (%s)", name, strings.Join(builtins, ", "))
	}
	if k.plan.workload(name) == nil {
		k.plan.Workloads = append(k.plan.Workloads, Workload{Name: name, Tool: "pgbench", Builtins: []string{name}})
	}
	return name, nil
}
