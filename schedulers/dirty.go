package schedulers

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A dirtySet gathers what changes during a millisecond. At its end it tells the observer and
// brings the wait causes up to date.
type dirtySet struct {
	cluster    *Cluster
	observer   model.Observer
	timer      sim.Timer
	nodes      []*Node
	queues     []*Queue
	moved      []*Queue // the leaves whose usage has changed, in an order that no idle pass affects
	attempts   []*Attempt
	redefined  bool // some queue is new, or has new bounds
	everything bool // the cluster's size or its configuration has changed
	waits      waits
}

func (d *dirtySet) init(cluster *Cluster, observer model.Observer) {
	d.cluster, d.observer = cluster, observer
	d.timer.Init(model.EndOfMillisecond, 0, d)
	d.timer.Background = true
	d.waits.init(cluster)
}

func (d *dirtySet) schedule() {
	if !d.timer.IsSet() {
		d.cluster.Clock.Set(&d.timer, d.cluster.Clock.Now())
	}
}

// Reconsider says that Explainer.OwnRefusal may have changed for an attempt.
func (c *Cluster) Reconsider(a *Attempt) {
	if !a.dirty {
		a.dirty, c.dirty.attempts = true, append(c.dirty.attempts, a)
		c.dirty.schedule()
	}
}

// ReconsiderQueue says that QueueRefusal or UserRefusal may have changed for a queue.
func (c *Cluster) ReconsiderQueue(q *Queue) {
	for ; q != nil && !q.dirty; q = q.Parent {
		q.dirty, c.dirty.queues = true, append(c.dirty.queues, q)
		c.dirty.schedule()
	}
}

func (c *Cluster) redefine(q *Queue) {
	q.redefined, c.dirty.redefined = true, true
	c.ReconsiderQueue(q)
}

func (c *Cluster) touch(leaf *Queue) {
	c.Changes++
	if !leaf.moved {
		leaf.moved, c.dirty.moved = true, append(c.dirty.moved, leaf)
	}
	c.ReconsiderQueue(leaf)
}

func (c *Cluster) touchNode(node *Node) {
	c.Changes++
	if !node.dirty {
		node.dirty, c.dirty.nodes = true, append(c.dirty.nodes, node)
		c.dirty.schedule()
	}
}

// Fire ends the millisecond.
func (d *dirtySet) Fire() {
	c := d.cluster
	if d.everything {
		for _, q := range c.Queues {
			c.ReconsiderQueue(q)
		}
		c.Clock.Cancel(&d.timer)
	}
	if d.everything || d.redefined {
		d.defineQueues()
	}
	d.waits.updateRooms(d.nodes)
	for _, q := range d.moved {
		q.moved = false
		d.observer.QueueUsed(c.Clock.Now(), q.ID, &q.Usage)
	}
	d.moved = d.moved[:0]
	for _, q := range d.queues {
		q.dirty = false
		d.waits.updateQueue(q)
	}
	for _, a := range d.attempts {
		a.dirty = false
		d.waits.updateApp(a.App)
	}
	clear(d.attempts)
	d.nodes, d.queues, d.attempts, d.everything = d.nodes[:0], d.queues[:0], d.attempts[:0], false
}

// defineQueues reports the queues that have changed. They go by id, which puts parents first.
func (d *dirtySet) defineQueues() {
	d.redefined = false
	for _, q := range d.cluster.Queues {
		if !q.redefined && !d.everything {
			continue
		}
		report := model.QueueReport{ID: q.ID, Parent: -1, Path: q.Path, Guarantee: q.guarantee, Maximum: q.maximum.Min(d.cluster.Total)}
		if q.Parent != nil {
			report.Parent = q.Parent.ID
		}
		q.redefined = false
		d.observer.QueueDefined(d.cluster.Clock.Now(), &report)
	}
}
