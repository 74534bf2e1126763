package rm

import (
	"fmt"

	"yarnsim/model"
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
)

var attemptTable *sim.Table[attemptState, attemptEvent, attempt]

func init() {
	finished := sim.Of(onAttemptContainerFinished)
	attemptTable = sim.NewTable("RMAppAttempt",
		"NEW SUBMITTED SCHEDULED ALLOCATED_SAVING ALLOCATED LAUNCHED RUNNING FINAL_SAVING FINISHING FINISHED FAILED KILLED",
		"START ATTEMPT_ADDED CONTAINER_ALLOCATED ATTEMPT_NEW_SAVED LAUNCHED REGISTERED UNREGISTERED CONTAINER_FINISHED EXPIRE KILL ATTEMPT_UPDATE_SAVED",
		[]sim.Rule[attemptState, attemptEvent, attempt]{
			{From: sim.Of(attemptNew), On: sim.Of(onAttemptStart), To: attemptSubmitted, Do: (*attempt).addToScheduler},
			{From: sim.Of(attemptSubmitted), On: sim.Of(onAttemptAdded), To: attemptScheduled, Do: (*attempt).askForMaster},
			{From: sim.Of(attemptScheduled), On: sim.Of(onContainerAllocated), To: attemptAllocatedSaving, Do: (*attempt).takeMaster},
			{From: sim.Of(attemptAllocatedSaving), On: sim.Of(onAttemptNewSaved), To: attemptAllocated, Do: (*attempt).launch},
			{From: sim.Of(attemptAllocated), On: sim.Of(onLaunched), To: attemptLaunched, Do: (*attempt).watchMaster},
			{From: sim.Of(attemptLaunched), On: sim.Of(onRegistered), To: attemptRunning, Do: (*attempt).registered},
			{From: sim.Of(attemptLaunched), On: finished, To: attemptFinalSaving, Do: (*attempt).crashedBeforeRunning},
			{From: sim.Of(attemptRunning), On: sim.Of(onContainerAllocated), Stay: true, Do: (*attempt).wake},
			{From: sim.Of(attemptRunning), On: finished, Choose: (*attempt).containerFinished, Among: sim.Of(attemptRunning, attemptFinalSaving)},
			{From: sim.Of(attemptRunning), On: sim.Of(onUnregistered), To: attemptFinalSaving, Do: (*attempt).unregistered},
			{From: sim.Of(attemptLaunched, attemptRunning), On: sim.Of(onAttemptExpire), To: attemptFinalSaving, Do: (*attempt).timedOut},
			{From: sim.Of(attemptScheduled, attemptLaunched, attemptRunning), On: sim.Of(onAttemptKill), To: attemptFinalSaving, Do: (*attempt).killed},
			{From: sim.Of(attemptFinalSaving), On: sim.Of(onAttemptUpdateSaved), Choose: (*attempt).saved, Among: sim.Of(attemptFinishing, attemptFailed, attemptKilled)},
			{From: sim.Of(attemptFinishing), On: finished, Choose: (*attempt).containerFinishedWhileFinishing, Among: sim.Of(attemptFinishing, attemptFinished)},
			{From: sim.Of(attemptFinishing), On: sim.Of(onAttemptExpire), To: attemptFinished, Do: (*attempt).finish},
			{From: sim.Of(attemptFinalSaving, attemptFinishing, attemptFinished), On: sim.Of(onContainerAllocated), Stay: true},
			{From: sim.Of(attemptFinalSaving, attemptFinished, attemptFailed, attemptKilled), On: finished, Stay: true},
		})
}

// An attempt is Hadoop's RMAppAttempt.
type attempt struct {
	books    schedulers.Attempt
	manager  *Manager
	app      *app
	state    attemptState
	target   attemptState // where it goes from FINAL_SAVING
	subject  *container   // of the event being handled
	master   *container
	liveness watch
	// stopsMaster says that its end must be sent to the node of its ApplicationMaster.
	stopsMaster bool

	// What its ApplicationMaster has yet to hear of.
	granted   []*container
	completed []model.ContainerStatus
}

type attemptMessage struct {
	attempt   *attempt
	container *container
	event     attemptEvent
}

func (m attemptMessage) deliver() {
	a := m.attempt
	a.subject = m.container
	attemptTable.Fire(a.manager.clock, a, &a.state, m.event)
	a.subject = nil
}

func (a *attempt) post(event attemptEvent, c *container) {
	a.manager.attemptEvents.Post(attemptMessage{a, c, event})
}

func (a *attempt) String() string {
	return fmt.Sprintf("appattempt_%04d_%06d", a.books.ID.App+1, a.books.ID.Attempt)
}

// AppID says whose transitions these are.
func (a *attempt) AppID() model.AppID { return a.books.ID.App }

func (a *attempt) expire() { a.post(onAttemptExpire, nil) }

func (a *attempt) wake() {
	if a.books.Beat != nil {
		a.books.Beat.Wake()
	}
}

// store has the state store save the attempt, and answer with an event.
func (a *attempt) store(saved attemptEvent) {
	a.manager.chores.Post(func() { a.post(saved, nil) })
}

func (a *attempt) addToScheduler() {
	m := a.manager
	m.chores.Post(func() {
		m.books.AddAttempt(&a.books, a.app.failures.hostsToAvoid(m))
		a.post(onAttemptAdded, nil)
	})
}

// askForMaster asks for the headroom too, as each call to Hadoop's schedulers does: that may refresh a cached limit.
func (a *attempt) askForMaster() {
	a.manager.books.Update(&a.books, []model.Ask{a.app.amAsk})
	a.manager.policy.Headroom(&a.books)
}

func (a *attempt) takeMaster() {
	a.master, a.granted = a.granted[0], nil
	a.master.fire(onContainerAcquired)
	a.manager.policy.Headroom(&a.books)
	a.manager.books.SetMaster(&a.books, &a.master.books)
	a.store(onAttemptNewSaved)
}

func (a *attempt) launch() {
	a.manager.chores.Post(func() {
		a.stopsMaster = true
		a.manager.launcher.StartContainer(a.master.token(), a.app.submission.NewMaster(a.master.token()))
		a.post(onLaunched, nil)
	})
}

func (a *attempt) watchMaster() {
	a.app.post(onAttemptLaunched)
	a.manager.monitors.master.register(&a.liveness, a, a.manager.clock.Now())
}

func (a *attempt) registered() { a.app.post(onAttemptRegistered) }

func (a *attempt) unregistered() {
	a.saveAs(attemptFinishing)
	a.app.post(onAttemptUnregistered)
}

func (a *attempt) containerFinished() attemptState {
	if a.subject == a.master {
		a.masterExited()
		return attemptFinalSaving
	}
	a.completed = append(a.completed, model.ContainerStatus{Container: a.subject.token(), Exit: a.subject.status})
	a.wake()
	return attemptRunning
}

func (a *attempt) crashedBeforeRunning() {
	a.stopsMaster = false
	a.masterExited()
}

func (a *attempt) masterExited() {
	a.app.failures.masterExited(a.master)
	a.saveAs(attemptFailed)
}

func (a *attempt) timedOut() {
	a.app.failures.timedOut()
	a.saveAs(attemptFailed)
}

func (a *attempt) killed() { a.saveAs(attemptKilled) }

func (a *attempt) saveAs(target attemptState) {
	a.target = target
	a.liveness.unregister()
	a.store(onAttemptUpdateSaved)
}

func (a *attempt) saved() attemptState {
	switch a.target {
	case attemptFinishing:
		a.manager.monitors.finishing.register(&a.liveness, a, a.manager.clock.Now())
	case attemptFailed:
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
	m := a.manager
	a.liveness.unregister()
	a.app.post(outcome)
	m.chores.Post(func() { m.books.RemoveAttempt(&a.books) })
	if a.stopsMaster {
		m.chores.Post(func() { m.launcher.StopContainer(a.master.token(), model.ExitKilledByAM) })
	}
}
