package nm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// Crash makes a node die without a word, and its containers with it. It reports whether the node was running.
func (f *Fleet) Crash(id model.NodeID, fault model.Fault) bool {
	n := f.nodes[id]
	if n.phase == down {
		return false
	}
	n.halt(fault)
	return true
}

// ShutDown is like Crash, but the NodeManager tells the ResourceManager if it can.
func (f *Fleet) ShutDown(id model.NodeID, fault model.Fault) bool {
	n := f.nodes[id]
	connected := n.beat.Running()
	wasRunning := f.Crash(id, fault)
	if connected {
		f.Tracker.UnregisterNode(id)
	}
	return wasRunning
}

// KeepsContainers reports whether containers outlive StopManager.
func (f *Fleet) KeepsContainers() bool { return f.keepOnRestart }

// StopManager stops a NodeManager until Start, and reports whether it was running. Unless it keeps its containers, this is ShutDown.
func (f *Fleet) StopManager(id model.NodeID) bool {
	n := f.nodes[id]
	switch {
	case n.phase != up:
		return false
	case !f.keepOnRestart:
		return f.ShutDown(id, model.FaultShutdown)
	}
	n.ended = slices.Concat(n.updater.status.Ended, n.ended) // those of a heartbeat that has no reply yet
	n.phase, n.fault, n.updater = restarting, model.FaultShutdown, nil
	n.beat.Stop()
	return true
}

// Slow makes work that starts on a node take longer by a factor. 1 is the usual speed.
func (f *Fleet) Slow(id model.NodeID, factor float64) { f.nodes[id].slowdown = factor }

// Desync gives a node's next heartbeat a stale response id, which the ResourceManager takes for a reboot.
func (f *Fleet) Desync(id model.NodeID) {
	if n := f.nodes[id]; n.phase == up {
		n.updater.outOfStep, n.fault = true, model.FaultReboot
		n.beat.Wake()
	}
}

// A check is something that the NodeManager looks at now and then.
type check struct {
	failing bool
	seen    bool // it was failing at the last look
}

func (n *node) unhealthy() bool { return n.script.seen || n.disks.seen }

// FailHealthCheck makes a node's health script fail, or pass again, from its next run.
func (f *Fleet) FailHealthCheck(id model.NodeID, failing bool) {
	n := f.nodes[id]
	n.change(&n.script, failing, f.healthInterval, model.FaultUnhealthy)
}

// FailDisks loses the files on a node, or gives it new disks. The next check of the disks finds out.
func (f *Fleet) FailDisks(id model.NodeID, failing bool) {
	n := f.nodes[id]
	if failing && !n.disks.failing {
		n.loseFiles()
		n.shared = nil
	}
	if n.disks.failing = failing; f.diskInterval > 0 {
		n.change(&n.disks, failing, f.diskInterval, model.FaultDisk)
	}
}

func (n *node) change(c *check, failing bool, period sim.Time, fault model.Fault) {
	c.failing = failing
	n.at(n.nextCheck(n.fleet.clock.Now(), max(period, 1)), func() {
		if n.phase == up && c.seen != c.failing {
			if c.seen = c.failing; c.seen {
				n.fault = fault
			}
			n.beat.Wake()
		}
	})
}

// A partition keeps a NodeManager from the ResourceManager. Its containers run on.
type partition struct {
	firstTry sim.Time   // of the call that it keeps repeating
	giveUp   *sim.Timer // nil while it makes no call, or if it never gives up
	gaveUp   bool
}

// Partition cuts a node off from the ResourceManager, or ends that.
func (f *Fleet) Partition(id model.NodeID, cut bool) {
	if n := f.nodes[id]; cut && n.cut == nil {
		n.cutOff()
	} else if !cut && n.cut != nil {
		n.heal()
	}
}

func (n *node) cutOff() {
	if n.cut = new(partition); n.beat.Running() {
		n.fault = model.FaultPartition
		n.awaitHealing(n.beat.Next())
		n.beat.Stop()
	}
}

// awaitHealing repeats a call from the given time, and stops the NodeManager when its patience is at an end.
func (n *node) awaitHealing(firstTry sim.Time) {
	f, p, u := n.fleet, n.cut, n.updater
	if p.firstTry = firstTry; p.giveUp != nil {
		f.clock.Cancel(p.giveUp)
	}
	if f.patience >= 0 {
		p.giveUp = n.at(firstTry+min(f.patience, sim.EndOfTime/4), func() {
			if p.gaveUp = n.updater == u; p.gaveUp {
				n.halt(model.FaultPartition)
			}
		})
	}
}

// heal ends a partition. The node is heard at its next try, and one that has given up is started again.
func (n *node) heal() {
	f, p, u := n.fleet, n.cut, n.updater
	if n.cut = nil; p.giveUp != nil {
		f.clock.Cancel(p.giveUp)
	}
	switch {
	case u == nil && p.gaveUp:
		n.boot(0)
	case u == nil, !u.registered && u.calling:
	case !u.registered:
		u.register(0)
	default:
		tries := (max(f.clock.Now()-p.firstTry, 0) + f.retryInterval - 1) / f.retryInterval
		u.retryAt = p.firstTry + tries*f.retryInterval
		n.beat.Start(u.retryAt)
	}
}
