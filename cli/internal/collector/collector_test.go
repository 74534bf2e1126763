package collector

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestThePaceFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	large := make([]byte, 1000*megabyte) // made before any memory is freed, it needs no clearing, and so takes no real memory
	Pace()
	await := func(what string, holds func(percent uint64) bool) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			time.Sleep(time.Millisecond) // cleanups run on a goroutine of their own
			if metrics.Read(sample); holds(sample[0].Value.Uint64()) {
				return
			}
		}
		t.Fatalf("%s may grow by %d%%", what, sample[0].Value.Uint64())
	}
	await("a large heap", func(percent uint64) bool { return percent < 40 })
	runtime.KeepAlive(large)
	await("a small heap", func(percent uint64) bool { return percent > 400 })
}
