package fair

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// starvation is an application's part in preemption.
type starvation struct {
	// The shortfalls are what it may preempt for: its own below its fair share, and its part of its
	// queue's below the minimum. They stand until an update looks at the application again.
	fairShortfall, minShortfall model.Resource
	lastAtShare                 sim.Time
	// After preempting it rests until nextCheck. Otherwise, while it asks, it has a seat in its queue's due.
	isResting bool
	nextCheck sim.Time
	dueSeat   seat[app]
	isQueued  bool // among the starved
	// asked lists its requests in the order in which it made them.
	asked []ask
	// doomed is the sum of its own containers that are to be preempted.
	doomed model.Resource
}

func (a *app) shortfall() model.Resource { return a.fairShortfall.Plus(a.minShortfall) }

// isStarved needs no timeout, and holds without preemption too.
func (s *scheduler) isStarved(a *app) bool {
	return s.isBelow(a.queue.Policy, a.Used, s.shareOf(a)) || !a.minShortfall.IsZero()
}

// looksForStarvation reports whether the cluster is busy enough. While it is not, the clocks of
// starvation are not reset either, so a timeout can fire as soon as it is.
func (s *scheduler) looksForStarvation() bool {
	used := s.root.Used
	return s.site.Preemption && s.site.UtilizationThreshold <
		max(float32(used.Memory)/float32(s.total.Memory), float32(used.VCores)/float32(s.total.VCores))
}

func (s *scheduler) relieveStarvation() {
	for len(s.resting) > 0 && s.resting[0].nextCheck <= s.now() {
		a := s.resting[0]
		s.resting[0], s.resting, a.isResting = nil, s.resting[1:], false
		a.fileAsDue()
	}
	for _, leaf := range s.leaves {
		explained := s.findBelowFairShare(leaf)
		s.spreadMinShortfall(leaf, lessOrZero(s.shortfallOfMin(leaf), explained))
	}
	s.fruitless = s.fruitless[:0]
	for s.starved.Len() > 0 {
		a := s.starved.Pop()
		a.isQueued = false
		s.preemptFor(a)
		a.isResting, a.nextCheck, s.resting = true, s.now()+s.checkDelay(), append(s.resting, a)
		a.fileAsDue()
	}
}

// checkDelay is the time until an application may preempt again. Hadoop means to add four
// heartbeats, but reads their interval before it is set.
func (s *scheduler) checkDelay() sim.Time {
	delay := s.site.WaitBeforeKill + s.site.WaitBeforeNextCheck
	if s.site.Continuous {
		delay += 10 * s.site.ContinuousSleep
	}
	return delay
}

// fileAsDue follows a change in the application's line, standing or rest.
func (a *app) fileAsDue() {
	if a.line != nil && !a.isResting {
		a.queue.due.put(&a.dueSeat, &a.seat.standing)
	} else {
		a.queue.due.remove(&a.dueSeat)
	}
}

// findBelowFairShare queues the applications that have been short for too long, and returns the sum
// of their shortfalls. It stops at the first that has not, so the clocks of the rest do not move.
func (s *scheduler) findBelowFairShare(leaf *queue) (sum model.Resource) {
	for _, seat := range leaf.due {
		a := seat.owner
		due := s.scaled(s.shareOf(a), leaf.FairShareThreshold).Min(a.demand)
		a.fairShortfall = model.Resource{}
		if !s.isBelow(leaf.Policy, a.Used, due) {
			a.lastAtShare = s.now()
		} else if s.now()-a.lastAtShare >= leaf.FairShareTimeout {
			a.fairShortfall = lessOrZero(due, a.Used)
		}
		if a.fairShortfall.IsZero() {
			break
		}
		s.queueStarved(a)
		sum = sum.Plus(a.fairShortfall)
	}
	return sum
}

// shortfallOfMin returns how far a leaf is below its minimum, once that has lasted for its timeout.
func (s *scheduler) shortfallOfMin(leaf *queue) model.Resource {
	shortfall := lessOrZero(leaf.Min.Min(leaf.demand), leaf.Used)
	if shortfall.IsZero() {
		leaf.lastAtMin = s.now()
	}
	if s.now()-leaf.lastAtMin < leaf.MinShareTimeout {
		return model.Resource{}
	}
	return shortfall
}

// spreadMinShortfall hands a leaf's shortfall to its applications in order.
func (s *scheduler) spreadMinShortfall(leaf *queue, left model.Resource) {
	for _, seat := range leaf.due {
		a := seat.owner
		if left.IsZero() {
			if leaf.shortOfMin == 0 {
				return
			}
			s.setMinShortfall(a, model.Resource{})
			continue
		}
		part := lessOrZero(a.demand.Minus(a.Used), a.fairShortfall)
		if s.isLarger(leaf.Policy, part, left) {
			// Hadoop gives the application what it asks beyond the shortfall, not the shortfall.
			part, left = lessOrZero(part, left), model.Resource{}
		} else {
			left = lessOrZero(left, part)
		}
		s.setMinShortfall(a, part)
		s.queueStarved(a)
	}
}

func (s *scheduler) setMinShortfall(a *app, shortfall model.Resource) {
	wasShort := !a.minShortfall.IsZero()
	a.minShortfall = shortfall
	if isShort := !shortfall.IsZero(); isShort && !wasShort {
		a.queue.shortOfMin++
		s.refile(a) // it may reserve now
	} else if wasShort && !isShort {
		a.queue.shortOfMin--
	}
}

func (s *scheduler) queueStarved(a *app) {
	if !a.isQueued {
		a.isQueued = true
		s.starved.Push(a)
	}
}

// compareStarved puts a shortfall first that fits in the other. It is no order: see package ties.
func compareStarved(a, b *app) int {
	if a.shortfall().FitsIn(b.shortfall()) {
		return -1
	}
	return 1
}
