package replay

import (
	"fmt"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/parser"
)

// inWords is the tool of a benchmark for which the mail names none.
const inWords = "words"

// commandInWords stands in for the command of a claim that has none. Only a claim of speed says which way a replay should go.
func commandInWords(c parser.Claim) ([]parser.Command, error) {
	if ofSpeed := c.Direction == parser.Better || c.Direction == parser.Worse; !ofSpeed || c.Cause == parser.OtherSubject {
		return nil, fmt.Errorf("%w: the claim has no figures, and does not say by how much something is faster or slower", ErrNothingToReplay)
	}
	return []parser.Command{{Config: parser.Config{Tool: inWords}, Source: c.Source}}, nil
}

// isCeiling reports whether an amount is that of the best case, which a workload made from words need not be.
func isCeiling(a *parser.Amount) bool { return a.Bound == parser.UpTo || a.Bound == parser.Under }

// planWords leaves a workload open, for a model or a person to fill in.
func (k *planner) planWords(w *Workload) {
	w.Name, w.Tool, w.Scripts = "statement", "sql", []File{{Name: "statement"}}
	k.plan.lack(lacksWords)
}

// keepMails gives the plan the mails whose words a draft may go by.
func (k *planner) keepMails() {
	k.plan.mails = []*ingest.Message{k.Message}
	if k.Figures != nil {
		k.plan.mails = append(k.plan.mails, k.Figures)
	}
	k.plan.earlier = only(k.sources()[1:], func(m *ingest.Message) bool {
		return !k.isLater(m) && m.Address == k.Message.Address && (k.Figures == nil || m.ID != k.Figures.ID)
	})
}
