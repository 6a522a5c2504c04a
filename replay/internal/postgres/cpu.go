package postgres

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// CPU returns a running total of the CPU time of one backend and of the server's processes that have ended, which
// parallel workers do with their statement. Only Linux tells it.
func (c *Cluster) CPU(backend uint32) (total time.Duration, known bool) {
	scheduled, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", backend)) // then there are no fields
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", c.server.Process.Pid))
	_, afterName, _ := strings.Cut(string(status), ") ")
	const childUser, childSystem, tick = 13, 14, 10 * time.Millisecond
	own, server := strings.Fields(string(scheduled)), strings.Fields(afterName)
	if len(own) == 0 || len(server) <= childSystem {
		return 0, false
	}
	count := func(field string) time.Duration {
		n, _ := strconv.ParseInt(field, 10, 64) // the kernel wrote it
		return time.Duration(n)
	}
	return count(own[0]) + tick*(count(server[childUser])+count(server[childSystem])), count(own[0]) > 0
}
