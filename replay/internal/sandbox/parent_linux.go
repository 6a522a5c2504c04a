package sandbox

import "syscall"

// dieWithParent stops the child even if we are killed with -9.
func dieWithParent(a *syscall.SysProcAttr, by syscall.Signal) { a.Pdeathsig = by }
