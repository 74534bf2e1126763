package nm

import "yarnsim/sim"

// busyShare returns how much of the node's processors is in use now. A task that does not know its cores keeps its vcores busy.
func (n *node) busyShare() float32 {
	busy := float64(n.busyVCores)
	if n.hardware != nil {
		busy += max(0, n.hardware.processor.wanted)
	}
	return float32(min(busy, n.cores) / max(1, n.spec.RealCores()))
}

// heartbeatIn moves the next heartbeat, unless an exit has made it due now.
func (n *node) heartbeatIn(interval sim.Time) {
	if now := n.all.clock.Now(); n.beat.Running() && n.beat.Next() > now {
		n.beat.Start(now + interval)
	}
}
