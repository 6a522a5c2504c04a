package parser

import (
	"github.com/hearsay/hearsay/parser/internal/conditions"
	"github.com/hearsay/hearsay/parser/internal/stated"
)

// Conditions are what a mail states of the server, the machine and the workload.
type Conditions struct {
	Version  string // PostgreSQL's, such as 9.6.3, 16 or 18devel
	Cores    int
	MemoryGB float64
	// Workload has one name for each standard workload, however the mail words it.
	Workload string
	// Silent is what the writer does not speak of at all, so that their earlier word may still hold.
	Silent struct{ Version, Machine, Workload bool }
}

// ParseConditions reads what the sender states for the mail as a whole, also in a mail with no results.
func ParseConditions(m Mail) Conditions {
	d := outlineOf(m)
	defer d.Release()
	return Conditions(conditions.NewReader(d, stated.Machines(d)).Own())
}

func (r *reading) addConditions(results []Result, machines []stated.Machine) {
	figures := make([]conditions.Figure, len(results))
	for i, f := range r.paired.Results {
		v := results[i]
		figures[i] = conditions.Figure{At: f.Start, Variant: v.Variant, Label: v.Label, Tool: v.Tool, Unit: v.Unit, Workload: v.Workload,
			Value: v.Value, Timed: v.Kind == Time}
		if f.Block.Run != nil {
			figures[i].ToolVersion = f.Block.Run.Version
		}
	}
	for i, c := range conditions.NewReader(r.doc, machines).Of(figures) {
		results[i].Conditions = Conditions(c)
	}
}
