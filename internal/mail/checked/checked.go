// Package checked joins a decoded mail with what the parser and the checker make of it.
package checked

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// A Mail is a message, parsed and verified.
type Mail struct {
	*ingest.Message
	Parsed   *parser.Report
	Verified *verify.Report
	ClaimIDs []string // one for each claim
	Marks    correction.Marks
	// Borrows is set by [InThread], and says of each claim whether it is judged on the earlier mail.
	Borrows []bool
}

// Unchecked returns a message as a mail with no results.
func Unchecked(m *ingest.Message) *Mail {
	return &Mail{Message: m, Parsed: &parser.Report{ReadBy: parser.ByParser}, Verified: &verify.Report{}}
}

// Check parses and verifies a message. If that fails, in whole or in part, the mail is returned with what there is, and the error.
func Check(m *ingest.Message) (mail *Mail, err error) {
	// One mail that trips the parser must not stop an archive.
	defer func() {
		if cause := recover(); cause != nil {
			mail, err = Unchecked(m), fmt.Errorf("its text is kept, but a bug in hearsay kept it from being parsed: %v", cause)
		}
	}()
	mail = &Mail{Message: m, Parsed: parser.Parse(Text(m))}
	misfit := mail.takeReading()
	mail.ClaimIDs = claimIDs(m.ID, mail.Parsed.Claims)
	if m.Correction != "" {
		mail.correct()
	}
	mail.Verified = verify.Check(mail.Parsed)
	return mail, cmp.Or(misfit, mail.unread())
}

// Conditions returns what a mail's sender states of the server, the machine and the workload, in its body.
func Conditions(m *ingest.Message) parser.Conditions {
	defer func() { _ = recover() }() // a mail that trips the parser states nothing
	const reach = 32 << 10
	body, _, _ := strings.Cut(m.Body[:min(len(m.Body), reach)], "\ndiff --git ")
	return parser.ParseConditions(parser.Mail{Subject: m.Subject, Body: strings.ToValidUTF8(body, "")})
}

// unread says what of the mail was past the parser's limits, or returns nil.
func (m *Mail) unread() error {
	if len(m.Parsed.Unread) == 0 {
		return nil
	}
	s, part := m.Parsed.Unread[0], "the body"
	if s.Part > 0 {
		part = strconv.Quote(m.Attachments[s.Part-1].Name)
	}
	return fmt.Errorf("its text is kept, but %d bytes of %s were not searched for results: "+
		"a mail is read up to %.1f MB and %d numbers, each text of it up to %d MB, and a line up to %d kB",
		s.End-s.Start, part, float64(parser.LongestMail)/(1<<20), parser.MostNumbers, parser.LongestText>>20, parser.LongestLine>>10)
}

// claimIDs returns an id for each of a mail's claims.
func claimIDs(messageID string, claims []parser.Claim) []string {
	ids, seen := make([]string, len(claims)), map[string]int{}
	for i, c := range claims {
		// Neither spacing nor letter case may change an id.
		wording := strings.ToLower(strings.Join(strings.Fields(c.Text+"|"+c.Phrase), ""))
		seen[wording]++
		ids[i] = ID(messageID, wording, strconv.Itoa(seen[wording]))
	}
	return ids
}

// ID returns a short id that depends on nothing but the given content.
func ID(content ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(content, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// Hash returns 64 bits that depend on nothing but the text.
func Hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// notProse is the kinds of attachment that hold programs or markup, where a number is no result.
var notProse = []string{".c", ".h", ".sql", ".sh", ".pl", ".pm", ".py", ".lua", ".conf", ".html", ".htm", ".xml", ".sgml", ".svg", ".json", ".vcf", ".eml", ".ps", ".rtf"}

// Text returns what the parser reads of a message.
func Text(m *ingest.Message) parser.Mail {
	text := parser.Mail{Subject: m.Subject, Body: m.Body}
	for _, a := range m.Attachments {
		if slices.Contains(notProse, strings.ToLower(path.Ext(a.Name))) || a.Type == "text/html" || a.Type == "message/rfc822" || strings.HasPrefix(a.Text, "#!") {
			a.Text = ""
		}
		text.Attachments = append(text.Attachments, a.Text)
	}
	return text
}

// Result returns the result with an ID.
func (m *Mail) Result(id int) *parser.Result { return &m.Parsed.Results[id-1] }

// Excerpt returns the line that a span starts on, cut to a readable length around it.
func (m *Mail) Excerpt(s parser.Span) string {
	const reach = 100
	text := m.Body
	if s.Part > 0 {
		text = m.Attachments[s.Part-1].Text
	}
	before, after := text[max(0, s.Start-reach):s.Start], text[s.End:min(len(text), s.End+reach)]
	after, _, _ = strings.Cut(after, "\n")
	return strings.TrimSpace(strings.ToValidUTF8(before[strings.LastIndexByte(before, '\n')+1:]+text[s.Start:s.End]+after, ""))
}
