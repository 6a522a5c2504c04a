package postgres

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// CPU returns a running total of the CPU time of one backend, of the I/O workers that read for it since version 18, and of
// the server's processes that have ended, which parallel workers do with their statement. Only Linux tells it.
func (c *Cluster) CPU(backend uint32) (total time.Duration, known bool) {
	workers, listed := c.ioWorkers()
	_, afterName, _ := strings.Cut(ofProcess(strconv.Itoa(c.server.PID()), "stat"), ") ")
	const childUser, childSystem, tick = 13, 14, 10 * time.Millisecond
	status, own := strings.Fields(afterName), scheduled(strconv.Itoa(c.Process(int(backend))))
	if own == 0 || !listed || len(status) <= childSystem {
		return 0, false
	}
	for _, worker := range workers {
		total += scheduled(worker)
	}
	return total + own + tick*(count(status[childUser])+count(status[childSystem])), true
}

// Process returns the system's ID for a backend, which has another in the sandbox, or 0.
func (c *Cluster) Process(backend int) int { return c.server.Child(backend) }

// ioWorkers asks the kernel. To ask the server would start a backend, whose time would count once it has ended.
func (c *Cluster) ioWorkers() (pids []string, listed bool) {
	const first = 1800
	if c.install.Major < first {
		return nil, true
	}
	children := c.server.Children()
	for _, pid := range children {
		if strings.Contains(ofProcess(pid, "cmdline"), " io worker") {
			pids = append(pids, pid)
		}
	}
	return pids, len(children) > 0
}

// ofProcess returns what the kernel tells of a process, or "".
func ofProcess(pid, file string) string {
	text, _ := os.ReadFile("/proc/" + pid + "/" + file) // it may have ended
	return string(text)
}

func scheduled(pid string) time.Duration {
	nanoseconds, _, _ := strings.Cut(ofProcess(pid, "schedstat"), " ")
	return count(nanoseconds)
}

func count(field string) time.Duration {
	n, _ := strconv.ParseInt(field, 10, 64) // 0 if there is none
	return time.Duration(n)
}
