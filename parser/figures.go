package parser

import (
	"math"

	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// ParseFigures returns every absolute number on a line, with no evidence that it is a result.
// Only the Number, the Span and what a unit beside it tells are set.
func ParseFigures(line string) (figures []Result) {
	kinds := map[vocab.Class]Kind{vocab.Throughput: Throughput, vocab.Time: Time, vocab.OtherMetric: Other}
	for _, q := range token.Of(line).Figures() {
		if q.Relative() {
			continue
		}
		f := Result{Number: Number{q.Value, q.Step}, Spread: q.Spread, Source: Source{Span: Span{Start: q.Start, End: q.End}}}
		if q.Unit != nil {
			f.Unit, f.Common, f.Kind = q.Unit.Name, q.Unit.Common, kinds[q.Unit.Class]
		}
		figures = append(figures, f)
	}
	return figures
}

// A Figure is any number in a mail. Two like ones that give a claim are its alibi.
type Figure struct {
	Number
	Unit     string
	Relative bool // it is a percentage or a factor
	Source
	Line, Nth int    // its line in the whole mail, and its place among that line's figures
	Label     uint64 // equal for lines that differ only in their numbers
}

func figuresOf(d *outline.Doc) (all []Figure) {
	for i := range d.Lines {
		l := d.Lines[i].Tokens
		label := l.Shape(false)
		for nth, q := range l.Figures() {
			f := Figure{Number: Number{math.Abs(q.Value), q.Step}, Relative: q.Relative(), Source: sourceOf(d, q.Start, q.End), Line: i, Nth: nth, Label: label}
			if q.Unit != nil {
				f.Unit = q.Unit.Name
			}
			all = append(all, f)
		}
	}
	return all
}
