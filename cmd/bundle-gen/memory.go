package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/bundle-gen/bundle-gen/cmd/bundle-gen/internal/heap"
)

const (
	// largeHeap is the live heap from which garbage may add only tightPace percent, in place of the usual 100.
	largeHeap = 100 << 20
	tightPace = 35
)

// paceCollector collects seldom while the heap is small, and often once it is
// large. It leaves a pace that the user has set alone.
func paceCollector() {
	if heap.Ballast != nil {
		afterCollection(setPace)
	}
}

func afterCollection(f func()) {
	runtime.AddCleanup(new([32]byte), func(f func()) { f() }, f)
}

// setPace says when the next collection starts, and runs again after it.
func setPace() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	counted := int64(sample[0].Value.Uint64())
	live := counted - int64(len(heap.Ballast))
	debug.SetGCPercent(int(100 * allowedGarbage(live) / counted))
	afterCollection(setPace)
}

// allowedGarbage returns how far a heap may grow before it is collected.
func allowedGarbage(live int64) int64 {
	if live >= largeHeap {
		return live * tightPace / 100
	}
	return max(live, heap.Small-live)
}
