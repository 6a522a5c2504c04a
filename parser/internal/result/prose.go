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
	measures     bool   // and not just by naming a benchmark
	talking      []bool // by paragraph
	talkers      int    // how many sentences do
	declarations map[int][]declared
	rated        map[int]bool // by voice: it names a benchmark whose bare figures are rates
	words        token.Bag
}

// A declared is the measure that a sentence gives to figures at large.
type declared struct {
	gloss.Measure
	at    int
	ahead bool // it speaks only of what follows it
}

var (
	measuring      = vocab.Named("measuring")
	rateBenchmarks = vocab.Named("rate-benchmark")
)

// talksOfSpeed reports whether some words are about how fast something is.
func talksOfSpeed(l token.List) bool {
	for i := range l {
		switch t := l[i]; {
		case t.Kind != token.Word || t.Glued() && l.At(i-1).In("/", ".", "-") && !t.Is(vocab.Benchmark):
		case t.Is(vocab.Benchmark), t.Of(measuring), t.Is(vocab.Better|vocab.Worse) && (!t.Is(vocab.Ambiguous) && t.Text[0] != 'r' || l.Contains("%") || l.Clip(i-4, i).Has(vocab.Time)):
			return true
		}
	}
	return false
}

// isWritten tells what a person wrote from a line that some program printed.
func isWritten(l token.List) bool {
	for i := 1; i < len(l); i++ {
		if l[i].Gap == token.Wide && l[i-1].Kind == token.Number {
			return false
		}
	}
	if l.Last().Text == "." && l.Has(vocab.Better|vocab.Worse) { // "or +59% faster."
		return true
	}
	return 2*l.Words() >= len(l) && (l.Has(vocab.Function) || len(l) < 12 && !l.Contains("=", "_"))
}

func newProse(p *layout.Page) *prose {
	out := &prose{page: p, talks: talksOfSpeed(p.Doc.Subject), declarations: map[int][]declared{}, rated: map[int]bool{}}
	if out.talks {
		out.talkers, out.measures = 1, true
	}
	for _, para := range p.Paragraphs {
		talking := false
		for _, s := range para.Sentences {
			if isWritten(s.Tokens) && talksOfSpeed(s.Tokens) {
				talking, out.talkers = true, out.talkers+1
				out.measures = out.measures || !s.Tokens.Has(vocab.Benchmark) || s.Tokens.Says(measuring) || s.Tokens.Contains("results", "result")
			}
			if m := gloss.Declared(s.Tokens); m.Kind != "" && isWritten(s.Tokens) {
				talking = talking || m.Kind == gloss.Throughput
				out.declarations[s.Voice] = append(out.declarations[s.Voice], declared{m, s.Start, s.Tokens.Contains("follows", "following", "below") || s.Tokens.Last().Text == ":"})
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
	headed := slices.ContainsFunc(b.Figures[:min(len(b.Figures), 8)], func(f *layout.Figure) bool { return talksOfSpeed(f.Remark) }) || slices.ContainsFunc(b.Headings, func(h *layout.Label) bool { return talksOfSpeed(h.Words) })
	return headed || slices.Contains(p.talking[from:to], true)
}

// talksBeside reports whether the paragraph that leads to a block, its headings or the paragraph after it speak of speed.
func (p *prose) talksBeside(b *layout.Block) bool {
	const lines = 8
	doc, after := p.page.Doc, p.page.ParagraphAt(b.End)
	within := func(from, to int) bool { return doc.LineAt(to)-doc.LineAt(from) <= lines }
	if lead := b.Section.Lead; len(lead) > 0 {
		if last := lead[len(lead)-1]; p.talking[p.page.ParagraphAt(last.Start)] && within(last.End, b.Start) {
			return true
		}
	}
	return after < len(p.talking) && p.talking[after] && within(b.End, p.page.Paragraphs[after].Start) ||
		slices.ContainsFunc(b.Headings, func(h *layout.Label) bool { return talksOfSpeed(h.Words) && within(h.Start, b.Start) })
}

// talksBeyond reports whether the mail speaks of speed other than by a sentence's own verb. That something took hours
// is more often part of a story than a measurement, so then the sentence's own paragraph has to.
func (p *prose) talksBeyond(b *layout.Block, seconds float64, several bool) bool {
	const story = 600
	if seconds < story && several {
		return p.talkers > 1 || p.talks && !b.Words.Says(timing)
	}
	at := p.page.ParagraphAt(b.Start)
	from, to := at, at+1
	if seconds < story {
		from, to = p.near(b)
	}
	return talksOfSpeed(p.page.Doc.Subject) || slices.ContainsFunc(p.page.Paragraphs[from:to], func(para layout.Paragraph) bool {
		return slices.ContainsFunc(para.Sentences, func(s outline.Sentence) bool {
			return talksOfSpeed(s.Tokens.Without(func(t *token.Token) bool { return t.Of(timing) }))
		})
	})
}

// isAboutSpeed reports whether the subject, or a block's own paragraph, plainly says that speed is the matter.
func (p *prose) isAboutSpeed(b *layout.Block, seconds float64) bool {
	const hour = 3600 // a test run takes so long, whatever it tests
	plainly := func(l token.List) bool {
		return talksOfSpeed(l.Without(func(t *token.Token) bool { return t.Of(timing) || t.In("latency", "latencies", "timed") }))
	}
	return plainly(p.page.Doc.Subject) || seconds < hour && slices.ContainsFunc(p.page.Paragraphs[p.page.ParagraphAt(b.Start)].Sentences, func(s outline.Sentence) bool {
		return plainly(s.Tokens) || s.Tokens.Has(vocab.Role) && s.Start == b.Start
	})
}

// declared returns the measure that the writer last declared before a block, or declares just after it.
func (p *prose) declared(b *layout.Block) (gloss.Measure, int) {
	all := p.declarations[b.Voice]
	next := sort.Search(len(all), func(i int) bool { return all[i].at > b.Start })
	switch _, to := p.near(b); {
	case next > 0:
		return all[next-1].Measure, all[next-1].at
	case next < len(all) && !all[next].ahead && p.page.ParagraphAt(all[next].at) < to:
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

// supposes reports whether a heading, or the sentence that leads in to a block, makes it an example.
func (p *prose) supposes(b *layout.Block) bool {
	if slices.ContainsFunc(b.Headings, func(h *layout.Label) bool { return h.Place == layout.InHeading && h.Words.Says(imagining) }) {
		return true
	}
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
	return !tag.Any(func(t *token.Token) bool { return !p.words.Has(t) })
}

func (p *prose) addCapitals(s outline.Sentence) {
	if talksOfSpeed(s.Tokens) {
		p.words.Add(s.Tokens.Without(func(t *token.Token) bool { return len(t.Written) < 2 || t.Written[1] > 'Z' }))
	}
}
