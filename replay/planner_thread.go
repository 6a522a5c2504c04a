package replay

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/parser"
)

// sources returns the mails to look in, best first: the mail itself, then those before it in its thread from the newest, then those after.
func (k *planner) sources() []*ingest.Message {
	if k.ordered == nil {
		k.ordered = slices.DeleteFunc(k.within(k.Thread, k.Message), func(m *ingest.Message) bool { return m.ID == k.Message.ID })
		slices.SortStableFunc(k.ordered, func(a, b *ingest.Message) int {
			if k.isLater(a) != k.isLater(b) {
				if k.isLater(a) {
					return 1
				}
				return -1
			}
			return cmp.Compare(a.Sent.Sub(k.Message.Sent).Abs(), b.Sent.Sub(k.Message.Sent).Abs())
		})
		k.ordered = slices.Insert(k.ordered, 0, k.mail.Message)
	}
	return k.ordered
}

func (k *planner) isLater(m *ingest.Message) bool {
	return m.Sent.After(k.Message.Sent) && !k.Message.Sent.IsZero() || slices.Contains(m.References, k.Message.ID)
}

// stated returns the configuration that a mail of the thread gives.
func (k *planner) stated(m *ingest.Message) parser.Stated {
	if m == k.mail.Message {
		return k.mail.Parsed.Stated
	}
	return k.statedIn(m)
}

// placeOf says where a span of any of the thread's mails stands.
func (k *planner) placeOf(m *ingest.Message, s parser.Span) string {
	if m == k.mail.Message {
		return k.place(s)
	}
	return placeIn(m, s) + " in <" + m.ID + ">"
}

type command struct {
	parser.Command
	mail *ingest.Message
}

// command returns the command that a result was run or loaded with: the nearest above it that fits, or else one that its author gave before.
func (k *planner) command(r *parser.Result, tool string, init bool) *command {
	for _, m := range k.sources() {
		if k.isLater(m) || m != k.mail.Message && m.Address != k.Message.Address && !r.Quoted {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(k.stated(m).Commands), func(c parser.Command) bool {
			// Old sysbench names one test for several, which its options tell apart.
			other := !init && specific(r.Workload) != "" && c.Workload != r.Workload && c.Workload != "oltp"
			return c.Init != init || tool != "" && c.Tool != tool || other
		})
		if len(fitting) > 0 {
			above := lastIndex(fitting, func(c parser.Command) bool { return m != k.mail.Message || c.Start < r.Start && c.Quoted == r.Quoted })
			return &command{fitting[max(0, above)], m}
		}
	}
	return nil
}
