package rm

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// This file is what a restart does to applications and their attempts.

// A recovery is what an attempt that has met a restart has yet to catch up on.
type recovery struct {
	beat *sim.Pulse // of its ApplicationMaster, if that had registered
	// asks are those of each heartbeat that the scheduler has not seen. The first are what was outstanding at
	// the crash, and stand for the ApplicationMaster's sending them again.
	asks    [][]model.Ask
	refusal error // of those asks
}

func (r *restarts) forgetAttempts() {
	for a := range r.rm.apps.live {
		if a.attempt != nil {
			a.attempt.expireUnacquired()
		}
	}
	r.rm.events.Drain()
	for a := range r.rm.apps.live {
		a.lifetime.unregister()
		if a.attempt != nil {
			a.attempt.forget()
			a.reviewWait()
		}
	}
}

// expireUnacquired ends the grants of which only the ResourceManager knows. They are asked for again.
func (a *attempt) expireUnacquired() {
	for c := range a.scheduled.Containers() {
		if !c.Acquired {
			a.rm.scheduler.Revoke(c, model.Expired)
		}
	}
}

func (a *attempt) forget() {
	rm, app := a.rm, a.app
	a.liveness.unregister()
	if a.isSaved() {
		rm.restarts.stranded[a.scheduled.ID] = true
		if a.recovery == nil {
			a.recovery = &recovery{}
		}
		if asks := a.scheduled.Asks(); len(asks) > 0 {
			a.recovery.asks = append(a.recovery.asks, asks)
		}
		a.loseUpdates()
		if a.scheduled.Beat != nil {
			a.recovery.beat = a.scheduled.Beat
			a.wake() // to find the ResourceManager gone
		}
	}
	app.absent = slices.DeleteFunc(app.absent, func(c *container) bool { return !c.absent })
	for c := range a.containers {
		node := rm.restarts.missingNode(c.Node.ID)
		rm.monitors.allocation.unregister(c)
		rm.scheduler.BeginAbsence(&c.Container)
		c.absent = true
		app.absent = append(app.absent, c)
		node.containers = append(node.containers, c)
	}
	app.reportedOn = nil
	a.leaveScheduler()
}

// recoverApps gives the scheduler first the attempts that had started, so that its limits hold back the others.
func (r *restarts) recoverApps() {
	for a := range r.rm.apps.live {
		if a.state == appNew {
			continue // its user is still trying to submit it
		}
		a.state = appNew
		if r.rules.recovers || a.finished != sim.Never || a.submission.SystemService {
			r.rm.renewer.recover(a)
			a.post(onAppRecover)
			continue
		}
		a.dropAbsent()
		a.diagnostics = "the ResourceManager restarted and forgot it: see " + recoveryKey
		a.post(onAppRejected)
	}
	r.rm.events.Drain()
}

// dropAbsent ends the containers of an application that the new ResourceManager does not run.
func (a *app) dropAbsent() {
	for _, c := range a.absent {
		switch {
		case !c.absent:
		case a.finished == sim.Never:
			c.Blame(model.FaultRMRestart)
			c.endAbsence(model.Lost)
		case c.IsAM():
			c.endAbsence(model.Succeeded) // it has unregistered, and exits by itself
		default:
			c.endAbsence(model.Killed)
		}
	}
}

// recover goes by what was saved. An attempt is saved when it gets its container: one that had none starts again.
func (a *app) recover() appState {
	t := a.attempt
	if !a.rm.restarts.rules.recovers && a.finished == sim.Never {
		return a.startAfresh()
	}
	if !t.isSaved() {
		a.attempts--
		a.watchLifetime()
		a.post(onAppAccepted)
		return appSubmitted
	}
	t.state = attemptNew
	attemptMessage{attempt: t, event: onAttemptRecover}.Fire()
	if t.state == attemptFinished {
		a.dropAbsent()
		a.end()
		return appFinished
	}
	a.watchLifetime()
	return appAccepted
}

// recover leaves the attempt with the scheduler only if work is preserved. Otherwise it waits to hear that its
// ApplicationMaster has been killed.
func (a *attempt) recover() attemptState {
	rm := a.rm
	if a.app.finished != sim.Never {
		return attemptFinished
	}
	if rm.restarts.rules.preservesWork {
		a.scheduled = a.scheduled.Resumed()
		rm.scheduler.AddAttempt(a.scheduled, nil)
	}
	a.watchMaster()
	return attemptLaunched
}

// rejoin is the first call that an ApplicationMaster gets through after a restart. If the new ResourceManager
// runs its attempt, it registers again. If not, it is dismissed.
func (r *restarts) rejoin(id model.AttemptID, reply model.MasterHandler) {
	if len(r.stranded) == 0 || !r.stranded[id] {
		return
	}
	delete(r.stranded, id)
	if a := r.rm.apps.attemptIn(id, attemptLaunched); a == nil || a.scheduled.Stopped {
		reply.Dismissed()
	} else if a.recovery.beat != nil {
		a.register(a.recovery.beat)
		if !a.recovery.beat.Running() { // it is unregistering, and may die before that gets through
			a.liveness.silentSince(r.rm.clock.Now())
		}
	}
}

// holdAsks keeps what a heartbeat asks for during the pause.
func (a *attempt) holdAsks(asks []model.Ask) {
	if len(asks) > 0 {
		if a.recovery == nil { // an unmanaged ApplicationMaster may begin during the pause
			a.recovery = &recovery{}
		}
		a.recovery.asks = append(a.recovery.asks, slices.Clone(asks))
		a.app.reviewWait()
	}
}

// passOnAsks hands the scheduler the asks that were held. The next heartbeat hears of a refusal.
func (a *attempt) passOnAsks() {
	rm, r := a.rm, a.recovery
	if r == nil || rm.restarts.paused {
		return
	}
	for _, asks := range r.asks {
		r.refusal = rm.scheduler.Vet(&a.app.scheduled, asks)
		if r.refusal != nil {
			a.wake()
			break
		}
		rm.scheduler.Update(a.scheduled, asks)
	}
	r.asks = nil
	a.app.reviewWait()
}
