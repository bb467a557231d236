package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallMemory is the size below which collecting garbage only costs time.
const smallMemory = 76 << 20

// paceCollector collects only at smallMemory, until the live heap takes half of
// that. It leaves a pace that the user has set alone.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(smallMemory)
		watchHeap(debug.SetGCPercent(-1))
	}
}

// watchHeap runs again after each collection, until it restores the usual pace.
func watchHeap(usual int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	if live[0].Value.Uint64() < smallMemory/2 {
		runtime.AddCleanup(new([32]byte), watchHeap, usual)
		return
	}
	debug.SetGCPercent(usual)
	debug.SetMemoryLimit(math.MaxInt64)
}
