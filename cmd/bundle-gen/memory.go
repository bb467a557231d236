package main

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/bundle-gen/bundle-gen/cmd/bundle-gen/internal/heap"
)

const (
	// smallMemory is the size, with the runtime's own, below which collecting garbage only costs time.
	smallMemory = 74 << 20
	// largeHeap is the live heap from which garbage may add only tightPace percent, in place of the usual 100.
	largeHeap = 100 << 20
	tightPace = 35
)

// paceCollector collects seldom while the heap is small, and often once it is
// large. It leaves a pace that the user has set alone.
func paceCollector() {
	if heap.Ballast != nil {
		debug.SetGCPercent(-1)
		debug.SetMemoryLimit(smallMemory + int64(len(heap.Ballast)))
		watchHeap(len(heap.Ballast))
	}
}

// watchHeap runs again after each collection.
func watchHeap(ballast int) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	counted := int(sample[0].Value.Uint64())
	if live := counted - ballast; live >= smallMemory/2 {
		debug.SetGCPercent(paceFor(live) * live / counted)
		debug.SetMemoryLimit(math.MaxInt64)
	}
	runtime.AddCleanup(new([32]byte), watchHeap, ballast)
}

func paceFor(live int) int {
	if live >= largeHeap {
		return tightPace
	}
	return 100
}
