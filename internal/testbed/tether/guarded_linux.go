package tether

import "syscall"

// guarded ends a program even if its guard is killed too. The signal comes when the thread
// that started it ends, and a guard starts it during init, which runs on the main thread.
func guarded() *syscall.SysProcAttr {
	attributes := ownGroup()
	attributes.Pdeathsig = syscall.SIGKILL
	return attributes
}
