// Package heap keeps the garbage collector from running while the libraries set themselves up,
// which they do before main can tell it so.
//
// Go initialises the packages whose imports are ready in the order of their paths. This one
// comes before the libraries only while it imports no more than it does: not even runtime/debug.
package heap

import (
	"runtime"
	"syscall"
)

// Ballast counts as live, so that no collection starts before as much again is in use.
// It is never touched, and so takes no memory. It is nil if the user has set the collector's pace.
var Ballast []byte

func init() {
	runtime.MemProfileRate = 0 // a library links the profiler, which turns its sampling on
	if !isSet("GOGC") && !isSet("GOMEMLIMIT") {
		Ballast = make([]byte, 32<<20)
	}
}

func isSet(variable string) bool {
	value, _ := syscall.Getenv(variable)
	return value != ""
}
