package capacity

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A deferredResize gives the queues their shares of a cluster whose size has changed. While there are no
// applications only the last size matters, so thousands of nodes can register for the price of one.
type deferredResize struct {
	cs    *scheduler
	timer sim.Timer // set while the shares lag
}

func (d *deferredResize) init(cs *scheduler) {
	d.cs = cs
	d.timer.Init(model.EndOfMillisecond-1, 0, d)
	d.timer.Background = true
}

func (d *deferredResize) request() {
	cluster := d.cs.cluster
	if d.cs.queues.root.numApps > 0 || cluster.EveryHeartbeat {
		d.Fire()
	} else if !d.lags() {
		cluster.Clock.Set(&d.timer, cluster.Clock.Now())
	}
}

func (d *deferredResize) lags() bool { return d.timer.IsSet() }

// catchUp comes before anything reads the shares of a cluster without applications.
func (d *deferredResize) catchUp() {
	if d.lags() {
		d.cs.cluster.Clock.Cancel(&d.timer)
		d.Fire()
	}
}

func (d *deferredResize) Fire() { d.cs.queues.updateClusterResource(d.cs.queues.root) }

// A leafLag holds what a leaf without applications has yet to take in. Each queue that is made on demand
// changes the shares of all its siblings, of which there may be thousands, and most are idle.
type leafLag struct {
	lags        bool
	parentLimit resource // as of the latest resize
}

// resize is leafQueue.updateClusterResource, which an idle leaf puts off.
func (q *queue) resize(parentLimit resource) {
	q.lag = leafLag{lags: true, parentLimit: parentLimit}
	if !q.isIdle() || q.cs.cluster.EveryHeartbeat {
		q.catchUp()
	}
}

// isIdle is false for a leaf without applications if one that has gone still counts there, or takes its headroom from there.
func (q *queue) isIdle() bool {
	l := &q.leaf
	return q.numApps+len(l.pending.apps)+len(l.ordering.all)+len(l.stale.readers) == 0
}

// catchUp comes before anything reads the limits of a leaf without applications.
func (q *queue) catchUp() {
	if q.lag.lags {
		q.lag.lags = false
		q.leaf.updateClusterResource(q.lag.parentLimit)
	}
}
