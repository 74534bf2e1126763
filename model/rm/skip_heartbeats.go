package rm

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// letSleep has the nodes run only the heartbeats that they or the policy need.
func (l *nodesList) letSleep(interval sim.Time) {
	l.pacer, _ = l.rm.scheduler.Policy().(schedulers.Pacer)
	l.sweep = sim.NewSweep(l.rm.clock, model.NodeHeartbeat, interval, l)
}

// Idle implements sim.Listener.
func (l *nodesList) Idle() bool { return l.pacer != nil && l.pacer.Idle() }

// Needs implements sim.Listener.
func (l *nodesList) Needs(id uint32) bool {
	n := l.known[id]
	return n != nil && (l.pacer == nil || l.pacer.Needs(n))
}
