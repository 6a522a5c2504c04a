package ingest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Decode returns the item's mail. Problems are with parts of it that were left out; the rest is whole.
func (it Item) Decode() (*Message, []*Problem) {
	if it.decoded != nil {
		return it.decoded, nil
	}
	raw, envelope := it.raw, ""
	if it.inMbox {
		envelope, raw = unwrapMbox(raw)
	}
	var h head
	d := &decoder{source: it.Source}
	if trimmed := bytes.TrimLeft(raw, " \t\r\n"); startsWithHeaders(trimmed) {
		var err error
		if h, raw, err = readHead(trimmed); err != nil {
			d.report("%v; from there on it was kept as text", err)
		}
		d.part(readParts(h, raw), 0)
	} else {
		d.addText(toUTF8(raw, ""))
		h = savedHead(strings.Join(d.texts, ""))
	}
	m := h.message(envelope)
	if m.List == "" && it.list != "" {
		m.List, m.URL = it.list, cmp.Or(m.URL, h.archiveURL(it.list, m.ID))
	}
	m.Body, m.Attachments = d.body(), d.attachments
	m.identify()
	return m, d.problems
}

func (h *head) message(envelope string) *Message {
	m := &Message{Subject: decodeWords(h.get("Subject")), Sent: h.sentAt(envelope), List: h.list()}
	m.Author, m.Address = h.sender()
	if ids := messageIDs(h.get("Message-Id")); len(ids) > 0 {
		m.ID = ids[0]
	}
	m.URL = h.archiveURL(m.List, m.ID)
	for _, id := range append(messageIDs(h.get("References")), parentID(h.get("In-Reply-To"))) {
		if id != m.ID && strings.ContainsAny(id, "@.") {
			m.References = append(slices.DeleteFunc(m.References, func(old string) bool { return old == id }), id)
		}
		if len(m.References) > maxReferences {
			m.References = slices.Delete(m.References, 1, 2)
		}
	}
	return m
}

// identify gives a mail without a Message-ID one that is the same wherever and however it was saved.
func (m *Message) identify() {
	if m.ID != "" {
		return
	}
	sum, words := sha256.New(), make([]byte, 0, len(m.Body)+256)
	for _, text := range []string{m.Subject, m.Address, m.Sent.String(), m.Body} {
		for word := range strings.FieldsSeq(norm.NFC.String(text)) {
			words = append(append(words, word...), ' ')
		}
	}
	sum.Write(words)
	for _, a := range m.Attachments {
		sum.Write([]byte(a.Name + a.Text))
	}
	m.ID = hex.EncodeToString(sum.Sum(nil)[:10]) + "@hearsay.invalid"
}

var savedFields = []string{
	"message-id", "subject", "from", "date", "in-reply-to", "references", "list-id", "x-mailing-list", "lists", "archived-at", "sender",
}

// savedHead finds what it can of a header in text that was copied from an archive's page.
func savedHead(text string) (h head) {
	const topLines = 14
	lines := strings.SplitN(strings.TrimSpace(text[:min(len(text), sniffLength)]), "\n", topLines+1)
	var found head
	fields := 0
	for _, line := range lines[:min(len(lines), topLines)] {
		if strings.HasSuffix(line, "wrote:") || strings.Contains(strings.ToLower(line), "original message") || strings.Contains(strings.ToLower(line), "forwarded message") {
			break
		}
		if name := fieldName([]byte(line)); slices.Contains(savedFields, name) {
			_, value, _ := strings.Cut(line, ":")
			found.Set(name, strings.TrimSpace(value))
			fields++
		}
	}
	if fields >= 3 {
		h = found
	}
	title := strings.TrimSpace(lines[0])
	if !h.Has("Subject") && len(lines) > 2 && strings.TrimSpace(lines[1]) == "" && len(title) < 120 && strings.Contains(title, " ") &&
		!strings.ContainsAny(title[len(title)-1:], ".,:!") && !strings.HasPrefix(title, ">") && !strings.HasPrefix(title, "Hi ") {
		h.Set("Subject", title)
	}
	return h
}
