package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// When the ResourceManager's work has a cost, every heartbeat of a node has one, and so none may sleep. But on a
// cluster without applications each round of heartbeats is like the last. This file runs one such round, and
// charges the others up to the next event at once.

// leastIdleRounds is how many rounds are worth skipping.
const leastIdleRounds = 60

// idleRounds watches the reports of the load. A round begins at each multiple of the heartbeat interval.
type idleRounds struct {
	load   *load
	period sim.Time // 0 if every round must run
	// previous is the latest report, and start the first of the current round.
	previous, start loadSample
	alike           int // rounds in a row with nothing but heartbeats, and no queue at the end of any millisecond
	// These are for the end of the rounds that are being skipped.
	resume   sim.Timer
	boundary model.LoadReport
}

type loadSample struct {
	at     sim.Time
	report model.LoadReport
	served int64 // calls of nodes
}

// skip comes before each report. It returns true if it has begun to skip rounds, and has reported in the caller's place.
func (r *idleRounds) skip(report *model.LoadReport) bool {
	if r.period == 0 {
		return false
	}
	rm := r.load.rm
	now := loadSample{rm.clock.Now(), *report, r.load.servers[model.TrackerServer].served}
	previous, start := r.previous, r.start
	r.previous = now
	if !rm.apps.isEmpty() {
		r.alike = 0
		return false
	}
	if report.Queued != [model.ManagerParts]int{} {
		r.alike = 0
	}
	if now.at/r.period == previous.at/r.period {
		return false
	}
	r.start = now
	rounds := r.roundsToNextEvent()
	if rounds < leastIdleRounds {
		r.alike = 0
		return false
	}
	r.alike++
	if r.alike < 3 { // the first has only begun, and the second may still have brought news
		return false
	}
	r.jump(rounds, previous, start, now)
	return true
}

// roundsToNextEvent is 0 while a call or a job is under way.
func (r *idleRounds) roundsToNextEvent() int64 {
	clock := r.load.rm.clock
	if r.load.dispatcher.isAhead() || r.load.scheduler.isAhead() {
		return 0
	}
	return int64((clock.NextOtherThan(model.NodeHeartbeat) - 1 - clock.Now()) / r.period)
}

// jump charges the rounds. The observer spreads work evenly between two reports, so it gets one at the
// start of the first skipped round and one at the end of the last, and each whole round has its due.
func (r *idleRounds) jump(rounds int64, previous, start, now loadSample) {
	l, span := r.load, sim.Time(rounds)*r.period
	boundary := now.at / r.period * r.period
	r.boundary = now.report
	for part, busy := range now.report.BusyMicros {
		sinceBoundary := (busy - previous.report.BusyMicros[part]) * int64(now.at-boundary) / int64(now.at-previous.at)
		r.boundary.BusyMicros[part] -= sinceBoundary
	}
	l.observer.ManagerLoaded(boundary, &r.boundary)

	before := l.busy()
	tracker, calls := &l.servers[model.TrackerServer], rounds*(now.served-start.served)
	tracker.read += calls
	tracker.served += calls
	work := func(part model.ManagerPart) micros {
		return micros(rounds * (now.report.BusyMicros[part] - start.report.BusyMicros[part]))
	}
	l.dispatcher.charged += work(model.Dispatcher)
	l.scheduler.charged += work(model.Scheduler)
	for part, busy := range l.busy() {
		r.boundary.BusyMicros[part] += busy - before[part]
	}
	for _, n := range l.rm.nodes.byID {
		if n != nil {
			n.beat.Skip(rounds)
		}
	}
	l.rm.clock.Set(&r.resume, now.at+span)
}

// Fire ends the skipped rounds.
func (r *idleRounds) Fire() {
	l := r.load
	l.observer.ManagerLoaded(l.rm.clock.Now()/r.period*r.period, &r.boundary)
	r.alike = 0
	l.changed()
}
