// Package parallel spreads work over the cores. It takes items and a function, and
// gives the results in the items' order.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map calls f on each item. A panic in f is the caller's.
func Map[In, Out any](items []In, f func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var cause atomic.Pointer[any]
	var running sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		running.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					cause.Store(&r)
				}
			}()
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	running.Wait()
	if cause.Load() != nil {
		panic(*cause.Load())
	}
	return results
}

// Start calls f in the background, and returns a function that waits for its result. A panic in f is the waiter's.
func Start[Out any](f func() Out) (wait func() Out) {
	once := sync.OnceValue(f)
	go func() {
		defer func() { _ = recover() }() // once panics again for each caller
		once()
	}()
	return once
}
