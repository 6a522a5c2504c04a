// Package tie holds what cannot be derived again, such as a correction or a replay, to the text that it was made on.
//
// A Message-ID will not do, since different mails share one. Nor will a line number, since the copies of a mail differ
// in spacing, wrapping, banners and footers. So [Of] takes a fingerprint of each line, which is stored and exported with
// the thing. Later, and in any warehouse, [Tie.Fit] says whether a mail is that one, and [Tie.Carry] where its lines are now.
// A tie holds none of the mail's words.
package tie

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/identity"
)

// A Tie is the fingerprint of a mail.
type Tie struct {
	key, text uint64 // of its identity
	heading   uint64
	parts     []part // the body, then each attachment
}

type part struct {
	verbatim uint32 // of every byte
	lined    bool   // if not, all its text is one line
	lines    []line
}

// A line is known by its essence. With the size, it can be found in a text that is wrapped elsewhere.
type line struct {
	size    int
	sum     uint32
	figured bool
}

func checksum(text string) uint32 { return uint32(xxh3.HashString(text)) }

func heading(m *ingest.Message) uint64 {
	return xxh3.HashString(fmt.Sprintln(m.ID, m.Sent.Unix(), identity.Essence(m.Author), identity.Subject(m)))
}

// asSent undoes an alias, which depends on what else a warehouse holds.
func asSent(m *ingest.Message) *ingest.Message {
	sent := *m
	sent.ID = identity.BareID(m.ID)
	return &sent
}

func texts(m *ingest.Message) []string {
	all := []string{m.Body}
	for _, a := range m.Attachments {
		all = append(all, a.Text)
	}
	return all
}

// Of returns the tie to a message.
// It can carry the lines of the body, and of the attachments with the given numbers: a patch's would only make it long.
func Of(m *ingest.Message, attachments ...int) Tie {
	m = asSent(m)
	id := identity.Of(m)
	t := Tie{key: id.Key(), text: id.Text, heading: heading(m)}
	for i, text := range texts(m) {
		s := newStream(text)
		p := part{verbatim: checksum(text), lined: i == 0 || slices.Contains(attachments, i)}
		if p.lined {
			for n := range s.lines {
				essence := s.essence[s.starts[n]:s.starts[n+1]]
				p.lines = append(p.lines, line{len(essence), checksum(essence), isFigured(s.lines[n])})
			}
		} else {
			p.lines = []line{{size: len(s.essence), sum: checksum(s.essence)}}
		}
		t.parts = append(t.parts, p)
	}
	return t
}

// Key returns the key of the mail's identity.
func (t Tie) Key() uint64 { return t.key }

// version starts a written tie. Ties are kept for good, so a change in how one is taken needs a new version.
const version = 1

// String returns a tie as one word, which is the same on every machine.
func (t Tie) String() string {
	out := []byte{version}
	for _, n := range []uint64{t.key, t.text, t.heading} {
		out = binary.BigEndian.AppendUint64(out, n)
	}
	flagged := func(n int, flag bool) {
		if n *= 2; flag {
			n++
		}
		out = binary.AppendUvarint(out, uint64(n))
	}
	for _, p := range t.parts {
		out = binary.BigEndian.AppendUint32(out, p.verbatim)
		flagged(len(p.lines), p.lined)
		for _, l := range p.lines {
			if flagged(l.size, l.figured); l.size > 0 {
				out = binary.BigEndian.AppendUint32(out, l.sum)
			}
		}
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(out, checksum(string(out))))
}

var errDamaged = errors.New("it is damaged, or from a newer hearsay")

// Parse reads what [Tie.String] wrote.
func Parse(word string) (Tie, error) {
	const sumSize = 4
	data, err := base64.RawURLEncoding.DecodeString(word)
	end := len(data) - sumSize
	if err != nil || end < 1 || data[0] != version || checksum(string(data[:end])) != binary.BigEndian.Uint32(data[end:]) {
		return Tie{}, errDamaged
	}
	r := reader{rest: data[1:end]}
	t := Tie{key: r.fixed(8), text: r.fixed(8), heading: r.fixed(8)}
	for len(r.rest) > 0 && !r.failed {
		p := part{verbatim: uint32(r.fixed(sumSize))}
		var count int
		for count, p.lined = r.flagged(); count > 0 && !r.failed; count-- {
			l := line{sum: checksum("")}
			if l.size, l.figured = r.flagged(); l.size > 0 {
				l.sum = uint32(r.fixed(sumSize))
			}
			p.lines = append(p.lines, l)
		}
		t.parts = append(t.parts, p)
	}
	if r.failed || len(t.parts) == 0 {
		return Tie{}, errDamaged
	}
	return t, nil
}

type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fixed(size int) (n uint64) {
	if len(r.rest) < size {
		r.failed = true
		return 0
	}
	for _, b := range r.rest[:size] {
		n = n<<8 | uint64(b)
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) flagged() (int, bool) {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n >= 1<<31 {
		r.failed = true
		return 0, false
	}
	r.rest = r.rest[size:]
	return int(n / 2), n%2 == 1
}
