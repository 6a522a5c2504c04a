//go:build !linux

package sandbox

// ShareCore has no counterpart here, so intervals are wider.
func ShareCore([]int) {}
