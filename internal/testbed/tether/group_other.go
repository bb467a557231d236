//go:build !unix

package tether

import "syscall"

const supported = false

func ownGroup() *syscall.SysProcAttr { return nil }

func killGroup(int) {}
