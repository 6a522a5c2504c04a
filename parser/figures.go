package parser

import (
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
