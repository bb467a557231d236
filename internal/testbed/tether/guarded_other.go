//go:build !linux

package tether

import "syscall"

func guarded() *syscall.SysProcAttr { return ownGroup() }
