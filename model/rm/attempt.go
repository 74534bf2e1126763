package rm

import (
	"fmt"

	"yarnsim/model"
	"yarnsim/model/rm/opportunistic"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

type attemptState uint8

const (
	attemptNew attemptState = iota
	attemptSubmitted
	attemptScheduled
	attemptAllocatedSaving
	attemptAllocated
	attemptUnmanagedSaving
	attemptLaunched
	attemptRunning
	attemptFinalSaving
	attemptFinishing
	attemptFinished
	attemptFailed
	attemptKilled
)

type attemptEvent uint8

const (
	onAttemptStart attemptEvent = iota
	onAttemptAdded
	onContainerAllocated
	onAttemptNewSaved
	onLaunched
	onRegistered
	onUnregistered
	onAttemptContainerFinished
	onAttemptExpire
	onAttemptKill
	onAttemptUpdateSaved
	onAttemptRecover
	onLaunchFailed
)

var attemptMachine *sim.Table[attemptState, attemptEvent, attempt]

func init() {
	finished := sim.Of(onAttemptContainerFinished)
	attemptMachine = sim.NewTable("RMAppAttempt",
		"NEW SUBMITTED SCHEDULED ALLOCATED_SAVING ALLOCATED LAUNCHED_UNMANAGED_SAVING LAUNCHED RUNNING FINAL_SAVING FINISHING FINISHED FAILED KILLED",
		"START ATTEMPT_ADDED CONTAINER_ALLOCATED ATTEMPT_NEW_SAVED LAUNCHED REGISTERED UNREGISTERED CONTAINER_FINISHED EXPIRE KILL ATTEMPT_UPDATE_SAVED RECOVER LAUNCH_FAILED",
		[]sim.Rule[attemptState, attemptEvent, attempt]{
			{From: sim.Of(attemptNew), On: sim.Of(onAttemptStart), To: attemptSubmitted, Do: (*attempt).addToScheduler},
			{From: sim.Of(attemptNew), On: sim.Of(onAttemptRecover), Choose: (*attempt).recover, Among: sim.Of(attemptLaunched, attemptFinished)},
			{From: sim.Of(attemptSubmitted), On: sim.Of(onAttemptAdded), Choose: (*attempt).schedule, Among: sim.Of(attemptScheduled, attemptUnmanagedSaving)},
			{From: sim.Of(attemptUnmanagedSaving), On: sim.Of(onAttemptNewSaved), To: attemptLaunched, Do: (*attempt).awaitUnmanagedMaster},
			{From: sim.Of(attemptScheduled), On: sim.Of(onContainerAllocated), To: attemptAllocatedSaving, Do: (*attempt).takeMaster},
			{From: sim.Of(attemptAllocatedSaving), On: sim.Of(onAttemptNewSaved), To: attemptAllocated, Do: (*attempt).launch},
			{From: sim.Of(attemptAllocated), On: sim.Of(onLaunched), To: attemptLaunched, Do: (*attempt).watchMaster},
			{From: sim.Of(attemptAllocated), On: sim.Of(onLaunchFailed), To: attemptFinalSaving, Do: (*attempt).launchFailed},
			{From: sim.Of(attemptLaunched), On: sim.Of(onRegistered), To: attemptRunning, Do: (*attempt).registered},
			{From: sim.Of(attemptAllocatedSaving, attemptAllocated), On: finished, To: attemptFinalSaving, Do: (*attempt).masterExited},
			{From: sim.Of(attemptLaunched), On: finished, Choose: (*attempt).containerFinished, Among: sim.Of(attemptLaunched, attemptFinalSaving)},
			{From: sim.Of(attemptRunning), On: sim.Of(onContainerAllocated), Stay: true, Do: (*attempt).wake},
			{From: sim.Of(attemptRunning), On: finished, Choose: (*attempt).containerFinished, Among: sim.Of(attemptRunning, attemptFinalSaving)},
			{From: sim.Of(attemptRunning), On: sim.Of(onUnregistered), To: attemptFinalSaving, Do: (*attempt).unregistered},
			{From: sim.Of(attemptLaunched, attemptRunning), On: sim.Of(onAttemptExpire), To: attemptFinalSaving, Do: (*attempt).timedOut},
			{From: sim.Of(attemptScheduled, attemptAllocatedSaving, attemptAllocated, attemptUnmanagedSaving, attemptLaunched, attemptRunning), On: sim.Of(onAttemptKill), To: attemptFinalSaving, Do: (*attempt).killed},
			{From: sim.Of(attemptFinalSaving), On: sim.Of(onAttemptUpdateSaved), Choose: (*attempt).saved, Among: sim.Of(attemptFinishing, attemptFinished, attemptFailed, attemptKilled)},
			{From: sim.Of(attemptFinalSaving), On: finished, Stay: true, Do: (*attempt).containerFinishedWhileSaving},
			{From: sim.Of(attemptFinalSaving), On: sim.Of(onAttemptNewSaved, onLaunched, onAttemptKill), Stay: true},
			{From: sim.Of(attemptFinishing), On: finished, Choose: (*attempt).containerFinishedWhileFinishing, Among: sim.Of(attemptFinishing, attemptFinished)},
			{From: sim.Of(attemptFinishing), On: sim.Of(onAttemptExpire), To: attemptFinished, Do: (*attempt).finish},
			{From: sim.Of(attemptFinalSaving, attemptFinishing, attemptFinished), On: sim.Of(onContainerAllocated), Stay: true},
			{From: sim.Of(attemptFailed), On: finished, Stay: true, Do: (*attempt).passOnExit},
			{From: sim.Of(attemptFinished, attemptKilled), On: finished, Stay: true},
		})
}

// An attempt is Hadoop's RMAppAttemptImpl.
type attempt struct {
	scheduled *schedulers.Attempt // Stopped while the scheduler does not have it
	rm        *rmContext
	app       *app
	state     attemptState
	target    attemptState // where it goes from FINAL_SAVING
	subject   *container   // of the event being handled
	master    *container
	liveness  watch
	// stopsMaster says that its end must be sent to the node of its ApplicationMaster.
	stopsMaster bool
	// awaitsLauncher says that its launch has not been made at once.
	awaitsLauncher bool
	// bequeaths says that it has failed and stays with the scheduler until the next attempt takes its containers.
	bequeaths   bool
	predecessor *attempt // the one that bequeaths, until this one is with the scheduler

	granted      []*container      // of which its ApplicationMaster has yet to hear
	asksUnderWay bool              // in a call that the ResourceManager has yet to take
	updates      *containerUpdates // nil unless its next answer has to do with some
	recovery     *recovery         // nil unless it has met a restart

	opportunistic *opportunistic.Context // nil before registration, and without opportunistic allocation
}

type attemptMessage struct {
	attempt   *attempt
	container *container
	event     attemptEvent
}

func (m attemptMessage) Fire() {
	a := m.attempt
	a.subject = m.container
	attemptMachine.Fire(a.rm.clock, a, &a.state, m.event)
	a.subject = nil
}

func (a *attempt) post(event attemptEvent, c *container) {
	a.rm.events.toAttempt.Post(attemptMessage{a, c, event})
}

func (a *attempt) String() string {
	return fmt.Sprintf("appattempt_%04d_%06d", a.scheduled.ID.App+1, a.scheduled.ID.Attempt)
}

// AppID says whose transitions these are.
func (a *attempt) AppID() model.AppID { return a.scheduled.ID.App }

func (a *attempt) expire() { a.post(onAttemptExpire, nil) }

func (a *attempt) wake() {
	if a.scheduled.Beat != nil {
		a.scheduled.Beat.Wake()
	}
}

// store has the state store save the attempt, and answer with an event.
func (a *attempt) store(saved attemptEvent) {
	a.rm.store.write(attemptSaved{attempt: a, event: saved})
}

// containers yields the live ones, oldest first. The loop may end the one that it holds.
func (a *attempt) containers(yield func(*container) bool) {
	for c := range a.scheduled.Containers() {
		if !yield(a.rm.containers.of(c)) {
			return
		}
	}
}

func (a *attempt) addToScheduler() { a.rm.events.post(attemptAddedEvent{a}) }

// leaveContainers takes the attempt from the scheduler, and spares the containers that run.
func (a *attempt) leaveContainers() (kept []*container) {
	for c := range a.containers {
		if c.Running && !c.IsAM() {
			a.rm.scheduler.Forget(&c.Container)
			kept = append(kept, c)
		}
	}
	a.leaveScheduler()
	return kept
}

func (a *attempt) leaveScheduler() {
	if !a.scheduled.Stopped {
		a.rm.scheduler.RemoveAttempt(a.scheduled)
	}
}

// askForMaster asks for the headroom too, as each call to Hadoop's schedulers does: that may refresh a cached limit.
func (a *attempt) askForMaster() {
	a.app.reviewWait()
	if a.rm.restarts.paused {
		return
	}
	a.rm.scheduler.Update(a.scheduled, []model.Ask{a.app.amAsk})
	a.rm.scheduler.Policy().Headroom(a.scheduled)
}

func (a *attempt) takeMaster() {
	a.master = a.granted[0]
	a.granted = nil
	a.master.fire(onContainerAcquired)
	a.rm.scheduler.Policy().Headroom(a.scheduled)
	a.rm.scheduler.SetMaster(a.scheduled, &a.master.Container)
	a.store(onAttemptNewSaved)
}

func (a *attempt) launch() {
	a.stopsMaster = true
	a.rm.events.post(launchMasterEvent{a})
}

// launchFailed counts as a failure of the application, and the next attempt may be sent to the same node.
func (a *attempt) launchFailed() {
	a.stopsMaster = false
	a.master.Blame(a.rm.nodeManagers.LastFault(a.master.token().Node))
	a.app.failures.launchFailed(a.rm.clock.Now())
	a.saveAs(attemptFailed)
}

func (a *attempt) watchMaster() {
	if a.awaitsLauncher {
		a.awaitsLauncher = false
		a.app.reviewWait()
	}
	a.app.post(onAttemptLaunched)
	a.rm.monitors.master.register(&a.liveness, a, a.rm.clock.Now())
}

func (a *attempt) registered() { a.app.post(onAttemptRegistered) }

func (a *attempt) unregistered() {
	if a.app.scheduled.Unmanaged {
		a.saveAs(attemptFinished) // it has no container whose exit to wait for
	} else {
		a.saveAs(attemptFinishing)
	}
	a.app.post(onAttemptUnregistered)
}

func (a *attempt) containerFinished() attemptState {
	if a.subject != a.master {
		a.reportExit()
		return a.state
	}
	a.masterExited()
	return attemptFinalSaving
}

// reportExit keeps the end of a container for the application's ApplicationMaster, now or to come.
func (a *attempt) reportExit() {
	a.app.completed = append(a.app.completed, model.ContainerStatus{Container: a.subject.token(), Exit: a.subject.status})
	a.app.attempt.wake()
}

func (a *attempt) passOnExit() {
	if a.app.submission.KeepContainers && !a.subject.IsAM() {
		a.reportExit()
	}
}

func (a *attempt) containerFinishedWhileSaving() {
	switch {
	case a.target == attemptFailed:
		a.passOnExit()
	case a.target == attemptFinishing && a.subject == a.master:
		a.target = attemptFinished
	}
}

func (a *attempt) masterExited() {
	a.stopsMaster = a.state == attemptRunning
	a.app.failures.masterExited(a.master, a.rm.clock.Now())
	a.saveAs(attemptFailed)
}

func (a *attempt) timedOut() {
	a.app.failures.timedOut(a.rm.clock.Now())
	if a.scheduled.Beat == nil { // it never registered, as when it waits in its node's queue
		a.app.noteRecurringFailure()
	}
	a.saveAs(attemptFailed)
}

func (a *attempt) killed() { a.saveAs(attemptKilled) }

func (a *attempt) saveAs(target attemptState) {
	a.target = target
	a.liveness.unregister()
	if target == attemptFailed || target == attemptKilled {
		a.wake() // to find that its heartbeats get no answer
		if share := a.app.submission.Share; share != nil && share.AttemptGivenUp != nil {
			share.AttemptGivenUp()
		}
	}
	a.app.reviewWait()
	a.store(onAttemptUpdateSaved)
}

func (a *attempt) saved() attemptState {
	switch a.target {
	case attemptFinishing:
		a.rm.monitors.finishing.register(&a.liveness, a, a.rm.clock.Now())
	case attemptFinished:
		a.finish()
	case attemptFailed:
		a.bequeaths = a.app.submission.KeepContainers && a.app.state != appKilling && !a.app.exhausted()
		a.end(onAttemptFailed)
	default:
		a.end(onAttemptKilled)
	}
	return a.target
}

func (a *attempt) containerFinishedWhileFinishing() attemptState {
	if a.subject != a.master {
		return attemptFinishing
	}
	a.finish()
	return attemptFinished
}

func (a *attempt) finish() { a.end(onAttemptFinished) }

// end tells the application, then the scheduler, then the launcher.
func (a *attempt) end(outcome appEvent) {
	a.liveness.unregister()
	a.app.post(outcome)
	a.rm.events.post(attemptRemovedEvent{a})
	if a.stopsMaster {
		a.rm.events.post(stopMasterEvent{a})
	}
}
