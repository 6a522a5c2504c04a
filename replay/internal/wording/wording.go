// Package wording puts what a replay found into words.
//
// A sentence names what was measured, and says "higher" or "lower". Of a time, "33% faster" is a third less to one reader and
// a quarter less to another.
package wording

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/verify"
)

// A Row is the change of one cell.
type Row struct {
	Metric  string
	Clients int
	// Ratio is the candidate over the baseline, and Low and High its interval. Each is 0 where there is none yet.
	Ratio, Low, High float64
}

// Noun returns what a metric is called.
func Noun(metric string) string {
	return cmp.Or(map[string]string{
		"tps": "throughput", "wal": "WAL", "checkpoints": "number of checkpoints", "autovacuums": "number of autovacuums",
	}[metric], metric)
}

const unsettled = "which takes more runs to trust"

// Sentence says what the rows show and no more: a change only where its interval leaves out 1, a loss always beside a gain,
// and no difference only where every interval is narrow enough to bear that out. It ends in a colon,
// so that between two reports it is clear which one it speaks of.
func Sentence(all []Row) string {
	rows := only(all, func(r Row) bool { return r.Ratio > 0 })
	if len(rows) == 0 {
		return ""
	}
	rows = only(rows, func(r Row) bool { return r.Metric == rows[0].Metric || r.isSpeed() && rows[0].isSpeed() })
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.size(), a.size()) })
	same := verify.NoChange().Keep
	shown := only(rows, Row.isShown)
	gains, losses := only(shown, Row.gains), only(shown, func(r Row) bool { return !r.gains() })
	doubtful := only(rows, func(r Row) bool { return !r.gains() && (r.Ratio < same.Low || r.Ratio > same.High) })
	amount := func(r Row) string {
		if len(all) == 1 {
			return r.inWords()
		}
		return r.inWords() + " at " + phrase.Count(r.Clients, "client")
	}
	// A second row has its own subject if it measures something else.
	besides := func(r Row, verb string) string {
		if r.Metric != gains[0].Metric {
			return "its " + Noun(r.Metric) + " " + verb + " " + amount(r)
		}
		return verb + " " + amount(r)
	}
	switch most, least := rows[0], rows[len(rows)-1]; {
	case len(gains) > 0 && len(losses) > 0:
		return gains[0].says("is %s, and %s", amount(gains[0]), besides(losses[0], "is"))
	case len(gains) > 0 && len(doubtful) > 0:
		return gains[0].says("is %s, but %s, %s", amount(gains[0]), besides(doubtful[0], "was"), unsettled)
	case len(shown) == len(all) && least.size() < most.size() && !slices.ContainsFunc(rows, func(r Row) bool { return r.Metric != most.Metric }):
		return most.says("is %.1f%% to %s", least.size(), most.inWords())
	case len(shown) > 0:
		return shown[0].says("is %s", amount(shown[0]))
	case slices.ContainsFunc(all, func(r Row) bool { return r.Low < same.Low || r.High > same.High }):
		r := append(doubtful, rows...)[0]
		return r.says("was %s, %s", amount(r), unsettled)
	case most.isSpeed():
		return "The candidate shows no measurable difference in performance:"
	}
	return rows[0].says("shows no measurable difference")
}

func only(rows []Row, keep func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !keep(r) })
}

func (r Row) says(format string, args ...any) string {
	return "The candidate's " + Noun(r.Metric) + " " + fmt.Sprintf(format, args...) + ":"
}

func (r Row) isSpeed() bool { return r.Metric == "tps" || r.Metric == "latency" }

func (r Row) isShown() bool { return r.Low > 0 && (r.Low > 1 || r.High < 1) && r.size() > 0 }

func (r Row) gains() bool { return (r.Ratio > 1) == (r.Metric == "tps") }

// size returns the change in percent as it is printed, without its sign.
func (r Row) size() float64 { return math.Round(1000*math.Abs(r.Ratio-1)) / 10 }

func (r Row) inWords() string {
	if r.Ratio > 1 {
		return fmt.Sprintf("%.1f%% higher", r.size())
	}
	return fmt.Sprintf("%.1f%% lower", r.size())
}
