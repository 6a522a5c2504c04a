package identity

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/ingest"
)

// madeUp ends the id that a mail with no Message-ID gets from its text, and so not from the start of that.
const madeUp = "@hearsay.invalid"

// An Extent is how far a copy of a mail goes. It tells a copy that a broken download cut from the whole one.
type Extent struct {
	*ingest.Message
	subject string
	parts   []extentPart // the body, then each attachment
	size    int
}

type extentPart struct {
	// Without addresses a text is the same in every archive, but not if it is cut within one.
	plain, masked string
	// trimmed is plain without what a cut leaves of an encoding.
	trimmed string
	// decoded is plain with its last line taken for base64, which a cut may keep from being decoded.
	decoded string
}

var (
	// remnant matches the start of a character, of a quoted-printable escape, of an HTML tag or entity, or of a MIME boundary.
	remnant = regexp.MustCompile(`([^\x00-\x7f]*=[0-9A-Fa-f]?|[^\x00-\x7f]+|</?\w*|&#?\w*|\n--\S*)\s*$`)
	// strayWord matches the start of a header's name or of the first boundary, which is read as the body.
	strayWord = regexp.MustCompile(`^([A-Za-z][\w-]*|-\S*)\s*$`)
)

// ExtentOf works out a message's extent.
func ExtentOf(m *ingest.Message) Extent {
	e := Extent{Message: m, subject: Subject(m)}
	add := func(text string) {
		const longest = 100 // of a remnant
		tail := max(0, len(text)-longest)
		plain := func(text string) string { return string(orForeign(nil, text, appendKept)) }
		p := extentPart{plain(text), string(appendEssence(nil, text)), plain(text[:tail] + remnant.ReplaceAllString(text[tail:], "")), plain(lastLineDecoded(text))}
		e.parts, e.size = append(e.parts, p), e.size+len(p.masked)
	}
	add(m.Body)
	for i, a := range m.Attachments {
		if a.Size > 0 || i < len(m.Attachments)-1 { // an empty last one is a part that is cut within its head
			add(a.Text)
		}
	}
	return e
}

func lastLineDecoded(text string) string {
	const quantum = 4
	end := len(strings.TrimRight(text, "\n"))
	start := strings.LastIndexByte(text[:end], '\n') + 1
	if (end-start)%quantum == 1 {
		if line, err := base64.StdEncoding.DecodeString(text[start : end-1]); err == nil {
			return text[:start] + string(line)
		}
	}
	return text
}

// IsCutFrom reports whether another copy has all that this one has, and goes on where this one ends.
func (e Extent) IsCutFrom(whole Extent) bool {
	if e.endsInHeadOf(whole) {
		return true
	}
	if len(e.parts) > len(whole.parts) || !e.hasHeadOf(whole) {
		return false
	}
	last := len(e.parts) - 1
	for last > 0 && e.parts[last].plain == "" {
		last--
	}
	for i, p := range e.parts[:last] {
		if p.masked != whole.parts[i].masked {
			return false
		}
	}
	p, full := e.parts[last], whole.parts[last]
	goesOn := func(start, all string) bool { return len(start) < len(all) && strings.HasPrefix(all, start) }
	switch {
	case p.masked == full.masked: // it ends between two parts
		return e.size < whole.size
	case full.endsInTagAfter(p):
		return false
	case p.endsInTagAfter(full), p.decoded != p.plain && goesOn(p.decoded, full.decoded):
		return true
	case goesOn(full.plain, p.plain): // what it has more may be a remnant of the boundary
		return p.trimmed == full.plain && last < len(whole.parts)-1
	}
	isMaskedStart := goesOn(p.masked, full.masked) && len(p.plain) < len(full.plain)
	return goesOn(p.plain, full.plain) || goesOn(p.trimmed, full.trimmed) || isMaskedStart
}

// endsInTagAfter tells HTML that is cut in its last tags, and so has more text than the whole.
func (p extentPart) endsInTagAfter(other extentPart) bool {
	return p.plain == other.plain+"<" || p.plain == other.plain+"</"
}

func (e Extent) hasHeadOf(whole Extent) bool {
	sameID := e.ID == whole.ID || strings.HasSuffix(e.ID, madeUp) && strings.HasSuffix(whole.ID, madeUp)
	return sameID && e.subject == whole.subject && e.Sent.Equal(whole.Sent) && Essence(e.Author) == Essence(whole.Author)
}

func (e Extent) endsInHeadOf(whole Extent) bool {
	sameDate := e.Sent.IsZero() || e.Sent.Equal(whole.Sent)
	hasNoText := len(e.parts) == 1 && (e.size == 0 || sameDate && strayWord.MatchString(e.Body))
	sameID := strings.HasPrefix(whole.ID, e.ID) || strings.HasSuffix(e.ID, madeUp)
	startsAlike := strings.HasPrefix(whole.subject, e.subject) && strings.HasPrefix(whole.Address, e.Address)
	return hasNoText && sameID && startsAlike && e.size < whole.size
}
