package schedulers

import (
	"slices"

	"yarnsim/model"
)

// This file is the scheduler's small part in opportunistic containers. As in Hadoop, their attempts and nodes list them,
// so preemption may pick one. But they take no room, and the policy does not hear of their end.

// AllocateOpportunistic gives an attempt a container that its ApplicationMaster hears of at once.
func (d *Driver) AllocateOpportunistic(a *Attempt, node *Node, key model.RequestKey, size model.Resource, level model.Locality) *Container {
	request := a.requestFor(key, false)
	if request.Partition == nil {
		request.Size, request.Partition = size, d.Partitions[0]
	}
	c := d.newContainer(node, request)
	c.Size, c.Locality, c.Opportunistic = size, level, true
	d.joinNode(c)
	d.joinAttempt(c)
	d.tellOpportunistic(c)
	d.host.Granted(c)
	return c
}

func (d *Driver) tellOpportunistic(c *Container) {
	for _, h := range d.hooks {
		if h.OpportunisticAdded != nil {
			h.OpportunisticAdded(c)
		}
	}
}

// Promote gives the room that was granted for an opportunistic container to that, which must not have ended.
// No total changes, so the policy does not hear of it.
func (d *Driver) Promote(room *Container) {
	c := room.Request.Updates
	room.Node.updates = without(room.Node.updates, room.Request)
	room.Ended = true
	d.host.Ended(room, model.Released, model.ExitAborted)
	c.Opportunistic, room.Opportunistic = false, true
	d.leaveAttempt(room)
	d.leaveNode(room)
	d.host.Gone(room)
}

// Demote makes a container opportunistic. To the policy it has ended. As in Hadoop, that uses up a container's number.
func (d *Driver) Demote(c *Container) {
	c.Attempt.lastNumber++
	c.Opportunistic = true
	d.tellOpportunistic(c)
	d.use(c.Attempt, c.Size.Times(-1))
	d.hold(c.Node, c.Size.Times(-1))
	d.hooks.nodeFreed(c.Node, c)
	d.policy.ContainerEnded(c)
}

func (c *Cluster) tellEnd(container *Container) {
	if !container.Opportunistic {
		c.policy.ContainerEnded(container)
	}
}

// SetOutsideWait says what an application waits for, from now on, whenever it asks the policy for nothing.
// The zero Refusal is no wait.
func (d *Driver) SetOutsideWait(app *App, refusal model.Refusal) {
	if root := d.waits.outsideRoot(refusal); root != app.waits.outside {
		app.waits.outside = root
		d.Reconsider(app.Attempt)
	}
}

// outsideRoot returns the root gate for a refusal that is none of the policy's, or nil for no refusal.
func (w *waits) outsideRoot(refusal model.Refusal) *gate {
	if refusal.Cause == model.NoCause {
		return nil
	}
	i := slices.IndexFunc(w.outside, func(g *gate) bool { return g.refusal.Refusal == refusal })
	if i < 0 {
		i = len(w.outside)
		w.outside = append(w.outside, &gate{refusal: &reason{refusal}})
	}
	return w.outside[i]
}

// judgeOutside is judgeApp for an application that asks the policy for nothing.
func (w *waits) judgeOutside(app *App) {
	waiter := &app.waits
	if waiter.parent == waiter.outside {
		return
	}
	waiter.leave(w.cluster.Clock.Now())
	if waiter.outside != nil {
		waiter.refusal, waiter.want = nil, Want{}
		w.begin(app, waiter.outside)
	}
}
