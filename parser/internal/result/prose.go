package result

import (
	"slices"
	"sort"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// prose is what a mail's sentences say of its figures at large.
type prose struct {
	page         *layout.Page
	talks        bool   // some sentence, or the subject, speaks of speed
	talking      []bool // by paragraph
	talkers      int    // how many sentences do
	declarations map[int][]declaration
	rated        map[int]bool // by voice: it names a benchmark whose bare figures are rates
	words        token.Bag
}

// A declaration is a sentence such as "all times are in ms".
type declaration struct {
	gloss.Measure
	at int
}

var (
	measuring      = vocab.Named("measuring")
	rateBenchmarks = vocab.Named("rate-benchmark")
)

// talksOfSpeed reports whether some words are about how fast something is.
func talksOfSpeed(l token.List) bool {
	return l.Has(vocab.Better|vocab.Worse) && l.Contains("%") || l.Any(func(t token.Token) bool {
		return t.Is(vocab.Speed|vocab.Benchmark) || t.Is(vocab.Better|vocab.Worse) && !t.Is(vocab.Ambiguous) && t.Text[0] != 'r' || t.Of(measuring) ||
			t.IsUnit(vocab.Throughput) && t.Text == "iops"
	})
}

func newProse(p *layout.Page) *prose {
	out := &prose{page: p, talks: talksOfSpeed(p.Doc.Subject), declarations: map[int][]declaration{}, rated: map[int]bool{}}
	if out.talks {
		out.talkers++
	}
	for _, para := range p.Paragraphs {
		talking := false
		for _, s := range para.Sentences {
			if talksOfSpeed(s.Tokens) {
				talking, out.talkers = true, out.talkers+1
			}
			if m := gloss.Declared(s.Tokens); m.Kind != "" {
				talking = talking || m.Kind == gloss.Throughput
				out.declarations[s.Voice] = append(out.declarations[s.Voice], declaration{m, s.Start})
			}
		}
		out.talks, out.talking = out.talks || talking, append(out.talking, talking)
	}
	for i := range p.Doc.Lines {
		if l := &p.Doc.Lines[i]; l.Tokens.Has(vocab.Benchmark) {
			out.talks, out.rated[l.Voice] = true, out.rated[l.Voice] || l.Tokens.Says(rateBenchmarks)
		}
	}
	return out
}

// reach is how many paragraphs on each side of a block are near it.
const reach = 2

// near returns the indexes of the paragraphs around a block.
func (p *prose) near(b *layout.Block) (from, to int) {
	from, to = p.page.ParagraphAt(b.Start), p.page.ParagraphAt(b.End)
	if len(b.Section.Lead) > 0 && b.Layout != layout.Sentence {
		from = min(from, p.page.ParagraphAt(b.Section.Lead[len(b.Section.Lead)-1].Start)+1)
	}
	return max(0, from-reach), min(len(p.talking), to+reach)
}

// talksNear reports whether a block's labels, or the paragraphs around it, speak of speed.
func (p *prose) talksNear(b *layout.Block) bool {
	from, to := p.near(b)
	headed := slices.ContainsFunc(b.Headings, func(h *layout.Label) bool { return talksOfSpeed(h.Words) })
	return headed || slices.Contains(p.talking[from:to], true)
}

// talksBeyond reports whether the mail speaks of speed other than by the verb of one sentence.
func (p *prose) talksBeyond(b *layout.Block) bool {
	return p.talkers > 1 || p.talks && !b.Words.Says(timing)
}

// declared returns the measure that the writer last declared before a block, or declares just after it.
func (p *prose) declared(b *layout.Block) (gloss.Measure, int) {
	all := p.declarations[b.Voice]
	next := sort.Search(len(all), func(i int) bool { return all[i].at > b.Start })
	switch _, to := p.near(b); {
	case next > 0:
		return all[next-1].Measure, all[next-1].at
	case next < len(all) && p.page.ParagraphAt(all[next].at) < to:
		return all[next].Measure, all[next].at
	}
	return gloss.Measure{}, 0
}

func (p *prose) namesRateBenchmark(b *layout.Block) bool {
	return p.rated[b.Voice] || p.page.Doc.Subject.Says(rateBenchmarks)
}

// kindNear returns the one kind of speed that the sentences around a block name, or "".
func (p *prose) kindNear(b *layout.Block) gloss.Kind {
	var named vocab.Class
	from, to := p.near(b)
	for _, para := range p.page.Paragraphs[from:to] {
		for _, s := range para.Sentences {
			for i, t := range s.Tokens {
				if t.Unit != nil && t.Unit.Class == vocab.Throughput {
					named |= vocab.Throughput
				} else if t.Text != "real" && !gloss.IsTally(s.Tokens, i) {
					named |= t.Class & vocab.Metric
				}
			}
		}
	}
	if named != vocab.Throughput && named != vocab.Time {
		return ""
	}
	return gloss.KindOf(named)
}

// supposes reports whether the sentence that leads in to a block makes it an example.
func (p *prose) supposes(b *layout.Block) bool {
	if len(b.Section.Lead) == 0 {
		return false
	}
	lead := b.Section.Lead[len(b.Section.Lead)-1].Tokens
	return lead.Last().Text != "." && lead.Says(imagining)
}

var imagining = vocab.Named("imagining")

// mentions reports whether the prose has all the words of a command tag, in capitals.
func (p *prose) mentions(tag token.List) bool {
	if p.words == nil {
		p.words = token.Bag{}
		for _, para := range p.page.Paragraphs {
			for _, s := range para.Sentences {
				p.addCapitals(s)
			}
		}
	}
	return !tag.Any(func(t token.Token) bool { return !p.words.Has(t) })
}

func (p *prose) addCapitals(s outline.Sentence) {
	if talksOfSpeed(s.Tokens) {
		p.words.Add(s.Tokens.Without(func(t token.Token) bool { return len(t.Written) < 2 || t.Written[1] > 'Z' }))
	}
}
