package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// This file is what Hadoop's AbstractYarnScheduler does about a node that has become too small for its containers.

// limitOvercommit lets the containers stay for a time.
func (n *node) limitOvercommit(timeout sim.Time) {
	n.mustFitBy = n.rm.clock.Now() + timeout
	if timeout == 0 {
		n.preemptOvercommitted()
	} else {
		n.rm.clock.Post(n.mustFitBy, model.LivenessCheck, watcherRank+uint64(n.id), overcommitTimedOut{n})
	}
}

// overcommitTimedOut makes sure of the heartbeat that will preempt.
type overcommitTimedOut struct{ node *node }

func (e overcommitTimedOut) Fire() { e.node.beat.Wake() }

// preemptOvercommitted takes containers off the node: opportunistic ones first, then the youngest, and ApplicationMasters last.
func (n *node) preemptOvercommitted() {
	free := n.scheduled.Free
	if n.rm.clock.Now() < n.mustFitBy || !n.isOvercommitted(free) {
		return
	}
	fault := model.FaultResize
	if n.state == nodeDecommissioning {
		fault = model.FaultDecommission
	}
	for _, c := range slices.SortedStableFunc(slices.Values(n.scheduled.Containers), firstToGo) {
		n.rm.events.post(containerPreemptedEvent{n.rm, c, fault})
		free = free.Plus(c.Size)
		if !n.isOvercommitted(free) {
			return
		}
	}
}

func (n *node) isOvercommitted(free model.Resource) bool {
	if n.rm.scheduler.Rules.OvercommitByMemory {
		return free.Memory < 0
	}
	return !n.rm.scheduler.Fits(model.Resource{}, free)
}

func firstToGo(a, b *schedulers.Container) int {
	switch {
	case a.Opportunistic && !b.Opportunistic:
		return -1
	case b.Opportunistic && !a.Opportunistic:
		return 1
	case a.IsAM() == b.IsAM():
		return cmp.Compare(b.Since, a.Since)
	case a.IsAM():
		return 1
	default:
		return -1
	}
}
