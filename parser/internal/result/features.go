package result

import (
	"math"
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	firstLook  = &model.Model[*Result]{Name: "figure", Features: features, Places: places}
	secondLook = &model.Model[*Result]{Name: "result", Features: slices.Concat(features, neighbourly), Places: places}
	isTime     = &model.Model[*Result]{Name: "kind", Features: slices.Concat(features, mailWide), Places: places}
)

// Place returns where the figure stands in its mail.
func (r *Result) Place() model.Place {
	part, from, to := r.page.Doc.Source(r.Start, r.End)
	return model.Place{Part: part, Start: from, End: to}
}

func places(r *Result) []model.Place { return []model.Place{r.Place()} }

var features = []model.Feature[*Result]{
	// The number.
	model.Number("size", func(r *Result) float64 { return math.Log10(r.Value) }),
	model.Number("last digit", func(r *Result) float64 { return math.Log10(r.Step) }),
	model.Number("digits", func(r *Result) int { return token.Digits(r.Value) }),
	model.Number("seconds", func(r *Result) float64 { return math.Log10(r.Common()) }),
	model.Many("written", written),
	model.Class("unit", func(r *Result) string { return unitName(r.Unit) }),
	model.Class("kind of unit", func(r *Result) gloss.Kind { return kindOf(r.Unit) }),
	model.Class("follows from others as their", (*Result).derivation),

	// The words around it.
	model.Words("just before", func(r *Result) token.List { return r.Before(1) }),
	model.Words("before", func(r *Result) token.List { return r.Before(4) }),
	model.Words("just after", func(r *Result) token.List { return r.After(1) }),
	model.Words("after", func(r *Result) token.List { return r.After(4) }),
	model.Words("around", func(r *Result) token.List { return r.Around.Clip(r.At-20, r.Past+14) }),
	model.Words("opening", func(r *Result) token.List { return r.Around.Clip(0, 1) }),
	model.Number("gap before", func(r *Result) int { return int(r.Around.At(r.At).Gap) }),
	model.Number("gap after", func(r *Result) int { return int(r.Around.At(r.Past).Gap) }),
	model.Flag("in brackets", inBrackets),
	model.Flag("in prose", func(r *Result) bool { return r.InProse }),
	model.Number("mood", func(r *Result) int { return int(gloss.MoodAt(r.Before(40), len(r.Before(40)))) }),

	// Its line, its column, and the lines above.
	model.Class("genre", func(r *Result) string { return r.Line.Genre.String() }),
	model.Class("line taken as", func(r *Result) layout.Layout { return r.Line.Taken }),
	model.Many("line", line),
	model.Words("column head", func(r *Result) token.List { return r.Head.Clip(0, 8) }),
	model.Words("lead", func(r *Result) token.List { return last(r.Line.Leads[0], 16) }),
	model.Lists("earlier leads", earlierLeads),
	model.Many("figure above", func(r *Result, s *model.Signs) { r.likeness(r.Above, s) }),
	model.Many("figure below", func(r *Result, s *model.Signs) { r.likeness(r.Below, s) }),
	model.Many("figure to the left", func(r *Result, s *model.Signs) { r.likeness(r.beside(-1), s) }),
	model.Many("figure to the right", func(r *Result, s *model.Signs) { r.likeness(r.beside(1), s) }),

	// What its layout's reader made of it.
	model.Class("layout", func(r *Result) layout.Layout { return r.Block.Layout }),
	model.Number("figures in block", func(r *Result) int { return len(r.Block.Figures) }),
	model.Many("tool", printedBy),
	model.Class("seems a", func(r *Result) Semblance { return r.Seems }),
	model.Class("measures", func(r *Result) gloss.Kind { return r.Measure.Kind }),
	model.Class("measure's unit", func(r *Result) string { return unitName(r.Measure.Unit) }),
	model.Class("measure stands in", func(r *Result) layout.Place { return r.Governor.Place }),
	model.Many("label", func(r *Result, s *model.Signs) { labels(r.Labels, s) }),
	model.Many("heading", func(r *Result, s *model.Signs) { labels(r.Block.Headings, s) }),

	// The rest of the mail.
	model.Many("like figures", likeFigures),
	model.Many("mail", mail),
	model.Lists("subject", func(r *Result) vocab.Lists { return r.page.Doc.Subject.Lists() }),
	model.Lists("paragraph before", func(r *Result) vocab.Lists { return r.talk.paragraph(r.Block.Start, -1) }),
	model.Lists("paragraph at or after", func(r *Result) vocab.Lists { return r.talk.paragraph(r.Block.End-1, 0) }),
}

// mailWide is what else may tell a rate from a time.
var mailWide = []model.Feature[*Result]{model.Lists("anywhere", func(r *Result) vocab.Lists { return r.talk.lists })}

// neighbourly are the features of the second look.
var neighbourly = []model.Feature[*Result]{
	model.Number("first look", func(r *Result) float64 { return r.glance }),
	model.Many("first looks in", func(r *Result, s *model.Signs) {
		for g, t := range r.among {
			s.Set(groupNames[g], t.others(r.glance))
		}
	}),
	model.Many("best first look in", func(r *Result, s *model.Signs) {
		for g, t := range r.among {
			s.Set(groupNames[g], t.top-r.glance)
		}
	}),
	model.Number("likely results", func(r *Result) float64 { return r.among[inMail].sum - r.glance }),
	model.Many("first look at", func(r *Result, s *model.Signs) {
		s.Set("left", r.glanceAt(r.beside(-1)))
		s.Set("right", r.glanceAt(r.beside(1)))
		s.Set("above", r.glanceAt(r.Above))
		s.Set("below", r.glanceAt(r.Below))
	}),
	model.Many("best first look at", likelyOthers),
}

func unitName(u *vocab.Unit) string {
	if u == nil {
		return ""
	}
	return u.Name
}

func kindOf(u *vocab.Unit) gloss.Kind {
	if u == nil {
		return ""
	}
	return gloss.KindOf(u.Class)
}

func last(l token.List, n int) token.List { return l.Clip(len(l)-n, len(l)) }

func written(r *Result, s *model.Signs) {
	digits := uint64(math.Round(r.Value / r.Step))
	s.Flag("with a prefix", r.Prefix > 0)
	s.Flag("as a clock", r.Clock)
	s.Flag("with a sign", r.Signed)
	s.Flag("as rough", r.Rough)
	s.Flag("with a spread", r.Spread > 0)
	s.Flag("with a change beside", slices.ContainsFunc(r.Beside, token.Quantity.Relative))
	s.Flag("as a power of two", r.Step >= 1 && digits&(digits-1) == 0)
	s.Flag("as a multiple of ten", digits%10 == 0)
	s.Flag("as a year", r.Step == 1 && r.Value > 1990 && r.Value < 2040)
}

func inBrackets(r *Result) bool {
	for _, t := range slices.Backward(r.Before(16)) {
		if t.In("(", "[", ")", "]") {
			return t.In("(", "[")
		}
	}
	return false
}

func line(r *Result, s *model.Signs) {
	words, shapes := r.Around.Clip(r.At-60, r.Past+60), r.census.shapes[r.Line]
	s.Set("words", float64(words.Words()))
	s.Set("function words", float64(words.Count(vocab.Function)))
	s.Set("share of words", float64(words.Words())/float64(len(words)))
	s.Set("figures", float64(len(r.Line.Figures)))
	s.Set("figures before", float64(r.Nth))
	s.Set("figures after", float64(len(r.Line.Figures)-1-r.Nth))
	s.Set("tokens before", float64(r.At))
	s.Set("tokens after", float64(len(r.Around)-r.Past))
	s.Set("quoted", float64(r.Line.Depth))
	s.Set("with the same words", float64(r.census.alike[shapes[0]]-1))
	s.Set("with the same skeleton", float64(r.census.alike[shapes[1]]-1))
	if lead := r.Line.Leads[0]; len(lead) > 0 {
		s.Set("below its lead by", float64(r.Line.Index-r.page.Doc.LineAt(lead[0].Start)))
	}
	for i, name := range [2]string{"above is ", "below is "} {
		if at := r.Line.Index + 2*i - 1; at >= 0 && at < len(r.page.Doc.Lines) {
			s.Set(name+r.page.Doc.Lines[at].Genre.String(), 1)
		}
	}
}

func earlierLeads(r *Result) vocab.Lists {
	lists := last(r.Line.Leads[1], 20).Lists()
	lists.Add(last(r.Line.Leads[2], 20).Lists())
	return lists
}

func (r *Result) likeness(other *layout.Figure, s *model.Signs) {
	if other == nil {
		return
	}
	s.Set("apart by", 0.01+math.Abs(math.Log2(r.Value/other.Value)))
	s.Flag("has the same unit", r.Unit == other.Unit)
	s.Flag("has the same decimals", r.Step == other.Step)
	s.Flag("has a unit of speed", other.Measures())
	s.Flag("is relative", other.Relative())
	s.Flag("is half or double", r.Value == 2*other.Value || other.Value == 2*r.Value)
}

func printedBy(r *Result, s *model.Signs) {
	if run := r.Block.Run; run != nil {
		s.Set(run.Tool, 1)
		s.Set(run.Tool+" "+string(r.Field), 1)
		s.Flag("headline", r.Headline)
	} else if in := r.Block.Within; in != nil && in.Run != nil {
		s.Set("amid "+in.Run.Tool, 1)
	} else if in != nil {
		s.Set("amid "+string(in.Layout), 1)
	}
}

func labels(all []*layout.Label, s *model.Signs) {
	contrast := layout.Contrast(0)
	for _, l := range all {
		contrast = max(contrast, l.Axis.Contrast())
		s.Set("in "+string(l.Place), float64(l.Axis.Contrast()))
		s.Set("side", float64(l.Side))
		s.Flag("names a side", l.Form == gloss.Side)
		s.Flag("names a spread", l.Deviation)
		s.Flag("names a change", l.Delta)
		s.Flag("names a lesser figure", l.Aside)
		s.Flag("names a repeat", l.Repeat)
		s.Flag("names an aggregate", l.Aggregate != "")
		s.Flag("names a load", l.Config.Clients+l.Config.Threads > 0)
		s.Flag("names a case", l.Swept)
		s.Flag("beside a change", l.Axis.HasChange())
		if l.Place != layout.InClause {
			s.Words(last(l.Words, 10))
		}
	}
	s.Set("contrast", float64(contrast))
}

func likeFigures(r *Result, s *model.Signs) {
	alike, echo, exact := 0, 0.0, 0
	for _, other := range r.nearby(8) {
		if other != r && other.Measure.Kind.IsSpeed() {
			s.Set("nearby is a "+string(other.Measure.Kind), 1)
		}
		if !r.isAlike(other) {
			continue
		}
		if alike++; other.Start < r.Start {
			echo = max(echo, other.Echo(r).Digits)
		} else {
			echo = max(echo, r.Echo(other).Digits)
		}
	}
	for _, other := range r.rounded() {
		if other.Step < r.Step || other.Value != r.Value {
			exact++
		}
		s.Flag("give it earlier", other.Start < r.Start)
		s.Flag("give it later", other.Start > r.Start)
	}
	s.Set("nearby", float64(alike))
	s.Set("give a printed change of digits", echo)
	s.Set("give it more exactly", float64(exact))
	s.Set("in its unit", float64(r.census.units[r.Unit]-1))
	s.Set("of its value", float64(r.census.values[r.Value]-1))
}

func mail(r *Result, s *model.Signs) {
	above, below := r.talk.linesToSpeed(r.Start)
	s.Set("speaks of speed lines above", float64(above))
	s.Set("speaks of speed lines below", float64(below))
	s.Set("words of speed", float64(len(r.talk.speed)))
	s.Set("words for a side", float64(r.talk.roles))
	s.Set("words for a time", float64(r.talk.times))
	s.Set("words for a rate", float64(r.talk.rates))
	s.Set("amounts", float64(len(r.talk.amounts)))
	s.Set("figures", float64(len(r.all)))
	s.Set("share with no unit", float64(r.census.units[nil])/float64(len(r.all)))
}

func likelyOthers(r *Result, s *model.Signs) {
	var restated, alike, echoing, sentence float64
	for _, other := range r.rounded() {
		if other != r && (other.Start < r.Start || !other.InProse) {
			restated = max(restated, other.glance)
		}
	}
	for _, other := range r.nearby(8) {
		if r.isAlike(other) {
			if alike = max(alike, other.glance); max(other.Echo(r).Digits, r.Echo(other).Digits) > 0 {
				echoing = max(echoing, other.glance)
			}
		}
		if other != r && r.InProse && other.Around.At(0) == r.Around.At(0) {
			sentence = max(sentence, other.glance)
		}
	}
	s.Set("a figure that it restates", restated)
	s.Set("a like figure", alike)
	s.Set("the other end of a printed change", echoing)
	s.Set("another in its sentence", sentence)
}
