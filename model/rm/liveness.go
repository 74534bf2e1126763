package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// monitors are the liveness monitors, in the order in which they run within a millisecond.
type monitors struct {
	allocation allocationExpirer
	master     monitor // Hadoop's AMLivelinessMonitor
	finishing  monitor // the same, for an ApplicationMaster that has unregistered
	lifetime   monitor // RMAppLifetimeMonitor
	node       monitor // NMLivelinessMonitor: a node that it finds gets the event EXPIRE, and is LOST
}

func (ms *monitors) init(rm *rmContext, settings *model.Settings) {
	const tenMinutes = 10 * sim.Minute
	allocation := settings.Millis("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", tenMinutes, 3)
	master := settings.Millis("yarn.am.liveness-monitor.expiry-interval-ms", 15*sim.Minute, 3)
	node := settings.Millis("yarn.nm.liveness-monitor.expiry-interval-ms", tenMinutes, 3)
	lifetimePeriod := settings.Millis("yarn.resourcemanager.application-timeouts.monitor.interval-ms", 3000, 1)
	ms.allocation.rm = rm
	ms.allocation.schedule.init(rm.clock, 0, allocation, allocation/3, &ms.allocation)
	ms.master.init(rm.clock, 1, master, master/3, &ms.master)
	ms.finishing.init(rm.clock, 2, master, master/3, &ms.finishing)
	ms.lifetime.init(rm.clock, 3, 0, lifetimePeriod, &ms.lifetime)
	ms.node.init(rm.clock, 4, node, node/3, &ms.node)
}

func (ms *monitors) schedules() []*lookSchedule {
	return []*lookSchedule{&ms.allocation.schedule, &ms.master.lookSchedule, &ms.finishing.lookSchedule, &ms.lifetime.lookSchedule, &ms.node.lookSchedule}
}

// A lookSchedule is the rule of Hadoop's AbstractLivelinessMonitor: it looks once a period, and expires what has
// been silent for strictly longer than its interval. Only a look that may find something is made.
type lookSchedule struct {
	clock            *sim.Clock
	interval, period sim.Time
	origin           sim.Time // the looks fall whole periods after it
	look             sim.Handler
	timer            sim.Timer
	// During a pause of the JVM it is held, and may miss a look.
	held, missed bool
	heldSince    sim.Time
}

func (s *lookSchedule) init(clock *sim.Clock, rank uint64, interval, period sim.Time, look sim.Handler) {
	s.clock, s.interval, s.period, s.look = clock, interval, period, look
	s.timer.Init(model.LivenessCheck, rank, sim.Func(s.lookUnlessHeld))
}

func (s *lookSchedule) lookUnlessHeld() {
	if s.held {
		s.missed = true
	} else {
		s.look.Fire()
	}
}

func (s *lookSchedule) hold() { s.held, s.missed, s.heldSince = true, false, s.clock.Now() }

// release reports whether a look was due meanwhile, even one that was not planned.
func (s *lookSchedule) release() (late bool) {
	s.held = false
	return s.missed || s.firstLookAfter(s.heldSince-1) < s.clock.Now()
}

// lookLate makes the look that was missed. The thread then sleeps a whole period, which moves all later looks.
func (s *lookSchedule) lookLate() {
	s.origin = s.clock.Now()
	s.cancelLook()
	s.look.Fire()
}

func (s *lookSchedule) firstLookAfter(t sim.Time) sim.Time {
	if t < s.origin {
		return s.origin
	}
	return s.origin + ((t-s.origin)/s.period+1)*s.period
}

func (s *lookSchedule) hasExpired(silentSince sim.Time) bool {
	return s.clock.Now() > silentSince+s.interval
}

// planLook makes sure of the first look at which something that is silent since a time has expired.
func (s *lookSchedule) planLook(silentSince sim.Time) {
	due := s.firstLookAfter(silentSince + s.interval)
	if !s.timer.IsSet() || due < s.timer.Time() {
		s.clock.Set(&s.timer, max(due, s.clock.Now()))
	}
}

func (s *lookSchedule) cancelLook() { s.clock.Cancel(&s.timer) }

// A monitor expires the subjects that have been silent for too long. An actor whose
// pulse runs is not silent, even while that sleeps, so only the others are listed.
type monitor struct {
	lookSchedule
	first, last   *watch // in order of since
	registrations uint64
}

// A watch is one subject of a monitor.
type watch struct {
	monitor        *monitor // nil while it is not registered
	silent         bool
	since          sim.Time // its last sign of life
	order          uint64   // of registration, which is the order of expiry within one look
	subject        expirable
	previous, next *watch
}

type expirable interface{ expire() }

// register starts to watch a subject that is silent from the given time.
func (m *monitor) register(w *watch, subject expirable, since sim.Time) {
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
	beat.OnStop = pulseStopped{w, beat, w.monitor, w.order}
	w.heard(beat)
}

// pulseStopped counts only for the registration that followed the pulse.
type pulseStopped struct {
	watch   *watch
	beat    *sim.Pulse
	monitor *monitor
	order   uint64
}

func (e pulseStopped) Fire() {
	if w := e.watch; w.monitor == e.monitor && w.order == e.order {
		w.silentSince(max(w.since, e.beat.Last().Time))
	}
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

// isUnheard reports whether the subject is alive, and yet nothing of it has got through for the whole interval.
func (w *watch) isUnheard() bool {
	return w.monitor != nil && !w.silent && w.monitor.hasExpired(w.since)
}

func (w *watch) silentSince(since sim.Time) {
	w.unlist()
	m := w.monitor
	w.since = since
	w.silent = true
	var next *watch
	previous := m.last
	for previous != nil && previous.since > since {
		previous, next = previous.previous, previous
	}
	m.join(previous, w)
	m.join(w, next)
	if m.first == w {
		m.planLook(since)
	}
}

func (w *watch) unlist() {
	if !w.silent {
		return
	}
	m := w.monitor
	m.join(w.previous, w.next)
	w.silent = false
	w.previous, w.next = nil, nil
	if m.first == nil {
		m.cancelLook()
	}
}

// join makes two watches neighbours. Nil stands for an end of the list.
func (m *monitor) join(previous, next *watch) {
	if previous == nil {
		m.first = next
	} else {
		previous.next = next
	}
	if next == nil {
		m.last = previous
	} else {
		next.previous = previous
	}
}

// Fire is one look.
func (m *monitor) Fire() {
	var expired []*watch
	for m.first != nil && m.hasExpired(m.first.since) {
		expired = append(expired, m.first)
		m.first.unregister()
	}
	slices.SortFunc(expired, func(a, b *watch) int { return cmp.Compare(a.order, b.order) })
	for _, w := range expired {
		w.subject.expire()
	}
	if m.first != nil {
		m.planLook(m.first.since)
	}
}
