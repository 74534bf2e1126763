package jhist

import (
	"slices"

	"yarnsim/traces"
)

// keepLatencies gives the joined application the times that its AM took to start and to finish. Neither holds any queueing.
func (j *job) keepLatencies(app *traces.App) {
	// Only the ResourceManager knows when the AM's container was launched, and it tells of the first AM alone.
	if launched := app.Recorded.StartMs; launched != nil && *launched != j.amStartMs && j.masters == 1 && j.initedMs > 0 {
		app.KeepLatency(traces.AMLaunch, j.initedMs-*launched)
	}
	// This holds the commit of the job's output.
	lastTaskMs := max(j.maps.successes().lastMs, j.reduces.successes().lastMs)
	if finished := app.Recorded.FinishMs; finished != nil && j.state == "FINISHED" && j.masters == 1 && lastTaskMs > 0 {
		app.KeepLatency(traces.AMFinish, *finished-lastTaskMs)
	}
}

// longestJVMStartMs keeps the waits of maps that all read slowly from passing for the start of their JVMs.
const longestJVMStartMs = 3000

// keepJVMStart estimates that start, which a task's counter of CPU time misses, as the least that any map's run has beyond its counter.
func (j *job) keepJVMStart(app *traces.App) {
	var uncounted []int64
	for _, a := range j.maps.attempts {
		if a.outcome == succeeded && a.cpuMs > 0 {
			uncounted = append(uncounted, a.endMs-a.startMs-a.cpuMs)
		}
	}
	if len(uncounted) > 0 && !j.uber {
		app.KeepLatency(traces.JVMStart, min(slices.Min(uncounted), longestJVMStartMs))
	}
}
