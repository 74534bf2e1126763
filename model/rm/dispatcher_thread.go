package rm

import "yarnsim/sim"

// A thread is that of Hadoop's AsyncDispatcher, which handles every event, or that of the scheduler's EventDispatcher, to which
// it passes the scheduler's. A node's update, a submission and a kill wait for the one and then for the other, and then run
// to their end. Other events run at once, but keep the threads busy all the same.
type thread struct {
	load            *load
	then            *thread // that its jobs go on to; nil for the scheduler's
	jobs            []sim.Handler
	freeAt, charged micros
	timer           sim.Timer
}

// onDispatcherThread has the threads run a job, which is at once if nothing has a cost.
func (rm *rmContext) onDispatcherThread(job sim.Handler) {
	if rm.load == nil {
		job.Fire()
		rm.events.Drain()
		return
	}
	rm.load.dispatcher.jobs = append(rm.load.dispatcher.jobs, job)
	rm.load.changed()
}

// settle charges the work of the last step, and plans the next job.
func (t *thread) settle(cost micros) {
	l, rm := t.load, t.load.rm
	if cost > 0 && !rm.restarts.down {
		t.freeAt = max(t.freeAt, l.now()) + cost
		t.charged += cost
		l.changed()
	}
	if len(t.jobs) == 0 {
		return
	}
	if due := max(t.freeAt.floor(), rm.awakeAt()); !t.timer.IsSet() || t.timer.Time() != due {
		rm.clock.Set(&t.timer, due)
	}
}

// isAhead reports whether it has work that lasts beyond this millisecond.
func (t *thread) isAhead() bool { return t.freeAt.floor() > t.load.rm.clock.Now() }

// busy returns how long it has worked so far.
func (t *thread) busy() micros { return t.charged - max(0, t.freeAt-t.load.now()) }

// Fire takes the oldest job, unless a crash has emptied the queue.
func (t *thread) Fire() {
	if len(t.jobs) == 0 {
		return
	}
	if next := t.then; next != nil && (len(next.jobs) > 0 || next.isAhead()) {
		next.jobs = append(next.jobs, takeFirst(&t.jobs))
	} else {
		t.runNext()
	}
	t.load.changed()
}

func (t *thread) runNext() {
	takeFirst(&t.jobs).Fire()
	t.load.rm.events.Drain()
}

// crash runs what is queued, since that was acknowledged.
func (t *thread) crash() {
	for len(t.jobs) > 0 {
		t.runNext()
	}
	t.charged, t.freeAt = t.busy(), 0
}

// watchEvents has each event counted that costs more than the dispatcher's time. A run without costs keeps its plain routes.
func (l *load) watchEvents() {
	e := &l.rm.events
	e.nodeUpdates = sim.Register(&e.Dispatcher, func(n *node) {
		l.owed.scheduler += l.schedulerEvent
		n.nodeUpdate()
	})
	e.others = sim.Register(&e.Dispatcher, func(event sim.Handler) {
		if isForScheduler(event) {
			l.owed.scheduler += l.schedulerEvent
		}
		event.Fire()
	})
	if l.entity > 0 {
		l.publishEvents()
	}
}

func isForScheduler(event sim.Handler) bool {
	switch event.(type) {
	case nodeAddedEvent, nodeRemovedEvent, nodeResizedEvent, appAddedEvent, appRemovedEvent, attemptAddedEvent, attemptRemovedEvent,
		containerExpiredEvent, containerPreemptedEvent:
		return true
	default:
		return false
	}
}

// offerToScheduler queues the node's update. A node has one at most in the queues, which takes in its later reports.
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
