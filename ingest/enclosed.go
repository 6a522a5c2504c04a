package ingest

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// withEnclosed returns a yield that also hands on the mails inside a mail, so that each is its own author's.
func withEnclosed(yield func(Item, error) bool) func(Item, error) bool {
	return func(item Item, err error) bool {
		if err != nil {
			return yield(item, err)
		}
		return item.each(0, yield)
	}
}

func (it Item) each(layers int, yield func(Item, error) bool) bool {
	if !it.mayEnclose() {
		return yield(it, nil)
	}
	inner, digest := it.enclosed()
	if len(inner) > 0 && layers == maxLayers {
		const reason = "mails that are attached inside each other more than %d deep were left as attachments"
		return yield(Item{}, problem(it.Source, reason, maxLayers)) && yield(it, nil)
	}
	if !digest && !yield(it, nil) {
		return false
	}
	for i, mail := range inner {
		if mail.Source = fmt.Sprintf("%s, enclosed mail %d", it.Source, i+1); !mail.each(layers+1, yield) {
			return false
		}
	}
	return true
}

// mayEnclose glances at the header, since it runs on one core for every mail.
func (it Item) mayEnclose() bool {
	starts := func(line []byte, field string) bool {
		return len(line) > len(field) && line[0]|0x20 == field[0] && strings.EqualFold(string(line[:len(field)]), field)
	}
	for line := range bytes.Lines(bytes.TrimLeft(it.raw, " \t\r\n")) {
		switch {
		case line[0] == '\n' || line[0] == '\r':
			return false
		case starts(line, "content-type") && !bytes.Contains(line, []byte("text/")):
			return true
		case starts(line, "subject") && (bytes.Contains(line, []byte("igest")) || bytes.Contains(line, []byte("IGEST"))):
			return true
		}
	}
	return false
}

var (
	digestSubject = regexp.MustCompile(`(?i)\bdigest\b`)
	replySubject  = regexp.MustCompile(`(?i)\b(re|aw|sv|fwd?):`)
)

// enclosed returns the mails in a mail, and whether it is a list's digest, which has no text of its own.
func (it Item) enclosed() (inner []Item, digest bool) {
	raw := it.raw
	if it.inMbox {
		_, raw = unwrapMbox(raw)
	}
	if raw = bytes.TrimLeft(raw, " \t\r\n"); !startsWithHeaders(raw) {
		return nil, false
	}
	h, body, _ := readHead(raw) // Decode reports a flaw
	var found enclosures
	found.search(readParts(h, body))
	subject := decodeWords(h.get("Subject"))
	named := strings.Contains(strings.ToLower(subject), "digest") && digestSubject.MatchString(subject) && !replySubject.MatchString(subject)
	if named && found.mails == nil && found.files == 0 {
		if whole, problems := it.Decode(); problems == nil {
			inner = splitDigest(whole.Body, whole.List)
		}
		return inner, inner != nil
	}
	// A list adds its contents and a footer to a digest. A person who forwards several mails adds words of their own.
	digest = found.mails != nil && found.inDigest && found.files == 0 && (named || found.texts == 0)
	for _, mail := range found.mails {
		if inner = append(inner, Item{raw: mail}); digest {
			inner[len(inner)-1].list = cmp.Or(h.list(), it.list)
		}
	}
	return inner, digest
}

// enclosures is what a MIME tree holds.
type enclosures struct {
	mails        [][]byte
	texts, files int
	inDigest     bool
}

func (e *enclosures) search(p *part) {
	if p.flaw != nil {
		e.files++ // so the mail is kept, and Decode reports it
	}
	kind, name := p.kind, strings.ToLower(p.name)
	switch {
	case kind == "multipart/report": // a bounce, whose copy of the mail is often cut
		e.files++
	case p.isMultipart():
		e.inDigest = e.inDigest || kind == "multipart/digest"
		for _, inner := range p.parts {
			e.search(inner)
		}
	case kind == "message/rfc822" || kind == "message/global" || strings.HasSuffix(name, ".eml"):
		mail := bytes.TrimLeft(p.content(), " \t\r\n")
		if line, rest, _ := bytes.Cut(mail, []byte("\n")); isEnvelope(bytes.TrimPrefix(line, []byte(">"))) {
			mail = rest
		}
		if startsWithHeaders(mail) {
			e.mails = append(e.mails, mail)
		} else {
			e.files++
		}
	case name == "" && (kind == "" || strings.HasPrefix(kind, "text/")):
		e.texts++
	default:
		e.files++
	}
}
