package rm

import "yarnsim/sim"

// A thread is the one that handles events and makes the scheduling decisions. A node's update, a submission
// and a kill wait for it, and then run to their end. Other events run at once, but keep it busy all the same.
type thread struct {
	load            *load
	jobs            []sim.Handler
	freeAt, charged micros
	timer           sim.Timer
	// How many events and decisions have been charged.
	events, decisions int64
}

// onDispatcherThread has the thread run a job, which is at once if nothing has a cost.
func (rm *rmContext) onDispatcherThread(job sim.Handler) {
	if rm.load == nil {
		job.Fire()
		rm.events.Drain()
		return
	}
	rm.load.thread.jobs = append(rm.load.thread.jobs, job)
	rm.load.changed()
}

// settle charges the work of the last step, and plans the next job.
func (t *thread) settle() {
	l, rm := t.load, t.load.rm
	events, decisions := rm.events.Delivered(), rm.containers.decisions
	cost := micros(events-t.events)*l.event + micros(decisions-t.decisions)*l.decision
	t.events, t.decisions = events, decisions
	if cost > 0 && !rm.restarts.down {
		t.freeAt = max(t.freeAt, l.now()) + cost
		t.charged += cost
		l.changed()
	}
	if len(t.jobs) == 0 {
		return
	}
	if due := max(t.freeAt.floor(), rm.clock.Now()); !t.timer.IsSet() || t.timer.Time() != due {
		rm.clock.Set(&t.timer, due)
	}
}

// Fire runs the oldest job, unless a crash has emptied the queue.
func (t *thread) Fire() {
	if len(t.jobs) > 0 {
		t.runNext()
		t.load.changed()
	}
}

func (t *thread) runNext() {
	takeFirst(&t.jobs).Fire()
	t.load.rm.events.Drain()
}

// offerToScheduler queues the node's update. A node has one at most in the queue, which takes in its later reports.
func (n *node) offerToScheduler() {
	if n.rm.load == nil {
		n.rm.events.nodeUpdates.Post(n)
	} else if !n.queued {
		n.queued = true
		n.rm.onDispatcherThread(queuedNodeUpdate{n})
	}
}

type queuedNodeUpdate struct{ node *node }

func (u queuedNodeUpdate) Fire() {
	n := u.node
	n.queued = false
	if n.rm.nodes.get(n.id) == n && n.state != nodeUnhealthy {
		n.rm.events.nodeUpdates.Post(n)
	}
}
