package rm

import (
	"yarnsim/model"
	"yarnsim/schedulers"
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

// HasCosts reports whether the ResourceManager's work takes time. Then every heartbeat costs something, and none may sleep.
func HasCosts(settings *model.Settings) bool { return readCosts(settings) != costs{} }

// A load is the queues of a ResourceManager whose work takes time.
type load struct {
	costs
	rm       *rmContext
	pools    [servers]pool
	thread   thread
	idle     idleRounds
	observer model.LoadObserver
	sample   sim.Timer
	report   model.LoadReport
}

// newLoad returns nil if nothing has a cost.
func newLoad(rm *rmContext, cluster *schedulers.Cluster) *load {
	settings := cluster.Settings
	l := &load{costs: readCosts(settings), rm: rm}
	if l.costs == (costs{}) {
		return nil
	}
	l.pools[model.TrackerServer].init(l, model.TrackerServer, settings, "resource-tracker.client.thread-count", "resource-tracker.address", 8031)
	l.pools[model.MasterServer].init(l, model.MasterServer, settings, "scheduler.client.thread-count", "scheduler.address", 8030)
	l.pools[model.ClientServer].init(l, model.ClientServer, settings, "client.thread-count", "address", 8032)
	l.thread.load = l
	initBackground(&l.thread.timer, model.ManagerStep, threadRank, &l.thread)
	initBackground(&l.sample, model.EndOfMillisecond, 1, l)
	initBackground(&l.idle.resume, model.EndOfMillisecond, 1, &l.idle)
	l.idle.load = l
	if !cluster.EveryHeartbeat {
		l.idle.period = model.NodeHeartbeatInterval(settings)
	}
	l.observer = nobody{}
	if observer, listens := rm.observer.(model.LoadObserver); listens {
		l.observer = observer
	}
	return l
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

// Fire tells the observer.
func (l *load) Fire() {
	r := &l.report
	for i := range l.pools {
		r.Queued[i] = l.pools[i].queued()
	}
	r.Queued[model.Dispatcher] = len(l.thread.jobs)
	r.BusyMicros = l.busy()
	r.Decisions = l.rm.containers.decisions
	if !l.idle.skip(r) {
		l.observer.ManagerLoaded(l.rm.clock.Now(), r)
	}
}

// busy returns how long each part has worked so far.
func (l *load) busy() (busy [model.ManagerParts]int64) {
	for i := range l.pools {
		busy[i] = l.pools[i].served * int64(l.call) / int64(len(l.pools[i].freeAt))
	}
	busy[model.Dispatcher] = int64(l.thread.charged - max(0, l.thread.freeAt-l.now()))
	return busy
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
