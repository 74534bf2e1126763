package rm

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/ipc"
	"yarnsim/sim"
)

// This file is a pause of the ResourceManager's JVM, as for a long garbage collection. Its callers wait, its timers
// come late, and its monitors then find that nobody has been heard of. A run with a pause must run every heartbeat.

// thawRank puts the end of a pause after the scripted events of its millisecond, and before all that it has held up.
const thawRank = 1 << 52

// A process is the JVM of one ResourceManager. It may stay paused after another has taken over.
type process struct {
	restarts *restarts
	index    int64
	thaw     sim.Timer // set while it is paused
	held     []*heldCall
}

// A heldCall has been sent to a process that is paused.
type heldCall struct {
	call     *call
	timeout  *sim.Timer // nil if its caller waits for ever
	timedOut bool
}

func (p *process) isFrozen() bool { return p.thaw.IsSet() }

// Pause stops the active ResourceManager for a time, and reports whether there is one.
func (s *AdminService) Pause(length sim.Time) bool {
	r := &s.rm.restarts
	if !r.down {
		r.freeze(s.rm.clock.Now() + length)
	}
	return !r.down
}

// awakeAt returns the first time at which the active ResourceManager can do anything.
func (rm *rmContext) awakeAt() sim.Time { return max(rm.clock.Now(), rm.scheduler.FrozenUntil) }

// whenAwake runs something at once, or else at the end of the pause, or when that has become an outage.
func (r *restarts) whenAwake(errand func()) {
	if r.frozen {
		r.errands = append(r.errands, errand)
	} else {
		errand()
	}
}

func (r *restarts) runErrands() {
	for len(r.errands) > 0 {
		takeFirst(&r.errands)()
		r.rm.events.Drain()
	}
}

// freeze begins a pause. During one it can only put off the end.
func (r *restarts) freeze(until sim.Time) {
	rm := r.rm
	until = max(until, rm.awakeAt())
	rm.clock.Set(&r.processes[r.active].thaw, until)
	rm.scheduler.FrozenUntil = until
	for _, timer := range rm.timers() {
		rm.postpone(timer, until)
	}
	if r.frozen {
		return
	}
	r.frozen = true
	for _, schedule := range rm.monitors.schedules() {
		schedule.hold()
	}
	r.reviewWaits()
	r.election.review()
}

// timers returns those of the ResourceManager's own threads, but for the policy's and the monitors'.
func (rm *rmContext) timers() []*sim.Timer {
	timers := []*sim.Timer{&rm.restarts.pauseEnd, &rm.restarts.writeOffDue, &rm.store.timer}
	for _, task := range rm.launcher.running {
		timers = append(timers, &task.timer)
	}
	for _, n := range rm.nodes.byID {
		if n != nil && n.decommissioning != nil {
			timers = append(timers, &n.decommissioning.poll)
		}
	}
	if rm.load != nil {
		timers = append(timers, rm.load.timers()...)
	}
	return timers
}

func (rm *rmContext) postpone(timer *sim.Timer, until sim.Time) {
	if timer.IsSet() && timer.Time() < until {
		rm.clock.Set(timer, until)
	}
}

func (r *restarts) reviewWaits() {
	for a := range r.rm.apps.live {
		a.reviewWait()
	}
}

// unfreeze says that the active ResourceManager is no longer a paused one. It returns the monitors that have missed a look.
func (r *restarts) unfreeze() (late []*lookSchedule) {
	r.frozen = false
	r.rm.scheduler.FrozenUntil = 0
	for _, schedule := range r.rm.monitors.schedules() {
		if schedule.release() {
			late = append(late, schedule)
		}
	}
	return late
}

// Fire ends the pause. A process that has been deposed meanwhile does nothing with what it knew.
func (p *process) Fire() {
	r := p.restarts
	if r.frozen && r.active == p.index {
		r.wakeUp()
	}
	r.election.review()
	p.releaseCalls()
}

// wakeUp lets the monitors look before the handlers have got to the heartbeats that wait.
func (r *restarts) wakeUp() {
	rm, late := r.rm, r.unfreeze()
	if slices.Contains(late, &rm.monitors.master.lookSchedule) {
		listAsSilent(r.unheardMasters())
	}
	if slices.Contains(late, &rm.monitors.node.lookSchedule) {
		listAsSilent(r.unheardNodes())
	}
	for _, schedule := range late {
		schedule.lookLate()
		rm.events.Drain()
	}
	r.reviewWaits()
	r.runErrands()
}

// unheardMasters returns those that are alive and will expire, and blames the pause for that.
func (r *restarts) unheardMasters() (watches []*watch) {
	for app := range r.rm.apps.live {
		a := app.attempt
		if a == nil || !a.liveness.isUnheard() {
			continue
		}
		watches = append(watches, &a.liveness)
		for c := range a.containers {
			if c.IsAM() || a.master == nil { // the others go with their ApplicationMaster, unless that has no container
				c.Blame(model.FaultRMPause)
			}
		}
	}
	return watches
}

// unheardNodes does likewise.
func (r *restarts) unheardNodes() (watches []*watch) {
	for _, n := range r.rm.nodes.byID {
		if n == nil || !n.liveness.isUnheard() {
			continue
		}
		watches = append(watches, &n.liveness)
		if n.scheduled != nil {
			for _, c := range n.scheduled.Containers {
				c.Blame(model.FaultRMPause)
			}
		}
	}
	return watches
}

// listAsSilent goes in order of time, which makes each insertion short.
func listAsSilent(watches []*watch) {
	slices.SortStableFunc(watches, func(a, b *watch) int { return cmp.Compare(a.since, b.since) })
	for _, w := range watches {
		w.silentSince(w.since)
	}
}

func (p *process) hold(c *call) {
	held := &heldCall{call: c}
	if patience := c.policy().AnswerTimeout; patience > 0 {
		held.timeout = c.after(patience, held)
	}
	p.held = append(p.held, held)
}

// Fire is the caller's timeout.
func (h *heldCall) Fire() {
	h.timedOut = true
	if h.call.Waiting() {
		h.call.fail(ipc.Unanswered)
	}
}

// releaseCalls has them served, or dropped if the process is no longer the active one.
func (p *process) releaseCalls() {
	rm := p.restarts.rm
	for len(p.held) > 0 {
		held := takeFirst(&p.held)
		if held.timedOut {
			continue
		}
		if held.timeout != nil {
			rm.clock.Cancel(held.timeout)
		}
		held.call.connected = true
		held.call.Fire()
		rm.events.Drain()
	}
}

// kill ends the pause of a process, if it has one, with the process itself.
func (p *process) kill() {
	p.restarts.rm.clock.Cancel(&p.thaw)
	p.releaseCalls()
}
