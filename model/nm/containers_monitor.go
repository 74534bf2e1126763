package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is Hadoop's ContainersMonitorImpl, which kills the processes that take more memory than their containers have.

func (c *container) isOverLimit() bool { return int64(c.token.PeakMemoryMB) > c.token.Size.Memory }

// monitor finds a process that is over its limit from its launch: at the first look if it takes
// more than twice the limit, else at the second, since a young process gets some grace.
func (c *container) monitor() {
	n := c.node
	period := n.all.monitorInterval
	if period <= 0 {
		return
	}
	due := n.nextCheck(n.all.clock.Now()+1, period)
	if int64(c.token.PeakMemoryMB) <= 2*c.token.Size.Memory {
		due += period
	}
	n.post(due, overLimit{n.all, c.id})
}

// overLimit is the look that finds the container.
type overLimit struct {
	all *NodeManagers
	id  sim.RecordID
}

func (e overLimit) Fire() {
	switch c := e.all.live(e.id); {
	case c == nil:
	case c.node.phase == restarting:
		c.node.whenBack = append(c.node.whenBack, monitorAgain(e))
	default:
		c.token.Blame(model.FaultMemory)
		c.stop(model.ExitExceededMemory)
	}
}

// monitorAgain follows a restart, which has made the monitor forget what it had seen.
type monitorAgain overLimit

func (e monitorAgain) Fire() {
	if c := e.all.live(e.id); c != nil {
		c.monitor()
	}
}
