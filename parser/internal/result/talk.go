package result

import (
	"sort"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// talk is what a mail's sentences say of its figures at large.
type talk struct {
	page         *layout.Page
	paragraphs   []vocab.Lists
	speed        []int       // the offsets of the words that speak of speed
	roles        int         // how many words name a side
	lists        vocab.Lists // of all its words
	times, rates int         // and how many a metric
	amounts      []token.Quantity
	declarations map[int][]declared // by voice
}

// A declared is the measure that a sentence gives to figures at large.
type declared struct {
	gloss.Measure
	at    int
	ahead bool // it speaks only of what follows it
}

var measuring = vocab.Named("measuring")

func speaksOfSpeed(t *token.Token) bool {
	return t.Is(vocab.Benchmark|vocab.Speed) || t.Of(measuring) || t.Is(vocab.Better|vocab.Worse) && !t.Is(vocab.Ambiguous)
}

func talkOf(p *layout.Page) *talk {
	out := &talk{page: p, declarations: map[int][]declared{}}
	for _, para := range p.Paragraphs {
		var lists vocab.Lists
		for _, s := range para.Sentences {
			lists.Add(s.Tokens.Lists())
			if m := gloss.Declared(s.Tokens); m.Kind != "" && 2*s.Tokens.Words() >= len(s.Tokens) {
				ahead := s.Tokens.Contains("follows", "following", "below") || s.Tokens.Last().Text == ":"
				out.declarations[s.Voice] = append(out.declarations[s.Voice], declared{m, s.Start, ahead})
			}
		}
		out.paragraphs = append(out.paragraphs, lists)
	}
	for i := range p.Doc.Lines {
		l := p.Doc.Lines[i].Tokens
		for j, t := range l {
			if speaksOfSpeed(t) {
				out.speed = append(out.speed, t.Start)
			}
			if t.Kind == token.Number && l.At(j+1).In("%", "x", "times") {
				out.amounts = append(out.amounts, token.Quantity{Value: t.Value, Step: t.Step, Start: t.Start, Percent: l[j+1].Text == "%"})
			}
		}
		out.lists.Add(l.Lists())
		out.roles, out.times, out.rates = out.roles+l.Count(vocab.Role), out.times+l.Count(vocab.Time), out.rates+l.Count(vocab.Throughput)
	}
	return out
}

// paragraph returns the word lists of the paragraph that is so many before or after an offset.
func (t *talk) paragraph(offset, away int) vocab.Lists {
	if at := t.page.ParagraphAt(offset) + away; at >= 0 && at < len(t.paragraphs) {
		return t.paragraphs[at]
	}
	return vocab.Lists{}
}

// linesToSpeed returns how many lines away the nearest word of speed is, above an offset and below it, or 0 for none.
func (t *talk) linesToSpeed(offset int) (above, below int) {
	doc, at := t.page.Doc, sort.SearchInts(t.speed, offset)
	if at > 0 {
		above = 1 + doc.LineAt(offset) - doc.LineAt(t.speed[at-1])
	}
	if at < len(t.speed) {
		below = 1 + doc.LineAt(t.speed[at]) - doc.LineAt(offset)
	}
	return above, below
}

// declared returns the measure that the writer last declared before a block, or declares just after it.
func (t *talk) declared(b *layout.Block) (gloss.Measure, int) {
	const reach = 2 // paragraphs
	all := t.declarations[b.Voice]
	switch next := sort.Search(len(all), func(i int) bool { return all[i].at > b.Start }); {
	case next > 0:
		return all[next-1].Measure, all[next-1].at
	case next < len(all) && !all[next].ahead && t.page.ParagraphAt(all[next].at) < t.page.ParagraphAt(b.End)+reach:
		return all[next].Measure, all[next].at
	}
	return gloss.Measure{}, 0
}

// An Echo is how well a percentage or a factor that the mail prints is given by two figures.
type Echo struct {
	Digits float64 // of the amount; 0 if there is none
	Lines  int     // between it and the later figure
	Rising bool    // it is the later figure's change from the earlier, and not the other way round
}

// Echo looks for the change between two figures among the amounts that are printed near the later.
func (r *Result) Echo(later *Result) (best Echo) {
	const reach = 12
	all := r.talk.amounts
	at := sort.Search(len(all), func(i int) bool { return all[i].Start > later.Start })
	ratio := later.Value / r.Value
	if r.Measure.Unit != nil && later.Measure.Unit != nil {
		ratio = later.Common() / r.Common()
	}
	for _, q := range all[max(0, at-reach):min(len(all), at+reach)] {
		for i, v := range [2]float64{ratio, 1 / ratio} {
			if q.Percent {
				v = max(v-1, 1-v) * 100
			}
			if digits := q.Value / q.Step; max(v-q.Value, q.Value-v) <= max(q.Step, q.Value/100) && digits > best.Digits {
				lines := r.page.Doc.LineAt(q.Start) - later.Line.Index
				best = Echo{digits, max(lines, -lines), i == 0}
			}
		}
	}
	return best
}
