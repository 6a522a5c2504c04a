package replay

import (
	"errors"
	"fmt"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// Needs are what a machine must have to run a plan without cutting it down.
type Needs struct {
	Cores    int
	Memory   int64 // in bytes
	Checkout bool  // a PostgreSQL git checkout
}

// Needs returns what the plan asks of another machine, or says why it cannot be sent to one.
func (p *Plan) Needs() (Needs, error) {
	a, b := p.Baseline, p.Candidate
	n := Needs{Cores: 1, Checkout: a.Build == "" || isRevision(a.Build) || isRevision(b.Build)}
	if p.Base.Candidate != "" && b.Build == "" {
		n.Checkout = true
	}
	switch {
	case postgres.IsURL(a.Build) || postgres.IsURL(b.Build):
		return n, errors.New("a worker runs both sides on its own machine; give an install prefix there or a revision, not a server's URL")
	case p.Base.Candidate != "" && b.Build == "":
	case a.Build == "" && (b.Build != "" || len(b.Patches) == 0 && !p.sidesDiffer()):
		return n, noBuild(sideNames[0])
	case b.Build == "" && a.Build != "" && !p.candidateFollows():
		return n, noBuild(sideNames[1])
	}
	var buffers int64
	for _, side := range p.sides() {
		buffers = max(buffers, settings.Bytes("shared_buffers", p.settingsOf(side)["shared_buffers"]))
	}
	for _, c := range p.Cells {
		data := int64(c.Scale) * p.workload(c.Workload).loadFactor() * bytesPerScale
		// Cores beyond the clients were idle in the mail too, and so were buffers beyond the data.
		n.Cores = max(n.Cores, min(p.MailCores, c.Clients), (c.Clients+clientsPerCore-1)/clientsPerCore)
		n.Memory = max(n.Memory, 4*data, 8*min(buffers, data), 4*bytesPerClient*int64(c.Clients))
	}
	return n, nil
}

func noBuild(side string) error {
	return fmt.Errorf("no build for the %s; give --%[1]s with an install prefix, such as /usr/lib/postgresql/15, a git revision or a server's URL", side)
}
