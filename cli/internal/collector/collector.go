// Package collector paces Go's garbage collector for a simulation, whose heap is mostly the trace and
// the results. Left alone it would run all the time on a small heap, and double a large one.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	megabyte = 1 << 20
	// leastHeap is where the runtime starts: it treats a smaller heap as one of this size.
	leastHeap   = 4 * megabyte
	leastGrowth = 128 * megabyte
)

// Pace sets the collector's pace for the rest of the process, unless the user has set GOGC.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		startOnHugePages()
		adjust(struct{}{})
	}
})

// adjust runs again after each collection.
func adjust(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), leastHeap)
	debug.SetGCPercent(int(100 * growth(live) / live))
	runtime.AddCleanup(new(*int), adjust, struct{}{})
}

// growth returns by how many bytes the heap may grow before the next collection.
func growth(live uint64) uint64 {
	return max(leastGrowth, min(3*live, 320*megabyte), live/4)
}
