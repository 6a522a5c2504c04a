package replay

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// madeUpReport returns a report of a random plan, with runs of a random change and noise in each cell.
func madeUpReport(r *rand.Rand, metrics ...string) *Report {
	none := map[string]string{}
	p := &Plan{Expect: pick(r, expectNothing, expectChange), DurationSeconds: 1 + r.IntN(20), WholeRuns: r.IntN(4) == 0, Superuser: r.IntN(4) == 0}
	p.Settings = pick(r, none, map[string]string{"shared_buffers": "1GB", "search_path": "a, b"})
	p.Baseline = Side{Variant: pick(r, "master", "/opt/"+strings.Repeat("long/", 30)), Settings: none, Options: none}
	p.Candidate = Side{Variant: pick(r, "2x-faster", "fix the 10% regression"), Settings: map[string]string{"jit": "off"}, Options: none}
	lookup := File{Name: "before-after ms.sql", Text: "\\set n random(1, 100)\n\nSELECT :n;\n"}
	w := pick(r,
		Workload{Name: "select-only", Tool: "pgbench", Builtins: []string{"select-only"}, Options: map[string]string{"protocol": "prepared", "fillfactor": "90"}},
		Workload{Name: "select-only@3 + " + lookup.Name, Tool: "pgbench", Builtins: []string{"select-only@3"}, Scripts: []File{lookup},
			Options: map[string]string{"define k": "1", "connect": ""}},
		Workload{Name: "oltp_read_only", Tool: "sysbench", Builtins: []string{"oltp_read_only"}, Options: map[string]string{"tables": "2"}},
		Workload{Name: "q.sql", Tool: "sql", Options: map[string]string{"figure": "planning"},
			Setup: "CREATE TABLE t (a int, b text);\nCOPY t FROM stdin;\n1\tone\n\\.\n", Scripts: []File{{Name: "q.sql", Text: "EXPLAIN ANALYZE\n  TABLE t;\n"}}})
	metric, loads := pick(r, metrics...), []int{1, 8, 32}[:1+r.IntN(3)]
	if w.Tool == "sql" {
		metric, loads, p.Candidate.Setup = "latency", loads[:1], "CREATE INDEX ON t (a);\n"
	}
	p.Workloads = []Workload{w}
	report := &Report{ID: "0123456789ab", Plan: p, Finished: true, Machine: Machine{CPU: "Example CPU", Cores: 4, Memory: 8 << 30}}
	report.Builds[0], report.Builds[1] = Build{Version: "15.1", Hash: "aa"}, Build{Version: "15.1", Hash: "aa"}
	for i, clients := range loads {
		c := Cell{Workload: w.Name, Metric: metric, Clients: clients, Threads: 1, Scale: 1}
		if w.Tool == "pgbench" {
			c.Threads, c.Scale = min(clients, 4), 10
		}
		if p.Expect == expectChange {
			p.Unused = []string{`line 3: "With fsync = off and pgbench -c 64 it was 70% slower, at 123 tps."`}
			p.Claim, c.ClaimedRatio, c.Mail = "The patch is 40% faster.", 1.4, Figures{Baseline: 1000, Candidate: 1400, Unit: "tps"}
		}
		p.Cells = append(p.Cells, c)
		level, change, noise := math.Pow(10, 5*r.Float64()), pick(r, 1, 1, 1.002, 1.03, 0.97, 1.4, 0.5, 3), pick(r, 0.001, 0.01, 0.2)
		for round := range pick(r, 1, 8, 30) {
			for side, factor := range []float64{1, change} {
				v := level * factor * math.Exp(noise*r.NormFloat64())
				report.Runs = append(report.Runs, RunReport{
					Cell: i + 1, Round: round + 1, Side: sideNames[side], TPS: v, LatencyMS: 1000 / v, Transactions: 1000, WALBytes: new(int64(1e6 * v)),
				})
			}
		}
	}
	report.assess()
	return report
}

func TestAReportIsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		report := madeUpReport(r, "tps", "latency")
		text := report.Text()
		if slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return len(line) >= 72 }) {
			t.Fatalf("a line is too long:\n%s", text)
		}
		if quoted := "> " + strings.ReplaceAll(text, "\n", "\n> "); r.IntN(4) == 0 {
			text = quoted
		}
		m := &ingest.Message{ID: "report@example.org", Body: "Hello,\n\n" + text + "\nRegards\n"}
		for _, fault := range []func(*Report, *ingest.Message) error{checkedOtherwise, plannedOtherwise} {
			if err := fault(report, m); err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
		}
	}
}

func checkedOtherwise(report *Report, m *ingest.Message) error {
	mail, err := checked.Check(m)
	if err != nil {
		return err
	}
	v := mail.Verified
	if len(v.Comparisons) != len(report.Cells) || len(mail.Parsed.Results) != 2*len(report.Cells) || len(v.Findings) > 0 {
		return fmt.Errorf("%d results, %d comparisons, and the findings %v", len(mail.Parsed.Results), len(v.Comparisons), v.Findings)
	}
	for i, c := range v.Comparisons {
		want := report.Cells[i]
		if math.Abs(c.Ratio / *want.Ratio - 1) > 1e-4 || mail.Result(c.Baseline.Results[0]).Clients != want.Clients {
			return fmt.Errorf("row %d is read as %+v", i+1, c)
		}
		if !sameEvidence(c, want) {
			return fmt.Errorf("row %d is read as %s, with the interval %v", i+1, c.Evidence, c.Interval)
		}
	}
	if len(v.Judgements) == 0 {
		return fmt.Errorf("no claim")
	}
	for i, j := range v.Judgements {
		if j.Verdict != verify.Supported {
			return fmt.Errorf("%q is %s: %s", mail.Parsed.Claims[i].Phrase, j.Verdict, j.Reason)
		}
	}
	return nil
}

func sameEvidence(got verify.Comparison, want CellReport) bool {
	if want.Low == nil || got.Interval == nil {
		return want.Low == nil && got.Evidence == verify.SingleRun
	}
	const rounding = 0.00061 // of a bound, and of the two figures
	evidence := verify.WithinNoise
	if *want.Low > 1 || *want.High < 1 {
		evidence = verify.Significant
	}
	return got.Evidence == evidence && math.Abs(got.Interval.Low-*want.Low) < rounding && math.Abs(got.Interval.High-*want.High) < rounding
}

func plannedOtherwise(report *Report, m *ingest.Message) error {
	got, err := NewPlan(Request{Message: m})
	if err != nil {
		return err
	}
	essence := func(p *Plan) Plan {
		e := Plan{
			Baseline: p.Baseline, Candidate: p.Candidate, Settings: p.Settings, Workloads: p.Workloads, Missing: p.Missing,
			DurationSeconds: p.DurationSeconds, WholeRuns: p.WholeRuns, Superuser: p.Superuser,
		}
		for _, c := range p.Cells {
			c.ClaimedRatio, c.Mail = 0, Figures{}
			e.Cells = append(e.Cells, c)
		}
		slices.SortFunc(e.Cells, func(a, b Cell) int { return a.Clients - b.Clients })
		return e
	}
	if a, b := essence(got), essence(report.Plan); !reflect.DeepEqual(a, b) {
		return fmt.Errorf("its plan is\n%+v\nand was\n%+v", a, b)
	}
	return nil
}

func TestReportsInOneMailStayApart(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		a, b := madeUpReport(r, "tps", "latency"), madeUpReport(r, "tps", "latency")
		both := &Report{Cells: slices.Concat(a.Cells, b.Cells)}
		text := a.Text() + "\n" + b.Text()
		if err := checkedOtherwise(both, &ingest.Message{Body: text}); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func TestWALIsNotReadBackAsSpeed(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		report := madeUpReport(r, "wal")
		mail, err := checked.Check(&ingest.Message{Body: report.Text()})
		isSpeed := func(r parser.Result) bool { return r.Kind != parser.Other }
		if err != nil || report.Cells[0].Metric == "wal" && slices.ContainsFunc(mail.Parsed.Results, isSpeed) {
			t.Fatalf("%v\n%s", err, report.Text())
		}
	}
}
