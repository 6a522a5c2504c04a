package checked

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
)

// An Identity tells copies of one mail from different mails.
type Identity struct {
	// Key is equal for copies, such as those of a cross-posted mail, and differs for two mails that share a Message-ID by mistake.
	Key uint64
	// Rank orders the copies, so that the same one is kept whichever comes first. The fuller ranks higher.
	Rank uint64
}

// Hash returns 64 bits that depend on nothing but the text.
func Hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// Identify works out a message's identity.
func Identify(m *ingest.Message) Identity {
	// The checksum breaks ties, so it covers what two copies of one size may differ in.
	size := len(m.Body) + len(m.References)
	fields := append([]string{m.List, m.Subject, m.Author, m.Address, m.URL, strconv.FormatInt(m.Sent.Unix(), 10), m.Body}, m.References...)
	for _, a := range m.Attachments {
		size += len(a.Text) + 1
		fields = append(fields, a.Name, a.Type, strconv.FormatInt(a.Size, 10))
	}
	sum := crc32.NewIEEE()
	for _, field := range fields {
		sum.Write([]byte(field)) // it never fails
	}
	rank := uint64(min(size, 1<<30-1))<<32 | uint64(sum.Sum32())
	if len(m.References) > 0 {
		rank |= 1 << 62 // a saved page has none
	}
	return Identity{Key: Hash(m.ID + " " + opening(m.Body)), Rank: rank}
}

// opening returns the first plain words of a body. It leaves out what archivers and lists change: addresses, accents and footers.
func opening(body string) string {
	const enough = 12
	var words []string
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "--") || strings.HasPrefix(line, "___") {
			break
		}
		if strings.ContainsAny(line, "@<") || strings.Contains(line, "(at)") || strings.Contains(line, " at ") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			word = strings.ToLower(strings.Trim(word, ".,:;!?"))
			if word != "" && !strings.ContainsFunc(word, isOdd) {
				if words = append(words, word); len(words) == enough {
					return strings.Join(words, " ")
				}
			}
		}
	}
	return strings.Join(words, " ")
}

func isOdd(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' }
