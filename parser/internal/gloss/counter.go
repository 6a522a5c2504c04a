package gloss

import (
	"strings"

	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var (
	monitors  = vocab.Named("monitor")
	rateWords = vocab.Named("rate-word")
)

// OfCounter reads the dotted name of a counter, such as fio.write_iops. Only a benchmark's own counters are speeds:
// those of the programs that watch the machine are not, whatever their unit.
func OfCounter(l token.List) *Gloss {
	name := l.String()
	g := &Gloss{Measure: Measure{Kind: OtherKind, Metric: name}, Swept: true}
	g.setName(l)
	source, counter, dotted := strings.Cut(strings.ToLower(name), ".")
	if !dotted || monitors.Has(source) || strings.HasPrefix(counter, "time.") || strings.Contains(counter, "%") || strings.HasSuffix(counter, ".ops") {
		return g
	}
	words := token.Of(strings.NewReplacer("_", " ", ".", " ").Replace(name[len(source)+1:]))
	if words.Has(vocab.Deviation) {
		return g
	}
	for _, t := range words {
		switch {
		case t.IsUnit(vocab.Throughput) || t.IsUnit(vocab.Time) && t.Text != "min" && words.Has(vocab.Time):
			g.Kind, g.Unit = KindOf(t.Unit.Class), t.Unit
			if strings.HasSuffix(t.Written, "Bps") {
				g.Unit = token.Of(t.Text[:1] + "b/s")[0].Unit
			}
		case t.Of(rateWords):
			g.Kind = Throughput
		case t.Is(vocab.Speeds) && g.Unit == nil:
			g.Kind = KindOf(t.Class)
		}
	}
	return g
}
