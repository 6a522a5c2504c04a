package sandbox

import (
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

func TestProcessesShareOneCore(t *testing.T) {
	var pids []int
	for range 2 {
		cmd := exec.CommandContext(t.Context(), "sleep", "60")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
		pids = append(pids, cmd.Process.Pid)
	}
	ShareCore(pids)
	var cores [2]unix.CPUSet
	for i, pid := range pids {
		if err := unix.SchedGetaffinity(pid, &cores[i]); err != nil {
			t.Fatal(err)
		}
	}
	if cores[0] != cores[1] || cores[0].Count() != 1 {
		t.Errorf("they may use %d and %d cores, want the same one", cores[0].Count(), cores[1].Count())
	}
}
