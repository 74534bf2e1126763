package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A partition keeps a NodeManager from the ResourceManager. Its containers run on.
type partition struct {
	firstTry sim.Time   // of the call that it keeps repeating
	giveUp   *sim.Timer // nil while it makes no call, or if it never gives up
	gaveUp   bool
}

// Partition cuts a node off from the ResourceManager, or ends that.
func (all *NodeManagers) Partition(id model.NodeID, cut bool) {
	if n := all.nodes[id]; cut && n.cut == nil {
		n.cutOff()
	} else if !cut && n.cut != nil {
		n.heal()
	}
}

func (n *node) cutOff() {
	n.cut = new(partition)
	if n.beat.Running() {
		n.fault = model.FaultPartition
		n.awaitHealing(n.beat.Next())
		n.beat.Stop()
	}
}

// awaitHealing repeats a call from the given time, and stops the NodeManager when its patience is at an end.
func (n *node) awaitHealing(firstTry sim.Time) {
	all, p := n.all, n.cut
	p.firstTry = firstTry
	if p.giveUp != nil {
		all.clock.Cancel(p.giveUp)
	}
	if patience := all.retries.Patience(); patience != sim.Never {
		p.giveUp = n.post(firstTry+patience, lastTry{p, n.updater})
	}
}

// lastTry stops the NodeManager that has been calling, unless it has stopped already.
type lastTry struct {
	partition *partition
	caller    *statusUpdater
}

func (e lastTry) Fire() {
	e.partition.gaveUp = e.caller.Waiting()
	if e.partition.gaveUp {
		e.caller.node.halt(model.FaultPartition)
	}
}

// heal ends a partition. The node is heard at its next try, and one that has given up is started again.
func (n *node) heal() {
	all, p, u := n.all, n.cut, n.updater
	n.cut = nil
	if p.giveUp != nil {
		all.clock.Cancel(p.giveUp)
	}
	switch {
	case u == nil && p.gaveUp:
		n.boot(0)
	case u == nil, !u.registered && u.calling:
	case !u.registered:
		u.register(0)
	default:
		u.retryAt = p.firstTry + all.retries.NextTry(all.clock.Now()-p.firstTry)
		n.beat.Start(u.retryAt)
	}
}
