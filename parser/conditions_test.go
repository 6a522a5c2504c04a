package parser_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/parser"
)

func TestConditionsAreWhatTheWriterStates(t *testing.T) {
	const (
		rates = "\n\nmaster:  1000 tps\npatched: 1200 tps\n\n"
		times = "\n\nmaster:  900 ms\npatched: 700 ms\n\n"
	)
	// Each wants version, cores, memory and workload, once for each run of results that share them.
	for mail, want := range map[string]string{
		"I tested PostgreSQL 16.2 on a machine with 8 cores and 32GB of RAM, with pgbench -S -c 8." + rates:                                          "16.2 8 32 select-only",
		"I ran read-only pgbench against REL_15_STABLE." + rates:                                                                                     "15 - - select-only",
		"I ran pgbench -N on 9.6, which took a while." + rates:                                                                                       "9.6 - - simple-update",
		"The tests with DBT-2 using 12 vCPUs gave:" + rates:                                                                                          "- 12 - tpc-c",
		"This is the Join Order Benchmark." + times:                                                                                                  "- - - job",
		"I tested with this:\n\n\\set id random(1, 100)\nSELECT * FROM t WHERE id = :id;" + rates:                                                    "- - - custom",
		"For a test I ran COPY FROM on a wide table." + times:                                                                                        "- - - sql-copy",
		"With pgbench -S:\n\nPG 14: 1000 tps\nPG 15: 1200 tps\n":                                                                                     "14 - - select-only, 15 - - select-only",
		"postgres=# UPDATE t SET a = 1;\nTime: 950.123 ms\npostgres=# SELECT count(*) FROM t;\nTime: 80.456 ms\n\nSo the update is slow.\n":          "- - - sql-update, - - - sql-select",
		"On a server with 4 cores and 8GB RAM:" + rates + "On another server with 64 cores and 256GB RAM:\n\nmaster:  7000 tps\npatched: 9000 tps\n": "- 4 8 -, - 64 256 -",
		"The test machine has a Xeon Gold 6230 CPU @ 2.10GHz and 192G of memory." + rates:                                                            "- - 192 -",
		"My server:\nCPU Model  Xeon Gold 5218 CPU\nCPU Cores  24\nMemory  48G" + rates:                                                              "- 24 48 -",
		"The machine:\nCores: 12\nRAM: 64GB" + rates:                                                                                                 "- 12 64 -",

		"My machine:\n- Host: Ryzen 9 with 16 cores\n- Guest: a VM with 2 vCPUs" + rates:                                                                  "- - - -",
		"Before:\nREAD LAT: 500us\nUPDATE LAT: 900us\n\nAfter:\nREAD LAT: 400us\nUPDATE LAT: 700us\n":                                                     "- - - -",
		"I ran read-write pgbench, and then fio.\n\nmaster:  900 MB/s\npatched: 950 MB/s\n":                                                               "- - - -",
		"This code was added in PostgreSQL 12." + rates:                                                                                                   "- - - -",
		"I tested PostgreSQL 14 and PostgreSQL 15." + rates:                                                                                               "- - - -",
		"I ran pgbench on Linux kernel 6.1, on a Xeon E5-2620." + rates:                                                                                   "- - - -",
		"I ran both select-only and TPC-B pgbench." + rates:                                                                                               "- - - -",
		"Set it up with:\n\nINSERT INTO t SELECT generate_series(1, 1000);" + times:                                                                       "- - - -",
		"> I tested PostgreSQL 16 on a server with 8 cores, with pgbench -S.\n\nMine:" + rates:                                                            "- - - -",
		"On postgres I ran this first:\n\nCREATE INDEX ON t (a);\n\n           master   patched\ninserts    900 ms   700 ms\nstartup    50 ms    40 ms\n": "- - - sql-insert, - - - -",
	} {
		var got []string
		for _, r := range parser.Parse(parser.Mail{Body: mail}).Results {
			c := r.Conditions
			got = append(got, fmt.Sprintf("%s %s %s %s",
				cmp.Or(c.Version, "-"), cmp.Or(number(float64(c.Cores)), "-"), cmp.Or(number(c.MemoryGB), "-"), cmp.Or(c.Workload, "-")))
		}
		if got := strings.Join(slices.Compact(got), ", "); got != want {
			t.Errorf("%s\ngives %q; want %q", mail, got, want)
		}
	}
}
