package fair

import "slices"

// Absolute priority is not Hadoop's. Under it, each node is offered to the applications of the highest priority first, whatever their queue.

func (s *scheduler) assignByPriority(o *offer) bool {
	for _, priority := range s.skip.prioritiesWithDemand() {
		o.priority = priority
		if s.queues.root.assignContainer(o) {
			return true
		}
	}
	return false
}

// isOutranked reports whether an application of higher priority has unmet demand. Then this one may hold no node in reserve.
func (a *fsAppAttempt) isOutranked() bool {
	if !a.scheduler.site.AbsolutePriority {
		return false
	}
	priorities := a.scheduler.skip.prioritiesWithDemand()
	return len(priorities) > 0 && priorities[0] > a.App.Priority
}

// fetchPrioritiesWithDemand lists the priorities of the applications with unmet demand, highest first.
func (s *scheduler) fetchPrioritiesWithDemand() []int32 {
	var priorities []int32
	for _, leaf := range s.queues.leaves {
		for _, a := range leaf.runnableApps {
			if a.hasUnmetDemand() {
				priorities = append(priorities, a.App.Priority)
			}
		}
	}
	slices.Sort(priorities)
	slices.Reverse(priorities)
	return slices.Compact(priorities)
}
