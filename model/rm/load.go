package rm

import (
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const callCostKey = "yarnsim.rm.call-us"

// micros is a time or a span in microseconds. Costs are shorter than the clock's millisecond, and add up.
type micros int64

func microsOf(t sim.Time) micros { return micros(t) * 1000 }
func (t micros) floor() sim.Time { return sim.Time(t / 1000) }

// costs are how long the ResourceManager's own work takes.
type costs struct{ read, call, adminCall, event, schedulerEvent, decision, entity micros }

func readCosts(settings *model.Settings) costs {
	read := func(key string, fallback micros) micros {
		cost := settings.Int(key, int64(fallback))
		if cost < 0 || micros(cost) > microsOf(sim.Minute) {
			settings.Refuse(key, "must be from 0 to 60000000 microseconds, not %d", cost)
			return 0
		}
		return micros(cost)
	}
	c := costs{read: read("yarnsim.rm.read-us", 0), call: read(callCostKey, 0), event: read("yarnsim.rm.event-us", 0),
		schedulerEvent: read("yarnsim.rm.scheduler-event-us", 0), decision: read("yarnsim.rm.decision-us", 0), entity: read(entityCostKey, 0)}
	c.adminCall = read("yarnsim.rm.admin-call-us", c.call)
	if c.entity > 0 && readPublishers(settings) == (publishers{}) {
		settings.Warn(entityCostKey, "has no effect: the ResourceManager publishes only with %s and %s", timelineKey, publisherKey)
		c.entity = 0
	}
	return c
}

// costOf returns how long a call holds a handler of a server.
func (c *costs) costOf(server model.ManagerPart) micros {
	if server == model.AdminServer {
		return c.adminCall
	}
	return c.call
}

// HasCosts reports whether the ResourceManager's work takes time. Then every heartbeat costs something, and none may sleep.
func HasCosts(settings *model.Settings) bool { return readCosts(settings) != costs{} }

// A load is the queues of a ResourceManager whose work takes time.
type load struct {
	costs
	publishers
	rm                    *rmContext
	servers               [servers]server
	dispatcher, scheduler thread
	// owed is what the threads have yet to be charged, besides the events and decisions that are not counted here.
	owed              struct{ dispatcher, scheduler micros }
	events, decisions int64

	idle     idleRounds
	observer model.LoadObserver
	sample   sim.Timer
	report   model.LoadReport
}

// newLoad returns nil if nothing has a cost.
func newLoad(rm *rmContext, cluster *schedulers.Cluster) *load {
	settings := cluster.Settings
	costs := readCosts(settings)
	warnOfIdleQueues(settings, &costs)
	if !HasCosts(settings) {
		return nil
	}
	l := &load{costs: costs, publishers: readPublishers(settings), rm: rm}
	for part := range servers {
		l.servers[part].init(l, part, settings)
	}
	l.dispatcher.load, l.dispatcher.then = l, &l.scheduler
	l.scheduler.load = l
	initBackground(&l.dispatcher.timer, model.ManagerStep, dispatcherRank, &l.dispatcher)
	initBackground(&l.scheduler.timer, model.ManagerStep, schedulerRank, &l.scheduler)
	initBackground(&l.sample, model.EndOfMillisecond, 1, l)
	initBackground(&l.idle.resume, model.EndOfMillisecond, 1, &l.idle)
	l.watchEvents()
	l.idle.load = l
	if !cluster.EveryHeartbeat && l.servers[model.TrackerServer].rules.FairKey == "" { // a fair queue remembers each call
		l.idle.period = model.NodeHeartbeatInterval(settings)
	}
	l.observer = nobody{}
	if observer, listens := rm.observer.(model.LoadObserver); listens {
		l.observer = observer
	}
	return l
}

// warnOfIdleQueues tells of a fair queue in which no call will ever wait.
func warnOfIdleQueues(settings *model.Settings, c *costs) {
	for part := range model.AdminServer {
		if _, rules := readServer(settings, part, c.call); rules.FairKey != "" && c.call == 0 {
			settings.Warn(rules.FairKey, "has no effect while calls take no time: set %s", callCostKey)
		}
	}
}

type nobody struct{}

func (nobody) ManagerLoaded(sim.Time, *model.LoadReport) {}

// initBackground prepares a timer that promises nothing: heartbeats keep the queues busy in a stuck run too.
func initBackground(t *sim.Timer, kind sim.Kind, rank uint64, handler sim.Handler) {
	t.Init(kind, rank, handler)
	t.Background = true
}

func (l *load) now() micros { return microsOf(l.rm.clock.Now()) }

// changed has the observer told at the end of the millisecond.
func (l *load) changed() {
	if !l.sample.IsSet() {
		l.rm.clock.Set(&l.sample, l.rm.clock.Now())
	}
}

// settle charges the work of the last step.
func (l *load) settle() {
	events, decisions := l.rm.events.Delivered(), l.rm.containers.decisions
	l.dispatcher.settle(l.owed.dispatcher + micros(events-l.events)*l.event)
	l.scheduler.settle(l.owed.scheduler + micros(decisions-l.decisions)*l.decision)
	l.owed.dispatcher, l.owed.scheduler = 0, 0
	l.events, l.decisions = events, decisions
}

// Fire tells the observer.
func (l *load) Fire() {
	r := &l.report
	for part := range servers {
		r.Queued[part] = l.servers[part].queue.Len()
		r.Queued[part.Readers()] = l.servers[part].unread
	}
	r.Queued[model.Dispatcher], r.Queued[model.Scheduler] = len(l.dispatcher.jobs), len(l.scheduler.jobs)
	r.BusyMicros = l.busy()
	r.Decisions = l.rm.containers.decisions
	if !l.idle.skip(r) {
		l.observer.ManagerLoaded(l.rm.clock.Now(), r)
	}
}

// busy returns how long each part has worked so far.
func (l *load) busy() (busy [model.ManagerParts]int64) {
	for part := range servers {
		s := &l.servers[part]
		busy[part] = s.served * int64(s.cost) / int64(len(s.freeAt))
		busy[part.Readers()] = s.read * int64(l.read) / int64(len(s.readers))
	}
	busy[model.Dispatcher], busy[model.Scheduler] = int64(l.dispatcher.busy()), int64(l.scheduler.busy())
	return busy
}

func (l *load) timers() []*sim.Timer {
	timers := []*sim.Timer{&l.dispatcher.timer, &l.scheduler.timer}
	for part := range servers {
		s := &l.servers[part]
		timers = append(timers, &s.timer)
		for i := range s.readers {
			timers = append(timers, &s.readers[i].timer)
		}
	}
	return timers
}

// crash fails the calls under way.
func (l *load) crash() {
	for part := range servers {
		l.servers[part].crash()
	}
	l.scheduler.crash()
	l.dispatcher.crash()
	l.changed()
}

// start is that of a new ResourceManager.
func (l *load) start() {
	for part := range servers {
		l.servers[part].start()
	}
}
