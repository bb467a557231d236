// Package heap prepares the memory of a short run, before the libraries set themselves up.
// They fill some megabytes, and collecting those or faulting them in would be a third of the start.
//
// Go initialises the packages whose imports are ready in the order of their paths. This one
// comes before the libraries only while it imports no more than it does: not even runtime/debug.
package heap

import (
	"runtime"
	"syscall"
)

// Small is the size of heap below which collecting garbage only costs time.
const Small = 64 << 20

// Ballast counts as live, so that no collection starts before Small more bytes are in use.
// It is never touched, and so takes no memory. It is nil if the user has set the collector's pace.
var Ballast []byte

func init() {
	if isSet("GOGC") || isSet("GOMEMLIMIT") {
		return
	}
	room := make([]byte, Small)
	Ballast = make([]byte, Small)
	useHugePages(room)
	runtime.GC() // frees the room, from which the next allocations are then taken
}

func isSet(variable string) bool {
	value, _ := syscall.Getenv(variable)
	return value != ""
}
