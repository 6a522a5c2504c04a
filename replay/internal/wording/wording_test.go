package wording

import (
	"slices"
	"testing"
)

func TestTheSentenceClaimsNoMoreThanTheIntervals(t *testing.T) {
	row := func(metric string) func(low, ratio, high float64) Row {
		return func(low, ratio, high float64) Row { return Row{Metric: metric, Low: low, Ratio: ratio, High: high} }
	}
	tps, ms := row("tps"), row("latency")
	for want, rows := range map[string][]Row{
		"'s throughput is 3.0% higher:":             {tps(1.02, 1.03, 1.04)},
		"'s latency is 33.5% lower:":                {ms(0.6, 0.665, 0.7)},
		"'s throughput is 3.0% to 8.0% higher:":     {tps(1.02, 1.03, 1.04), tps(1.07, 1.08, 1.09)},
		"'s throughput is 3.0% higher at 1 client:": {tps(1.02, 1.03, 1.04), tps(0.9, 1.2, 1.5)},
		"'s latency is 8.0% lower at 2 clients:":    {tps(1.02, 1.03, 1.04), ms(0.91, 0.92, 0.93)},

		"'s throughput is 30.0% higher at 1 client, and is 2.0% lower at 2 clients:":              {tps(1.2, 1.3, 1.4), tps(0.97, 0.98, 0.99)},
		"'s throughput is 30.0% higher at 1 client, and its latency is 2.0% higher at 2 clients:": {tps(1.2, 1.3, 1.4), ms(1.01, 1.02, 1.03)},

		" shows no measurable difference in performance:":                {tps(0.99, 1.01, 1.03)},
		"'s throughput was 1.0% higher, which takes more runs to trust:": {tps(0.9, 1.01, 1.1)},
		"'s latency was 1.0% higher, which takes more runs to trust:":    {ms(0, 1.01, 0)},
	} {
		for i := range rows {
			rows[i].Clients = i + 1
		}
		if got := Sentence(rows); got != "The candidate"+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestServersListsEachDifference(t *testing.T) {
	old := Server{
		Locale: "C", Encoding: "UTF8", Configure: []string{"--prefix=/a", "--with-llvm"}, CFlags: "-Wall -O2",
		Settings: map[string]string{"data_checksums": "off"},
	}
	patched := Server{
		Locale: "C", Encoding: "UTF8", Configure: []string{"--prefix=/b", "--with-llvm", "--enable-cassert"}, CFlags: "-Wextra -O2 -march=native",
		Settings: map[string]string{"data_checksums": "on", "io_method": "worker"},
	}
	want := []string{
		"locale C, encoding UTF8", "data_checksums: baseline off, candidate on",
		"only the candidate has io_method = worker", "only the candidate is built with --enable-cassert -march=native",
	}
	if got := Servers(old, patched); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	// A server that does not tell how it was built may have been built alike.
	old.Configure, old.CFlags = nil, ""
	if got := Servers(old, patched); !slices.Equal(got, want[:3]) {
		t.Errorf("got %q", got)
	}
}
