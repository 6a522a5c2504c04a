package ingest

import (
	"mime"
	"regexp"
	"strings"
)

// A field is a header field that is used. Mail has many more, and they are most of its bytes.
type field int

const (
	unused field = iota
	fieldMessageID
	fieldSubject
	fieldFrom
	fieldDate
	fieldSent
	fieldReceived
	fieldInReplyTo
	fieldReferences
	fieldListID
	fieldMailingList
	fieldLists
	fieldArchivedAt
	fieldSender
	fieldContentType
	fieldEncoding
	fieldDisposition
)

var fieldNames = [...]string{
	fieldMessageID: "message-id", fieldSubject: "subject", fieldFrom: "from", fieldDate: "date", fieldSent: "sent",
	fieldReceived: "received", fieldInReplyTo: "in-reply-to", fieldReferences: "references", fieldListID: "list-id",
	fieldMailingList: "x-mailing-list", fieldLists: "lists", fieldArchivedAt: "archived-at", fieldSender: "sender",
	fieldContentType: "content-type", fieldEncoding: "content-transfer-encoding", fieldDisposition: "content-disposition",
}

// fieldNamed takes a name in any letter case.
func fieldNamed[T string | []byte](name T) field {
	for f := unused + 1; int(f) < len(fieldNames); f++ {
		known := fieldNames[f]
		if len(name) == len(known) && name[0]|0x20 == known[0] && strings.EqualFold(string(name), known) {
			return f
		}
	}
	return unused
}

// A head is the header of a mail or of a part.
type head struct {
	values   [len(fieldNames)]string
	present  uint32 // a bit for each field, since one may be empty
	received []byte // the earliest Received field
}

func (h *head) get(f field) string { return h.values[f] }

func (h *head) has(f field) bool { return h.present&(1<<f) != 0 }

func (h *head) set(f field, value string) { h.values[f], h.present = value, h.present|1<<f }

func (h *head) contentType() (string, map[string]string) {
	if h.get(fieldContentType) == "" {
		return "text/plain", nil
	}
	return withParameters(h.get(fieldContentType))
}

var parameter = regexp.MustCompile(`(?i)([\w-]+) *= *("[^"]*"|[^;\s]+)`)

// withParameters reads Content-Type or Content-Disposition, also one that a strict reader refuses.
func withParameters(text string) (value string, params map[string]string) {
	if text == "" {
		return "", nil
	}
	value, params, err := mime.ParseMediaType(text)
	if err != nil {
		params = map[string]string{}
		for _, m := range parameter.FindAllStringSubmatch(text, 20) {
			params[strings.ToLower(m[1])] = strings.Trim(m[2], `"`)
		}
		value, _, _ = strings.Cut(strings.ReplaceAll(text, " ", ";"), ";")
	}
	return strings.ToLower(value), params
}
