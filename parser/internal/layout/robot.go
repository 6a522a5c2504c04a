package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
)

// robotReader reads the comparisons of the kernel test robot, whose rows end in their label:
//
//	8519774 ±  2%     +37.2%   11689130        stress-ng.pipe.ops_per_sec
type robotReader struct{}

func (robotReader) Read(p *Page) []*Block {
	if !strings.Contains(p.Doc.Text, "%change") {
		return nil
	}
	var blocks []*Block
	for i := 0; i < len(p.Segments); i++ {
		if s := p.Segments[i]; !p.Free(i) || !strings.Contains(s.Text, "%stddev") || !strings.Contains(s.Text, "%change") {
			continue
		}
		b := &Block{Layout: Table, Start: p.Segments[i].Start}
		sides, metrics := &Axis{Closed: true}, &Axis{Closed: true}
		before, after := sides.Add(InColumn, "before", b.Start), sides.Add(InColumn, "after", b.Start)
		before.Side, after.Side = From, To
		for ; i < len(p.Segments) && p.Segments[i].Kind != lines.Blank; i++ {
			p.Segments[i].Taken, b.End = Table, p.Segments[i].End()
			text := p.Segments[i].Text
			name := strings.LastIndexAny(text, " \t") + 1
			l := p.Terms(i)
			for len(l) > 0 && l[len(l)-1].Start >= p.Segments[i].Start+name {
				l = l[:len(l)-1]
			}
			if q := p.quantities(l); len(q) == 3 && q[1].Signed {
				metric := metrics.Add(InRow, text[name:], p.Segments[i].Start+name)
				b.Figures = append(b.Figures,
					&Figure{Quantity: q[0], Labels: []*Label{metric, before}, Row: i},
					&Figure{Quantity: q[2], Labels: []*Label{metric, after}, Row: i, Beside: q[1:2]})
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}
