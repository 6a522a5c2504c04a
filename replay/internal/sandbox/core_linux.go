package sandbox

import (
	"math/rand/v2"

	"golang.org/x/sys/unix"
)

// ShareCore keeps some processes on one core, drawn at random from those that this process may use.
func ShareCore(pids []int) {
	var allowed, one unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return
	}
	for core, skip := 0, rand.N(allowed.Count()); one.Count() == 0; core++ {
		if allowed.IsSet(core) {
			if skip--; skip < 0 {
				one.Set(core)
			}
		}
	}
	for _, pid := range pids {
		if pid > 0 { // 0 would be ourselves
			_ = unix.SchedSetaffinity(pid, &one) // it may have ended, and one that is left free only adds noise
		}
	}
}
