//go:build !linux

package sandbox

import "syscall"

// dieWithParent has no counterpart here; the next replay clears what a killed one left.
func dieWithParent(*syscall.SysProcAttr, syscall.Signal) {}
