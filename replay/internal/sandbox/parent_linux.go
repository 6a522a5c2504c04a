package sandbox

import "syscall"

// dieWithParent stops the child even if we are killed with -9. For a server, SIGQUIT is an immediate shutdown.
func dieWithParent(a *syscall.SysProcAttr) { a.Pdeathsig = syscall.SIGQUIT }
