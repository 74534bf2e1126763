package workbench

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"

	"yarnsim/internal/text/human"
)

// watchMemory stops a job once the process holds more than it may. It returns when the job's context ends.
func watchMemory(ctx context.Context, mostMB int64, stop context.CancelCauseFunc) {
	ticks := time.NewTicker(100 * time.Millisecond)
	defer ticks.Stop()
	for ctx.Err() == nil {
		if liveMB() > mostMB {
			runtime.GC() // the figure is that of the last collection, which may have counted an earlier job
		}
		if liveMB() > mostMB {
			stop(fmt.Errorf("it was stopped, since the workbench came to hold more than %s of memory; run fewer jobs at once, or start it with a larger --max-memory",
				human.Memory(mostMB)))
		}
		select {
		case <-ticks.C:
		case <-ctx.Done():
		}
	}
}

func liveMB() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64() >> 20)
}
