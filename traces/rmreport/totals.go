package rmreport

import (
	"cmp"
	"math"

	"yarnsim/traces"
	"yarnsim/traces/importer"
)

func (r *Report) estimate(part *importer.Part) {
	neverRan := !r.launched() && r.MemorySeconds <= 0 && (r.LaunchMs != nil || r.State == "ACCEPTED" || r.runMs() < 1000)
	switch {
	case neverRan && r.outcome() == "FAILED":
		part.Work.Note = "failed before it started: no tasks"
	case neverRan:
		part.Work.Note = "never started: one task of a minute"
		part.Tasks = []traces.Tasks{{Count: 1, DurationMs: UnknownTaskMs}}
	case r.MemorySeconds <= 0:
		part.Work.Note = "no resource-seconds: one task for its run time"
		part.Tasks = []traces.Tasks{{Count: 1, DurationMs: r.workMs()}}
	default:
		part.Work = importer.Basis{Trust: importer.Estimated, Note: "containers from resource-seconds and run time"}
		if !r.launched() {
			part.Work.Note += ", which includes its wait to start"
		}
		// The default of a MapReduce AM is granted as two steps, unless the total is too small to hold that.
		amMB := int32(stepMB)
		if r.Unmanaged {
			amMB = 0
		} else if part.Type == traces.MapReduce && r.MemorySeconds/(2*stepMB) >= r.runMs()/1000 {
			amMB *= 2
		} else if part.Type == traces.MapReduce && r.launched() {
			part.AMMemoryMB = amMB
		}
		part.Tasks = r.spread(amMB)
		part.Recorded.TotalsOnly = true
	}
	if !r.Ended() && !neverRan {
		part.Work.Note += " (still running: the work so far)"
	}
}

func (r *Report) workMs() int64 { return max(r.runMs()-r.startUpMs(), r.runMs()/2, 1) }

// startUpMs is about what the simulator adds by default: launching the AM, and then a container.
func (r *Report) startUpMs() int64 {
	switch r.appType() {
	case traces.Spark:
		return 13_500
	case traces.Tez:
		return 10_000
	default:
		return 5000
	}
}

// keptSeconds returns the totals, less what is known to have been preempted.
func (r *Report) keptSeconds() (memory, vcores float64) {
	memory, vcores = float64(r.MemorySeconds), float64(r.VCoreSeconds)
	if r.isRecovered() {
		return memory, vcores
	}
	return memory - float64(r.PreemptedMemorySeconds), vcores - float64(r.PreemptedVCoreSeconds)
}

// spread returns containers that run side by side, so that both the run time and the memory-seconds are
// kept: as many as the average width holds, and a shorter one for the rest.
func (r *Report) spread(amMB int32) []traces.Tasks {
	run, work := float64(r.runMs())/1000, r.workMs()
	memory, vcores := r.keptSeconds()
	memory = max(0, memory-float64(amMB)*run)
	vcores -= float64(min(amMB, 1)) * run
	task := traces.Tasks{MemoryMB: stepMB, VCores: 1, DurationMs: work}
	// With less than this, the ratio is mostly rounding and the error in the AM's size.
	if perVCore := memory / vcores; vcores > max(1, run/10) && memory > 0 {
		const slack = 0.1 // totals are rounded down container by container
		task.MemoryMB = stepMB * int32(min(max(1, math.Floor(perVCore/stepMB+slack)), 1<<10))
		if r.appType() != traces.Spark { // whose AM would run several of these tasks in one container
			task.VCores = int32(min(max(1, math.Round(stepMB/perVCore)), 4))
		}
	}
	r.addDevices(&task, memory, vcores)
	width := min(memory*1000/float64(task.MemoryMB)/float64(work), math.MaxInt32)
	whole, rest := task, task
	whole.Count = int32(width)
	rest.Count, rest.DurationMs = 1, int64((width-math.Floor(width))*float64(work))
	switch {
	case whole.Count == 0: // mostly an AM on its own
		rest.DurationMs = cmp.Or(rest.DurationMs, 1)
		rest.DelayMs = work - rest.DurationMs
		return []traces.Tasks{rest}
	case rest.DurationMs == 0:
		return []traces.Tasks{whole}
	default:
		return []traces.Tasks{whole, rest}
	}
}
