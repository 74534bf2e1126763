package nm

import (
	"yarnsim/model"
)

// Crash makes a node die without a word, and its containers with it. It reports whether the node was running.
func (all *NodeManagers) Crash(id model.NodeID, fault model.Fault) bool {
	n := all.nodes[id]
	if n.phase == down {
		return false
	}
	n.halt(fault)
	return true
}

// ShutDown is like Crash, but the NodeManager tells the ResourceManager if it can.
func (all *NodeManagers) ShutDown(id model.NodeID, fault model.Fault) bool {
	n := all.nodes[id]
	connected := n.beat.Running()
	wasRunning := all.Crash(id, fault)
	if connected {
		n.tracker.UnregisterNode(id)
	}
	return wasRunning
}

// KeepsContainers reports whether containers outlive StopManager.
func (all *NodeManagers) KeepsContainers() bool { return all.keepOnRestart }

// StopManager stops a NodeManager until Start, and reports whether it was running. Unless it keeps its containers, this is ShutDown.
func (all *NodeManagers) StopManager(id model.NodeID) bool {
	n := all.nodes[id]
	switch {
	case n.phase != up:
		return false
	case !all.keepOnRestart:
		return all.ShutDown(id, model.FaultShutdown)
	}
	n.phase = restarting
	n.fault = model.FaultShutdown
	n.updater = nil
	n.beat.Stop()
	return true
}

// Slow makes work that starts on a node take longer by a factor. 1 is the usual speed.
func (all *NodeManagers) Slow(id model.NodeID, factor float64) { all.nodes[id].slowdown = factor }

// Desync gives a node's next heartbeat a stale response id, which the ResourceManager takes for a reboot.
func (all *NodeManagers) Desync(id model.NodeID) {
	if n := all.nodes[id]; n.phase == up {
		n.updater.outOfStep = true
		n.fault = model.FaultReboot
		n.beat.Wake()
	}
}
