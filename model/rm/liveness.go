package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// monitors are the liveness monitors, in the order in which they run within a millisecond.
type monitors struct {
	allocation, master, finishing, lifetime, node monitor
	sweep                                         *sim.Sweep // of the nodes' heartbeats; nil if they all run
}

func (ms *monitors) init(clock *sim.Clock, settings *model.Settings) {
	const tenMinutes = 10 * sim.Minute
	allocation := settings.Millis("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", tenMinutes, 3)
	master := settings.Millis("yarn.am.liveness-monitor.expiry-interval-ms", 15*sim.Minute, 3)
	node := settings.Millis("yarn.nm.liveness-monitor.expiry-interval-ms", tenMinutes, 3)
	ms.allocation.init(clock, 0, allocation, allocation/3)
	ms.master.init(clock, 1, master, master/3)
	ms.finishing.init(clock, 2, master, master/3)
	ms.lifetime.init(clock, 3, 0, settings.Millis("yarn.resourcemanager.application-timeouts.monitor.interval-ms", 3000, 1))
	ms.node.init(clock, 4, node, node/3)
}

// A monitor looks, once a period, for what has been silent for longer than its interval. An actor whose
// pulse runs cannot be that, so only the silent ones are listed, and only a look that may find one is made.
type monitor struct {
	clock            *sim.Clock
	interval, period sim.Time
	timer            sim.Timer
	first, last      *watch // in order of since
	registrations    uint64
}

// A watch is one subject of a monitor.
type watch struct {
	monitor        *monitor // nil while it is not registered
	subject        interface{ expire() }
	order          uint64 // of registration, which is the order of expiry within one look
	since          sim.Time
	silent         bool
	previous, next *watch
}

func (m *monitor) init(clock *sim.Clock, rank uint64, interval, period sim.Time) {
	m.clock, m.interval, m.period = clock, interval, period
	m.timer.Init(model.LivenessCheck, rank, m)
}

// register starts to watch a subject that is silent from the given time.
func (m *monitor) register(w *watch, subject interface{ expire() }, since sim.Time) {
	w.unregister()
	m.registrations++
	w.monitor, w.subject, w.order = m, subject, m.registrations
	w.silentSince(since)
}

func (w *watch) unregister() {
	w.unlist()
	w.monitor = nil
}

// follow makes the watch rely on a pulse, for as long as that runs.
func (w *watch) follow(beat *sim.Pulse) {
	m, order := w.monitor, w.order
	beat.OnStop = func() {
		if w.monitor == m && w.order == order {
			w.silentSince(max(w.since, beat.Last().Time))
		}
	}
	w.heard(beat)
}

// heard notes a sign of life. A pulse that is too slow to keep its owner alive must not sleep.
func (w *watch) heard(beat *sim.Pulse) {
	switch m := w.monitor; {
	case m == nil:
	case beat.Period() > m.interval:
		w.silentSince(m.clock.Now())
		beat.Wake()
	default:
		w.unlist()
		w.since = m.clock.Now()
	}
}

func (w *watch) silentSince(since sim.Time) {
	w.unlist()
	m := w.monitor
	w.since, w.silent, w.previous = since, true, m.last
	for w.previous != nil && w.previous.since > since {
		w.previous, w.next = w.previous.previous, w.previous
	}
	if w.next != nil {
		w.next.previous = w
	} else {
		m.last = w
	}
	if w.previous != nil {
		w.previous.next = w
	} else {
		m.first = w
		m.planLook()
	}
}

func (w *watch) unlist() {
	if !w.silent {
		return
	}
	m := w.monitor
	if w.previous != nil {
		w.previous.next = w.next
	} else {
		m.first = w.next
	}
	if w.next != nil {
		w.next.previous = w.previous
	} else {
		m.last = w.previous
	}
	w.silent, w.previous, w.next = false, nil, nil
	if m.first == nil {
		m.clock.Cancel(&m.timer)
	}
}

func (m *monitor) planLook() {
	due := ((m.first.since+m.interval)/m.period + 1) * m.period
	if !m.timer.IsSet() || due < m.timer.Time() {
		m.clock.Set(&m.timer, max(due, m.clock.Now()))
	}
}

// Fire is one look.
func (m *monitor) Fire() {
	var expired []*watch
	for m.first != nil && m.clock.Now() > m.first.since+m.interval {
		expired = append(expired, m.first)
		m.first.unregister()
	}
	slices.SortFunc(expired, func(a, b *watch) int { return cmp.Compare(a.order, b.order) })
	for _, w := range expired {
		w.subject.expire()
	}
	if m.first != nil {
		m.planLook()
	}
}
