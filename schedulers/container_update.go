package schedulers

import (
	"cmp"
	"slices"

	"yarnsim/model"
)

// This file is Hadoop's ContainerUpdateContext. A container that is to grow asks for the room that it lacks, on its own
// node. The policy grants that as a container of its own, which joins the other when the ApplicationMaster hears of it.

// AskForUpdate asks for room on the node of a container that has no update under way. It needs Rules.GrantsUpdates.
func (d *Driver) AskForUpdate(c *Container, room model.Resource) {
	a, node := c.Attempt, c.Node
	r := a.findRequest(Request{RequestKey: c.RequestKey, Updates: c})
	a.updates++
	r.set(node.Host, 1)
	r.set(node.Rack, 1)
	r.noteTotal()
	node.updates = slices.DeleteFunc(node.updates, func(old *Request) bool { return old.Count == 0 && old.Updates.Ended })
	node.updates = append(node.updates, r)
	d.setDemand(r, Demand{Count: 1, Size: room, Partition: c.Request.Partition})
}

// IsUpdating reports whether a container has asked for room that has yet to join it.
func (c *Container) IsUpdating() bool {
	return slices.ContainsFunc(c.Node.updates, func(r *Request) bool { return r.Updates == c && r.Attempt == c.Attempt })
}

// Allows reports whether the request may be granted on a node. One for an update has no choice.
// As in Hadoop it outlasts the loss of its node, and is granted if that comes back.
func (r *Request) Allows(node *Node) bool { return r.Updates == nil || r.Updates.Node.ID == node.ID }

// onlyNode returns the node that a request is bound to, or nil.
func (r *Request) onlyNode() *Node {
	if r.Updates == nil {
		return nil
	}
	return r.Updates.Node
}

// compareUpdates orders two requests that differ in their Updates. Hadoop serves those for new containers first.
func compareUpdates(a, b *Request) int {
	switch {
	case a.Updates == nil:
		return -1
	case b.Updates == nil:
		return 1
	}
	x, y := a.Updates.ID, b.Updates.ID
	return cmp.Or(a.Compare(b.RequestKey), cmp.Compare(x.Attempt, y.Attempt), cmp.Compare(x.Number, y.Number))
}

// Merge adds the room that was granted for an update to the container that asked for it, which must not have ended.
// No total changes, so the policy only hears that a container without a size has ended.
func (d *Driver) Merge(room *Container) {
	c := room.Request.Updates
	room.Node.updates = without(room.Node.updates, room.Request)
	room.Ended = true
	d.host.Ended(room, model.Released, model.ExitAborted)
	c.Size, room.Size = c.Size.Plus(room.Size), model.Resource{}
	d.leaveAttempt(room)
	d.leaveNode(room)
	d.policy.ContainerEnded(room)
	d.host.Gone(room)
}

// CanResize reports whether the policy lets a container's size change.
func (d *Driver) CanResize() bool {
	return slices.ContainsFunc(d.hooks, func(h *Hooks) bool { return h.ContainerShrunk != nil })
}

// Shrink gives a container a smaller size, if the policy CanResize. Either way that uses up a container's number, as in Hadoop.
func (d *Driver) Shrink(c *Container, size model.Resource) {
	c.Attempt.lastNumber++
	if !d.CanResize() {
		return
	}
	change := size.Minus(c.Size)
	c.Size = size
	d.use(c.Attempt, change)
	d.hold(c.Node, change)
	for _, h := range d.hooks {
		if h.ContainerShrunk != nil {
			h.ContainerShrunk(c, change.Times(-1))
		}
	}
}
