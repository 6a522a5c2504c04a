package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/verify"
)

// sentence says what the cells show and no more: a change only where its interval leaves out 1, a loss always beside a gain,
// and no difference only where every interval is narrow enough to bear that out. It ends in a colon,
// so that between two reports it is clear which one it speaks of.
func (r *Report) sentence() string {
	cells := only(r.Cells, func(c CellReport) bool { return c.Ratio != nil })
	if len(cells) == 0 {
		return ""
	}
	cells = only(cells, func(c CellReport) bool {
		return c.isSpeed() == cells[0].isSpeed() && (c.isSpeed() || c.Metric == cells[0].Metric)
	})
	slices.SortStableFunc(cells, func(a, b CellReport) int { return cmp.Compare(b.size(), a.size()) })
	shown := only(cells, func(c CellReport) bool { return c.Low != nil && (*c.Low > 1 || *c.High < 1) && c.size() > 0 })
	gains, losses := only(shown, CellReport.gains), only(shown, func(c CellReport) bool { return !c.gains() })
	row := func(c CellReport) string {
		if len(r.Cells) == 1 {
			return c.inWords()
		}
		return c.inWords() + " at " + phrase.Count(c.Clients, "client")
	}
	subject := "The candidate"
	if !cells[0].isSpeed() {
		subject = "The candidate's " + map[string]string{"wal": "WAL", "checkpoints": "number of checkpoints", "autovacuums": "number of autovacuums"}[cells[0].Metric]
	}
	same := verify.NoChange().Keep
	doubtful := only(cells, func(c CellReport) bool { return !c.gains() && (*c.Ratio < same.Low || *c.Ratio > same.High) })
	switch least := cells[len(cells)-1]; {
	case len(gains) > 0 && len(losses) > 0:
		return fmt.Sprintf("%s is %s, and %s:", subject, row(gains[0]), row(losses[0]))
	case len(gains) > 0 && len(doubtful) > 0:
		return fmt.Sprintf("%s is %s, but was %s, %s:", subject, row(gains[0]), row(doubtful[0]), unsettled)
	case len(shown) == len(r.Cells) && least.size() < cells[0].size():
		return fmt.Sprintf("%s is %.1f%% to %s:", subject, least.size(), cells[0].inWords())
	case len(shown) > 0:
		return fmt.Sprintf("%s is %s:", subject, row(shown[0]))
	case !slices.ContainsFunc(r.Cells, func(c CellReport) bool { return c.Low == nil || *c.Low < same.Low || *c.High > same.High }):
		return subject + " shows no measurable difference in performance:"
	}
	return fmt.Sprintf("%s was %s, %s:", subject, row(append(doubtful, cells...)[0]), unsettled)
}

const unsettled = "which takes more runs to trust"

func (c CellReport) isSpeed() bool { return c.Metric == "tps" || c.Metric == "latency" }

func (c CellReport) gains() bool { return (*c.Ratio > 1) == (c.Metric == "tps") }

// size returns the change in percent as it is printed, without its sign.
func (c CellReport) size() float64 { return math.Round(1000*math.Abs(*c.Ratio-1)) / 10 }

func (c CellReport) inWords() string {
	ways := map[bool]string{true: "faster", false: "slower"}
	if !c.isSpeed() {
		ways = map[bool]string{true: "lower", false: "higher"}
	}
	return fmt.Sprintf("%.1f%% %s", c.size(), ways[c.gains()])
}
