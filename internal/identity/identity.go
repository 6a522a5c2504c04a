// Package identity tells copies of one mail from different mails.
package identity

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	return hash(fmt.Sprint(id.Text, id.Files))
}

// Covers reports whether other is a copy of the same mail that has nothing to add.
func (id Identity) Covers(other Identity) bool {
	lacks := func(file uint64) bool { return !slices.Contains(id.Files, file) }
	if id.Text != other.Text || slices.ContainsFunc(other.Files, lacks) {
		return false
	}
	return len(id.Files) > len(other.Files) || id.Rank >= other.Rank
}

// hash returns 64 bits that depend on nothing but the text.
func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// Of works out a message's identity.
func Of(m *ingest.Message) Identity {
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
	subject := subjectTag.ReplaceAllString(m.Subject, "")
	text := m.ID + " " + essence(subject) + " " + essence(withoutFooters(m.Body))
	return Identity{Text: hash(text), Files: fileHashes(m.Attachments), Rank: rank}
}

// A list puts its tag before or after the "Re:", and may drop a second "Re:".
var subjectTag = regexp.MustCompile(`\[[^]]*\]|\b[Rr][Ee]:`)

func fileHashes(files []ingest.Attachment) (hashes []uint64) {
	for _, file := range files {
		if text := essence(withoutFooters(file.Text)); text != "" { // a footer may be a part of its own
			hashes = append(hashes, hash(text))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// essence returns the characters of a text that survive any list's recoding, quoting and wrapping.
func essence(text string) string {
	text = withoutAddresses(text)
	kept, foreign := make([]byte, len(text)), 0
	n := 0
	for i := range len(text) {
		c := text[i]
		kept[n] = c
		n += int(survives[c])
		foreign += int(c >> 7)
	}
	if foreign > n { // in another script, that would leave too little to tell by
		return strings.Join(strings.Fields(text), "")
	}
	return string(kept[:n])
}

// survives is 1 for the bytes that essence keeps. A "?" may stand for an accent, and a ">" may guard a "From".
var survives = func() (table [256]byte) {
	for c := '!'; c <= '~'; c++ {
		if !strings.ContainsRune(`?>|'"`, c) {
			table[c] = 1
		}
	}
	return table
}()

// withoutAddresses takes out ada@example.org, also as archives write it: ada(at)example(dot)org, ada at example.org.
func withoutAddresses(text string) string {
	for _, spelling := range [][2]string{{"(dot)", "."}, {"(at)", "@"}, {" at ", "@"}} {
		text = strings.ReplaceAll(text, spelling[0], spelling[1])
	}
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, "@")
		if !found {
			out.WriteString(text)
			return out.String()
		}
		text = strings.TrimLeftFunc(after, inAddress)
		if domain := after[:len(after)-len(text)]; isDomain(domain) {
			before = strings.TrimRightFunc(before, inAddress)
		} else {
			before, text = before+"at", after
		}
		out.WriteString(before)
	}
}

func inAddress(r rune) bool {
	return isLetter(r) || '0' <= r && r <= '9' || strings.ContainsRune(".-_+", r)
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// isDomain tells example.org from the 1.5ms of "at 1.5ms".
func isDomain(word string) bool {
	word = strings.TrimRight(word, ".")
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && isLetter(rune(word[dot+1]))
}
