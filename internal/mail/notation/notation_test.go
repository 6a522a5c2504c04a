package notation_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/internal/mail/notation"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

func resolve(t *testing.T, body, answer string) *parser.Report {
	t.Helper()
	mail := parser.Mail{Body: body}
	report, mistakes := notation.Resolve(answer+"\nend\n", mail, parser.Parse(mail))
	if mistakes != nil {
		t.Fatalf("%s: %v", answer, mistakes)
	}
	return report
}

func TestFigures(t *testing.T) {
	for _, c := range []struct{ body, setup, want string }{
		{"it took 4.51 ms", "time unit=s | side 1:4.51", "4.51 ms"},
		{"800   1.2", "time unit=ms | side 1:800 1:1.2@s", "800 ms, 1.2 s"},
		{"52k IOPS, then 61,200", "throughput unit=iops | side 1:52k 1:61,200", "52000 IOPS, 61200 IOPS"},
		{"63-65M IOPS", "throughput | side 1:63 1:65M", "6.3e+07 IOPS, 6.5e+07 IOPS"},
		{"real 1m3.20s or 02:44.9", "time | side 1:1m3.20s 1:02:44.9", "63.2 s, 164.9 s"},
		{"2 min 5 s, not two hours", `time | side 1:"2 min 5 s" 1:"two hours"`, "125 s, 2 h"},
		{"322,480 ms and 1.234,5 ms", "time comma | side 1:322,480 1:1.234,5", "322.48 ms, 1234.5 ms"},
		{"41 250 tps", `throughput | side 1:"41 250"`, "41250 tps"},
		{"n,a,b\n8,120,135", "time | side 2:120 2:135", "120 , 135 "},
		{"ktps\n52", "throughput unit=ktps | side 2:52", "52 ktps"},
		{"0m03.09s real", "time | side 1:0m03.09s", "3.09 s"},
		{"1.2user 0:05.23elapsed 99%CPU", "time | side 1:0:05.23", "5.23 s"},
		{"read: IOPS=52.1k, BW=204MiB/s (213MB/s)", "throughput unit=IOPS | side 1:52.1k 1:204MiB/s", "52100 IOPS, 204 MiB/s"},
		{"7.1: log  1.20(1.10+0.08)  0.60(0.5+0.1) -50.0%", "time unit=s | side 1:1.20 1:0.60", "1.2 s, 0.6 s"},
		{"lat: 5 tps: 300", "time unit=ms | side 1:5", "5 ms"},
		{"  1234 ±  2%   +5.0%   1296 ±  1%  ops", "throughput | side 1:1234 1:1296", "1234 , 1296 "},
		{"took 12 µs, or 3.1e-05 s", "time | side 1:12 1:3.1e-05", "12 us, 3.1e-05 s"},
		{"2.5 million ops/s", "throughput | side 1:2.5", "2.5e+06 ops/s"},
		{"~.5 s", "time | side 1:~.5", "0.5 s"},
		{"v2 2 s, 2 ms", "time | side 1:2#2", "2 ms"},
	} {
		var got []string
		for _, r := range resolve(t, c.body, "setup 1 "+c.setup).Results {
			got = append(got, fmt.Sprint(r.Value, " ", r.Unit))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q in %q gives %q, want %s", c.setup, c.body, got, c.want)
		}
	}
}

const post = `The patch is 30% faster on the join.

        master   v1     v2
join    1000     1100   1300
scan    500      500    1000

v2 gives a further 18%
over v1, and twice the rate on the scan.
Load was 3,366 or 45.5% at 02:44.9, and it took 12 ms.
@@ -1 +1 @@
-x = 70
+x = 90
`

const table = `setup 1 throughput "join" unit=tps | base "master" 4:1000 | cand "v1" 4:1100 | cand "v2" 4:1300
setup 2 throughput "scan" unit=tps | base "master" 5:500 | cand "v1" 5:500 | cand "v2" 5:1000
`

var mistaken = []struct{ line, want string }{
	{`setup 3 time | side 4:1400`, `line 4 does not have the figure "1400"`},
	{`setup 3 time | side 9:366`, `does not have the figure`},
	{`setup 3 time | side 9:3`, `does not have the figure`},
	{`setup 3 time | side 9:45`, `does not have the figure`},
	{`setup 3 time | side 9:45.5`, `does not have the figure`},
	{`setup 3 time | side 9:44.9`, `does not have the figure`},
	{`setup 3 time | side 9:12=99`, `does not have the figure`},
	{`setup 3 throughput | side 9:12`, `is in ms, which is no throughput`},
	{`setup 3 throughput | side 4:1000`, `is given already`},
	{`setup 3 time | side 12:90`, `line 12 is in a diff`},
	{`setup 3 time | side a1.1:90`, `the mail has no line a1.1`},
	{`setup 3 time clients=64 | side 9:12`, `clients=64`},
	{`setup 3 time | base 9:12 | cand "b" 9:3,366`, `each side needs a name`},
	{`setup 2 time | side 9:12`, `there is a setup 2 already`},
	{`claim 1 "50% faster" better named of 1`, `do not start on line 1`},
	{`claim 1 "0% faster" better named of 1`, `do not start on line 1`},
	{`claim 7 "twice the rate" better named of 2`, `do not start on line 7`},
	{`claim 1 "30% faster" better corrected of 1`, `expected a ground`},
	{`claim 1 "30% faster" better named of 1 supported`, `not "supported"`},
	{`claim 1 "30% faster" better named of 4`, `there is no setup 4`},
	{`claim 1 "30% faster" better named of 1 "v3"`, `setup 1 has no side "v3"`},
	{`claim 1 "30% faster" better named of 1 "v2" vs "v2"`, `two sides`},
	{`claim 1 "30% faster" better named of 1-99999999`, `may speak of 500 pairs`},
	{`claim 1 "30% faster`, `not closed`},
	{`verdict supported`, `expected setup, claim or end`},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistaken {
		report, got := notation.Resolve(table+c.line+"\nend\n", parser.Mail{Body: post}, &parser.Report{})
		if report != nil || len(got) != 1 || got[0].Line != 3 || !strings.Contains(got[0].Text, c.want) {
			t.Errorf("%s: got %q, want %q on line 3", c.line, got, c.want)
		}
	}
	for answer, want := range map[string]string{"": "empty", "```\n```": "empty", table: "cut short", "\xff\nend": "UTF-8", strings.Repeat("#\n", 1<<18): "256 kB"} {
		if _, got := notation.Resolve(answer, parser.Mail{Body: post}, &parser.Report{}); len(got) != 1 || !strings.Contains(got.Error(), want) {
			t.Errorf("%.20q: got %q, want %q", answer, got, want)
		}
	}
}

var sided = []struct {
	claim, sides string
	verdict      verify.Verdict
}{
	{`1 "30% faster" better named of 1`, "[{[1] [2]} {[1] [3]}]", verify.Supported},
	{`1 "30% faster" better named of 1 "v2"`, "[{[1] [3]}]", verify.Supported},
	{`7 "further 18% over v1" better named of 1 "v2" vs "v1"`, "[{[2] [3]}]", verify.Supported},
	{`1 "30% faster" better named of 1 "v2" vs 2`, "[{[6] [3]}]", verify.Supported},
	{`8 "twice the rate" better named of 2 "v2"`, "[{[4] [6]}]", verify.Supported},
	{`1 "30% faster" better other_subject`, "[]", verify.Unverifiable},
}

func TestSides(t *testing.T) {
	for _, c := range sided {
		report := resolve(t, post, table+"claim "+c.claim)
		sides, j := fmt.Sprint(report.Claims[0].Sides), verify.Check(report).Judgements[0]
		if sides != c.sides || j.Verdict != c.verdict {
			t.Errorf("%s: %s, %s (%s); want %s, %s", c.claim, sides, j.Verdict, j.Reason, c.sides, c.verdict)
		}
	}
}

func TestAmountComesFromTheMail(t *testing.T) {
	for _, c := range []struct {
		sentence, words string
		value           float64
		hedged          bool
	}{
		{"It is about 30% faster.", "30% faster", 30, true},
		{"It is 30% faster.", "faster", 30, false},
		{"It is faster by about 30% here.", "is faster", 30, true},
		{"It is 30 per cent faster.", "30 per cent faster", 30, false},
		{"It gave a sixfold speedup.", "sixfold speedup", 6, false},
		{"It takes a third off the time.", "a third off the time", 33, true},
		{"It runs at half the speed.", "half the speed", 0.5, true},
		{"Reads gain 30%, writes improve too.", "writes improve", 0, false},
	} {
		var got parser.Amount
		if a := resolve(t, c.sentence, fmt.Sprintf("claim 1 %q different no_figures", c.words)).Claims[0].Amount; a != nil {
			got = *a
		}
		if got.High.Value != c.value || got.Hedged != c.hedged {
			t.Errorf("%q of %q gives %+v", c.words, c.sentence, got)
		}
	}
}

func TestOnlyASureReadingAccuses(t *testing.T) {
	const (
		figures = "\n\nmaster: 1000 tps\npatched: 1100 tps\n"
		claimed = "The patch is 30% faster."
		setup   = `throughput | base "master" 3:1000 | cand "patched" 4:1100`
		claim   = `"30% faster" better adjacent of 1`
	)
	far := claimed + strings.Repeat("\nOn other matters.", 20) + figures
	farSetup := `throughput | base "master" 23:1000 | cand "patched" 24:1100`
	for name, c := range map[string]struct{ body, setup, claim string }{
		"sure":              {claimed + figures, setup, claim},
		"unsure":            {claimed + figures, setup, claim + " unsure"},
		"far":               {far, farSetup, claim},
		"not inline":        {far, farSetup, `"30% faster" better inline of 1`},
		"not named":         {far, farSetup, `"30% faster" better named of 1`},
		"guessed":           {claimed + figures, strings.Replace(setup, "|", "guessed |", 1), claim},
		"another's":         {"> " + claimed + figures, setup, claim},
		"quoted, unmarked":  {claimed + figures, setup, claim + " quoted"},
		"a question":        {"Is it 30% faster?" + figures, setup, claim},
		"roles swapped":     {claimed + figures, `throughput | cand "master" 3:1000 | base "patched" 4:1100`, claim},
		"words turned":      {"The patch is 10% slower." + figures, setup, `"10% slower" better adjacent of 1`},
		"called no change":  {"The patch is faster." + figures, setup, `"is faster" same adjacent of 1`},
		"unit not in sight": {claimed + "\n\nmaster: 1000 ms\npatched: 0.9\n", `time | base "master" 3:1000 | cand "patched" 4:0.9@s`, claim},
		"a range's end":     {claimed + "\n\nmaster: 1000 tps\npatched: 1100-1300 tps\n", setup, claim},
		"unread amount":     {"The patch is umpteenfold faster." + figures, setup, `"umpteenfold faster" better adjacent of 1`},
	} {
		want := verify.Unverifiable
		if name == "sure" {
			want = verify.Overstated
		}
		if j := verify.Check(resolve(t, c.body, "setup 1 "+c.setup+"\nclaim 1 "+c.claim)).Judgements[0]; j.Verdict != want {
			t.Errorf("%s: %s (%s), want %s", name, j.Verdict, j.Reason, want)
		}
	}
}

func TestTakesRunsAndChangesFromTheParser(t *testing.T) {
	run := "transaction type: <builtin: select only>\nscaling factor: 10\nnumber of clients: 4\nduration: 60 s\ntps = %d.5 (without initial connection time)\n"
	body := "shared_buffers = 2GB\n\nmaster:\n" + fmt.Sprintf(run, 900) + "\npatched:\n" + fmt.Sprintf(run, 990)
	report := resolve(t, body, `setup 1 throughput | side "after" 15:990.5`)
	r := report.Results[0]
	if len(report.Runs) != 1 || report.Runs[0].ID != r.Run || report.Runs[0].Totals.Rate.Value != 990.5 {
		t.Errorf("runs: %+v", report.Runs)
	}
	if r.Tool != "pgbench" || r.Clients != 4 || r.Scale != 10 || r.Variant != "after" || len(report.Settings) != 1 || report.ReadBy != parser.ByModel {
		t.Errorf("got %+v with settings %+v", r, report.Settings)
	}

	body = "test   master tps   patched tps   diff\nread   1000         1100          +10%\nwrite  500          600           +20%\n"
	if all := parser.Parse(parser.Mail{Body: body}).Changes; len(all) != 2 {
		t.Fatalf("the parser has the changes %+v", all)
	}
	report = resolve(t, body, `setup 1 throughput | base "a" 3:500 | cand "b" 3:600
setup 2 throughput | side 2:1000
setup 3 throughput | side 2:1100`)
	if len(report.Changes) != 1 || report.Changes[0].Value != 20 || slices.Min(report.Changes[0].Results) < 3 {
		t.Errorf("changes: %+v", report.Changes)
	}
}

func TestLabelsAreOneShortLine(t *testing.T) {
	name := resolve(t, "12 ms", "setup 1 time | side \"a\x1b[2J\u202eb"+strings.Repeat("c", 500)+"\" 1:12").Results[0].Variant
	if !strings.HasPrefix(name, "a [2J bccc") || len(name) > 100 {
		t.Errorf("got %q", name)
	}
}

// FuzzResolve holds that an accepted answer only points, and that the parser has no say in whether it is accepted.
func FuzzResolve(f *testing.F) {
	for _, c := range mistaken {
		f.Add(post, table+c.line+"\nend")
	}
	for _, c := range sided {
		f.Add(post, table+"claim "+c.claim+"\nend")
	}
	f.Add("> 1 234,5 ms – two hours\n8,120", "setup 1 time comma own | base \"a\" 1:\"1 234,5\" | cand \"b\" 1:\"two hours\"\nclaim 1 \"ms – two\" same inline of 1 every\nend")
	f.Fuzz(func(t *testing.T, body, answer string) {
		mail := parser.Mail{Body: strings.ToValidUTF8(body, "")}
		parsed := parser.Parse(mail)
		report, mistakes := notation.Resolve(answer, mail, parsed)
		if _, alone := notation.Resolve(answer, mail, &parser.Report{}); !slices.Equal(mistakes, alone) {
			t.Fatalf("with the parser %q, without it %q", mistakes, alone)
		}
		if !reflect.DeepEqual(parsed, parser.Parse(mail)) {
			t.Fatal("the parser's report was changed")
		}
		if mistakes != nil {
			return
		}
		for i, r := range report.Results {
			if r.ID != i+1 || mail.Text(r.Span) == "" || math.IsNaN(r.Value) || math.IsInf(r.Value, 0) {
				t.Errorf("result %+v", r)
			}
		}
		for _, c := range report.Claims {
			if mail.Text(c.Span) == "" || c.Ground == parser.Corrected {
				t.Errorf("claim %+v", c)
			}
		}
		if got := verify.Check(report).Judgements; len(got) != len(report.Claims) {
			t.Errorf("%d judgements of %d claims", len(got), len(report.Claims))
		}
	})
}
