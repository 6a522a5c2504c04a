package result

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/tool"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A family is figures that could be set against each other.
type family struct {
	voice int
	kind  gloss.Kind
	tool  string
}

func (r *Result) family() family {
	f := family{voice: r.Block.Voice, kind: r.Measure.Kind}
	if r.Block.Run != nil {
		f.tool = r.Block.Run.Tool
	}
	return f
}

func (s *sifter) countAlike() {
	s.alike = map[family]int{}
	for _, b := range s.blocks {
		for _, r := range b.results {
			if r.Lack == "" && r.Headline {
				s.alike[r.family()]++
			}
		}
	}
}

// weigh gives each figure of a block its basis, or drops it.
func (s *sifter) weigh(b *block) {
	near := s.near[b.Section] || s.prose.talksNear(b.Block)
	s.near[b.Section] = near && b.Layout != layout.Sentence && b.any((*Result).isSpeed)
	b.beside, b.monitor = s.prose.talksBeside(b.Block), b.isMonitor()
	for _, r := range b.results {
		r.drop(r.Measure.Kind == "", noMeasure)
		if !r.isSpeed() {
			continue
		}
		switch b.Layout {
		case layout.ToolOutput:
			s.weighPrinted(b, r, near)
		case layout.Sentence:
			s.weighSaid(b, r, near)
		default:
			s.weighSetOut(b, r, near)
		}
	}
	b.keepColumns()
	beside := b.any((*Result).isSpeed)
	for _, r := range b.results {
		if r.Lack == "" && !r.isSpeed() {
			r.Basis = Compared
			r.drop(!r.isSided() || r.Measure.Metric == "" && r.Measure.Unit == nil || !beside && !r.isOpposed(), notSpeed)
		}
	}
}

// weighPrinted keeps a benchmark's output always, and a timer's where the mail is about how long things take.
func (s *sifter) weighPrinted(b *block, r *Result, near bool) {
	r.Basis = Tool
	r.drop((b.Run.Tool == "fio" || b.Run.Tool == "dd" || b.Run.Tool == "time") && !r.isRoleNamed() && s.followsError(b), failed)
	r.drop((b.Run.Tool == "perf" || b.Run.Tool == "time") && isWindow(b.results[0].common()), aSetting)
	if !b.Run.Incidental() {
		// fio is also how people put load on a disk, and check what it wrote.
		r.drop(b.Run.Tool == "fio" && !(s.prose.measures && (near || r.isOpposed())) && !r.isRoleNamed() && b.Run.Printed[tool.Latency].Step > 0, notCompared)
		return
	}
	several := s.alike[b.results[0].family()] > 1
	const waitedFor = 0.1 // seconds
	query := b.Run.Tool == "psql" || b.Run.Tool == "explain"
	seconds := b.results[slices.IndexFunc(b.results, func(r *Result) bool { return r.Measure.Kind == gloss.Time })].common()
	switch {
	case b.Run.Tool == "dd" && (seconds < waitedFor || b.results[0].Lack != ""):
		r.drop(true, notCompared)
	case several && (r.isRoleNamed() || near && r.isOpposed() || query && r.isContrasted()), query && seconds > waitedFor:
	case b.Run.Tool == "dd": // it is how people make files, too
		r.drop(!near || seconds < 10*waitedFor, notCompared)
	default:
		r.drop(!near && !(several && s.prose.talks), notCompared)
	}
	r.drop(b.Run.Tool == "psql" && s.prepares(b) && !s.prose.mentions(s.tagAbove(b)), preparation)
}

// followsError reports whether a program complained in the lines just above a block, with no blank between.
func (s *sifter) followsError(b *block) bool {
	const reach = 5
	lines, at := s.page.Doc.Lines, s.page.Doc.LineAt(b.Start)
	if b.Run.Tool == "time" && at > 0 && lines[at-1].Genre == outline.Blank && s.alike[b.results[0].family()] == 1 { // the shell prints that one
		at--
	}
	for i := at - 1; i >= max(0, at-reach) && lines[i].Genre != outline.Blank; i-- {
		if complaints.In(lines[i].Text) && lines[i].Tokens.Count(vocab.Function) <= 1 {
			return true
		}
	}
	return false
}

var complaints = token.NewNeedles("error", "failed", "terminating", "non-zero status", "timed out", "no space left", "no route to", "permission denied")

var preparing = vocab.Named("preparing")

// tagAbove returns what psql answered just before it printed a time.
func (s *sifter) tagAbove(b *block) token.List {
	if at := s.page.Doc.LineAt(b.Start) - 1; at >= 0 && s.page.Doc.Lines[at].Genre == outline.Output {
		return s.page.Doc.Lines[at].Tokens
	}
	return nil
}

func (s *sifter) prepares(b *block) bool { return s.tagAbove(b).Phrase(0, preparing) > 0 }

// isSetBy reports whether a label makes its figure a limit, a rating or the outcome of a formula.
func (r *Result) isSetBy(label token.List) bool {
	switch {
	case label.Words() <= 1 && len(label.Quantities()) > 2:
		return true
	case r.Unit != nil && strings.HasSuffix(r.Unit.Name, "bit/s") && (label.Says(equipment) || r.Step >= 1 && label.Contains("speed", "rate")):
		return true
	}
	if r.Measure.Kind == gloss.Throughput {
		return label.Contains("limit", "target", "expected")
	}
	if colon := slices.IndexFunc(label, isLimit) + 1; colon > 0 && label.At(colon).Text == ":" && !label.Has(vocab.State|vocab.Role) && label[colon:].Words() <= 2 {
		return true // the label runs on into a range of values
	}
	for len(label) > 1 && (label.Last().Unit != nil && !label.At(len(label)-2).Numeric() || label.Last().In("(", ")", "*")) {
		label = label[:len(label)-1]
	}
	return label.Last().Is(vocab.UpTo|vocab.Over|vocab.Under) && label.Has(vocab.Function) || label.Clip(len(label)-3, len(label)).Any(isLimit) && !label.Contains("-") && !label.Last().Numeric() && !label.Contains("=") && !label.Has(vocab.State|vocab.Role)
}

var limits = vocab.Named("limit")

func isLimit(t *token.Token) bool {
	return t.Of(limits) || strings.Contains(t.Text, "_") && t.Parts().Any(func(part *token.Token) bool { return part.Of(limits) })
}

// common returns the value in seconds, or in events or bytes a second.
func (r *Result) common() float64 {
	if u := r.Measure.Unit; u != nil && u.Common > 0 {
		return r.Value * u.Common
	}
	return r.Value
}

// Metric names what the result measures: by the mail's word for it, or else by its unit or kind.
func (r *Result) Metric() string {
	switch m := r.Measure; {
	case m.Unit != nil && m.Kind == gloss.Throughput && (r.Block.Run == nil || m.Unit.Name == "tps" && (r.Headline || r.Field == tool.Transactions)):
		return m.Unit.Name
	case m.Metric != "":
		return m.Metric
	default:
		return string(m.Kind)
	}
}
