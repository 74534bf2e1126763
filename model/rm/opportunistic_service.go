package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file joins the package opportunistic to the ResourceManager, as Hadoop's OpportunisticContainerAllocatorAMService
// does, and finds the time that applications wait for the allocator and in the queues of nodes.

// allocateOpportunistic comes first in a heartbeat, and leaves only the guaranteed asks in it.
func (a *attempt) allocateOpportunistic(request *model.AllocateRequest) []*model.Container {
	if a.opportunistic == nil {
		return nil
	}
	granted := a.rm.opportunistic.Allocate(a.scheduled, a.opportunistic, request)
	a.app.reviewOutsideWait()
	return granted
}

func (a *attempt) registerOpportunistic() {
	if allocator := a.rm.opportunistic; allocator != nil {
		a.opportunistic = allocator.Register(a.opportunistic)
	}
}

func (n *node) joinLoadMonitor() {
	if n.rm.opportunistic != nil {
		n.rm.opportunistic.AddNode(n.scheduled)
	}
}

func (n *node) leaveLoadMonitor() {
	if n.rm.opportunistic != nil && n.scheduled != nil {
		n.rm.opportunistic.RemoveNode(n.scheduled)
	}
}

// reviewOutsideWait tells the wait causes what the application waits for besides the scheduler.
func (a *app) reviewOutsideWait() {
	var refusal model.Refusal
	switch t := a.attempt; {
	case t == nil || t.target != attemptNew: // it is ending
	case a.queued > 0: // a lack of room comes first, since a higher limit would only make the queues longer
		refusal.Cause = model.NodeQueue
	case t.opportunistic != nil:
		refusal = t.opportunistic.Refusal()
	}
	a.rm.scheduler.SetOutsideWait(&a.scheduled, refusal)
}

// A queueStay is the time that a container has spent in its node's queue.
type queueStay struct{ from, to sim.Time } // to is Never while it waits

var _ model.QueueWatcher = (*ResourceTrackerService)(nil)

// ContainerQueued implements model.QueueWatcher.
func (s *ResourceTrackerService) ContainerQueued(token *model.Container, queued bool) {
	table := &s.rm.containers
	switch c := table.get(token); {
	case c == nil || c.Ended && !c.absent:
	case queued:
		table.beginStay(c)
	default:
		table.endStay(c)
	}
}

func (t *containerTable) beginStay(c *container) {
	if t.stays == nil {
		t.stays = map[*container]queueStay{}
	}
	t.stays[c] = queueStay{t.rm.clock.Now(), sim.Never}
	c.attempt.app.queued++
	c.attempt.app.reviewOutsideWait()
}

func (t *containerTable) endStay(c *container) {
	if stay, has := t.stays[c]; has && stay.to == sim.Never {
		t.stays[c] = queueStay{stay.from, t.rm.clock.Now()}
		c.attempt.app.queued--
		c.attempt.app.reviewOutsideWait()
	}
}

// takeStay returns how long a container that is ending has waited on its node.
func (t *containerTable) takeStay(c *container) sim.Time {
	t.endStay(c)
	stay := t.stays[c]
	delete(t.stays, c)
	return stay.to - stay.from
}
