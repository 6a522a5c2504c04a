package result

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A surround is what the lines around a figure are, up to the blank lines on either side.
// Logs and dumps get wrapped and quoted until a single line of one looks like anything.
type surround struct {
	records int // lines of a log, a trace or the like
	fields  int // lines that are a key and its value
	speeds  int // lines with a unit or a metric of speed
}

func (s *sifter) surroundOf(r *Result) surround {
	const reach = 7
	lines, at := s.page.Doc.Lines, s.page.Doc.LineAt(r.Start)
	if known, ok := s.surrounds[at]; ok {
		return known
	}
	var out surround
	add := func(l *outline.Line) {
		switch {
		case l.Genre == outline.Log, l.Genre == outline.Trace, l.Genre.IsText() && isMachineText(l.Tokens):
			out.records++
		case l.Tokens.Has(vocab.Speeds) || l.Tokens.HasUnit(vocab.Speeds) || l.Tokens.Any(func(t *token.Token) bool { return t.Kind == token.Clock }):
			out.speeds++
		case isField(l.Tokens):
			out.fields++
		}
	}
	for i := at; i >= max(0, at-reach) && lines[i].Genre != outline.Blank; i-- {
		add(&lines[i])
	}
	for i := at + 1; i < min(len(lines), at+reach) && lines[i].Genre != outline.Blank; i++ {
		add(&lines[i])
	}
	s.surrounds[at] = out
	return out
}

// isField reports whether a line is a name with a value, where the name is no side, load or case.
func isField(l token.List) bool {
	const longest = 6
	l = l.Trim("-", "*")
	key := l.Clip(0, slices.IndexFunc(l.Clip(0, longest), func(t *token.Token) bool {
		return t.In(":", "=") || t.Gap == token.Wide && t != l[0]
	}))
	return key.Words() > 0 && len(key) < len(l)-1 && len(l.Quantities()) <= 2 && !key.Any((*token.Token).Numeric) && !key.Has(vocab.Role|vocab.Workload|vocab.Aggregate|vocab.Repeat|vocab.Benchmark)
}

// isAmidRecords reports whether a figure stands in a log or a dump. Of those, only a rate with its unit is believed.
func (s *sifter) isAmidRecords(r *Result) bool {
	rate := r.Measure.Kind == gloss.Throughput && r.Measure.Unit != nil && (r.Unit != nil || r.Governor.At >= r.Block.Start) && !r.isLinkSpeed()
	around := s.surroundOf(r)
	return !rate && around.records > 1 && 2*around.records > around.speeds && !r.hasChangeBeside()
}

// isStatusField reports whether a figure is one field in a list of settings or a status, and is not named as a speed.
func (s *sifter) isStatusField(r *Result) bool {
	const many = 4
	around := s.surroundOf(r)
	if around.fields < many || around.fields < 2*around.speeds || r.Block.Layout == layout.Table && len(r.column().Words) > 0 {
		return false
	}
	own := r.ownLabel()
	switch {
	case r.Measure.Kind == gloss.Throughput && r.Measure.Unit != nil && (r.Unit != nil || own != nil && own.Unit != nil):
		return false
	case own == nil:
		return false
	case own.Kind.IsSpeed():
		return !namesSpeed(own) && r.Step >= 1 && (!r.isRoleNamed() || r.isRound())
	}
	return !own.Swept && !own.Varied && own.Form != gloss.Side && (r.Unit != nil && around.speeds <= 2 || r.Unit == nil && r.Step >= 1 && (r.Measure.Unit == nil || r.Measure.Unit.Factor == 1))
}

// isOdd reports whether a line has the marks of source code, or numbers that are names.
func isOdd(l token.List) bool {
	odd := 0
	for i, t := range l {
		before := l.At(i - 1)
		switch {
		case t.In("@", "$", "!", "&", `"`, `\`), t.Text == ";" && (i == len(l)-1 || l[i+1].Text == "/"), t.Text == "*" && t.Glued() && before.Text == "/", t.Kind == token.Version && t.Text[0] == '0' && len(t.Text) > 3:
			odd++
		case t.Kind == token.Word && t.Glued() && (before.Text == "%" && !before.Glued() || before.Kind == token.Number && token.HasDigit(t.Text)):
			odd += 2
		case t.Text == "(" && t.Glued() && before.IsSetting(), before.Text == "--" && t.Kind == token.Word && t.Glued(), i == 1 && t.Text == "|" && before.Whole() && !l[2:].Contains("|"):
			odd++
		case t.Text == "/" && before.Whole() && before.Value > 1990 && before.Value < 2100 && l.At(i+2).Text == "/": // a date
			odd += 2
		}
	}
	return odd > 1
}
