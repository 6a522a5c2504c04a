package result

import (
	"math"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// weighSetOutTime asks more of a time than of a rate. Few rates are written down that nobody measured, while most
// times in mail are moments, limits and terms of a sum.
func (s *sifter) weighSetOutTime(b *block, r *Result, line token.List) {
	const longest = 1e6 // seconds; beyond it, a date or an address
	r.drop(r.Clock && !r.isDuration(line) || r.Measure.Unit != nil && r.common() > longest, aMoment)
	r.drop(r.Unit != nil && r.Unit.Name == "min" && line.Contains("max") && line.Contains("avg", "mean", "std"), noMeasure)
	if r.isOpposedBeside() || r.hasChangeBeside() {
		return
	}
	r.drop(r.Measure.Unit != nil && r.common() >= 10 && isWindow(r.common()) && !r.isRoleNamed(), aSetting)
	r.drop(r.Unit == nil && r.digits() == 1 && r.Step >= 1 && r.Measure.Unit == nil && r.anyLabel(func(l *layout.Label) bool { return l.Words.String() == "times" }), noMeasure)
	at := slices.IndexFunc(line, func(t *token.Token) bool { return t.End > r.Start })
	next := slices.IndexFunc(line, func(t *token.Token) bool { return t.Start >= r.End })
	before := line.At(at - 1)
	r.drop(before.In("after", "every", "within", "for", "per", "up to") && line.Words() > 4 && line[at].Gap != token.Wide, aMoment)
	r.drop(isOperator(line, at-1) || isOperator(line, next) || before.Text == "=" && isOperator(line, at-3) && line[at-4].Numeric() || line.Has(vocab.Function) && gloss.Supposes(line, at), supposed)
	r.drop(r.Unit == nil && r.Step >= 1 && !r.isLoaded() && s.isCutOff(r), irregular)
	alone := !b.any(func(o *Result) bool { return o != r && o.Lack == "" && o.Measure.Kind.IsSpeed() })
	r.drop(alone && r.Unit == nil && r.Step >= 1 && !r.isNamedBeside() && !r.isLoaded() && s.linesFromGovernor(r) > 3 && (r.Measure.Unit == nil || !r.isOpposed() || r.digits() <= 2), irregular)
	r.drop(alone && r.Measure.Unit == nil && r.isRound() && !r.isOpposed(), noMeasure)
	r.drop(alone && r.digits() == 1 && !r.isOpposed() && !r.followsStatement() && !r.isLoaded(), notCompared)
}

// isOperator reports whether the token at i joins two terms of a formula. A star or a sign by a percentage does not.
func isOperator(l token.List, i int) bool {
	return i > 0 && i < len(l)-1 && l[i].In("*", "<", "+") && !l[i].Glued() && !l[i+1].Glued() && !l.Clip(i-1, i+4).Contains("%")
}

func (s *sifter) linesFromGovernor(r *Result) int {
	return s.page.Doc.LineAt(r.Start) - s.page.Doc.LineAt(r.Governor.At)
}

// isCutOff reports whether a command or a log stands between a bare figure and the words that would give it its measure.
func (s *sifter) isCutOff(r *Result) bool {
	const farthest = 60 // lines
	doc := s.page.Doc
	from, to := doc.LineAt(r.Governor.At), doc.LineAt(r.Block.Start)
	if r.Assumed || r.Governor.Place == declaration && (r.Value >= 100 || to-from < farthest/2) || r.Governor.Place == layout.InColumn || from >= to {
		return false
	}
	return to-from > farthest || r.Governor.Place == declaration || slices.ContainsFunc(doc.Lines[from+1:to], func(l outline.Line) bool {
		return l.Genre == outline.Session && !l.Tokens.Has(vocab.Benchmark) || l.Genre == outline.Log
	})
}

// dropShares finds whole numbers to be counts, when each is followed by its share of their total, as in a histogram or a profile.
func (s *sifter) dropShares(b *block) {
	const fewest, most = 3, 200
	var counts []*Result
	var total, shares float64
	for _, r := range b.results[:min(len(b.results), most)] {
		line := s.page.Doc.Lines[s.page.Doc.LineAt(r.Start)]
		next := line.Tokens.Within(r.End, line.End())
		if r.Unit != nil || r.Step < 1 || r.Lack != "" || next.At(0).Kind != token.Number || next.At(1).Text != "%" || next[0].Value <= 0 {
			continue
		}
		if whole := r.Value / next[0].Value; total == 0 || math.Abs(whole/total-1) < 0.05 {
			counts, total, shares = append(counts, r), whole, shares+next[0].Value
		}
	}
	if len(counts) >= fewest && shares < 101 {
		for _, r := range b.results {
			r.drop(r.Unit == nil && r.Step >= 1, watched)
		}
	}
}

// isDuration reports whether a figure that is written as a clock says how long, and not when or where.
func (r *Result) isDuration(line token.List) bool {
	const logged = 1e-4 // seconds; timers print no more than milliseconds in this form
	named := slices.ContainsFunc(r.Labels, func(l *layout.Label) bool { return l.Kind == gloss.Time }) || r.isNamedBeside() || r.hasChangeBeside()
	others := len(line.Without(func(t *token.Token) bool {
		return t.Kind == token.Word || t.Kind == token.Mark || t.Kind == token.Clock
	}))
	alone := others <= 1 && !line.Any(func(t *token.Token) bool { return t.Start == r.Start && t.Glued() }) && !line.Contains("up", "device", "at")
	after := line.Within(r.End, line.Last().End)
	zoned := after.At(0).In("+", "-") && len(after.At(1).Text) == len("0100") && after.At(1).Whole() || after.At(0).In("utc", "gmt", "am", "pm")
	device := r.Step >= 1 && r.Value > 200*60 && strings.Count(line.Within(r.Start, r.End).String(), ":") == 1 // its major and minor number
	return r.Step > logged && (named || alone) && !zoned && !device
}

func (r *Result) digits() int { return token.Digits(r.Value) }

// isRound reports whether a figure is whole and has few digits, as settings and examples have.
func (r *Result) isRound() bool { return r.Step >= 1 && r.digits() <= 2 }

// isWindow reports whether some seconds are a hair over a round number, as they are when a run is stopped by the clock.
func isWindow(seconds float64) bool {
	whole := math.Floor(seconds)
	return slices.Contains([]float64{1, 2, 5, 10, 20, 30, 60, 120, 300, 600}, whole) && seconds > whole && seconds-whole < 0.005+0.0005*whole
}

// isRunLength reports whether a lone time is so round that it says how long a test was let run.
func (r *Result) isRunLength() bool {
	return r.Measure.Kind == gloss.Time && r.Step == 1 && math.Mod(r.Value, 10) == 0 && !r.isSided()
}
