package layout

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// robotReader reads the comparisons of the kernel test robot, whose rows end in the name of a counter:
//
//	8519774 ±  2%     +37.2%   11689130        stress-ng.pipe.ops_per_sec
type robotReader struct{}

func (robotReader) read(p *Page) []*Block {
	if !strings.Contains(p.Doc.Text, "%change") {
		return nil
	}
	var blocks []*Block
	for i := 0; i < len(p.Segments); i++ {
		if s := &p.Segments[i]; !strings.Contains(s.Text, "%stddev") || !strings.Contains(s.Text, "%change") {
			continue
		}
		b := &Block{Layout: Table, Start: p.Segments[i].Start}
		sides, counters := &Axis{Closed: true}, &Axis{Closed: true}
		before, after := sides.addSide(From, nil, b.Start), sides.addSide(To, nil, b.Start)
		for ; i < len(p.Segments) && !p.is(i, outline.Blank); i++ {
			s := &p.Segments[i]
			s.Taken, b.End = Table, s.End()
			nameAt := s.Start + strings.LastIndexAny(s.Text, " \t") + 1
			if q := s.Tokens.Within(s.Start, nameAt).Quantities(); len(q) == 3 && q[1].Signed {
				name := s.Tokens.Within(nameAt, s.End())
				g := gloss.OfCounter(name)
				if !g.Kind.IsSpeed() {
					continue // there are thousands
				}
				counter := counters.add(InRow, name, g)
				b.Figures = append(b.Figures,
					&Figure{Quantity: q[0], Labels: []*Label{counter, before}, Row: i},
					&Figure{Quantity: q[2], Labels: []*Label{counter, after}, Row: i, Beside: q[1:2]})
			}
		}
		if len(b.Figures) > 0 {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// addSide puts one side of a pair on the axis, with the words that are written by it, if any.
func (a *Axis) addSide(side Side, words token.List, at int) *Label {
	l := a.add(OnLine, words, gloss.OfLabel(words))
	l.Side, l.Start = side, at
	return l
}
