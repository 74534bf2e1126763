package results

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// burstLength is how many usages or ends are put off at most. A container loads its node twice, so that list gets more room.
const burstLength = 12288

// A burst holds the frequent reports until many can be counted in one go. Between bursts the processor's
// cache belongs to the simulation, and within one to the gauges. No two of its lists feed the same figure.
type burst struct {
	usages []queueUsage
	loads  []nodeLoad
	ends   []model.ContainerReport
}

func newBurst() burst {
	return burst{make([]queueUsage, 0, burstLength), make([]nodeLoad, 0, 3*burstLength), make([]model.ContainerReport, 0, burstLength)}
}

type queueUsage struct {
	time  sim.Time
	queue model.QueueID
	model.Usage
}

type nodeLoad struct {
	time     sim.Time
	node     model.NodeID
	changeMB int64
}

// QueueUsed implements model.Observer.
func (r *Recorder) QueueUsed(now sim.Time, queue model.QueueID, usage *model.Usage) {
	if r.burst.usages = append(r.burst.usages, queueUsage{now, queue, *usage}); len(r.burst.usages) == burstLength {
		r.catchUp()
	}
}

// ContainerAllocated implements model.Observer.
func (r *Recorder) ContainerAllocated(c *model.ContainerReport) {
	r.burst.loads = append(r.burst.loads, nodeLoad{c.Allocated, c.Node, c.Size.Memory})
}

// ContainerEnded implements model.Observer.
func (r *Recorder) ContainerEnded(c *model.ContainerReport) {
	if c.Released != sim.Never {
		r.burst.loads = append(r.burst.loads, nodeLoad{c.Released, c.Node, -c.Size.Memory})
	}
	if r.burst.ends = append(r.burst.ends, *c); len(r.burst.ends) == burstLength {
		r.catchUp()
	}
}

// catchUp counts what has been put off. It comes before anything that changes or reads the nodes or the queues.
func (r *Recorder) catchUp() {
	b := &r.burst
	for i := range b.usages {
		u := &b.usages[i]
		r.countUsage(u.time, u.queue, &u.Usage)
	}
	for _, load := range b.loads {
		r.groupOf(load.node).used.add(load.time, load.changeMB)
	}
	for i := range b.ends {
		r.countEnd(&b.ends[i])
	}
	b.usages, b.loads, b.ends = b.usages[:0], b.loads[:0], b.ends[:0]
}
