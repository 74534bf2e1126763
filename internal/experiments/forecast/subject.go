package forecast

import (
	"cmp"

	"yarnsim/traces"
	"yarnsim/traces/rmreport"
)

// A subject is a live application, with all that is known and drawn of it.
type subject struct {
	*liveApp
	job      *job
	examples []*run
	log      *traces.App // what the history has of it; nil for nothing
	// master and task are the sizes of its AM and of its other containers.
	master, task rmreport.Size

	remainders []remainder // one for each future
	basis      Basis
	place      *traces.InPlace // nil unless it runs
}

// findSizes lets an earlier run say what the report leaves open.
func (s *subject) findSizes() {
	now, earlier := []rmreport.Sample{s.now}, &shape{}
	if s.examples != nil {
		earlier = s.examples[0].shapes[0]
	}
	s.master = s.MasterSize(now)
	if !s.Unmanaged && s.now.Containers > 1 && earlier.master.Memory > 0 && !earlier.HasTotalsOnly() && s.holdsWholeSteps(earlier.master) {
		s.master = earlier.master
	}
	s.task = cmp.Or(rmreport.TaskSize(now, s.master), earlier.task, usualTask)
}

// holdsWholeSteps reports whether an AM of some size leaves a sum that containers can have.
func (s *subject) holdsWholeSteps(master rmreport.Size) bool {
	const stepMB = 128
	rest := s.now.HeldMB - int64(master.Memory)
	return rest >= (s.now.Containers-1)*stepMB && rest%stepMB == 0
}

// heldByTasks returns the megabyte-milliseconds that it has held besides its AM.
func (s *subject) heldByTasks() float64 {
	return max(0, 1000*float64(s.now.MemorySeconds)-float64(s.master.Memory)*s.ranMs())
}

// workDone is that, less a middling guess at what preemption has thrown away.
func (s *subject) workDone() float64 { return max(0, s.heldByTasks()-s.lostToPreemption(nil, 0.5)) }

// holdsMB and wantsMB leave out its AM too.
func (s *subject) holdsMB() float64 { return max(0, float64(s.now.HeldMB-int64(s.master.Memory))) }
func (s *subject) wantsMB() float64 { return s.holdsMB() + float64(s.now.PendingMB) }

// containerAgeMs takes all that it has held, and has not lost, to be of the containers that it has now.
func (s *subject) containerAgeMs() int64 {
	kept := max(0, s.heldByTasks()-1000*float64(s.PreemptedMemorySeconds))
	return int64(min(s.ranMs(), kept/max(1, s.holdsMB())))
}
