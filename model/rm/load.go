package rm

import (
	"strconv"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// micros is a time or a span in microseconds. Costs are shorter than the clock's millisecond, and add up.
type micros int64

func microsOf(t sim.Time) micros { return micros(t) * 1000 }
func (t micros) floor() sim.Time { return sim.Time(t / 1000) }

// costs are how long the ResourceManager's own work takes.
type costs struct{ call, event, decision micros }

func readCosts(settings *model.Settings) costs {
	read := func(key string) micros {
		cost := settings.Int(key, 0)
		if cost < 0 || micros(cost) > microsOf(sim.Minute) {
			settings.Refuse(key, "must be from 0 to 60000000 microseconds, not %d", cost)
			return 0
		}
		return micros(cost)
	}
	return costs{read("yarnsim.rm.call-us"), read("yarnsim.rm.event-us"), read("yarnsim.rm.decision-us")}
}

// HasCosts reports whether the ResourceManager's work takes time. Then no heartbeat is idle, and all must run.
func HasCosts(settings *model.Settings) bool { return readCosts(settings) != costs{} }

// A load is the queues of a ResourceManager whose work takes time.
type load struct {
	costs
	manager  *Manager
	pools    [servers]pool
	thread   thread
	observer model.LoadObserver // nil if nobody listens
	sample   sim.Timer
	report   model.LoadReport
}

// newLoad returns nil if nothing has a cost.
func newLoad(m *Manager, settings *model.Settings) *load {
	l := &load{costs: readCosts(settings), manager: m}
	if l.costs == (costs{}) {
		return nil
	}
	l.pools[model.TrackerServer].init(l, model.TrackerServer, settings, "resource-tracker.client.thread-count", "resource-tracker.address", 8031)
	l.pools[model.MasterServer].init(l, model.MasterServer, settings, "scheduler.client.thread-count", "scheduler.address", 8030)
	l.pools[model.ClientServer].init(l, model.ClientServer, settings, "client.thread-count", "address", 8032)
	l.thread.load = l
	initBackground(&l.thread.timer, model.ManagerStep, threadRank, &l.thread)
	initBackground(&l.sample, model.EndOfMillisecond, 1, l)
	l.observer, _ = m.observer.(model.LoadObserver)
	return l
}

// initBackground prepares a timer that promises nothing: heartbeats keep the queues busy in a stuck run too.
func initBackground(t *sim.Timer, kind sim.Kind, rank uint64, handler sim.Handler) {
	t.Init(kind, rank, handler)
	t.Background = true
}

func (l *load) now() micros { return microsOf(l.manager.clock.Now()) }

// changed has the observer told at the end of the millisecond.
func (l *load) changed() {
	if l.observer != nil && !l.sample.IsSet() {
		l.manager.clock.Set(&l.sample, l.manager.clock.Now())
	}
}

// Fire tells the observer.
func (l *load) Fire() {
	r, t := &l.report, &l.thread
	for i := range l.pools {
		p := &l.pools[i]
		r.Queued[i], r.BusyMicros[i] = p.queued(), p.served*int64(l.call)/int64(len(p.freeAt))
	}
	r.Queued[model.Dispatcher], r.BusyMicros[model.Dispatcher] = len(t.jobs), int64(t.charged-max(0, t.freeAt-l.now()))
	r.Decisions = l.manager.decisions
	l.observer.ManagerLoaded(l.manager.clock.Now(), r)
}

// crash fails the calls under way. What the dispatcher has queued was acknowledged, so it is handled first.
func (l *load) crash() {
	for i := range l.pools {
		l.pools[i].crash()
	}
	for len(l.thread.jobs) > 0 {
		l.thread.runNext()
	}
	l.thread.charged -= max(0, l.thread.freeAt-l.now())
	l.thread.freeAt = 0
	l.changed()
}

// A pool is the handlers of one RPC server and their call queue. A call takes effect when its handler is done.
type pool struct {
	load      *load
	freeAt    []micros // of each handler; they take turns, as all calls take equally long
	next      int
	calls     []timedCall // with a handler, then in the queue, then waiting for room in it
	served    int64
	queueSize int
	backsOff  bool // a full queue turns a call away
	timer     sim.Timer
}

type timedCall struct {
	*call
	done sim.Time
}

func (p *pool) init(l *load, server model.ManagerPart, settings *model.Settings, threadsKey, addressKey string, usualPort int) {
	const prefix = "yarn.resourcemanager."
	count := func(key string, fallback int64) int {
		n := settings.Int(key, fallback)
		if n < 1 || n > 10_000 {
			settings.Refuse(key, "must be from 1 to 10000, not %d", n)
			return 1
		}
		return int(n)
	}
	port := strconv.Itoa(usualPort)
	if address := settings.String(prefix+addressKey, ""); strings.Contains(address, ":") {
		port = address[strings.LastIndexByte(address, ':')+1:]
	}
	p.load, p.freeAt = l, make([]micros, count(prefix+threadsKey, 50))
	p.queueSize = len(p.freeAt) * count("ipc.server.handler.queue.size", 100)
	p.backsOff = settings.Bool("ipc."+port+".backoff.enable", false) || settings.Bool("ipc.backoff.enable", false)
	initBackground(&p.timer, model.ManagerStep, poolRank+uint64(server), p)
}

func (p *pool) queued() int { return min(max(0, len(p.calls)-len(p.freeAt)), p.queueSize) }

func (p *pool) take(c *call) {
	l := p.load
	if l.changed(); p.queued() == p.queueSize {
		if l.report.Overflows++; p.backsOff {
			l.manager.retry(c)
			return
		}
	}
	done := max(p.freeAt[p.next], l.now()) + l.call
	p.freeAt[p.next], p.next = done, (p.next+1)%len(p.freeAt)
	if p.calls = append(p.calls, timedCall{c, done.floor()}); !p.timer.IsSet() {
		l.manager.clock.Set(&p.timer, p.calls[0].done)
	}
}

// Fire ends the oldest call.
func (p *pool) Fire() {
	c := p.calls[0]
	if p.calls[0], p.calls = (timedCall{}), p.calls[1:]; len(p.calls) > 0 {
		p.load.manager.clock.Set(&p.timer, p.calls[0].done)
	}
	p.served++
	if p.load.changed(); c.waiting() {
		c.serve()
	}
}

func (p *pool) crash() {
	m, calls := p.load.manager, p.calls
	m.clock.Cancel(&p.timer)
	clear(p.freeAt)
	p.calls = nil
	for _, c := range calls {
		m.try(c.call)
	}
}

// A thread is the one that handles events and makes the scheduling decisions. A node's update, a submission
// and a kill wait for it, and then run to their end. Other events run at once, but keep it busy all the same.
type thread struct {
	load            *load
	jobs            []func()
	freeAt, charged micros
	timer           sim.Timer
	// How many events and decisions have been charged.
	events, decisions int64
}

// enqueue has the thread run a job, which is at once if nothing has a cost.
func (m *Manager) enqueue(job func()) {
	if m.load == nil {
		job()
		m.dispatcher.Drain()
		return
	}
	t := &m.load.thread
	t.jobs = append(t.jobs, job)
	t.load.changed()
}

// settle charges the work of the last step, and plans the next job.
func (t *thread) settle() {
	l, m := t.load, t.load.manager
	events := m.dispatcher.Delivered()
	cost := micros(events-t.events)*l.event + micros(m.decisions-t.decisions)*l.decision
	if t.events, t.decisions = events, m.decisions; cost > 0 && !m.down {
		t.freeAt, t.charged = max(t.freeAt, l.now())+cost, t.charged+cost
		l.changed()
	}
	if len(t.jobs) > 0 {
		if due := max(t.freeAt.floor(), m.clock.Now()); !t.timer.IsSet() || t.timer.Time() != due {
			m.clock.Set(&t.timer, due)
		}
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
	job := t.jobs[0]
	t.jobs[0], t.jobs = nil, t.jobs[1:]
	job()
	t.load.manager.dispatcher.Drain()
}

// offerToScheduler queues the node's update. A node has one at most in the queue, which takes in its later reports.
func (n *node) offerToScheduler() {
	m := n.manager
	if m.load == nil {
		m.nodeUpdates.Post(n)
	} else if !n.offered {
		n.offered = true
		m.enqueue(func() {
			if n.offered = false; m.nodes[n.id] == n && n.state != nodeUnhealthy {
				m.nodeUpdates.Post(n)
			}
		})
	}
}
