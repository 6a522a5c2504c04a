package layout

import (
	"sort"
	"strings"

	"github.com/hearsay/hearsay/internal/text/post"
	"github.com/hearsay/hearsay/parser/internal/gloss"
)

// postReader reads the report of hearsay's own bench and replay. Only its tables hold results: the figures among its
// facts are the earlier mail's, or say how the runs were made.
type postReader struct{}

func (postReader) read(p *Page) (blocks []*Block) {
	if !strings.Contains(p.Doc.Text, post.Sign) {
		return nil
	}
	lines := make([]string, len(p.Segments))
	for i := range p.Segments {
		lines[i] = p.Segments[i].Text
	}
	for _, found := range post.Find(lines) {
		b := &Block{Layout: Table, Apart: true, Start: p.Segments[found.First].Start, End: p.Segments[found.Last].End()}
		sides, titles, loads := &Axis{Closed: true}, &Axis{Closed: true}, &Axis{Closed: true}
		for _, t := range found.Tables {
			b.Figures = append(b.Figures, p.postedFigures(t, sides, titles, loads)...)
		}
		for i := found.First; i <= found.Last; i++ {
			p.Segments[i].Taken, p.Segments[i].posted = Table, true
		}
		if found.Headline >= 0 {
			p.Segments[found.Headline].posted = true
		}
		if len(b.Figures) > 0 {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// InPost reports whether a place is in a report of hearsay's own, or in the outcome that heads it.
// The one sentence between the two is all that the report claims.
func (p *Page) InPost(at int) bool {
	i := sort.Search(len(p.Segments), func(i int) bool { return p.Segments[i].Start > at })
	return i > 0 && p.Segments[i-1].posted
}

func (p *Page) postedFigures(t post.Table, sides, titles, loads *Axis) (figures []*Figure) {
	head, above := &p.Segments[t.Head], &p.Segments[t.Head-1]
	column := func(name string) *Label {
		at := head.Start + strings.Index(head.Text, name)
		words := head.Tokens.Within(at, at+len(name))
		return sides.add(InColumn, words, gloss.OfLabel(words))
	}
	baseline, candidate := column("baseline"), column("candidate")
	// The workload's name is the user's, and any unit or role in it means nothing.
	measure := above.Tokens.Within(above.End()-len(post.Measures[t.Metric]), above.End())
	g := &gloss.Gloss{Measure: gloss.OfLabel(measure).Measure, Config: gloss.Config{Workload: t.Workload, Scale: t.Scale}}
	if t.Metric != "tps" && t.Metric != "latency" { // a count for each transaction is no rate
		g.Measure = gloss.Measure{Kind: gloss.OtherKind, Metric: t.Metric}
	}
	title := titles.add(InHeading, measure, g)
	for n, row := range t.Rows {
		i := t.Head + 1 + n
		if q := p.Segments[i].Tokens.Quantities(); len(q) > 3 {
			load := loads.add(InRow, p.Segments[i].Tokens.Within(q[0].Start, q[0].End), &gloss.Gloss{Config: gloss.Config{Clients: row.Clients}})
			figures = append(figures,
				&Figure{Quantity: q[1], Labels: []*Label{title, load, baseline}, Row: i, Posted: &row},
				&Figure{Quantity: q[2], Labels: []*Label{title, load, candidate}, Row: i, Posted: &row, Beside: q[3:4]})
		}
	}
	return figures
}
