// Package target turns the amount of a claim that has no figures into what a replay is held to.
package target

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// What an amount is of. Each is the other's inverse.
const (
	Speed = "speed"
	Time  = "time"
)

// A Reading is one way to take an amount: as the ratios From and To, candidate over baseline, of the speed or of the time.
type Reading struct {
	Of   string
	From float64 // the end nearer to 1
	To   float64 // 0 for an amount that is a floor
}

// Valid reports whether a reading from a file can be judged by.
func (r Reading) Valid() bool {
	isRatio := func(v float64) bool { return v > 0 && v < 1e9 && v != 1 }
	return (r.Of == Speed || r.Of == Time) && isRatio(r.From) && (r.To == 0 || isRatio(r.To) && (r.To-1)/(r.From-1) >= 1)
}

func (r Reading) isInverse(metric string) bool { return (r.Of == Speed) != (metric == "tps") }

func (r Reading) in(metric string, ratio float64) float64 {
	if r.isInverse(metric) {
		return 1 / ratio
	}
	return ratio
}

// Ratio returns the middle of a reading, as a ratio of tps or of latency.
func (r Reading) Ratio(metric string) float64 {
	if r.To == 0 {
		return r.in(metric, r.From)
	}
	return r.in(metric, (r.From+r.To)/2)
}

// Judged returns a reading as it is judged in a metric.
func (r Reading) Judged(metric string) verify.Reading {
	out := verify.Reading{Ratio: r.From, Reach: math.Inf(1), Inverse: r.isInverse(metric)}
	if r.To != 0 {
		out.Reach = (r.To - 1) / (r.From - 1)
	}
	return out
}

// Text returns a reading as changes in a metric.
func (r Reading) Text(metric string) string {
	switch from := phrase.Percent(r.in(metric, r.From)); r.To {
	case r.From:
		return from
	case 0:
		return from + " and beyond"
	default:
		return from + " to " + phrase.Percent(r.in(metric, r.To))
	}
}

var ofSpeed = regexp.MustCompile(`(?i)\b(fast|slow|quick|speed)`)

// isGain says which way a claim has the speed go, if it does. Driven is set if it was measured with a tool that prints tps.
func isGain(c parser.Claim, driven bool) (gain, known bool) {
	switch c.Direction {
	case parser.Better, parser.Worse:
		return c.Direction == parser.Better, c.Kind != parser.Other || ofSpeed.MatchString(c.Phrase)
	case parser.Higher, parser.Lower:
		return (c.Direction == parser.Higher) != (c.Kind == parser.Time), c.Kind == parser.Time || c.Kind == parser.Throughput || c.Kind == "" && driven
	}
	return false, false
}

// Readings returns the honest readings of a claim's amount, the plainest first, or none if it gives no change in speed.
func Readings(c parser.Claim, driven bool) []Reading {
	gain, known := isGain(c, driven)
	a := c.Amount
	if a == nil || !known {
		return nil
	}
	grows, shrinks := Speed, Time
	if !gain {
		grows, shrinks = Time, Speed
	}
	low, high := a.Low.Value, a.High.Value
	rise, fall := Reading{grows, 1 + low/100, 1 + high/100}, Reading{shrinks, 1 - low/100, 1 - high/100}
	var all []Reading
	switch ofThroughput := c.Kind == parser.Throughput || driven && c.Kind != parser.Time; {
	case a.Factor && high < 1:
		all = []Reading{{shrinks, high, low}}
	case a.Factor:
		all = []Reading{{grows, low, high}}
	case high >= 100, gain && ofThroughput, c.Direction == parser.Higher:
		all = []Reading{rise}
	case c.Direction == parser.Lower: // "takes 40% less time" says which side is the base
		all = []Reading{fall}
	case c.Kind == parser.Time && gain, c.Kind == parser.Throughput:
		all = []Reading{fall, rise}
	default:
		all = []Reading{rise, fall}
	}
	for i := range all {
		r := &all[i]
		if r.From == 1 { // "0-20%" is no more than its upper end
			r.From = r.To
		}
		if a.Bound == parser.Over {
			r.To = 0
		}
	}
	return slices.DeleteFunc(all, func(r Reading) bool { return !r.Valid() })
}

// IsCeiling reports whether an amount is only the most that the change comes to.
func IsCeiling(a *parser.Amount) bool {
	return a != nil && (a.Bound == parser.UpTo || a.Bound == parser.Under || a.Low.Value == 0 || a.Factor && a.Low.Value == 1)
}

// IsNoChange reports whether a claim says that the speed is kept.
func IsNoChange(c parser.Claim) bool {
	return c.Kind != parser.Other && slices.Contains([]parser.Direction{parser.Same, parser.NoWorse, parser.NoBetter}, c.Direction)
}

// Rank orders claims by how well a replay can judge them, the best lowest.
func Rank(c parser.Claim) int {
	switch sized := len(Readings(c, true)) > 0; {
	case sized && !IsCeiling(c.Amount):
		return 0
	case sized:
		return 1
	case IsNoChange(c):
		return 2
	}
	return 3
}

var (
	namesTime  = regexp.MustCompile(`(?i)\b((run|execution ?)?time|latency|duration|longer|shorter)\b`)
	namesRate  = regexp.MustCompile(`(?i)\b(tps|qps|throughput|speed)\b`)
	bareAmount = regexp.MustCompile(`(?i)^(~|about |around |roughly |nearly |over |at least )?[\d.]+(%|x)?( ?(-|to) ?[\d.]+)? ?(%|x|times)$`)
	numbers    = regexp.MustCompile(`(?i)\d ?(%|x\b|times\b)`)
	keeps      = regexp.MustCompile(`(?i)^no (change|difference|(regression|slowdown))$`)
)

// Parse reads a target as a user words it: a sentence, "40% less time", or a bare "2x", which is a gain.
func Parse(words string) (parser.Claim, error) {
	words = strings.Join(strings.Fields(words), " ")
	if m := keeps.FindStringSubmatch(words); m != nil {
		return parser.Claim{Text: words, Direction: map[bool]parser.Direction{true: parser.Same, false: parser.NoWorse}[m[2] == ""]}, nil
	}
	c, _ := parser.NewPage(parser.Mail{Body: words + "\n"}).Claim(parser.Span{End: len(words)})
	if c.Text = words; c.Amount == nil {
		c.Amount = parser.ParseAmount(words)
	}
	switch {
	case bareAmount.MatchString(words) && c.Amount != nil && !(c.Amount.Factor && c.Amount.Low.Value < 1):
		c.Direction = parser.Better
	case namesTime.MatchString(words):
		c.Kind = parser.Time
	case namesRate.MatchString(words):
		c.Kind = parser.Throughput
	}
	switch amounts := len(numbers.FindAllString(words, 3)); {
	case amounts > 2 || amounts == 2 && c.Amount != nil && c.Amount.Low == c.Amount.High:
		return c, fmt.Errorf("%q has several amounts; give the words of one", words)
	case IsCeiling(c.Amount):
		return c, errors.New("a target cannot be an upper limit; give the amount that you expect")
	case len(Readings(c, false)) == 0 && (c.Amount != nil || !IsNoChange(c)):
		return c, fmt.Errorf(`%q gives no amount and direction; write it as "2x faster", "40%% less time", "5%% slower" or "no regression"`, words)
	}
	return c, nil
}
