package forecast

import (
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces/rmreport"
)

// A shape is the demand of a run from the launch of its AM to its end, without its waits for containers.
type shape struct {
	*run
	phases       []phase
	master, task rmreport.Size
	// hadCompany says that it ran among others. Its phases then hold what it had to do again because of them.
	hadCompany bool
}

// A phase is a traces.Phase in megabytes.
type phase struct {
	busyMB, idleMB, ms float64
	waitedMs           float64       // by which it took longer in its replay, for lack of containers
	size               rmreport.Size // of its containers; zero for the usual one
}

func (p phase) heldMB() float64 { return p.busyMB + p.idleMB }

func lengthMs(phases []phase) (ms float64) {
	for _, p := range phases {
		ms += p.ms
	}
	return ms
}

// workOf returns the megabyte-milliseconds of the busy containers.
func workOf(phases []phase) (work float64) {
	for _, p := range phases {
		work += p.busyMB * p.ms
	}
	return work
}

// busyShare is that of the time in which any container works. The pauses do not grow with the tasks.
func busyShare(phases []phase) float64 {
	var busyMs float64
	for _, p := range phases {
		if p.busyMB > 0 {
			busyMs += p.ms
		}
	}
	return busyMs / max(1, lengthMs(phases))
}

func peakMB(phases []phase) (peak float64) {
	for _, p := range phases {
		peak = max(peak, p.heldMB())
	}
	return peak
}

// flatShape spreads the work evenly. It is for an application that has only totals, or that is not played.
func flatShape(app *run) *shape {
	length, held := float64(max(1, app.CriticalPathMs())), app.MemoryTime()
	if ran := app.Recorded; app.HasTotalsOnly() && ran.StartMs != nil && ran.FinishMs != nil {
		length, held = float64(max(1, *ran.FinishMs-*ran.StartMs)), max(held, 1000*float64(ran.MemorySeconds))
	}
	s := &shape{run: app, master: rmreport.Size{Memory: app.AMMemoryMB, VCores: app.AMVCores}}
	s.phases = []phase{{busyMB: max(0, held/length-float64(app.AMMemoryMB)), ms: length}}
	if len(app.Tasks) > 0 {
		s.task = rmreport.Size{Memory: app.Tasks[0].MemoryMB, VCores: app.Tasks[0].VCores}
	}
	return s
}

func sizeOf(r model.Resource) rmreport.Size {
	return rmreport.Size{Memory: int32(r.Memory), VCores: int32(r.VCores)}
}

// phasesOf returns an application's holdings without the time that it spent waiting for containers.
func phasesOf(statement *model.Statement, report *model.AppReport, sizes []sizeUntil) (phases []phase) {
	holdings, asks := statement.Holdings, statement.Asks
	for from := report.AMAllocated; from < report.Finished; {
		held, heldUntil := levelAt(&holdings, from)
		asked, askedUntil := levelAt(&asks, from)
		to := min(heldUntil, askedUntil, report.Finished)
		next := phase{busyMB: float64(max(0, held.Held.Memory-held.AMMB-held.IdleMB)), idleMB: float64(held.IdleMB), ms: float64(to - from)}
		for len(sizes) > 1 && sizes[0].until <= (from+to)/2 {
			sizes = sizes[1:]
		}
		if sizes != nil {
			next.size = sizes[0].size
		}
		// One that leaves most of its containers idle has no use for those that it asks for.
		if wanted := next.busyMB + float64(asked.Held.Memory); next.idleMB <= next.busyMB && wanted > 0 {
			next.waitedMs = next.ms * (1 - next.busyMB/wanted)
			next.busyMB, next.ms = wanted, next.ms-next.waitedMs
		}
		phases, from = append(phases, next), to
	}
	return coarse(phases, mostPhases)
}

// levelAt returns the holding at a moment, which is zero between two, and when that ends. It drops those that are over.
func levelAt(holdings *[]model.Holding, at sim.Time) (model.Holding, sim.Time) {
	for len(*holdings) > 0 && (*holdings)[0].To <= at {
		*holdings = (*holdings)[1:]
	}
	if len(*holdings) == 0 {
		return model.Holding{}, sim.EndOfTime
	}
	if next := (*holdings)[0]; next.From > at {
		return model.Holding{}, next.From
	}
	return (*holdings)[0], (*holdings)[0].To
}

// mostPhases is about how finely a shape follows a run.
const mostPhases = 60

// coarse joins short phases into their means, so that about so many are left.
func coarse(phases []phase, most int) (joined []phase) {
	shortest := lengthMs(phases) / float64(most)
	for _, p := range phases {
		last := len(joined) - 1
		switch {
		case p.ms <= 0 && last >= 0:
			joined[last].waitedMs += p.waitedMs
		case p.ms <= 0:
		case last < 0 || joined[last].ms+p.ms > shortest || joined[last].size != p.size:
			joined = append(joined, p)
		default:
			q, ms := joined[last], joined[last].ms+p.ms
			joined[last] = phase{(q.busyMB*q.ms + p.busyMB*p.ms) / ms, (q.idleMB*q.ms + p.idleMB*p.ms) / ms, ms, q.waitedMs + p.waitedMs, p.size}
		}
	}
	return joined
}
