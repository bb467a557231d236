package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallMemory is the size below which collecting garbage only costs time.
	smallMemory = 76 << 20
	// largeHeap is the live heap from which garbage may add only tightPace percent, in place of the usual 100.
	largeHeap = 100 << 20
	tightPace = 35
)

// paceCollector collects seldom while the heap is small, and often once it is
// large. It leaves a pace that the user has set alone.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(smallMemory)
		watchHeap(debug.SetGCPercent(-1))
	}
}

// watchHeap runs again after each collection, until the heap is large.
func watchHeap(usual int) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := sample[0].Value.Uint64()
	if live >= smallMemory/2 {
		debug.SetGCPercent(usual)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	if live >= largeHeap {
		debug.SetGCPercent(tightPace)
		return
	}
	runtime.AddCleanup(new([32]byte), watchHeap, usual)
}
