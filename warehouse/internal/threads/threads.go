// Package threads groups mail into threads by References and In-Reply-To, with the subject as the fallback.
package threads

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/identity"
)

// A Mail is what threading needs to know of a message.
type Mail struct {
	Key         uint64
	ID, Subject string
	References  []string // the parent last
	Sent        time.Time
}

// A Place is where a mail stands.
type Place struct {
	Key    uint64
	ID     string // the Message-ID, with a suffix if an earlier, different mail has it too
	Thread string
	Parent uint64 // the key of the nearest mail present that it answers, or 0
	// Family is the same for all mails that shared [Links] lead between. No other mail bears on their places.
	Family uint64
	// Age is higher for later mail.
	Age int
	// Aliased is set if ID has a suffix, and Clashes also for the mail that keeps the Message-ID.
	Aliased, Clashes bool
}

// Link returns the hash that [Links] has for a Message-ID.
func Link(id string) uint64 { return xxh3.HashString(id) }

// Links returns hashes of all that may tie a mail to another: its id, its references and its topic.
func Links(m *ingest.Message) []uint64 {
	links := append(make([]uint64, 0, len(m.References)+2), Link(m.ID))
	for _, reference := range m.References {
		for id := range strings.FieldsSeq(reference) { // as they are read back
			links = append(links, Link(id))
		}
	}
	if topic, _ := Topic(m.Subject); topic != "" && !isCommit(m.ID) {
		links = append(links, xxh3.HashString(topic))
	}
	return links
}

// isCommit keeps a commit out of the thread whose subject it took for its title. It may cite several, and joins none.
func isCommit(id string) bool { return strings.HasSuffix(id, ingest.CommitSuffix) }

// A Builder collects whole families of mail, which must be added oldest first.
// It keeps ids as hashes, since an archive has millions.
type Builder struct {
	seed    maphash.Seed
	nodes   map[uint64]int32 // by the hash of an id, present or only referred to
	leader  sets             // the threads, as sets of nodes
	present []int32          // for each node, its mail's index plus 1, or 0
	mails   []entry
}

type entry struct {
	key      uint64
	id, root string
	node     int32
	first    int32 // the index of the oldest mail with its Message-ID
	clashes  bool
	refs     []int32
	subject  uint64
	isReply  bool
	sent     int64
}

// subjectReach is how long after a mail an answer without references can still be told by its subject.
const subjectReach = 180 * 24 * 60 * 60

func (b *Builder) node(id string) int32 {
	if b.nodes == nil {
		b.nodes, b.seed = map[uint64]int32{}, maphash.MakeSeed()
	}
	h := maphash.String(b.seed, id)
	n, ok := b.nodes[h]
	if !ok {
		n = b.newNode()
		b.nodes[h] = n
	}
	return n
}

func (b *Builder) newNode() int32 {
	n := int32(len(b.leader))
	b.leader, b.present = append(b.leader, n), append(b.present, 0)
	return n
}

// sets is a union-find: each member holds another of its set, and the leader holds itself.
type sets []int32

func (s sets) find(n int32) int32 {
	for s[n] != n {
		s[n] = s[s[n]]
		n = s[n]
	}
	return n
}

func (s sets) join(x, y int32) { s[s.find(x)] = s.find(y) }

// Add takes the next mail.
func (b *Builder) Add(m Mail) {
	e := entry{key: m.Key, id: m.ID, node: b.node(m.ID), first: int32(len(b.mails)), sent: m.Sent.Unix()}
	if b.present[e.node] != 0 {
		e.id, e.first = identity.Alias(m.ID, m.Key), b.present[e.node]-1
		e.node, e.clashes, b.mails[e.first].clashes = b.newNode(), true, true
	}
	e.root = e.id
	for i, id := range m.References {
		if i == 0 {
			e.root = strings.Clone(id)
		}
		e.refs = append(e.refs, b.node(id))
		b.leader.join(e.refs[i], e.node)
	}
	if topic, isReply := Topic(m.Subject); topic != "" && !isCommit(m.ID) {
		e.subject, e.isReply = maphash.String(b.seed, topic), isReply
	}
	b.mails = append(b.mails, e)
	b.present[e.node] = int32(len(b.mails))
}

// parents returns the key of each mail's parent. Where references go round in a circle, the oldest mail gets none.
func (b *Builder) parents() []uint64 {
	parents, trees := make([]uint64, len(b.mails)), make(sets, len(b.mails))
	for i := range trees {
		trees[i] = int32(i)
	}
	for i := int32(len(b.mails)) - 1; i >= 0; i-- {
		for _, ref := range slices.Backward(b.mails[i].refs) {
			if at := b.present[ref] - 1; at >= 0 && trees.find(at) != trees.find(i) {
				parents[i] = b.mails[at].key
				trees.join(i, at)
				break
			}
		}
	}
	return parents
}

// Places yields each mail's place. A thread is named after the first mail that its oldest one knows of.
func (b *Builder) Places() iter.Seq[Place] {
	parents := b.parents()
	families := slices.Clone(b.leader)
	latest := map[uint64]*entry{}
	for i := range b.mails {
		e := &b.mails[i]
		families.join(e.node, b.mails[e.first].node)
		if before := latest[e.subject]; before != nil {
			families.join(e.node, before.node)
			if e.isReply && parents[i] == 0 && e.sent-before.sent < subjectReach {
				b.leader.join(e.node, before.node)
			}
		}
		if e.subject != 0 {
			latest[e.subject] = e
		}
	}
	return func(yield func(Place) bool) {
		names, founders := make([]string, len(b.leader)), make([]uint64, len(b.leader))
		for i, e := range b.mails {
			thread, family := b.leader.find(e.node), families.find(e.node)
			names[thread], founders[family] = cmp.Or(names[thread], e.root), cmp.Or(founders[family], e.key)
			if !yield(Place{e.key, e.id, names[thread], parents[i], founders[family], i, int(e.first) != i, e.clashes}) {
				return
			}
		}
	}
}

// Topic returns a subject without its "Re:" and list tags, and whether it had a "Re:".
func Topic(subject string) (topic string, isReply bool) {
	topic = strings.ToLower(subject)
	for {
		topic = strings.TrimSpace(topic)
		const longest = 200 // of a tag, so that a subject of nothing else is not searched again and again
		start := topic[:min(len(topic), longest)]
		head, _, _ := strings.Cut(start, ":")
		tag, _, closed := strings.Cut(start, "]")
		switch {
		case head == "re" || head == "aw" || head == "sv" || head == "re " || strings.HasPrefix(head, "re[") && len(head) < 7:
			topic, isReply = strings.TrimPrefix(topic[len(head):], ":"), true
		case closed && strings.HasPrefix(tag, "[") && !strings.ContainsAny(tag, " /"):
			topic = topic[len(tag)+1:]
		default:
			return topic, isReply
		}
	}
}
