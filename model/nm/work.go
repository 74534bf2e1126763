package nm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// This file is the Shell of a container. It is the one place that turns an amount of work into a time.

// Run implements model.Shell.
func (c *container) Run(work model.Work, status model.ExitStatus) {
	c.ExitAt(c.node.endOf(work), status)
}

// RunTask implements model.Shell.
func (c *container) RunTask(work model.Work, done *sim.Timer) {
	c.node.all.clock.Set(done, c.node.endOf(work))
}

// ExitAt implements model.Shell.
func (c *container) ExitAt(at sim.Time, status model.ExitStatus) {
	if !c.halted {
		c.status = status
		c.node.all.clock.Set(&c.exit, at)
	}
}

// Estimate implements model.Shell.
func (c *container) Estimate(length sim.Time) sim.Time { return c.node.timeFor(length) }

// endOf returns when work that is handed over now will be done. It keeps the speed that the node has now.
func (n *node) endOf(work model.Work) sim.Time {
	takes := n.timeFor(work.Length)
	if work.Part != 0 {
		takes = sim.Time(float64(takes) * work.Part)
	}
	return n.all.clock.Now() + work.Delay + takes
}

func (n *node) timeFor(length sim.Time) sim.Time {
	if n.slowdown == 0 {
		return length
	}
	return sim.Time(min(float64(length)*n.slowdown+0.5, float64(sim.EndOfTime/4)))
}
