// Package machine asks the system what we run on.
package machine

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// Facts describe a machine. What the system does not tell is empty.
type Facts struct {
	Name     string
	CPU      string
	Cores    int
	Memory   int64
	FreeDisk int64
	Kernel   string
	Governor string
	Load     float64 // over the minute before
}

// This describes the machine that we run on.
func This() Facts {
	m := Facts{Cores: runtime.GOMAXPROCS(0), CPU: field(read("/proc/cpuinfo"), "model name")}
	m.Name, _ = os.Hostname() // empty if unknown
	m.Kernel, m.Governor = output("uname", "-sr"), read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
	m.Load, m.Memory = leadingNumber(read("/proc/loadavg")), int64(leadingNumber(field(read("/proc/meminfo"), "MemTotal")))<<10
	if runtime.GOOS == "darwin" {
		m.CPU, m.Memory = output("sysctl", "-n", "machdep.cpu.brand_string"), int64(leadingNumber(output("sysctl", "-n", "hw.memsize")))
	}
	if limit := int64(leadingNumber(read("/sys/fs/cgroup/memory.max"))); limit > 0 {
		m.Memory = min(m.Memory, limit)
	}
	var disk syscall.Statfs_t
	if syscall.Statfs(os.TempDir(), &disk) == nil {
		m.FreeDisk = int64(disk.Bavail * uint64(disk.Bsize))
	}
	const modest = 2 << 30 // planned for when the system does not say
	m.Memory, m.FreeDisk = cmp.Or(m.Memory, modest), cmp.Or(m.FreeDisk, modest)
	return m
}

func read(path string) string {
	content, _ := os.ReadFile(path) // not every system has it
	return strings.TrimSpace(string(content))
}

func output(program string, args ...string) string {
	out, _ := exec.Command(program, args...).Output() // not every system has it
	return strings.TrimSpace(string(out))
}

func field(text, name string) string {
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func leadingNumber(text string) float64 {
	first, _, _ := strings.Cut(text, " ")
	n, _ := strconv.ParseFloat(first, 64) // 0 for "max"
	return n
}
