package verify

import (
	"math"
	"strings"

	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/parser"
)

func abortedRun(c *checker, report reporter) {
	for _, run := range c.mail.Runs {
		if t := run.Totals; run.Aborted {
			report(run.Source, "%s reports that the run was aborted, so its figures cover only part of it", run.Tool)
		} else if given(t.Expected, t.Processed) && attempted(t) < t.Expected.Value {
			report(run.Source, "only %s of %s transactions were processed, so the run was cut short", plain(attempted(t)), plain(t.Expected.Value))
		}
	}
}

func attempted(t parser.Totals) float64 { return t.Processed.Value + t.Failed.Value + t.Skipped.Value }

// brokenArithmetic tests each tool's output against the identities that the tool's own arithmetic gives it.
func brokenArithmetic(c *checker, report reporter) {
	for _, run := range c.mail.Runs {
		checkRun(run, func(format string, args ...any) { report(run.Source, format, args...) })
	}
}

func checkRun(run parser.Run, wrong func(string, ...any)) {
	t := run.Totals
	switch run.Tool {
	case "pgbench":
		checkPgbench(run, wrong)
	case "sysbench":
		checkSysbench(run, wrong)
	case "benchbase":
		if want := t.Processed.Value / run.Duration; run.Duration > 0 && off(t.Rate.Value, want, 0.001*want) {
			wrong("%s requests in %s s is %s a second, not %s", plain(t.Processed.Value), plain(run.Duration), phrase.Figure(want), phrase.Figure(t.Rate.Value))
		}
	}
}

func given(numbers ...parser.Number) bool {
	for _, n := range numbers {
		if n.Step == 0 {
			return false
		}
	}
	return true
}

func off(got, want, tolerance float64) bool { return math.Abs(got-want) > tolerance*(1+1e-9) }

func checkPgbench(run parser.Run, wrong func(string, ...any)) {
	t, clients := run.Totals, float64(run.Clients)
	if want := clients * t.PerClient.Value; given(t.Expected, t.PerClient) && clients > 0 && t.Expected.Value != want {
		wrong("%d clients of %s transactions is %s, not %s", run.Clients, plain(t.PerClient.Value), plain(want), plain(t.Expected.Value))
	}
	if given(t.Expected) && attempted(t) > t.Expected.Value {
		cause := ""
		if t.Skipped.Value > 0 {
			cause = "; pgbench 9.6 and 10 count skipped transactions as processed, which inflates tps"
		}
		wrong("%s transactions are accounted for out of %s%s", plain(attempted(t)), plain(t.Expected.Value), cause)
	}
	if given(t.Rate, t.IncludingRate) && t.Rate.Value < t.IncludingRate.Value {
		wrong("tps excluding connections (%s) is below tps including them (%s)", plain(t.Rate.Value), plain(t.IncludingRate.Value))
	}
	// Up to version 13 the identities hold for the including figure; from 14 there is only one.
	rate := t.IncludingRate
	if run.WholeRun {
		rate = t.Rate
	}
	if !given(rate) || rate.Value == 0 {
		return
	}
	checkDuration(run, rate, wrong)
	checkLatency(run, rate, wrong)
	checkScripts(run, rate, wrong)
}

// checkDuration allows for a run that ends late, as one does whose last transactions are slow or stall.
func checkDuration(run parser.Run, rate parser.Number, wrong func(string, ...any)) {
	t := run.Totals
	if !given(t.Processed) || run.Duration == 0 || run.Aborted || t.Skipped.Value > 0 {
		return
	}
	elapsed := t.Processed.Value/rate.Value + t.Connect.Value/1000
	rounding := elapsed * rate.Step / rate.Value
	early := max(0.01*run.Duration, 0.1)
	if run.WholeRun && !given(t.Connect) && !run.Reconnects {
		early += min(0.05*run.Duration, 5) // the time to connect was cut from the paste
	}
	const slowest = 20 // times the mean latency
	late := 0.25*run.Duration + 1 + slowest*float64(max(1, run.Clients))/rate.Value
	if elapsed < run.Duration-early-rounding && !run.Throttled || elapsed > run.Duration+late+rounding {
		wrong("%s transactions at %s tps take %s s, not the %s s printed", plain(t.Processed.Value), phrase.Figure(rate.Value), phrase.Figure(elapsed), plain(run.Duration))
	}
}

func checkLatency(run parser.Run, rate parser.Number, wrong func(string, ...any)) {
	t, clients := run.Totals, float64(run.Clients)
	if !given(t.Latency) || clients == 0 || run.Throttled {
		return
	}
	want := 1000 * clients / rate.Value
	tolerance := t.Latency.Step/2 + want*rate.Step/rate.Value + 1e-6
	switch {
	case given(t.LatencyStddev): // It is measured, so clients that end early or wait their turn make it less.
		if t.Latency.Value < want || t.Failed.Value > 0 || run.Aborted || run.Reconnects || t.Rate.Value > 1.05*rate.Value {
			return
		}
		tolerance += 0.05 * want
	case t.Failed.Value > 0:
		want *= t.Processed.Value / (t.Processed.Value + t.Failed.Value)
	case run.Duration > 0 && t.Processed.Value > 0 && !off(t.Latency.Value, 1000*run.Duration*clients/t.Processed.Value, tolerance):
		return // as early 9.4 and 9.5 work it out
	}
	if off(t.Latency.Value, want, tolerance) {
		wrong("%d clients at %s tps is a latency of %s ms, not %s", run.Clients, phrase.Figure(rate.Value), phrase.Figure(want), plain(t.Latency.Value))
	}
}

func checkScripts(run parser.Run, rate parser.Number, wrong func(string, ...any)) {
	sum, scripts, transactions := 0.0, 0.0, 0.0
	for _, p := range run.Parts {
		if p.Statement == "" {
			sum, scripts, transactions = sum+p.TPS, scripts+1, transactions+p.Transactions
		}
	}
	whole := scripts > 1 && transactions == run.Totals.Processed.Value // no script was trimmed away
	if whole && off(sum, rate.Value, (scripts+1)*rate.Step) {
		wrong("the scripts' tps add up to %s, not %s", phrase.Figure(sum), phrase.Figure(rate.Value))
	}
}

func checkSysbench(run parser.Run, wrong func(string, ...any)) {
	t := run.Totals
	if sum := t.Reads.Value + t.Writes.Value + t.Others.Value; given(t.Queries) && sum != t.Queries.Value {
		wrong("reads, writes and others add up to %s, not %s", plain(sum), plain(t.Queries.Value))
	}
	if given(t.Processed, t.Events) && (strings.HasPrefix(run.Version, "1.") || given(t.LatencySum)) && t.Processed.Value != t.Events.Value {
		wrong("%s transactions but %s events", plain(t.Processed.Value), plain(t.Events.Value))
	}
	if given(t.Processed, t.Rate, t.Elapsed) && t.Rate.Value > 0 {
		elapsed := t.Processed.Value / t.Rate.Value
		if off(elapsed, t.Elapsed.Value, max(0.001*elapsed, 0.01)+elapsed*t.Rate.Step/t.Rate.Value) {
			wrong("%s transactions at %s a second take %s s, not %s", plain(t.Processed.Value), phrase.Figure(t.Rate.Value), phrase.Figure(elapsed), plain(t.Elapsed.Value))
		}
	}
	if !given(t.LatencySum, t.Events, t.Latency) || t.Events.Value == 0 {
		return
	}
	each := t.LatencySum.Value / t.Events.Value
	if off(t.Latency.Value, each, t.Latency.Step/2+t.LatencySum.Step/t.Events.Value) {
		wrong("%s ms over %s events is %s ms each, not %s", plain(t.LatencySum.Value), plain(t.Events.Value), phrase.Figure(each), plain(t.Latency.Value))
	}
	if want := 1000 * float64(run.Threads) / t.Rate.Value; given(t.Rate) && run.Threads > 0 && !run.Throttled && off(each, want, 0.05*want) {
		wrong("%d threads at %s tps is a latency of %s ms, not %s", run.Threads, phrase.Figure(t.Rate.Value), phrase.Figure(want), phrase.Figure(each))
	}
}
