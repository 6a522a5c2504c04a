package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/internal/phrase"
	"github.com/hearsay/hearsay/parser"
)

// A part is a mail's body or one of its attachments.
type part struct {
	Name      string
	Size      int
	Stretches []stretch // none for an attachment that has nothing to point at
	Cut       bool
}

// A stretch is text that is marked in one way throughout.
type stretch struct {
	Text    string
	Quoted  bool
	Claim   *mailClaim
	Anchors []string // the claims that start here
	Result  *figure
}

type figure struct{ Role, About string }

// longestShown keeps a page within what a browser can lay out.
const longestShown = 1 << 20

func parts(m *checked.Mail, claims []mailClaim) []part {
	out := []part{{Cut: len(m.Body) > longestShown, Stretches: highlight(m, 0, m.Body, claims)}}
	for i, a := range m.Attachments {
		p := part{Name: cmp.Or(mask.Text(a.Name), "(unnamed)"), Size: int(a.Size)}
		if slices.ContainsFunc(m.Parsed.Results, func(r parser.Result) bool { return r.Part == i+1 }) ||
			slices.ContainsFunc(m.Parsed.Claims, func(c parser.Claim) bool { return c.Part == i+1 }) {
			p.Stretches, p.Cut = highlight(m, i+1, a.Text, claims), len(a.Text) > longestShown
		}
		out = append(out, p)
	}
	return out
}

// highlight cuts a text wherever a claim, a result or a quote begins or ends.
func highlight(m *checked.Mail, part int, text string, claims []mailClaim) []stretch {
	text = mask.Text(text)
	text = text[:min(len(text), longestShown)]
	// What covers each byte, as an index from 1.
	type cover struct {
		claim, result int32
		quoted        bool
	}
	covers := make([]cover, len(text))
	within := func(s parser.Span) []cover {
		if s.Part != part {
			return nil
		}
		return covers[min(s.Start, len(text)):min(s.End, len(text))]
	}
	anchors := map[int][]string{}
	for i, c := range m.Parsed.Claims {
		span := within(c.Span)
		for j := range span {
			span[j].claim = cmp.Or(span[j].claim, int32(i+1))
		}
		if len(span) > 0 {
			anchors[c.Start] = append(anchors[c.Start], claims[i].ID)
		}
	}
	for _, r := range m.Parsed.Results {
		span := within(r.Span)
		for j := range span {
			span[j].result = int32(r.ID)
		}
	}
	at := 0
	for line := range strings.Lines(text) {
		for j := range len(line) {
			covers[at+j].quoted = line[0] == '>'
		}
		at += len(line)
	}
	var out []stretch
	for start, end := 0, 1; start < len(text); end++ {
		if end < len(text) && covers[end] == covers[start] && anchors[end] == nil {
			continue
		}
		c := covers[start]
		s := stretch{Text: strings.ToValidUTF8(text[start:end], ""), Quoted: c.quoted, Anchors: anchors[start]}
		if c.claim > 0 {
			s.Claim = &claims[c.claim-1]
		}
		if c.result > 0 {
			s.Result = describe(m.Result(int(c.result)))
		}
		out, start = append(out, s), end
	}
	return out
}

func describe(r *parser.Result) *figure {
	about := []string{r.Metric, r.Variant, string(r.Role), r.Workload, r.Label}
	if r.Clients > 0 {
		about = append(about, phrase.Count(r.Clients, "client"))
	}
	if r.Scale > 0 {
		about = append(about, "scale "+grouped(r.Scale))
	}
	return &figure{string(r.Role), mask.Text(strings.Join(slices.DeleteFunc(about, func(s string) bool { return s == "" }), ", "))}
}
