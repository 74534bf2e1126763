package fair

import (
	"iter"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
)

// An fsSchedulerNode is a node together with what has been preempted on it.
type fsSchedulerNode struct {
	*schedulers.Node
	tracker *clusterNodeTracker
}

// preemptedResources are what was preempted on a node for an application, and has not been granted to it yet.
type preemptedResources struct {
	app    *fsAppAttempt
	amount model.Resource
}

func (n fsSchedulerNode) hasPreemptions() bool { return n.tracker.preemptionLists.Get(n.ID) != nil }

// preempted is Hadoop's resourcesPreemptedForApp, oldest first.
func (n fsSchedulerNode) preempted() []preemptedResources {
	if list := n.tracker.preemptionLists.Get(n.ID); list != nil {
		return *list
	}
	return nil
}

func (n fsSchedulerNode) setPreempted(list []preemptedResources) {
	if n.hasPreemptions() {
		n.tracker.preemptionLists.Set(n.ID, nil)
		n.tracker.numPreemptionLists--
	}
	if len(list) > 0 {
		n.tracker.preemptionLists.Set(n.ID, &list)
		n.tracker.numPreemptionLists++
	}
}

func (n fsSchedulerNode) indexOfPreempted(a *fsAppAttempt) int {
	return slices.IndexFunc(n.preempted(), func(p preemptedResources) bool { return p.app == a })
}

func (n fsSchedulerNode) isPreemptedForApp(a *fsAppAttempt) bool { return n.indexOfPreempted(a) >= 0 }

// preemptionList forgets the applications that have ended or are not starved any more, and returns a copy of what is left.
func (n fsSchedulerNode) preemptionList() []preemptedResources {
	n.setPreempted(slices.DeleteFunc(n.preempted(), func(p preemptedResources) bool {
		a := p.app
		return a.Stopped || !a.isStarved() || a.fairshareStarvation.IsZero() && a.minshareStarvation.IsZero()
	}))
	return slices.Clone(n.preempted())
}

// addPreempted sets aside for a starved application the room that a container will leave.
func (n fsSchedulerNode) addPreempted(a *fsAppAttempt, amount model.Resource) {
	list := n.preempted()
	if i := n.indexOfPreempted(a); i >= 0 {
		list[i].amount = list[i].amount.Plus(amount)
	} else {
		n.setPreempted(append(list, preemptedResources{a, amount}))
	}
}

// allocateContainer takes a grant off what was preempted on the node for the application, if anything was.
func (n fsSchedulerNode) allocateContainer(a *fsAppAttempt, size model.Resource) {
	i := n.indexOfPreempted(a)
	if i < 0 {
		return
	}
	list := n.preempted()
	list[i].amount = list[i].amount.Minus(size).Max(model.Resource{})
	n.setPreempted(slices.DeleteFunc(list, func(p preemptedResources) bool { return p.amount.IsZero() }))
}

// unreservedRoom is what is free, less the reservation and what was preempted for somebody.
func (n fsSchedulerNode) unreservedRoom() model.Resource {
	var totalReserved model.Resource
	if n.Reservation != nil {
		totalReserved = n.Reservation.Size
	}
	for _, p := range n.preempted() {
		totalReserved = totalReserved.Plus(p.amount)
	}
	return subtractNonNegative(n.Free, totalReserved)
}

// containersWithAMsAtTheEnd yields the node's tasks, newest first, and then its AMs, oldest first.
func (n fsSchedulerNode) containersWithAMsAtTheEnd() iter.Seq[*schedulers.Container] {
	return func(yield func(*schedulers.Container) bool) {
		for _, c := range slices.Backward(n.Containers) {
			if !c.IsAM() && !yield(c) {
				return
			}
		}
		for _, c := range n.Containers {
			if c.IsAM() && !yield(c) {
				return
			}
		}
	}
}
