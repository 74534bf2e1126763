package fair

import (
	"fmt"
	"slices"

	"yarnsim/model"
)

// checkInvariants recomputes the counters, the indexes and the wake conditions from the applications.
func (s *scheduler) checkInvariants() error {
	if s.skip.nodesChanged {
		return nil // the update of this millisecond has yet to catch up
	}
	if plain := s.fetchPrioritiesWithDemand(); !slices.Equal(s.skip.priorities.priorities, plain) {
		return fmt.Errorf("the priorities with demand are %v, not %v", plain, s.skip.priorities.priorities)
	}
	_, err := s.queues.root.check()
	return err
}

// check returns the queue's exact wake condition.
func (q *fsQueue) check() (exact wakeCondition, err error) {
	if q.isLeaf() {
		exact, err = q.asLeaf.checkApps()
	} else {
		exact, err = q.asParent.checkChildren()
	}
	if err != nil {
		return exact, err
	}
	wake := &q.skip.wake
	isLowEnough := wake.ifFree.FitsIn(exact.ifFree) && wake.evenIfFull.FitsIn(exact.evenIfFull)
	if !isLowEnough && q.scheduler.availableVCores() < wake.availableVCores {
		return exact, fmt.Errorf("%s would pass over a node that it can use, for %v: a rule reads something whose change skip_changes.go does not hear of",
			q.Path, exact.ifFree)
	}
	return exact, nil
}

func (p *fsParentQueue) checkChildren() (wakeCondition, error) {
	exact := neverWakes
	runnable := 0
	for _, child := range p.children {
		below, err := child.check()
		if err != nil {
			return exact, err
		}
		exact.includeWithin(&below, child)
		runnable += child.numRunnableApps
	}
	if runnable != p.numRunnableApps {
		return exact, fmt.Errorf("%s counts %d runnable applications, not %d", p.Path, p.numRunnableApps, runnable)
	}
	if !slices.Equal(merged(p.skipChildren.childrenWithDemand.inOrder()), p.fetchChildrenWithDemand()) {
		return exact, fmt.Errorf("the children of %s are out of order", p.Path)
	}
	return exact, nil
}

func (l *fsLeafQueue) checkApps() (wakeCondition, error) {
	exact := appGroup{wake: neverWakes}
	var used, amUsed model.Resource
	for _, a := range slices.Concat(l.runnableApps, l.nonRunnableApps) { // the latter may have recovered or inherited containers
		used = used.Plus(a.Used)
		amUsed = amUsed.Plus(a.amResource)
		if !a.skip.awaitsUpdate && a.demand != a.Used.Plus(a.Pending) {
			return exact.wake, fmt.Errorf("the next update would miss the demand of %v", a.ID)
		}
		if a.hasUnmetDemand() && !a.isOverAMShareLimit(l.scheduler.available()) {
			exact.includeApp(a)
		}
	}
	if used != l.Used || amUsed != l.amResourceUsage.Plus(l.uncountedAMs) || len(l.runnableApps) != l.numRunnableApps {
		return exact.wake, fmt.Errorf("%s counts %d applications that hold %v, %v of it for AMs; they are %d, with %v and %v",
			l.Path, l.numRunnableApps, l.Used, l.amResourceUsage, len(l.runnableApps), used, amUsed)
	}
	var lists [][]*orderEntry[*fsAppAttempt]
	for _, g := range l.skipApps.groups {
		lists = append(lists, g.apps.inOrder())
	}
	if !slices.Equal(merged(lists...), l.fetchAppsWithDemand()) {
		return exact.wake, fmt.Errorf("the applications of %s are out of order", l.Path)
	}
	return exact.wake, nil
}

// merged returns the owners of the entries in some sorted lists, in order.
func merged[T sibling](lists ...[]*orderEntry[T]) []T {
	var owners []T
	for e := takeFirst(lists); e != nil; e = takeFirst(lists) {
		owners = append(owners, e.owner)
	}
	return owners
}
