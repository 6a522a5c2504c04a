package checked

import (
	"testing"

	"github.com/hearsay/hearsay/ingest"
)

func TestTheVersionThatAMailsWordsGiveItsFigures(t *testing.T) {
	const unknown, inherited = 0, -1
	check := func(text string, want int, files ...ingest.Attachment) {
		t.Helper()
		v := versionOfMail(&ingest.Message{Subject: "Re: Faster sorts", Body: text + "\n\nmaster: 10 tps\npatched: 12 tps\n", Attachments: files})
		if v.Silent {
			v.Number = inherited
		}
		if v.Number != want {
			t.Errorf("%q gives %d, want %d", text, v.Number, want)
		}
	}
	for want, texts := range map[int][]string{
		3: {
			"With v3 applied I get:", "I benchmarked the latest patch (v3).", "Using v3:", "I ran pgbench with the v3 patch.",
			"These numbers are for v3; I have not had time for the newer one.", "I did some performance testing of\nthe V3 patch.",
			"Thanks for v6. I compared v3 with master again:", "Thanks for v3! On my laptop:", "v3 gives this here:", "v3:",
			"After applying v3-0001-sort.patch on top of v17:", "I tested v3, not v4.", "I tried v3 and haven't tested v4 yet.",
			"I measured version 3 of the patch on a Xeon E5-2680 v4.", "Results from v3, which is quicker than v2:",
			"Earlier I tested v1. Now with v3:", "Here is master vs v3:", "I'll look at v4 tomorrow, but this is with v3.",
			"I tested v3 and did not run the write tests.", "I repeated the benchmark for your v03 patch set.",
			"I tested the previous version (v3).", "I tested v3 against v2.",
		},
		12: {"I tested v12.", "Numbers on v12 of the patch:"},
		unknown: {
			"I tested v2 and v3.", "I liked the interface of v2 more.", "I have not tested v4.", "I ran v20240311.",
			"I tested the previous version.", "Results\nv1: 11 tps",
		},
		inherited: {
			"On my machine:", "> I tested v2.\n\nSo did I.", "I ran it on PostgreSQL v16 with gcc version 13.", "Tested on v5.10-rc1.",
			"I applied it to v17.", "I ran this:\nSELECT v1 FROM t;", "Run with cgroup v2, see https://example.org/api/v1/runs",
		},
	} {
		for _, text := range texts {
			check(text, want)
		}
	}
	for text, want := range map[string]int{
		"Rebased.": 4, "Changes since v3: fewer locks.": 4, "v2:\n- fewer locks": 4, "I tested v4.": 4,
		"v4:\n- do not run the sort twice": 4, "v4:\n- used fewer locks\nv3:\n- rebased": 4, "v4 will be quicker.": 4,
		"Here are the numbers of v3.\n\nv4 is attached, which I have not measured yet.": 3,
		"I tested v3, and wrote another.":                                               unknown, "v4 is untested.": unknown,
	} {
		check(text, want, ingest.Attachment{Name: "v4-0001-sort.patch"})
	}
}
