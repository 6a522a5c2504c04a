// Package identity tells copies of one mail from different mails.
package identity

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/hearsay/hearsay/ingest"
)

// An Identity tells copies of one mail, such as those of a cross-posted one, from different mails with one Message-ID.
// It leaves out what lists and archivers change: footers, tags in the subject, addresses, spacing and accents.
type Identity struct {
	// Text covers the Message-ID, the subject and the body.
	Text uint64
	// Files covers each attachment that has text, in ascending order. A copy may have lost some.
	Files []uint64
	// Rank orders the copies, so that the same one is kept whichever comes first. The fuller ranks higher.
	Rank uint64
}

// Key returns a number that no different mail has.
func (id Identity) Key() uint64 {
	if len(id.Files) == 0 {
		return id.Text
	}
	return hash(fmt.Append(nil, id.Text, id.Files))
}

// Covers reports whether other is a copy of the same mail that has nothing to add.
func (id Identity) Covers(other Identity) bool {
	lacks := func(file uint64) bool { return !slices.Contains(id.Files, file) }
	if id.Text != other.Text || slices.ContainsFunc(other.Files, lacks) {
		return false
	}
	return len(id.Files) > len(other.Files) || id.Rank >= other.Rank
}

func hash(text []byte) uint64 {
	sum := sha256.Sum256(text)
	return binary.BigEndian.Uint64(sum[:])
}

// scratch holds buffers for text that is only hashed.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Of works out a message's identity.
func Of(m *ingest.Message) Identity {
	buffer := scratch.Get().(*[]byte)
	defer scratch.Put(buffer)
	text := appendEssence(append(append((*buffer)[:0], m.ID...), ' '), withoutTags(m.Subject))
	text = appendEssence(append(text, ' '), withoutFooters(m.Body))
	id := Identity{Text: hash(text), Rank: rank(m)}
	for _, file := range m.Attachments {
		// Lists leave the addresses in a file alone. A footer may be a part of its own.
		if text = orForeign(text[:0], withoutFooters(file.Text), appendKept); len(text) > 0 {
			id.Files = append(id.Files, hash(text))
		}
	}
	slices.Sort(id.Files)
	*buffer, id.Files = text, slices.Compact(id.Files)
	return id
}

func rank(m *ingest.Message) uint64 {
	// The checksum breaks ties, so it covers what two copies of one size may differ in.
	size, sum := len(m.Body)+len(m.References), uint64(m.Sent.Unix())
	cover := func(fields ...string) {
		for _, field := range fields {
			sum = xxh3.HashStringSeed(field, sum)
		}
	}
	cover(m.List, m.Subject, m.Author, m.Address, m.URL, m.Body)
	cover(m.References...)
	for _, a := range m.Attachments {
		size += len(a.Text) + 1
		cover(a.Name, a.Type, strconv.FormatInt(a.Size, 10))
	}
	rank := uint64(min(size, 1<<30-1))<<32 | sum>>32
	if len(m.References) > 0 {
		rank |= 1 << 62 // a saved page has none
	}
	return rank
}

// withoutTags takes every "[tag]" and "Re:" out of a subject.
// A list puts its tag before or after the "Re:", and may drop a second "Re:".
func withoutTags(subject string) string {
	kept, lastClose := make([]byte, 0, len(subject)), strings.LastIndexByte(subject, ']')
	for i := 0; i < len(subject); i++ {
		switch c := subject[i]; {
		case c == '[' && i < lastClose:
			i += strings.IndexByte(subject[i:], ']')
		case c|0x20 == 'r' && strings.EqualFold(subject[i:min(i+3, len(subject))], "re:") && (i == 0 || !isLetter(subject[i-1])):
			i += 2
		default:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// Subject returns what every copy of a message has of its subject.
func Subject(m *ingest.Message) string { return string(appendEssence(nil, withoutTags(m.Subject))) }
