package tie

import (
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/parser"
)

// A Fit says how near a mail is to the one that a tie was taken of. A higher one is nearer.
type Fit int

const (
	// Other is a different mail, whatever its Message-ID.
	Other Fit = iota
	// Altered is the mail as a gateway or a broken download left it.
	Altered
	// Same is the mail, or a copy that has the same identity.
	Same
)

// Fit compares a message with the one that a tie was taken of.
func (t Tie) Fit(m *ingest.Message) Fit {
	m = asSent(m)
	id := identity.Of(m)
	if id.Key() == t.key {
		return Same
	}
	if id.Text != t.text && (heading(m) != t.heading || !newStream(m.Body).resembles(t.parts[0])) {
		return Other
	}
	// A copy may have lost attachments, or gained them, but not both.
	c := t.carry(texts(m))
	lacks, adds := false, false
	for i, p := range t.parts {
		lacks = lacks || c.now[i] == lost && slices.ContainsFunc(p.lines, func(l line) bool { return l.size > 0 })
	}
	for i, s := range c.streams {
		adds = adds || s.essence != "" && !slices.Contains(c.now, i)
	}
	if lacks && adds {
		return Other
	}
	return Altered
}

// Carried is a tie's lines, found in the present text of its mail.
type Carried struct {
	parts   []part
	texts   []string
	streams []stream // of the texts
	now     []int    // for each part, the text that it is
	places  [][]int  // for each part, its lines in that stream
}

// Carry finds a tie's lines in a mail that fits it.
func (t Tie) Carry(mail parser.Mail) *Carried {
	return t.carry(append([]string{mail.Body}, mail.Attachments...))
}

func (t Tie) carry(texts []string) *Carried {
	c := &Carried{parts: t.parts, texts: texts}
	sums := make([]uint32, len(texts))
	for i, text := range texts {
		c.streams, sums[i] = append(c.streams, newStream(text)), checksum(text)
	}
	first := func(is func(i int) bool) int {
		for i := 1; i < len(texts); i++ {
			if is(i) && !slices.Contains(c.now, i) {
				return i
			}
		}
		return lost
	}
	for n, p := range t.parts {
		now := 0
		if n > 0 {
			now = first(func(i int) bool { return sums[i] == p.verbatim })
		}
		if now == lost && p.verbatim != checksum("") {
			now = first(func(i int) bool { return c.streams[i].resembles(p) })
		}
		c.now, c.places = append(c.now, now), append(c.places, nil)
		if now != lost {
			c.places[n] = c.streams[now].align(p.lines)
		}
	}
	return c
}

// Unmoved reports whether the mail's text is as it was, so that every line number holds.
// An attachment that the parser is not given does not count.
func (c *Carried) Unmoved() bool {
	for i, text := range c.texts {
		if i >= len(c.parts) || checksum(text) != c.parts[i].verbatim && (i == 0 || text != "") {
			return false
		}
	}
	return len(c.texts) == len(c.parts)
}

// Line returns where a line of the body (part 0) or of an attachment now stands. Lines count from 1.
// It is false if the text lacks the line. After a new wrapping, the span may start and end within lines.
func (c *Carried) Line(part, n int) (parser.Span, bool) {
	if part < 0 || part >= len(c.parts) || c.now[part] == lost || n < 1 {
		return parser.Span{}, false
	}
	p, now := c.parts[part], c.now[part]
	if s := c.streams[now]; checksum(c.texts[now]) == p.verbatim && n <= len(s.lines) {
		return parser.Span{Part: now, Start: s.offsets[n-1], End: s.offsets[n]}, true
	}
	if !p.lined || n > len(p.lines) || c.places[part][n-1] == lost {
		return parser.Span{}, false
	}
	return c.span(part, n-1, n-1), true
}

// Extents returns, for each part as it was, the span that now has its lines. It is empty if there is none.
func (c *Carried) Extents() []parser.Span {
	all := make([]parser.Span, len(c.parts))
	for part, places := range c.places {
		if first := slices.IndexFunc(places, func(at int) bool { return at != lost }); first >= 0 {
			all[part] = c.span(part, first, slices.Index(places, slices.Max(places)))
		}
	}
	return all
}

func (c *Carried) span(part, first, last int) parser.Span {
	s, places := c.streams[c.now[part]], c.places[part]
	return parser.Span{Part: c.now[part], Start: s.offset(places[first]), End: s.offset(places[last]+c.parts[part].lines[last].size-1) + 1}
}
