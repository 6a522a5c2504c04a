package replay

import "testing"

func TestRunsWithNoCheckpointRefuteNoClaimAboutOne(t *testing.T) {
	for setting, excused := range map[string]bool{"wal_compression": true, "jit": false} {
		r := &Report{Deviations: []string{"these " + noCheckpoints}, Machine: Machine{Cores: 1}, Plan: &Plan{
			Expect: expectChange, Candidate: Side{Settings: map[string]string{setting: "on"}},
			Workloads: []Workload{{Name: "w"}}, Cells: []Cell{{Workload: "w", Metric: "tps", Clients: 1, ClaimedRatio: 1.5}},
		}}
		for i := range 2 * fewestRounds {
			r.Runs = append(r.Runs, RunReport{Cell: 1, TPS: float64(1000 + i%3)})
		}
		if r.assess(); r.Cells[0].NotOnThisMachine != excused {
			t.Errorf("with %s: %s", setting, r.Summary)
		}
	}
}

func TestUnderARateLatenciesAreCompared(t *testing.T) {
	for expect, want := range map[string][2]string{
		expectSame: {"latency", expectSame}, expectNoFall: {"latency", expectNoRise}, expectChange: {"tps", expectChange},
	} {
		p := &Plan{
			Expect: expect, Workloads: []Workload{{Name: "w", Tool: "pgbench", Options: map[string]string{"rate": "40"}}},
			Cells: []Cell{{Workload: "w", Metric: "tps", Clients: 1, Scale: 1, ClaimedRatio: 1.2}},
		}
		if p.Fit(ThisMachine(), Overrides{}); [2]string{p.Cells[0].Metric, p.Expect} != want {
			t.Errorf("expecting %s, it compares %s and expects %s", expect, p.Cells[0].Metric, p.Expect)
		}
	}
}
