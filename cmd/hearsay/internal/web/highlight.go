package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/parser"
)

// A part is a mail's body or one of its attachments.
type part struct {
	Name   string
	Size   int
	Blocks []block // none for an attachment that has nothing to point at
	Whole  string  // if it is cut, the address of all of it
}

// A block is lines that wrap, or lines that scroll together.
type block struct {
	LaidOut   bool
	Stretches []stretch
}

// A stretch is text that is marked in one way throughout.
type stretch struct {
	Text    string
	Quoted  bool
	Soft    string       // its class, if a narrow screen may do without it
	Claims  []*judgement // that it is in
	Anchors []string     // the claims that start here
	Result  *figure
}

type figure struct {
	Role, About string
	Corrected   bool
	// The ids of the claims that speak of it, and of those whose verdicts rest on it.
	SpokenOf, RestedOn []string
}

// longestShown keeps a page within what a browser can lay out.
const longestShown = 1 << 20

func parts(m *checked.Mail, claims []*judgement) []part {
	show := func(p part, n int, text, query string) part {
		if len(text) > longestShown {
			p.Whole = consoleLink(query, map[string]string{"mail": m.ID}) + "&format=csv"
		}
		p.Blocks = highlight(m, n, text, claims)
		return p
	}
	out := []part{show(part{}, 0, m.Body, "SELECT body FROM messages WHERE message_id = $mail")}
	for i, a := range m.Attachments {
		p := part{Name: cmp.Or(mask.Text(a.Name), "(unnamed)"), Size: int(a.Size)}
		if slices.ContainsFunc(m.Parsed.Results, func(r parser.Result) bool { return r.Part == i+1 }) ||
			slices.ContainsFunc(m.Parsed.Claims, func(c parser.Claim) bool { return c.Part == i+1 }) {
			p = show(p, i+1, a.Text, "SELECT name, text FROM attachments WHERE message_id = $mail ORDER BY part")
		}
		out = append(out, p)
	}
	return out
}

// A cover is what lies on one byte of a text. Claim and result count from 1.
type cover struct {
	claim, result int32
	quoted        bool
	shape         shape
}

func coversOf(m *checked.Mail, part int, text string) []cover {
	covers := make([]cover, len(text))
	for i, s := range shapes(text) {
		covers[i] = cover{shape: s, quoted: text[i] == '>'}
		if i > 0 && text[i-1] != '\n' {
			covers[i].quoted = covers[i-1].quoted
		}
	}
	within := func(s parser.Span) []cover {
		if s.Part != part {
			return nil
		}
		return covers[min(s.Start, len(text)):min(s.End, len(text))]
	}
	for i, c := range m.Parsed.Claims {
		for j, span := 0, within(c.Span); j < len(span); j++ {
			span[j].claim = int32(i + 1)
		}
	}
	for _, r := range m.Parsed.Results {
		for j, span := 0, within(r.Span); j < len(span); j++ {
			span[j].result = int32(r.ID)
		}
	}
	return covers
}

var softClasses = map[shape]string{softBreak: "soft", softQuote: "soft marks"}

// highlight cuts a text wherever a claim, a result, a quote or a shape begins or ends.
func highlight(m *checked.Mail, part int, text string, claims []*judgement) (blocks []block) {
	text = mask.Text(text)
	text = text[:min(len(text), longestShown)]
	covers, anchors := coversOf(m, part, text), map[int][]string{}
	for _, c := range claims {
		if c.span.Part == part && c.span.Start < len(text) {
			anchors[c.span.Start], c.Shown = append(anchors[c.span.Start], c.ID), true
		}
	}
	for start, end := 0, 1; start < len(text); end++ {
		c := covers[start]
		if end < len(text) && covers[end] == c && anchors[end] == nil {
			continue
		}
		s := stretch{Text: strings.ToValidUTF8(text[start:end], ""), Quoted: c.quoted, Soft: softClasses[c.shape], Anchors: anchors[start]}
		if c.claim > 0 {
			s.Claims = slices.DeleteFunc(slices.Clone(claims), func(j *judgement) bool {
				return j.span.Part != part || start < j.span.Start || start >= j.span.End
			})
		}
		if c.result > 0 {
			s.Result = describe(m, int(c.result), claims...)
		}
		if laid := c.shape == laidOut; blocks == nil || blocks[len(blocks)-1].LaidOut != laid {
			blocks = append(blocks, block{LaidOut: laid})
		}
		last := &blocks[len(blocks)-1]
		last.Stretches, start = append(last.Stretches, s), end
	}
	return blocks
}

func describe(m *checked.Mail, id int, claims ...*judgement) *figure {
	r := m.Result(id)
	about := joined(r.Metric, r.Variant, string(r.Role), r.Workload, r.Label, byClients.label(*r), byScale.label(*r))
	f := &figure{Role: string(r.Role), About: mask.Text(about), Corrected: m.Marks.Results[id]}
	for _, c := range claims {
		if c.uses[r.ID] != unrelated {
			f.SpokenOf = append(f.SpokenOf, c.ID)
		}
		if c.uses[r.ID] == restedOn {
			f.RestedOn = append(f.RestedOn, c.ID)
		}
	}
	return f
}
