package thread

import (
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/source"
)

// reach is how many mails with patches, with SQL and with commands a plan looks at, before its own and after it.
// Without such a bound, planning all the claims of a thread takes the square of its length.
const reach = 50

// An Index is what is the same for all the claims of a thread. The zero value is ready to use.
type Index struct {
	configs map[*ingest.Message]parser.Stated
	indexed []*ingest.Message    // the thread that holding is of
	holding [3][]*ingest.Message // its mails with patches, with SQL and with commands, by date
}

func (x *Index) statedIn(m *ingest.Message) parser.Stated {
	if x.configs == nil {
		x.configs = map[*ingest.Message]parser.Stated{}
	}
	if _, read := x.configs[m]; !read {
		x.configs[m] = parser.ParseStated(checked.Text(m))
	}
	return x.configs[m]
}

func bySent(a, b *ingest.Message) int { return a.Sent.Compare(b.Sent) }

// within returns a new list of the mails that a plan for m may draw on. The first of each kind is always among them.
func (x *Index) within(thread []*ingest.Message, m *ingest.Message) []*ingest.Message {
	if len(thread) <= 2*reach {
		return slices.Clone(thread)
	}
	if len(x.indexed) != len(thread) || &x.indexed[0] != &thread[0] {
		x.index(thread)
	}
	var near []*ingest.Message
	taken := map[*ingest.Message]bool{}
	for _, kind := range x.holding {
		at, _ := slices.BinarySearchFunc(kind, m, bySent)
		for _, other := range slices.Concat(kind[:min(1, len(kind))], kind[max(0, at-reach):min(len(kind), at+reach)]) {
			if !taken[other] {
				near, taken[other] = append(near, other), true
			}
		}
	}
	return near
}

func (x *Index) index(thread []*ingest.Message) {
	x.indexed, x.holding = thread, [3][]*ingest.Message{}
	for _, m := range slices.SortedStableFunc(slices.Values(thread), bySent) {
		patches, stated := 0, x.statedIn(m)
		for _, a := range m.Attachments {
			if source.IsPatch(a.Text) {
				patches++
			}
		}
		holds := [3]bool{patches > 0 || source.IsPatch(m.Body), len(stated.Scripts) > 0 || len(m.Attachments) > patches, len(stated.Commands) > 0}
		for kind := range holds {
			if holds[kind] {
				x.holding[kind] = append(x.holding[kind], m)
			}
		}
	}
}
