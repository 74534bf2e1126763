package capacity

import (
	"slices"

	"yarnsim/schedulers"
)

// An owner is one user over all queues, under the limit on parallel applications.
type owner struct {
	runnable, limit int
	key             string // names the setting behind limit
	parked          []*app
}

func (s *scheduler) owner(name string) *owner {
	if s.owners[name] == nil {
		s.owners[name] = &owner{limit: s.config.UserParallel(name), key: s.config.UserParallelKey(name)}
	}
	return s.owners[name]
}

func (s *scheduler) AttemptAdded(attempt *schedulers.Attempt) {
	a := appOf(attempt)
	a.Attempt, a.size, a.demand, a.partitions = attempt, 0, 0, append(a.partitions[:0], a.am.Partition)
	if s.mayRun(a) {
		s.run(a)
		return
	}
	a.stage = parked
	a.queue.join(a.user)
	a.queue.parked, a.owner.parked = append(a.queue.parked, a), append(a.owner.parked, a)
}

func (s *scheduler) AttemptRemoved(attempt *schedulers.Attempt) {
	a := appOf(attempt)
	wasParked := a.stage == parked
	s.dequeue(a)
	s.passes.wake()
	if wasParked {
		a.owner.parked = without(a.owner.parked, a)
		return
	}
	a.countRunnable(-1)
	var relieved *queue // the highest queue that was at its limit
	for q := a.queue; q != nil; q = q.parent {
		if q.runnable == q.MaxParallelApps-1 {
			relieved = q
		}
	}
	var lists [][]*app
	if relieved != nil {
		lists = s.parkedUnder(relieved, nil)
	}
	if a.owner.runnable == a.owner.limit-1 {
		lists = append(lists, a.owner.parked)
	}
	s.admitParked(lists, len(lists))
}

// mayRun reports whether the limits on parallel applications let an attempt through, and notes which does not.
func (s *scheduler) mayRun(a *app) bool {
	if a.owner.runnable >= a.owner.limit {
		s.setHold(a, a.owner.key, nil)
		return false
	}
	for q := a.queue; q != nil; q = q.parent {
		if q.runnable >= q.MaxParallelApps {
			s.setHold(a, q.parallelKey, q)
			return false
		}
	}
	return true
}

func (s *scheduler) run(a *app) {
	a.countRunnable(1)
	s.queueUp(a)
}

func (a *app) countRunnable(change int) {
	a.owner.runnable += change
	for q := a.queue; q != nil; q = q.parent {
		q.runnable += change
	}
}

// parkedUnder appends the parked attempts of each leaf under q that is not itself at a limit.
func (s *scheduler) parkedUnder(q *queue, lists [][]*app) [][]*app {
	if q.runnable >= q.MaxParallelApps {
		return lists
	}
	if q.IsLeaf() {
		return append(lists, q.parked)
	}
	for _, child := range q.children {
		lists = s.parkedUnder(child, lists)
	}
	return lists
}

// admitParked goes through some lists of parked attempts, the oldest first, and runs up to most of them.
func (s *scheduler) admitParked(lists [][]*app, most int) {
	var admitted []*app
	for len(admitted) < most {
		if lists = slices.DeleteFunc(lists, func(list []*app) bool { return len(list) == 0 }); len(lists) == 0 {
			break
		}
		oldest := 0
		for i, list := range lists {
			if list[0].Started < lists[oldest][0].Started {
				oldest = i
			}
		}
		a := lists[oldest][0]
		if lists[oldest] = lists[oldest][1:]; a.stage == parked && s.mayRun(a) {
			s.run(a)
			admitted = append(admitted, a)
		}
	}
	for _, a := range admitted {
		a.queue.parked, a.owner.parked = without(a.queue.parked, a), without(a.owner.parked, a)
	}
}
