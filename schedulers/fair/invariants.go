package fair

import (
	"fmt"

	"yarnsim/model"
)

// checkInvariants recomputes the counters, the rankings and the needs from the applications.
func (s *scheduler) checkInvariants() error {
	wanted := 0
	for _, node := range s.cluster.Nodes {
		if r := node.Reservation; r != nil && r.Request.Count > 0 {
			wanted++
		}
	}
	if wanted != s.wantedReservations {
		return fmt.Errorf("%d reservations are still wanted, not %d", wanted, s.wantedReservations)
	}
	_, err := s.checkQueue(s.root)
	return err
}

// checkQueue returns the queue's exact need.
func (s *scheduler) checkQueue(q *queue) (exact need, err error) {
	if q.isLeaf {
		exact, err = s.checkLeaf(q)
	} else {
		exact, err = s.checkParent(q)
	}
	if err == nil && !s.resized && s.unusedVCores() < q.need.reopensAt && !q.need.covers(&exact) {
		err = fmt.Errorf("%s would pass over a node that it can use: its need is %v, not %v", q.Path, q.need, exact)
	}
	return exact, err
}

func (n *need) covers(exact *need) bool {
	return n.size.FitsIn(exact.size) && n.busySize.FitsIn(exact.busySize)
}

func (s *scheduler) checkParent(q *queue) (need, error) {
	exact, running, asking := needsNothing, 0, 0
	for _, child := range q.children {
		below, err := s.checkQueue(child)
		if err != nil {
			return exact, err
		}
		exact.includeWithin(&below, child)
		running += child.running
		if child.seat.isTaken {
			asking++
		}
		if child.seat.isTaken != child.isAsking() || child.seat.isTaken && child.seat.standing != *s.standingOfQueue(child) {
			return exact, fmt.Errorf("%s has the wrong place among its siblings", child.Path)
		}
	}
	if running != q.running || asking != len(q.asking) || !q.asking.isSorted() {
		return exact, fmt.Errorf("%s counts %d running applications, not %d, or its children are out of order", q.Path, q.running, running)
	}
	return exact, nil
}

func (q *queue) isAsking() bool {
	for _, l := range q.lines {
		if len(l.apps) > 0 {
			return true
		}
	}
	return len(q.asking) > 0
}

func (s *scheduler) checkLeaf(q *queue) (need, error) {
	exact, inLines := needsNothing, 0
	var used, amUsed model.Resource
	for _, a := range q.runnable {
		used, amUsed = used.Plus(a.Used), amUsed.Plus(a.amSize)
		if a.line != s.lineFor(a) || a.line != nil && a.seat.standing != *s.standingOfApp(a) {
			return exact, fmt.Errorf("%v has the wrong place in %s", a.ID, q.Path)
		}
		if !a.demandIsStale && a.demand != a.Used.Plus(a.Pending) {
			return exact, fmt.Errorf("the next update would miss the demand of %v", a.ID)
		}
		if isDue := s.site.Preemption && a.line != nil && !a.isResting; isDue != a.dueSeat.isTaken || isDue && a.dueSeat.rank != a.seat.rank {
			return exact, fmt.Errorf("%v has the wrong place among those that may be starved", a.ID)
		}
		if a.line == nil {
			continue
		}
		inLines++
		if gate := a.line.gate; !gate.isShut && gate.unused.VCores <= s.unusedVCores() {
			s.includeApp(&exact, a)
		}
	}
	for _, a := range q.held { // they may have recovered or inherited containers
		used, amUsed = used.Plus(a.Used), amUsed.Plus(a.amSize)
	}
	for _, l := range q.lines {
		if inLines -= len(l.apps); !l.apps.isSorted() || l.forAM && l.gate != s.amGateOf(q, l.amSize) {
			return exact, fmt.Errorf("a line of %s is out of order, or its AM share out of date", q.Path)
		}
	}
	if used != q.Used || amUsed != q.amUsed || len(q.runnable) != q.running || inLines != 0 {
		return exact, fmt.Errorf("%s counts %d applications that hold %v, %v of it for AMs; they are %d, with %v and %v",
			q.Path, q.running, q.Used, q.amUsed, len(q.runnable), used, amUsed)
	}
	return exact, nil
}

func (r ranking[T]) isSorted() bool {
	for i := 1; i < len(r); i++ {
		if !r[i-1].before(&r[i].rank) {
			return false
		}
	}
	return true
}
