package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's NodeHealthCheckerService: the health script and the check of the disks.

// A check is something that the NodeManager looks at now and then.
type check struct {
	failing bool
	seen    bool // it was failing at the last look
}

func (n *node) unhealthy() bool { return n.script.seen || n.disks.seen || n.disk.isFull() }

// FailHealthCheck makes a node's health script fail, or pass again, from its next run.
func (all *NodeManagers) FailHealthCheck(id model.NodeID, failing bool) {
	n := all.nodes[id]
	n.change(&n.script, failing, all.healthInterval, model.FaultUnhealthy)
}

// FailDisks loses the files on a node, or gives it new disks. The next check of the disks finds out.
func (all *NodeManagers) FailDisks(id model.NodeID, failing bool) {
	n := all.nodes[id]
	if failing && !n.disks.failing {
		n.loseFiles()
		n.loseCache()
	}
	n.disks.failing = failing
	if all.diskInterval > 0 {
		n.change(&n.disks, failing, all.diskInterval, model.FaultDisk)
	}
}

func (n *node) change(c *check, failing bool, period sim.Time, fault model.Fault) {
	c.failing = failing
	n.post(n.nextCheck(n.all.clock.Now(), max(period, 1)), healthCheck{n, c, fault})
}

// A healthCheck is the first look after a change.
type healthCheck struct {
	node  *node
	check *check
	fault model.Fault
}

func (e healthCheck) Fire() {
	n, c := e.node, e.check
	if n.phase != up || c.seen == c.failing {
		return
	}
	c.seen = c.failing
	if c.seen {
		n.fault = e.fault
	}
	n.beat.Wake()
}
